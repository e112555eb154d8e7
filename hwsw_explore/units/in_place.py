"""The multiplier that leaves its operands in the storage, and whose accumulator also adds."""

from collections.abc import Collection
from dataclasses import dataclass

from pyrtl import Const, Register, WireVector, select

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.ir.graph import Kind, Operation
from hwsw_explore.units.base import Controls, Latching, Unit
from hwsw_explore.units.iterative import check_range, cycles_for, in_mode
from hwsw_explore.units.wires import (
    Term,
    choose,
    decoded_choice,
    delayed,
    gate,
    partial_products,
    reduce,
    resize,
    shift_left,
    sum_terms,
)

_DECODED_BITS = 4


@dataclass(frozen=True)
class InPlaceMultiplier(Unit):
    """A most-significant-digit-first multiplier whose only wide register is its accumulator.

    Each cycle moves the sum up by a digit, adds `a` times the digit of `b` that a counter selects,
    and reduces. An addition is one such step, with the digit 1 and with `b` in place of the sum.
    With latched inputs, each digit is selected a cycle ahead.
    """

    field: BinaryField
    digit: int

    operations = (Kind.MUL, Kind.MAC, Kind.ADD)
    reads_in_place = True

    def __post_init__(self) -> None:
        check_range("digit", self.digit, self.field.m, self.field)

    def cells(self, kinds: Collection[Operation]) -> int:
        return self.field.m * (1 if set(kinds) == {Kind.ADD} else self.digit)

    def compute_cycles(self, kind: Kind) -> int:
        return 1 if kind is Kind.ADD else cycles_for(self.field.m, self.digit)

    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        m, (a, b) = self.field.m, controls.operands[:2]
        steps = max(self.compute_cycles(kind.core) for kind in controls.modes)
        total = Register(m, f"{name}_sum") if steps > 1 or latching.output else None
        adds = in_mode(controls, Kind.ADD)

        digit, carried = b, gate(adds, b)
        if total is not None and steps > 1:
            digit, continues = self._next_digit(controls, latching, name)
            width = m + self.digit
            carried = shift_left(gate(continues, total), self.digit, width) | resize(carried, width)
        terms = [*partial_products(a, choose(adds, Const(1, len(digit)), digit)), Term(carried)]
        if Kind.MAC in controls.modes:
            adds_c = gate(in_mode(controls, Kind.MAC), controls.last)
            terms.append(Term(gate(adds_c, controls.operands[2])))
        result = reduce(self.field, sum_terms(terms))

        if total is None:
            return result
        total.next <<= select(controls.run, result, total) if latching.output else result
        return total if latching.output else result

    def _next_digit(
        self, controls: Controls, latching: Latching, name: str
    ) -> tuple[WireVector, WireVector]:
        """This cycle's digit of `b`, and whether an earlier digit has begun the sum."""
        count = self.compute_cycles(Kind.MUL)
        b = resize(controls.operands[1], count * self.digit)
        continues = controls.run if latching.inputs else ~controls.loads[0]
        counter = Register((count - 1).bit_length(), f"{name}_digits_taken")
        taken = gate(continues, counter)
        counter.next <<= resize(taken + 1, len(counter))
        ahead = int(latching.inputs)
        return (
            delayed(f"{name}_digit", _from_the_top(b, self.digit, taken), ahead),
            delayed(f"{name}_continues", continues, ahead),
        )


def _from_the_top(value: WireVector, bits: int, index: WireVector) -> WireVector:
    """The piece of so many `bits` that has `index` others above it in `value`.

    A long index chooses a group of pieces first, and then one of those, so its decoders stay small.
    """
    if len(index) > _DECODED_BITS:
        low = len(index) // 2
        group = _from_the_top(value, bits << low, index[low:])
        return _from_the_top(group, bits, index[:low])
    padding = -len(value) % bits
    value = shift_left(value, padding, len(value) + padding)
    return decoded_choice(index, [value[end - bits : end] for end in range(len(value), 0, -bits)])
