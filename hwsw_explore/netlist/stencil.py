"""Logic that is built once and then copied, which is several times quicker than building it."""

from collections.abc import Mapping, Sequence

from pyrtl import Const, Input, LogicNet, WireVector
from pyrtl.wire import next_tempvar_name

from hwsw_explore.netlist.tags import TaggedBlock


class Stencil:
    """The nets of a block without memories, ready to be copied into others.

    In a copy, other wires of the same widths take the place of the `inputs`. PyRTL has checked each
    wire and net when it was built, so the copies pass by its constructors. The original block
    cannot be used afterwards.
    """

    def __init__(
        self, block: TaggedBlock, inputs: Sequence[WireVector], outputs: Mapping[str, WireVector]
    ) -> None:
        numbers = {wire: number for number, wire in enumerate(inputs)}

        def numbered(wires: Sequence[WireVector]) -> list[int]:
            return [numbers.setdefault(wire, len(numbers)) for wire in wires]

        nets = block.component_of
        self._nets = [(op, fixed, numbered(ins), numbered(out)[0]) for op, fixed, ins, out in nets]
        self._outputs = dict(zip(outputs, numbered(list(outputs.values())), strict=True))
        numbered([*block.wirevector_subset(Input)])  # a pin stays, even if nothing reads it
        self._wires = [
            (type(wire), vars(wire), None if wire.name.startswith("tmp") else wire.name)
            for wire in list(numbers)[len(inputs) :]
        ]
        for wire in block.wirevector_set:
            wire._block = None  # or the attributes would keep the whole block in memory

    @property
    def net_count(self) -> int:
        return len(self._nets)

    def copy_into(
        self, block: TaggedBlock, component: str, inputs: Sequence[WireVector]
    ) -> dict[str, WireVector]:
        """Add a copy that belongs to `component`, and return its outputs."""
        wires, named = list(inputs), block.wirevector_by_name
        for kind, attributes, name in self._wires:
            if kind is not Const or name not in named:
                name = name or next_tempvar_name()
                named[name] = copy = object.__new__(kind)
                copy.__dict__ = {**attributes, "_block": block, "_name": name}
                block.wirevector_set.add(copy)
            wires.append(named[name])
        at, new = wires.__getitem__, tuple.__new__
        nets = {
            new(LogicNet, (op, fixed, tuple(map(at, ins)), (wires[out],))): component
            for op, fixed, ins, out in self._nets
        }
        block.logic.update(nets)
        block.component_of.update(nets)
        return {port: wires[number] for port, number in self._outputs.items()}
