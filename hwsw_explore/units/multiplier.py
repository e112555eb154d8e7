"""The base class of the digit-serial multipliers."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar

from pyrtl import WireVector

from hwsw_explore.ir.graph import Kind, Operation
from hwsw_explore.knobs import Count, Derived, Hardware, Knobs, Redoes, declare
from hwsw_explore.units.base import Controls
from hwsw_explore.units.iterative import IterativeUnit, check_range, cycles_for, in_mode
from hwsw_explore.units.wires import gate, zeros


def _narrowest_digits(knobs: Knobs) -> list[int]:
    """The narrowest digit for each number of cycles that a product can take."""
    m = knobs["curve"].field.bits
    return sorted({cycles_for(m, cycles) for cycles in range(1, m + 1)})


declare(
    "digit",
    "Bits that a multiplier takes per cycle, up to m",
    Count(1, 2048),
    Derived("16, or m", ("curve",), lambda knobs: min(16, knobs["curve"].field.bits), pinned=True),
    after="multipliers",
    part=Hardware.UNITS,
    redoes=Redoes.UNIT,
    title="digit (bits)",
    worth_trying=_narrowest_digits,
    steps=lambda knobs: cycles_for(knobs["curve"].field.bits, knobs["digit"]),
)


@dataclass(frozen=True)
class DigitSerialMultiplier(IterativeUnit):
    """A multiplier that takes `digit` bits of one factor in each cycle."""

    digit: int

    operations: ClassVar[tuple[Kind, ...]] = (Kind.MUL, Kind.MAC)

    def __post_init__(self) -> None:
        check_range("digit", self.digit, self.field.bits, self.field.bits)

    @property
    def digits(self) -> int:
        """The number of digits in a field element, which is the cycles of a product."""
        return cycles_for(self.field.bits, self.digit)

    def cells(self, kinds: Collection[Operation]) -> int:
        return self.field.bits * self.digit

    def compute_cycles(self, kind: Kind) -> int:
        return self.digits

    def addend(self, controls: Controls) -> tuple[WireVector, int]:
        """The addend, which is 0 for a plain product, and the position of its operand."""
        if Kind.MAC not in controls.modes:
            return zeros(self.field.bits), 0
        return gate(in_mode(controls, Kind.MAC), controls.operands[2]), 2
