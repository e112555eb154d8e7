"""Quicker ways to build a netlist. PyRTL's general checks take longer than the building itself."""

from pyrtl import Block, Const, Input, LogicNet, Output, Register, WireVector, working_block

from hwsw_explore.netlist.arithmetic import CarryChain
from hwsw_explore.netlist.kept import KeptRegister

_READABLE = frozenset((WireVector, Const, Input, Register, KeptRegister, CarryChain))


class QuickBlock(Block):  # type: ignore[misc]
    """A block that accepts the common nets after a short test, and leaves the rest to PyRTL's."""

    def add_wirevector(self, wirevector: WireVector) -> None:
        self.wirevector_set.add(wirevector)
        self.wirevector_by_name[wirevector.name] = wirevector

    def sanity_check_net(self, net: LogicNet) -> None:
        if not self._is_common(net):
            super().sanity_check_net(net)

    def _is_common(self, net: LogicNet) -> bool:
        """Whether the net is a gate or wiring, on wires of this block with exactly its widths."""
        op, parameter, arguments, destinations = net
        if len(destinations) != 1 or (parameter is None) == (op == "s"):
            return False
        (result,), widths = destinations, []
        for wire in arguments:
            if type(wire) not in _READABLE or wire._block is not self:
                return False
            widths.append(wire.bitwidth)
        if type(result) not in (WireVector, Output) or result._block is not self:
            return False
        width = result.bitwidth
        match op:
            case "^" | "&" | "|":
                return widths == [width, width]
            case "x":
                return widths == [1, width, width]
            case "c":
                return bool(sum(widths) == width)
            case "s" if len(widths) == 1 and len(parameter) == width:
                positions = sorted(parameter)  # quicker than min and max, as they come sorted
                return bool(positions[0] >= 0 and positions[-1] < widths[0])
            case "w" | "~":
                return widths == [width]
            case "=":
                return width == 1 and len(widths) == 2 and widths[0] == widths[1]
        return False


def add_gate(op: str, width: int, *arguments: WireVector) -> WireVector:
    """The output of a new net. Unlike PyRTL's operators, this neither converts nor extends."""
    result = WireVector(width)
    working_block().add_net(LogicNet(op, None, arguments, (result,)))
    return result
