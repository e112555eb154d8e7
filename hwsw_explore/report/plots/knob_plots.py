"""A figure over one knob, as lines, or over two, as a heat map.

Where several designs share the knobs' values, the best one is shown, and a note says so.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from hwsw_explore.errors import DesignError
from hwsw_explore.files.markup import plot_text
from hwsw_explore.files.spelling import spell
from hwsw_explore.report.plots import groups
from hwsw_explore.report.plots.figure import add_legend, add_note, ink_on
from hwsw_explore.report.plots.labels import BoxLabels
from hwsw_explore.report.plots.scales import (
    SHADES,
    add_colour_bar,
    rounded,
    scale_axis,
    shade_scale,
)
from hwsw_explore.results.columns import ordered_values, title, varying_knobs
from hwsw_explore.results.expression import higher_is_better

_MAX_TICKS = 16
_MAX_WRITTEN_CELLS = 400
_CHARACTERS_ACROSS = 64


def draw_lines(axes: Axes, rows: pd.DataFrame, x: str, y: str, by: str | None) -> None:
    chosen = [by] if by else groups.usual_keys(rows, besides=(x, y))
    # The best of two curves or two targets would mean nothing.
    keys = list(dict.fromkeys([*(key for key in groups.front_keys(rows) if key != x), *chosen]))
    numeric = rows[x].dtype.kind in "iuf"
    across = rows[x].astype(float) if numeric else groups.positions(rows, x)
    entries: list[tuple[Artist, str]] = []
    shown = []
    for name, part, colour, marker in groups.split(rows, keys):
        best = part[y].astype(float).groupby(across).agg(_best(y))
        shown += best.tolist()
        (line,) = axes.plot(best.index, best, "-" if numeric else " ", color=colour, marker=marker)
        line.set(markersize=5 if len(best) < 40 else 2, linewidth=1.2)
        entries.append((line, name))
        if part[x].isna().any():
            shown.append(part[y][part[x].isna()].agg(_best(y)))
            axes.axhline(shown[-1], color=colour, linestyle=":", linewidth=1.2)
    scale_axis(axes, "y", shown)
    if numeric:
        values = np.unique(across.dropna())
        scale_axis(axes, "x", values)
        places = axes.xaxis.get_transform().transform(values)
        if len(places) > 1 and np.diff(places).min() > np.ptp(places) / 24:
            axes.set_xticks(values)
    else:
        _name_ticks(axes.xaxis, rows, x)
        axes.set_xlim(-0.5, across.max() + 0.5)
    add_legend(axes, entries if keys else [], plot_text(", ".join(keys)))
    dotted = [f"Dotted: designs without {plot_text(x)}."] if rows[x].isna().any() else []
    add_note(axes, [*_best_note(rows, "point", y, [x, *keys]), *dotted])


def draw_heat_map(axes: Axes, rows: pd.DataFrame, x: str, y: str, by: str) -> None:
    if mixed := [key for key in groups.front_keys(rows) if key not in (x, y)]:
        example = f"{mixed[0]} == {rows[mixed[0]].iloc[0]}"
        raise DesignError(
            f"a heat map shows one {mixed[0]}, and the table has several."
            f" Choose one with where, such as {example!r}"
        )
    places = [groups.positions(rows, y), groups.positions(rows, x)]
    cells = rows[by].astype(float).groupby(places).agg(_best(by)).unstack().to_numpy()
    norm = shade_scale(cells[~np.isnan(cells)])
    edges = (np.arange(count + 1) - 0.5 for count in reversed(cells.shape))
    mesh = axes.pcolormesh(*edges, cells, cmap=SHADES, norm=norm)
    add_colour_bar(axes, mesh, plot_text(title(by, rows)))
    if cells.size <= _MAX_WRITTEN_CELLS:
        labels = BoxLabels(axes)
        for row, column in np.argwhere(~np.isnan(cells)):
            value = cells[row, column]
            labels.add(column - 0.5, row, 1, 1, [rounded(value)], ink_on(SHADES(norm(value))))
    _name_ticks(axes.xaxis, rows, x)
    _name_ticks(axes.yaxis, rows, y)
    gaps = ["Grey: no design with this figure."] if np.isnan(cells).any() else []
    add_note(axes, [*_best_note(rows, "cell", by, [x, y]), *gaps])


def _best(name: str) -> str:
    return "max" if higher_is_better(name) else "min"


def _best_note(rows: pd.DataFrame, mark: str, figure: str, shown: Sequence[str]) -> list[str]:
    if not rows.duplicated(list(shown)).any():
        return []
    others = ", ".join(knob for knob in varying_knobs(rows) if knob not in shown) or "its rows"
    word = "highest" if higher_is_better(figure) else "lowest"
    return [f"Each {mark} is the {word} {plot_text(figure)} over {others}."]


def _name_ticks(axis: Axis, rows: pd.DataFrame, name: str) -> None:
    texts = [plot_text(spell(value), 28) for value in ordered_values(rows, name)]
    step = 1 + (len(texts) - 1) // _MAX_TICKS if rows[name].dtype.kind in "iuf" else 1
    axis.set_ticks(range(0, len(texts), step), texts[::step])
    widest = max(map(len, texts)) + 1
    if axis is axis.axes.xaxis and widest * len(texts[::step]) > _CHARACTERS_ACROSS:
        axis.set_tick_params(labelrotation=40, labelrotation_mode="xtick")
