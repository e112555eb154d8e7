"""Reproduced figures against published ones. Predictions are filled, and fitted figures hollow."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from hwsw_explore.files.markup import plot_text
from hwsw_explore.report.plots import groups, marks
from hwsw_explore.report.plots.captions import Note, cut, cut_apart
from hwsw_explore.report.plots.figure import BLUE, INK, RED
from hwsw_explore.report.plots.legend import Entry
from hwsw_explore.report.plots.marks import FULL, HOLLOW, Style, sample
from hwsw_explore.report.plots.page import USUAL_SIZE, Page, PageOptions
from hwsw_explore.report.plots.scales import name_ticks, number_ticks, scale_axis
from hwsw_explore.report.plots.selection import Columns, need_numbers, with_axes
from hwsw_explore.results.columns import column_name, title

#: Each kind, and the options that it takes.
REPRODUCTION_KINDS = {"errors": ("by", "where"), "scatter": ("x", "y", "by", "where")}
_PUBLISHED, _OURS, _ERROR = "published", "reproduced", "error_pct"
_PREDICTED, _CALIBRATED = "predicted", "calibrated"
_PREDICTIONS = ("simulated", "firmware", "estimated", "derived")
_FILLS = {_PREDICTED: FULL, _CALIBRATED: HOLLOW}
#: For the plot of errors: each sort's style, and how far from the middle of its row it lies.
_STRIPS = {_PREDICTED: (Style(BLUE, "o", ""), -0.19), _CALIBRATED: (Style(RED, "s", ""), 0.19)}
#: Multiples of the golden ratio spread any number of marks evenly, with no random numbers.
_GOLDEN = (5**0.5 - 1) / 2
_SMALLER = 0.7
_EQUAL: dict[str, Any] = {"color": INK, "linewidth": 0.6, "zorder": 1}


def draw_reproduction(
    options: PageOptions,
    table: pd.DataFrame,
    kind: str,
    x: str | None,
    y: str | None,
    by: Columns,
    where: str | None,
) -> Page:
    """Draw the predicted and the calibrated figures, and say how many others there are."""
    table, x, y, keys = with_axes(table.reset_index(drop=True), x, y, by)
    x, y = (
        x or (_OURS if y == _PUBLISHED else _PUBLISHED),
        y or (_PUBLISHED if x == _OURS else _OURS),
    )
    figures = [_ERROR] if kind == "errors" else [x, y]
    need_numbers(table, figures, kind)
    basis = table[column_name(table, "basis")]
    known = np.isfinite(table[figures].to_numpy(dtype=float)).all(axis=1)
    rows = table[known & basis.isin([*_PREDICTIONS, _CALIBRATED])]
    keys = keys or ["paper"] * ("paper" in table.columns)
    parts = groups.split(rows, keys) if kind == "scatter" else groups.parts_of(rows, keys)

    tall = (USUAL_SIZE[0], 1.6 + 0.5 * min(max(len(parts), 2), 8) + 0.15 * len(parts))
    page = Page(options, tall if kind == "errors" else USUAL_SIZE)
    page.advice = "fewer groups with by or where"
    heading = _heading(rows)
    if kind == "errors":
        page.set_titles(heading, "error against the published figure (%)")
    else:
        page.set_titles(heading, _axis_title(x, rows), _axis_title(y, rows))
    if table.empty and where is not None:
        page.say_empty(f"No figure meets the condition {cut(where, 80)}")
    elif rows.empty:
        chosen = "" if where is None else " that meets the condition"
        page.say_empty(f"No figure{chosen} is predicted or calibrated")
    elif kind == "errors":
        _draw_errors(page, parts)
    else:
        _draw_scatter(page, parts, x, y, keys)
    inputs = int(basis.isin(["input"]).sum())
    counts = {"fed in": inputs, "without a value": len(table) - len(rows) - inputs}
    if left_out := " and ".join(f"{count} {why}" for why, count in counts.items() if count):
        page.add_notes([Note(f"Figures left out: {left_out}.")])
    return page


def _heading(rows: pd.DataFrame) -> str:
    """The number of figures, with their paper and their metric if they have only one."""
    shared = rows.filter(["paper", "metric"])
    names = [str(cells.iloc[0]) for _, cells in shared.items() if cells.nunique() == 1]
    count = f"{len(rows)} reproduced figure{'s' * (len(rows) != 1)}"
    return f"{', '.join(names)}: {count}" if names else count


def _axis_title(name: str, rows: pd.DataFrame) -> str:
    if name not in (_PUBLISHED, _OURS) or "unit" not in rows.columns or rows.empty:
        return title(name, rows)
    units = rows["unit"].unique()
    unit = {"us": "µs", "luts": "LUTs", "ffs": "flip-flops"}.get(units[0], units[0])
    return f"{name} ({unit if len(units) == 1 else 'any unit'})"


def _sorts(rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    fitted = rows["basis"] == _CALIBRATED
    sorts = {_PREDICTED: rows[~fitted], _CALIBRATED: rows[fitted]}
    return ((sort, part) for sort, part in sorts.items() if len(part))


def _counted(parts: list[groups.Group]) -> dict[str, str]:
    """The sorts that occur, each with its words for the legend."""
    rows = pd.concat(part.rows for part in parts)
    return {sort: f"{sort} ({len(part)})" for sort, part in _sorts(rows)}


def _draw_errors(page: Page, parts: list[groups.Group]) -> None:
    axes = page.axes
    for place, (_, rows) in enumerate(parts):
        for sort, part in _sorts(rows):
            style, shift = _STRIPS[sort]
            spread = (0.5 + _GOLDEN * np.arange(len(part))) % 1 - 0.5
            heights = place + shift + 0.26 * spread
            marks.draw_marks(page, part[_ERROR], heights, style, _FILLS[sort], _SMALLER)
        if place % 2:
            axes.axhspan(place - 0.5, place + 0.5, color="#F0F0F0", lw=0, zorder=0, in_layout=False)
    axes.axvline(0, **_EQUAL)
    name_ticks(axes.yaxis, [*map(plot_text, cut_apart([name for name, _ in parts], 24))])
    axes.tick_params("y", labelsize=page.type.legend, length=0)
    axes.set_ylim(len(parts) - 0.5, -0.5)
    number_ticks(axes.xaxis)
    page.add_grid()
    axes.yaxis.grid(False)
    entries: list[Entry] = [
        (sample(page, _STRIPS[sort][0], _FILLS[sort]), text)
        for sort, text in _counted(parts).items()
    ]
    entries.append((sample(page, Style(marker=""), FULL, **_EQUAL), "no error"))
    page.set_legend(entries, inside=True)


def _draw_scatter(page: Page, parts: list[groups.Group], x: str, y: str, keys: list[str]) -> None:
    axes, entries = page.axes, list[Entry]()
    for number, (name, rows) in enumerate(parts):
        style = marks.style_of(number)._replace(dashes="")
        entries += [(sample(page, style), name)] if len(parts) > 1 else []
        for sort, part in _sorts(rows):
            faint = _SMALLER if sum(len(each.rows) for each in parts) > 100 else 0
            marks.draw_marks(page, part[x], part[y], style, _FILLS[sort], faint)
    entries += [
        (sample(page, Style(dashes=""), _FILLS[sort]), text)
        for sort, text in _counted(parts).items()
    ]
    points = pd.concat(part.rows for part in parts)[[x, y]].to_numpy(dtype=float)
    alike = {x, y} == {_PUBLISHED, _OURS}
    scale_axis(axes, "x", points if alike else points[:, 0])
    scale_axis(axes, "y", points if alike else points[:, 1])
    if alike and points.min() < points.max():
        ends = [points.min(), points.max()]
        axes.plot(ends, ends, **_EQUAL)
        entries.append((sample(page, Style(marker=""), FULL, **_EQUAL), "equal"))
    page.add_grid()
    page.set_legend(entries, ", ".join(keys) if len(parts) > 1 else "", inside=True)
