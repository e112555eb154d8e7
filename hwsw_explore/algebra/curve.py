"""An elliptic or hyperelliptic curve, with its group law and a base element."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import isqrt

from hwsw_explore.algebra import elliptic
from hwsw_explore.algebra import polynomial as poly
from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.jacobian import Element, Jacobian
from hwsw_explore.errors import DesignError

__all__ = ["MAX_GENUS", "Curve", "Element", "check_equation", "genus_of"]

MAX_GENUS = 8
#: In smaller fields a seeded scalar or base may well meet a case that the formulae do not cover.
GENERIC_FROM_M = 32

_RANDOM_TRIES = 1000
# In a group of up to this many bits, a random element may well have a small order.
_SMALL_GROUP_BITS = 32
_BASE_CANDIDATES = 8
_ORDER_STEPS = 48


@dataclass(frozen=True)
class Curve:
    """The curve y^2 + h(x) y = f(x) over a binary field, with a base element of its group.

    h and f are listed low degree first. Without a `base`, the curve takes a seeded random element.
    `order` is the order of `base` or a multiple of it; `check_order` tests that. `vetted` is false
    for a research curve. `free_base` marks a seeded base in a small field, for which a design may
    take another element.
    """

    name: str
    field: Field
    h: tuple[int, ...]
    f: tuple[int, ...]
    base: Element = ()
    order: int | None = None
    vetted: bool = False
    aliases: tuple[str, ...] = ()
    cofactor: int | None = None
    free_base: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "h", poly.trim(self.h))
        object.__setattr__(self, "f", poly.trim(self.f))
        try:
            check_equation(self.field, self.h, self.f)
        except DesignError as error:
            raise DesignError(f"{self.name}: {error}") from None
        if not self.base:
            object.__setattr__(self, "free_base", self.field.m < GENERIC_FROM_M)
        object.__setattr__(self, "base", tuple(self.base or ()) or self._seeded_base())
        if not self.contains(self.base):
            raise DesignError(f"{self.name}: base is not on the curve")

    @property
    def genus(self) -> int:
        return self._jacobian.genus

    @property
    def coefficients(self) -> dict[str, int]:
        """The coefficients by name: h0..hg and f0..f(2g), and for genus 1 also a and b."""
        named = {f"h{i}": value for i, value in enumerate(poly.pad(self.h, self.genus + 1))}
        named |= {f"f{i}": value for i, value in enumerate(self.f[:-1])}
        if self.genus == 1:
            named |= {"a": self.f[2], "b": self.f[0]}
        return named

    def contains(self, p: Element) -> bool:
        return self._jacobian.contains(p)

    def negate(self, p: Element) -> Element:
        return self._jacobian.negate(p)

    def add(self, p: Element, q: Element) -> Element:
        if self.genus == 1:
            return elliptic.add(self.field, self.f[2], p, q)
        return self._jacobian.add(p, q)

    def multiply(self, k: int, p: Element) -> Element:
        """The scalar multiple k p by double-and-add: the reference for every simulated answer."""
        if k < 0:
            k, p = -k, self.negate(p)
        total: Element = ()
        for bit in f"{k:b}":
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, p)
        return total

    def random_element(self, rng: random.Random) -> Element:
        """A random point, or a random divisor class of full weight."""
        for _ in range(_RANDOM_TRIES):
            if element := self._jacobian.try_random(rng):
                return element
        raise DesignError(
            f"{self.name}: found no element of weight {self.genus} on this curve over "
            f"GF(2^{self.field.m}); use a larger field"
        )

    def seeded_elements(self, tries: int) -> Iterator[Element]:
        """Up to `tries` distinct elements of full weight, the same in every run."""
        rng, seen = random.Random(1), set()
        for _ in range(tries):
            if (element := self._jacobian.try_random(rng)) and element not in seen:
                seen.add(element)
                yield element

    def check_cofactor(self) -> None:
        """Refuse a `cofactor` whose product with `order` is not a size that the group can have."""
        if self.cofactor is None:
            return
        q = 1 << self.field.m
        least, most = ((q + 1 + sign * isqrt(4 * q)) ** self.genus for sign in (-1, 1))
        if not 1 <= self.cofactor <= most:
            raise DesignError(f"{self.name}: cofactor must be from 1 to the order of the group")
        if self.order and not least <= self.order * self.cofactor <= most:
            raise DesignError(
                f"{self.name}: order times cofactor must be the order of the whole group,"
                " and is outside the bounds of Hasse and Weil"
            )

    def check_order(self) -> None:
        """Refuse an `order` that does not annihilate `base`. It costs a scalar multiplication."""
        if self.order is None:
            return
        # By Hasse and Weil, the group has at most (2^(m/2) + 1)^(2g) elements.
        max_bits = self.genus * (self.field.m + 2)
        if self.order < 1 or self.order.bit_length() > max_bits:
            raise DesignError(f"{self.name}: order must be positive and at most {max_bits} bits")
        if self.multiply(self.order, self.base):
            raise DesignError(f"{self.name}: order times base is not the identity")

    @cached_property
    def _jacobian(self) -> Jacobian:
        return Jacobian(self.field, self.h, self.f)

    def _seeded_base(self) -> Element:
        rng = random.Random(0)
        if self.genus * self.field.m > _SMALL_GROUP_BITS:
            return self.random_element(rng)
        orders: dict[Element, int] = {}
        for _ in range(_BASE_CANDIDATES):
            candidate = self.random_element(rng)
            if (order := self.small_order(candidate)) is None:
                return candidate
            orders[candidate] = order
        return max(orders, key=orders.__getitem__)

    def small_order(self, p: Element) -> int | None:
        """The order of `p` by baby-step giant-step, or None if it exceeds _ORDER_STEPS^2."""
        baby_steps: dict[Element, int] = {}
        stride: Element = ()
        for count in range(_ORDER_STEPS):
            baby_steps[stride] = count
            stride = self.add(stride, p)
            if not stride:
                return count + 1
        giant: Element = ()
        for strides in range(1, _ORDER_STEPS + 1):
            giant = self.add(giant, stride)
            if giant in baby_steps:
                return strides * _ORDER_STEPS - baby_steps[giant]
        return None


def check_equation(field: Field, h: tuple[int, ...], f: tuple[int, ...]) -> None:
    """Refuse y^2 + h y = f unless it is a curve of the accepted form."""
    h, f = poly.trim(h), poly.trim(f)
    genus = genus_of(h, f)
    if not all(map(field.contains, h + f)):
        raise DesignError(f"a coefficient does not fit GF(2^{field.m})")
    if Jacobian(field, h, f).is_singular():
        raise DesignError("the curve is singular, so it defines no group")
    if genus == 1 and (h != (0, 1) or f[1]):
        raise DesignError("a curve of genus 1 must have the form y^2 + xy = x^3 + a x^2 + b")


def genus_of(h: tuple[int, ...], f: tuple[int, ...]) -> int:
    """The genus of y^2 + h y = f. Degrees that fit no genus are refused."""
    h, f = poly.trim(h), poly.trim(f)
    genus, is_odd = divmod(poly.degree(f), 2)
    if not is_odd or not 1 <= genus <= MAX_GENUS or f[-1] != 1:
        raise DesignError(
            f"f must have degree 2g + 1 for a genus g from 1 to {MAX_GENUS}, and leading "
            "coefficient 1. List it low degree first, so that the 1 comes last"
        )
    if poly.degree(h) > genus:
        raise DesignError(f"h has degree {poly.degree(h)}, which is above the genus, {genus}")
    return genus
