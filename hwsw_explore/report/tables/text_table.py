"""Results as a Markdown or LaTeX table."""

from collections.abc import Sequence
from decimal import Decimal
from math import isfinite
from typing import Any, NamedTuple

import pandas as pd

from hwsw_explore.evaluation.result import MEASURES, OK
from hwsw_explore.files.spelling import spell
from hwsw_explore.report.tables.language import Language
from hwsw_explore.report.tables.precision import Number, Precision, aligned, in_full, rounded
from hwsw_explore.report.tables.reproduction import is_reproduction, reproduction_columns
from hwsw_explore.results.columns import changed_from_presets, title, varying_knobs
from hwsw_explore.results.expression import expression_named
from hwsw_explore.results.layout import REPRODUCTION
from hwsw_explore.results.schema import COLUMN_TYPES
from hwsw_explore.results.table import ORIGINS, own_scalar

_FIGURES = ("area", "cycles", "clock_mhz", "time_us", "power_uw", "energy_uj")
_ORIGINS = (*ORIGINS, "version")
_PRINTED_NAMES = {
    "mac": "MAC",
    "cycles_max": "most cycles",
    "bus_cycles_total": "bus cycles in all",
    "code_bytes": "code (bytes)",
    "ram_bytes": "RAM (bytes)",
    "fmax_mhz": "max. clock (MHz)",
    "error_pct": "error (%)",
}
_PRINTED_UNITS = {"us": "µs", "uW": "µW", "uJ": "µJ", "luts": "LUTs", "ffs": "flip-flops"}


class Column(NamedTuple):
    """A column to show, with the user's heading and precision, if any.

    Attributes:
        stored: Whether the table came with it, as against an expression.
    """

    name: str
    heading: str | None
    precision: Precision | None
    stored: bool


def default_columns(rows: pd.DataFrame, among: pd.DataFrame) -> list[str]:
    """The columns to show: the knobs that vary, the main figures, and any that warn of a row.

    If no knob varies within `rows`, those that vary in the unfiltered table `among` are taken.
    """
    if is_reproduction(rows):
        return reproduction_columns(rows)
    if "status" not in rows.columns or "curve" not in rows.columns:
        return list(rows.columns)
    present = [name for name in rows.columns if rows[name].notna().any() or rows.empty]
    telling = varying_knobs(rows) or [name for name in varying_knobs(among) if name in present]
    names = [
        *(telling or ["curve", "target"]),
        *["scalar_weight"] * bool(own_scalar(rows).any()),
        *(name for name in changed_from_presets(rows) if name in present),
        *(name for name in _FIGURES if name in present),
        *(name for name in _ORIGINS if name in present and rows[name].nunique() > 1),
    ]
    ok = rows[rows["status"] == OK]
    if "verified" in rows.columns and ok["verified"].isna().any():
        names.append("verified")
    if len(ok) < len(rows):
        names.append("status")
    return [name for name in dict.fromkeys(names) if name in rows.columns]


def without_failed_figures(rows: pd.DataFrame) -> pd.DataFrame:
    """A design that failed its check has figures, and they must not reach a paper."""
    if "status" not in rows.columns:
        return rows
    figures = rows.select_dtypes("number").filter(list(MEASURES))
    return rows.assign(**{name: rows[name].where(rows["status"] == OK) for name in figures.columns})


def text_table(rows: pd.DataFrame, columns: Sequence[Column], language: Language) -> str:
    headings = [_heading(rows, column, language) for column in columns]
    cells = list(zip(*(_cells(rows, column, language) for column in columns), strict=True))
    alignments = ["right" if holds_numbers(rows[each.name]) else "left" for each in columns]
    return language.table(headings, cells, alignments)


def holds_numbers(cells: "pd.Series[Any]") -> bool:
    return cells.dtype.kind in "iuf"


def _heading(rows: pd.DataFrame, column: Column, language: Language) -> str:
    name = column.name
    if column.heading is not None:
        return language.text(column.heading)
    if not language.for_print:
        return language.text(title(name, rows) if name == "area" else name)
    known = REPRODUCTION.types if is_reproduction(rows) else COLUMN_TYPES
    expression = expression_named(name)
    if name not in known and not (expression and expression.name == name):
        return language.text(name)  # the user's own
    words = _PRINTED_NAMES.get(name) or title(name, rows).replace("_", " ")
    return language.title(words[0].upper() + words[1:])


def _cells(rows: pd.DataFrame, column: Column, language: Language) -> list[str]:
    values = rows[column.name].tolist()
    if not holds_numbers(rows[column.name]):
        units = column.name == "unit" and language.for_print and is_reproduction(rows)
        texts = map(spell, values)
        return [language.text(_PRINTED_UNITS.get(text, text) if units else text) for text in texts]
    # The shortest decimal form is the one in results.csv, so a tie rounds as its reader expects.
    finite = {n: Decimal(str(x)) for n, x in enumerate(values) if not pd.isna(x) and isfinite(x)}
    numbers = dict(zip(finite, _numbers(rows, column, list(finite.values())), strict=True))
    return [language.number(numbers.get(n) or Number(spell(x))) for n, x in enumerate(values)]


def _numbers(rows: pd.DataFrame, column: Column, values: Sequence[Decimal]) -> list[Number]:
    name, precision = column.name, column.precision
    as_printed = name == "published" and is_reproduction(rows)
    if precision is None and (rows[name].dtype.kind != "f" or as_printed):
        return list(map(in_full, values))
    # A reproduction has another unit in each row, so its figures are not rounded alike.
    apart = is_reproduction(rows) and name != "error_pct"
    groups = [[value] for value in values] if apart else [values]
    return [
        number
        for group in groups
        for number in (rounded(group, precision) if precision else aligned(group, column.stored))
    ]
