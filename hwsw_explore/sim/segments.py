"""A netlist cut into segments, which are compiled one by one and run in turn in each cycle.

A segment has nets of one component. Its body is free of names and addresses, so two segments with
equal bodies can run the same machine code, in one design or in two. The components decide only
where the cuts fall: any cuts give the same values.
"""

from collections import defaultdict
from typing import Any, NamedTuple

import pyrtl

from hwsw_explore.netlist.order import Netlist
from hwsw_explore.netlist.tags import TaggedBlock
from hwsw_explore.sim.state import FAULT_SLOT, SlotPair, State

Statement = tuple[str, Any, int, list[int]]
"""(operation, parameter, width, operands). An operand is the index of an earlier statement.

The operations are PyRTL's and `const`, `load`, `store` and `fault`. Those that use the state
(`load`, `store`, `fault`, `m` and `@`) each take the segment's next argument as their address.
"""


class Segment(NamedTuple):
    """Straight-line code, and the slots of the state on which it works."""

    body: list[Statement]
    arguments: list[SlotPair]


def cut(netlist: Netlist, state: State, by_component: bool) -> list[Segment]:
    """Cut a netlist into segments, listed in the order in which they must run.

    Wires between segments are given slots in `state`. Without `by_component` there is no cut.
    """
    block, groups = netlist.block, [list(netlist.nets)]
    if by_component and isinstance(block, TaggedBlock):
        groups = _groups(netlist, {id(net): name for net, name in block.component_of.items()})
    # Last first, so that each segment knows which of its wires the later ones load.
    return [_SegmentWriter(state).write(nets) for nets in reversed(groups)][::-1]


def _groups(netlist: Netlist, components: dict[int, str]) -> list[list[pyrtl.LogicNet]]:
    """The nets by component and level, in topological order, and then the memory writes.

    A net's level is the largest number of component boundaries on a path from it to a register or
    a port. Two components' nets of one level are therefore independent.
    """
    nets = [net for net in netlist.nets if net.op != "@"]
    writes = list(netlist.nets[len(nets) :])
    owners = {id(net.dests[0]): components.get(id(net), "") for net in nets if net.op != "r"}
    levels = dict.fromkeys(owners, 0)
    groups = defaultdict(list)
    for net in reversed(nets):
        component, level = components.get(id(net), ""), levels.get(id(net.dests[0]), 0)
        groups[level, component].append(net)
        for wire in map(id, net.args):
            if wire in owners and levels[wire] <= level:
                levels[wire] = level + (owners[wire] != component)
    return [groups[key][::-1] for key in sorted(groups, reverse=True)] + [writes] * bool(writes)


class _SegmentWriter:
    """Turns nets into statements, and notes the address that each use of the state needs."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.segment = Segment([], [])
        self.values: dict[int, int] = {}

    def write(self, nets: list[pyrtl.LogicNet]) -> Segment:
        state, body, values = self.state, self.segment.body, self.values
        for operation, parameter, arguments, destinations in nets:
            operands = [values.get(id(wire)) or self._value(wire) for wire in arguments]
            if operation == "@":
                memory = parameter[1]
                self._add(("@", memory.addrwidth, 0, operands), state.memories[memory.id])
                continue
            wire = destinations[0]
            if operation == "m":
                value = self._read_memory(parameter[1], operands, wire)
            else:
                value = len(body)
                body.append((operation, parameter, wire.bitwidth, operands))
            if operation == "r":
                self._add(("store", None, 0, [value]), state.wires[id(wire)].next_cycle())
                continue
            values[id(wire)] = value
            if id(wire) in state.wires:
                self._add(("store", None, 0, [value]), state.wires[id(wire)])
                if rank := state.assertion_ranks.get(id(wire)):
                    self._add_fault(self._add(("~", None, 1, [value])), rank)
        return self.segment

    def _add(self, statement: Statement, *address: SlotPair) -> int:
        self.segment.body.append(statement)
        self.segment.arguments.extend(address)
        return len(self.segment.body) - 1

    def _add_fault(self, happens: int, rank: int) -> None:
        self._add(("fault", rank, 0, [happens]), SlotPair(FAULT_SLOT, FAULT_SLOT))

    def _value(self, wire: pyrtl.WireVector) -> int:
        """The statement that has a wire's value. A wire from outside the segment is loaded."""
        if id(wire) not in self.values:
            self.values[id(wire)] = (
                self._add(("const", wire.val, wire.bitwidth, []))
                if isinstance(wire, pyrtl.Const)
                else self._add(("load", None, wire.bitwidth, []), self.state.slots_of(wire))
            )
        return self.values[id(wire)]

    def _read_memory(
        self, memory: pyrtl.MemBlock, address: list[int], wire: pyrtl.WireVector
    ) -> int:
        if holes := self.state.holes.get(memory.id):
            self._add_fault(
                self._add(("m", None, 1, address), holes), self.state.hole_ranks[memory.id]
            )
        return self._add(("m", None, wire.bitwidth, address), self.state.memories[memory.id])
