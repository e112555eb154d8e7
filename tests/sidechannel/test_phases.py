"""The cycles that the verdict covers, against those in which the core runs the loop's words."""

from random import Random

import numpy as np
import pyrtl
import pytest

import hwsw_explore as hx
from hwsw_explore.evaluation.build import build
from hwsw_explore.machine.timing import DECODE_STAGES
from hwsw_explore.rtl.top import generate
from hwsw_explore.sidechannel.traces import Oscilloscope
from tests.support.curves import prime_curve

BINARY = hx.curve(polynomial="x^17 + x^3 + 1", a=1, b=0x1B7)


def with_marker(built):
    """The core, and a component that toggles when the issued word enters or leaves the loop."""
    block, microcode = generate(built.coprocessor), built.coprocessor.microcode
    first = min(microcode.entries[: len(built.system.schedule.program.rows)])
    after = microcode.entries[len(built.system.schedule.program.rows)]
    stop = next(at for at, name in microcode.labels if at >= after and not name.startswith("last "))
    wire = block.wirevector_by_name
    with pyrtl.set_working_block(block, no_sanity_check=True), block.component("marker"):
        inside = (wire["microcode_address"] >= first) & (wire["microcode_address"] < stop)
        if built.system.schedule.timing.pipeline:  # a word is fetched, ahead, issued and decoded
            for enable in [wire["advance"]] * 3 + [1] * DECODE_STAGES:
                stage = pyrtl.Register(1)
                stage.next <<= pyrtl.select(enable, inside, stage)
                inside = stage
        pyrtl.probe(inside, "inside")
    return block


@pytest.mark.parametrize(
    "knobs",
    [
        {"curve": BINARY},
        {"curve": BINARY, "multipliers": 2, "bus": "axi-lite", "recoding": "host"},
        {"curve": BINARY, "method": "naf"},
        {"curve": prime_curve("a3-13"), "method": "window", "window_bits": 3},
        {"curve": BINARY, "pipeline": 1},
    ],
)
def test_the_loop_is_where_the_core_runs_it(knobs):
    built = build(hx.Design(**knobs))
    scope = Oscilloscope(built, with_marker(built), 1, Random(1))
    toggles, loop = scope.trace(scope.random_secret(), check=True)
    marks = np.flatnonzero(toggles[:, scope.simulator.components.index("marker")])
    if built.system.schedule.timing.pipeline:  # each stage leaves a mark, and the last one counts
        marks = marks[np.diff(marks, append=10**9) > len(loop) / 2]
    assert marks.tolist() == [loop.start, loop.stop]
