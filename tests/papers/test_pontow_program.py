"""Our programs in Pontow's instructions, run on a model of his machine."""

import random
from collections import Counter

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.evaluation.build import build
from hwsw_explore.papers.bench import Bench
from hwsw_explore.papers.pontow_program import (
    AssemblyLine,
    AssemblyProgram,
    Mnemonic,
    execute,
    translate,
)

BENCH = Bench("pontow2004", None, (), {}, firmware=False, simulate=False)
#: The power of Z that divides each coordinate.
WEIGHTS = {"ecc": (1, 2), "hecc": (1, 1, 1, 1)}


def built(curve, fewest=False):
    design = f"{curve}-type4-d4"
    limit = {"max_registers": BENCH.fewest_registers(design)} if fewest else {}
    return BENCH.built(design, **limit)


def run(design, scalar, point):
    program = design.recipe.program
    values = design.constants | dict(zip(program.inputs, point, strict=True))
    registers = execute(translate(design), design.resolved.curve.field, scalar, values)
    return [registers[name] for name in program.outputs]


@pytest.mark.parametrize("fewest", [False, True])
@pytest.mark.parametrize("name", WEIGHTS)
def test_the_translation_multiplies_as_the_group_law_does(name, fewest):
    design, rng = built(name, fewest), random.Random(4)
    curve, bits = design.resolved.curve, design.resolved.design.scalar_bits
    field, top = curve.field, 1 << bits - 1
    for scalar in (1, 2, 3, 0b101101, top, 2 * top - 1, top | rng.getrandbits(bits - 1)):
        point = curve.random_element(rng)
        *coordinates, z = run(design, scalar, point)
        affine = tuple(
            field.mul(each, field.power(field.inv(z), weight))
            for each, weight in zip(coordinates, WEIGHTS[name], strict=True)
        )
        assert affine == curve.multiply(scalar, point)


@pytest.mark.parametrize("name", WEIGHTS)
def test_the_scalar_zero_ends_with_the_identity(name):
    design = built(name)
    assert run(design, 0, design.resolved.curve.base)[-1] == 0


@pytest.mark.parametrize(
    ("name", "table_7_9", "coordinates"), [("ecc", (15, 9, 12), 3), ("hecc", (69, 11, 51), 5)]
)
def test_the_instructions_are_his_operations_and_a_move_for_each_coordinate(
    name, table_7_9, coordinates
):
    counts = Counter(line.mnemonic for line in translate(built(name)).lines)
    assert (counts["mul"], counts["sqr"], counts["add"]) == table_7_9
    assert counts["moveReg"] == coordinates


def test_only_the_elliptic_curves_scalar_is_in_the_ram():
    assert [len(translate(built(name)).lines[0].operands) for name in WEIGHTS] == [1, 0]


def test_set_zero_clears_its_register_and_wrong_operands_are_refused():
    def after(line):
        program = AssemblyProgram((line, AssemblyLine(Mnemonic.END)), {"x": 0, "y": 1}, 2, 3)
        return execute(program, BinaryField((3, 1, 0)), 0, {"x": 5, "y": 6})

    assert after(AssemblyLine(Mnemonic.SET_ZERO, (1,))) == {"x": 5, "y": 0}
    with pytest.raises(hx.DesignError, match=r"mul\(0,1\) has the wrong operands"):
        after(AssemblyLine(Mnemonic.MUL, (0, 1)))


@pytest.mark.parametrize(
    ("knobs", "message"),
    [
        ({"method": "naf"}, "method=binary"),
        ({"issue": "overlapped"}, "issue=blocking"),
        ({"constants": "fixed"}, "no instruction for mul"),
        ({"output": "affine", "inverters": 1}, "no instruction for inv"),
    ],
)
def test_what_his_machine_cannot_run_is_refused(knobs, message):
    with pytest.raises(hx.DesignError, match=message):
        translate(build(hx.Design(preset="pontow2004/ecc-type4-d4", **knobs)))
