"""Results as a DataFrame, and its Pareto front."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hwsw_explore.design.design import FILE_KNOBS, KNOBS, PLUGIN_KNOBS
from hwsw_explore.errors import DesignError
from hwsw_explore.evaluation.result import (
    COLUMNS,
    MARKS,
    OK,
    PARETO,
    PARETO_OBJECTIVES,
    PLUGIN_PARAMETERS,
    WINNER,
)
from hwsw_explore.results.expression import Expression, names_of, parse_objectives, with_figures
from hwsw_explore.results.migration import migrated
from hwsw_explore.results.parameters import parameter_columns, typed
from hwsw_explore.results.schema import COLUMN_TYPES

OBJECTIVES = ("area", "time_us")
_USUAL_FRONT = parse_objectives(OBJECTIVES)
#: Designs compete only with those that do the same job in the same technology.
FRONT_KEYS = ["curve", "target", "operation"]

#: What says how a row's figures were got.
ORIGINS = ("area_source", "clock_source", "route_seeds", "host_source")
_SOURCES = [name for name in ORIGINS if name.endswith("_source")]
_DTYPES: Mapping[type, str] = {bool: "boolean", int: "Int64", float: "float64", str: "str"}


def as_table(
    rows: Iterable[Mapping[str, Any]], objectives: Sequence[Expression] = _USUAL_FRONT
) -> pd.DataFrame:
    listed = list(rows)
    own = (name for row in listed if PLUGIN_PARAMETERS in row for name in row)
    table = pd.DataFrame(listed, columns=list(dict.fromkeys([*COLUMNS, *own])), dtype=object)
    return with_front(with_types(table), objectives)


def with_types(table: pd.DataFrame) -> pd.DataFrame:
    """Every known column in its place and type, empty if it was missing, and then the others."""
    own = parameter_columns(table)
    order = dict.fromkeys([*KNOBS, *own, *COLUMNS, *table.columns])
    complete = migrated(table).reindex(columns=list(order))
    if own:
        complete = complete.assign(**{x: typed(complete[x]) for x in (*own, PLUGIN_PARAMETERS)})
    found = complete.dtypes.map(str).to_dict()
    wrong = {x: _DTYPES[kind] for x, kind in COLUMN_TYPES.items() if found[x] != _DTYPES[kind]}
    return complete.astype(wrong) if wrong else complete  # astype takes the whole table apart


def with_front(table: pd.DataFrame, objectives: Sequence[Expression]) -> pd.DataFrame:
    return _with_pareto(table, on_front(table, objectives), ",".join(names_of(objectives)))


def with_winners(
    table: pd.DataFrame, winners: "pd.Series[bool]", objectives: Sequence[Expression] | None
) -> pd.DataFrame:
    """A search's table. `pareto` is the front in `objectives`, and without them the winners."""
    table = table.assign(**{WINNER: winners.astype("boolean")})
    return with_front(table, objectives) if objectives else _with_pareto(table, winners, None)


def _with_pareto(table: pd.DataFrame, marks: "pd.Series[bool]", names: str | None) -> pd.DataFrame:
    objectives = pd.Series([names] * len(table), index=table.index, dtype="str")
    return table.assign(**{PARETO: marks.astype(bool), PARETO_OBJECTIVES: objectives})


def with_own_front(table: pd.DataFrame) -> pd.DataFrame:
    """The table with `pareto` in its own meaning, after rows may have been dropped or edited.

    A front is found anew in the objectives that the table names. Other marks cannot be checked,
    and stand if every row has one of the same kind. Failing both, the front is the usual one.
    """
    named = table[PARETO_OBJECTIVES].dropna().unique()
    marked = table[PARETO].fillna(False).astype(bool) & (table["status"] == OK)
    complete = table[PARETO].notna().all()
    if len(named) == 1:
        objectives = _recorded_objectives(named[0], table)
        needed = [name for objective in objectives for name in objective.columns]
        if complete and table[needed].isna().all().any():  # a column was deleted
            return _with_pareto(table, marked, named[0])
        return with_front(table, objectives)
    if not len(named) and complete and table[WINNER].isna().nunique() <= 1:
        return _with_pareto(table, marked, None)
    return with_front(table, _USUAL_FRONT)


def _recorded_objectives(names: str, table: pd.DataFrame) -> Sequence[Expression]:
    try:
        return parse_objectives(names, table[parameter_columns(table)])
    except DesignError as error:
        raise DesignError(f"in the column {PARETO_OBJECTIVES}: {error}") from None


