"""`hwsw sweep`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hwsw_explore.cli import options
from hwsw_explore.cli.printing import print_table

if TYPE_CHECKING:
    import pandas as pd

_REASONS_SHOWN = 5


def sweep(
    space: options.SpaceArguments = None,
    out: options.Out = Path("out"),
    objectives: Annotated[
        str, typer.Option(metavar="A,B", help="The columns that the Pareto front minimises.")
    ] = "area,time_us",
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Worker processes. Default: one for each core.")
    ] = None,
    simulator: options.Simulator = "auto",
    firmware: options.Firmware = False,
    synthesize: options.Synthesize = False,
    liberty: options.Liberty = None,
) -> None:
    """Evaluate every design of a space, and print its Pareto front."""
    from hwsw_explore.api.sweep import sweep as run_sweep
    from hwsw_explore.explore.space import space_from_arguments
    from hwsw_explore.explore.table import parse_objectives

    with progress_bar() as progress:
        table = run_sweep(
            space_from_arguments(space or []),
            objectives=objectives,
            jobs=jobs,
            out=out,
            progress=progress,
            simulator=simulator,
            firmware=firmware,
            synthesize=synthesize,
            liberty=liberty,
        )
    print_front(table, parse_objectives(objectives))
    typer.echo(f"Wrote results.csv, pareto.png and manifest.json to {out}")
    if (table["status"] == "error").any() or not (table["status"] == "ok").any():
        raise typer.Exit(options.FAILED)


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal; elsewhere a line at every tenth."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Evaluating", total=None)

        def update(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if not console.is_terminal and 10 * done // total > 10 * (done - 1) // total:
                typer.echo(f"Evaluated {done}/{total}", err=True)

        yield update


def print_front(table: "pd.DataFrame", objectives: Sequence[str]) -> None:
    from hwsw_explore.explore.design import KNOBS
    from hwsw_explore.explore.table import FRONT_KEYS

    ok = table[table["status"] == "ok"]
    front = ok[ok["pareto"]].sort_values([*FRONT_KEYS, *objectives], kind="stable")
    varied = [knob for knob in KNOBS if ok[knob].nunique() > 1 and knob != "clock_mhz"]
    figures = ["area", "cycles", "clock_mhz", "time_us", *objectives, "bottleneck", "verified"]
    columns = list(dict.fromkeys([*varied, *figures]))
    if len(front):
        typer.echo(f"Pareto front in {' and '.join(objectives)}:\n")
        print_table(columns, [list(row.values()) for row in front[columns].to_dict("records")])
        typer.echo()
    counts = ", ".join(f"{n} {status}" for status, n in table["status"].value_counts().items())
    typer.echo(f"{len(table)} designs: {counts}; {int(table['verified'].sum())} verified")
    reasons = table.groupby(["status", "reason"], sort=False).size()
    for (status, reason), count in zip(reasons.index[:_REASONS_SHOWN], reasons, strict=False):
        typer.echo(f"  {count} {status}: {reason}")
    if len(reasons) > _REASONS_SHOWN:
        typer.echo(f"  and {len(reasons) - _REASONS_SHOWN} more reasons in results.csv")
