"""Output of x alone, from the program to the export, against the group law and OpenSSL."""

from itertools import product

import pytest

import hwsw_explore as hx
from hwsw_explore.evaluation.build import build
from hwsw_explore.host.driver import drive
from hwsw_explore.ir.graph import INVALID
from hwsw_explore.ir.interpreter import run_program
from hwsw_explore.rtl.top import generate
from hwsw_explore.sim.select import make_simulator
from tests.exporter.exports import export_small, icarus
from tests.support.hosts import outcome_of, require_cpu
from tests.support.openssl import key_pair, new_key, openssl, openssl_bytes
from tests.support.tools import require

COMPLETE = ["montgomery-ladder", "montgomery-ladder-compact"]
LADDERS = [*COMPLETE, "common-z-ladder"]
# Fields of odd and even degree, in which 1 has the trace 1 and 0.
ODD = hx.curve(polynomial=[5, 2, 0], a=1, b=7)
EVEN = hx.curve(polynomial=[4, 1, 0], a=8, b=9)
SMALLEST = {"curve": "K-163", "output": "x", "multiplier_kind": "msd", "digit": 1, "squarers": 0}


def points_by_x(curve):
    """A point for each x that has one, found by trying every pair."""
    pairs = product(range(1 << curve.field.m), repeat=2)
    return {x: (x, y) for x, y in pairs if curve.contains((x, y))}


def x_only(curve, **knobs):
    return build(hx.Design(curve=curve, output="x", scalar_bits=6, **knobs))


def interpreted(built, scalar, x):
    digits, field = built.method.recode(scalar), built.resolved.curve.field
    try:
        return run_program(field, built.recipe.program, digits, [x], built.constants)
    except hx.ExceptionalInputError as cause:
        return str(cause)


@pytest.mark.parametrize("curve", [ODD, EVEN], ids=["odd", "even"])
@pytest.mark.parametrize("formulas", LADDERS)
def test_every_scalar_and_every_x(curve, formulas):
    built, points = x_only(curve, formulas=formulas), points_by_x(curve)
    assert built.resolved.design.fixed_length == (formulas in COMPLETE)
    for x in range(1 << curve.field.m):
        if x == 0 or x not in points:
            assert {interpreted(built, scalar, x) for scalar in (1, 2, 63)} == {INVALID}
            continue
        multiples = [()]
        for _ in range(64):
            multiples.append(curve.add(multiples[-1], points[x]))
        for scalar in range(64):
            prefixes = (scalar >> shift for shift in range(scalar.bit_length()))
            meets_identity = any(not multiples[k] or not multiples[k + 1] for k in prefixes)
            if formulas not in COMPLETE and meets_identity:
                assert "zero denominator" in interpreted(built, scalar, x)
            else:
                assert interpreted(built, scalar, x) == multiples[scalar][:1], (x, scalar)


@pytest.mark.parametrize("formulas", LADDERS)
def test_without_validation_a_zero_x_still_sets_a_guard(formulas):
    built = x_only(ODD, formulas=formulas, validation=False)
    assert {interpreted(built, scalar, 0) for scalar in range(1, 64)} == {
        *built.recipe.program.causes()
    }


@pytest.mark.parametrize(
    "knobs",
    [
        {},
        {"constants": "loadable", "inverters": 1},
        {"formulas": "montgomery-ladder-compact", "storage": "ram", "squarers": 0, "mac": True},
        *({"partition": each, "host": "avr"} for each in ("group", "field", "multiplier")),
        {"partition": "software", "host": "avr"},
    ],
    ids=str,
)
def test_a_core_turns_down_the_twist_and_multiplies_the_rest(knobs):
    built, points = x_only(ODD, **knobs), points_by_x(ODD)
    simulator = built.coprocessor and make_simulator(generate(built.coprocessor), "jit")
    order = ODD.small_order(ODD.base)
    cases = [*((x, 23) for x in range(32)), *((ODD.base[0], order + n) for n in (-1, 0, 1, -order))]
    cycles = set()
    for x, scalar in cases:
        outcome = drive(built.system, built.resolved.profile, built.job(scalar, (x,)), simulator)
        if x and x in points:
            assert (outcome.causes, outcome.outputs) == ((), ODD.multiply(scalar, points[x])[:1])
        else:
            assert (outcome.causes, outcome.outputs) == ((INVALID,), (0,))
        cycles.add(outcome.cycles)
    assert len(cycles) == 1


