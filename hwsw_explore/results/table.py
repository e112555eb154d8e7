"""Results as a DataFrame, and its Pareto front."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, get_type_hints

import numpy as np
import pandas as pd

from hwsw_explore.cost.record import ESTIMATED, ROUTED, SYNTHESISED
from hwsw_explore.design.design import FILE_KNOBS, KNOBS
from hwsw_explore.errors import DesignError
from hwsw_explore.evaluation.result import COLUMNS, ERROR, INFEASIBLE, MEASURES, OK, PARETO, Result
from hwsw_explore.files.names import known_name, match_name
from hwsw_explore.results.migration import migrated

OBJECTIVES = ("area", "time_us")
#: Designs compete only with those that do the same job in the same technology.
FRONT_KEYS = ["curve", "target"]

#: What says how a row's figures were got.
ORIGINS = ("area_source", "clock_source", "route_seeds", "host_source")
#: In all other columns, lower is better.
HIGHER_IS_BETTER = ("fmax_mhz", "utilisation")

_WORDS = {
    "status": (OK, INFEASIBLE, ERROR),
    "simulator": ("pyrtl", "jit"),
    "area_source": (ESTIMATED, SYNTHESISED),
    "clock_source": (ESTIMATED, SYNTHESISED, ROUTED),
    "host_source": ("profile", "firmware"),
}
_DTYPES: Mapping[type, str] = {bool: "boolean", int: "Int64", float: "float64", str: "str"}


def _column_types() -> dict[str, type]:
    hints = get_type_hints(Result)
    measures = {
        name: next((kind for kind in (bool, int, float) if hints[name] == kind | None), str)
        for name in MEASURES
    }
    return {name: knob.values.kind for name, knob in KNOBS.items()} | measures | {PARETO: bool}


COLUMN_TYPES = _column_types()
NUMERIC_COLUMNS = tuple(name for name, kind in COLUMN_TYPES.items() if kind in (int, float))


def column_words(column: str) -> Sequence[str]:
    """All that a column of text can hold, or nothing if it is open to users' names."""
    return KNOBS[column].choices if column in KNOBS else _WORDS.get(column, ())


def usual_spelling(column: str, word: str) -> str | None:
    """How results spell a word of this column, if the package knows the word."""
    if column in FILE_KNOBS:
        return FILE_KNOBS[column].builtin_spelling(word)
    return match_name(word, column_words(column))


def as_table(
    rows: Iterable[Mapping[str, Any]], objectives: Sequence[str] = OBJECTIVES
) -> pd.DataFrame:
    table = pd.DataFrame(list(rows), columns=list(COLUMNS), dtype=object)
    return with_front(with_types(table), objectives)


def with_types(table: pd.DataFrame) -> pd.DataFrame:
    """Every known column in its place and type, empty if it was missing, and then the others."""
    others = [name for name in table.columns if name not in COLUMN_TYPES]
    complete = migrated(table).reindex(columns=[*COLUMNS, *others])
    return complete.astype({name: _DTYPES[kind] for name, kind in COLUMN_TYPES.items()})


def with_front(table: pd.DataFrame, objectives: Sequence[str]) -> pd.DataFrame:
    return table.assign(**{PARETO: on_front(table, objectives)})


def merge(tables: Sequence[pd.DataFrame], objectives: Sequence[str] = OBJECTIVES) -> pd.DataFrame:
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


def parse_objectives(objectives: str | Sequence[str]) -> tuple[str, ...]:
    given = objectives.split(",") if isinstance(objectives, str) else objectives
    listed = list(given) if isinstance(given, Iterable) else [given]
    names = tuple(
        dict.fromkeys(known_name("objective", name, NUMERIC_COLUMNS) for name in listed or [""])
    )
    for name in names:
        if name in HIGHER_IS_BETTER:
            raise DesignError(
                f"objectives are minimised, and a lower {name} is worse."
                " Minimise time_us, or put a condition on it"
            )
    return names


def own_scalar(table: pd.DataFrame) -> "pd.Series[bool]":
    """The rows that ran a user's scalar among rows that ran the default, and so do not compare."""
    weights = table.reindex(columns=["scalar_weight"])["scalar_weight"]
    return weights.isna() & bool(weights.notna().any())


def on_front(table: pd.DataFrame, objectives: Sequence[str]) -> "pd.Series[bool]":
    """For each row, whether no other of its curve and target is as low in all and lower in one."""
    front = pd.Series(False, index=table.index)
    candidates = table[(table["status"] == OK) & ~own_scalar(table)].dropna(subset=list(objectives))
    for _, rivals in candidates.groupby(FRONT_KEYS, dropna=False):
        values = rivals[list(objectives)].to_numpy(dtype=float)
        # In lexicographic order, nothing dominates the first row that is left.
        left = np.lexsort(values.T[::-1])
        kept = np.zeros(len(values), dtype=bool)
        while len(left):
            rest, first = values[left], values[left[0]]
            kept[left[(rest == first).all(axis=1)]] = True
            left = left[(rest < first).any(axis=1)]
        front[rivals.index[kept]] = True
    return front
