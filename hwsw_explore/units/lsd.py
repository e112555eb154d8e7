"""The digit-serial multiplier that starts at the least significant digit."""

from collections.abc import Mapping
from dataclasses import dataclass

from pyrtl import WireVector, concat

from hwsw_explore.units.base import Controls
from hwsw_explore.units.iterative import Needed, State, Variable
from hwsw_explore.units.multiplier import DigitSerialMultiplier
from hwsw_explore.units.wires import Term, partial_products, reduce, resize, sum_terms, times_x


@dataclass(frozen=True)
class LsdMultiplier(DigitSerialMultiplier):
    """The least-significant-digit-first multiplier of Pontow (2004) and Jiang et al. (2008).

    Each cycle adds `a` times the lowest digit of `b` to the sum, and moves `a` up by a digit. The
    sum is reduced only on its way out, which keeps the reduction off the accumulator's loop.
    """

    result_variable = "sum"

    def variables(self, controls: Controls) -> Mapping[str, Variable]:
        a, b = controls.operands[:2]
        addend, operand = self.addend(controls)
        if self.digits == 1:
            return {"a": Variable(a), "b": Variable(b, 1), "sum": Variable(addend, operand)}
        top = (self.digits - 1) * self.digit
        return {
            "a": Variable(a),
            "b": Variable(b[:top], 1),
            # Nothing useful follows the top digit, so its place need not be part of the shifter.
            "b_top": Variable(b[top:], 1, Needed.FIRST),
            "sum": Variable(resize(addend, self.field.m + self.digit - 1), operand),
        }

    def step(self, state: State, controls: Controls) -> State:
        a, b = state["a"], state["b"]
        total = sum_terms([*partial_products(a, b[: self.digit]), Term(state["sum"])])
        if self.digits == 1:
            return {"sum": reduce(self.field, total)}
        return {
            "a": times_x(self.field, a, self.digit),
            "b": resize(concat(state["b_top"], b)[self.digit :], len(b)),
            "sum": total,
        }

    def finish(self, value: WireVector) -> WireVector:
        return reduce(self.field, value)
