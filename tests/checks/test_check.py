"""`hwsw check` and `hx.check`."""

import dataclasses
import json

import pytest

import hwsw_explore as hx
from hwsw_explore.evaluation.build import build
from hwsw_explore.units.squarer import Squarer
from tests.checks.faults import rare_fault
from tests.support.cli import hwsw

CURVE = "curve=sect113r1"


@pytest.fixture
def broken_squarer(monkeypatch):
    sound = Squarer.build
    monkeypatch.setattr(
        Squarer,
        "build",
        lambda unit, controls, *rest: rare_fault(controls, sound(unit, controls, *rest)),
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "knobs",
    [
        {"curve": "sect113r1", "multipliers": 2, "storage": "ram", "mac": True, "dividers": 1},
        {"curve": "sect113r1", "multiplier_kind": "karatsuba", "stages": 2, "latch_cycles": 2},
        pytest.param({"curve": "sect113r1", "digit": 113, "chain": True}, marks=pytest.mark.slow),
        {"preset": "fan2011/umi1"},
        {"preset": "pontow2004/hecc-type3-2mul-d8"},
    ],
    ids=["ram", "pipelined", "chained", "umi", "bundles"],
)
def test_every_operation_of_every_built_unit_gets_its_verdict(knobs):
    units = build(hx.Design(**knobs)).coprocessor.datapath.units
    expected = [
        (unit.name, str(kind), "tested" if kind in ("inv", "div") else "proved")
        for unit in units
        for kind in unit.kinds
    ]
    report = hx.check(**knobs)
    assert [(each.unit, each.operation, each.verdict) for each in report.checks] == expected
    assert report.passed
    assert min(each.vectors for each in report.checks) >= 40


def test_the_report_is_frozen_and_repeatable():
    report = hx.check(hx.Design(curve="sect113r1"), digit=16)
    assert report == hx.check(curve="sect113r1", digit=16)
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.checks = ()


def test_the_table_tells_proved_from_tested():
    status, out, err = hwsw("check", CURVE, "inverters=1")
    assert (status, err) == (0, "")
    rows = [line.split(maxsplit=4) for line in out.splitlines()]
    assert rows[0] == ["unit", "operation", "verdict", "vectors", "note"]
    assert ["inverter0", "inv", "tested", "41", "there is no proof for an inverse"] in rows
    assert ["multiplier0", "mul", "proved", "72"] in rows


@pytest.mark.usefixtures("broken_squarer")
def test_a_failure_names_the_unit_the_operands_and_both_values():
    poly = pytest.importorskip("galois").Poly
    status, out, err = hwsw("check", CURVE, "--json")
    printed = json.loads(out)
    (failure,) = (each for each in printed["checks"] if each["verdict"] == "failed")
    (operand,) = failure["counterexample"]["operands"]
    square = int(poly.Int(int(operand, 16)) ** 2 % poly.Degrees([113, 9, 0]))
    assert (status, printed["passed"]) == (1, False)
    assert failure == {
        "unit": "squarer0",
        "operation": "sqr",
        "verdict": "failed",
        "vectors": 42,
        "note": "found by the proof",
        "counterexample": {
            "operands": [operand],
            "expected": f"{square:x}",
            "actual": f"{square ^ 1:x}",
        },
    }
    values = f"operands 0x{operand}; expected {square:#x}; actual {square ^ 1:#x}"
    assert err == f"hwsw: squarer0 fails at sqr: {values}\n"
    report = hx.check(curve="sect113r1")
    assert not report.passed
    assert f"squarer0 sqr: failed (found by the proof): {values}" in repr(report).splitlines()


def test_a_design_without_hardware_has_only_its_method_checked():
    report = hx.check(curve="sect113r1", host="avr", partition="software")
    assert (report.checks, repr(report)) == ((), "method ladder: tested")


@pytest.mark.parametrize(
    ("knobs", "message"),
    [
        ("digit=200", "digit=200 does not fit GF(2^113). Accepted: 1 to 113"),
        ("digit=4,8", "this is a space of 2 designs, and one design is needed here"),
        ("digt=4", "Did you mean 'digit'?"),
    ],
)
def test_bad_input(knobs, message):
    status, out, err = hwsw("check", CURVE, *knobs.split())
    assert (status, out) == (2, "")
    assert message in err
