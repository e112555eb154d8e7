"""Results as a DataFrame, and its Pareto front."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hwsw_explore.design.design import FILE_KNOBS, KNOBS
from hwsw_explore.evaluation.result import COLUMNS, OK, PARETO
from hwsw_explore.results.expression import Expression, names_of, parse_objectives, with_figures
from hwsw_explore.results.migration import migrated
from hwsw_explore.results.schema import COLUMN_TYPES

OBJECTIVES = ("area", "time_us")
_USUAL_FRONT = parse_objectives(OBJECTIVES)
#: Designs compete only with those that do the same job in the same technology.
FRONT_KEYS = ["curve", "target"]

#: What says how a row's figures were got.
ORIGINS = ("area_source", "clock_source", "route_seeds", "host_source")
_DTYPES: Mapping[type, str] = {bool: "boolean", int: "Int64", float: "float64", str: "str"}


def as_table(
    rows: Iterable[Mapping[str, Any]], objectives: Sequence[Expression] = _USUAL_FRONT
) -> pd.DataFrame:
    table = pd.DataFrame(list(rows), columns=list(COLUMNS), dtype=object)
    return with_front(with_types(table), objectives)


def with_types(table: pd.DataFrame) -> pd.DataFrame:
    """Every known column in its place and type, empty if it was missing, and then the others."""
    others = [name for name in table.columns if name not in COLUMN_TYPES]
    complete = migrated(table).reindex(columns=[*COLUMNS, *others])
    return complete.astype({name: _DTYPES[kind] for name, kind in COLUMN_TYPES.items()})


def with_front(table: pd.DataFrame, objectives: Sequence[Expression]) -> pd.DataFrame:
    return table.assign(**{PARETO: on_front(table, objectives)})


def merge(
    tables: Sequence[pd.DataFrame], objectives: Sequence[Expression] = _USUAL_FRONT
) -> pd.DataFrame:
    """One row for each design and each way of measuring it, in order of first appearance.

    A later table's row replaces an earlier one, but never a simulated row of the same version by
    one that was not simulated: that would hide a failed check.
    """
    parts = [with_types(table).assign(**{PARETO: False}).drop_duplicates() for table in tables]
    rows = pd.concat(parts, ignore_index=True)
    source = pd.Series(np.repeat(range(len(parts)), [len(part) for part in parts]))
    # A user's file may have been edited between two runs, which only the figures can show.
    telling = {name: rows[name].where(_names_a_file(rows)) for name in ("cycles", "area")}
    keyed = rows.assign(clock_mhz=chosen_clock(rows), **telling)
    design = keyed.groupby([*KNOBS, *ORIGINS, *telling], dropna=False).ngroup()
    # Rows of one table that agree in every knob differ in something else, such as a deleted column
    # or the contents of a file. Nothing can be said to replace them.
    unclear = pd.concat([source, design], axis=1).duplicated(keep=False) | own_scalar(rows)
    simulated, versions = rows["verified"].notna().tolist(), rows["version"].fillna("").tolist()
    kept: dict[int, int] = {}
    for row, key in enumerate(design.mask(unclear, -1 - rows.index.to_series())):
        earlier = kept.get(key, row)
        if simulated[row] or not simulated[earlier] or versions[row] != versions[earlier]:
            kept[key] = row
    return with_front(rows.iloc[list(kept.values())].reset_index(drop=True), objectives)


def _names_a_file(table: pd.DataFrame) -> "pd.Series[bool]":
    own = {
        knob: [name for name in table[knob].dropna().unique() if not values.builtin_spelling(name)]
        for knob, values in FILE_KNOBS.items()
    }
    return table.isin(own).any(axis=1)


def chosen_clock(table: pd.DataFrame) -> "pd.Series[float]":
    """The clocks that were asked for. One that only follows `fmax_mhz` is a result, and empty."""
    if "fmax_mhz" not in table.columns:
        return table["clock_mhz"]
    return table["clock_mhz"].mask(table["clock_mhz"] == table["fmax_mhz"])


def best_first(table: pd.DataFrame, objectives: Sequence[Expression]) -> pd.DataFrame:
    """The rows by curve and target, and then by the objectives."""
    keys = [*FRONT_KEYS, *names_of(objectives)]
    ordered = with_figures(table, objectives).sort_values(keys, kind="stable", ignore_index=True)
    return ordered[table.columns]


def own_scalar(table: pd.DataFrame) -> "pd.Series[bool]":
    """The rows that ran a user's scalar among rows that ran the default, and so do not compare."""
    weights = table.reindex(columns=["scalar_weight"])["scalar_weight"]
    return weights.isna() & bool(weights.notna().any())


def on_front(table: pd.DataFrame, objectives: Sequence[Expression]) -> "pd.Series[bool]":
    """For each row, whether no other of its curve and target is as low in all and lower in one."""
    front = pd.Series(False, index=table.index)
    candidates = with_figures(table[(table["status"] == OK) & ~own_scalar(table)], objectives)
    names = list(names_of(objectives))
    for _, rivals in candidates.dropna(subset=names).groupby(FRONT_KEYS, dropna=False):
        values = rivals[names].to_numpy(dtype=float)
        # In lexicographic order, nothing dominates the first row that is left.
        left = np.lexsort(values.T[::-1])
        kept = np.zeros(len(values), dtype=bool)
        while len(left):
            rest, first = values[left], values[left[0]]
            kept[left[(rest == first).all(axis=1)]] = True
            left = left[(rest < first).any(axis=1)]
        front[rivals.index[kept]] = True
    return front
