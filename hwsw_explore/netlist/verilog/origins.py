"""The component behind each identifier in a block's Verilog."""

from typing import NamedTuple

import pyrtl

from hwsw_explore.netlist.verilog.graph import MEMORY, WIRE, Bit, Signal, read_graph
from hwsw_explore.netlist.verilog.writer import MODULE, identifiers


class BitOrigin(NamedTuple):
    """The component that computes or stores one bit, or None if no tagged net does.

    A stored bit also has the components that compute its next value and its clock enable, since
    those expressions may stand in its `always` block without a name of their own.
    """

    component: str | None
    data: str | None = None
    enable: str | None = None


class Origins(NamedTuple):
    """By identifier: the bits of wires and registers, lowest first, and any bit of a memory."""

    wires: dict[str, list[BitOrigin]]
    memories: dict[str, BitOrigin]


def find_origins(block: pyrtl.Block) -> Origins:
    """The origins of the identifiers that `to_verilog(block)` declares."""
    origins = Origins({}, {})
    for signal, name in identifiers(read_graph(block), MODULE).items():
        if signal.kind == MEMORY:
            # With several write ports, each word takes its data from the memory's own multiplexer.
            written = [_component(update.value[0]) for update in signal.updates]
            data = written[0] if len(written) == 1 else None
            origins.memories[name] = BitOrigin(signal.component, data)
        elif signal.updates:
            origins.wires[name] = _register_bits(signal)
        else:
            origins.wires[name] = [BitOrigin(_component((signal, n))) for n in range(signal.width)]
    return origins


def _register_bits(register: Signal) -> list[BitOrigin]:
    return [
        BitOrigin(register.component, _component(bit), _component(update.enable[0]))
        for update in register.updates
        for bit in update.value
    ]


def _component(bit: Bit) -> str | None:
    """The component of the operator or register that drives a bit, through any named wires."""
    signal, position = bit
    while signal is not None and signal.kind == WIRE:
        signal, position = signal.operands[0][position]
    return signal.component if signal else None
