"""An elliptic or hyperelliptic curve, with its group law and a base element."""

import random
from dataclasses import dataclass
from functools import cached_property

from hwsw_explore.algebra import elliptic
from hwsw_explore.algebra import polynomial as poly
from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.jacobian import Element, Jacobian
from hwsw_explore.errors import DesignError

__all__ = ["MAX_GENUS", "Curve", "Element", "genus_of"]

MAX_GENUS = 8

_RANDOM_TRIES = 1000
# In a group of up to this many bits, a random element may well have a small order.
_SMALL_GROUP_BITS = 32
_BASE_CANDIDATES = 8
_ORDER_STEPS = 48


@dataclass(frozen=True)
class Curve:
    """y^2 + h(x) y = f(x), with h and f low degree first.

    Without a `base`, the curve takes a seeded random element. `order` is the order of `base` or
    a multiple of it; `check_order` tests that. `vetted` is false for a research curve.
    """

    name: str
    field: Field
    h: tuple[int, ...]
    f: tuple[int, ...]
    base: Element = ()
    order: int | None = None
    vetted: bool = False
    aliases: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "h", poly.trim(self.h))
        object.__setattr__(self, "f", poly.trim(self.f))
        self._check_equation()
        object.__setattr__(self, "base", tuple(self.base or ()) or self._seeded_base())
        if not self.contains(self.base):
            raise DesignError(f"{self.name}: base is not on the curve")

    @classmethod
    def elliptic(
        cls,
        name: str,
        field: Field,
        a: int,
        b: int,
        base: Element = (),
        order: int | None = None,
        vetted: bool = False,
        aliases: tuple[str, ...] = (),
    ) -> "Curve":
        """y^2 + xy = x^3 + a x^2 + b."""
        return cls(name, field, (0, 1), (b, 0, a, 1), base, order, vetted, aliases)

    @property
    def genus(self) -> int:
        return self._jacobian.genus

    @property
    def coefficients(self) -> dict[str, int]:
        """h0..hg and f0..f(2g), zeros included; for genus 1 also a and b."""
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
        if k < 0:
            k, p = -k, self.negate(p)
        total: Element = ()
        for bit in f"{k:b}":
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, p)
        return total

    def random_element(self, rng: random.Random) -> Element:
        """A point, or a divisor class of full weight."""
        for _ in range(_RANDOM_TRIES):
            if element := self._jacobian.try_random(rng):
                return element
        raise DesignError(
            f"{self.name}: found no element of weight {self.genus} on this curve over "
            f"GF(2^{self.field.m}); use a larger field"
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

    def _check_equation(self) -> None:
        try:
            genus_of(self.h, self.f)
        except DesignError as error:
            raise DesignError(f"{self.name}: {error}") from None
        if not all(map(self.field.contains, self.h + self.f)):
            raise DesignError(f"{self.name}: a coefficient does not fit GF(2^{self.field.m})")
        if self._jacobian.is_singular():
            raise DesignError(f"{self.name}: the curve is singular, so it defines no group")
        if self.genus == 1 and (self.h != (0, 1) or self.f[1]):
            raise DesignError(
                f"{self.name}: a curve of genus 1 must have the form y^2 + xy = x^3 + a x^2 + b"
            )

    def _seeded_base(self) -> Element:
        rng = random.Random(0)
        if self.genus * self.field.m > _SMALL_GROUP_BITS:
            return self.random_element(rng)
        orders: dict[Element, int] = {}
        for _ in range(_BASE_CANDIDATES):
            candidate = self.random_element(rng)
            if (order := self._small_order(candidate)) is None:
                return candidate
            orders[candidate] = order
        return max(orders, key=orders.__getitem__)

    def _small_order(self, p: Element) -> int | None:
        """The order of `p` by baby and giant steps, or None if it exceeds _ORDER_STEPS^2."""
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
