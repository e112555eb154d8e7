"""Results as a DataFrame, and its Pareto front."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, get_type_hints

import numpy as np
import pandas as pd

from hwsw_explore.errors import DesignError, unknown_name
from hwsw_explore.explore.design import KNOBS, knob_type
from hwsw_explore.explore.result import COLUMNS, MEASURES, OK, PARETO, Result

OBJECTIVES = ("area", "time_us")
#: Designs compete only with those that do the same job in the same technology.
FRONT_KEYS = ["curve", "target"]

_DTYPES: Mapping[type, str] = {bool: "boolean", int: "Int64", float: "float64", str: "str"}


def _column_types() -> dict[str, type]:
    hints = get_type_hints(Result)
    measures = {
        name: next((kind for kind in (bool, int, float) if hints[name] == kind | None), str)
        for name in MEASURES
    }
    return {name: knob_type(name) for name in KNOBS} | measures | {PARETO: bool}


COLUMN_TYPES = _column_types()
NUMERIC_COLUMNS = tuple(name for name, kind in COLUMN_TYPES.items() if kind in (int, float))


def as_table(
    rows: Iterable[Mapping[str, Any]], objectives: Sequence[str] = OBJECTIVES
) -> pd.DataFrame:
    table = pd.DataFrame(list(rows), columns=list(COLUMNS), dtype=object)
    table = table.astype({name: _DTYPES[kind] for name, kind in COLUMN_TYPES.items()})
    table[PARETO] = on_front(table, objectives)
    return table


def parse_objectives(objectives: str | Sequence[str]) -> tuple[str, ...]:
    given = objectives.split(",") if isinstance(objectives, str) else objectives
    names = tuple(dict.fromkeys(name.strip() for name in given))
    for name in names or ("",):
        if name not in NUMERIC_COLUMNS:
            raise DesignError(unknown_name("objective", name, NUMERIC_COLUMNS))
    return names


def on_front(table: pd.DataFrame, objectives: Sequence[str]) -> "pd.Series[bool]":
    """For each row, whether no other of its curve and target is as low in all and lower in one."""
    front = pd.Series(False, index=table.index)
    candidates = table[table["status"] == OK].dropna(subset=list(objectives))
    for _, rivals in candidates.groupby(FRONT_KEYS, dropna=False):
        values = rivals[list(objectives)].to_numpy(dtype=float)
        kept: list[int] = []
        # In lexicographic order a row can only be dominated by an earlier one.
        for row in np.lexsort(values.T[::-1]):
            others = values[kept]
            if not ((others <= values[row]).all(axis=1) & (others < values[row]).any(axis=1)).any():
                kept.append(row)
        front[rivals.index[kept]] = True
    return front
