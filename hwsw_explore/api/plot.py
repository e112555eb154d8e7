"""`hx.plot`."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
from matplotlib.axes import Axes

from hwsw_explore.api.load import Table, chosen_rows
from hwsw_explore.errors import DesignError, unknown_name
from hwsw_explore.evaluation.result import OK, Result
from hwsw_explore.files.names import match_name
from hwsw_explore.files.output import check_file, write_file
from hwsw_explore.report.plots.breakdown import draw_area, draw_time
from hwsw_explore.report.plots.captions import cut, subject_of
from hwsw_explore.report.plots.dataflow import draw_dataflow
from hwsw_explore.report.plots.figure import (
    FILE_KINDS,
    PRINT_DPI,
    SCREEN_DPI,
    figure_bytes,
    shown_axes,
)
from hwsw_explore.report.plots.gantt import draw_schedule
from hwsw_explore.report.plots.page import Page, PageOptions
from hwsw_explore.report.plots.plot import TABLE_KINDS, draw_table, usual_kind
from hwsw_explore.report.plots.reproduction import REPRODUCTION_KINDS, draw_reproduction
from hwsw_explore.report.plots.selection import select
from hwsw_explore.report.plots.typeset import with_mathematics
from hwsw_explore.results.layout import is_reproduction
from hwsw_explore.tools import PLOTLY

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

#: Each kind, and the options that it takes.
_RESULT_KINDS = {"schedule": ("block",), "dataflow": ("block",), "area": (), "time": ()}
_LEAST_INCHES, _MOST_INCHES = 1, 40
_HTML = "html"


def plot(
    source: Table,
    x: str | None = None,
    y: str | None = None,
    by: str | Sequence[str] | None = None,
    *,
    kind: str | None = None,
    where: str | None = None,
    published: bool = False,
    block: str | None = None,
    size: tuple[float, float] | str | None = None,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    ax: Axes | None = None,
    out: str | Path | None = None,
    interactive: bool = False,
) -> "Axes | Figure":
    """Plot a table of results or of reproduced figures, or look into one result.

    Args:
        source: A table or a results.csv, of which the `ok` rows are shown; a reproduction.csv or
            its table; or a `Result`.
        x, y: The columns or expressions on the axes. A Pareto plot has area and time_us.
        by: The columns whose values make the groups, as a list or as text with commas. In a Pareto
            plot each group has its own front.
        kind: For a table "pareto", "lines" (the default if `x` is a knob), "heatmap" or "time".
            For a reproduction "errors", or "scatter" (the default with `x` or `y`).
            For a result "schedule" (the default), "dataflow", "area" or "time".
        where: A condition on the rows, such as "curve == B-163".
        published: Add the published designs that compare to a Pareto plot.
        block: The block of the program to draw. The default is the loop.
        size: The page's width and height in inches, such as (3.4, 2.6) for a paper's column.
        title, xlabel, ylabel: Your own titles, with mathematics between dollar signs. An empty one
            is left out.
        ax: Axes to draw on, in place of a new figure.
        out: A .png, .svg, .pdf or .html file to write. Equal plots give equal bytes. It replaces
            only an earlier, unchanged plot.
        interactive: Draw a Pareto plot with Plotly, where pointing at a design shows its knobs.
            It needs the extra `interactive`. An .html file implies it, and works offline.

    Returns:
        The axes, or Plotly's figure if it is interactive. A notebook shows them under the cell.

    Raises:
        DesignError: If the plot's text cannot be fitted on a page of that size.

    Examples:
        >>> import hwsw_explore as hx
        >>> axes = hx.plot(hx.evaluate(curve="sect113r1"), kind="area", out="area.png")
        >>> axes.get_xlabel()
        'area (LUTs)'
    """
    if out is not None:
        file_kind = _file_kind(Path(out), interactive)
        check_file(Path(out), f".{file_kind}")
        interactive = file_kind == _HTML
    if size is not None and ax is not None:
        raise DesignError("size does not apply with ax, whose figure has its own. Give one of them")
    given = {"title": title, "xlabel": xlabel, "ylabel": ylabel}
    title, xlabel, ylabel = (
        None if text is None else with_mathematics(name, text) for name, text in given.items()
    )
    inches = None if size is None else _inches(size)
    look = PageOptions(inches, ax, title, xlabel, ylabel, shown_axes)
    options = {
        "x": x,
        "y": y,
        "by": by,
        "where": where,
        "published": published or None,
        "block": block,
    }
    if interactive:
        rows = _pareto_rows(source, where, kind, x, options)
        PLOTLY.require()
        from hwsw_explore.report.plots.interactive import html_page, pareto_figure

        figure = pareto_figure(look, select(rows, "pareto", x, y, by, where), published)
        if out is not None:
            write_file(Path(out), html_page(figure), f".{_HTML}")
        return figure
    if isinstance(source, Result):
        kind = _kind(kind or "schedule", "a Result", _RESULT_KINDS, options)
        page = _draw_result(look, source, kind, block)
    elif is_reproduction(rows := chosen_rows(source, where)):
        usual = "errors" if x is None and y is None else "scatter"
        kind = _kind(kind or usual, "a reproduction", REPRODUCTION_KINDS, options)
        page = draw_reproduction(look, rows, kind, x, y, by, where)
    else:
        kind = _kind(kind or usual_kind(x, rows), "a table", TABLE_KINDS, options)
        page = draw_table(look, rows, x, y, by, kind, published, where)
    axes = page.finish()
    if out is not None:
        content = figure_bytes(axes, file_kind, SCREEN_DPI if size is None else PRINT_DPI)
        write_file(Path(out), content, f".{file_kind}")
    return axes


def _pareto_rows(
    source: Table, where: str | None, kind: str | None, x: str | None, options: Mapping[str, object]
) -> pd.DataFrame:
    """The rows of an interactive plot, which only a table's Pareto plot can be."""
    if isinstance(source, Result):
        other = "a Result"
    elif is_reproduction(rows := chosen_rows(source, where)):
        other = "a reproduction"
    elif (kind := _kind(kind or usual_kind(x, rows), "a table", TABLE_KINDS, options)) != "pareto":
        other = f"kind={kind}"
    else:
        return rows
    raise DesignError(
        f"{other} has no interactive plot (.html). Accepted: kind=pareto of a table of results"
    )


