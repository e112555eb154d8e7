"""Polynomials over GF(2^m): tuples of coefficients, low degree first, without trailing zeros."""

from collections.abc import Iterable
from itertools import zip_longest

from hwsw_explore.algebra import binary
from hwsw_explore.algebra.binary_field import BinaryField

Polynomial = tuple[int, ...]


def trim(coefficients: Iterable[int]) -> Polynomial:
    kept = list(coefficients)
    while kept and not kept[-1]:
        kept.pop()
    return tuple(kept)


def pad(p: Polynomial, length: int) -> tuple[int, ...]:
    return p + (0,) * (length - len(p))


def degree(p: Polynomial) -> int:
    """The degree; -1 for zero."""
    return len(p) - 1


def add(p: Polynomial, q: Polynomial) -> Polynomial:
    return trim(a ^ b for a, b in zip_longest(p, q, fillvalue=0))


def mul(field: BinaryField, p: Polynomial, q: Polynomial) -> Polynomial:
    unreduced = [0] * (len(p) + len(q) - 1)
    for i, a in enumerate(p):
        for j, b in enumerate(q):
            unreduced[i + j] ^= binary.multiply(a, b)
    return trim(map(field.reduce, unreduced))


def divide(field: BinaryField, p: Polynomial, divisor: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The quotient and the remainder."""
    scale = field.inv(divisor[-1])
    rest = list(p)
    quotient = []
    for shift in reversed(range(len(p) - degree(divisor))):
        factor = field.mul(rest.pop(), scale)
        quotient.append(factor)
        for i, coefficient in enumerate(divisor[:-1]):
            rest[shift + i] ^= field.mul(factor, coefficient)
    return tuple(reversed(quotient)), trim(rest)


def quotient(field: BinaryField, p: Polynomial, divisor: Polynomial) -> Polynomial:
    return divide(field, p, divisor)[0]


def remainder(field: BinaryField, p: Polynomial, divisor: Polynomial) -> Polynomial:
    return divide(field, p, divisor)[1]


def monic(field: BinaryField, p: Polynomial) -> Polynomial:
    return mul(field, p, (field.inv(p[-1]),))


def extended_gcd(
    field: BinaryField, p: Polynomial, q: Polynomial
) -> tuple[Polynomial, Polynomial, Polynomial]:
    """The monic greatest common divisor d, as (d, s, t) with d = s p + t q."""
    s: Polynomial = (1,)
    t: Polynomial = ()
    next_s, next_t = t, s
    while q:
        factor, rest = divide(field, p, q)
        p, q = q, rest
        s, next_s = next_s, add(s, mul(field, factor, next_s))
        t, next_t = next_t, add(t, mul(field, factor, next_t))
    scale = (field.inv(p[-1]),)
    return mul(field, p, scale), mul(field, s, scale), mul(field, t, scale)


def derivative(p: Polynomial) -> Polynomial:
    return trim(p[i] if i % 2 else 0 for i in range(1, len(p)))


def evaluate(field: BinaryField, p: Polynomial, x: int) -> int:
    value = 0
    for coefficient in reversed(p):
        value = field.mul(value, x) ^ coefficient
    return value
