"""Elliptic curves over a prime field, in Weierstrass and in Montgomery form."""

import random
from dataclasses import dataclass

from hwsw_explore.algebra.curve import Curve, CurveForm, Element
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.errors import DesignError


@dataclass(frozen=True)
class PrimeCurve(Curve):
    """The curve y^2 = x^3 + a x + b, or in Montgomery form b y^2 = x^3 + a x^2 + x.

    >>> curve = PrimeCurve("tiny", PrimeField(17), CurveForm.WEIERSTRASS, 2, 2, (5, 1))
    >>> curve.multiply(2, curve.base), curve.multiply(19, curve.base)
    ((6, 3), ())
    """

    name: str
    field: PrimeField
    form: CurveForm
    a: int
    b: int
    base: Element = ()
    order: int | None = None
    vetted: bool = False
    aliases: tuple[str, ...] = ()
    cofactor: int | None = None
    free_base: bool = False

    @property
    def genus(self) -> int:
        return 1

    @property
    def coefficients(self) -> dict[str, int]:
        return {"a": self.a, "b": self.b}

    def contains(self, p: Element) -> bool:
        if len(p) not in (0, 2) or not all(map(self.field.contains, p)):
            return False
        return not p or self.field.sqr(p[1]) == self._y_squared(p[0])

    def negate(self, p: Element) -> Element:
        return p and (p[0], self.field.sub(0, p[1]))

    def add(self, p: Element, q: Element) -> Element:
        """The sum by the chord-and-tangent rule."""
        if not p or not q:
            return p or q
        if q == self.negate(p):
            return ()
        (x1, y1), (x2, y2), field = p, q, self.field
        scale, quadratic, linear, _ = self._equation
        if x1 == x2:
            slope = field.mul((3 * x1 + 2 * quadratic) * x1 + linear, field.inv(2 * scale * y1))
        else:
            slope = field.mul(y2 - y1, field.inv(x2 - x1))
        x3 = field.reduce(scale * slope * slope - quadratic - x1 - x2)
        return x3, field.reduce(slope * (x1 - x3) - y1)

    def decompress(self, x: int, bit: int) -> int | None:
        """The y whose lowest bit is `bit`, as in SEC 1, or 0. None if no point has this x."""
        if not self.field.is_square(square := self._y_squared(x)):
            return None
        y = self.field.sqrt(square)
        return y if y & 1 == bit else self.field.sub(0, y)

    def _try_random(self, rng: random.Random) -> Element | None:
        x = self.field.random(rng)
        y = self.decompress(x, rng.getrandbits(1))
        return None if y is None else (x, y)

    def _check_equation(self) -> None:
        check_prime_equation(self.field, self.form, self.a, self.b)

    @property
    def _equation(self) -> tuple[int, int, int, int]:
        """The coefficients of y^2, and of x^2, x and 1 on the other side."""
        if self.form is CurveForm.MONTGOMERY:
            return self.b, self.a, 1, 0
        return 1, 0, self.a, self.b

    def _y_squared(self, x: int) -> int:
        scale, quadratic, linear, constant = self._equation
        return self.field.mul(((x + quadratic) * x + linear) * x + constant, self.field.inv(scale))


def check_prime_equation(field: PrimeField, form: CurveForm, a: int, b: int) -> None:
    """Refuse coefficients that are no elements of the field, or that make the curve singular."""
    if not (field.contains(a) and field.contains(b)):
        raise DesignError("a coefficient is not below the prime")
    montgomery = form is CurveForm.MONTGOMERY
    if not field.reduce(b * (a * a - 4) if montgomery else 4 * a**3 + 27 * b * b):
        vanishing = "b (a^2 - 4)" if montgomery else "4 a^3 + 27 b^2"
        raise DesignError(f"the curve is singular, so it defines no group: {vanishing} = 0")
