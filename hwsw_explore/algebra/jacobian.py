"""The divisor classes of y^2 + h y = f in Mumford's form, added by Cantor's algorithm."""

import random
from dataclasses import dataclass
from functools import partial

from hwsw_explore.algebra import binary
from hwsw_explore.algebra import polynomial as poly
from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.curve import Element
from hwsw_explore.algebra.polynomial import Polynomial

# Up to this m, a curve may have too few points to build a class from them.
_FEW_POINTS_DEGREE = 12


@dataclass(frozen=True)
class Jacobian:
    """The divisor class group of a curve, with f monic of degree 2g + 1 and h of degree <= g.

    A class of weight w is (u0, .., u(w-1), v0, .., v(w-1)): u is monic, and its 1 is left out.
    """

    field: BinaryField
    h: Polynomial
    f: Polynomial

    @property
    def genus(self) -> int:
        return poly.degree(self.f) // 2

    def is_singular(self) -> bool:
        # Both partial derivatives vanish where h = 0 and h' y = f'; there y^2 = f.
        mul = partial(poly.mul, self.field)
        dh, df = poly.derivative(self.h), poly.derivative(self.f)
        condition = poly.add(mul(mul(dh, dh), self.f), mul(df, df))
        return poly.extended_gcd(self.field, condition, self.h)[0] != (1,)

    def contains(self, element: Element) -> bool:
        if len(element) % 2 or len(element) > 2 * self.genus:
            return False
        if not all(map(self.field.contains, element)):
            return False
        u, v = _to_mumford(element)
        return not poly.remainder(self.field, self._equation_at(v), u)

    def negate(self, element: Element) -> Element:
        u, v = _to_mumford(element)
        return _from_mumford(u, poly.remainder(self.field, poly.add(v, self.h), u))

    def add(self, p: Element, q: Element) -> Element:
        u, v = self._compose(*_to_mumford(p), *_to_mumford(q))
        while poly.degree(u) > self.genus:
            u = poly.monic(self.field, poly.quotient(self.field, self._equation_at(v), u))
            v = poly.remainder(self.field, poly.add(v, self.h), u)
        return _from_mumford(u, v)

    def try_random(self, rng: random.Random) -> Element | None:
        """A random class of full weight, or None if this try finds none."""
        if self.field.m <= _FEW_POINTS_DEGREE:
            return self._solve_for_v(rng)
        total: Element = ()
        for _ in range(self.genus):
            total = self.add(total, self._random_point(rng))
        return total if len(total) == 2 * self.genus else None

    def _equation_at(self, v: Polynomial) -> Polynomial:
        """The polynomial v^2 + h v + f. A pair (u, v) is on the curve if u divides it."""
        return poly.add(poly.mul(self.field, v, poly.add(v, self.h)), self.f)

    def _compose(
        self, u1: Polynomial, v1: Polynomial, u2: Polynomial, v2: Polynomial
    ) -> tuple[Polynomial, Polynomial]:
        """Cantor's composition step: the semi-reduced sum, whose weight may exceed g."""
        field = self.field
        mul = partial(poly.mul, field)
        shared, e1, e2 = poly.extended_gcd(field, u1, u2)
        opposite, c1, c2 = poly.extended_gcd(field, shared, poly.add(poly.add(v1, v2), self.h))
        u = poly.quotient(field, mul(u1, u2), mul(opposite, opposite))
        chord = poly.add(mul(mul(e1, u1), v2), mul(mul(e2, u2), v1))
        tangent = poly.add(mul(v1, v2), self.f)
        v = poly.quotient(field, poly.add(mul(c1, chord), mul(c2, tangent)), opposite)
        return u, poly.remainder(field, v, u)

    def _random_point(self, rng: random.Random) -> Element:
        field = self.field
        while True:
            x = field.random(rng)
            if not (h := poly.evaluate(field, self.h, x)):
                continue
            # With y = h z, the equation becomes z^2 + z = f / h^2.
            c = field.mul(poly.evaluate(field, self.f, x), field.inv(field.sqr(h)))
            if (z := field.solve_quadratic(c)) is not None:
                return x, field.mul(h, z ^ rng.getrandbits(1))

    def _solve_for_v(self, rng: random.Random) -> Element | None:
        """A class with a random u, or None if that u has no v.

        v^2 + h v is linear in the bits of v, so v is the solution of a linear system.
        """
        field, m, genus = self.field, self.field.m, self.genus
        u = (*(field.random(rng) for _ in range(genus)), 1)

        def unpack(bits: int) -> Polynomial:
            return poly.trim(bits >> (m * i) & ((1 << m) - 1) for i in range(genus))

        def defect(bits: int) -> int:
            rest = poly.remainder(field, self._equation_at(unpack(bits)), u)
            return sum(coefficient << (m * i) for i, coefficient in enumerate(rest))

        # Correcting a random guess makes each of the solutions equally likely.
        guess = rng.getrandbits(genus * m)
        constant = defect(0)
        columns = (defect(1 << bit) ^ constant for bit in range(genus * m))
        correction = binary.solve_linear(columns, defect(guess))
        return None if correction is None else _from_mumford(u, unpack(guess ^ correction))


def _to_mumford(element: Element) -> tuple[Polynomial, Polynomial]:
    weight = len(element) // 2
    return (*element[:weight], 1), poly.trim(element[weight:])


def _from_mumford(u: Polynomial, v: Polynomial) -> Element:
    return u[:-1] + poly.pad(v, poly.degree(u))
