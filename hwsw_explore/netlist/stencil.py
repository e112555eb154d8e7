"""Logic that is built once and then copied, which is several times quicker than building it."""

from collections.abc import Mapping, Sequence

from pyrtl import Const, Input, LogicNet, WireVector
from pyrtl.wire import next_tempvar_name

from hwsw_explore.netlist.tags import TaggedBlock


class Stencil:
    """The nets of a block without memories, ready to be copied into others.

    In a copy, other wires of the same widths take the place of the `inputs`.
    """

    def __init__(
        self, block: TaggedBlock, inputs: Sequence[WireVector], outputs: Mapping[str, WireVector]
    ) -> None:
        numbers = {wire: number for number, wire in enumerate(inputs)}

        def numbered(wires: Sequence[WireVector]) -> list[int]:
            return [numbers.setdefault(wire, len(numbers)) for wire in wires]

        nets = block.component_of
        self._nets = [(op, fixed, numbered(ins), numbered(outs)) for op, fixed, ins, outs in nets]
        self._outputs = dict(zip(outputs, numbered(list(outputs.values())), strict=True))
        numbered([*block.wirevector_subset(Input)])  # a pin stays, even if nothing reads it
        self._wires = list(numbers)[len(inputs) :]

    def copy_into(
        self, block: TaggedBlock, component: str, inputs: Sequence[WireVector]
    ) -> dict[str, WireVector]:
        """Add a copy that belongs to `component`, and return its outputs."""
        wires = [*inputs, *(_copy(wire, block) for wire in self._wires)]
        at = wires.__getitem__
        for op, fixed, ins, outs in self._nets:  # PyRTL has checked each when it was built
            net = LogicNet(op, fixed, tuple(map(at, ins)), tuple(map(at, outs)))
            block.logic.add(net)
            block.component_of[net] = component
        return {port: wires[number] for port, number in self._outputs.items()}


def _copy(wire: WireVector, block: TaggedBlock) -> WireVector:
    name = wire.name
    if isinstance(wire, Const) and name in block.wirevector_by_name:
        return block.wirevector_by_name[name]
    copy = object.__new__(type(wire))
    vars(copy).update(vars(wire), _block=block)
    if name.startswith("tmp"):
        copy._name = next_tempvar_name()
    block.add_wirevector(copy)
    return copy
