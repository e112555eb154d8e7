"""The meaning of each field operation.

This is its one description. The interpreter, constant folding, the units' models and their proofs
all use it.
"""

from collections.abc import Sequence
from typing import Protocol, TypeVar, cast

from hwsw_explore.ir.graph import ChainedProduct, Kind, Operation

T = TypeVar("T")


class FieldArithmetic(Protocol[T]):
    """The arithmetic of a field on elements of type `T`: integers, or symbols in a proof."""

    def add(self, a: T, b: T) -> T: ...
    def sub(self, a: T, b: T) -> T: ...
    def mul(self, a: T, b: T) -> T: ...
    def sqr(self, a: T) -> T: ...
    def inv(self, a: T) -> T: ...
    def reduce(self, a: T) -> T: ...


def compute(field: FieldArithmetic[T], kind: Operation, operands: Sequence[T]) -> T:
    """The value of one operation. Inverting zero raises `ZeroDivisionError`.

    For one on integers, `field` is that of the group's order.

    >>> from hwsw_explore.algebra.binary_field import BinaryField
    >>> hex(compute(BinaryField((8, 4, 3, 1, 0)), Kind.MAC, (0x57, 0x83, 0x01)))
    '0xc0'
    """
    match kind:
        case ChainedProduct():
            factors = list(operands[:2])
            for position, squarings in enumerate(kind.squarings):
                if kind.sums[position]:
                    summand = operands[ChainedProduct.FIRST_SUMMAND + position]
                    factors[position] = field.add(factors[position], summand)
                for _ in range(squarings):
                    factors[position] = field.sqr(factors[position])
            result = field.mul(*factors)
            if kind.adds:
                result = field.add(result, operands[2])
            return field.sqr(result) if kind.squares else result
        case Kind.ADD:
            return field.add(*operands)
        case Kind.SUB:
            return field.sub(*operands)
        case Kind.REDUCE:
            return field.reduce(*operands)
        case Kind.MUL | Kind.SCALE | Kind.ORDER_MUL:
            return field.mul(*operands)
        case Kind.SQR:
            return field.sqr(*operands)
        case Kind.INV | Kind.ORDER_INV:
            return field.inv(*operands)
        case Kind.MAC | Kind.ORDER_MAC:
            return field.add(field.mul(operands[0], operands[1]), operands[2])
        case Kind.DIV:
            return field.mul(operands[1], field.inv(operands[0]))
        case Kind.XOR | Kind.IS_ZERO | Kind.SCALAR:
            first, last = cast(int, operands[0]), cast(int, operands[-1])
            results = {Kind.XOR: first ^ last, Kind.IS_ZERO: int(not first), Kind.SCALAR: first}
            return cast(T, results[kind])
