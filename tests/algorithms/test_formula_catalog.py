import random
from dataclasses import replace

import pytest

from hwsw_explore.algebra.binary_curve import BinaryCurve
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algorithms.catalog import (
    builtin_formulas,
    default_formulas,
    is_builtin,
    load_formulas,
)
from hwsw_explore.algorithms.formula_set import Role, check_holds_for, coefficient_names
from hwsw_explore.algorithms.summary import Counts, critical_path, summarize
from hwsw_explore.errors import DesignError, InfeasibleError
from tests.support.curves import next_field, random_curve


def counts(name, role):
    return next(each.counts for each in summarize(load_formulas(name)) if each.role == role)


def test_names_ignore_case_and_separators():
    formulas = load_formulas("Lopez_Dahab")
    assert formulas.name == "lopez-dahab"
    assert load_formulas(formulas) is formulas is load_formulas("lopez-dahab")
    assert formulas.by_role[Role.DOUBLE].block.ops[0].origin.file == "lopez-dahab.txt"


@pytest.mark.parametrize(
    ("spec", "message"),
    [("g2-fann", "Did you mean 'g2-fan'"), ("no/such.txt", "cannot read"), (7, "must be a name")],
)
def test_an_unknown_set_is_refused(spec, message):
    with pytest.raises(DesignError, match=message):
        load_formulas(spec)


def test_a_set_is_built_in_by_content_and_not_by_name():
    assert all(map(is_builtin, builtin_formulas()))
    assert not is_builtin(replace(load_formulas("g2-fan"), requires=()))


@pytest.mark.parametrize(
    ("family", "name"),
    [
        ("ec", "montgomery-ladder"),
        ("g2-f3f0", "g2-fan"),
        ("g2-f1f0", "g2-f1f0-affine"),
        ("g2-hx", "g2-hx-affine"),
        ("g2-general", "g2-general-affine"),
        ("g3-h1", "g3-h1-affine"),
        ("g3-general", "g3-general-affine"),
    ],
)
def test_the_default_is_the_cheapest_set_that_holds(family, name):
    curve = random_curve(family, next_field(31), random.Random(0))
    assert default_formulas(curve).name == name
    assert set(coefficient_names(curve.genus)) == set(curve.coefficients)


def test_the_default_meets_the_callers_needs():
    curve = load_curve("B-163")
    assert default_formulas(curve, lambda each: Role.DOUBLE in each.by_role).name == "lopez-dahab"
    with pytest.raises(InfeasibleError, match="montgomery-ladder, lopez-dahab, ec-affine"):
        default_formulas(curve, lambda each: False)


def test_genus_4_has_no_default():
    with pytest.raises(InfeasibleError, match=r"no built-in formulas .* genus 4"):
        default_formulas(BinaryCurve("g4", next_field(11), (1,), (1, *[0] * 8, 1)))


@pytest.mark.parametrize(
    ("curve", "message"),
    [("B-163", "for genus 2, but the curve has genus 1"), ("g2-f1f0-83", "need f1 = 0, but")],
)
def test_the_failing_condition_is_named(curve, message):
    with pytest.raises(InfeasibleError, match=message):
        check_holds_for(load_formulas("g2-fan"), load_curve(curve))


@pytest.mark.parametrize(
    ("name", "role", "published"),
    [
        ("lopez-dahab", Role.DOUBLE, "5M + 5S + 4A"),
        ("lopez-dahab", Role.MIXED_ADD, "10M + 4S + 8A"),
        ("g2-f1f0-projective", Role.DOUBLE, "31M + 6S + 21A"),
        ("g2-f1f0-projective", Role.MIXED_ADD, "38M + 5S + 30A"),
    ],
)
def test_counts_equal_table_7_9_of_pontow_2004(name, role, published):
    assert str(counts(name, role)) == published


@pytest.mark.parametrize("name", ["g2-fan", "g2-f1f0-affine"])
def test_counts_equal_the_lange_stevens_row_of_fan_2011(name):
    assert counts(name, Role.ADD)[:3] == (1, 21, 3)
    assert counts(name, Role.DOUBLE)[:3] == (1, 5, 6)


def test_counts_equal_those_of_wollinger_2004():
    for role, products in ((Role.DOUBLE, 15), (Role.ADD, 24)):
        found = counts("g2-f1f0-affine-15", role)
        assert (found.inversions, found.multiplications + found.squarings) == (1, products)


def test_the_critical_path_weighs_products_above_squares():
    # X1*Z2, a sum, its square, the product by x, and a sum.
    step = load_formulas("montgomery-ladder").by_role[Role.LADDER_STEP]
    assert critical_path(step.block) == Counts(0, 2, 1, 2)
    assert [each.role for each in summarize(load_formulas("ec-affine"))] == ["double", "add"]
