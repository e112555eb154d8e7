"""What `hwsw sweep` and `hwsw search` print."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from hwsw_explore.cli.printing import print_table

if TYPE_CHECKING:
    import pandas as pd

    from hwsw_explore.sweeps.sweep import Findings

_REASONS_SHOWN = 5


def print_front(
    table: "pd.DataFrame", front: "pd.DataFrame", sought: Sequence[str], title: str
) -> None:
    """Print `front`, the best rows of `table`, with the columns `sought` that made them so."""
    from hwsw_explore.design.design import KNOBS
    from hwsw_explore.evaluation.result import MEASURES
    from hwsw_explore.results.expression import with_columns
    from hwsw_explore.results.parameters import parameter_columns
    from hwsw_explore.results.table import ORIGINS

    (ok, _), (front, _) = (with_columns(x, sought) for x in (table[table["status"] == "ok"], front))
    knobs = (*KNOBS, *parameter_columns(table))
    varied = [knob for knob in knobs if ok[knob].nunique() > 1 and knob != "clock_mhz"]
    figures = ["area", "cycles", "clock_mhz", "time_us", *sought, "bottleneck", "verified"]
    origins = [name for name in ORIGINS if front[name].nunique() > 1]
    columns = list(dict.fromkeys([*varied, *figures, *origins]))
    if len(front):
        cells = front[columns].astype(object).where(front[columns].notna(), None)
        typer.echo(f"{title}:\n")
        print_table(columns, [list(row.values()) for row in cells.to_dict("records")])
        typer.echo()
    elif empty := [name for name in sought if len(ok) and ok[name].isna().all()]:
        typer.echo(f"There is no front: no design has {' or '.join(empty)}")
        for name in filter(MEASURES.__contains__, empty):
            typer.echo(f"  {name}: {MEASURES[name]}")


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
