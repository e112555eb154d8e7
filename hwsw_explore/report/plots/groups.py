"""Splitting rows into the series of a plot."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import pandas as pd

from hwsw_explore.errors import DesignError
from hwsw_explore.files.markup import plot_text
from hwsw_explore.files.spelling import spell
from hwsw_explore.report.plots.figure import COLOURS
from hwsw_explore.results.columns import ordered_values, varying_knobs
from hwsw_explore.results.table import FRONT_KEYS

_MARKERS = "os^DvPX"
MAX_GROUPS = len(COLOURS) * len(_MARKERS)
_NAMES_IN_A_TITLE = 3


class Group(NamedTuple):
    """A series: rows that are drawn in one colour and marker."""

    name: str
    rows: pd.DataFrame
    colour: str
    marker: str


def split(rows: pd.DataFrame, keys: Sequence[str]) -> list[Group]:
    """A group for each value of `keys`. No two have both colour and marker in common."""
    count = len(rows[list(keys)].drop_duplicates()) if keys else 1
    if count > MAX_GROUPS:
        raise DesignError(
            f"{' and '.join(keys)} would need {count} colours, and a legend takes"
            f" {MAX_GROUPS}. Choose another column for by, or fewer rows with where"
        )
    parts = parts_of(rows, keys)
    styles = product(range(len(_MARKERS)), enumerate(COLOURS))
    return [
        Group(name, part, colour, _MARKERS[(index + shift) % len(_MARKERS)])
        for (name, part), (shift, (index, colour)) in zip(parts, styles, strict=False)
    ]


def parts_of(rows: pd.DataFrame, keys: Sequence[str]) -> list[tuple[str, pd.DataFrame]]:
    """The rows that agree in `keys`, with a name for each such part."""
    if not keys:
        return [("", rows)]
    ranks = [positions(rows, key) for key in keys]
    return [
        (", ".join(plot_text(spell(part[key].iloc[0]) or "none", 32) for key in keys), part)
        for _, part in rows.groupby(ranks, dropna=False)
    ]


def positions(rows: pd.DataFrame, name: str) -> "pd.Series[float]":
    """Each row's place among the column's values in their order."""
    places = {value: place for place, value in enumerate(ordered_values(rows, name))}
    return rows[name].astype(object).map(places).astype(float)


def front_keys(rows: pd.DataFrame) -> list[str]:
    """Those of curve and target that differ between rows."""
    return [key for key in FRONT_KEYS if rows[key].nunique(dropna=False) > 1]


def usual_keys(rows: pd.DataFrame, besides: Sequence[str]) -> list[str]:
    """The columns that colours show by default: curve and target, or a knob with few values."""
    few = (name for name in varying_knobs(rows) if rows[name].nunique(dropna=False) <= len(COLOURS))
    fronts = [key for key in front_keys(rows) if key not in besides]
    if fronts and len(rows[fronts].drop_duplicates()) <= MAX_GROUPS:
        return fronts
    return [name for name in few if name not in besides][:1]


def subject(rows: pd.DataFrame) -> str:
    """The curves and targets, for a title."""
    names = []
    for key in FRONT_KEYS:
        values = [plot_text(spell(value), 32) for value in ordered_values(rows, key)]
        names.append(
            ", ".join(values) if len(values) <= _NAMES_IN_A_TITLE else f"{len(values)} {key}s"
        )
    return " on ".join(filter(None, names))


def values_text(row: "pd.Series[str]", knobs: Sequence[str]) -> str:
    """A row's values of these knobs, with a dash for one that does not apply."""
    words = [plot_text(spell(row[knob]), 28) for knob in knobs]
    while words and not words[-1]:
        words.pop()
    return ", ".join(word or "\N{EN DASH}" for word in words)
