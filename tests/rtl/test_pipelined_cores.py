"""What each depth of pipeline costs in cycles, and what it leaves on the longest path."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyrtl import Register

import hwsw_explore as hx
from hwsw_explore.design.resolve import resolve
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.evaluate import Options, evaluate_build
from hwsw_explore.rtl.top import generate
from tests.support.curves import next_field, random_curve
from tests.support.designs import design_knobs
from tests.support.machines import HARDWARE_PARTITIONS
from tests.test_pipeline import check_design

FULL_WIDTH = {"curve": "B-163", "multiplier_kind": "karatsuba", "stages": 2, "mac": True}


def scheduled(**knobs):
    return evaluate_build(build(hx.Design(**knobs)), Options(), simulate=False)


def interval(**knobs):
    return build(hx.Design(**knobs)).system.schedule.block("step").interval


def test_the_deepest_pipeline_costs_a_serial_core_under_a_tenth():
    plain = scheduled(curve="B-163", digit=4)
    deep = scheduled(curve="B-163", digit=4, pipeline=3, forwarding=True)
    assert plain.cycles < deep.cycles <= 1.1 * plain.cycles
    assert deep.fmax_mhz > 1.5 * plain.fmax_mhz


def test_decoding_ahead_costs_ten_cycles_a_run():
    plain, ahead = (scheduled(**FULL_WIDTH, pipeline=depth) for depth in (0, 1))
    assert ahead.cycles - plain.cycles == ahead.cycles_bound - plain.cycles_bound == 10


@pytest.mark.parametrize("partition", ["group", "field"])
def test_the_bound_has_the_latency_of_every_start(partition):
    knobs = {"curve": "sect113r1", "scalar_bits": 6, "partition": partition, "host": "arm7tdmi"}
    plain, ahead = (scheduled(**knobs, pipeline=depth) for depth in (0, 1))
    assert ahead.cycles - plain.cycles == ahead.cycles_bound - plain.cycles_bound > 0


def test_forwarding_hides_the_operand_register():
    assert interval(**FULL_WIDTH, pipeline=2, forwarding=True) == interval(**FULL_WIDTH) == 6
    assert interval(**FULL_WIDTH, pipeline=2) > 6


@pytest.mark.parametrize(
    ("knobs", "latch_cycles"),
    [
        ({"pipeline": 1}, 0),
        ({"pipeline": 2}, 1),
        ({"pipeline": 3}, 2),
        ({"pipeline": 3, "latch_cycles": 0}, 0),
        ({"pipeline": 3, "digit": 82}, 0),
        ({"pipeline": 3, "multiplier_kind": "karatsuba"}, 0),
        ({"pipeline": 3, "storage": "ram"}, 0),
    ],
)
def test_a_long_product_gets_its_latches(knobs, latch_cycles):
    assert resolve(hx.Design(curve="B-163", **knobs)).design.latch_cycles == latch_cycles


def test_a_register_that_is_only_forwarded_is_not_built():
    built = build(hx.Design(**FULL_WIDTH, pipeline=2, forwarding=True))
    names = {wire.name for wire in generate(built.coprocessor).wirevector_subset(Register)}
    registers = [name for name in names if re.fullmatch(r"r\d+", name)]
    result = evaluate_build(built, Options(), simulate=False)
    assert result.registers == len(registers) < built.system.schedule.registers


def test_only_the_loop_is_wired_to_the_adder_of_a_full_width_core():
    knobs = FULL_WIDTH | {"pipeline": 2, "forwarding": True}
    (adder,) = (
        u for u in build(hx.Design(**knobs)).coprocessor.datapath.units if u.pool == "adder"
    )
    assert [len(operand.sources) for operand in adder.operands] == [1, 1]
    assert scheduled(**knobs).cycles <= 1.02 * scheduled(**FULL_WIDTH).cycles


@pytest.mark.slow
@settings(max_examples=settings.default.max_examples // 4)
@given(design_knobs(("full", "group")), st.integers(2, 3), st.integers(0, 999))
def test_full_width_cores_with_forwarding(knobs, pipeline, seed):
    knobs |= {"multiplier_kind": "karatsuba", "mac": True, "storage": "registers"}
    check_design(knobs | {"issue": "overlapped", "pipeline": pipeline, "forwarding": True}, seed)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.* has no effect")
@pytest.mark.parametrize("partition", HARDWARE_PARTITIONS)
@pytest.mark.parametrize("storage", ["registers", "ram"])
@pytest.mark.parametrize("pipeline", [1, 2, 3])
def test_every_depth_is_right_and_on_time(pipeline, storage, partition):
    # Elements of 31 bits have two lanes.
    curve = random_curve("ec", next_field(31), random.Random(pipeline))
    knobs = {"pipeline": pipeline, "forwarding": True, "storage": storage, "partition": partition}
    assert hx.evaluate(curve=curve, scalar_bits=5, digit=11, host="arm7tdmi", **knobs).verified


@pytest.mark.slow
def test_the_exact_scheduler_knows_the_latencies():
    knobs = {"curve": "sect113r1", "scalar_bits": 9, "digit": 57, "multipliers": 2}
    knobs |= {"pipeline": 3, "forwarding": True, "output": "projective"}
    listed, exact = (hx.evaluate(**knobs, scheduler=name) for name in ("list", "exact"))
    assert exact.verified
    assert exact.cycles_bound <= exact.cycles <= listed.cycles
