"""One figure against another, with the Pareto fronts."""

from collections.abc import Sequence
from itertools import cycle, zip_longest
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from hwsw_explore.evaluation.result import OK
from hwsw_explore.files.markup import plot_text
from hwsw_explore.files.spelling import spell
from hwsw_explore.report.plots import groups
from hwsw_explore.report.plots.figure import BLACK, COLOURS, INK, add_legend, add_note
from hwsw_explore.report.plots.labels import Label, PointLabels
from hwsw_explore.report.plots.published import comparable
from hwsw_explore.report.plots.scales import SHADES, add_colour_bar, scale_axis, shade_scale
from hwsw_explore.results.columns import differs, title, varying_knobs
from hwsw_explore.results.expression import higher_is_better, parse_expression
from hwsw_explore.results.schema import COLUMN_TYPES
from hwsw_explore.results.table import ORIGINS, on_front

_MAX_LABELS = 24
#: More lines between designs that differ only in digit would be unreadable.
_MAX_DIGIT_LINES = 12
#: With more designs than this, markers are drawn smaller.
_CROWD = 400
_DASHES = ("-", "--", ":", "-.")


def draw_pareto(
    axes: Axes, rows: pd.DataFrame, x: str, y: str, by: str | None, published: bool
) -> None:
    """Draw the designs and their fronts. All `rows` must be `ok`, and have both figures."""
    keys = [by] if by else groups.usual_keys(rows, besides=(x, y))
    best = rows[_on_front(rows, x, y)]
    fronts = [
        (name, front.sort_values(x, ascending=not higher_is_better(x), kind="stable"))
        for name, front in groups.parts_of(best, groups.front_keys(rows))
    ]
    knobs, notes = _label_knobs(rows, best, told_by_colour=keys)
    for origin in rows.filter(ORIGINS):
        if len(sources := sorted(rows[origin].dropna().unique())) > 1:
            notes.append(
                f"The rows differ in {origin}: {plot_text(' and '.join(map(str, sources)))}."
            )
    comparison = comparable(rows, x, y) if published else None
    others = comparison.designs if comparison and len(comparison.designs) else rows[:0]
    points = np.vstack([each[[x, y]].to_numpy(dtype=float) for each in (rows, others)])
    scale_axis(axes, "x", points[:, 0])
    scale_axis(axes, "y", points[:, 1])
    axes.margins(0.14, 0.1)

    numeric = len(keys) == 1 and pd.api.types.is_numeric_dtype(rows[keys[0]])
    if numeric and rows[keys[0]].nunique() > len(COLOURS):
        _draw_shaded(axes, rows, best, x, y, keys[0])
        entries, colours = [], {}
    else:
        parts = groups.split(rows, keys)
        entries = [_draw_group(axes, part, best, x, y, len(rows) > _CROWD) for part in parts]
        entries, colours = entries if keys else [], {part.name: part.colour for part in parts}
        if len(rows) <= _CROWD and _join_digits(axes, parts, x, y):
            notes.append("Thin lines join designs that differ only in digit.")
    heading = plot_text(", ".join(keys)) if entries else None

    lines = []
    coloured = bool(keys) and keys == groups.front_keys(rows)
    for (name, front), dashes in zip(fronts, cycle(_DASHES)):
        colour, dashes = (colours[name], "-") if coloured else (INK, dashes)
        corners = front[[x, y]].to_numpy(dtype=float).T
        lines += axes.step(*corners, where="post", color=colour, linestyle=dashes, linewidth=1.1)
        if not coloured and len(rows) > 1 and len(fronts) <= len(_DASHES):
            entries.append((lines[-1], f"front of {name}" if name else "Pareto front"))

    labels = _front_labels([front for _, front in fronts], x, y, knobs)
    if len(others):
        stars = axes.scatter(others[x], others[y], s=70, marker="*", color=BLACK, zorder=4)
        entries.append((stars, "published"))
        labels[:0] = map(Label, others[x], others[y], others["label"])
    PointLabels(axes, labels, points, lines)
    add_legend(axes, entries, heading)
    add_note(axes, [*notes, *([comparison.note] if comparison else [])])


def _on_front(rows: pd.DataFrame, x: str, y: str) -> "pd.Series[bool]":
    costs = {
        axis: -rows[name] if higher_is_better(name) else rows[name]
        for axis, name in (("x", x), ("y", y))
    }
    table = rows.filter(["curve", "target", "scalar_weight"]).assign(status=OK, **costs)
    return on_front(table, [parse_expression(axis, table) for axis in costs])


