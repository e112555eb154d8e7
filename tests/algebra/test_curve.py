import pickle
import random
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwsw_explore.algebra import polynomial as poly
from hwsw_explore.algebra.binary_curve import BinaryCurve
from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.jacobian import Jacobian
from hwsw_explore.errors import DesignError
from tests.support import vectors
from tests.support.curves import FAMILIES, fields, random_curve

pytestmark = pytest.mark.slow

GF4 = BinaryField((2, 1, 0))
GF128 = BinaryField((7, 1, 0))


def elements_of_weight(curve, weight):
    candidates = product(range(2**curve.field.m), repeat=2 * weight)
    return set(filter(curve.contains, candidates))


@pytest.mark.parametrize("name", vectors.VECTOR_NAMES)
def test_known_multiples(name):
    curve, multiples = vectors.known_multiples(name)
    assert multiples
    for scalar, expected in multiples:
        assert curve.multiply(scalar, curve.base) == expected


@pytest.mark.parametrize("name", vectors.NON_GENERIC_NAMES)
def test_exceptional_inputs(name):
    curve, additions, multiplications = vectors.non_generic(name)
    assert additions
    for case, left, right, result in additions:
        assert curve.add(left, right) == curve.add(right, left) == result, case
    for case, base, scalar, result in multiplications:
        assert curve.multiply(scalar, base) == result, case


@settings(deadline=None, max_examples=20)
@given(st.sampled_from(FAMILIES), fields(3, 20), st.integers(0, 2**32))
def test_group_axioms(family, field, seed):
    rng = random.Random(seed)
    curve = random_curve(family, field, rng)
    p, q, r = curve.base, curve.random_element(rng), curve.random_element(rng)
    assert len(p) == len(q) == 2 * curve.genus
    assert all(map(curve.contains, (q, curve.add(p, q), curve.negate(p))))
    assert curve.add(curve.add(p, q), r) == curve.add(p, curve.add(r, q))
    assert curve.add(p, curve.negate(p)) == ()
    assert curve.add(curve.multiply(5, p), curve.multiply(-4, p)) == p


def test_chord_and_tangent_agree_with_cantor_on_every_pair():
    curve = BinaryCurve("tiny", BinaryField((4, 1, 0)), (0, 1), (9, 0, 3, 1))
    cantor = Jacobian(curve.field, curve.h, curve.f)
    for p, q in product([(), *elements_of_weight(curve, 1)], repeat=2):
        assert curve.add(p, q) == cantor.add(p, q)


def test_contains_as_many_points_as_pari_counts():
    curve = vectors.non_generic("ec_m7").curve
    assert len(elements_of_weight(curve, 1)) + 1 == curve.order


def test_contains_nothing_malformed():
    curve = vectors.non_generic("ec_m7").curve
    x, y = curve.base
    for element in [(x,), (x, y, x, y), (x ^ curve.field.modulus, y), (x, -y - 1)]:
        assert not curve.contains(element)


def test_random_elements_reach_every_class_of_full_weight():
    rng = random.Random(0)
    curve = random_curve("g2-general", GF4, rng)
    assert {curve.random_element(rng) for _ in range(300)} == elements_of_weight(curve, 2)


def test_a_curve_without_an_element_of_full_weight_is_refused(monkeypatch):
    monkeypatch.setattr(Jacobian, "try_random", lambda self, rng: None)
    with pytest.raises(DesignError, match=r"bare: found no element of weight 1 .* larger field"):
        BinaryCurve("bare", GF4, (0, 1), (1, 0, 0, 1))


def test_the_seeded_base_of_a_tiny_curve_has_a_large_order():
    curve = vectors.non_generic("ec_m7").curve
    multiples = {curve.multiply(k, curve.base) for k in range(curve.order)}
    assert len(multiples) == curve.order
    assert replace(curve, base=()).base == curve.base


def test_singular_means_that_both_partial_derivatives_vanish_at_a_point():
    # With coefficients in GF(2) and h of degree 2 at most, every singular point lies in GF(4).
    def is_singular_point(h, f, x, y):
        hx, fx, dh, df = (poly.evaluate(GF4, p, x) for p in (h, f, *map(poly.derivative, (h, f))))
        return hx == 0 and GF4.sqr(y) == fx and GF4.mul(dh, y) == df

    for bits in product((0, 1), repeat=8):
        h, f = poly.trim(bits[:3]), (*bits[3:], 1)
        points = product(range(4), repeat=2)
        expected = not h or any(is_singular_point(h, f, x, y) for x, y in points)
        assert Jacobian(GF4, h, f).is_singular() == expected


@pytest.mark.parametrize(
    ("h", "f", "message"),
    [
        ((0, 1), (0, 0, 1, 1), "singular"),
        ((0, 1), (5, 3, 0, 0, 0, 1), "singular"),  # f0 = f1^2
        ((), (1, 1, 0, 0, 0, 1), "singular"),
        ((1,), (1, 0, 0, 1), "genus 1 must have the form"),
        ((0, 1), (5, 1, 0, 1), "genus 1 must have the form"),
        ((0, 1), (1, 0, 0, 0, 1), r"degree 2g \+ 1"),
        ((0, 1), (), r"degree 2g \+ 1"),
        ((0, 1), (1,) * 20, "genus g from 1 to 8"),
        ((0, 1), (1, 0, 0, 0, 3, 5), "low degree first"),
        ((0, 0, 0, 1), (1, 0, 0, 0, 0, 1), "h has degree 3"),
        ((0, 1), (128, 0, 1, 1), r"does not fit GF\(2\^7\)"),
    ],
)
def test_refusals(h, f, message):
    with pytest.raises(DesignError, match=f"mine: .*{message}"):
        BinaryCurve("mine", GF128, h, f)


def test_coefficients_include_zeros():
    elliptic = BinaryCurve("e", GF128, (0, 1), (5, 0, 0, 1)).coefficients
    assert elliptic == {"h0": 0, "h1": 1, "f0": 5, "f1": 0, "f2": 0, "a": 0, "b": 5}
    genus_2 = BinaryCurve("c", GF128, (0, 1), (7, 0, 1, 9, 0, 1)).coefficients
    assert genus_2 == {"h0": 0, "h1": 1, "h2": 0, "f0": 7, "f1": 0, "f2": 1, "f3": 9, "f4": 0}


def test_survives_pickling():
    curve, [(scalar, expected), *_] = vectors.known_multiples("g2_f1f0_m81")
    copy = pickle.loads(pickle.dumps(curve))
    assert {copy} == {curve}
    assert copy.multiply(scalar, copy.base) == expected
