"""The grammar of conditions and expressions, and their translation into typed terms."""

import operator
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd
from lark import Lark, Tree, UnexpectedCharacters, UnexpectedToken

from hwsw_explore.design.design import FILE_KNOBS, PLUGIN_KNOBS
from hwsw_explore.design.published import published_values
from hwsw_explore.errors import DesignError
from hwsw_explore.files.names import known_name, match_name
from hwsw_explore.files.text import is_path
from hwsw_explore.plugins.plugin import split_reference
from hwsw_explore.results import terms
from hwsw_explore.results.layout import FIGURE_KEYS, REPRODUCTION, is_reproduction
from hwsw_explore.results.schema import COLUMN_TYPES, column_words, usual_spelling
from hwsw_explore.results.terms import RowTerm

MAX_LENGTH, MAX_NESTING = 2000, 30

# A text column is compared with a word, never with a column: `storage == registers`. The parser
# shifts where it could also reduce to `atom`, and the lexer tries only the terminals that fit.
_GRAMMAR = r"""
?disjunction: conjunction (_OR conjunction)*
?conjunction: literal (_AND literal)*
?literal:     comparison | _NOT literal -> negation
?comparison:  _chain
_chain:       (sum | text_column RELATION word) (RELATION _chain)?
?!sum:        product (("+" | "-") product)*
?!product:    factor (("*" | "/") factor)*
?factor:      atom | "-" factor -> minus | atom _POWER factor -> power
?atom:        text_column
            | COLUMN              -> column
            | NUMBER              -> number
            | QUOTED              -> quoted
            | TRUTH               -> truth
            | "(" disjunction ")" -> group
text_column:  TEXT_COLUMN         -> column
            | "(" text_column ")" -> group
word:         WORD | QUOTED

_POWER.2: /\^|\*\*/
_OR:      /or\b/i
_AND:     /and\b/i
_NOT:     /not\b/i
TRUTH.2:  /(true|false)\b/i
RELATION: /[<>=!]=|[<>=]/
COLUMN:   /(?!(and|or|not)\b)[^\W\d]\w*/i
NUMBER:   /([0-9]+(_[0-9]+)*\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?(?![\w.])/i
QUOTED:   /"[^"]*"|'[^']*'/
WORD:     /[^\s()<>=!"']+/
%declare TEXT_COLUMN
%ignore /\s+/
"""
_LARK = Lark(_GRAMMAR, start="disjunction", parser="lalr", propagate_positions=True)
_HYPHENATED = re.compile(r"(?<![\w.])(?=([^\W\d]\w*(?:-\w+){1,8}))")

_ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_RELATIONS = _ORDERINGS | {"==": operator.eq, "!=": operator.ne, "=": operator.eq}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_SIGNS = str.maketrans(
    {"≤": "<=", "≥": ">=", "≠": "!=", "²": "^2", "³": "^3", "·": "*"}
    | {"\N{MULTIPLICATION SIGN}": "*", "\N{MINUS SIGN}": "-"}
)
#: For each type of term, its name and an example.
_SUBJECTS: dict[type, tuple[str, str]] = {
    bool: ("condition", "area <= 10000 and multiplier_kind == lsd"),
    float: ("expression", "area*time_us"),
}
_KINDS = {bool: "true or false", float: "a number", str: "text"}

_Node = Tree[Any]


