"""Units by name, and what a user is told when the parameters do not fit."""

import pytest

from hwsw_explore.errors import DesignError, InfeasibleError
from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.registry import (
    INVERTER_KINDS,
    MULTIPLIER_KINDS,
    make_inverter,
    make_multiplier,
    multiplier_takes,
    takes_inverter_digit,
)
from tests.units.bench import GF83


def test_kinds_that_take_an_inverter_digit():
    kinds = [kind for kind in (*MULTIPLIER_KINDS, *INVERTER_KINDS) if takes_inverter_digit(kind)]
    assert kinds == ["umi1", "left-shift", "right-shift"]


def test_a_knob_that_does_not_apply_makes_no_other_unit():
    assert len({make_multiplier("lsd", GF83, 4, None), make_multiplier("lsd", GF83, 4, 3)}) == 1
    assert make_inverter("two-step", GF83, None, True) == make_inverter("two-step", GF83, 3, True)


def test_kinds_with_equal_parameters_are_different_units():
    assert len({make_multiplier(kind, GF83, 4, 4) for kind in MULTIPLIER_KINDS}) == len(
        MULTIPLIER_KINDS
    )


@pytest.mark.parametrize("kind", INVERTER_KINDS)
def test_an_inverter_offers_no_division_unasked(kind):
    assert make_inverter(kind, GF83, 1, divides=False).operations == (Kind.INV,)


@pytest.mark.parametrize("kind", [k for k in MULTIPLIER_KINDS if multiplier_takes(k, "digit")])
@pytest.mark.parametrize("digit", [0, 84])
def test_digit_out_of_range(kind, digit):
    with pytest.raises(InfeasibleError) as error:
        make_multiplier(kind, GF83, digit, 1)
    assert str(error.value) == f"digit={digit} does not fit GF(2^83). Accepted: 1 to 83"


@pytest.mark.parametrize(
    "make",
    [
        lambda size: make_multiplier("umi1", GF83, 4, size),
        lambda size: make_inverter("left-shift", GF83, size, divides=False),
        lambda size: make_inverter("right-shift", GF83, size, divides=False),
    ],
)
@pytest.mark.parametrize("size", [None, 0, 166])
def test_inverter_digit_out_of_range(make, size):
    with pytest.raises(InfeasibleError) as error:
        make(size)
    assert str(error.value) == f"inverter_digit={size} does not fit GF(2^83). Accepted: 1 to 165"


def test_the_right_shift_inverter_names_the_kinds_that_divide():
    with pytest.raises(InfeasibleError, match="inverter_kind='right-shift' cannot divide") as error:
        make_inverter("right-shift", GF83, 1, divides=True)
    named = str(error.value).rpartition(": ")[2].split(", ")
    assert named == [kind for kind in INVERTER_KINDS if kind != "right-shift"]
    assert all(Kind.DIV in make_inverter(kind, GF83, 1, divides=True).operations for kind in named)


def test_unknown_kinds():
    with pytest.raises(DesignError, match=r"unknown multiplier_kind 'lsb'\. Did you mean 'lsd'"):
        make_multiplier("lsb", GF83, 4, None)
    with pytest.raises(DesignError, match=r"unknown inverter_kind 'lsd'.*Accepted: left-shift"):
        make_inverter("lsd", GF83, 4, divides=False)
