"""`hwsw sweep`, and what it shares with `hwsw search`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hwsw_explore.cli import options
from hwsw_explore.cli.printing import print_table

if TYPE_CHECKING:
    import pandas as pd

    from hwsw_explore.explore.sweep import Findings

_REASONS_SHOWN = 5

Store = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Where finished rows are kept. Default: in the out folder."),
]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Worker processes. Default: one for each core.")
]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to run on.")]
TimeLimit = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="For one point. Default: 600; 3600 with slow options."),
]


def sweep(
    space: options.SpaceArguments = None,
    out: options.Out = Path("out"),
    objectives: Annotated[
        str, typer.Option(metavar="A,B", help="The columns that the Pareto front minimises.")
    ] = "area,time_us",
    verify: Annotated[
        str, typer.Option(metavar="all|front|none", help="Which designs are simulated.")
    ] = "all",
    store: Store = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    time_limit: TimeLimit = None,
    simulator: options.Simulator = "auto",
    firmware: options.Firmware = False,
    synthesize: options.Synthesize = False,
    liberty: options.Liberty = None,
) -> None:
    """Evaluate every design of a space, and print its Pareto front."""
    from hwsw_explore.api.arguments import as_options
    from hwsw_explore.api.sweep import as_plan, sweep_space
    from hwsw_explore.explore.space import space_from_arguments
    from hwsw_explore.explore.table import parse_objectives

    measuring = as_options(simulator, firmware, synthesize, liberty)
    plan = as_plan(measuring, verify, store, jobs, cluster, None, time_limit)
    with watching() as progress:
        findings = sweep_space(space_from_arguments(space or []), plan, objectives, out, progress)
    names = parse_objectives(objectives)
    print_front(findings.table, names, f"Pareto front in {' and '.join(names)}")
    print_summary(findings, out)
    statuses = set(findings.table["status"])
    if "error" in statuses or "ok" not in statuses:
        raise typer.Exit(options.FAILED)


@contextmanager
def watching() -> Iterator[Callable[[int, int], None] | None]:
    """Progress for a log: a line at every tenth. A terminal gets the usual bar."""
    tenths = 0

    def log(done: int, total: int) -> None:
        nonlocal tenths
        before, tenths = tenths, 10 * done // max(total, 1)
        if tenths > before:
            typer.echo(f"Evaluated {done}/{total}", err=True)

    try:
        yield None if sys.stderr.isatty() else log
    except KeyboardInterrupt:
        typer.echo("hwsw: interrupted. The same command goes on from here", err=True)
        raise


def print_front(table: "pd.DataFrame", objectives: Sequence[str], title: str) -> None:
    from hwsw_explore.explore.design import KNOBS
    from hwsw_explore.explore.table import FRONT_KEYS

    ok = table[table["status"] == "ok"]
    front = ok[ok["pareto"]].sort_values([*FRONT_KEYS, *objectives], kind="stable")
    varied = [knob for knob in KNOBS if ok[knob].nunique() > 1 and knob != "clock_mhz"]
    figures = ["area", "cycles", "clock_mhz", "time_us", *objectives, "bottleneck", "verified"]
    columns = list(dict.fromkeys([*varied, *figures]))
    if len(front):
        cells = front[columns].astype(object).where(front[columns].notna(), None)
        typer.echo(f"{title}:\n")
        print_table(columns, [list(row.values()) for row in cells.to_dict("records")])
        typer.echo()
    elif empty := [name for name in objectives if len(ok) and ok[name].isna().all()]:
        typer.echo(f"There is no front: no design has {' or '.join(empty)}")


def print_summary(findings: "Findings", out: Path) -> None:
    table = findings.table
    counts = ", ".join(f"{n} {status}" for status, n in table["status"].value_counts().items())
    typer.echo(f"{len(table)} designs: {counts or 'none'}; {int(table['verified'].sum())} verified")
    # Errors come first, so that many infeasible rows cannot hide one.
    reasons = table.sort_values("status", kind="stable").groupby(["status", "reason"], sort=False)
    sizes = reasons.size()
    for (status, reason), count in zip(sizes.index[:_REASONS_SHOWN], sizes, strict=False):
        typer.echo(f"  {count} {status}: {reason}")
    if len(sizes) > _REASONS_SHOWN:
        typer.echo(f"  and {len(sizes) - _REASONS_SHOWN} more reasons in results.csv")
    typer.echo(f"Computed {findings.computed} points, and took {findings.reused} from the store")
    typer.echo(f"Wrote results.csv, pareto.png and manifest.json to {out}")
