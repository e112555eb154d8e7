"""The kinds of plot of a table of results."""

import pandas as pd

from hwsw_explore.design.design import KNOBS
from hwsw_explore.report.plots.breakdown import draw_time_shares
from hwsw_explore.report.plots.knob_plots import draw_heat_map, draw_lines
from hwsw_explore.report.plots.page import Page, PageOptions
from hwsw_explore.report.plots.pareto import draw_pareto
from hwsw_explore.report.plots.selection import Columns, select
from hwsw_explore.results.expression import column_named
from hwsw_explore.results.parameters import parameter_columns

#: Each kind, and the options that it takes.
TABLE_KINDS = {
    "pareto": ("x", "y", "by", "where", "published"),
    "lines": ("x", "y", "by", "where"),
    "heatmap": ("x", "y", "by", "where"),
    "time": ("where",),
}


def usual_kind(x: str | None, rows: pd.DataFrame) -> str:
    knobs = [*KNOBS, *parameter_columns(rows)]
    return "lines" if x is not None and column_named(str(x), knobs) else "pareto"


def draw_table(
    options: PageOptions,
    table: pd.DataFrame,
    x: str | None = None,
    y: str | None = None,
    by: Columns = None,
    kind: str = "pareto",
    published: bool = False,
    where: str | None = None,
) -> Page:
    """Draw the `ok` rows that have the figures. Without any, the axes say so."""
    if kind == "time":
        return draw_time_shares(options, table, where)
    selection = select(table, kind, x, y, by, where)
    page = Page(options)
    page.set_titles(*selection.titles)
    if selection.lack:
        page.say_empty(selection.lack)
    elif kind == "heatmap":
        draw_heat_map(page, selection)
    elif kind == "lines":
        draw_lines(page, selection)
    else:
        draw_pareto(page, selection, published)
    return page
