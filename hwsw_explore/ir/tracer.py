"""Tracing: recording the operations that a Python function does on symbolic field elements."""

import inspect
from collections.abc import Callable
from typing import NoReturn

from hwsw_explore.errors import FormulaError, brief
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.expression import (
    MAX_EXPONENT,
    MAX_OPERATIONS,
    TOO_MANY_OPERATIONS,
    emit_binary,
    emit_power,
)
from hwsw_explore.ir.graph import ZERO, Kind, Literal, Origin, Value

_MAX_NUMBER_BITS = 4096  # so that it fits a line of a formula file


class Tracer:
    """The record of one traced function. Operations on its symbols go into `builder`.

    Unless it is `signed`, as for a prime field, minus is plus and the only numbers are 0 and 1.
    """

    def __init__(self, signed: bool = False) -> None:
        self.builder = Builder()
        self.signed = signed

    def value_of(self, operand: object) -> Value:
        if isinstance(operand, Symbol):
            if operand.tracer is not self:
                raise FormulaError("this value belongs to another formula; compute it again here")
            return operand.value
        refusal = f"{brief(operand)} is not a field element. A formula uses its parameters"
        if type(operand) is not int or operand.bit_length() > _MAX_NUMBER_BITS:
            raise FormulaError(refusal + (" and ints" if self.signed else ", 0 and 1"))
        if not self.signed and operand not in (0, 1):
            raise FormulaError(
                f"{refusal}, 0 and 1. For a prime field, give form='weierstrass' or 'montgomery'"
            )
        if operand < 0:
            return self.record(
                lambda builder: builder.emit(Kind.SUB, ZERO, Literal(-operand))
            ).value
        return Literal(operand)

    def record(self, emit: Callable[[Builder], Value]) -> "Symbol":
        self.builder.origin = _calling_line()
        value = emit(self.builder)
        if len(self.builder.ops) > MAX_OPERATIONS:
            raise FormulaError(TOO_MANY_OPERATIONS)
        return Symbol(self, value)

    def binary(self, operator: str, left: object, right: object) -> "Symbol":
        if operator == "-" and not self.signed:
            operator = "+"
        if self.signed and operator == "*" and type(left) is int and left < 0:
            return -self.binary("*", -left, right)  # as a file reads -3*x
        operands = self.value_of(left), self.value_of(right)
        return self.record(lambda builder: emit_binary(builder, operator, *operands))


class Symbol:
    """A symbolic field element. Its operators record an operation and return a new symbol."""

    def __init__(self, tracer: Tracer, value: Value) -> None:
        self.tracer = tracer
        self.value = value

    def __add__(self, other: object) -> "Symbol":
        return self.tracer.binary("+", self, other)

    def __radd__(self, other: object) -> "Symbol":
        return self.tracer.binary("+", other, self)

    def __sub__(self, other: object) -> "Symbol":
        return self.tracer.binary("-", self, other)

    def __rsub__(self, other: object) -> "Symbol":
        return self.tracer.binary("-", other, self)

    def __mul__(self, other: object) -> "Symbol":
        return self.tracer.binary("*", self, other)

    def __rmul__(self, other: object) -> "Symbol":
        return self.tracer.binary("*", other, self)

    def __truediv__(self, other: object) -> "Symbol":
        return self.tracer.binary("/", self, other)

    def __rtruediv__(self, other: object) -> "Symbol":
        return self.tracer.binary("/", other, self)

    def __pow__(self, exponent: object) -> "Symbol":
        if type(exponent) is not int or abs(exponent) > MAX_EXPONENT:
            raise FormulaError(f"an exponent is an int from -{MAX_EXPONENT} to {MAX_EXPONENT}")
        return self.tracer.record(lambda builder: emit_power(builder, self.value, exponent))

    def __neg__(self) -> "Symbol":
        return 0 - self if self.tracer.signed else self

    def __pos__(self) -> "Symbol":
        return self

    def __xor__(self, other: object) -> NoReturn:
        raise FormulaError("'^' is not a power in Python: write x**2 for a square, + for a sum")

    __rxor__ = __xor__

    def __bool__(self) -> NoReturn:
        raise FormulaError("a formula cannot branch on a field element: it runs in a straight line")

    def __eq__(self, other: object) -> NoReturn:
        raise FormulaError("a formula cannot compare field elements: it runs in a straight line")

    __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __eq__
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"<field element {self.value}>"


def _calling_line() -> Origin:
    """The origin of a traced operation: the caller's line, with its function's name as target."""
    frame = inspect.currentframe()
    while frame and frame.f_globals is globals():
        frame = frame.f_back
    if frame is None:
        return Origin()
    return Origin(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name)
