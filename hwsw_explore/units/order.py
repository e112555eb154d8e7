"""The units that ECDSA needs beside those of the field: a multiplier and a comparator."""

from dataclasses import dataclass, replace

from pyrtl import Register, WireVector, select

from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.ir.graph import Kind
from hwsw_explore.knobs import Count, Hardware, Redoes, Requirement, declare
from hwsw_explore.units.base import Controls, Latching, Unit
from hwsw_explore.units.iterative import cycles_for, in_mode
from hwsw_explore.units.prime.montgomery import MontgomeryMultiplier
from hwsw_explore.units.wires import choose, gate, resize

_IN_ITS_FIELD = {Kind.ORDER_MUL: Kind.MUL, Kind.ORDER_MAC: Kind.MAC}

declare(
    "order_digit",
    "Bits that the multiplier modulo the order takes per cycle",
    Count(1, 64),
    4,
    after="dividers",
    part=Hardware.UNITS,
    requires=Requirement(
        "operation=ecdsa-sign or ecdsa-verify, and partition=full",
        ("operation", "partition"),
        lambda knobs: knobs["operation"].startswith("ecdsa") and knobs["partition"] == "full",
    ),
    redoes=Redoes.UNIT,
)


@dataclass(frozen=True, kw_only=True)
class OrderMultiplier(MontgomeryMultiplier):
    """Montgomery's multiplier for the order. Its second factor is any number of `value_bits`.

    So a product by a constant also reduces a coordinate or a digest.
    """

    value_bits: int

    operations = tuple(_IN_ITS_FIELD)  # type: ignore[assignment]

    @property
    def operand_bits(self) -> int:
        return self.value_bits

    @property
    def digits(self) -> int:
        return cycles_for(self.value_bits, self.digit)

    @property
    def largest_factor(self) -> int:
        return (1 << self.value_bits) - 1

    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        a, b, *addends = controls.operands
        a, *addends = (resize(each, self.field.bits) for each in (a, *addends))
        modes = {_IN_ITS_FIELD[Kind(kind)]: line for kind, line in controls.modes.items()}  # type: ignore[arg-type]
        plain = replace(controls, operands=[a, b, *addends], modes=modes)  # type: ignore[arg-type]
        return super().build(plain, latching, name)


@dataclass(frozen=True)
class Comparator(Unit):
    """Plain logic on integers of `value_bits`: their XOR, a test for zero, and a copy.

    The scalar loop takes its scalar from the copy's operand.
    """

    field: PrimeField
    value_bits: int

    field_type = PrimeField
    operations = (Kind.XOR, Kind.IS_ZERO, Kind.SCALAR)

    @property
    def operand_bits(self) -> int:
        return self.value_bits

    def compute_cycles(self, kind: Kind) -> int:
        return 0

    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        a, b = controls.operands[0], gate(in_mode(controls, Kind.XOR), controls.operands[-1])
        a = choose(in_mode(controls, Kind.IS_ZERO), resize(a == 0, len(a)), a)
        if not latching.inputs:
            return a ^ b
        load_a, load_b = controls.loads[0], controls.loads[-1]
        total = Register(self.value_bits, f"{name}_result_held")
        total.next <<= select(load_a | load_b, select(load_a, a, total) ^ gate(load_b, b), total)
        return total
