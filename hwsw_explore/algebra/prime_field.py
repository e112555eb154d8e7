"""GF(p) for an odd prime p. An element is an integer from 0 to p - 1."""

import random
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.signed_digits import signed_powers
from hwsw_explore.errors import DesignError, brief

MAX_PRIME_BITS = 1024
# A composite passes each round with a probability below 1/4.
_ROUNDS = 32
_MOST_TERMS_SHOWN = 6


@dataclass(frozen=True)
class PrimeField(Field):
    """The integers modulo an odd prime.

    >>> field = PrimeField(2**255 - 19)
    >>> field.modulus_text, field.mul(field.inv(9), 18)
    ('2^255 - 19', 2)
    """

    prime: int

    def __post_init__(self) -> None:
        if self.prime < 3 or self.prime.bit_length() > MAX_PRIME_BITS:
            length = self.prime.bit_length()
            given = brief(self.prime) if self.prime < 3 else f"a number of {length:,} bits"
            raise DesignError(
                f"prime must be odd, from 3 up to {MAX_PRIME_BITS:,} bits, not {given}"
            )
        if not is_prime(self.prime):
            raise DesignError(
                f"the modulus {brief(self.modulus_text)} is composite, so it defines no field"
            )

    @property
    def size(self) -> int:
        return self.prime

    @property
    def characteristic(self) -> int:
        return self.prime

    @property
    def label(self) -> str:
        return f"GF({self.prime})" if self.bits <= 32 else f"GF(p) of {self.bits} bits"

    @property
    def modulus_text(self) -> str:
        if self.bits <= 32:
            return str(self.prime)
        # A short tail reads better as one number: 2^255 - 19.
        tail = (self.prime + (1 << 15)) % (1 << 16) - (1 << 15)
        powers = signed_powers(self.prime - tail)
        if len(powers) > _MOST_TERMS_SHOWN:
            return hex(self.prime)
        terms = [(sign, f"2^{exponent}") for exponent, sign in reversed(powers)]
        text = " ".join(f"{'-+'[sign > 0]} {term}" for sign, term in [*terms, (tail, abs(tail))])
        return text.removeprefix("+ ")

    def add(self, a: int, b: int) -> int:
        return (a + b) % self.prime

    def sub(self, a: int, b: int) -> int:
        return (a - b) % self.prime

    def mul(self, a: int, b: int) -> int:
        return a * b % self.prime

    def inv(self, a: int) -> int:
        if not a % self.prime:
            raise ZeroDivisionError(f"zero has no inverse in {self.label}")
        return pow(a, -1, self.prime)

    def power(self, a: int, exponent: int) -> int:
        return pow(a, exponent, self.prime)

    def reduce(self, a: int) -> int:
        return a % self.prime

    def is_square(self, a: int) -> bool:
        return self.power(a, self.prime >> 1) <= 1

    def sqrt(self, a: int) -> int:
        """The smaller of the two square roots, by the method of Tonelli and Shanks."""
        p = self.prime
        if not self.is_square(a):
            raise ArithmeticError(f"{a:#x} is not a square in {self.label}")
        twos, odd = _split_twos(p - 1)
        root, error = pow(a, (odd + 1) // 2, p), pow(a, odd, p)
        if error > 1:
            unity = pow(next(n for n in count(2) if not self.is_square(n)), odd, p)
            for order in reversed(range(twos - 1)):
                if pow(error, 1 << order, p) != 1:
                    root, error = root * unity % p, error * unity * unity % p
                unity = unity * unity % p
        return min(root, -root % p)


@lru_cache(maxsize=256)
def is_prime(number: int) -> bool:
    """The test of Miller and Rabin. Its bases follow from the number, so none can be prepared for.

    >>> is_prime(2**127 - 1), is_prime(561)
    (True, False)
    """
    if number < 4 or not number & 1:
        return number in (2, 3)
    twos, odd = _split_twos(number - 1)
    rng = random.Random(number)
    for _ in range(_ROUNDS):
        power = pow(rng.randrange(2, number - 1), odd, number)
        if power == 1:
            continue
        for _ in range(twos):
            if power == number - 1:
                break
            power = power * power % number
        else:
            return False
    return True


def _split_twos(number: int) -> tuple[int, int]:
    twos = (number & -number).bit_length() - 1
    return twos, number >> twos
