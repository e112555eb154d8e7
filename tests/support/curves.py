"""Random fields and curves for property tests."""

from functools import cache

from hypothesis import strategies as st

from hwsw_explore.algebra.binary import exponents_of
from hwsw_explore.algebra.binary_curve import BinaryCurve
from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.errors import DesignError

ANY = None

# h and f of each family, low degree first.
SHAPES = {
    "ec": ((0, 1), (ANY, 0, ANY, 1)),
    "g2-f1f0": ((0, 1), (ANY, ANY, 0, 0, 0, 1)),
    "g2-f3f0": ((0, 1), (ANY, 0, 1, ANY, 0, 1)),
    "g2-hx": ((0, 1), (ANY, ANY, ANY, ANY, 0, 1)),
    "g2-general": ((ANY,) * 3, (ANY,) * 5 + (1,)),
    "g3-h1": ((1,), (ANY,) * 6 + (0, 1)),
    "g3-general": ((ANY,) * 4, (ANY,) * 7 + (1,)),
}
FAMILIES = tuple(SHAPES)


@st.composite
def fields(draw, min_m=2, max_m=16):
    """Any field of these degrees, dense polynomials too. It shrinks towards sparse ones."""
    m = draw(st.integers(min_m, max_m))
    return next_field(m, draw(st.integers(0, 2 ** (m - 1) - 1)))


@cache
def next_field(m, middle_terms=0):
    """The first field from x^m + x * middle_terms + 1 on, wrapping round."""
    while True:
        try:
            return BinaryField(exponents_of(1 << m | middle_terms << 1 | 1))
        except DesignError:
            middle_terms = (middle_terms + 1) % 2 ** (m - 1)


def random_curve(family, field, rng):
    """A non-singular curve of one of FAMILIES, with a base of full weight."""
    for _ in range(200):
        h, f = (
            tuple(field.random(rng) if fixed is ANY else fixed for fixed in shape)
            for shape in SHAPES[family]
        )
        try:
            return BinaryCurve(f"random-{family}-{field.m}", field, h, f)
        except DesignError:
            continue
    raise AssertionError(f"found no {family} curve over {field}")
