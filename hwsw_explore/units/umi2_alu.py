"""The Type-II unified multiplier and inverter (UMI) as the whole ALU of a register file."""

from collections.abc import Collection
from dataclasses import dataclass

from pyrtl import Const, Register, WireVector, concat, concat_list, select

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.ir.graph import Kind, Operation
from hwsw_explore.units.base import Controls, Latching, Spares, Unit
from hwsw_explore.units.euclid import cell
from hwsw_explore.units.iterative import check_range, cycles_for, in_mode
from hwsw_explore.units.left_shift import count_step, inversion_variables
from hwsw_explore.units.wires import (
    choose,
    gate,
    hold,
    modulus_tail,
    resize,
    shift_left,
    zeros,
)


@dataclass(frozen=True)
class Umi2Alu(Unit):
    """An MSB-first multiplier that also adds and inverts, from section 5 of Fan et al. (2011).

    One chain of `digit` cells stands behind two working registers, `moving` and `resting`. A
    product sums in the one and has a factor in the other, and takes the digits of its second factor
    straight from the register file. Each load moves `moving` on to `resting`, and the result is the
    sum of the two, so neither an addition nor an addend needs more hardware.

    The left-shift inverter has two pairs of registers, (S, R) and (J, H). They take turns at the
    chain, and the one that waits is in the two spare registers: hence 2 ceil(2m / digit) cycles.
    """

    field: BinaryField
    digit: int

    operations = (Kind.MUL, Kind.MAC, Kind.ADD, Kind.INV)
    streams_operands = True
    spares = Spares(2, (Kind.INV,))

    def __post_init__(self) -> None:
        check_range("digit", self.digit, self.field.m, self.field)

    def cells(self, kinds: Collection[Operation]) -> int:
        # To invert, each cell needs a multiplexer too.
        return self.field.m * self.digit * (2 if Kind.INV in kinds else 1)

    def compute_cycles(self, kind: Kind) -> int:
        if kind is Kind.INV:
            return 2 * cycles_for(2 * self.field.m, self.digit)
        return 0 if kind is Kind.ADD else cycles_for(self.field.m, self.digit)

    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        assert latching == Latching(inputs=True, output=True), "a RAM's units are latched"
        m, word, run = self.field.m, controls.operands[0], controls.run
        inverting = in_mode(controls, Kind.INV)
        moving, resting = Register(m, f"{name}_moving"), Register(m, f"{name}_resting")
        chained = self._chain(controls, moving, resting, name)
        spares = self._spare_registers(controls, chained, name)

        load, loaded = controls.loads[0], word
        for each in controls.loads[1:]:
            load = load | each
        if len(controls.loads) > 1:  # the second factor stays where it is, and the sum starts at 0
            loaded = gate(~(controls.loads[1] & in_mode(controls, Kind.MUL, Kind.MAC)), word)
        stepped, passed_on = chained[0], moving
        if Kind.INV in controls.modes:
            stepped = choose(inverting, spares[0], stepped)
            passed_on = select(load, choose(inverting, modulus_tail(self.field), moving), spares[1])
        moving.next <<= select(load | run, select(load, loaded, stepped), moving)
        changes = load | controls.last | run & inverting
        resting.next <<= select(changes, gate(~controls.last, passed_on), resting)

        if Kind.INV not in controls.modes:
            return moving ^ resting
        # The mode may have changed by the time that the result is read.
        inverted = hold(f"{name}_inverted", controls.loads[0], inverting)
        return select(inverted, spares[1], moving ^ resting)

    def _chain(
        self, controls: Controls, moving: WireVector, resting: WireVector, name: str
    ) -> tuple[WireVector, WireVector]:
        """The pair of working registers after the cells, each of which shifts and may add."""
        inverting, tail = in_mode(controls, Kind.INV), modulus_tail(self.field)
        adds = self._next_digit(controls, name)
        if Kind.INV not in controls.modes:
            for place in reversed(range(self.digit)):
                shifted = shift_left(moving, 1) ^ gate(moving[-1], tail)
                moving = shifted ^ gate(adds[place], resting)
            return moving, resting

        # In its turn (S, R) decides the steps, which (J, H) repeats in the next cycle.
        repeating = Register(1, f"{name}_repeating")
        repeating.next <<= controls.run & ~repeating
        deciding = inverting & ~repeating
        last_adds, last_swaps = (Register(self.digit, f"{name}_{key}") for key in ("add", "swap"))
        adds, swaps = choose(inverting, last_adds, adds), gate(inverting, last_swaps)
        start = inversion_variables(self.field, moving)["count"].initial
        degree = count = Register(len(start), f"{name}_count")

        steps = []
        for place in reversed(range(self.digit)):
            top = moving[-1]
            decided, count = count_step(count, top)
            add, swap = select(deciding, top, adds[place]), select(deciding, decided, swaps[place])
            shifted = shift_left(moving, 1) ^ gate(top & ~deciding, tail)
            moving, resting = cell(shifted, resting, add, swap)
            steps.append((top, decided))
        last_adds.next <<= concat_list([add for add, _ in reversed(steps)])
        last_swaps.next <<= concat_list([swap for _, swap in reversed(steps)])
        degree.next <<= select(controls.run, select(repeating, degree, count), start)
        return moving, resting

    def _next_digit(self, controls: Controls, name: str) -> WireVector:
        """The digit of the second factor that is due, chosen by a counter from the top down."""
        digits = self.compute_cycles(Kind.MUL)
        if not {Kind.MUL, Kind.MAC} & set(controls.modes):
            return zeros(self.digit)
        word = resize(controls.operands[0], digits * self.digit)
        if digits == 1:
            return word
        place = Register((digits - 1).bit_length(), f"{name}_place")
        place.next <<= select(controls.run, (place - 1)[: len(place)], digits - 1)
        for bit in reversed(range(len(place))):
            low, high = word[: self.digit << bit], word[self.digit << bit :]
            word = select(place[bit], high, low[: len(high)])
            if len(high) < len(low):
                word = concat(low[len(high) :], word)
        return word

    def _spare_registers(
        self, controls: Controls, chained: tuple[WireVector, WireVector], name: str
    ) -> list[WireVector]:
        """The registers of the pair that waits, which the storage writes between inversions."""
        if Kind.INV not in controls.modes:
            for number, (write, data, shown) in enumerate(controls.spares):
                shown <<= hold(f"{name}_spare{number}", write, data)
            return []
        inverting, initial = (
            in_mode(controls, Kind.INV),
            inversion_variables(self.field, chained[0]),
        )
        starts, runs = controls.loads[0] & inverting, controls.run & inverting
        registers = []
        for number, (key, value) in enumerate(zip(("j", "h"), chained, strict=True)):
            register, write = Register(self.field.m, f"{name}_spare{number}"), Const(0, 1)
            if controls.spares:
                write, data, shown = controls.spares[number]
                value = select(write, data, value)
                shown <<= register
            value = select(starts, initial[key].initial, value)
            register.next <<= select(starts | runs | write, value, register)
            registers.append(register)
        return registers
