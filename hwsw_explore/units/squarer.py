"""The field squarer."""

from dataclasses import dataclass

from pyrtl import WireVector

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Controls, Latching, Unit
from hwsw_explore.units.wires import hold, square


@dataclass(frozen=True)
class Squarer(Unit):
    """A combinational squarer. Squaring only spreads the bits, so just the reduction has gates."""

    field: BinaryField

    operations = (Kind.SQR,)

    def compute_cycles(self, kind: Kind) -> int:
        return 0

    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        (operand,) = controls.operands
        if latching.inputs:
            operand = hold(f"{name}_a", controls.loads[0], operand)
        return square(self.field, operand)
