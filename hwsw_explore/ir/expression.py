"""Syntax trees of field expressions, which can be printed, evaluated and turned into operations."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from hwsw_explore.algebra.field import Field
from hwsw_explore.errors import CheckError
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.graph import ONE, Kind, Literal, Value
from hwsw_explore.ir.semantics import compute

MAX_EXPONENT = 1024
MAX_OPERATIONS = 5000
TOO_MANY_OPERATIONS = f"a formula may have at most {MAX_OPERATIONS} operations"
#: The operation of each infix operator but "/".
OPERATORS = {"+": Kind.ADD, "-": Kind.SUB, "*": Kind.MUL}


@dataclass(frozen=True)
class Name:
    """A name, with its column in the source line for errors."""

    text: str
    column: int = field(default=0, compare=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Power:
    base: "Expression"
    exponent: int

    def __str__(self) -> str:
        return f"{_operand(self.base)}^{self.exponent}"


@dataclass(frozen=True)
class Root:
    """A square root. No unit computes one, so it may stand only in a curve constant."""

    square: "Expression"

    def __str__(self) -> str:
        return f"sqrt({self.square})"


@dataclass(frozen=True)
class InfixRun:
    """A left-associative run of infix operators (+ and -, or * and /), such as a * b / c.

    `rest` has each operator with the operand to its right. A negation -x is 0 - x.
    """

    first: "Expression"
    rest: tuple[tuple[str, "Expression"], ...]

    def __str__(self) -> str:
        rest = (f" {operator} {_operand(operand)}" for operator, operand in self.rest)
        return _operand(self.first) + "".join(rest)


Expression = Name | Literal | Power | Root | InfixRun


def number_text(number: int) -> str:
    """A whole number as a formula for prime fields writes it: in decimal, unless it is long."""
    return str(number) if number.bit_length() <= 32 else hex(number)


def _operand(expression: Expression) -> str:
    if isinstance(expression, Literal):
        return number_text(expression.value)
    return f"({expression})" if isinstance(expression, InfixRun | Power) else str(expression)


def names_in(expression: Expression) -> Iterator[Name]:
    match expression:
        case Name():
            yield expression
        case Power(inner, _) | Root(inner):
            yield from names_in(inner)
        case InfixRun(first, rest):
            yield from names_in(first)
            for _, operand in rest:
                yield from names_in(operand)


def emit(builder: Builder, expression: Expression, look_up: Callable[[Name], Value]) -> Value:
    """Add the expression's operations in written order. Nothing is shared or folded."""
    match expression:
        case Name():
            return look_up(expression)
        case Literal():
            return expression
        case Power(base, exponent):
            return emit_power(builder, emit(builder, base, look_up), exponent)
        case InfixRun(first, rest):
            value = emit(builder, first, look_up)
            for operator, operand in rest:
                value = emit_binary(builder, operator, value, emit(builder, operand, look_up))
            return value
    raise CheckError(f"{expression} has no operation")


def emit_binary(builder: Builder, operator: str, left: Value, right: Value) -> Value:
    if operator != "/":
        return builder.emit(OPERATORS[operator], left, right)
    inverse = builder.emit(Kind.INV, right)
    return inverse if left == ONE else builder.emit(Kind.MUL, left, inverse)


def emit_power(builder: Builder, base: Value, exponent: int) -> Value:
    """Add the operations of a power: square-and-multiply, then an inversion if it is negative."""
    if exponent == 0:
        return ONE
    value = base
    for bit in f"{abs(exponent):b}"[1:]:
        value = builder.emit(Kind.SQR, value)
        if bit == "1":
            value = builder.emit(Kind.MUL, value, base)
    return builder.emit(Kind.INV, value) if exponent < 0 else value


def evaluate(field: Field, expression: Expression, values: Mapping[str, int]) -> int:
    """The expression's value.

    Dividing by zero raises `ZeroDivisionError`, and the root of a non-square `ArithmeticError`.
    """
    match expression:
        case Name(text):
            return values[text]
        case Literal(constant):
            return field.reduce(constant)
        case Root(square):
            return field.sqrt(evaluate(field, square, values))
        case Power(base, exponent):
            value = field.power(evaluate(field, base, values), abs(exponent))
            return field.inv(value) if exponent < 0 else value
        case InfixRun(first, rest):
            value = evaluate(field, first, values)
            for operator, operand in rest:
                right = evaluate(field, operand, values)
                if operator == "/":
                    value = field.mul(value, field.inv(right))
                else:
                    value = compute(field, OPERATORS[operator], (value, right))
            return value
