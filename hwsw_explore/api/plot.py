"""`hx.plot`."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.axes import Axes

from hwsw_explore.api.load import Table, chosen_rows
from hwsw_explore.errors import DesignError, unknown_name
from hwsw_explore.evaluation.result import OK, Result
from hwsw_explore.files.markup import plot_text
from hwsw_explore.files.names import match_name
from hwsw_explore.files.output import check_file, write_file
from hwsw_explore.report.plots.breakdown import draw_area, draw_time
from hwsw_explore.report.plots.dataflow import draw_dataflow
from hwsw_explore.report.plots.figure import FILE_KINDS, Canvas, figure_bytes, shown_axes
from hwsw_explore.report.plots.gantt import draw_schedule
from hwsw_explore.report.plots.plot import TABLE_KINDS, usual_kind
from hwsw_explore.report.plots.plot import plot as plot_table

#: Each kind, and the options that it takes.
_RESULT_KINDS = {"schedule": ("block",), "dataflow": ("block",), "area": (), "time": ()}


def plot(
    source: Table,
    x: str | None = None,
    y: str | None = None,
    by: str | None = None,
    *,
    kind: str | None = None,
    where: str | None = None,
    published: bool = False,
    block: str | None = None,
    ax: Axes | None = None,
    out: str | Path | None = None,
) -> Axes:
    """Plot a table of results, or look into one result.

    Args:
        source: A table or a results.csv, of which the `ok` rows are shown; or a `Result`.
        x, y: The columns or expressions on the axes. A Pareto plot has area and time_us.
        by: The column that the colours show.
        kind: For a table "pareto", "lines" (the default if `x` is a knob), "heatmap" or "time".
            For a result "schedule" (the default), "dataflow", "area" or "time".
        where: A condition on the rows, such as "curve == B-163".
        published: Add the published designs that compare to a Pareto plot.
        block: The block of the program to draw. The default is the loop.
        ax: Axes to draw on, in place of a new figure.
        out: A .png, .svg or .pdf file to write. Equal plots give equal bytes. It replaces only an
            earlier, unchanged plot.

    Returns:
        The axes. In a notebook they show under the cell.

    Examples:
        >>> import hwsw_explore as hx
        >>> axes = hx.plot(hx.evaluate(curve="sect113r1"), kind="area", out="area.png")
        >>> axes.get_xlabel()
        'area (LUTs)'
    """
    if out is not None:
        file_kind = _file_kind(Path(out))
        check_file(Path(out), f".{file_kind}")
    canvas: Canvas = shown_axes if ax is None else lambda width, height: ax
    options = {"x": x, "y": y, "by": by, "where": where, "published": published, "block": block}
    if isinstance(source, Result):
        kind = _kind(kind or "schedule", "a Result", _RESULT_KINDS, options)
        axes = _plot_result(canvas, source, kind, block)
    else:
        rows = chosen_rows(source, where)
        kind = _kind(kind or usual_kind(x), "a table", TABLE_KINDS, options)
        axes = plot_table(rows, x, y, by, kind, published, canvas)
    if out is not None:
        write_file(Path(out), figure_bytes(axes, file_kind), f".{file_kind}")
    return axes


def _plot_result(canvas: Canvas, result: Result, kind: str, block: str | None) -> Axes:
    subject = f"{plot_text(result.curve, 32)} on {plot_text(result.target, 32)}"
    if result.status != OK:
        subject += f" (status {result.status})"
    if kind == "schedule":
        return draw_schedule(canvas, result, subject, block)
    if kind == "dataflow":
        return draw_dataflow(canvas, result, plot_text(str(result.formulas)), block)
    return (draw_area if kind == "area" else draw_time)(canvas, result, subject)


def _kind(
    given: str, source: str, kinds: Mapping[str, tuple[str, ...]], options: Mapping[str, object]
) -> str:
    kind = match_name(str(given), kinds)
    if kind is None:
        if match_name(str(given), [*TABLE_KINDS, *_RESULT_KINDS]):
            raise DesignError(f"kind={given} is not for {source}. Accepted: {', '.join(kinds)}")
        raise DesignError(unknown_name("kind", given, kinds))
    for name, value in options.items():
        if value not in (None, False) and name not in kinds[kind]:
            raise DesignError(f"{name} does not apply to kind={kind} of {source}")
    return kind


def _file_kind(out: Path) -> str:
    kind = out.suffix.lower().removeprefix(".")
    if kind not in FILE_KINDS:
        accepted = ", ".join(f".{each}" for each in FILE_KINDS)
        raise DesignError(f"cannot tell the format of {out}. Accepted: {accepted}")
    return kind
