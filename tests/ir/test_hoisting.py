import re
from itertools import product

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.binary_curve import BinaryCurve
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algorithms.catalog import load_formulas
from hwsw_explore.algorithms.formula_file import parse_formulas
from hwsw_explore.algorithms.formula_set import constant_values
from hwsw_explore.algorithms.methods import METHODS, make_method
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic
from hwsw_explore.algorithms.methods.base import Output
from hwsw_explore.evaluation.build import build
from hwsw_explore.files.text import DATA
from hwsw_explore.ir.graph import Kind
from hwsw_explore.ir.interpreter import run_program
from hwsw_explore.ir.passes.hoisting import hoist_invariants
from tests.support.curves import next_field

# 0x2b times the generator of B-163, by OpenSSL.
MULTIPLE = (0x35C72BFDF913B8EF053844BA52811756FD9622EEF, 0xAAA3947EC8AAA9C633087C941AD7E3528575B761)
LEFT_TO_RIGHT = ("window", "naf", "binary")


def parsed(text):
    return parse_formulas(text, "f.txt", load_formulas)


def with_detour(name, role, detour):
    """A built-in set in which one formula starts by computing its own arguments the long way."""
    text = (DATA / "formulas" / f"{name}.txt").read_text(encoding="utf-8")
    return parsed(re.sub(rf"(?m)^{role} .*", rf"\g<0>\n{detour}", text))


LAMBDA = load_formulas("lambda-projective")
THROUGH_X = with_detour("lopez-dahab", "mixed_add", "y2 = y2/x2*x2")
DETOURS = {
    "lambda": LAMBDA,
    "a guard that the prologue lacks": THROUGH_X,
    "a guard for each sign": with_detour("lopez-dahab", "mixed_add", "x2 = x2*y2/y2"),
    "a guard on a product": with_detour("lopez-dahab", "mixed_add", "t = x2*y2 + 1; y2 = y2*t/t"),
    "only a guard's worth": with_detour("lopez-dahab", "mixed_add", "X1 = X1*(y2/y2)"),
    "constants": with_detour("lopez-dahab", "double", "b = b*b/b"),
    "a general addition": with_detour("ec-affine", "add", "y2 = y2^3/y2^2"),
    "a ladder": with_detour("montgomery-ladder", "ladder_step", "x = x^3/x^2"),
}


def inversions_in_the_loop(built):
    return sum(block.counts()[Kind.INV] for block in built.recipe.program.loop_blocks)


@pytest.mark.parametrize("method", LEFT_TO_RIGHT)
def test_a_mixed_addition_in_lambda_coordinates_beats_the_general_one(method):
    text = (DATA / "formulas" / "lambda-projective.txt").read_text(encoding="utf-8")
    general = parsed(text.partition("mixed_add")[0])
    mixed, slower = (
        hx.evaluate(curve="B-163", formulas=each, method=method, scalar=0x2B)
        for each in (LAMBDA, general)
    )
    assert tuple(mixed.result) == MULTIPLE
    # The window makes the same formula itself, by folding Z = 1 into the general one.
    assert (mixed.cycles_max == slower.cycles_max) == (method == "window")
    assert mixed.cycles_max <= slower.cycles_max
    assert mixed.registers <= slower.registers


def test_the_windows_correction_reads_the_hoisted_slope():
    program = build(hx.Design(curve="B-163", formulas=LAMBDA, output="projective")).recipe.program
    assert [block.counts()[Kind.INV] for block in program.blocks] == [1, 0, 0, 0]


@pytest.mark.parametrize("name", DETOURS)
def test_results_and_guards_are_those_of_the_written_program(name):
    """On every pair of field elements, so that each guard meets its zero."""
    formulas, field = DETOURS[name], next_field(3)
    curve = BinaryCurve("toy", field, (0, 1), (3, 0, 1, 1))
    constants = constant_values(formulas, curve)

    def outcome(program, digits, point):
        try:
            return run_program(field, program, digits, point, constants)
        except hx.ExceptionalInputError as error:
            return str(error)

    hoisted_for = []
    knobs = {"curve": curve, "formulas": formulas, "output": "affine", "scalar_bits": 4}
    for method_name, width in {
        "window": 1,
        "naf": 2,
        "binary": 1,
        "binary-rl": 1,
        "ladder": 1,
    }.items():
        if METHODS[method_name].missing(formulas):
            continue
        method = make_method(
            knobs | {"method": method_name, "window_bits": width, "fixed_length": False}
        )
        written = method.recipe(
            Arithmetic(formulas, curve, (("h0", 0), ("h1", 1))), Output.AFFINE
        ).program
        hoisted = hoist_invariants(written, field)
        if hoisted is not written:
            hoisted_for.append(method_name)
            for scalar, point in product((1, 2, 7, 11), product(range(8), repeat=2)):
                digits = method.recode(scalar)
                assert outcome(hoisted, digits, point) == outcome(written, digits, point)
    assert {*hoisted_for} >= {*LEFT_TO_RIGHT} or hoisted_for == ["ladder"]


def test_hardware_flags_a_hoisted_inversion_of_zero_only_if_the_loop_reaches_it():
    curve = load_curve("sect113r1")
    order_two = (0, curve.field.sqrt(curve.coefficients["b"]))
    knobs = {"curve": curve, "formulas": THROUGH_X, "method": "binary", "scalar_bits": 16}
    assert inversions_in_the_loop(build(hx.Design(**knobs))) == 0
    assert tuple(hx.evaluate(**knobs, scalar=1, point=order_two).result) == order_two
    with pytest.raises(hx.ExceptionalInputError, match=r"mixed_add of f\.txt divides by zero"):
        hx.evaluate(**knobs, scalar=3, point=order_two)


def test_the_written_scheduler_keeps_the_files_operations():
    design = hx.Design(curve="sect113r1", formulas=LAMBDA, scheduler="written")
    assert inversions_in_the_loop(build(design)) == 1


def test_nothing_is_hoisted_for_a_loop_that_never_adds():
    design = hx.Design(curve="sect113r1", formulas=THROUGH_X, method="binary", scalar_bits=1)
    assert inversions_in_the_loop(build(design)) == 1


def test_a_register_limit_that_only_the_written_program_meets_is_met():
    formulas = with_detour("lopez-dahab", "mixed_add", "X1 = X1*(x2*y2)/(x2*y2)*(y2^3)/(y2^3)")
    knobs = {"curve": "sect113r1", "formulas": formulas, "inverters": 1, "scalar_bits": 16}
    with pytest.raises(hx.InfeasibleError) as refusal:
        build(hx.Design(**knobs, max_registers=1))
    limit = int(re.search(r"max_registers=(\d+) works", str(refusal.value))[1])
    tight, free = (build(hx.Design(**knobs, max_registers=each)) for each in (limit, None))
    assert (inversions_in_the_loop(tight), inversions_in_the_loop(free)) == (2, 0)
    assert tight.system.schedule.registers <= limit < free.system.schedule.registers
