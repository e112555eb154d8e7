"""The digit-serial multiplier that starts at the most significant digit."""

from collections.abc import Mapping
from dataclasses import dataclass

from pyrtl import WireVector, concat

from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Controls, Latching
from hwsw_explore.units.iterative import Needed, State, Variable, in_mode
from hwsw_explore.units.lsd import LsdMultiplier
from hwsw_explore.units.multiplier import DigitSerialMultiplier
from hwsw_explore.units.wires import Term, gate, partial_products, reduce, resize, sum_terms, zeros


@dataclass(frozen=True)
class MsdMultiplier(DigitSerialMultiplier):
    """The most-significant-digit-first multiplier: Horner's rule, a digit at a time.

    It is Algorithm 1 of Fan et al. (2011). Each cycle moves the sum up by a digit, adds `a` times
    the highest digit of `b`, and reduces. `a` never changes, so there is one reduction where the
    LSD-first multiplier has two. An addend cannot start the sum, which would scale it: it waits in
    a register for the last cycle.
    """

    result_variable = "sum"

    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        if self.digits == 1:  # a single digit has no order
            return LsdMultiplier(self.field, self.digit).build(controls, latching, name)
        return super().build(controls, latching, name)

    def variables(self, controls: Controls) -> Mapping[str, Variable]:
        a, b = controls.operands[:2]
        variables = {
            "a": Variable(a),
            "b": Variable(resize(b[self.digit :], (self.digits - 1) * self.digit), 1),
            # Nothing useful follows the lowest digit, so its place need not be part of the shifter.
            "b_low": Variable(b[: self.digit], 1, Needed.FIRST),
            "sum": Variable(zeros(self.field.m)),
        }
        if Kind.MAC in controls.modes:
            variables["c"] = Variable(controls.operands[2], 2, Needed.LAST)
        return variables

    def step(self, state: State, controls: Controls) -> State:
        b = state["b"]
        terms = [*partial_products(state["a"], b[-self.digit :]), Term(state["sum"], self.digit)]
        if "c" in state:
            terms.append(Term(gate(gate(in_mode(controls, Kind.MAC), controls.last), state["c"])))
        return {
            "b": concat(b, state["b_low"])[: len(b)],
            "sum": reduce(self.field, sum_terms(terms)),
        }