class TermParser:
    """Parses one condition or expression, as `kind` is bool or float, and checks its types.

    Attributes:
        spelling: After `parse`, the text without spaces and with the columns' own names.
    """

    def __init__(self, text: str, kind: type, table: pd.DataFrame | None) -> None:
        self._subject, self._example = _SUBJECTS[kind]
        if len(text) > MAX_LENGTH:
            raise DesignError(
                f"the {self._subject} has {len(text):,} characters. Accepted: {MAX_LENGTH:,}"
            )
        self._text, self._kind, self._table = text.translate(_SIGNS).strip(), kind, table
        self.spelling = ""
        own = {} if table is None else {str(name): _kind(cells) for name, cells in table.items()}
        # A reproduction has no knobs, so a column `area` or `method` there is the user's own.
        self._of_results = table is None or not is_reproduction(table)
        self._kinds = own | COLUMN_TYPES if self._of_results else own

    def parse(self) -> RowTerm:
        return self._term(self._tree(), self._kind, depth=0)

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
                self.spelling += "^" if token.type == "_POWER" else token.value
            tree: _Node = parser.feed_eof(token)  # type: ignore[no-untyped-call]
        except (UnexpectedCharacters, UnexpectedToken) as error:
            at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
            fitting = error.expected if isinstance(error, UnexpectedToken) else error.allowed
            if "WORD" in fitting:
                expected = f"a value of {column}"
            elif "NUMBER" in fitting:
                expected = "a column or a number"
            else:
                junctions = ", 'and', 'or'" if self._kind is bool else ""
                expected = "')'" if unclosed > 0 else f"an operator{junctions} or the end"
            position = len(self._text) if at_end else error.pos_in_stream or 0
            raise self._error(f"expected {expected}", position) from None
        return tree

    def _term(self, node: _Node, kind: type | None, depth: int) -> RowTerm:
        """The node's term, with its text and columns. It must be of type `kind`, if given."""
        depth += node.data in ("negation", "minus", "power", "group")
        if depth > MAX_NESTING:
            raise self._error(f"more than {MAX_NESTING} levels of nesting", node.meta.start_pos)
        term = self._translate(node, depth)
        self._check(kind or term.kind, term, node)
        tokens = node.scan_values(lambda _: True)
        columns = tuple(dict.fromkeys(each.value for each in tokens if "COLUMN" in each.type))
        text = self._text[node.meta.start_pos : node.meta.end_pos]
        return replace(term, text=text, columns=columns)

    def _translate(self, node: _Node, depth: int) -> RowTerm:
        children: list[Any] = node.children
        first = children[0]
        match node.data:
            case "disjunction":
                disjuncts = [self._term(each, bool, depth) for each in children]
                return terms.junction(disjuncts, decisive=True)
            case "conjunction":
                conjuncts = tuple(self._term(each, bool, depth) for each in children)
                return replace(terms.junction(conjuncts, decisive=False), conjuncts=conjuncts)
            case "negation":
                return terms.negation(self._term(first, bool, depth))
            case "comparison":
                return self._chain(children[::2], children[1::2], depth)
            case "sum" | "product":
                operands = [self._term(each, float, depth) for each in children[::2]]
                return terms.arithmetic(operands, [_ARITHMETIC[sign] for sign in children[1::2]])
            case "minus":
                operands = [terms.constant(0.0), self._term(first, float, depth)]
                return terms.arithmetic(operands, [operator.sub])
            case "power":
                operands = [self._term(each, float, depth) for each in children]
                return terms.arithmetic(operands, [terms.power])
            case "group":
                return self._term(first, None, depth)
            case "column":
                kind = self._kinds[first.value]
                return terms.cell(first.value, float if kind is int else kind)
            case "number":
                return terms.constant(float(first.value))
            case "truth":
                return terms.constant(first.lower() == "true")
            case _:
                return terms.constant(_leaf_text(node))

    def _chain(self, operands: list[_Node], signs: list[str], depth: int) -> RowTerm:
        """The conjunction of the links in a chain such as `4 <= digit < 32`."""
        left, links = self._term(operands[0], None, depth), []
        for before, sign, after in zip(operands, signs, operands[1:], strict=False):
            if sign in _ORDERINGS:
                self._check(float, left, before)
            if after.data == "word":
                right = terms.constant(self._known_value(str(left.column), _leaf_text(after)))
            else:
                right = self._term(after, left.kind, depth)
            links.append(terms.comparison(left, _RELATIONS[sign], right))
            left = right
        return terms.junction(links, decisive=False)

    def _known_value(self, column: str, word: str) -> str:
        """The column's value of this name. A misspelt one is refused: it would match no row."""
        if self._table is not None and not self._of_results:
            return _value_in_reproduction(self._table, column, word)
        if usual := usual_spelling(column, word):
            return usual
        if column in PLUGIN_KNOBS and split_reference(word):
            if self._table is None or column not in self._table.columns:
                return word
            present = map(str, self._table[column].dropna().unique())
            return known_name(column, word, dict.fromkeys([*present, *column_words(column)]))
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

    def _check(self, kind: type, term: RowTerm, node: _Node) -> None:
        if term.kind is not kind:
            found = f"{term.column or 'this'} is {_KINDS[term.kind]}"
            raise self._error(f"{found}, where {_KINDS[kind]} is needed", node.meta.start_pos)

    def _error(self, problem: str, position: int) -> DesignError:
        rest = self._text[position:]
        place = f"at {rest[:20]!r}" if rest else "at its end"
        return DesignError(
            f"the {self._subject} {self._text[:80]!r} cannot be read {place}: {problem}."
            f" An example: {self._example}"
        )


def _value_in_reproduction(table: pd.DataFrame, column: str, word: str) -> str:
    """A value that the table has, or that a reproduction of other papers would have."""
    if column not in (*FIGURE_KEYS, "unit", "basis"):
        return word
    possible = REPRODUCTION.words if column == "basis" else published_values(column)
    return known_name(column, word, dict.fromkeys([*map(str, table[column].dropna()), *possible]))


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


def _leaf_text(leaf: _Node) -> str:
    """The text of a leaf's token, without any quotes."""
    token: Any = leaf.children[0]
    return str(token.value[1:-1] if token.type == "QUOTED" else token.value)


def _kind(cells: "pd.Series[Any]") -> type:
    if pd.api.types.is_bool_dtype(cells):
        return bool
    return float if pd.api.types.is_numeric_dtype(cells) else str
