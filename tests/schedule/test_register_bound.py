import re

import pytest

import hwsw_explore as hx
from hwsw_explore.evaluation.build import build
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.flow import DigitLoop
from hwsw_explore.ir.graph import Block, Input, Kind
from hwsw_explore.ir.program import Program
from hwsw_explore.schedule.list_scheduler import ListScheduler
from hwsw_explore.schedule.register_bound import register_bound


def test_values_that_wait_for_one_result_count_together():
    """Four powers of x are all there before the fifth, and are all read after it."""
    builder, powers = Builder(), [Input("x")]
    for _ in range(4):
        powers.append(builder.emit(Kind.SQR, powers[-1]))
    total = powers.pop()
    for power in powers:
        total = builder.emit(Kind.ADD, total, power)
    step = builder.finish("step", {"x": total})
    program = Program(
        ("x",), ("x",), Block("start"), (step,), (DigitLoop((("step",),)),), Block("finish")
    )
    assert register_bound(program) == 5


@pytest.mark.parametrize(
    "knobs",
    [
        {"curve": "sect113r1", "multipliers": 6, "adders": 4, "latch_cycles": 2},
        {"curve": "sect113r1", "method": "naf", "multipliers": 3, "issue": "blocking"},
        {"curve": "sect113r1", "formulas": "lambda-projective", "storage": "ram", "mac": True},
        {"curve": "g2-f3f0-83", "scheduler": "written", "inverters": 1},
    ],
)
def test_the_limit_that_a_refusal_names_works_and_keeps_to_the_bound(knobs):
    with pytest.raises(hx.InfeasibleError) as refusal:
        build(hx.Design(**knobs, scalar_bits=8, max_registers=2))
    limit = int(re.search(r"max_registers=(\d+) works", str(refusal.value))[1])
    schedule = build(hx.Design(**knobs, scalar_bits=8, max_registers=limit)).system.schedule
    assert register_bound(schedule.program) <= schedule.registers <= limit


def test_a_limit_below_the_bound_is_refused_before_anything_is_placed(monkeypatch):
    monkeypatch.setattr(ListScheduler, "place", lambda *_: pytest.fail("a block was placed"))
    with pytest.raises(hx.InfeasibleError, match=r"max_registers=10 is too few.*=\d+ works"):
        hx.evaluate(
            curve="g3-general-61",
            method="binary-rl",
            constants="loadable",
            scalar_bits=4,
            max_registers=10,
        )
