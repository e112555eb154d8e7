"""The rows and columns that a plot of results shows, apart from any library that draws it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from hwsw_explore.errors import DesignError
from hwsw_explore.evaluation.result import OK
from hwsw_explore.report.plots.captions import cut, subject
from hwsw_explore.results.columns import column_name, title, varying_knobs
from hwsw_explore.results.expression import column_named, with_columns
from hwsw_explore.results.table import FRONT_KEYS, OBJECTIVES

#: One column or expression, or several: a list, or text with commas.
Columns = str | Sequence[str] | None


class Selection(NamedTuple):
    """The `ok` rows that have the figures, with a column for each expression.

    Attributes:
        titles: Those of the plot, of x and of y.
        lack: Why there are no rows, if there are none.
    """

    rows: pd.DataFrame
    x: str
    y: str
    by: list[str]
    titles: tuple[str, str, str]
    lack: str


def ok_rows(table: pd.DataFrame) -> pd.DataFrame:
    ok = table[table[column_name(table, "status")] == OK].reset_index(drop=True)
    return ok.assign(**{key: None for key in FRONT_KEYS if key not in ok.columns})


def why_none_is_ok(table: pd.DataFrame, where: str | None) -> str:
    """The reason why a table, whose rows were chosen by `where`, has no `ok` row."""
    if where is None:
        return "No design is ok" if len(table) else "The table has no designs"
    condition = f"the condition {cut(where, 80)}"
    return (
        f"No design that meets {condition} is ok" if len(table) else f"No design meets {condition}"
    )


def select(
    table: pd.DataFrame,
    kind: str,
    x: str | None = None,
    y: str | None = None,
    by: Columns = None,
    where: str | None = None,
) -> Selection:
    """Choose for a plot of the kind pareto, lines or heatmap, and fill in that kind's defaults.

    `where` is the condition by which the table's rows were chosen.
    """
    ok, x, y, keys = with_axes(ok_rows(table), x, y, by)
    spare = [name for name in _knobs_by_spread(ok) if name not in (x, y, *keys)]
    area, time = OBJECTIVES
    if kind == "pareto":
        x, y = x or (time if y == area else area), y or (area if x == time else time)
        figures = [x, y]
    elif kind == "lines":
        x, y = x or spare[0], y or time
        figures = [y]
    else:
        if len(keys) > 1:
            raise DesignError(f"a heat map shows one figure, and by names {len(keys)}")
        x = x or spare.pop(0)
        y, figures = y or spare[0], keys or [time]
        keys = figures
    need_numbers(ok, figures, kind)
    needed = list(dict.fromkeys([column_name(ok, x), column_name(ok, y), *figures]))
    rows = ok.dropna(subset=needed)
    if kind == "lines" and len(rows):
        rows = ok.dropna(subset=y)  # a design to which the knob does not apply is a level line
    rows = rows[np.isfinite(rows[figures].to_numpy(dtype=float)).all(axis=1)]
    designs = "No design" if where is None else "No design that meets the condition"
    lack = f"{designs} has {cut(' and '.join(needed), 80)}"
    lack = lack if len(ok) else why_none_is_ok(table, where)
    titles = (subject(rows if len(rows) else ok), title(x, rows), title(y, rows))
    return Selection(rows, x, y, keys, titles, lack * rows.empty)


def with_axes(
    table: pd.DataFrame, x: str | None, y: str | None, by: Columns
) -> tuple[pd.DataFrame, str | None, str | None, list[str]]:
    """The table with a column for each expression, and x, y and by as it spells them."""
    if isinstance(by, str):
        whole = column_named(by, list(map(str, table.columns)))
        by = [whole] if whole else [each.strip() for each in by.split(",")]
    elif not isinstance(by, Sequence):
        by = [] if by is None else list(np.ravel(by))
    table, names = with_columns(table, [*(name for name in (x, y) if name is not None), *by])
    x, y = (None if name is None else names.pop(0) for name in (x, y))
    return table, x, y, list(dict.fromkeys(names))


def need_numbers(rows: pd.DataFrame, names: Sequence[str], kind: str) -> None:
    for name in names:
        if rows[column_name(rows, name)].dtype.kind not in "iuf":
            raise DesignError(f"{name} does not hold numbers, which kind={kind} needs there")


def _knobs_by_spread(rows: pd.DataFrame) -> list[str]:
    varying = sorted(varying_knobs(rows), key=lambda name: -rows[name].nunique())
    return list(dict.fromkeys([*varying, "digit", "multipliers", "partition"]))
