"""Conditions on rows of results, such as `area <= 10000 and multiplier_kind == lsd`."""

from dataclasses import dataclass, field

import pandas as pd

from hwsw_explore.errors import DesignError
from hwsw_explore.results.terms import Row, RowTerm


@dataclass(frozen=True)
class Condition:
    """A predicate on a row, with its text and the columns that it reads.

    If it compares an empty figure, neither the comparison nor its negation holds.
    """

    text: str
    columns: tuple[str, ...]
    _term: RowTerm = field(repr=False, compare=False)

    def holds(self, row: Row) -> bool:
        return self._term.value(row) is True

    def rules_out(self, row: Row) -> bool:
        """Whether it fails whatever the row's empty figures may turn out to be."""
        return self._term.value(row) is False

    def may_hold(self, row: Row) -> bool:
        """Whether some values of the row's `UNKNOWN` figures might make it hold."""
        return self._term.may_be(row, True)

    def parts(self) -> tuple["Condition", ...]:
        """The conditions that must all hold for this one to."""
        conjuncts = (Condition(term.text, term.columns, term) for term in self._term.conjuncts)
        return tuple(part for each in conjuncts for part in each.parts()) or (self,)

    def shortfall(self, row: Row) -> float:
        """How far the row's figures are from meeting it: 0 if it holds."""
        return self._term.shortfall(row)

    def excess(self, row: Row) -> float:
        """The shortfall if it fails, and if it holds, the room to spare as a negative number."""
        return self._term.gap(row) * (-1 if self.holds(row) else 1)

    def mask(self, table: pd.DataFrame) -> "pd.Series[bool]":
        """Whether it holds, for each row of the table."""
        held = [value is True for value in self._term.down(table, "the condition")]
        return pd.Series(held, index=table.index, dtype=bool)


def parse_condition(text: str, table: pd.DataFrame | None = None) -> Condition:
    """Read a condition. It may also name the columns and the values that only `table` has.

    >>> condition = parse_condition("curve == b163 and time-us < 50")
    >>> condition.columns
    ('curve', 'time_us')
    >>> condition.holds({"curve": "B-163", "time_us": 33.7})
    True
    """
    if not isinstance(text, str):
        raise DesignError(f"a condition is text such as 'area <= 10000', not {type(text).__name__}")
    # Lark takes a while to import and to build its tables, and most commands have no condition.
    from hwsw_explore.results.parser import TermParser

    term = TermParser(text, bool, table).parse()
    return Condition(text, term.columns, term)
