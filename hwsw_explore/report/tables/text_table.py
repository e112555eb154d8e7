"""Results as a Markdown or LaTeX table."""

from collections.abc import Mapping, Sequence
from math import floor, isfinite, log10
from typing import Any

import pandas as pd

from hwsw_explore.evaluation.result import MEASURES, OK
from hwsw_explore.files.markup import latex_text, markdown_text, markup_table
from hwsw_explore.files.spelling import spell
from hwsw_explore.report.tables.reproduction import is_reproduction, reproduction_columns
from hwsw_explore.results.columns import changed_from_presets, title, varying_knobs
from hwsw_explore.results.table import ORIGINS, own_scalar

#: For each language, tabulate's style and the escaping. `latex_raw` is a bare `tabular`.
FORMATS = {"markdown": ("pipe", markdown_text), "latex": ("latex_raw", latex_text)}
SUFFIXES = {".md": "markdown", ".tex": "latex"}

_FIGURES = ("area", "cycles", "clock_mhz", "time_us", "power_uw", "energy_uj")
_ORIGINS = (*ORIGINS, "version")
_SIGNIFICANT_DIGITS = 4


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


def text_table(rows: pd.DataFrame, headings: Mapping[str, str | None], language: str) -> str:
    """The table's text. `headings` has the columns, each with the user's own heading or None."""
    style, escape = FORMATS[language]
    titles = [
        escape(heading or (title(name, rows) if name == "area" else name))
        for name, heading in headings.items()
    ]
    cells = zip(*(map(escape, _cells(rows, name)) for name in headings), strict=True)
    alignments = ["right" if rows[name].dtype.kind in "iuf" else "left" for name in headings]
    text = markup_table(titles, cells, style, alignments) + "\n"
    # Without rows, tabulate declares no columns, which LaTeX refuses.
    return text.replace("{tabular}{}", f"{{tabular}}{{{'l' * len(titles)}}}")


def _cells(rows: pd.DataFrame, name: str) -> list[str]:
    values = rows[name]
    is_float = values.dtype.kind == "f"
    return _aligned_decimals(values.tolist()) if is_float else list(map(spell, values.tolist()))


def _aligned_decimals(values: Sequence[Any]) -> list[str]:
    """The values with equally many decimals.

    The smallest value keeps four significant digits, unless fewer decimals show all exactly.

    >>> _aligned_decimals([138.2, 11.8655])
    ['138.20', '11.87']
    """
    numbers = [abs(value) for value in values if not pd.isna(value) and value and isfinite(value)]
    most = max(0, _SIGNIFICANT_DIGITS - 1 - floor(log10(min(numbers, default=1))))
    exact = (n for n in range(most) if all(round(value, n) == value for value in numbers))
    decimals = next(exact, most)
    return ["" if pd.isna(value) else f"{value:.{decimals}f}" for value in values]
