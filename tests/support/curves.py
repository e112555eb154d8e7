"""Random fields and curves for property tests, and small prime curves."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import count

from hypothesis import strategies as st

from hwsw_explore.algebra.binary import exponents_of
from hwsw_explore.algebra.binary_curve import BinaryCurve
from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.curve_file import curve_from_table, curve_to_toml
from hwsw_explore.algebra.prime_field import PrimeField, is_prime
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

# The prime, form, a and b of tiny curves. A name ends in the prime's bits.
TINY_PRIME_CURVES = {
    "a3-5": (31, "weierstrass", -3, 6),  # prime order, as are the next five
    "a3-8": (251, "weierstrass", -3, 26),
    "a3-13": (8191, "weierstrass", -3, 3),
    "a0-8": (211, "weierstrass", 0, 2),
    "general-7": (97, "weierstrass", 5, 19),
    "general-10": (1021, "weierstrass", 321, 10),
    "even-7": (127, "weierstrass", -3, 3),  # cofactor 2
    "montgomery-8": (251, "montgomery", 38, 1),  # cofactor 4
    "montgomery-13": (8191, "montgomery", 74, 1),  # cofactor 8
}
# Primes of special form. These curves have a seeded base, and no order.
MEDIUM_PRIME_CURVES = {
    "mersenne-61": (2**61 - 1, "weierstrass", -3, 5),
    "solinas-40": (2**40 - 2**32 + 1, "weierstrass", -3, 5),
    "montgomery-48": (2**48 - 59, "montgomery", 486662, 1),
}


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


def next_prime_field(bits):
    """A field whose prime has so many bits, and no special form."""
    return PrimeField(next(filter(is_prime, count((5 << bits) // 7))))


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


def koblitz_curve(field, a):
    return BinaryCurve(f"koblitz-{a}-{field.m}", field, (0, 1), (1, 0, a, 1))


def all_points(prime, form, a, b):
    """Every point but the identity, by trying each x and y."""
    roots = defaultdict(list)
    for y in range(prime):
        roots[(b if form == "montgomery" else 1) * y * y % prime].append(y)
    if form == "montgomery":
        return [(x, y) for x in range(prime) for y in roots[(x**3 + a * x * x + x) % prime]]
    return [(x, y) for x in range(prime) for y in roots[(x**3 + a * x + b) % prime]]


@cache
def prime_curve(name):
    """One of TINY_PRIME_CURVES, with a base of prime order, or of MEDIUM_PRIME_CURVES."""
    equation = (TINY_PRIME_CURVES | MEDIUM_PRIME_CURVES)[name]
    table = dict(zip(("prime", "form", "a", "b"), equation, strict=True))
    curve = curve_from_table(table, name)
    if name in MEDIUM_PRIME_CURVES:
        return curve
    points = all_points(*equation)
    size = len(points) + 1
    order = size // (cofactor := size & -size)
    base = next(p for p in points if all(p) and not curve.multiply(order, p))
    return curve_from_table(table | {"base": base, "order": order, "cofactor": cofactor}, name)


def write_prime_curve(folder, name):
    """Write `prime_curve(name)` as a curve file, and return its path as a string."""
    path = folder / f"{name}.toml"
    path.write_text(curve_to_toml(prime_curve(name)))
    return str(path)


#: The order of "long-8" is a bit longer than its prime. The numbers are a Koblitz curve's a and m.
TINY_GROUPS = ("long-8", "general-7", "even-7", "koblitz-1-7", "koblitz-0-7", "koblitz-1-9")


@cache
def tiny_group(name):
    """A curve with a base of prime order, and its cofactor, found by counting points."""
    if name == "long-8":
        curve = curve_from_table({"prime": 251, "a": -3, "b": 63}, name)
        return replace(
            curve,
            order=len(all_points(251, "weierstrass", -3, 63)) + 1,
            cofactor=1,
            free_base=False,
        )
    if not name.startswith("koblitz"):
        return prime_curve(name)
    a, m = map(int, name.split("-")[1:])
    curve = koblitz_curve(next_field(m), a)
    size = 2 + 2 * sum(curve.decompress(x, 0) is not None for x in range(1, 1 << m))
    order = max(each for each in range(2, size) if size % each == 0 and is_prime(each))
    multiples = (curve.multiply(size // order, point) for point in curve.seeded_elements(9))
    return replace(curve, base=next(filter(None, multiples)), order=order, cofactor=size // order)
