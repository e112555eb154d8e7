"""Plots of a table of results: choosing the kind, the rows and the columns."""

import pandas as pd
from matplotlib.axes import Axes

from hwsw_explore.design.design import KNOBS
from hwsw_explore.errors import DesignError
from hwsw_explore.evaluation.result import OK
from hwsw_explore.files.markup import plot_text
from hwsw_explore.report.plots.breakdown import draw_time_shares
from hwsw_explore.report.plots.figure import SIZE, Canvas, new_axes, say_empty, set_title
from hwsw_explore.report.plots.groups import subject
from hwsw_explore.report.plots.knob_plots import draw_heat_map, draw_lines
from hwsw_explore.report.plots.pareto import draw_pareto
from hwsw_explore.results.columns import column_name, title, varying_knobs
from hwsw_explore.results.expression import column_named, with_columns
from hwsw_explore.results.table import FRONT_KEYS, OBJECTIVES

#: Each kind, and the options that it takes.
TABLE_KINDS = {
    "pareto": ("x", "y", "by", "where", "published"),
    "lines": ("x", "y", "by", "where"),
    "heatmap": ("x", "y", "by", "where"),
    "time": ("where",),
}


def usual_kind(x: str | None) -> str:
    return "lines" if x is not None and column_named(str(x), KNOBS) else "pareto"


def plot(
    table: pd.DataFrame,
    x: str | None = None,
    y: str | None = None,
    by: str | None = None,
    kind: str = "pareto",
    published: bool = False,
    canvas: Canvas = new_axes,
) -> Axes:
    """Plot the `ok` rows that have the figures. Without any, the axes say so."""
    ok = table[table[column_name(table, "status")] == OK].reset_index(drop=True)
    ok = ok.assign(**{key: None for key in FRONT_KEYS if key not in ok.columns})
    if kind == "time":
        return draw_time_shares(canvas, ok)
    ok, names = with_columns(ok, [name for name in (x, y, by) if name is not None])
    x, y, by = (None if name is None else names.pop(0) for name in (x, y, by))
    x, y, by = _columns(ok, kind, x, y, by)
    needed = [x, y, by] if kind == "heatmap" and by else [x, y]
    rows = ok.dropna(subset=needed)
    if kind == "lines" and len(rows):
        rows = ok.dropna(subset=y)  # a design to which the knob does not apply is a level line
    axes = canvas(*SIZE)
    set_title(axes, subject(rows if len(rows) else ok))
    axes.set(xlabel=plot_text(title(x, rows)), ylabel=plot_text(title(y, rows)))
    if rows.empty:
        figures = plot_text(" and ".join(needed), 80)
        say_empty(axes, f"No design has {figures}" if len(ok) else "No design is ok")
    elif kind == "heatmap":
        draw_heat_map(axes, rows, x, y, needed[-1])
    else:
        axes.grid(alpha=0.25, linewidth=0.6)
        axes.set_axisbelow(True)
        if kind == "lines":
            draw_lines(axes, rows, x, y, by)
        else:
            draw_pareto(axes, rows, x, y, by, published)
    return axes


def _columns(
    rows: pd.DataFrame, kind: str, x: str | None, y: str | None, by: str | None
) -> tuple[str, str, str | None]:
    """The columns with their defaults filled in, spelt as the table spells them."""
    spare = [name for name in _knobs_by_spread(rows) if name not in (x, y, by)]
    area, time = OBJECTIVES
    if kind == "pareto":
        x, y = x or (time if y == area else area), y or (area if x == time else time)
        figures = [x, y]
    elif kind == "lines":
        x, y = x or spare[0], y or time
        figures = [y]
    else:
        x = x or spare.pop(0)
        y, by = y or spare[0], by or time
        figures = [by]
    for name in figures:
        if rows[column_name(rows, name)].dtype.kind not in "iuf":
            raise DesignError(f"{name} does not hold numbers, which kind={kind} needs there")
    return column_name(rows, x), column_name(rows, y), by


def _knobs_by_spread(rows: pd.DataFrame) -> list[str]:
    varying = sorted(varying_knobs(rows), key=lambda name: -rows[name].nunique())
    return list(dict.fromkeys([*varying, "digit", "multipliers", "partition"]))
