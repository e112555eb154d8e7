"""What a unit must compute, as Boolean functions that follow from the field's definition alone."""

from collections.abc import Sequence

from hwsw_explore.algebra.binary import exponents_of
from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.checks.anf import Anf, WorkLimit, conjunction
from hwsw_explore.ir.graph import ChainedProduct, Operation

#: A field element: the coefficient of each power of x, as a function of the variables.
SymbolicElement = list[Anf]


class SymbolicField:
    """The arithmetic of `Field` on symbolic elements: schoolbook products, then the remainder."""

    def __init__(self, field: BinaryField, limit: WorkLimit) -> None:
        self.field, self.limit = field, limit

    def add(self, a: SymbolicElement, b: SymbolicElement) -> SymbolicElement:
        return [left ^ right for left, right in zip(a, b, strict=True)]

    sub = add

    def reduce(self, a: SymbolicElement) -> SymbolicElement:
        return a

    def mul(self, a: SymbolicElement, b: SymbolicElement) -> SymbolicElement:
        self.limit.charge(sum(map(len, a)) * sum(map(len, b)))
        coefficients: list[Anf] = [set() for _ in range(2 * self.field.m - 1)]
        for i, left in enumerate(a):
            for j, right in enumerate(b):
                coefficients[i + j] ^= conjunction(left, right)
        return self._evaluate(coefficients, 0b10)

    def sqr(self, a: SymbolicElement) -> SymbolicElement:
        return self._evaluate(a, self.field.sqr(0b10))

    def sqrt(self, a: SymbolicElement) -> SymbolicElement:
        return self._evaluate(a, self.field.sqrt(0b10))

    def inv(self, a: SymbolicElement) -> SymbolicElement:
        raise ValueError("the normal form of an inverse has exponentially many monomials")

    def _evaluate(self, coefficients: Sequence[Anf], at: int) -> SymbolicElement:
        """The polynomial with these coefficients, at an element of the field."""
        total: SymbolicElement = [set() for _ in range(self.field.m)]
        power = 1
        for coefficient in coefficients:
            for place in exponents_of(power):
                self.limit.charge(len(coefficient))
                self.limit.held -= len(total[place])
                total[place] ^= coefficient
                self.limit.held += len(total[place])
            power = self.field.mul(power, at)
        return total


def general_operands(
    field: SymbolicField, kind: Operation, free: Sequence[SymbolicElement]
) -> list[SymbolicElement]:
    """Operands that take every combination of values as the `free` elements do.

    For a chained product this is a change of variables. With a = sqrt(u) + a2, the factor
    (a + a2)^2 is just u, so the proof is as small as that of a plain product. No operand is left
    out, since squaring is a bijection.
    """
    operands = list(free)
    if isinstance(kind, ChainedProduct):
        for position, squarings in enumerate(kind.squarings):
            for _ in range(squarings):
                operands[position] = field.sqrt(operands[position])
            if kind.sums[position]:
                summand = operands[ChainedProduct.FIRST_SUMMAND + position]
                operands[position] = field.add(operands[position], summand)
    return operands
