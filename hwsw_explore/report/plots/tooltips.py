"""What pointing at a design in a Pareto plot says of it, as lines that are not yet escaped."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

import pandas as pd

from hwsw_explore.files.spelling import spell
from hwsw_explore.report.plots.captions import cut, cut_apart
from hwsw_explore.report.plots.pareto_view import ParetoView
from hwsw_explore.report.plots.selection import Selection
from hwsw_explore.results.columns import title, varying_knobs
from hwsw_explore.results.table import chosen_clock

_MAIN_FIGURES = ("area", "time_us", "cycles", "fmax_mhz", "power_uw", "energy_uj")
_SOURCES = {"area_source": "area", "clock_source": "clock"}
_LINE_CHARACTERS = 72
#: Of the other designs at the same point, this many are named.
_MAX_HIDDEN = 3


def design_tooltips(selection: Selection, view: ParetoView) -> dict[Hashable, list[str]]:
    """By row: the knobs that tell it apart, its figures, their sources, and the rows it hides."""
    rows, xy = selection.rows, [selection.x, selection.y]
    knobs = list(dict.fromkeys([*varying_knobs(rows), *view.keys]))
    chosen = rows.assign(clock_mhz=chosen_clock(rows)) if "clock_mhz" in knobs else rows
    settings = _settings(chosen, knobs)
    main = [name for name in _MAIN_FIGURES if name in rows.columns]
    figures = [name for name in (*xy, view.shade, *main) if name and name not in knobs]
    tooltips = {row: list(filter(None, pairs)) for row, pairs in settings.items()}
    for _, part in rows.groupby("target", dropna=False):  # the unit of area is the target's
        for row, lines in figure_lines(part, figures).items():
            tooltips[row] += lines
    for row, *sources in rows.reindex(columns=list(_SOURCES)).itertuples():
        stated = zip(_SOURCES.values(), map(spell, sources), strict=True)
        if line := ", ".join(f"{figure} {source}" for figure, source in stated if source):
            tooltips[row].append(line)
    at_point = defaultdict(list)
    for row, *point in rows[xy].itertuples():
        at_point[tuple(point)].append(row)
    for together in at_point.values():
        for row in together:
            tooltips[row] += _hidden_lines(row, together, knobs, settings)
    return tooltips


def figure_lines(rows: pd.DataFrame, figures: Sequence[str]) -> dict[Hashable, list[str]]:
    """By row: a line for each figure that it has, with the unit and the table's digits."""
    titles = {name: cut(title(name, rows), _LINE_CHARACTERS) for name in figures}
    return {
        row: [
            f"{name}: {text}"
            for name, text in zip(titles.values(), map(spell, values), strict=True)
            if text
        ]
        for row, *values in rows[list(titles)].itertuples()
    }


def _settings(rows: pd.DataFrame, knobs: Sequence[str]) -> dict[Hashable, list[str]]:
    """By row: `key=value` for each knob, or nothing where it does not apply."""
    columns = [
        [
            value and f"{knob}={value}"
            for value in cut_apart([spell(each) for each in rows[knob].tolist()], _LINE_CHARACTERS)
        ]
        for knob in knobs
    ]
    return {row: pairs for row, *pairs in zip(rows.index, *columns, strict=True)}


def _hidden_lines(
    row: Hashable,
    together: Sequence[Hashable],
    knobs: Sequence[str],
    settings: Mapping[Hashable, list[str]],
) -> list[str]:
    """Name the other designs at a row's point, which no mouse can reach, by how they differ."""
    lines = []
    for other in [each for each in together[: _MAX_HIDDEN + 1] if each != row][:_MAX_HIDDEN]:
        both = zip(knobs, settings[row], settings[other], strict=True)
        changes = " ".join(theirs or f"no {knob}" for knob, ours, theirs in both if theirs != ours)
        lines.append(f"also here: {changes or 'a row with the same knobs'}")
    more = len(together) - 1 - len(lines)
    return lines + [f"and {more} more"] * bool(more)
