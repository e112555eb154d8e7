"""The lexer of formula text, and error messages that point to a line and column."""

import re
from dataclasses import dataclass

from hwsw_explore.errors import FormulaError

MAX_LINE_LENGTH = 4000
_EXCERPT = 80  # characters shown on each side of an error

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
_PRIMES = "'\N{PRIME}\N{RIGHT SINGLE QUOTATION MARK}\N{DOUBLE PRIME}"
_PLAIN = str.maketrans(
    dict(zip(f"{_SUPERSCRIPTS}{_SUBSCRIPTS}⁻", "01234567890123456789-", strict=True))
    | dict(zip(_PRIMES, ["'", "'", "'", "''"], strict=True))
)
_SPELLINGS = {
    "->": ["->", "→", "⟶"],
    "=": [":=", "<-", "←", "⟵", "≔", "="],
    "^": ["**", "^"],
    "*": ["*", "·", "⋅", "∙", "•", "\N{MULTIPLICATION SIGN}", "\N{ASTERISK OPERATOR}"],
    "+": ["+", "⊕"],
    "-": ["-", "\N{MINUS SIGN}", "\N{EN DASH}"],
    **{symbol: [symbol] for symbol in "/(),;:"},
}
_SYMBOLS = {written: symbol for symbol, spellings in _SPELLINGS.items() for written in spellings}
_TOKEN = re.compile(
    r"(?P<number>0[xX][0-9a-fA-F]+|[0-9]+)"
    rf"|(?P<superscript>⁻?[{_SUPERSCRIPTS}]+)"
    rf"|(?P<name>[^\W\d{_SUPERSCRIPTS}{_SUBSCRIPTS}](?:[^\W{_SUPERSCRIPTS}]|[{_PRIMES}])*)"
    rf"|(?P<symbol>{'|'.join(map(re.escape, _SYMBOLS))})"
    r"|(?P<other>\S)"
)


@dataclass(frozen=True)
class Line:
    """A line of a file. Lines count from 1 and columns from 0."""

    file: str
    number: int
    text: str

    def error(self, column: int, message: str) -> FormulaError:
        """The error `file:line:column: message`, with the line and a caret below it."""
        start = max(0, column - _EXCERPT)
        excerpt = self.text[start : column + _EXCERPT]
        shown = "".join(character if character.isprintable() else " " for character in excerpt)
        return FormulaError(
            f"{self.file}:{self.number}:{column + 1}: {message}\n"
            f"    {shown.rstrip()}\n"
            f"    {' ' * (column - start)}^"
        )


@dataclass(frozen=True)
class Token:
    """A token. Its `kind` is name, number, superscript, end, or a symbol's usual spelling."""

    kind: str
    text: str
    column: int

    @property
    def number(self) -> int:
        """The value of a number, in decimal or in hex."""
        return int(self.text, 16 if self.text.lower().startswith("0x") else 10)


class Cursor:
    """A stream of the tokens of one line, from column `start`, with lookahead."""

    def __init__(self, line: Line, start: int = 0) -> None:
        if len(line.text) > MAX_LINE_LENGTH:
            raise line.error(
                MAX_LINE_LENGTH, f"the line is longer than the limit of {MAX_LINE_LENGTH}"
            )
        self.line = line
        self._tokens = [self._token(match) for match in _TOKEN.finditer(line.text, start)]
        self._tokens.append(Token("end", "", len(line.text.rstrip())))
        self._position = 0

    def _token(self, match: re.Match[str]) -> Token:
        text, kind = match.group(), str(match.lastgroup)
        if kind == "other":
            raise self.line.error(match.start(), f"unexpected character {text!r}")
        if kind == "symbol":
            return Token(_SYMBOLS[text], text, match.start())
        return Token(kind, text.translate(_PLAIN), match.start())

    @property
    def next(self) -> Token:
        return self._tokens[self._position]

    def finds(self, kind: str, before: tuple[str, ...]) -> bool:
        """Whether a token of this kind is yet to come, before any of those kinds. It takes none."""
        ahead = (token.kind for token in self._tokens[self._position :])
        return next((each for each in ahead if each in (kind, *before)), None) == kind

    def accept(self, *kinds: str) -> Token | None:
        """Take the next token if it is of one of these kinds."""
        token = self.next
        if token.kind not in kinds:
            return None
        if token.kind != "end":
            self._position += 1
        return token

    def expect(self, kind: str, wanted: str) -> Token:
        """Take a token of this kind, which the error calls `wanted`."""
        if token := self.accept(kind):
            return token
        found = "the end of the line" if self.next.kind == "end" else repr(self.next.text)
        raise self.error(self.next, f"expected {wanted}, found {found}")

    def error(self, token: Token, message: str) -> FormulaError:
        return self.line.error(token.column, message)
