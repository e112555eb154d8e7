import pickle
import random
from collections import Counter
from contextlib import suppress

import galois
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwsw_explore.algebra.binary import exponents_of
from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.errors import DesignError
from tests.support.curves import fields, next_field

AES = BinaryField((8, 4, 3, 1, 0))
FIELDS = [
    BinaryField((2, 1, 0)),
    AES,
    BinaryField((7, 6, 0)),
    BinaryField((163, 7, 6, 3, 0)),
    BinaryField((239, 158, 0)),
    BinaryField((571, 10, 5, 2, 0)),
    BinaryField(tuple(range(100, -1, -1))),
    next_field(83, random.Random(1).getrandbits(82)),
]


def label(field):
    return f"m{field.m}-{len(field.exponents)}terms"


@pytest.mark.parametrize("field", FIELDS, ids=label)
def test_arithmetic_agrees_with_galois(field):
    gf = galois.GF(
        2,
        field.m,
        irreducible_poly=field.modulus,
        primitive_element=2,
        verify=False,
        compile="python-calculate",
    )
    rng = random.Random(field.m)
    values = [0, 1, 2**field.m - 1, *(field.random(rng) for _ in range(5))]
    for a in values:
        assert field.sqr(a) == int(gf(a) * gf(a))
        assert gf(field.sqrt(a)) * gf(field.sqrt(a)) == gf(a)
        if a:
            assert gf(field.inv(a)) * gf(a) == 1
        for b in values:
            assert field.add(a, b) == int(gf(a) + gf(b))
            assert field.mul(a, b) == int(gf(a) * gf(b))


def test_product_from_the_aes_standard():
    assert AES.mul(0x57, 0x83) == 0xC1


@pytest.mark.parametrize("field", FIELDS, ids=label)
def test_reduce_takes_any_degree(field):
    rng = random.Random(0)
    for bits in (1, field.m, field.m + 1, field.m + 8, field.m + 9, 5 * field.m):
        value = rng.getrandbits(bits) | 1 << (bits - 1)
        expected = galois.Poly.Int(value) % galois.Poly.Int(field.modulus)
        assert field.reduce(value) == int(expected)


@settings(deadline=None, max_examples=50)
@given(fields(2, 40), st.data())
def test_trace_decides_whether_a_quadratic_has_roots(field, data):
    c = data.draw(st.integers(0, 2**field.m - 1))
    sum_of_conjugates, conjugate = 0, c
    for _ in range(field.m):
        sum_of_conjugates, conjugate = sum_of_conjugates ^ conjugate, field.sqr(conjugate)
    assert field.trace(c) == sum_of_conjugates
    root = field.solve_quadratic(c)
    if sum_of_conjugates:
        assert root is None
    else:
        assert field.sqr(root) ^ root == c


def test_accepts_as_many_polynomials_as_gauss_counts():
    accepted = Counter()
    for modulus in range(2**2, 2**11):
        with suppress(DesignError):
            accepted[BinaryField(exponents_of(modulus)).m] += 1
    # OEIS A001037.
    assert [accepted[m] for m in range(2, 11)] == [1, 2, 3, 6, 9, 18, 30, 56, 99]


def test_largest_field():
    field = BinaryField((2048, 19, 14, 13, 0))
    a = field.random(random.Random(0))
    assert field.mul(a, field.inv(a)) == 1


@pytest.mark.parametrize(
    ("exponents", "message"),
    [
        ((4, 2, 0), r"x\^4 \+ x\^2 \+ 1 is reducible"),
        ((163, 7, 6, 3), "reducible"),
        ((163,), "reducible"),
        ((1, 0), "degree must be 2 to 2048, not 1"),
        ((10**12, 1, 0), "degree must be 2 to 2048"),
        ((0, 1, 7), "descending"),
        ((7, 1, 1, 0), "distinct"),
        ((7, 1, -1), "not negative"),
        ((), "exponents"),
    ],
)
def test_refusals(exponents, message):
    with pytest.raises(DesignError, match=message):
        BinaryField(exponents)


def test_zero_has_no_inverse():
    with pytest.raises(ZeroDivisionError):
        AES.inv(0)


def test_a_negative_number_is_refused_and_does_not_loop():
    with pytest.raises(ValueError, match="negative"):
        AES.reduce(-1)


def test_random_covers_the_field():
    field, rng = BinaryField((2, 1, 0)), random.Random(0)
    assert {field.random(rng) for _ in range(100)} == {0, 1, 2, 3}
    assert {field.random(rng, nonzero=True) for _ in range(100)} == {1, 2, 3}


def test_survives_pickling():
    copy = pickle.loads(pickle.dumps(AES))
    assert {copy} == {AES}
    assert copy.mul(0x57, 0x83) == 0xC1
