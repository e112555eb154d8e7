"""The grammar of conditions, and the translation of a parse tree into typed terms."""

import operator
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any, cast

import pandas as pd
from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken
from lark.visitors import Interpreter

from hwsw_explore.design.design import FILE_KNOBS
from hwsw_explore.errors import DesignError
from hwsw_explore.files.names import known_name, match_name
from hwsw_explore.files.text import is_path
from hwsw_explore.results.table import COLUMN_TYPES, column_words, usual_spelling
from hwsw_explore.searches import terms
from hwsw_explore.searches.terms import Operator, RowTerm

MAX_NESTING = 30

_NAME = r"(?!(?:and|or|not)\b)[^\W\d]\w*"
# A text column is compared with a word, never with a column: `storage == registers`. The parser
# shifts where it could also reduce to `atom`, and the lexer tries only the terminals that fit.
_GRAMMAR = rf"""
?disjunction: conjunction (_OR conjunction)*
?conjunction: literal (_AND literal)*
?literal:     comparison | _NOT literal -> negation
?comparison:  _chain
_chain:       (sum | text_column RELATION word) (RELATION _chain)?
?sum:         product ((PLUS | MINUS) product)*
?product:     atom ((TIMES | OVER) atom)*
?atom:        text_column
            | COLUMN              -> column
            | NUMBER              -> number
            | QUOTED              -> quoted
            | TRUTH               -> truth
            | MINUS atom          -> minus
            | "(" disjunction ")" -> group
text_column:  TEXT_COLUMN         -> column
            | "(" text_column ")" -> group
word:         WORD | QUOTED

_OR:      /or\b/i
_AND:     /and\b/i
_NOT:     /not\b/i
TRUTH.2:  /(true|false)\b/i
RELATION: /[<>=!]=|[<>=]/
PLUS:     "+"
MINUS:    "-"
TIMES:    "*"
OVER:     "/"
COLUMN:   /{_NAME}/i
NUMBER:   /([0-9]+(_[0-9]+)*\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?(?![\w.])/i
QUOTED:   /"[^"]*"|'[^']*'/
WORD:     /[^\s()<>=!"']+/
%declare TEXT_COLUMN
%ignore /\s+/
"""
_LARK = Lark(_GRAMMAR, start="disjunction", parser="lalr", propagate_positions=True)
_HYPHENATED = re.compile(rf"(?<![\w.])(?!(?i:not)\b)(?=({_NAME}(?:-\w+){{1,8}}))")

_ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_RELATIONS = _ORDERINGS | {"==": operator.eq, "!=": operator.ne, "=": operator.eq}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!="})
_KINDS = {bool: "true or false", float: "a number", str: "text"}

_Node = Tree[Any]


