"""A figure over one knob, as lines, or over two, as a heat map.

Where several designs share the knobs' values, the best one is shown, and a note says so. Designs
of different origins never compete.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axis import Axis
from matplotlib.patches import Rectangle

from hwsw_explore.errors import DesignError
from hwsw_explore.files.markup import plot_text
from hwsw_explore.files.spelling import spell
from hwsw_explore.report.plots import groups, marks, scales
from hwsw_explore.report.plots.captions import Note, cut_apart
from hwsw_explore.report.plots.figure import GREY, ink_on
from hwsw_explore.report.plots.labels import BoxLabels
from hwsw_explore.report.plots.legend import Entry
from hwsw_explore.report.plots.origins import ORIGIN_NAMES, origins
from hwsw_explore.report.plots.page import Page
from hwsw_explore.report.plots.selection import Selection
from hwsw_explore.report.plots.typeset import widest_syllable, wrap
from hwsw_explore.results.columns import ordered_values, title, varying_knobs
from hwsw_explore.results.expression import higher_is_better

_MAX_WRITTEN_CELLS = 400
#: A line with more points has a marker on only some.
_MAX_MARKERS = 16
#: The share of the page's width that the names under the axes can count on.
_NAMED_WIDTH = 0.6
#: The line of a design to which the knob does not apply.
_LEVEL, _LEVEL_WEIGHT = (0, (1, 3)), 0.8


def draw_lines(page: Page, selection: Selection) -> None:
    """Draw a line for each group, and for each origin of its figures."""
    axes, (rows, x, y, by) = page.axes, selection[:4]
    chosen = by or groups.usual_keys(rows, besides=(x, y))
    # The best of two curves or two targets would mean nothing.
    keys = [key for key in groups.front_keys(rows) if key not in (x, *chosen)] + chosen
    numeric = rows[x].dtype.kind in "iuf"
    across = rows[x].astype(float) if numeric else groups.positions(rows, x)
    sources = origins(rows, [x, y])
    entries: list[Entry] = []
    shown, levels, origin_lines = [], [], dict[str, marks.Style]()
    for number, (name, group) in enumerate(groups.split(rows, keys)):
        own = marks.style_of(number) if numeric else marks.style_of(number)._replace(dashes="")
        lines, own_levels = [], []
        for origin, part in group.groupby(sources.of_rows):
            style, fill = marks.line_of(sources, origin, own), marks.fill_of(sources, origin)
            best = part[y].astype(float).groupby(across).agg(_best(y))
            shown += best.tolist()
            every = 1 + (len(best) - 1) // _MAX_MARKERS if numeric and len(best) else 1
            axes.plot(best.index, best, markevery=every, **marks.mark_options(page, style, fill))
            if len(best) > 1:
                lines.append(style)
                origin_lines.setdefault(str(origin), style)
            if part[x].isna().any():
                shown.append(part[y][part[x].isna()].agg(_best(y)))
                own_levels.append(
                    style._replace(dashes=_LEVEL, weight=_LEVEL_WEIGHT * style.weight)
                )
                axes.axhline(
                    shown[-1], 0.02, 0.98, **marks.mark_options(page, own_levels[-1], fill)
                )
        drawn = [*lines, *own_levels, own._replace(dashes="")][0]
        entries += [(marks.sample(page, drawn), name)] if keys else []
        levels += own_levels
    scales.scale_axis(axes, "y", shown)
    if numeric:
        scales.scale_axis(axes, "x", across.dropna(), tick_each=True)
    else:
        _name_ticks(page, axes.xaxis, rows, x)
        axes.set_xlim(-0.5, across.max() + 0.5)
    if levels:
        entries.append((marks.sample(page, levels[0]._replace(marker="")), f"without {x}"))
    page.add_grid()
    entries += marks.origin_entries(page, sources, origin_lines)
    page.set_legend(entries, ", ".join(keys), inside=True)
    places = [rows[name] for name in (x, *keys)]
    page.add_notes([*_best_note(rows, "point", y, [*places, sources.of_rows]), *sources.notes])
    page.advice = "fewer lines or values with by or where"


def draw_heat_map(page: Page, selection: Selection) -> None:
    axes, (rows, x, y, (by,)) = page.axes, selection[:4]
    if mixed := [key for key in groups.front_keys(rows) if key not in (x, y)]:
        example = f"{mixed[0]} == {rows[mixed[0]].iloc[0]}"
        raise DesignError(
            f"a heat map shows one {mixed[0]}, and the table has several."
            f" Choose one with where, such as {example!r}"
        )
    places = [groups.positions(rows, y), groups.positions(rows, x)]
    rivals = _most_certain(rows, [x, y, by], places)
    figures = rivals[by].astype(float).groupby(places)
    cells = figures.agg(_best(by)).unstack().to_numpy()
    norm = scales.shade_scale(cells[~np.isnan(cells)])
    edges = (np.arange(count + 1) - 0.5 for count in reversed(cells.shape))
    mesh = axes.pcolormesh(*edges, cells, cmap=scales.SHADES, norm=norm)
    scales.add_colour_bar(page, mesh, title(by, rows))
    if cells.size <= _MAX_WRITTEN_CELLS:
        labels = BoxLabels(axes, page.type.small, alike=True)
        for row, column in np.argwhere(~np.isnan(cells)):
            value = cells[row, column]
            texts = [scales.rounded(value), scales.abridged(value)]
            labels.add(column - 0.5, row, 1, 1, texts, ink_on(scales.SHADES(norm(value))))
    _name_ticks(page, axes.xaxis, rows, x)
    _name_ticks(page, axes.yaxis, rows, y)
    page.add_notes(_best_note(rivals, "cell", by, [rivals[x], rivals[y]]))
    if len(rivals) < len(rows):
        text = "Each cell has only its most certain source."
        page.add_notes([Note(text, "Each cell has its most certain source.")])
    sources = origins(rivals.loc[figures.agg(f"idx{_best(by)}")], [x, y, by])
    if sources.mixed:
        counts = (f"{(sources.of_rows == name).sum()} {name}" for name in sources.mixed)
        page.add_notes([Note(f"The cells mix sources: {', '.join(counts)}.")])
    page.add_notes(sources.notes)
    if np.isnan(cells).any():
        # No shade would do, since in grey each is that of some value.
        behind = Rectangle((0, 0), 1, 1, transform=axes.transAxes, zorder=0)
        behind.set(fill=False, hatch="////", edgecolor=GREY, linewidth=0)
        axes.add_artist(behind)
        page.add_notes([Note("Hatched: no design with this figure.", "Hatched: no design.")])
    page.advice = "fewer values with where"


def _most_certain(
    rows: pd.DataFrame, figures: Sequence[str], places: Sequence["pd.Series[float]"]
) -> pd.DataFrame:
    """At each place the rows of the most certain origin, and those that depend on no source."""
    ranks = {name: rank for rank, name in enumerate(ORIGIN_NAMES)}
    certainty = origins(rows, figures).of_rows.map(ranks).astype(float)
    return rows[~(certainty < certainty.groupby(list(places)).transform("max"))]


def _best(name: str) -> str:
    return "max" if higher_is_better(name) else "min"


def _best_note(
    rows: pd.DataFrame, mark: str, figure: str, places: Sequence["pd.Series[str]"]
) -> list[Note]:
    """Say what a mark stands for, if several rows agree in the `places` that tell marks apart."""
    alike = rows.groupby(list(places), dropna=False)
    knobs = [knob for knob in varying_knobs(rows) if alike[knob].nunique(dropna=False).max() > 1]
    if not knobs and alike[figure].nunique().max() == 1:
        return []
    others = ", ".join(knobs) or "its rows"
    word = "highest" if higher_is_better(figure) else "lowest"
    text = f"Each {mark} is the {word} {figure} over {others}."
    return [Note(text, f"{word.capitalize()} over {others}.")]


def _name_ticks(page: Page, axis: Axis, rows: pd.DataFrame, name: str) -> None:
    """Name a column's values. Words under the axes are wrapped, or else they stand upright."""
    values, size = [spell(value) for value in ordered_values(rows, name)], page.type.tick
    names = list(map(plot_text, cut_apart(values, 20 if page.compact else 28)))
    numeric = rows[name].dtype.kind in "iuf"
    if axis is page.axes.xaxis and not numeric:
        pitch = _NAMED_WIDTH * page.width / len(names)
        if all(widest_syllable(each, size) <= pitch for each in names):
            names = [wrap(each, pitch, size) for each in names]
        elif page.compact:
            names = list(map(plot_text, cut_apart(values, 13)))
    scales.name_ticks(axis, names, thin=numeric)
