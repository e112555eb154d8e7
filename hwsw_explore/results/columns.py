"""Columns for readers: their names and units, and the knobs that tell rows apart."""

import re
from contextlib import suppress
from typing import Any

import pandas as pd

from hwsw_explore.cost.target import Cells
from hwsw_explore.cost.target_file import load_target, target_names
from hwsw_explore.design.design import KNOBS, Design
from hwsw_explore.design.parameters import is_plugin
from hwsw_explore.design.resolve import resolve
from hwsw_explore.errors import DesignError
from hwsw_explore.files.names import known_name
from hwsw_explore.results.expression import parse_expression
from hwsw_explore.results.parameters import parameter_columns
from hwsw_explore.results.schema import column_words
from hwsw_explore.results.table import chosen_clock

_TITLES = {
    "area_ge": "area (GE)",
    "luts": "LUTs",
    "ffs": "flip-flops",
    "brams": "block RAMs",
    "dsps": "DSP blocks",
    **{name: knob.title for name, knob in KNOBS.items() if knob.title},
    "fmax_mhz": "fmax (MHz)",
    "time_us": "time (µs)",
    "power_uw": "power (µW)",
    "energy_uj": "energy (µJ)",
    "error_pct": "error (%)",
}
# In an expression: a square or a cube, a number, a column, or a sign between two operands.
_PART = re.compile(r"\^[23](?![\w.^])|[\d.][\d._]*(?:e[-+]?\d+)?|\w+|(?<=[\w)])[-+*/]", re.I)
_SIGNS = {"*": " \N{MULTIPLICATION SIGN} ", "/": " / ", "+": " + ", "-": " \N{MINUS SIGN} "}
_SIGNS |= {"^2": "²", "^3": "³"}
_FIRST = ("preset", "curve", "target", "partition", "host")


def column_name(table: pd.DataFrame, given: object) -> str:
    return known_name("column", str(given), map(str, table.columns))


def title(name: str, rows: pd.DataFrame) -> str:
    """An axis's title, with the unit.

    >>> title("cycles^2/fmax_mhz", pd.DataFrame())
    'cycles² / fmax (MHz)'
    """
    if _is_expression(name, rows):
        return _PART.sub(lambda part: _SIGNS.get(part[0]) or title(part[0], rows), name)
    unit = area_unit(rows) if name == "area" else ""
    return f"area ({unit})" if unit else _TITLES.get(name, name)


def _is_expression(name: str, rows: pd.DataFrame) -> bool:
    """Whether the name is that of arithmetic on columns, of which some may be the user's."""
    try:
        expression = parse_expression(name, rows.drop(columns=name, errors="ignore"))
    except DesignError:
        return False
    return name == expression.name and name not in expression.columns


def area_unit(rows: pd.DataFrame) -> str:
    """What `area` counts in these rows. A target's file may be gone, so its figures must tell."""
    known = rows.reindex(columns=["target", "luts", "area_ge"])
    builtin = map(load_target, set(known["target"]) & set(target_names()))
    units = {"GE" if isinstance(target.technology, Cells) else "LUTs" for target in builtin}
    units |= {
        unit for name, unit in (("luts", "LUTs"), ("area_ge", "GE")) if known[name].notna().any()
    }
    return "LUTs, or GE on asic" if len(units) == 2 else "".join(units)


def ordered_values(rows: pd.DataFrame, name: str) -> list[Any]:
    """A column's distinct values: numbers rising, a knob's choices in their own order."""
    values = rows[name].dropna().unique().tolist()
    if pd.api.types.is_numeric_dtype(rows[name]):
        return sorted(values)
    choices = column_words(name) if name in KNOBS else ()
    return sorted(values, key=lambda value: [*choices, value].index(value))


def varying_knobs(rows: pd.DataFrame) -> list[str]:
    """The knobs that differ between rows, without those that merely follow another one."""
    names = dict.fromkeys((*_FIRST, *KNOBS, *parameter_columns(rows)))
    knobs = rows[[name for name in names if name in rows.columns]]
    if "clock_mhz" in knobs.columns:
        knobs = knobs.assign(clock_mhz=chosen_clock(rows))
    return [name for name in knobs.columns if differs(knobs, name) and not _follows(knobs, name)]


def differs(rows: pd.DataFrame, knob: str) -> bool:
    return rows[knob].nunique(dropna=not (knob in KNOBS and KNOBS[knob].optional)) > 1


def _follows(knobs: pd.DataFrame, name: str) -> bool:
    if name not in KNOBS:  # a plug-in's parameter
        return False
    sources = derived.sources if (derived := KNOBS[name].derived) else ()
    leaders = [each for each in ("preset", *sources) if each in knobs and each != name]
    if not leaders:
        return False
    values = knobs.groupby(leaders, dropna=False)[name].nunique(dropna=not KNOBS[name].optional)
    return bool(values.max() <= 1) and not _overridden(knobs, name, leaders)


def changed_from_presets(rows: pd.DataFrame) -> list[str]:
    """The knobs in which some row is no longer the published design that it is named after."""
    if "preset" not in rows.columns:
        return []
    named = rows[rows["preset"].notna()]
    knobs = (name for name in KNOBS if name in rows.columns and name != "clock_mhz")
    return [name for name in knobs if _overridden(named, name, ["preset"])]


def _overridden(rows: pd.DataFrame, name: str, leaders: list[str]) -> bool:
    """Whether some row's value is not the default that follows from its `leaders`."""
    columns = dict.fromkeys([*leaders, *({"curve"} & set(rows.columns) - {name}), name])
    for row in rows[list(columns)].dropna(subset=[name]).drop_duplicates().to_dict("records"):
        given = {str(knob): value for knob, value in row.items() if not pd.isna(value)}
        value = given.pop(name)
        if "preset" in given and "curve" not in leaders:
            given.pop("curve", None)
        if any(is_plugin(knob, each) for knob, each in given.items()):
            continue  # its defaults are known only by running it
        # A file that a row names may be gone, and then nothing can be said.
        with suppress(DesignError):
            if getattr(resolve(Design(**given)).design, name) != value:
                return True
    return False
