"""Arithmetic on columns, such as `area*time_us`, which may stand wherever a column does."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from math import nan

import pandas as pd

from hwsw_explore.errors import DesignError, unknown_name
from hwsw_explore.evaluation.result import MEASURES
from hwsw_explore.files.names import match_name
from hwsw_explore.results import terms
from hwsw_explore.results.schema import COLUMN_TYPES, HIGHER_IS_BETTER, NUMERIC_COLUMNS
from hwsw_explore.results.terms import Row, RowTerm

_OPERATOR = re.compile(r"[-+*/^()²³\N{MULTIPLICATION SIGN}\N{MIDDLE DOT}\N{MINUS SIGN}]")


@dataclass(frozen=True)
class Expression:
    """A number for each row. It is empty if a figure in it is, or after a division by zero.

    Attributes:
        name: Its text in the usual spelling, which serves as the name of its column.
        columns: The columns that it reads.
    """

    name: str
    columns: tuple[str, ...]
    _term: RowTerm = field(repr=False, compare=False)

    def value(self, row: Row) -> float | None:
        found: float | None = self._term.value(row)
        return found

    def values(self, table: pd.DataFrame) -> "pd.Series[float]":
        found = self._term.down(table, self.name)
        return pd.Series([nan if each is None else each for each in found], table.index, float)

    @property
    def higher_is_better(self) -> bool:
        """Whether it rises as each of its figures improves, as `1/time_us` does."""
        # Unequal values, so that a difference of two columns is not zero.
        probe = {name: 2 + index / 7 for index, name in enumerate(self.columns)}
        before, rises = self.value(probe), []
        for name in {*MEASURES, *HIGHER_IS_BETTER}.intersection(self.columns):
            better = probe[name] * (1.01 if name in HIGHER_IS_BETTER else 0.99)
            after = self.value(probe | {name: better})
            rises.append(before is not None and after is not None and after > before)
        return bool(rises) and all(rises)


def column_named(text: str, columns: Collection[str]) -> str | None:
    """The column of this name. Hyphens make no difference, but a leading minus sign does."""
    negated = text.lstrip().startswith(("-", "\N{MINUS SIGN}")) and text not in columns
    return None if negated else match_name(text, columns)


def parse_expression(
    text: object, table: pd.DataFrame | None = None, what: str = "column"
) -> Expression:
    """Read a column of numbers, or an expression. It may name the columns that only `table` has.

    >>> area_time = parse_expression("Area * time-us")
    >>> area_time.name, area_time.value({"area": 5000, "time_us": 2.5})
    ('area*time_us', 12500.0)
    """
    own = [] if table is None else list(map(str, table.select_dtypes("number").columns))
    numeric = list(dict.fromkeys([*NUMERIC_COLUMNS, *own]))
    if isinstance(text, str) and (name := column_named(text, numeric)):
        return Expression(name, (name,), terms.cell(name, float))
    if not isinstance(text, str) or not _OPERATOR.search(text):
        raise DesignError(unknown_name(what, text, numeric))
    # Lark takes a while to import and to build its tables, and most commands have no expression.
    from hwsw_explore.results.parser import TermParser

    parser = TermParser(text, float, table)
    term = parser.parse()
    if not term.columns:
        raise DesignError(f"the expression {term.text[:80]!r} has no column, such as area")
    return Expression(parser.spelling, term.columns, term)


def with_figures(table: pd.DataFrame, expressions: Iterable[Expression]) -> pd.DataFrame:
    """The table with a column for each expression that is more than a column."""
    derived = (each for each in expressions if each.name not in each.columns)
    return table.assign(**{each.name: each.values(table) for each in derived})


def with_columns(table: pd.DataFrame, given: Iterable[object]) -> tuple[pd.DataFrame, list[str]]:
    """The table with a column for each expression among `given`, and the names of all of them."""
    names = []
    for text in map(str, given):
        present = list(map(str, table.columns))
        if (name := column_named(text, present)) is None:
            if not _OPERATOR.search(text) or column_named(text, COLUMN_TYPES):
                raise DesignError(unknown_name("column", text, present))
            expression = parse_expression(text, table)
            name, table = expression.name, with_figures(table, [expression])
        names.append(name)
    return table, names


@lru_cache(maxsize=256)
def expression_named(name: str) -> Expression | None:
    """The figure or the expression that a column's name stands for. A user's column has none."""
    try:
        return parse_expression(name)
    except DesignError:
        return None


def higher_is_better(name: str) -> bool:
    """Whether the best rows are those with most of this column or expression."""
    expression = expression_named(name)
    return expression is not None and expression.higher_is_better


def parse_objectives(
    objectives: str | Iterable[str], table: pd.DataFrame | None = None
) -> tuple[Expression, ...]:
    """The columns or expressions to minimise, from a list or from text with commas."""
    given = objectives.split(",") if isinstance(objectives, str) else objectives
    listed = list(given) if isinstance(given, Iterable) else [given]
    parsed = tuple(dict.fromkeys(parse_expression(x, table, "objective") for x in listed or [""]))
    for objective in parsed:
        # The lowest clock that meets a condition is a fair question.
        if objective.higher_is_better and MEASURES.keys() & objective.columns:
            raise wrong_way(objective)
    return parsed


def wrong_way(objective: Expression) -> DesignError:
    """The refusal of an objective in which higher is better."""
    name = objective.name
    negative = f"-{name}" if name in objective.columns else f"-({name})"
    return DesignError(
        f"objectives are minimised, and a lower {name} is worse."
        f" Minimise time_us or {negative}, or put a condition on it"
    )


def names_of(expressions: Iterable[Expression]) -> tuple[str, ...]:
    return tuple(each.name for each in expressions)
