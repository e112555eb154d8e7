"""Splitting rows into the series of a plot."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from hwsw_explore.errors import DesignError
from hwsw_explore.files.spelling import spell
from hwsw_explore.results.columns import ordered_values, varying_knobs
from hwsw_explore.results.table import FRONT_KEYS

#: This many groups each have a colour, a marker and a kind of line of their own.
FEW_GROUPS = 7
MAX_GROUPS = 49


class Group(NamedTuple):
    """The rows that agree in some columns, and those columns' values as text."""

    name: str
    rows: pd.DataFrame


def split(rows: pd.DataFrame, keys: Sequence[str]) -> list[Group]:
    """The groups of a legend: one for each value of `keys`."""
    if (count := count_groups(rows, keys)) > MAX_GROUPS:
        raise DesignError(
            f"{' and '.join(keys)} would need {count} colours, and a legend takes"
            f" {MAX_GROUPS}. Choose another column for by, or fewer rows with where"
        )
    return parts_of(rows, keys)


def count_groups(rows: pd.DataFrame, keys: Sequence[str]) -> int:
    return len(rows[list(keys)].drop_duplicates()) if keys else 1


def parts_of(rows: pd.DataFrame, keys: Sequence[str]) -> list[Group]:
    """The rows that agree in `keys`, in the order of those columns' values."""
    if not keys:
        return [Group("", rows)]
    ranks = [positions(rows, key) for key in keys]
    return [
        Group(", ".join(spell(part[key].iloc[0]) or "none" for key in keys), part)
        for _, part in rows.groupby(ranks, dropna=False)
    ]


def positions(rows: pd.DataFrame, name: str) -> "pd.Series[float]":
    """Each row's place among the column's values in their order."""
    places = {value: place for place, value in enumerate(ordered_values(rows, name))}
    return rows[name].astype(object).map(places).astype(float)


def front_keys(rows: pd.DataFrame) -> list[str]:
    """Those of curve, target and operation that differ between rows."""
    return [key for key in FRONT_KEYS if rows[key].nunique(dropna=False) > 1]


def usual_keys(rows: pd.DataFrame, besides: Sequence[str]) -> list[str]:
    """The columns that colours show by default: those of the fronts, or a knob with few values."""
    few = (name for name in varying_knobs(rows) if rows[name].nunique(dropna=False) <= FEW_GROUPS)
    fronts = [key for key in front_keys(rows) if key not in besides]
    if fronts and count_groups(rows, fronts) <= MAX_GROUPS:
        return fronts
    return [name for name in few if name not in besides][:1]
