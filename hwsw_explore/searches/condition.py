"""Conditions on rows of results, such as `area <= 10000 and multiplier_kind == lsd`."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import pandas as pd

from hwsw_explore.design.design import NAMES_A_FILE, builtin_names
from hwsw_explore.errors import DesignError
from hwsw_explore.files.names import known_name, match_name
from hwsw_explore.files.text import is_path
from hwsw_explore.results.table import COLUMN_TYPES, column_words, usual_spelling

MAX_LENGTH, MAX_NESTING = 2000, 30
#: In a row, a figure that will be there once the design is evaluated.
UNKNOWN: Any = object()

Row = Mapping[str, Any]

_ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_EQUALITIES = {"==": operator.eq, "!=": operator.ne, "=": operator.eq}
_COMPARISONS = _ORDERINGS | _EQUALITIES
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!="})
_NUMBER = r"(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?(?![\w.])"
_QUOTED = r"\"[^\"]*\"|'[^']*'"
_WORD = r"[^\s()<>=!\"']+"
_NAME = r"(?!(?:and|or|not)\b)[^\W\d]\w*"
_KINDS = {bool: "true or false", float: "a number", str: "text"}


@dataclass(frozen=True)
class _Term:
    """A part of a condition. Its `value` is None for a row that lacks a figure which it needs.

    `can` says whether a truth value may yet result, for `and`, `or` and `not`. An `and` that the
    user wrote has its operands as `parts`.
    """

    kind: type
    value: Callable[[Row], Any]
    column: str | None = None
    gap: Callable[[Row], float] = lambda _: 1.0
    can: Callable[[Row, bool], bool] | None = None
    parts: tuple["Condition", ...] = ()

    def may_be(self, row: Row, truth: bool) -> bool:
        return self.can(row, truth) if self.can else self.value(row) in (truth, UNKNOWN)

    def shortfall(self, row: Row) -> float:
        return 0.0 if self.value(row) is True else self.gap(row)


@dataclass(frozen=True)
class Condition:
    """A comparison with an empty figure is unknown: neither it nor its negation holds."""

    text: str
    columns: tuple[str, ...]
    _term: _Term = field(repr=False, compare=False)

    def holds(self, row: Row) -> bool:
        return self._term.value(row) is True

    def rules_out(self, row: Row) -> bool:
        """Whether it fails whatever the row's empty figures may turn out to be."""
        return self._term.value(row) is False

    def may_hold(self, row: Row) -> bool:
        """False only if it fails whatever the row's `UNKNOWN` figures turn out to be."""
        return self._term.may_be(row, True)

    def parts(self) -> tuple["Condition", ...]:
        """The conditions that must all hold for this one to."""
        return tuple(each for part in self._term.parts for each in part.parts()) or (self,)

    def shortfall(self, row: Row) -> float:
        """0 if it holds, and the larger the further the row's figures are from that."""
        return self._term.shortfall(row)

    def mask(self, table: pd.DataFrame) -> "pd.Series[bool]":
        for name in self.columns:
            if name not in table.columns:
                raise DesignError(f"the condition needs the column {name}, which the table lacks")
        cells = {name: table[name].tolist() for name in self.columns}
        rows = ({name: cells[name][index] for name in cells} for index in range(len(table)))
        return pd.Series(list(map(self.holds, rows)), index=table.index, dtype=bool)


def parse_condition(text: str, table: pd.DataFrame | None = None) -> Condition:
    """With a `table`, its own columns may be named too, and its own names are told from slips."""
    if not isinstance(text, str):
        raise DesignError(f"a condition is text such as 'area <= 10000', not {type(text).__name__}")
    if len(text) > MAX_LENGTH:
        raise DesignError(f"the condition has {len(text):,} characters. Accepted: {MAX_LENGTH:,}")
    parser = _Parser(text.translate(_SIGNS).strip(), table)
    term = parser.whole()
    return Condition(text, tuple(dict.fromkeys(parser.columns)), term)