@pytest.mark.parametrize("partition", ["full", "software"])
def test_firmware_takes_x_alone(partition):
    require_cpu("arm7tdmi")
    built, points = x_only(ODD, host="arm7tdmi", partition=partition), points_by_x(ODD)
    assert outcome_of(built, 23).outputs == ODD.multiply(23, ODD.base)[:1]
    for x in (0, min(set(range(32)) - set(points))):
        outcome = outcome_of(built, 23, point=(x,))
        assert (outcome.causes, outcome.outputs) == ((INVALID,), (0,))


@pytest.mark.parametrize("formulas", LADDERS)
def test_the_shared_secret_is_that_of_openssl(tmp_path, formulas):
    ours, theirs = new_key("sect163k1"), new_key("sect163k1")
    (tmp_path / "ours.pem").write_text(ours)
    (tmp_path / "theirs.pem").write_text(openssl("ec -pubout", theirs))
    secret = openssl_bytes(
        f"pkeyutl -derive -inkey {tmp_path}/ours.pem -peerkey {tmp_path}/theirs.pem"
    )
    scalar, (x, _) = key_pair(ours)[0], key_pair(theirs)[1]
    result = hx.evaluate(curve="K-163", formulas=formulas, output="x", scalar=scalar, point=x)
    assert result.verified
    assert result.result == (int.from_bytes(secret),)


@pytest.mark.parametrize("validation", [False, True])
@pytest.mark.parametrize(
    ("formulas", "registers"), [("montgomery-ladder-compact", 6), ("common-z-ladder", 5)]
)
def test_the_ladders_for_small_cores_need_one_temporary(formulas, registers, validation):
    knobs = {"formulas": formulas, "max_registers": registers, "validation": validation}
    schedule = build(hx.Design(**SMALLEST, **knobs)).system.schedule
    assert schedule.registers == registers == len(schedule.program.state()) + 1
    assert schedule.program.block("step").counts()["mul"] == 9


@pytest.mark.parametrize(
    ("formulas", "method"), [("lopez-dahab", "window"), ("ec-affine", "binary-rl")]
)
def test_other_methods_take_y_and_return_x(formulas, method):
    knobs = {"curve": "sect113r1", "formulas": formulas, "method": method, "scalar_bits": 8}
    curve = build(hx.Design(**knobs)).resolved.curve
    result = hx.evaluate(**knobs, output="x", scalar=201, point=[curve.base[0]], inverters=1)
    assert result.verified
    assert result.result == curve.multiply(201, curve.base)[:1]


def test_genus_2_is_refused():
    with pytest.raises(hx.InfeasibleError, match="output=x needs an elliptic curve"):
        hx.evaluate(curve="g2-f3f0-83", output="x")


def test_the_ways_to_give_a_point():
    x, y = ODD.base
    for point in (x, [x], f"{x:x}", f"0x00{x:02x}", f"{x:x},{y:x}", f"02{x:02x}", (x, y)):
        result = hx.evaluate(curve=ODD, output="x", scalar=3, point=point)
        assert result.result == ODD.multiply(3, ODD.base)[:1]


@pytest.mark.parametrize(
    ("point", "error", "message"),
    [
        (min(set(range(32)) - set(points_by_x(ODD))), hx.DesignError, "this x is on its twist"),
        ("ff", hx.DesignError, "x of point has 8 bits"),
        ("0", hx.ExceptionalInputError, "the point has order 2"),
    ],
)
def test_a_bad_x_is_refused(point, error, message):
    with pytest.raises(error, match=message):
        hx.evaluate(curve=ODD, output="x", point=point)


@pytest.mark.parametrize(("formulas", "validation"), [(LADDERS[0], True), (LADDERS[2], False)])
def test_an_export_has_no_y_and_says_what_the_host_must_check(tmp_path, formulas, validation):
    require("iverilog", "vvp")
    folder = export_small(tmp_path, output="x", formulas=formulas, validation=validation)
    assert "PASS" in icarus(folder)
    for name in ("coprocessor.v", "registers.md", "coprocessor.h"):
        text = (folder / name).read_text().replace("\\", "")
        assert "P_y" not in text
        assert ("Tr(x + a + b/x^2) = 0" in text) != validation
