"""Tables of reproduced figures beside published ones: merging them, and what to show of them."""

from collections.abc import Sequence

import pandas as pd

from hwsw_explore.results.layout import FIGURE_KEYS, REPRODUCTION, is_reproduction

__all__ = ["is_reproduction", "merge_reproductions", "reproduction_columns", "with_all_columns"]


def with_all_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Every known column in its place and type, empty if it was missing, and then the others."""
    types = REPRODUCTION.types
    complete = table.reindex(columns=list(dict.fromkeys([*types, *table.columns])))
    return complete.astype({name: "str" if kind is str else kind for name, kind in types.items()})


def merge_reproductions(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The rows of all tables. A later table replaces a figure that was got on the same basis."""
    rows = pd.concat(map(with_all_columns, tables), keys=range(len(tables)))
    figure = rows.groupby([*FIGURE_KEYS, "basis"], dropna=False).ngroup().to_numpy()
    source = pd.Series(rows.index.get_level_values(0))
    return rows[(source == source.groupby(figure).transform("max")).to_numpy()].reset_index(
        drop=True
    )


def reproduction_columns(rows: pd.DataFrame) -> list[str]:
    """All but the notes, and the paper or its table if there is only one.

    `basis` stays, since a calibrated figure must not pass for a prediction.
    """
    names = (name for name in REPRODUCTION.types if name in rows.columns and name != "note")
    return [
        name
        for name in names
        if rows[name].nunique() > (name in ("paper", "table")) or rows.empty or name == "reproduced"
    ]
