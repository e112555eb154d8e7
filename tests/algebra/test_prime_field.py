"""GF(p) against Python's integers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwsw_explore.algebra.catalog import builtin_curves
from hwsw_explore.algebra.integers import evaluate
from hwsw_explore.algebra.prime_field import PrimeField, is_prime
from hwsw_explore.errors import DesignError

CARMICHAEL = [561, 1105, 1729, 41041, 825265, 321197185, 5394826801, 232250619601, 9746347772161]
# The least strong pseudoprimes to all of the first 1, 2, 3, 4, 5, 6, 7, 9, 12 and 13 prime bases.
STRONG_PSEUDOPRIMES = [
    2047,
    1373653,
    25326001,
    3215031751,
    2152302898747,
    3474749660383,
    341550071728321,
    3825123056546413051,
    318665857834031151167461,
    3317044064679887385961981,
]


def test_primality_against_trial_division():
    primes = [n for n in range(2, 3000) if all(n % d for d in range(2, n))]
    assert [n for n in range(-3, 3000) if is_prime(n)] == primes


@pytest.mark.parametrize("number", [*CARMICHAEL, *STRONG_PSEUDOPRIMES, (2**127 - 1) ** 2])
def test_composites_that_pass_weaker_tests_are_refused(number):
    with pytest.raises(DesignError, match="is composite"):
        PrimeField(number)


# From 17 on, these are 1 modulo 8, which takes the whole of Tonelli and Shanks.
@pytest.mark.parametrize("p", [3, 5, 7, 13, 31, 17, 41, 73, 97, 257, 769])
def test_every_root_and_inverse(p):
    field, roots = PrimeField(p), {x * x % p: x for x in reversed(range(p))}
    for a in range(p):
        assert field.is_square(a) == (a in roots)
        if a in roots:
            assert field.sqrt(a) == roots[a]
        else:
            with pytest.raises(ArithmeticError):
                field.sqrt(a)
    assert all(a * field.inv(a) % p == 1 for a in range(1, p))
    with pytest.raises(ZeroDivisionError):
        field.inv(0)


@given(st.sampled_from([2**224 - 2**96 + 1, 2**255 - 19, 2**521 - 1]), st.data())
def test_large_fields(p, data):
    field, (a, b) = PrimeField(p), (data.draw(st.integers(1, p - 1)) for _ in "ab")
    assert field.sqrt(a * a % p) == min(a, p - a)
    assert field.mul(a * b % p, field.inv(b)) == a
    assert field.add(field.sub(a, b), b) == a
    assert field.power(a, p - 1) == 1


def test_a_prime_as_it_is_shown_reads_back():
    for field in {curve.field for curve in builtin_curves() if curve.form != "binary"}:
        assert evaluate(field.modulus_text, "prime") == field.prime
