"""Rows of results from earlier releases, in today's knobs and columns."""

import pandas as pd

#: What every design of 0.1.0 had, before these were knobs.
_KNOBS_OF_0_1_0 = {"fixed_length": False, "recoding": "host", "validation": False}


def migrated(table: pd.DataFrame) -> pd.DataFrame:
    """The table with each old row set to the design that it measured."""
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
