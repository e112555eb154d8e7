"""The right-shift Euclid inverter."""

from collections.abc import Mapping
from dataclasses import dataclass

from pyrtl import Const, WireVector, concat, select

from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Controls
from hwsw_explore.units.euclid import UnrolledInverter, cell
from hwsw_explore.units.iterative import State, Variable, cycles_for
from hwsw_explore.units.wires import gate, modulus_tail, shift_left, shift_right, zeros


@dataclass(frozen=True)
class RightShiftInverter(UnrolledInverter):
    """The right-shift Euclid inverter, which does `inverter_digit` of its 2m - 1 steps a cycle.

    It is Algorithm 4 of Fan et al. (2011). Nothing is reduced and the counter is a ring counter, so
    a step is fast. But without reduction it cannot divide. The paper's R and J always have their
    top bit set and its S always has its lowest bit clear: the registers leave those bits out.
    """

    operations = (Kind.INV,)

    def compute_cycles(self, kind: Kind) -> int:
        return cycles_for(2 * self.field.m - 1, self.inverter_digit)

    def variables(self, controls: Controls) -> Mapping[str, Variable]:
        m = self.field.m
        return {
            "r": Variable(modulus_tail(self.field)),
            "s": Variable(controls.operands[0]),
            "h": Variable(zeros(m)),
            "j": Variable(zeros(m)),
            "ring": Variable(Const(2, bitwidth=m + 1)),
            "sign": Variable(Const(1, bitwidth=1)),
        }

    def step(self, state: State, controls: Controls) -> State:
        return self.outcome(self.stages(state), controls.last)

    def stages(self, state: State) -> list[State]:
        """The state before a cycle's first step, and after each of its steps."""
        stages = [state]
        for _ in range(self.inverter_digit):
            stages.append(_euclid_step(stages[-1]))
        return stages

    def outcome(self, stages: list[State], last: WireVector) -> State:
        """The state after a cycle. In the last one H skips the surplus steps, which spoil it."""
        final_steps = (2 * self.field.m - 1) % self.inverter_digit
        if not final_steps:
            return stages[-1]
        return {**stages[-1], "h": select(last, stages[final_steps]["h"], stages[-1]["h"])}


def _euclid_step(state: State) -> State:
    h, j, ring = state["h"], state["j"], state["ring"]
    add = state["s"][-1]
    swap = add & state["sign"]
    sign = select(state["sign"], ~add, ring[0])
    s, r = cell(shift_left(state["s"], 1), state["r"], add, swap)
    return {
        "r": r,
        "s": s,
        "h": concat(swap, select(swap, j, h))[1:],
        "j": j ^ gate(add, h),
        "ring": select(sign, shift_left(ring, 1), shift_right(ring, 1)),
        "sign": sign,
    }
