"""The component behind each identifier in a block's Verilog."""

from typing import NamedTuple

import pyrtl

from hwsw_explore.netlist.verilog.graph import INPUT, MEMORY, NET, Signal, component_of
from hwsw_explore.netlist.verilog.hierarchy import ModuleOf, read_hierarchy
from hwsw_explore.netlist.verilog.writer import MODULE, declared_names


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


def find_origins(block: pyrtl.Block, module_of: ModuleOf | None = None) -> Origins:
    """The origins of what `to_verilog` declares. A submodule's signal is `instance.signal`."""
    origins = Origins({}, {})
    top, submodules = read_hierarchy(block, module_of)
    scopes = ["", *(f"{each.instance}." for each in submodules)]
    paths = {
        signal: scope + name
        for scope, names in zip(scopes, declared_names(top, submodules, MODULE), strict=True)
        for signal, name in names.items()
        if signal.kind not in (INPUT, NET)
    }
    for signal, name in paths.items():
        if signal.kind == MEMORY:
            # With several write ports, each word takes its data from the memory's own multiplexer.
            written = [component_of(update.value[0]) for update in signal.updates]
            data = written[0] if len(written) == 1 else None
            origins.memories[name] = BitOrigin(signal.component, data)
        elif signal.updates:
            origins.wires[name] = _register_bits(signal)
        else:
            origins.wires[name] = [BitOrigin(component_of(bit)) for bit in signal.bits]
    return origins


def _register_bits(register: Signal) -> list[BitOrigin]:
    return [
        BitOrigin(register.component, component_of(bit), component_of(update.enable[0]))
        for update in register.updates
        for bit in update.value
    ]