def _draw_result(look: PageOptions, result: Result, kind: str, block: str | None) -> Page:
    subject = subject_of(cut(result.curve), cut(result.target), result.operation)
    if result.status != OK:
        subject += f" (status {result.status})"
    if kind == "schedule":
        return draw_schedule(look, result, subject, block)
    if kind == "dataflow":
        return draw_dataflow(look, result, cut(str(result.formulas), 48), block)
    return (draw_area if kind == "area" else draw_time)(look, result, subject)


def _inches(size: Sequence[float] | str) -> tuple[float, float]:
    sides = re.split("[xX,\N{MULTIPLICATION SIGN}]", size) if isinstance(size, str) else size
    with suppress(TypeError, ValueError):
        width, height = map(float, sides)
        if all(_LEAST_INCHES <= side <= _MOST_INCHES for side in (width, height)):
            return width, height
    raise DesignError(
        f"size is a width and a height in inches, such as 3.4x2.6, not {size!r}."
        f" Accepted: {_LEAST_INCHES} to {_MOST_INCHES} each"
    )


def _kind(
    given: str, source: str, kinds: Mapping[str, tuple[str, ...]], options: Mapping[str, object]
) -> str:
    kind = match_name(str(given), kinds)
    if kind is None:
        if match_name(str(given), [*TABLE_KINDS, *REPRODUCTION_KINDS, *_RESULT_KINDS]):
            raise DesignError(f"kind={given} is not for {source}. Accepted: {', '.join(kinds)}")
        raise DesignError(unknown_name("kind", given, kinds))
    for name, value in options.items():
        if value is not None and name not in kinds[kind]:
            raise DesignError(f"{name} does not apply to kind={kind} of {source}")
    return kind


def _file_kind(out: Path, interactive: bool) -> str:
    kind = out.suffix.lower().removeprefix(".")
    if interactive and kind != _HTML:
        raise DesignError(f"an interactive plot cannot be written to {out}. Accepted: .{_HTML}")
    if kind not in (kinds := (*FILE_KINDS, _HTML)):
        accepted = ", ".join(f".{each}" for each in kinds)
        raise DesignError(f"cannot tell the format of {out}. Accepted: {accepted}")
    return kind