class ConditionParser(Interpreter[Token, RowTerm]):
    """Parses one condition and checks its types. Each rule of the grammar has a method."""

    def __init__(self, text: str, table: pd.DataFrame | None) -> None:
        self._text, self._table = text.translate(_SIGNS).strip(), table
        own = {} if table is None else {str(name): _kind(cells) for name, cells in table.items()}
        self._kinds = own | COLUMN_TYPES
        self._columns: list[str] = []
        self._depth = 0

    def parse(self) -> RowTerm:
        return self._typed(bool, self._tree())

    def _tree(self) -> _Node:
        parser = _LARK.parse_interactive(_join_hyphenated(self._text, self._kinds))
        token, column, unclosed = None, "", 0
        try:
            for token in parser.iter_parse():
                unclosed += (token.type == "LPAR") - (token.type == "RPAR")
                token.value = self._text[token.start_pos : token.end_pos]  # with its hyphens
                if token.type == "COLUMN":
                    token.value = column = known_name("column", token.value, self._kinds)
                    token.type = "TEXT_COLUMN" if self._kinds[column] is str else "COLUMN"
            tree: _Node = parser.feed_eof(token)  # type: ignore[no-untyped-call]
        except (UnexpectedCharacters, UnexpectedToken) as error:
            at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
            fitting = error.expected if isinstance(error, UnexpectedToken) else error.allowed
            if "WORD" in fitting:
                expected = f"a value of {column}"
            elif "NUMBER" in fitting:
                expected = "a column or a number"
            else:
                expected = "')'" if unclosed > 0 else "an operator, 'and', 'or' or the end"
            position = len(self._text) if at_end else error.pos_in_stream or 0
            raise self._error(f"expected {expected}", position) from None
        return tree

    def disjunction(self, node: _Node) -> RowTerm:
        return terms.junction([self._typed(bool, each) for each in node.children], decisive=True)

    def conjunction(self, node: _Node) -> RowTerm:
        conjuncts = tuple(self._typed(bool, each) for each in node.children)
        return replace(terms.junction(conjuncts, decisive=False), conjuncts=conjuncts)

    def negation(self, node: _Node) -> RowTerm:
        return terms.negation(self._nested(bool, node))

    def comparison(self, node: _Node) -> RowTerm:
        """A chain such as `4 <= digit < 32` is the conjunction of its links."""
        operands, signs = node.children[::2], map(str, node.children[1::2])
        left, links = self.visit(operands[0]), []
        for before, sign, after in zip(operands, signs, operands[1:], strict=False):
            if sign in _ORDERINGS:
                self._check(float, left, before)
            if after.data == "word":
                right = self._word(str(left.column), after)
            else:
                right = self._typed(left.kind, after)
            compare: Operator = _RELATIONS[sign]
            if left.kind is str:
                compare = partial(_compare_names, compare)
            links.append(terms.comparison(left, compare, right))
            left = right
        return terms.junction(links, decisive=False)

    def sum(self, node: _Node) -> RowTerm:
        first, *rest = (self._typed(float, each) for each in node.children[::2])
        operators = (_ARITHMETIC[str(sign)] for sign in node.children[1::2])
        return terms.arithmetic(first, list(zip(operators, rest, strict=True)))

    product = sum

    def minus(self, node: _Node) -> RowTerm:
        return terms.arithmetic(terms.constant(0.0), [(operator.sub, self._nested(float, node))])

    def group(self, node: _Node) -> RowTerm:
        return self._nested(None, node)

    def column(self, node: _Node) -> RowTerm:
        name = _token(node).value
        self._columns.append(name)
        return terms.cell(name, float if self._kinds[name] is int else self._kinds[name])

    def number(self, node: _Node) -> RowTerm:
        return terms.constant(float(_token(node).value))

    def quoted(self, node: _Node) -> RowTerm:
        return terms.constant(_token(node).value[1:-1])

    def truth(self, node: _Node) -> RowTerm:
        return terms.constant(_token(node).lower() == "true")

    def _word(self, column: str, node: _Node) -> RowTerm:
        token = _token(node)
        word = token.value[1:-1] if token.type == "QUOTED" else token.value
        return terms.constant(usual_spelling(column, word) or self._known_value(column, word))

    def _known_value(self, column: str, word: str) -> str:
        """The column's value of this name. A misspelt one is refused: it would match no row."""
        if column not in FILE_KNOBS:
            choices = column_words(column)
            return known_name(column, word, choices) if choices else word
        if self._table is not None and column in self._table.columns:
            present = map(str, self._table[column].dropna().unique())
            return known_name(
                column, word, dict.fromkeys([*present, *FILE_KNOBS[column].builtin_names()])
            )
        # A set that is made in Python may have any name.
        if column == "formulas" or is_path(word):
            return word
        return known_name(column, word, FILE_KNOBS[column].builtin_names())

    def _nested(self, kind: type | None, node: _Node) -> RowTerm:
        """The operand of a prefix operator or of parentheses, one level deeper."""
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise self._error(f"more than {MAX_NESTING} levels of nesting", node.meta.start_pos)
        term = self._typed(kind, node.children[-1])
        self._depth -= 1
        return term

    def _typed(self, kind: type | None, node: _Node) -> RowTerm:
        """The node's term, with its text and columns. It must be of type `kind`, if given."""
        earlier = len(self._columns)
        term = self.visit(node)
        self._check(kind or term.kind, term, node)
        text = self._text[node.meta.start_pos : node.meta.end_pos]
        return replace(term, text=text, columns=tuple(dict.fromkeys(self._columns[earlier:])))

    def _check(self, kind: type, term: RowTerm, node: _Node) -> None:
        if term.kind is not kind:
            found = f"{term.column or 'this'} is {_KINDS[term.kind]}"
            raise self._error(f"{found}, where {_KINDS[kind]} is needed", node.meta.start_pos)

    def _error(self, problem: str, position: int) -> DesignError:
        rest = self._text[position:]
        place = f"at {rest[:20]!r}" if rest else "at its end"
        return DesignError(
            f"the condition {self._text[:80]!r} cannot be read {place}: {problem}."
            " An example: area <= 10000 and multiplier_kind == lsd"
        )


def _join_hyphenated(text: str, columns: Iterable[str]) -> str:
    """The text with underscores for the hyphens in names of columns. The longest name wins.

    >>> _join_hyphenated("time-us-area > cycles-1", ["area", "cycles", "time_us"])
    'time_us-area > cycles-1'
    """
    end = 0
    for match in _HYPHENATED.finditer(text):
        start, name = match.start(), match[1]
        if start >= end:
            while "-" in name and not match_name(name, columns):
                name = name.rpartition("-")[0]
            end = start + len(name)
            text = text[:start] + name.replace("-", "_") + text[end:]
    return text


def _token(leaf: _Node) -> Token:
    return cast(Token, leaf.children[0])


def _kind(cells: "pd.Series[Any]") -> type:
    if pd.api.types.is_bool_dtype(cells):
        return bool
    return float if pd.api.types.is_numeric_dtype(cells) else str


def _compare_names(compare: Operator, left: str, right: str) -> bool:
    return bool(compare(match_name(left, [right]), right))
