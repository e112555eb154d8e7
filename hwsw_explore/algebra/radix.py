"""The radices in which scalars are written: 2, and a Koblitz curve's Frobenius map, tau."""

from dataclasses import dataclass
from functools import cache
from itertools import product
from math import isqrt

from hwsw_explore.algebra.curve import Curve, CurveForm

#: The number a + b tau. In radix 2, b is 0.
Number = tuple[int, int]


@dataclass(frozen=True)
class Radix:
    """The root tau of tau^2 = mu tau - 2, where `mu` is 1 or -1. A `mu` of 0 stands for radix 2.

    >>> Radix(-1).expansion((2, 0))  # tau + tau^3
    [0, 1, 0, 1]
    """

    mu: int = 0

    def times(self, number: Number) -> Number:
        """The number times the radix."""
        a, b = number
        return (-2 * b, a + self.mu * b) if self.mu else (2 * a, 0)

    def shift(self, number: Number) -> Number:
        """The number without its lowest digit, which is a's parity, divided by the radix."""
        a, b = number
        return (b + self.mu * (a >> 1), -(a >> 1)) if self.mu else (a >> 1, 0)

    def norm(self, number: Number) -> int:
        a, b = number
        return a * a + self.mu * a * b + 2 * b * b

    def split(self, number: Number, places: int) -> tuple[int, Number]:
        """The lowest digits as the bits of an integer, and the quotient."""
        low = 0
        for place in range(places):
            low, number = low | (number[0] & 1) << place, self.shift(number)
        return low, number

    def expansion(self, number: Number) -> list[int]:
        """The digits, 0 or 1, lowest first. In radix 2 the number must not be negative."""
        digits = []
        while any(number):
            digits.append(number[0] & 1)
            number = self.shift(number)
        return digits

    def numbers_up_to(self, norm: int) -> list[Number]:
        """All that have at most this norm, by rising norm."""
        span = range(-2 * isqrt(norm) - 1, 2 * isqrt(norm) + 2)
        found = (each for each in product(span, span if self.mu else [0]))
        return sorted((each for each in found if self.norm(each) <= norm), key=self.norm)


@cache
def window_digits(radix: Radix, width: int) -> dict[int, Number]:
    """For each odd u up to 2^(width - 1) of either sign, the number that stands for it in a NAF.

    It has the least norm of those congruent to u modulo radix^width (Solinas 2000).

    >>> window_digits(Radix(1), 3)
    {1: (1, 0), -1: (-1, 0), 3: (1, -1), -3: (-1, 1)}
    """
    least: dict[int, Number] = {}
    for number in radix.numbers_up_to(1 << width * (1 if radix.mu else 2)):
        least.setdefault(radix.split(number, width)[0], number)
    digits = {}
    for u in range(1, 1 << width - 1, 2):
        a, b = digits[u] = least[radix.split((u, 0), width)[0]]
        digits[-u] = -a, -b
    return digits


def frobenius_radix(curve: Curve) -> Radix | None:
    """The radix of a Koblitz curve, y^2 + xy = x^3 + ax^2 + 1 with a = 0 or 1. Otherwise None."""
    if curve.form is not CurveForm.BINARY or curve.genus != 1:
        return None
    a, b = (curve.coefficients[name] for name in "ab")
    return Radix(2 * a - 1) if a < 2 and b == 1 else None
