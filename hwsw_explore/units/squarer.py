"""The field squarer."""

from dataclasses import dataclass

from pyrtl import Register, WireVector, select

from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Controls, Latching, Unit
from hwsw_explore.units.wires import square


@dataclass(frozen=True)
class Squarer(Unit):
    """A combinational squarer. Squaring only spreads the bits, so just the reduction has gates."""

    @property
    def operations(self) -> tuple[Kind, ...]:
        return (Kind.SQR,)

    def compute_cycles(self, kind: Kind) -> int:
        return 0

    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        (operand,) = controls.operands
        if not latching.inputs:
            return square(self.field, operand)
        held = Register(self.field.m, f"{name}_a")
        held.next <<= select(controls.loads[0], operand, held)
        return square(self.field, held)
