"""The unrolled routines of the 8-bit hosts, as firmware."""

import random
from dataclasses import replace

import pytest

from hwsw_explore.compile.host_program import ADD, COPY, Compute, Receive, Send, Wait
from hwsw_explore.host.firmware import c_sources, run
from tests.support.curves import next_field, random_curve
from tests.support.hosts import built, outcome_of, require_cpu

pytestmark = pytest.mark.slow


@pytest.fixture(params=["avr", "8051"])
def cpu(request):
    require_cpu(request.param)
    return request.param


def design_for(cpu, m, **knobs):
    curve = random_curve("ec", next_field(m), random.Random(1))
    return built(curve=curve, host=cpu, partition="multiplier", digit=4, scalar_bits=2, **knobs)


def only(design, *steps, cells=4):
    """The design with these steps as its whole program. Cells 0 and 1 go in and come out."""
    host = replace(
        design.system.host,
        cells=cells,
        constants=(),
        inputs=(0, 1),
        outputs=(0, 1),
        prologue=steps,
        body=tuple((name, ()) for name, _ in design.system.host.body),
        epilogue=(),
    )
    return replace(design, system=replace(design.system, host=host))


def product(design, a, b, target):
    wait = Wait(design.resolved.curve.field.m + 10)
    return Send("in1", a), Send("run_mul_in0_in1", b), wait, Receive("out0", target)


@pytest.mark.parametrize(
    ("m", "bus_cycles"), [(8, 2), (9, 3), (17, 13), (35, 40), (409, 2), (521, 25)]
)
def test_elements_of_any_length_cross_a_bus_of_any_speed(cpu, m, bus_cycles):
    design = design_for(cpu, m, bus_cycles=bus_cycles)
    steps = *product(design, 0, 1, 2), Compute(ADD, 0, (0, 2)), Compute(COPY, 1, (2,))
    (x, y), field = design.resolved.curve.base, design.resolved.curve.field
    outcome = outcome_of(only(design, *steps), 1)
    assert (outcome.outputs, outcome.on_time) == ((x ^ field.mul(x, y), field.mul(x, y)), True)


@pytest.mark.parametrize("m", [8, 9, 35, 409])
def test_the_time_does_not_depend_on_where_a_cell_lies(cpu, m):
    """A key chooses cells, and some cell holds the last byte of a 256-byte page."""
    design = design_for(cpu, m)
    last = 256 // -(-m // 8) + 2

    def cycles(cells):
        steps = [
            step
            for cell in cells
            for step in (Send("in1", cell), Receive("out0", cell), Compute(ADD, cell, (cell, cell)))
        ]
        return outcome_of(only(design, *steps, cells=last + 1), 1).cycles

    everywhere = range(max(2, last - 12), last + 1)
    assert cycles(everywhere) == cycles([2] * len(everywhere))


def test_a_large_field_does_not_make_the_routines_longer():
    def lines(m):
        design = design_for("avr", m)
        files = c_sources(design.system, design.constants, "avr")
        return files["bus.c"].count("\n")

    assert lines(1021) < lines(383)


@pytest.mark.parametrize("routine", ["send", "receive"])
def test_a_driver_that_cuts_its_transfers_short_is_caught(cpu, routine, monkeypatch):
    def hasty(*arguments):
        files = c_sources(*arguments)
        before = {"send": "ask(); \\\n", "receive": "(target) = chunk; \\\n"}[routine]
        files["bus.c"] = files["bus.c"].replace(f"{before}    FINISH_TRANSFER();", before[:-2])
        return files

    # On the 8051 a send's address arithmetic alone takes 108 clocks.
    design = design_for(cpu, 17, bus_cycles={"avr": 4, "8051": 120}[cpu])
    design = only(design, *product(design, 0, 1, 0))
    assert outcome_of(design, 1).on_time
    monkeypatch.setattr(run, "c_sources", hasty)
    assert not outcome_of(design, 1).on_time
