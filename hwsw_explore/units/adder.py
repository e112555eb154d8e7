"""The field adder."""

from dataclasses import dataclass

from pyrtl import Register, WireVector, select

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Controls, Latching, Unit
from hwsw_explore.units.wires import gate


@dataclass(frozen=True)
class Adder(Unit):
    """An adder of m XOR gates. When latched, it accumulates its operands in one register."""

    field: BinaryField

    operations = (Kind.ADD,)

    def compute_cycles(self, kind: Kind) -> int:
        return 0

    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        a, b = controls.operands
        if not latching.inputs:
            return a ^ b
        load_a, load_b = controls.loads
        total = Register(self.field.m, f"{name}_sum")
        total.next <<= select(load_a | load_b, select(load_a, a, total) ^ gate(load_b, b), total)
        return total
