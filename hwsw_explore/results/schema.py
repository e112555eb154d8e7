"""What each column of results holds: its type, its words, and which way is better."""

from collections.abc import Sequence
from typing import get_type_hints

from hwsw_explore.cost.record import ESTIMATED, ROUTED, SYNTHESISED
from hwsw_explore.design.design import FILE_KNOBS, KNOBS
from hwsw_explore.evaluation.result import (
    ERROR,
    INFEASIBLE,
    MARKS,
    MEASURES,
    OK,
    PARETO_OBJECTIVES,
    Result,
)
from hwsw_explore.files.names import match_name

#: In all other columns, lower is better.
HIGHER_IS_BETTER = ("clock_mhz", "fmax_mhz", "utilisation")

_WORDS = {
    "status": (OK, INFEASIBLE, ERROR),
    "simulator": ("pyrtl", "jit"),
    "area_source": (ESTIMATED, SYNTHESISED),
    "clock_source": (ESTIMATED, SYNTHESISED, ROUTED),
    "host_source": ("profile", "firmware"),
}


def _column_types() -> dict[str, type]:
    hints = get_type_hints(Result)
    measures = {
        name: next((kind for kind in (bool, int, float) if hints[name] == kind | None), str)
        for name in MEASURES
    }
    marks = {name: str if name == PARETO_OBJECTIVES else bool for name in MARKS}
    return {name: knob.values.kind for name, knob in KNOBS.items()} | measures | marks


COLUMN_TYPES = _column_types()
NUMERIC_COLUMNS = tuple(name for name, kind in COLUMN_TYPES.items() if kind in (int, float))


def column_words(column: str) -> Sequence[str]:
    """All that a column of text can hold, or nothing if it is open to users' names."""
    return KNOBS[column].choices if column in KNOBS else _WORDS.get(column, ())


def usual_spelling(column: str, word: str) -> str | None:
    """How results spell a word of this column, if the package knows the word."""
    if column in FILE_KNOBS:
        return FILE_KNOBS[column].builtin_spelling(word)
    return match_name(word, column_words(column))
