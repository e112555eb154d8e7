"""The multiplier that reads its operands in place, alone and in a core."""

from dataclasses import replace

import pytest

import hwsw_explore as hx
from hwsw_explore.checks.bench import Arrival, UnitBench
from hwsw_explore.checks.units import check_unit
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.evaluate import Options, evaluate_build
from hwsw_explore.ir.graph import Kind
from hwsw_explore.machine.template import Span, lone, make_template
from hwsw_explore.machine.timing import Pool, Timing
from hwsw_explore.units.in_place import InPlaceMultiplier
from tests.support.curves import next_field
from tests.units import bench

SMALL = {"curve": "sect113r1", "multiplier_kind": "in-place", "scalar_bits": 6, "digit": 29}


@pytest.mark.parametrize(("digit", "counter_bits"), [(1, 8), (4, 6), (82, 1)])
def test_its_only_registers_are_the_accumulator_and_a_counter(digit, counter_bits):
    block = bench.build(InPlaceMultiplier(bench.GF163, digit), bench.BARE)
    assert bench.flip_flops(block) == 163 + counter_bits


def test_the_check_fails_it_if_its_operands_do_not_stay():
    class Undeclared(InPlaceMultiplier):
        reads_in_place = False

    def verdict(kind):
        unit_bench = UnitBench(kind(next_field(9), 2), bench.BARE, (Kind.MUL,))
        (check,) = check_unit("unit", unit_bench, {Kind.MUL: [Arrival((0, 0), 0, 4)]})
        return check.verdict

    assert (verdict(InPlaceMultiplier), verdict(Undeclared)) == ("proved", "failed")


@pytest.mark.parametrize(
    ("knobs", "read_cycles"),
    [({}, 5), ({"latch_cycles": 2}, 6), ({"pipeline": 3, "forwarding": True}, 5)],
)
def test_a_read_lasts_as_long_as_the_unit_needs_it(knobs, read_cycles):
    pool = Pool("multiplier", 1, ((Kind.MUL, 5),), in_place=True)
    timing = replace(Timing((pool,)), **knobs)
    (part,) = make_template(timing, lone(Kind.MUL)).parts
    assert (part.reads, part.loads) == ((Span(0, read_cycles),) * 2, (0, 0))


@pytest.mark.parametrize(
    "knobs",
    [
        {},
        {"mac": True, "chain": True, "latch_cycles": 1},
        {"multipliers": 2, "pipeline": 3, "forwarding": True, "latch_overlap": True},
    ],
    ids=str,
)
def test_a_core_has_no_adder_and_its_units_are_proved(knobs):
    design = hx.Design(**SMALL, **knobs, squarers=0)
    assert {unit.pool for unit in build(design).coprocessor.datapath.units} == {"multiplier"}
    assert hx.evaluate(design).verified
    assert {check.verdict for check in hx.check(design).checks} == {"proved"}


def test_adders_have_no_effect_and_are_not_listed():
    with pytest.warns(hx.HwswWarning, match="adders has no effect"):
        result = hx.evaluate(**SMALL, adders=2)
    assert (result.adders, result.not_built) == (None, ())


def test_the_hosts_additions_do_not_count_as_its_work():
    knobs = SMALL | {"partition": "multiplier", "host": "arm7tdmi", "multipliers": 9}
    in_place, msd = (
        evaluate_build(
            build(hx.Design(**knobs | {"multiplier_kind": kind})), Options(), simulate=False
        )
        for kind in ("in-place", "msd")
    )
    assert (in_place.cycles, in_place.utilisation) == (msd.cycles, msd.utilisation)
    assert in_place.not_built == msd.not_built != ()


def test_a_ram_is_refused():
    with pytest.raises(hx.InfeasibleError, match="storage=registers works"):
        hx.evaluate(**SMALL, storage="ram")
