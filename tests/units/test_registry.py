"""Units by name, and what a user is told when the parameters do not fit."""

import pytest

from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.registry import INVERTER_KINDS, make_unit, takes
from tests.support.designs import BINARY_MULTIPLIERS
from tests.units.bench import GF83

KINDS = [*BINARY_MULTIPLIERS, *INVERTER_KINDS]


def make(kind, divides=False, **sizes):
    return make_unit(kind, GF83, divides, **{"digit": 4, "inverter_digit": 4, "stages": 1} | sizes)


@pytest.mark.parametrize(
    ("kind", "taken"),
    [("lsd", False), ("umi1", True), ("umi2", False), ("left-shift", True), ("two-step", False)],
)
def test_the_inverter_digit_makes_another_unit_only_where_it_is_taken(kind, taken):
    assert takes(kind, "inverter_digit") == taken
    assert (make(kind, inverter_digit=2) != make(kind, inverter_digit=3)) == taken


def test_kinds_with_equal_parameters_are_different_units():
    assert len(set(map(make, KINDS))) == len(KINDS)


@pytest.mark.parametrize("kind", INVERTER_KINDS)
def test_an_inverter_offers_no_division_unasked(kind):
    assert make(kind).operations == (Kind.INV,)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if takes(kind, "digit")])
@pytest.mark.parametrize("digit", [0, 84])
def test_digit_out_of_range(kind, digit):
    with pytest.raises(InfeasibleError) as error:
        make(kind, digit=digit)
    assert str(error.value) == f"digit={digit} does not fit GF(2^83). Accepted: 1 to 83"


@pytest.mark.parametrize("kind", ["umi1", "left-shift", "right-shift"])
@pytest.mark.parametrize("size", [None, 0, 166])
def test_inverter_digit_out_of_range(kind, size):
    with pytest.raises(InfeasibleError) as error:
        make(kind, inverter_digit=size)
    assert str(error.value) == f"inverter_digit={size} does not fit GF(2^83). Accepted: 1 to 165"


def test_an_inverter_that_cannot_divide_names_those_that_can():
    with pytest.raises(InfeasibleError, match="inverter_kind='right-shift' cannot divide") as error:
        make("right-shift", divides=True)
    named = str(error.value).rpartition(": ")[2].split(", ")
    assert {"left-shift", "two-step"} <= set(named)
    assert all(Kind.DIV in make(kind, divides=True).operations for kind in named)
