"""Elliptic and hyperelliptic curves over a binary field."""

import random
from dataclasses import dataclass
from functools import cached_property

from hwsw_explore.algebra import elliptic
from hwsw_explore.algebra import polynomial as poly
from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.curve import MAX_GENUS, Curve, CurveForm, Element
from hwsw_explore.algebra.jacobian import Jacobian
from hwsw_explore.errors import DesignError


@dataclass(frozen=True)
class BinaryCurve(Curve):
    """The curve y^2 + h(x) y = f(x) over a binary field. h and f are listed low degree first."""

    name: str
    field: BinaryField
    h: tuple[int, ...]
    f: tuple[int, ...]
    base: Element = ()
    order: int | None = None
    vetted: bool = False
    aliases: tuple[str, ...] = ()
    cofactor: int | None = None
    free_base: bool = False

    form = CurveForm.BINARY

    def __post_init__(self) -> None:
        object.__setattr__(self, "h", poly.trim(self.h))
        object.__setattr__(self, "f", poly.trim(self.f))
        super().__post_init__()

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

    def decompress(self, x: int, bit: int) -> int | None:
        return elliptic.decompress(self.field, self.f[2], self.f[0], x, bit)

    def _try_random(self, rng: random.Random) -> Element | None:
        return self._jacobian.try_random(rng)

    def _check_equation(self) -> None:
        check_equation(self.field, self.h, self.f)

    @cached_property
    def _jacobian(self) -> Jacobian:
        return Jacobian(self.field, self.h, self.f)


def check_equation(field: BinaryField, h: tuple[int, ...], f: tuple[int, ...]) -> None:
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
