"""Which component each cell of a flat, synthesised netlist belongs to.

Technology mapping loses the names of all wires between flip-flops, so this takes two steps.
Yosys's gates just before the mapping are attributed by the names that their wires still have. A
mapped cell is then attributed like the gate that computes the same function. In both steps, a cell
without such evidence goes with the nearest attributed cell that it feeds.
"""

import re
from collections import defaultdict
from itertools import chain
from typing import NamedTuple

from hwsw_explore.cost.yosys_netlist import CellInstance, Signature, YosysNetlist
from hwsw_explore.netlist.verilog.graph import post_order
from hwsw_explore.netlist.verilog.hierarchy import Submodule
from hwsw_explore.netlist.verilog.origins import BitOrigin, Origins
from hwsw_explore.rtl.groups import module_of

#: Stands for the component of a cell that is connected to no attributed one.
UNATTRIBUTED = "unattributed"

_Components = dict[CellInstance, str]
# Yosys calls a memory's RAM primitives like `name.0.1`, and its words in flip-flops like `name[3]`.
_PART_OF_MEMORY = re.compile(r"([\w.]+?)[.\[]\d.*")
_DATA_PIN, _ENABLE_PIN = re.compile(r"D\d*|DI\w*"), re.compile("C?E")
# The clock's buffer, the record of a flattened instance, and what Yosys does not count as a LUT.
_NOT_COUNTED = ("BUFG", "$scopeinfo", "INV")


class AttributedCell(NamedTuple):
    """A mapped cell's component, type and name, and whether it holds part of a memory."""

    component: str
    type: str
    in_memory: bool
    name: str


def attribute(gates: YosysNetlist, mapped: YosysNetlist, origins: Origins) -> list[AttributedCell]:
    """Every cell of `mapped`, given the same circuit as `gates` and the Verilog's `origins`."""
    memories = _memory_cells(gates, origins)
    components = _by_function(gates, _by_name(gates, origins, memories), mapped)
    in_memory = {cell.name for cell in memories}
    return [
        AttributedCell(
            components.get(cell, UNATTRIBUTED), cell.type, cell.name in in_memory, cell.name
        )
        for cell in mapped.cells
    ]


def cells_by_instance(mapped: YosysNetlist, origins: Origins) -> dict[str, list[AttributedCell]]:
    """Each component's cells, in a netlist that was flattened only after its mapping."""
    bits = chain(origins.memories.values(), *origins.wires.values())
    names = {bit.component for bit in bits if bit.component}
    components = {Submodule(module_of(name)).instance: name for name in names}
    memories, found = _memory_cells(mapped, origins), defaultdict(list)
    for cell in mapped.cells:
        if cell.type not in _NOT_COUNTED:
            instance = cell.name.removeprefix("$flatten\\").partition(".")[0]
            component = components.get(instance, UNATTRIBUTED)
            found[component].append(
                AttributedCell(component, cell.type, cell in memories, cell.name)
            )
    return found


def _memory_cells(gates: YosysNetlist, origins: Origins) -> dict[CellInstance, BitOrigin]:
    """The RAM primitives and flip-flops that hold memories."""
    named = [(cell.name, cell) for cell in gates.cells]
    named += [(name, cell) for name, nets in gates.wires.items() for cell in gates.driving(nets)]
    return {
        cell: origins.memories[found[1]]
        for name, cell in named
        if (found := _PART_OF_MEMORY.fullmatch(name))
        and found[1] in origins.memories
        and not gates.is_logic(cell)
    }


def _by_name(
    gates: YosysNetlist, origins: Origins, memories: dict[CellInstance, BitOrigin]
) -> _Components:
    named = dict(memories)
    # A register's own name comes before those of the wires that merely repeat it.
    for name, bits in sorted(origins.wires.items(), key=lambda item: not item[1][0].data):
        for net, origin in zip(gates.wires.get(name, ()), bits, strict=False):
            if net in gates.drivers and origin.component:
                named.setdefault(gates.drivers[net], origin)
    components = {cell: origin.component for cell, origin in named.items() if origin.component}

    # A read port is a tree of unnamed multiplexers that choose among the memory's own bits.
    read_out = set(memories)
    for cell in gates.in_order():
        if cell.type == "$_MUX_" and cell not in components:
            choices = gates.driving(cell.inputs["A"] + cell.inputs["B"])
            if len(choices) == 2 and read_out.issuperset(choices):
                read_out.add(cell)
                components[cell] = components[choices[0]]

    for cell, origin in named.items():
        for pin, nets in cell.inputs.items():
            for pattern, component in ((_DATA_PIN, origin.data), (_ENABLE_PIN, origin.enable)):
                if component and pattern.fullmatch(pin):
                    for driver in gates.driving(nets):
                        components.setdefault(driver, component)
    return _completed(gates, components)


def _by_function(gates: YosysNetlist, known: _Components, mapped: YosysNetlist) -> _Components:
    variables: dict[str, Signature] = {}
    before, after = gates.signatures(variables), mapped.signatures(variables)
    # Where several gates compute one function, or its inverse, the earliest counts.
    computed_by: dict[Signature, str] = {}
    for cell in gates.in_order():
        for net in cell.drives():
            if cell in known:
                computed_by.setdefault(before[net].up_to_inversion(), known[cell])
    unchanged = {cell.name: known.get(cell) for cell in gates.cells if not gates.is_logic(cell)}

    components = {}
    for cell in mapped.cells:
        matches = (computed_by.get(after[net].up_to_inversion()) for net in cell.drives())
        if component := unchanged.get(cell.name) or next(filter(None, matches), None):
            components[cell] = component
    return _completed(mapped, components)


def _completed(netlist: YosysNetlist, known: _Components) -> _Components:
    """Give each other cell the component of its nearest reader, by breadth-first search."""
    components = dict(known)
    queue = [cell for cell in netlist.cells if cell in known]
    for reader in queue:
        for cell in netlist.sources(reader):
            if cell not in components:
                components[cell] = components[reader]
                queue.append(cell)
    # Yosys leaves the unread end of a carry chain in place. It goes with what drives it.
    seen = set(components)
    for unread in netlist.cells:
        for cell in post_order(unread, netlist.sources, seen):
            if found := next(filter(None, map(components.get, netlist.sources(cell))), None):
                components[cell] = found
    return components