class _Parser:
    """Recursive descent, from the loosest operator to the tightest."""

    def __init__(self, text: str, table: pd.DataFrame | None) -> None:
        self.text, self.position, self.depth = text, 0, 0
        self.table = table
        own = {} if table is None else {str(name): _kind(cells) for name, cells in table.items()}
        self.kinds = own | COLUMN_TYPES
        self.columns: list[str] = []

    def whole(self) -> _Term:
        term = self._either()
        if self.position < len(self.text):
            raise self._error("expected an operator, 'and', 'or' or the end")
        return self._need(bool, term)

    def _either(self) -> _Term:
        return self._joined("or", self._both, decisive=True)

    def _both(self) -> _Term:
        return self._joined("and", self._negation, decisive=False)

    def _joined(self, word: str, part: Callable[[], _Term], decisive: bool) -> _Term:
        parts = [self._part(part)]
        while self._take(rf"{word}\b"):
            parts.append(self._part(part))
        if len(parts) == 1:
            return parts[0]._term
        joint = _joint(decisive, [self._need(bool, each._term) for each in parts])
        return joint if decisive else replace(joint, parts=tuple(parts))

    def _part(self, part: Callable[[], _Term]) -> Condition:
        start, earlier = self.position, len(self.columns)
        term = part()
        columns = tuple(dict.fromkeys(self.columns[earlier:]))
        return Condition(self.text[start : self.position].strip(), columns, term)

    def _negation(self) -> _Term:
        if not self._take(r"not\b"):
            return self._comparison()
        inner = self._need(bool, self._nested(self._negation))
        value = partial(_fold, _constant(True), [(operator.ne, inner)])
        return _Term(bool, value, can=lambda row, truth: inner.may_be(row, not truth))

    def _comparison(self) -> _Term:
        """A chain such as `4 <= digit < 32` means each of its links."""
        left, links = self._sum(), []
        while sign := self._take("|".join(_COMPARISONS)):
            if sign in _ORDERINGS:
                self._need(float, left)
            is_word = left.kind is str and left.column
            right = self._word(str(left.column)) if is_word else self._need(left.kind, self._sum())
            compare = _COMPARISONS[sign]
            if left.kind is str:
                compare = partial(_compare_names, compare)
            value = partial(_fold, left, [(compare, right)])
            links.append(_Term(bool, value, gap=partial(_gap, left, right)))
            left = right
        return _joint(False, links) if links else left

    def _sum(self) -> _Term:
        return self._arithmetic(r"[-+]", self._product)

    def _product(self) -> _Term:
        return self._arithmetic(r"[*/]", self._atom)

    def _arithmetic(self, signs: str, part: Callable[[], _Term]) -> _Term:
        first, rest = part(), []
        while sign := self._take(signs):
            rest.append((_ARITHMETIC[sign], self._need(float, part())))
        return _Term(float, partial(_fold, self._need(float, first), rest)) if rest else first

    def _atom(self) -> _Term:
        if self._take(r"\("):
            inner = self._nested(self._either)
            if not self._take(r"\)"):
                raise self._error("expected ')'")
            return inner
        if self._take("-"):
            negated = self._need(float, self._nested(self._atom))
            return _Term(float, partial(_fold, _constant(0.0), [(operator.sub, negated)]))
        if number := self._take(_NUMBER):
            return _constant(float(number))
        if quoted := self._take(_QUOTED):
            return _constant(quoted[1:-1])
        if truth := self._take(r"(?:true|false)\b"):
            return _constant(truth.lower() == "true")
        if name := self._take(self._column_pattern()):
            return self._column(name)
        raise self._error("expected a column or a number")

    def _column_pattern(self) -> str:
        """`time-us` is a column, and `cycles-area` a difference: the longest known name wins."""
        found = re.compile(rf"{_NAME}(?:-\w+){{1,8}}").match(self.text, self.position)
        name = found[0] if found else ""
        while "-" in name and not match_name(name, self.kinds):
            name = name.rpartition("-")[0]
        return re.escape(name) if "-" in name else _NAME

    def _column(self, given: str) -> _Term:
        name = known_name("column", given, self.kinds)
        self.columns.append(name)
        kind = float if self.kinds[name] is int else self.kinds[name]
        return _Term(kind, partial(_cell, name, kind), name)

    def _word(self, column: str) -> _Term:
        """What a text column is compared with. It is never a column: `storage == registers`."""
        quoted = self._take(_QUOTED)
        word = quoted[1:-1] if quoted else self._take(_WORD)
        if word is None:
            raise self._error(f"expected a value of {column}")
        return _constant(usual_spelling(column, word) or self._own_word(column, word))

    def _own_word(self, column: str, word: str) -> str:
        """A misspelt name would match no row, and so pass for an answer."""
        if column not in NAMES_A_FILE:
            choices = column_words(column)
            return known_name(column, word, choices) if choices else word
        if self.table is not None and column in self.table.columns:
            present = map(str, self.table[column].dropna().unique())
            return known_name(column, word, dict.fromkeys([*present, *builtin_names(column)]))
        # A set that is made in Python may have any name.
        if column == "formulas" or is_path(word):
            return word
        return known_name(column, word, builtin_names(column))

    def _nested(self, part: Callable[[], _Term]) -> _Term:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self._error(f"more than {MAX_NESTING} levels of nesting")
        term = part()
        self.depth -= 1
        return term

    def _need(self, kind: type, term: _Term) -> _Term:
        if term.kind is not kind:
            found = f"{term.column or 'this'} is {_KINDS[term.kind]}"
            raise self._error(f"{found}, where {_KINDS[kind]} is needed", before=True)
        return term

    def _take(self, pattern: str) -> str | None:
        expression = re.compile(rf"({pattern})\s*", re.IGNORECASE)
        match = expression.match(self.text, self.position)
        if match:
            self.position = match.end()
        return match[1] if match else None

    def _error(self, problem: str, before: bool = False) -> DesignError:
        rest = self.text[self.position :]
        place = f"{'before' if before else 'at'} {rest[:20]!r}" if rest else "at its end"
        return DesignError(
            f"the condition {self.text[:80]!r} cannot be read {place}: {problem}."
            " An example: area <= 10000 and multiplier_kind == lsd"
        )