def merge(tables: Sequence[pd.DataFrame], objectives: Sequence[Expression] | None) -> pd.DataFrame:
    """One row for each design and each way of measuring it, in order of first appearance.

    A later table's row replaces an earlier one, but never a simulated row of the same version by
    one that was not simulated: that would hide a failed check. A design that won a search stays a
    winner. Without `objectives`, one table keeps its own front, and several get the usual one.
    """
    parts = [_without_repeats(with_types(table)) for table in tables]
    rows = with_types(pd.concat(parts, ignore_index=True))
    source = pd.Series(np.repeat(range(len(parts)), [len(part) for part in parts]))
    # A user's file may have been edited between two runs, which only the figures can show.
    telling = {name: rows[name].where(_names_a_file(rows)) for name in ("cycles", "area")}
    keyed = rows.assign(clock_mhz=chosen_clock(rows), **telling)
    design = keyed.groupby(
        [*KNOBS, *parameter_columns(rows), *ORIGINS, *telling], dropna=False
    ).ngroup()
    # Rows of one table that agree in every knob differ in something else, such as a deleted column
    # or the contents of a file. Nothing can be said to replace them.
    unclear = pd.concat([source, design], axis=1).duplicated(keep=False) | own_scalar(rows)
    simulated, versions = rows["verified"].notna().tolist(), rows["version"].fillna("").tolist()
    kept: dict[int, int] = {}
    keys = design.mask(unclear, -1 - rows.index.to_series())
    for row, key in enumerate(keys):
        earlier = kept.get(key, row)
        if simulated[row] or not simulated[earlier] or versions[row] != versions[earlier]:
            kept[key] = row
    won = rows[WINNER].groupby(keys).transform("max")
    rows[WINNER] = won.mask(won.notna() & (rows["status"] != OK), False)
    merged = rows.iloc[list(kept.values())].reset_index(drop=True)
    if objectives is None and len(tables) == 1:
        return with_own_front(merged)
    return with_front(merged, objectives or _USUAL_FRONT)


def _without_repeats(table: pd.DataFrame) -> pd.DataFrame:
    """Of rows that differ only in their marks, the one that is marked most."""
    marked_first = table.reset_index(drop=True).sort_values([WINNER, PARETO], ascending=False)
    return marked_first.drop_duplicates(table.columns.drop(list(MARKS))).sort_index()


def _names_a_file(table: pd.DataFrame) -> "pd.Series[bool]":
    own = {
        knob: [name for name in table[knob].dropna().unique() if not values.builtin_spelling(name)]
        for knob, values in FILE_KNOBS.items()
    }
    for knob in PLUGIN_KNOBS:
        own[knob] = [x for x in table[knob].dropna().unique() if x not in KNOBS[knob].choices]
    return table[list(own)].isin(own).any(axis=1)


def chosen_clock(table: pd.DataFrame) -> "pd.Series[float]":
    """The clocks that were asked for. One that only follows `fmax_mhz` is a result, and empty."""
    if "fmax_mhz" not in table.columns:
        return table["clock_mhz"]
    return table["clock_mhz"].mask(table["clock_mhz"] == table["fmax_mhz"])


def best_first(table: pd.DataFrame, objectives: Sequence[Expression]) -> pd.DataFrame:
    """The rows by curve, target and operation, and then by the objectives."""
    keys = [*FRONT_KEYS, *names_of(objectives)]
    ordered = with_figures(table, objectives).sort_values(keys, kind="stable", ignore_index=True)
    return ordered[table.columns]


def own_scalar(table: pd.DataFrame) -> "pd.Series[bool]":
    """The rows that ran a user's scalar among rows that ran the default, and so do not compare."""
    weights = table.reindex(columns=["scalar_weight"])["scalar_weight"]
    return weights.isna() & bool(weights.notna().any())


def on_front(table: pd.DataFrame, objectives: Sequence[Expression]) -> "pd.Series[bool]":
    """For each row, whether no rival is as low in all objectives and lower in one.

    Rivals share the curve, the target, the operation, and each source of figures that both have.
    So an estimate never beats a measurement.
    """
    front = pd.Series(False, index=table.index)
    candidates = with_figures(table[(table["status"] == OK) & ~own_scalar(table)], objectives)
    names = list(names_of(objectives))
    keys = [key for key in FRONT_KEYS if key in table.columns]
    for _, rows in candidates.dropna(subset=names).groupby(keys, dropna=False):
        values = rows[names].to_numpy(dtype=float)
        sources = rows.reindex(columns=_SOURCES).astype(object).fillna("").to_numpy(dtype=str)
        for own in np.unique(sources, axis=0):
            rivals = ((sources == own) | (sources == "") | (own == "")).all(axis=1)
            best = _undominated(values, np.flatnonzero(rivals))
            front[rows.index[best & (sources == own).all(axis=1)]] = True
    return front


def _undominated(values: NDArray[np.float64], among: NDArray[np.intp]) -> NDArray[np.bool_]:
    # In lexicographic order, nothing dominates the first row that is left.
    left = among[np.lexsort(values[among].T[::-1])]
    kept = np.zeros(len(values), dtype=bool)
    while len(left):
        rest, first = values[left], values[left[0]]
        kept[left[(rest == first).all(axis=1)]] = True
        left = left[(rest < first).any(axis=1)]
    return kept
