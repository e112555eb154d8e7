from dataclasses import replace

import pytest

import hwsw_explore as hx
from hwsw_explore.compile.datapath import wire_datapath
from hwsw_explore.evaluation.build import build
from hwsw_explore.ir.flow import DigitLoop
from hwsw_explore.ir.graph import Block, Input, Kind
from hwsw_explore.ir.program import Program
from hwsw_explore.machine.timing import Pool, Timing
from hwsw_explore.schedule import program as scheduling
from tests.support.designs import UNPROTECTED


def schedule_of(**knobs):
    return build(hx.Design(**knobs)).system.schedule


def test_overlap_keeps_a_lone_multiplier_busy():
    step = schedule_of(curve="B-163", digit=163, inverters=1).block("step")
    assert step.interval == 6 < step.length


def test_written_keeps_the_files_order_and_its_repeated_sums():
    add = schedule_of(preset="fan2011/umi2-d4").block("add")
    lines = [add.block.ops[each.ops[0]].origin.line for each in add.instructions]
    assert lines == sorted(lines)
    assert len(lines) == 45  # Table A2 of Fan et al. 2011


def test_a_run_of_squarings_is_one_word():
    microcode = build(hx.Design(curve="B-571")).coprocessor.microcode
    assert len(microcode.words) < 100


def test_state_that_rotates_needs_one_temporary():
    names = ("a", "b", "c")
    rotate = Block("rotate", (), tuple(zip(names, map(Input, names[1:] + names[:1]), strict=True)))
    program = Program(
        names, names, Block("start"), (rotate,), (DigitLoop((("rotate",),)),), Block("finish")
    )
    timing = Timing((Pool("adder", 1, ((Kind.ADD, 0),)),))
    schedule = scheduling.schedule_program(program, timing, scheduling.SCHEDULERS["list"])
    assert (schedule.registers, schedule.block("rotate").length) == (4, 4)


def connections(schedule):
    units = wire_datapath(schedule, crossbar=False).units
    return sum(
        len(unit.targets) + sum(len(each.sources) for each in unit.operands) for unit in units
    )


@pytest.mark.parametrize("curve", ["B-163", "g2-f3f0-83"])
def test_binding_saves_multiplexer_inputs(curve, monkeypatch):
    request = build(
        hx.Design(curve=curve, multipliers=3, adders=2, inverters=1, **UNPROTECTED)
    ).request
    bound = request.schedule()
    monkeypatch.setattr(scheduling, "shrink_multiplexers", lambda schedule, _: schedule)
    unbound = replace(request, max_registers=999).schedule()
    assert connections(bound) < 0.9 * connections(unbound)


def test_exact_beats_list_and_proves_it():
    knobs = {"curve": "g2-f3f0-83", "multipliers": 2, "inverters": 1, "storage": "ram"}
    listed, exact = (hx.evaluate(**knobs, scheduler=name) for name in ("list", "exact"))
    assert exact.cycles < listed.cycles
    assert (exact.optimality, listed.optimality, exact.verified) == ("optimal", None, True)


@pytest.mark.parametrize(
    ("knobs", "limit"),
    [
        ({"curve": "g2-f3f0-83", "method": "naf", "inverters": 1}, 12),
        ({"curve": "B-163", "method": "binary", "output": "projective", "issue": "blocking"}, 7),
    ],
)
def test_a_register_limit_that_costs_cycles_is_never_called_optimal(knobs, limit):
    free, limited = (
        hx.evaluate(**knobs, multipliers=3, scheduler="exact", max_registers=most, scalar=11)
        for most in (None, limit)
    )
    assert free.cycles < limited.cycles
    assert (free.optimality, limited.optimality == "optimal") == ("optimal", False)


def test_chaining_saves_cycles_and_costs_clock():
    knobs = {"curve": "sect113r1", "multipliers": 3, "digit": 113, "inverters": 1, "scalar": 99}
    plain, chained = (hx.evaluate(**knobs, chain=chain) for chain in (False, True))
    assert chained.schedule.block("step").interval == 3 < plain.schedule.block("step").interval
    assert chained.fmax_mhz < plain.fmax_mhz
    assert chained.verified


def test_a_pipelined_multiplier_takes_a_product_in_every_cycle_at_a_faster_clock():
    knobs = {"curve": "sect113r1", "multiplier_kind": "karatsuba", "inverters": 1, "scalar": 99}
    flat, piped = (hx.evaluate(**knobs, stages=stages) for stages in (1, 3))
    assert piped.schedule.block("step").interval < 6 * 3
    assert piped.fmax_mhz > flat.fmax_mhz
    assert piped.verified
