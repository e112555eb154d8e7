"""Rows of results from earlier releases, in today's knobs and columns."""

import pandas as pd

from hwsw_explore.cost.record import ESTIMATED, SYNTHESISED

#: What every design of 0.1.0 had, before these were knobs.
_KNOBS_OF_0_1_0 = {"fixed_length": False, "recoding": "host", "validation": False}


def migrated(table: pd.DataFrame) -> pd.DataFrame:
    """The table with each old row set to the design that it measured, and how it did so."""
    return _with_clock_source(_with_knobs_of_0_1_0(table))


def _with_clock_source(table: pd.DataFrame) -> pd.DataFrame:
    """Fill in `clock_source`. Before it was a column, only ASIC synthesis measured a clock."""
    if "area_source" not in table.columns:
        return table
    known = table.reindex(columns=["area_source", "area_ge", "clock_source"]).astype(object)
    timed = known["area_source"].isin([SYNTHESISED]) & known["area_ge"].notna()
    missing = known["clock_source"].isna() & known["area_source"].notna()
    filled = known["clock_source"].mask(missing, ESTIMATED).mask(missing & timed, SYNTHESISED)
    return table.assign(clock_source=filled)


def _with_knobs_of_0_1_0(table: pd.DataFrame) -> pd.DataFrame:
    if "version" not in table.columns or not (old := table["version"].isin(["0.1.0"])).any():
        return table
    table = table.assign(**{name: None for name in _KNOBS_OF_0_1_0 if name not in table.columns})
    changed = {
        name: table[name].astype(object).mask(old & table[name].isna(), value)
        for name, value in _KNOBS_OF_0_1_0.items()
    }
    if "constant_time" in table.columns:
        # It was true for equal cycles at one bit length, and shorter scalars were quicker.
        claims = table["constant_time"]
        changed["constant_time"] = claims.astype(object).mask(old & claims.notna(), False)
    return table.assign(**changed)