def _constant(value: bool | float | str) -> _Term:
    return _Term(type(value), lambda _: value)


def _kind(cells: "pd.Series[Any]") -> type:
    if pd.api.types.is_bool_dtype(cells):
        return bool
    return float if pd.api.types.is_numeric_dtype(cells) else str


def _cell(name: str, kind: type, row: Row) -> Any:
    value = row.get(name)
    if value is UNKNOWN:
        return value
    return None if value is None or pd.isna(value) else kind(value)


def _fold(first: _Term, rest: list[tuple[Callable[[Any, Any], Any], _Term]], row: Row) -> Any:
    value = first.value(row)
    for apply, term in rest:
        operand = term.value(row)
        if value is None or operand is None or (apply is operator.truediv and operand == 0):
            return None
        value = UNKNOWN if UNKNOWN in (value, operand) else apply(value, operand)
    return None if isinstance(value, float) and math.isnan(value) else value


def _joint(decisive: bool, terms: list[_Term]) -> _Term:
    """`or` if True is decisive, else `and`."""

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

    return _Term(bool, value, gap=gap, can=can)


def _gap(left: _Term, right: _Term, row: Row) -> float:
    """The relative difference, so that figures in different units can be added."""
    a, b = left.value(row), right.value(row)
    if left.kind is not float or a is None or b is None or not math.isfinite(a - b):
        return 1.0
    return float(abs(a - b) / (abs(a) + abs(b))) if a != b else math.ulp(1.0)


def _compare_names(compare: Callable[[Any, Any], bool], left: str, right: str) -> bool:
    return compare(match_name(left, [right]), right)
