"""A recursive-descent parser of expressions and assignments. It never executes text.

assignments = name "=" sum {(";" | ",") name "=" sum}
sum         = product {("+" | "-") product}
product     = power {["*" | "/"] power}
power       = {"-"} (name | number | "(" sum ")" | "sqrt(" sum ")") ["^" exponent]

For a prime field, expressions are `signed`. Otherwise minus is plus, and a number is 0 or 1.
"""

from collections.abc import Callable, Iterator, Mapping

from hwsw_explore.errors import unknown_name
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.expression import (
    MAX_EXPONENT,
    MAX_OPERATIONS,
    TOO_MANY_OPERATIONS,
    Expression,
    InfixRun,
    Name,
    Power,
    Root,
    emit,
)
from hwsw_explore.ir.graph import ZERO, Literal, Origin, Value
from hwsw_explore.ir.lexer import Cursor, Line

MAX_NESTING = 32
DECLARE_FORM = "For a prime field, declare 'form: weierstrass' or 'form: montgomery'"


def parse_expression(cursor: Cursor, roots: bool = False, signed: bool = False) -> Expression:
    """Parse the expression at the cursor. `roots` allows sqrt().

    >>> print(parse_expression(Cursor(Line("example", 1, "X1 Z2 - x**2"))))
    (X1 * Z2) + (x^2)
    >>> print(parse_expression(Cursor(Line("example", 1, "-3 x - 1")), signed=True))
    0 - (3 * x) - 1
    """
    return _ExpressionParser(cursor, roots, signed).sum(depth=0)


def parse_assignments(
    cursor: Cursor, roots: bool = False, signed: bool = False
) -> Iterator[tuple[Name, Expression]]:
    """Parse assignments up to the end of the line, and yield each target with its expression."""
    while not cursor.accept("end"):
        target = cursor.expect("name", "a name to assign to")
        cursor.expect("=", "'='")
        expression = parse_expression(cursor, roots, signed)
        if not cursor.accept(";", ","):
            cursor.expect("end", "an operator or the end of the line")
        yield Name(target.text, target.column), expression


class Scope:
    """A symbol table that turns assignments into operations in its `builder`.

    A name stands for the last value that it was given. `predefined` is asked for a name that has
    none.
    """

    def __init__(
        self,
        values: Mapping[str, Value],
        predefined: Callable[[str], Value | None] = lambda name: None,
        signed: bool = False,
    ) -> None:
        self.values, self.predefined, self.signed = dict(values), predefined, signed
        self.builder = Builder()

    def look_up(self, line: Line, name: Name) -> Value:
        if (value := self.values.get(name.text) or self.predefined(name.text)) is None:
            raise line.error(name.column, unknown_name("name", name.text, self.values))
        return value

    def assign(self, line: Line, start: int = 0) -> None:
        """Add the assignments that `line` holds from column `start`."""
        for target, expression in parse_assignments(Cursor(line, start), signed=self.signed):
            self.builder.origin = Origin(line.file, line.number, target.text)
            value = emit(self.builder, expression, lambda name: self.look_up(line, name))
            self.values[target.text] = value
            if len(self.builder.ops) > MAX_OPERATIONS:
                raise line.error(target.column, TOO_MANY_OPERATIONS)


class _ExpressionParser:
    def __init__(self, cursor: Cursor, roots: bool, signed: bool) -> None:
        self.cursor = cursor
        self.roots = roots
        self.signed = signed

    def sum(self, depth: int) -> Expression:
        first = ZERO if self.signed and self.cursor.next.kind == "-" else self.product(depth)
        rest = []
        while sign := self.cursor.accept("+", "-"):
            rest.append((sign.kind if self.signed else "+", self.product(depth)))
        return InfixRun(first, tuple(rest)) if rest else first

    def product(self, depth: int) -> Expression:
        first = self.power(depth)
        rest = []
        while self.cursor.next.kind in ("*", "/", "name", "number", "("):
            operator = self.cursor.accept("*", "/")
            rest.append((operator.kind if operator else "*", self.power(depth)))
        return InfixRun(first, tuple(rest)) if rest else first

    def power(self, depth: int) -> Expression:
        negative = False
        while self.cursor.accept("-"):
            negative = self.signed and not negative
        value = self.atom(depth)
        if self.cursor.next.kind in ("^", "superscript"):
            value = Power(value, self.exponent())
        if again := self.cursor.accept("^", "superscript"):
            raise self.cursor.error(again, "a power of a power needs parentheses, as in (x^2)^3")
        return InfixRun(ZERO, (("-", value),)) if negative else value

    def exponent(self) -> int:
        cursor = self.cursor
        if token := cursor.accept("superscript"):
            text = token.text
        else:
            cursor.accept("^")
            bracket = cursor.accept("(")
            sign = "-" if cursor.accept("-") else ""
            token = cursor.expect("number", "a whole number as the exponent")
            text = sign + token.text
            if bracket:
                cursor.expect(")", "')'")
        if not text.lstrip("-").isdigit() or abs(int(text)) > MAX_EXPONENT:
            raise cursor.error(
                token, f"an exponent is a decimal number from -{MAX_EXPONENT} to {MAX_EXPONENT}"
            )
        return int(text)

    def atom(self, depth: int) -> Expression:
        cursor = self.cursor
        if number := cursor.accept("number"):
            if not self.signed and number.text not in ("0", "1"):
                raise cursor.error(
                    number,
                    "the only numbers in a formula are 0 and 1: in characteristic 2, 2 = 0."
                    f" {DECLARE_FORM}",
                )
            return Literal(number.number)
        name = cursor.accept("name")
        if name is None:
            return self.bracketed(depth, f"a name, {'a number' if self.signed else '0, 1'} or '('")
        if name.text != "sqrt":
            return Name(name.text, name.column)
        if not self.roots:
            raise cursor.error(name, "sqrt is for curve constants: 'constants: c = sqrt(b)'")
        return Root(self.bracketed(depth, "'('"))

    def bracketed(self, depth: int, wanted: str) -> Expression:
        bracket = self.cursor.expect("(", wanted)
        if depth == MAX_NESTING:
            raise self.cursor.error(bracket, f"parentheses may nest at most {MAX_NESTING} deep")
        inner = self.sum(depth + 1)
        self.cursor.expect(")", "an operator or ')'")
        return inner
