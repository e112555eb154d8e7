"""The shared parts of the inverters that use the extended Euclidean algorithm."""

from collections.abc import Collection
from dataclasses import dataclass, field

from pyrtl import Const, WireVector

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.ir.graph import Kind, Operation
from hwsw_explore.knobs import Count, Hardware, Redoes, declare
from hwsw_explore.units.base import Controls
from hwsw_explore.units.iterative import IterativeUnit, check_range, in_mode
from hwsw_explore.units.wires import choose, gate

#: The size of one bit of a Euclid step: two AND-XOR cells, and their multiplexers.
STEP_CELLS = 5


declare(
    "inverter_digit",
    "Euclid steps per cycle, also of umi1",
    Count(1, 4096),
    2,
    after="inverter_kind",
    part=Hardware.UNITS,
    redoes=Redoes.UNIT,
)


@dataclass(frozen=True)
class DividingInverter(IterativeUnit):
    """An inverter that can be built to divide too. A divisor of zero gives an arbitrary result."""

    divides: bool = field(default=False, kw_only=True)

    @property
    def operations(self) -> tuple[Kind, ...]:
        return (Kind.INV, Kind.DIV) if self.divides else (Kind.INV,)

    def dividend(self, controls: Controls) -> tuple[WireVector, int]:
        """The dividend, which is 1 for an inversion, and the position of its operand."""
        one = Const(1, bitwidth=self.field.m)
        if Kind.DIV not in controls.modes:
            return one, 0
        return choose(in_mode(controls, Kind.DIV), controls.operands[1], one), 1


@dataclass(frozen=True)
class UnrolledInverter(IterativeUnit):
    """An inverter that does `inverter_digit` Euclid steps in each cycle, and ends with H."""

    inverter_digit: int

    result_variable = "h"

    def __post_init__(self) -> None:
        check_inverter_digit(self.field, self.inverter_digit)

    def cells(self, kinds: Collection[Operation]) -> int:
        return STEP_CELLS * self.field.m * self.inverter_digit


def check_inverter_digit(field: BinaryField, steps_per_cycle: int) -> None:
    check_range("inverter_digit", steps_per_cycle, 2 * field.m - 1, field)


def cell(
    moving: WireVector, resting: WireVector, add: WireVector, swap: WireVector
) -> tuple[WireVector, WireVector]:
    """The AND-XOR cell of Fan et al. (2011), with the multiplexer that exchanges its operands.

    Returns the new pair: `moving` plus `resting` if `add`, and the old `moving` in place of
    `resting` if `swap`.
    """
    return moving ^ gate(add, resting), choose(swap, moving, resting)
