"""What is done to a key before it is recoded: clamping, blinding, and the product by a cofactor."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Expansion:
    """Makes `cofactor` * (k + r * `modulus`) of a key k and a random r, one place in a step.

    Attributes:
        bits, random_bits: The lengths of k and of r.
        clamped_bits: If not 0, so many of the key's lowest bits are cleared and its top bit is set.

    >>> Expansion(bits=4, cofactor=2, random_bits=3, modulus=11).apply(5, random=3)
    76
    """

    bits: int
    cofactor: int = 1
    random_bits: int = 0
    modulus: int = 0
    clamped_bits: int = 0

    @property
    def length(self) -> int:
        """That of the longest result, which is also the number of steps."""
        return self.apply((1 << self.bits) - 1, (1 << self.random_bits) - 1).bit_length()

    @property
    def changes_nothing(self) -> bool:
        return self.cofactor == 1 and not self.random_bits and not self.clamped_bits

    def apply(self, key: int, random: int) -> int:
        if self.clamped_bits:
            key = (key & -1 << self.clamped_bits) % (1 << self.bits) | 1 << self.bits - 1
        return self.cofactor * (key + random * self.modulus)
