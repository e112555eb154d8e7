import random
import re
from dataclasses import replace

import pytest

from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.algorithms.catalog import builtin_names, load_formulas
from hwsw_explore.algorithms.formula_check import (
    FormulaChecker,
    random_family_member,
    validate,
    validate_family,
)
from hwsw_explore.algorithms.formula_file import parse_formulas
from hwsw_explore.algorithms.formula_set import Role
from hwsw_explore.errors import FormulaError, InfeasibleError
from hwsw_explore.files.text import DATA
from hwsw_explore.ir.graph import ONE, Kind
from hwsw_explore.ir.interpreter import run_block
from tests.support.curves import next_field

pytestmark = pytest.mark.slow

B163 = load_curve("B-163")


def edited(name, *edits):
    text = (DATA / "formulas" / f"{name}.txt").read_text()
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return parse_formulas(text, "mine.txt", load_formulas)


def damaged(formula, index):
    """The formula with one sum turned into a product, or one other operation fed a 1."""
    ops = list(formula.block.ops)
    op = ops[index]
    change = {"kind": Kind.MUL} if op.kind == Kind.ADD else {"operands": (ONE, *op.operands[1:])}
    ops[index] = replace(op, **change)
    return replace(formula, block=replace(formula.block, ops=tuple(ops)))


@pytest.mark.parametrize("name", builtin_names())
def test_a_built_in_set_is_right_and_damage_to_it_is_noticed(name):
    formulas, rng = load_formulas(name), random.Random(name)
    if formulas.form == "binary":
        *fields, medium = map(next_field, (5, 8, 163, 32))
    else:
        *fields, medium = map(PrimeField, (31, 251, 2**255 - 19, 2**31 - 1))
    for field in fields:
        validate(formulas, random_family_member(formulas, field, rng))
    checker = FormulaChecker(formulas, random_family_member(formulas, medium, rng))
    for formula in formulas.formulas:
        size = len(formula.block.ops)
        for index in rng.sample(range(size), min(size, 20)):
            with pytest.raises(FormulaError, match=formula.role):
                checker.check(damaged(formula, index))


def test_the_counterexample_names_the_output_and_can_be_replayed():
    formulas = edited("lopez-dahab", ("Y1^2 + T", "Y1 + T"))
    with pytest.raises(FormulaError, match=r"double of .*'mine.txt' .* in Y3, on B-163") as raised:
        validate(formulas, B163)
    text = str(raised.value)
    values = {name: int(value, 16) for name, value in re.findall(r"(\w+) = (0x\w+)", text)}
    should_be = int(re.search(r"should be (0x\w+)", text)[1], 16)
    for each, y3 in ((formulas, values["Y3"]), (load_formulas("lopez-dahab"), should_be)):
        assert run_block(B163.field, each.by_role[Role.DOUBLE].block, values, values)["Y3"] == y3


@pytest.mark.parametrize("m", [4, 163])
@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("lopez-dahab", ("T = b*ZZ^2", "T = b"), "double .* in X3, Y3"),
        ("lopez-dahab", ("Y = y\n", "Y = x + y\n"), "from_affine .* in Y,"),
        ("lopez-dahab", ("Y*i^2", "Y*i"), "to_affine .* in y,"),
        ("lopez-dahab", ("Z3 = C^2", "Z3 = C + C"), "mixed_add .* no result .* returns Z = 0"),
        ("ec-affine", ("1/dx", "1/(dx + dx)"), "add .* no result .* inverts zero"),
        ("montgomery-ladder", ("n*i + y", "n*i + y + xq"), "ladder_recover .* in yq,"),
        ("g2-fan", (", f1 = 0", ""), "double .* in R6,"),
    ],
)
def test_wrong_formulae_are_refused(name, edit, message, m):
    with pytest.raises(FormulaError, match=message):
        validate_family(edited(name, edit), next_field(m))


def test_an_extended_coordinate_must_be_consistent_even_if_nothing_reads_it():
    def extended(last):
        return edited(
            "lopez-dahab",
            ("y*Z^2, Z", "y*Z^2, Z, W = Z^2"),
            *((f"Y{n}, Z{n})", f"Y{n}, Z{n}, W{n})") for n in ("", "1", "3")),
            ("Z = 1", "Z = 1; W = 1"),
            ("Z3 = XX*ZZ", "Z3 = XX*ZZ; W3 = Z3^2"),
            ("Z3 = C^2", f"Z3 = C^2; W3 = {last}"),
        )

    validate(extended("Z3^2"), B163)
    with pytest.raises(FormulaError, match=r"mixed_add .* in W3,"):
        validate(extended("Z3"), B163)


def test_an_undeclared_condition_passes_on_its_curve_but_not_on_the_family():
    formulas = edited("lopez-dahab", ("a*Z3", "Z3"))
    validate(formulas, B163)
    with pytest.raises(FormulaError, match="a random curve"):
        validate_family(formulas, B163.field)
    validate_family(replace(formulas, requires=(("a", 1),)), B163.field)


def test_groups_of_a_few_elements_do_not_condemn_a_family():
    assert validate_family(load_formulas("lopez-dahab"), next_field(2)) is None


def test_a_set_for_other_curves_is_infeasible_and_not_wrong():
    with pytest.raises(InfeasibleError, match="genus 2"):
        validate(load_formulas("g2-fan"), B163)
    with pytest.raises(InfeasibleError, match="found no curve"):
        validate_family(replace(load_formulas("ec-affine"), requires=(("b", 0),)), next_field(8))
