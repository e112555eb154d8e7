import random
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algebra.radix import Radix, window_digits
from hwsw_explore.algorithms.methods import MAX_WINDOW_BITS, METHODS
from hwsw_explore.algorithms.methods.base import recoder_of
from hwsw_explore.algorithms.methods.naf import Naf
from hwsw_explore.algorithms.methods.tau_naf import TauNaf
from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.figures import digits_timeline, scalar_timeline
from hwsw_explore.ir.flow import Digit
from tests.support.curves import koblitz_curve, next_field
from tests.support.designs import widths
from tests.support.digits import non_adjacent_form

WIDTHS = st.integers(2, MAX_WINDOW_BITS)


@given(st.integers(0, 2**70 - 1), st.integers(3, MAX_WINDOW_BITS))
def test_the_naf_is_the_textbooks(scalar, width):
    recoder = recoder_of(Naf(scalar_bits=70, window_bits=width))
    assert recoder.signed_digits(scalar) == non_adjacent_form(scalar, width)


@given(st.integers(1, 2**70 - 1))
def test_the_narrowest_naf_has_the_digits_of_the_first_release(scalar):
    digits, sign = [], 1
    for value in non_adjacent_form(scalar)[1:]:
        digits.append(Digit(1, int(value != sign)) if value else Digit())
        sign = value or sign
    assert Naf(scalar_bits=70).recode(scalar) == (*digits, Digit())


# Hankerson, Menezes and Vanstone 2004, tables 3.9 and 3.10, for a = 0 and for a = 1.
@pytest.mark.parametrize(
    ("mu", "numbers"),
    [
        (-1, [(1, 0), (-3, -1), (-1, -1), (1, -1), (-3, -2), (-1, -2), (1, -2), (1, 3)]),
        (1, [(1, 0), (-3, 1), (-1, 1), (1, 1), (-3, 2), (-1, 2), (1, 2), (1, -3)]),
    ],
)
def test_the_digits_of_width_5_in_radix_tau(mu, numbers):
    assert [window_digits(Radix(mu), 5)[u] for u in range(1, 16, 2)] == numbers


def frobenius_sum(curve, mu, digits, width, point):
    """The digits applied to a point by the group law and by squaring."""

    def tau(p):
        return tuple(map(curve.field.sqr, p))

    total = ()
    for digit in digits:
        a, b = window_digits(Radix(mu), width)[digit] if digit else (0, 0)
        term = curve.add(curve.multiply(a, point), curve.multiply(b, tau(point)))
        total = curve.add(tau(total), term)
    return total


@given(st.integers(0, 1), st.sampled_from([7, 12, 19]), WIDTHS, st.integers(1, 40), st.data())
def test_the_tau_naf_multiplies_any_point_of_the_curve(a, m, width, bits, data):
    """Whatever the scalar's length, and outside the subgroup too."""
    curve, scalar = koblitz_curve(next_field(m), a), data.draw(st.integers(0, 2**bits - 1))
    point = curve.random_element(random.Random(scalar))
    method = TauNaf(scalar_bits=bits, window_bits=width, curve=curve)
    digits = recoder_of(method).signed_digits(scalar)
    assert frobenius_sum(curve, 2 * a - 1, digits, width, point) == curve.multiply(scalar, point)
    assert all(sum(map(bool, digits[at : at + width])) <= 1 for at in range(len(digits)))


@pytest.mark.parametrize(("name", "width"), [("K-163", 2), ("K-163", 5), ("K-233", 2)])
def test_the_reduced_tau_naf_is_as_long_and_as_sparse_as_solinas_says(name, width):
    curve, rng = load_curve(name), random.Random(0)
    m, bits = curve.field.bits, curve.order.bit_length()
    recoder = recoder_of(TauNaf(scalar_bits=bits, window_bits=width, curve=curve))
    forms = [recoder.signed_digits(rng.getrandbits(bits)) for _ in range(100)]
    assert max(map(len, forms)) <= m + 7
    assert mean(sum(map(bool, each)) for each in forms) == pytest.approx(m / (width + 1), abs=1.5)


@pytest.mark.parametrize("bits", [1, 2, 3, 8, 9])
@pytest.mark.parametrize(
    ("method", "width"), [(name, each) for name in METHODS for each in widths(name, 3)]
)
def test_no_scalar_is_slower_or_longer_than_the_slowest_digits(method, width, bits):
    curve = koblitz_curve(next_field(11), 1)
    design = hx.Design(curve=curve, method=method, window_bits=width, scalar_bits=bits, inverters=1)
    built, scalars = build(design), range(1 << bits)
    bounds = digits_timeline(built, built.method.slowest_digits()).total
    slowest = max(scalar_timeline(built, k).total for k in scalars)
    longest = max(len(built.method.recode(k)) for k in scalars)
    assert slowest <= bounds
    assert longest <= built.system.scalars.max_digits
    if method != "tnaf" and (method != "naf" or bits >= width):  # there they are only bounds
        assert (slowest, longest) == (bounds, built.system.scalars.max_digits)


@pytest.mark.parametrize("value", [2, 129, 0.5, None, "1"])
def test_a_digit_that_no_table_holds_is_refused(value):
    with pytest.raises(hx.DesignError, match=r"gives the digit .* Accepted: 0, and the odd"):
        Recoder.signed(lambda state, seen: (value, state), bits=8, lookahead=1)


def test_a_recoder_without_end_is_refused():
    with pytest.raises(hx.DesignError, match="the recoder is too large: it sees 2 bits"):
        Recoder.signed(lambda state, seen: (0, state + 1), bits=8, lookahead=1)
