"""The size and the delays of an arithmetic unit, from its own netlist."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import pyrtl

from hwsw_explore.cost.mapping import Mapped
from hwsw_explore.cost.target import Fabric, Target
from hwsw_explore.ir.graph import Operation
from hwsw_explore.netlist.expand import expand
from hwsw_explore.units.base import Controls, Latching, Unit

_OPERAND = "operand"


class Reach(NamedTuple):
    """Nanoseconds to the unit's own flip-flops and to its result."""

    state: float
    result: float


@dataclass(frozen=True)
class UnitPrice:
    """`room` has, for each operand, the share of bits whose tables have so many inputs to spare."""

    logic: float
    flip_flops: int
    from_operands: Reach
    from_controls: Reach
    from_state: Reach
    room: tuple[tuple[tuple[int, float], ...], ...]

    def share_with_room(self, position: int, inputs: int) -> float:
        """The share of an operand's bits for which the unit can take in a table of this size."""
        return sum(share for spare, share in self.room[position] if 0 < inputs - 1 <= spare)


def unit_block(unit: Unit, latching: Latching, kinds: tuple[Operation, ...]) -> pyrtl.Block:
    """The unit alone, with its operands, controls and result as ports."""
    block = pyrtl.Block()
    with pyrtl.set_working_block(block, no_sanity_check=True):
        positions = range(max(kind.arity for kind in kinds))
        controls = Controls(
            operands=[pyrtl.Input(unit.field.m, f"{_OPERAND}{n}") for n in positions],
            loads=[pyrtl.Input(1, f"load{n}") for n in positions],
            run=pyrtl.Input(1, "run"),
            last=pyrtl.Input(1, "last"),
            modes={
                kind: pyrtl.Input(1, f"mode{number}") if len(kinds) > 1 else pyrtl.Const(1, 1)
                for number, kind in enumerate(kinds)
            },
        )
        result = pyrtl.Output(unit.field.m, "result")
        result <<= unit.build(controls, latching, "unit")
    return block


@lru_cache(maxsize=4096)
def price_unit(
    unit: Unit, latching: Latching, kinds: tuple[Operation, ...], target: Target
) -> UnitPrice:
    circuit = expand(unit_block(unit, latching, kinds), isinstance(target.technology, Fabric))
    state = [signal for each in circuit.flip_flops for signal in (each.data, *each.pins)]
    mapped = Mapped(circuit.nodes, [*state, *circuit.outputs], target)

    def room(bits: Sequence[int]) -> tuple[tuple[int, float], ...]:
        counts = Counter(mapped.spare_inputs(bits))
        return tuple((spare, count / len(bits)) for spare, count in sorted(counts.items()))

    ports = circuit.inputs.items()
    operands = [bits for name, bits in ports if name.startswith(_OPERAND)]
    starts = (
        [signal for bits in operands for signal in bits],
        [bits[0] for name, bits in ports if not name.startswith(_OPERAND)],
        [each.output for each in circuit.flip_flops],
    )
    to_state, to_result = (mapped.longest_paths(ends, *starts) for ends in (state, circuit.outputs))
    from_operands, from_controls, from_state = map(Reach, to_state, to_result)
    rooms = tuple(map(room, operands))
    return UnitPrice(
        mapped.size, len(circuit.flip_flops), from_operands, from_controls, from_state, rooms
    )
