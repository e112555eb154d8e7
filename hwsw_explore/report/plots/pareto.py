"""One figure against another, with the Pareto fronts, drawn by matplotlib."""

from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colorizer import Colorizer, ColorizingArtist
from matplotlib.lines import Line2D

from hwsw_explore.files.markup import plot_text
from hwsw_explore.report.plots import marks
from hwsw_explore.report.plots.captions import values_texts
from hwsw_explore.report.plots.figure import BLACK, GREY, INK
from hwsw_explore.report.plots.labels import Label, PointLabels
from hwsw_explore.report.plots.legend import Entry
from hwsw_explore.report.plots.marks import Style, sample
from hwsw_explore.report.plots.page import Page
from hwsw_explore.report.plots.pareto_look import pareto_look
from hwsw_explore.report.plots.pareto_view import ParetoView, pareto_view
from hwsw_explore.report.plots.scales import SHADES, add_colour_bar, scale_axis, shade_scale
from hwsw_explore.report.plots.selection import Selection
from hwsw_explore.results.columns import title

_MAX_LABELS, _MAX_LABELS_IN_PRINT = 24, 14
#: More lines between designs that differ only in digit would be unreadable: in print, and else.
_MAX_DIGIT_LINES = {True: 3, False: 12}
#: With more designs than this, markers are drawn smaller.
_CROWD = 400
_FAINT, _FAINT_IN_A_CROWD = 0.75, 0.45
_THIN: dict[str, Any] = {"linewidth": 0.5, "alpha": 0.5}


def draw_pareto(page: Page, selection: Selection, published: bool) -> None:
    view = pareto_view(selection, published)
    axes, xy = page.axes, [selection.x, selection.y]
    others = view.published.reindex(columns=xy).to_numpy(dtype=float)
    points = np.vstack([selection.rows[xy].to_numpy(dtype=float), others])
    scale_axis(axes, "x", points[:, 0])
    scale_axis(axes, "y", points[:, 1])
    axes.margins(0.14, 0.1)
    page.add_grid()

    look = pareto_look(view)
    entries: list[Entry] = [(sample(page, style), name) for style, name in look.group_samples]
    lines = []
    for front, style in zip(view.fronts, look.fronts, strict=True):
        corners = front.rows[xy].to_numpy(dtype=float).T
        lines += axes.step(*corners, where="post", **marks.mark_options(page, style))
    entries += [(sample(page, style), name) for style, name in look.front_samples]
    entries += _draw_designs(page, selection, view, look.groups)
    entries += _join_digits(page, selection, view)
    entries += marks.origin_entries(page, view.origins, look.origin_lines)

    labels = _front_labels(view, xy)[: _MAX_LABELS_IN_PRINT if page.compact else None]
    if len(others):
        star = {"markersize": 1.6 * marks.marker_size(page), "markeredgewidth": 0}
        axes.scatter(
            others[:, 0], others[:, 1], star["markersize"] ** 2, marker="*", c=BLACK, lw=0, zorder=4
        )
        entries.append((sample(page, Style(BLACK, "*", ""), marks.FULL, **star), "published"))
        names = view.published["brief" if page.compact else "label"]
        stars = [Label(x, y, name, True) for (x, y), name in zip(others, names, strict=True)]
        # A paper's only design chooses first, since no other label would name that paper.
        labels[:0] = sorted(stars, key=lambda label: (names == label.text).sum())
    PointLabels(axes, labels, points, lines, page.type.small, strict=page.compact)
    page.set_legend(entries, ", ".join(view.keys), inside=True)
    page.add_notes(view.notes)
    page.advice = "fewer groups with by or where"


def _draw_designs(
    page: Page, selection: Selection, view: ParetoView, styles: list[Style]
) -> list[Entry]:
    """Draw a marker for each design, faint unless it is on a front."""
    rows, entries = selection.rows, list[Entry]()
    best = pd.Series(
        rows.index.isin(pd.concat(front.rows for front in view.fronts).index), rows.index
    )
    faint = _FAINT_IN_A_CROWD if len(rows) > _CROWD else _FAINT
    if not best.all():
        size = _FAINT * marks.marker_size(page)
        dot = sample(page, Style(dashes=""), markersize=size, alpha=0.5, markeredgewidth=0)
        entries.append((dot, "not on a front" if len(view.fronts) > 1 else "not on the front"))
    if view.shade:
        norm = shade_scale(rows[view.shade].dropna().to_numpy(dtype=float))
        shades = ColorizingArtist(Colorizer(SHADES.with_extremes(bad=GREY), norm))
        add_colour_bar(page, shades, title(view.shade, rows))
        if rows[view.shade].isna().any():
            entries.append((sample(page, Style(GREY, dashes="")), f"no {view.shade}"))
    for group, style in zip(view.groups, styles, strict=True):
        for (leads, origin), part in group.rows.groupby([best, view.origins.of_rows]):
            if view.shade:
                numbers = np.ma.masked_invalid(part[view.shade].to_numpy(dtype=float))
                style = style._replace(colour=shades.to_rgba(numbers))
            x, y = part[[selection.x, selection.y]].to_numpy(dtype=float).T
            fill = marks.fill_of(view.origins, origin)
            marks.draw_marks(page, x, y, style, fill, 0 if leads else faint)
    return entries


def _join_digits(page: Page, selection: Selection, view: ParetoView) -> list[Entry]:
    """Join designs that differ only in digit by thin lines, where that adds to the fronts."""
    on_fronts = [set(front.rows.index) for front in view.fronts]
    series = [
        rows
        for rows in view.digit_series
        if not any(front.issuperset(rows.index) for front in on_fronts)
    ]
    most = _MAX_DIGIT_LINES[page.compact]
    if not series or len(view.digit_series) > most or len(selection.rows) > _CROWD:
        return []
    for rows in series:
        corners = rows[[selection.x, selection.y]].to_numpy(dtype=float).T
        page.axes.add_line(Line2D(*corners, color=INK, zorder=0.9, **_THIN))
    return [(sample(page, Style(marker=""), marks.FULL, **_THIN), "only digit differs")]


def _front_labels(view: ParetoView, xy: list[str]) -> list[Label]:
    """Labels for the fronts, which take turns so that each has its ends labelled first."""
    distinct = [front.rows.drop_duplicates(xy) for front in view.fronts]
    ranked = [front.index[_spread(len(front))] for front in distinct]
    chosen = [row for turn in zip_longest(*ranked) for row in turn if row is not None]
    rows = pd.concat(distinct).loc[chosen].drop_duplicates(xy)[:_MAX_LABELS]
    texts = values_texts(rows, view.label_knobs)
    places = rows[xy].to_numpy(dtype=float)
    return [
        Label(x, y, plot_text(text)) for (x, y), text in zip(places, texts, strict=True) if text
    ]


def _spread(count: int) -> list[int]:
    """Indices into a list in bisection order: its ends, then its middle, then ever finer."""
    steps = (2**level + 1 for level in range(_MAX_LABELS.bit_length() + 1))
    places = (round(place) for each in steps for place in np.linspace(0, count - 1, each))
    return list(dict.fromkeys(places))
