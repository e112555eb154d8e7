"""The Type-II unified multiplier and inverter (UMI)."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pyrtl import Const, WireVector, concat, select

from hwsw_explore.ir.graph import Kind, Operation
from hwsw_explore.units.base import Controls, Latching
from hwsw_explore.units.euclid import cell
from hwsw_explore.units.iterative import State, Variable, cycles_for, in_mode
from hwsw_explore.units.left_shift import count_step, inversion_variables
from hwsw_explore.units.msd import MsdMultiplier
from hwsw_explore.units.multiplier import DigitSerialMultiplier
from hwsw_explore.units.wires import choose, gate, modulus_tail, shift_left, zeros


class _RowOperation(NamedTuple):
    """The control signals of one cell."""

    add: WireVector
    swap: WireVector


@dataclass(frozen=True)
class Umi2(DigitSerialMultiplier):
    """An MSB-first multiplier whose cells also invert, from section 5.1 of Fan et al. (2011).

    A step of the left-shift inverter updates the pairs (S, R) and (J, H), and each takes one of
    the `digit` cells: hence ceil(4m / digit) cycles. The cells form two chains, one behind each
    pair of registers. With an odd digit the chain behind S is a cell longer, and the pairs change
    places after every cycle so that they take turns at it.

    For a product the chains are joined. S shifts out one factor and J holds the sum. Of R and H,
    the one in which an inversion ends holds the addend and then the result, and the other holds
    the second factor.
    """

    operations = (Kind.MUL, Kind.MAC, Kind.INV)

    @property
    def result_variable(self) -> str:
        return "r" if self._alternates and self.compute_cycles(Kind.INV) % 2 else "h"

    @property
    def _factor_variable(self) -> str:
        return "h" if self.result_variable == "r" else "r"

    @property
    def _alternates(self) -> bool:
        return self.digit % 2 == 1

    def cells(self, kinds: Collection[Operation]) -> int:
        # To invert, each cell needs a multiplexer too.
        return super().cells(kinds) * (2 if Kind.INV in kinds else 1)

    def compute_cycles(self, kind: Kind) -> int:
        return cycles_for(4 * self.field.m, self.digit) if kind is Kind.INV else self.digits

    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        if Kind.INV not in controls.modes:
            return MsdMultiplier(self.field, self.digit).build(controls, latching, name)
        return super().build(controls, latching, name)

    def variables(self, controls: Controls) -> Mapping[str, Variable]:
        variables = inversion_variables(self.field, controls.operands[0])
        if self._alternates:
            variables |= {key: Variable(zeros(1)) for key in ("crossed", "owed_add", "owed_swap")}
        if len(controls.modes) == 1:
            return variables

        for_product = {
            "j": Variable(zeros(self.field.m)),
            self._factor_variable: Variable(controls.operands[1], 1),
            self.result_variable: Variable(*self.addend(controls)),
        }
        inverting = in_mode(controls, Kind.INV)
        for key, variable in for_product.items():
            initial = select(inverting, variables[key].initial, variable.initial)
            variables[key] = replace(variable, initial=initial)
        if padding := -self.field.m % self.digit:  # the first digit's leading zeros
            variables["s_top"] = Variable(zeros(padding))
        return variables

    def step(self, state: State, controls: Controls) -> State:
        inverting = in_mode(controls, Kind.INV)
        behind_s, behind_j, stepped = self._plan_inversion(state)
        # Only the pair (J, H) is reduced, wherever it is.
        crossed = state["crossed"] if self._alternates else zeros(1)
        uncrossed = ~crossed if self._alternates else Const(1, bitwidth=1)

        if len(controls.modes) == 1:
            j, h = self._chain(state["j"], state["h"], behind_j, uncrossed)
            s, r = self._chain(state["s"], state["r"], behind_s, crossed)
            return stepped | self._store(s, r, j, h)

        queue = concat(state["s_top"], state["s"]) if "s_top" in state else state["s"]
        commands = [
            _RowOperation(select(inverting, add, queue[-1 - i]), inverting & swap)
            for i, (add, swap) in enumerate([*behind_j, *behind_s])
        ]
        factor, result = self._factor_variable, self.result_variable
        resting = {factor: state[factor], result: select(inverting, state[result], state[factor])}
        j, h = self._chain(
            state["j"], resting["h"], commands[: len(behind_j)], ~inverting | uncrossed
        )
        joined = select(inverting, state["s"], j)
        s, r = self._chain(joined, resting["r"], commands[len(behind_j) :], ~inverting | crossed)
        stepped |= self._store(s, r, j, h)

        product = s
        queue = shift_left(queue, self.digit)
        multiplied = {"s": queue[: self.field.m], result: product}
        if Kind.MAC in controls.modes:
            multiplied[result] = state[result] ^ gate(controls.last, product)
        if not self._alternates:  # else the chain behind S ends in J anyway
            multiplied["j"] = product
        if "s_top" in state:
            stepped["s_top"] = queue[self.field.m :]
        return stepped | {
            key: select(inverting, stepped[key], wire) for key, wire in multiplied.items()
        }

    def _plan_inversion(
        self, state: State
    ) -> tuple[list[_RowOperation], list[_RowOperation], dict[str, WireVector]]:
        """The commands for the chains behind S and behind J, and the controller's next state."""
        short = self.digit // 2
        if not self._alternates:
            commands, counts = _look_ahead(state["s"][-short:], state["r"][-short:], state["count"])
            return commands, commands, {"count": counts[-1]}

        # Uncrossed, (S, R) gets a step ahead, and that step's command is owed to (J, H). Crossed,
        # (J, H) has the long chain and begins with it.
        crossed = state["crossed"]
        s, r = (
            select(crossed, state[away][-short - 1 :], state[home][-short - 1 :])
            for home, away in (("s", "j"), ("r", "h"))
        )
        commands, counts = _look_ahead(s, r, state["count"])
        delayed = [_RowOperation(state["owed_add"], state["owed_swap"]), *commands[:-1]]
        long_chain = [
            _RowOperation(select(crossed, late.add, now.add), select(crossed, late.swap, now.swap))
            for late, now in zip(delayed, commands, strict=True)
        ]
        controller = {
            "count": select(crossed, counts[-2], counts[-1]),
            "crossed": ~crossed,
            "owed_add": commands[-1].add,
            "owed_swap": commands[-1].swap,
        }
        return long_chain, commands[:-1], controller

    def _chain(
        self,
        moving: WireVector,
        resting: WireVector,
        commands: Sequence[_RowOperation],
        reduces: WireVector,
    ) -> tuple[WireVector, WireVector]:
        """A row of cells, each after a shift of `moving` that is reduced if `reduces` is high."""
        for add, swap in commands:
            overflow = choose(reduces, moving[-1], zeros(1))
            shifted = shift_left(moving, 1) ^ gate(overflow, modulus_tail(self.field))
            moving, resting = cell(shifted, resting, add, swap)
        return moving, resting

    def _store(
        self, s: WireVector, r: WireVector, j: WireVector, h: WireVector
    ) -> dict[str, WireVector]:
        """The next value of each register in an inversion, from the ends of the two chains."""
        if self._alternates:
            return {"s": j, "r": h, "j": s, "h": r}
        return {"s": s, "r": r, "j": j, "h": h}


def _look_ahead(
    s: WireVector, r: WireVector, count: WireVector
) -> tuple[list[_RowOperation], list[WireVector]]:
    """The commands of the next steps, and the counter's value before and after each.

    There is one step for each of the top bits of S and R that are given. Reading the commands off
    the cells instead would close a false combinational loop through the joined chains.
    """
    commands, counts = [], [count]
    while True:
        add = s[-1]
        swap, count = count_step(count, add)
        commands.append(_RowOperation(add, swap))
        counts.append(count)
        if len(s) == 1:
            return commands, counts
        s, r = cell(s[:-1], r[1:], add, swap)
