"""What every finite field offers. An element is an integer."""

import random
from abc import ABC, abstractmethod


class Field(ABC):
    """A finite field, whose elements are the integers below its `size`."""

    @property
    @abstractmethod
    def size(self) -> int: ...

    @property
    @abstractmethod
    def characteristic(self) -> int: ...

    @property
    @abstractmethod
    def label(self) -> str:
        """A short name for messages, such as GF(2^163)."""

    @property
    @abstractmethod
    def modulus_text(self) -> str:
        """The polynomial or the prime that defines the field, as people write it."""

    @property
    def bits(self) -> int:
        """The length of an element, as a host writes and reads it."""
        return (self.size - 1).bit_length()

    @property
    def register_bits(self) -> int:
        """The length of a value within a core."""
        return self.bits

    @abstractmethod
    def add(self, a: int, b: int) -> int: ...

    @abstractmethod
    def sub(self, a: int, b: int) -> int: ...

    @abstractmethod
    def mul(self, a: int, b: int) -> int: ...

    @abstractmethod
    def inv(self, a: int) -> int:
        """The inverse. That of zero raises `ZeroDivisionError`."""

    @abstractmethod
    def sqrt(self, a: int) -> int:
        """A square root. An element that has none raises `ArithmeticError`."""

    @abstractmethod
    def reduce(self, a: int) -> int:
        """The element that a longer number stands for."""

    def sqr(self, a: int) -> int:
        return self.mul(a, a)

    def power(self, a: int, exponent: int) -> int:
        result = 1
        for bit in f"{exponent:b}":
            result = self.mul(self.sqr(result), a if bit == "1" else 1)
        return result

    def contains(self, a: int) -> bool:
        return 0 <= a < self.size

    def random(self, rng: random.Random, nonzero: bool = False) -> int:
        return rng.randrange(int(nonzero), self.size)
