"""The two kinds of table that the package writes and reads back: results, and a reproduction."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from hwsw_explore.files.names import match_name
from hwsw_explore.results.schema import COLUMN_TYPES, column_words, usual_spelling


@dataclass(frozen=True)
class Layout:
    """The columns of one kind of table.

    Attributes:
        file: Its file's name in an output folder.
        entry: What one row is, for a message.
        required: The two columns that every row fills. The second holds one of `words`.
        types: The known columns, in their order.
        spelling: The usual spelling of a word in a column, if the word is known.
    """

    file: str
    entry: str
    required: tuple[str, str]
    words: Sequence[str]
    types: Mapping[str, type]
    spelling: Callable[[str, str], str | None]

    def is_word(self, cell: str) -> bool:
        return bool(cell and self.spelling(self.required[1], cell))


RESULTS = Layout(
    file="results.csv",
    entry="design",
    required=("curve", "status"),
    words=column_words("status"),
    types=COLUMN_TYPES,
    spelling=usual_spelling,
)

#: What tells the rows of a reproduction apart.
FIGURE_KEYS = ("paper", "table", "design", "metric")
_BASES = ("simulated", "firmware", "estimated", "derived", "calibrated", "input", "none")

REPRODUCTION = Layout(
    file="reproduction.csv",
    entry="figure",
    required=("metric", "basis"),
    words=_BASES,
    types=dict.fromkeys((*FIGURE_KEYS, "unit"), str)
    | dict.fromkeys(("published", "reproduced", "error_pct"), float)
    | dict.fromkeys(("basis", "note"), str),
    spelling=lambda column, word: match_name(word, _BASES) if column == "basis" else None,
)

LAYOUTS = (RESULTS, REPRODUCTION)


def is_reproduction(table: pd.DataFrame) -> bool:
    """Whether the table puts reproduced figures beside published ones, as `hx.reproduce` does."""
    return {"metric", "published", "reproduced"} <= set(table.columns)
