"""Regular methods, which run the same operations for every bit of the scalar."""

from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

from hwsw_explore.algebra.curve import Curve
from hwsw_explore.algorithms.formula_set import FormulaSet
from hwsw_explore.algorithms.methods.base import Method
from hwsw_explore.ir.program import Digit


@dataclass(frozen=True)
class Recoder:
    """The recoding of a regular method, from a scalar of up to `bits` bits to select bits.

    A select bit is a bit of the scalar, or if `differential` the XOR of two neighbours. The most
    significant comes first. Leading zeros are skipped, unless the scalar has a `fixed_length`.
    `digits` is the model of what the hardware and the generated C do.

    >>> [digit.select for digit in Recoder(4, fixed_length=True, differential=False).digits(5)]
    [0, 1, 0, 1]
    """

    bits: int
    fixed_length: bool
    differential: bool

    def digits(self, scalar: int) -> tuple[Digit, ...]:
        length = self.bits if self.fixed_length else scalar.bit_length()
        bits = [scalar >> place & 1 for place in reversed(range(length))]
        if self.differential:
            bits = [a ^ b for a, b in pairwise([0, *bits, 0] if self.fixed_length else [*bits, 1])]
        return tuple(Digit(0, bit) for bit in bits)


@dataclass(frozen=True)
class RegularMethod(Method):
    """A method whose digits differ only in their select bit.

    With `fixed_bits`, every scalar is taken as that long, and so takes the same cycles.
    """

    fixed_bits: int | None = None
    differential: ClassVar[bool]

    @property
    def fixed_length(self) -> bool:
        return self.fixed_bits is not None

    def varies_because(self, formulas: FormulaSet, curve: Curve) -> str | None:
        return None

    def recoder(self, bits: int) -> Recoder:
        return Recoder(self.fixed_bits or bits, self.fixed_length, self.differential)

    def recode(self, scalar: int) -> tuple[Digit, ...]:
        return self.recoder(scalar.bit_length()).digits(scalar)
