"""The columns that hold plug-ins' parameters. A table names them itself, so no plug-in runs."""

from typing import Any

import pandas as pd

from hwsw_explore.design.parameters import parameters_in
from hwsw_explore.design.space import Space
from hwsw_explore.evaluation.result import COLUMNS, PLUGIN_PARAMETERS

_DTYPES = {"boolean": "boolean", "integer": "Int64", "floating": "float64", "string": "str"}


def parameter_columns(table: pd.DataFrame) -> list[str]:
    """The table's columns that some row has as a parameter.

    >>> parameter_columns(pd.DataFrame({"lanes": [4], "note": [1], PLUGIN_PARAMETERS: ["lanes"]}))
    ['lanes']
    """
    if PLUGIN_PARAMETERS not in table.columns:
        return []
    listed = table[PLUGIN_PARAMETERS].dropna().unique()
    names = dict.fromkeys(name for cell in listed for name in str(cell).split(","))
    return [name for name in names if name in table.columns and name not in COLUMNS]


def typed(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """A parameter's column in the type of its values."""
    dtype: Any = _DTYPES.get(pd.api.types.infer_dtype(column), column.dtype)
    return column.astype(dtype)


def empty_table(space: Space) -> pd.DataFrame:
    """A table without rows that has the space's parameters, for conditions and expressions."""
    parameters = parameters_in(space.plugins())
    return pd.DataFrame(
        {name: pd.Series(dtype=knobs[0].values.kind) for name, knobs in parameters.items()}
    )