def _draw_group(
    axes: Axes, group: groups.Group, best: pd.DataFrame, x: str, y: str, crowded: bool
) -> tuple[Artist, str]:
    on_top = group.rows.index.isin(best.index)
    rest, front = (group.rows[[x, y]][mask].to_numpy(dtype=float).T for mask in (~on_top, on_top))
    style: dict[str, Any] = {"color": group.colour, "marker": group.marker}
    axes.scatter(rest[0], rest[1], 7 if crowded else 20, alpha=0.55, lw=0, **style)
    axes.scatter(front[0], front[1], 32, edgecolors=BLACK, lw=0.6, zorder=3, **style)
    return Line2D([], [], markersize=5, linestyle="", **style), group.name


def _draw_shaded(
    axes: Axes, rows: pd.DataFrame, best: pd.DataFrame, x: str, y: str, by: str
) -> None:
    norm = shade_scale(rows[by].dropna().to_numpy(dtype=float))
    for part, size, edge in ((rows, 7 if len(rows) > _CROWD else 20, 0), (best, 32, 0.6)):
        across, up, shade = part[[x, y, by]].astype(float).to_numpy().T
        dots = axes.scatter(
            across, up, size, shade, norm=norm, cmap=SHADES, plotnonfinite=True, zorder=2 + 2 * edge
        )
        dots.set(edgecolor=BLACK, linewidth=edge)
    add_colour_bar(axes, dots, plot_text(title(by, rows)))


def _join_digits(axes: Axes, parts: Sequence[groups.Group], x: str, y: str) -> bool:
    """Join designs that differ only in digit by thin lines, and say whether any were drawn."""
    series = []
    for part in parts:
        knobs = varying_knobs(part.rows)
        if "digit" in knobs:
            others = [knob for knob in knobs if knob != "digit"]
            designs = groups.parts_of(part.rows, others)
            series += [(part.colour, rows) for _, rows in designs if rows["digit"].nunique() > 2]
    if len(series) > _MAX_DIGIT_LINES:
        return False
    for colour, rows in series:
        corners = rows.sort_values("digit")[[x, y]].to_numpy(dtype=float).T
        axes.plot(*corners, color=colour, linewidth=0.6, alpha=0.45, zorder=0.9)
    return bool(series)


def _label_knobs(
    rows: pd.DataFrame, best: pd.DataFrame, told_by_colour: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The knobs whose values the labels give, and a note that names them."""
    # A number is short enough to repeat, and a name that the legend gives is not.
    told = [key for key in told_by_colour if not pd.api.types.is_numeric_dtype(rows[key])]
    varying = [knob for knob in varying_knobs(rows) if knob not in told]
    if told and told[0] not in COLUMN_TYPES:  # the user's own name for some knobs' values
        parts = groups.parts_of(rows, told)
        varying = [knob for knob in varying if any(differs(part, knob) for _, part in parts)]
    shared = [knob for knob in varying if len(best) > 1 and not differs(best, knob)]
    knobs = [knob for knob in varying if knob not in shared]
    notes = [f"Labels: {', '.join(knobs)}."] if knobs else []
    pairs = [
        f"{knob}={plot_text(spell(value))}" + " where it applies" * bool(best[knob].isna().any())
        for knob in shared
        for value in best[knob].dropna()[:1]
    ]
    if pairs:
        notes.append(f"Throughout the front: {', '.join(pairs)}.")
    return knobs, notes


def _front_labels(
    fronts: Sequence[pd.DataFrame], x: str, y: str, knobs: Sequence[str]
) -> list[Label]:
    """Labels for the fronts, which take turns so that each has its ends labelled first."""
    distinct = [front.drop_duplicates([x, y]) for front in fronts if knobs]
    ranked = [[front.iloc[place] for place in _spread(len(front))] for front in distinct]
    rows = [row for turn in zip_longest(*ranked) for row in turn if row is not None]
    labels = (Label(row[x], row[y], groups.values_text(row, knobs)) for row in rows[:_MAX_LABELS])
    return [label for label in labels if label.text]


def _spread(count: int) -> list[int]:
    """Indices into a list in bisection order: its ends, then its middle, then ever finer."""
    steps = (2**level + 1 for level in range(_MAX_LABELS.bit_length() + 1))
    places = (round(place) for each in steps for place in np.linspace(0, count - 1, each))
    return list(dict.fromkeys(places))
