"""A prime field as a core or a C library holds it: in Montgomery form, or not fully reduced."""

from dataclasses import dataclass
from functools import cached_property

from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.prime_field import PrimeField


@dataclass(frozen=True)
class Residues(Field):
    """The representation of each element x of `field` by a number congruent to x * 2^`radix_bits`.

    Every such number is below `bound`: the prime, or if `lazy` twice the prime. The operations
    work on these numbers. A lazy multiplier may return either number for its product.

    >>> residues = Residues(PrimeField(13), radix_bits=4)
    >>> residues.mul(residues.encode(3), residues.encode(5)) == residues.encode(2)
    True
    """

    field: PrimeField
    radix_bits: int = 0
    lazy: bool = False

    @property
    def size(self) -> int:
        return self.field.prime

    @property
    def characteristic(self) -> int:
        return self.field.prime

    @property
    def label(self) -> str:
        return self.field.label

    @property
    def modulus_text(self) -> str:
        return self.field.modulus_text

    @property
    def register_bits(self) -> int:
        return self.bits + self.lazy

    @property
    def bound(self) -> int:
        return self.size << self.lazy

    def encode(self, element: int) -> int:
        return (element << self.radix_bits) % self.size

    def add(self, a: int, b: int) -> int:
        return a + b - self.bound * (a + b >= self.bound)

    def sub(self, a: int, b: int) -> int:
        return a - b + self.bound * (a < b)

    def mul(self, a: int, b: int) -> int:
        return a * b * self._inverse_radix % self.size

    def inv(self, a: int) -> int:
        return self.encode(self.encode(self.field.inv(a)))

    def sqrt(self, a: int) -> int:
        return self.field.sqrt(self.encode(a))

    def power(self, a: int, exponent: int) -> int:
        return self.encode(self.field.power(self.mul(a, 1), exponent))

    def reduce(self, a: int) -> int:
        return a % self.size

    @cached_property
    def _inverse_radix(self) -> int:
        return pow(2, -self.radix_bits, self.size)
