"""The terms of a condition or an expression, and their values on a row.

The logic has three values, as in SQL: a term that needs an empty figure is None, and so is its
negation. A fourth value, `UNKNOWN`, lets a search judge a design before it is evaluated.
"""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from hwsw_explore.errors import DesignError
from hwsw_explore.files.names import bare

#: In a row, a figure that will be there once the design is evaluated.
UNKNOWN: Any = object()

Row = Mapping[str, Any]
Operator = Callable[[Any, Any], Any]


@dataclass(frozen=True)
class RowTerm:
    """An expression of type `kind`, compiled to functions of a row.

    Attributes:
        column: The column, if the term is nothing but a column.
        gap: How far a row that fails is from making the term true.
        can: Whether a truth value may yet result. Only `and`, `or` and `not` need their own.
        conjuncts: The operands, if the term is an `and`.
        text: The term as the user wrote it.
        columns: All the columns that it reads.
    """

    kind: type
    value: Callable[[Row], Any]
    column: str | None = None
    gap: Callable[[Row], float] = lambda _: 1.0
    can: Callable[[Row, bool], bool] | None = None
    conjuncts: tuple["RowTerm", ...] = ()
    text: str = ""
    columns: tuple[str, ...] = ()

    def may_be(self, row: Row, truth: bool) -> bool:
        return self.can(row, truth) if self.can else self.value(row) in (truth, UNKNOWN)

    def shortfall(self, row: Row) -> float:
        return 0.0 if self.value(row) is True else self.gap(row)

    def down(self, table: pd.DataFrame, subject: str) -> list[Any]:
        """Its value in each row. `subject` stands for the term in an error."""
        for name in self.columns:
            if name not in table.columns:
                raise DesignError(f"{subject} needs the column {name}, which the table lacks")
        cells = {name: table[name].tolist() for name in self.columns}
        return [self.value({name: cells[name][row] for name in cells}) for row in range(len(table))]


def constant(value: bool | float | str) -> RowTerm:
    return RowTerm(type(value), lambda _: value)


def cell(column: str, kind: type) -> RowTerm:
    def value(row: Row) -> Any:
        found = row.get(column)
        if found is UNKNOWN:
            return found
        return None if found is None or pd.isna(found) else kind(found)

    return RowTerm(kind, value, column, columns=(column,))


def arithmetic(operands: Sequence[RowTerm], operators: Sequence[Operator]) -> RowTerm:
    """Operators applied from left to right. A division by zero is empty."""
    return RowTerm(float, partial(_fold, operands, operators))


def power(base: float, exponent: float) -> float:
    """Not a number if there is no real one, or it is too large."""
    try:
        return math.pow(base, exponent)
    except (ValueError, OverflowError):
        return math.nan


def comparison(left: RowTerm, relation: Operator, right: RowTerm) -> RowTerm:
    """A relation between two terms. In text, case and separators make no difference."""
    compare = (lambda a, b: relation(bare(a), bare(b))) if left.kind is str else relation
    return RowTerm(bool, partial(_fold, [left, right], [compare]), gap=partial(_gap, left, right))


def negation(term: RowTerm) -> RowTerm:
    value = partial(_fold, [constant(True), term], [operator.ne])
    return RowTerm(bool, value, can=lambda row, truth: term.may_be(row, not truth))


def junction(terms: Sequence[RowTerm], decisive: bool) -> RowTerm:
    """An `or` or an `and`: one operand with the value `decisive`, True or False, settles it."""

    def value(row: Row) -> bool | None:
        values = [term.value(row) for term in terms]
        if decisive in values:
            return decisive
        return UNKNOWN if UNKNOWN in values else None if None in values else not decisive

    def can(row: Row, truth: bool) -> bool:
        return (any if truth == decisive else all)(term.may_be(row, truth) for term in terms)

    def gap(row: Row) -> float:
        shortfalls = [term.shortfall(row) for term in terms]
        return min(shortfalls) if decisive else sum(shortfalls)

    return RowTerm(bool, value, gap=gap, can=can)


def _fold(operands: Sequence[RowTerm], operators: Sequence[Operator], row: Row) -> Any:
    value, *rest = (term.value(row) for term in operands)
    for apply, operand in zip(operators, rest, strict=True):
        if value is None or operand is None or (apply is operator.truediv and operand == 0):
            return None
        value = UNKNOWN if UNKNOWN in (value, operand) else apply(value, operand)
    return None if isinstance(value, float) and math.isnan(value) else value


def _gap(left: RowTerm, right: RowTerm, row: Row) -> float:
    """The relative difference, so that figures in different units can be added."""
    a, b = left.value(row), right.value(row)
    if left.kind is not float or a is None or b is None or not math.isfinite(a - b):
        return 1.0
    return float(abs(a - b) / (abs(a) + abs(b))) if a != b else math.ulp(1.0)
