"""The Euclid inverter and divider that merges two steps into one."""

from collections.abc import Mapping
from dataclasses import dataclass

from pyrtl import Const, select

from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Controls
from hwsw_explore.units.euclid import DividingInverter
from hwsw_explore.units.iterative import State, Variable
from hwsw_explore.units.wires import gate, over_x, resize, shift_left, times_x, zeros


@dataclass(frozen=True)
class TwoStepInverter(DividingInverter):
    """A Euclid inverter that does two steps at once, and so takes m cycles.

    It is Algorithm 4 of Jiang et al. (2008), and divides by starting U at the dividend. The paper's
    delta only ever changes by two, so the counter holds half of it.
    """

    result_variable = "u"

    def compute_cycles(self, kind: Kind) -> int:
        return self.field.m

    def variables(self, controls: Controls) -> Mapping[str, Variable]:
        m = self.field.m
        return {
            "r": Variable(resize(controls.operands[0], m + 1)),
            "s": Variable(Const(self.field.modulus, bitwidth=m + 1)),
            "u": Variable(*self.dividend(controls)),
            "v": Variable(zeros(m)),
            "half": Variable(zeros((m // 2).bit_length())),
        }

    def step(self, state: State, controls: Controls) -> State:
        field = self.field
        r, s, u, v, half = (state[key] for key in ("r", "s", "u", "v", "half"))

        # The two bits of the quotient, and from them the paper's five cases. Both steps lower
        # delta, or both raise it, or the first raises it and the second lowers it again.
        aligned, first_bit = r[-1], s[-1]
        second_bit = s[-2] ^ (first_bit & r[-2])
        swap = aligned & (half == 0)
        falls = aligned & ~swap
        rises = ~falls & ~select(aligned, second_bit, r[-2])
        adds_on_return = ~falls & ~rises & (aligned | first_bit)

        # Subtracting and swapping first lets the cases with and without a swap share the rest.
        subtracts = aligned & first_bit
        t, w = s ^ gate(subtracts, r), v ^ gate(subtracts, u)
        u_over_x = over_x(field, u)
        s_fallen = shift_left(t, 2) ^ gate(second_bit, shift_left(r, 1))
        new_r, new_s = select(swap, t, r), select(swap, r, t)
        new_u, new_v = select(swap, w, u), select(swap, u, w)
        u_times_x = times_x(field, new_u)
        s_returned = shift_left(new_s, 1) ^ gate(adds_on_return, shift_left(new_r, 2))

        return {
            "r": select(falls, r, select(rises, shift_left(new_r, 2), shift_left(new_r, 1))),
            "s": select(rises, new_s, select(falls, s_fallen, s_returned)),
            "u": select(
                falls, over_x(field, u_over_x), select(rises, times_x(field, u_times_x), new_u)
            ),
            "v": new_v ^ (gate(adds_on_return, u_times_x) ^ gate(falls & second_bit, u_over_x)),
            "half": resize(select(falls, half - 1, select(rises, half + 1, half)), len(half)),
        }
