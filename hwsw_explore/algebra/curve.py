"""What every curve offers: its group law, and a base element."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import Field as DataclassField
from enum import StrEnum
from math import isqrt
from typing import Any, ClassVar

from hwsw_explore.algebra.field import Field
from hwsw_explore.errors import DesignError

#: A point (x, y), or a divisor class (u0, .., v0, ..). The identity is ().
Element = tuple[int, ...]

MAX_GENUS = 8
#: In smaller fields a seeded scalar or base may well meet a case that the formulae do not cover.
GENERIC_FROM_BITS = 32

_RANDOM_TRIES = 1000
# In a group of up to this many bits, a random element may well have a small order.
_SMALL_GROUP_BITS = 32
_BASE_CANDIDATES = 8
_ORDER_STEPS = 48


class CurveForm(StrEnum):
    """The shape of a curve's equation. All but the first are over a prime field."""

    BINARY = "binary"
    WEIERSTRASS = "weierstrass"
    MONTGOMERY = "montgomery"

    @property
    def text(self) -> str:
        """The curves of this form, in words."""
        if self is CurveForm.BINARY:
            return "curves over GF(2^m)"
        return f"{self.title()} curves over a prime field"


class Curve(ABC):
    """An elliptic or hyperelliptic curve, with a base element of its group.

    Without a `base`, the curve takes a seeded random element. `order` is the order of `base` or a
    multiple of it; `check_order` tests that. `vetted` is false for a research curve. `free_base`
    marks a seeded base in a small field, for which a design may take another element.
    """

    # Every curve is a frozen dataclass, so `dataclasses.replace` takes any.
    __dataclass_fields__: ClassVar[dict[str, DataclassField[Any]]]

    name: str
    field: Field
    form: CurveForm
    base: Element
    order: int | None
    vetted: bool
    aliases: tuple[str, ...]
    cofactor: int | None
    free_base: bool

    def __post_init__(self) -> None:
        try:
            self._check_equation()
        except DesignError as error:
            raise DesignError(f"{self.name}: {error}") from None
        if not self.base:
            object.__setattr__(self, "free_base", self.field.bits < GENERIC_FROM_BITS)
        object.__setattr__(self, "base", tuple(self.base or ()) or self._seeded_base())
        if not self.contains(self.base):
            raise DesignError(f"{self.name}: base is not on the curve")

    @property
    @abstractmethod
    def genus(self) -> int: ...

    @property
    @abstractmethod
    def coefficients(self) -> dict[str, int]:
        """The equation's coefficients, by the names that formulae know them by."""

    @abstractmethod
    def contains(self, p: Element) -> bool: ...

    @abstractmethod
    def negate(self, p: Element) -> Element: ...

    @abstractmethod
    def add(self, p: Element, q: Element) -> Element: ...

    @abstractmethod
    def decompress(self, x: int, bit: int) -> int | None:
        """The y of a point of genus 1, compressed as in SEC 1. None if no point has this x."""

    @abstractmethod
    def _try_random(self, rng: random.Random) -> Element | None:
        """A random element of full weight, or None if this try finds none."""

    @abstractmethod
    def _check_equation(self) -> None: ...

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
            if element := self._try_random(rng):
                return element
        raise DesignError(
            f"{self.name}: found no element of weight {self.genus} on this curve over "
            f"{self.field.label}; use a larger field"
        )

    def seeded_elements(self, tries: int) -> Iterator[Element]:
        """Up to `tries` distinct elements of full weight, the same in every run."""
        rng, seen = random.Random(1), set()
        for _ in range(tries):
            if (element := self._try_random(rng)) and element not in seen:
                seen.add(element)
                yield element

    def check_cofactor(self) -> None:
        """Refuse a `cofactor` whose product with `order` is not a size that the group can have."""
        if self.cofactor is None:
            return
        q = self.field.size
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
        # By Hasse and Weil, the group has at most (sqrt(q) + 1)^(2g) elements.
        max_bits = self.genus * (self.field.bits + 2)
        if self.order < 1 or self.order.bit_length() > max_bits:
            raise DesignError(f"{self.name}: order must be positive and at most {max_bits} bits")
        if self.multiply(self.order, self.base):
            raise DesignError(f"{self.name}: order times base is not the identity")

    def _seeded_base(self) -> Element:
        rng = random.Random(0)
        if self.genus * self.field.bits > _SMALL_GROUP_BITS:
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
