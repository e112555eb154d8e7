"""The left-shift Euclid inverter and divider."""

from collections.abc import Mapping
from dataclasses import dataclass

from pyrtl import Const, WireVector, select

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Controls
from hwsw_explore.units.euclid import DividingInverter, UnrolledInverter, cell
from hwsw_explore.units.iterative import State, Variable, cycles_for
from hwsw_explore.units.wires import modulus_tail, over_x, shift_left, times_x, zeros


@dataclass(frozen=True)
class LeftShiftInverter(UnrolledInverter, DividingInverter):
    """The left-shift Euclid inverter, which does `inverter_digit` of its 2m steps in each cycle.

    It is Algorithm 2 of Fan et al. (2011). The registers hold the paper's S and J before their
    multiplication by x, and R without its top bit, which is always set. Surplus steps in the last
    cycle leave H as it is.

    H ends as x^m J / A, so an inversion starts J at the constant x^-m. Multiplying a dividend by
    that constant would take a dense matrix even for a sparse modulus. Instead, some stages of a
    divider divide both H and J by x, which is as cheap as the multiplication of J that it cancels.
    """

    def compute_cycles(self, kind: Kind) -> int:
        return cycles_for(2 * self.field.m, self.inverter_digit)

    def variables(self, controls: Controls) -> Mapping[str, Variable]:
        variables = inversion_variables(self.field, controls.operands[0])
        if Kind.DIV in controls.modes:
            dividend, operand = self.dividend(controls)
            # The stages divide by x at least m times; the dividend makes up for the excess.
            divisions = self._dividing_stages(controls) * self.compute_cycles(Kind.DIV)
            scaled = times_x(self.field, dividend, divisions - self.field.m)
            variables["j"] = Variable(scaled, operand)
        return variables

    def step(self, state: State, controls: Controls) -> State:
        r, s, h, j, count = (state[key] for key in ("r", "s", "h", "j", "count"))
        for stage in range(self.inverter_digit):
            add = s[-1]
            swap, count = count_step(count, add)
            s, r = cell(shift_left(s, 1), r, add, swap)
            if stage < self._dividing_stages(controls):
                j, h = cell(j, over_x(self.field, h), add, swap)
            else:
                j, h = cell(times_x(self.field, j), h, add, swap)
        return {"r": r, "s": s, "h": h, "j": j, "count": count}

    def _dividing_stages(self, controls: Controls) -> int:
        if Kind.DIV not in controls.modes:
            return 0
        return cycles_for(self.field.m, self.compute_cycles(Kind.DIV))


def inversion_variables(field: BinaryField, operand: WireVector) -> dict[str, Variable]:
    """The state from which the algorithm inverts `operand`."""
    x_to_minus_m = field.inv(field.reduce(1 << field.m))
    return {
        "r": Variable(modulus_tail(field)),
        "s": Variable(operand),
        "h": Variable(zeros(field.m)),
        "j": Variable(Const(x_to_minus_m, bitwidth=field.m)),
        "count": Variable(zeros(field.m.bit_length() + 1)),
    }


def count_step(count: WireVector, add: WireVector) -> tuple[WireVector, WireVector]:
    """One step of the signed degree counter. Returns whether to swap, and the new count.

    `add` is the top bit of S. The counter is the paper's d less one, which turns its negation into
    a complement. So there is no swap at d = 0, where R and S have equal degrees and either may
    stay.
    """
    swap = add & ~count[-1]
    return swap, select(swap, ~count, (count + 1)[: len(count)])
