"""A signal graph cut into a top module and one submodule for each component."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import pyrtl

from hwsw_explore.netlist.order import natural_order
from hwsw_explore.netlist.tags import TaggedBlock
from hwsw_explore.netlist.verilog.graph import (
    INPUT,
    NET,
    REGISTER,
    WIRE,
    Bit,
    Bits,
    Signal,
    SignalGraph,
    component_of,
    read_graph,
    stretches,
)
from hwsw_explore.netlist.verilog.names import name_by_role, name_terms
from hwsw_explore.netlist.verilog.prune import pruned

#: The name of the submodule that holds a component's nets.
ModuleOf = Callable[[str], str]
# The submodule of each signal, or None for the top.
_Homes = Mapping[Signal, str | None]


@dataclass(frozen=True)
class Submodule:
    """A module with one instance. Its inputs' `sources` and outputs' `nets` are the top's."""

    name: str
    graph: SignalGraph = field(default_factory=lambda: SignalGraph([], [], []))
    sources: dict[Signal, Bits] = field(default_factory=dict)
    nets: dict[Signal, Signal] = field(default_factory=dict)

    @property
    def instance(self) -> str:
        return f"u_{self.name}"


def read_hierarchy(
    block: pyrtl.Block, module_of: ModuleOf | None
) -> tuple[SignalGraph, list[Submodule]]:
    """The top's graph and the submodules. Untagged nets, or all without `module_of`, are the top's.

    Constants are folded and unread bits dropped before the cut, so a port has only bits that its
    module reads. Each port is part of one signal, so that no loop appears among whole vectors.
    """
    graph = pruned(read_graph(block))
    homes = _homes(graph, module_of)
    imports = _imports(graph, homes)
    exports = defaultdict(set, {pin: set(range(pin.width)) for pin in graph.outputs})
    for wanted in imports.values():
        for signal, positions in wanted.items():
            exports[signal].update(positions)
    name_by_role(graph, exports)
    name_terms(graph, exports)

    # In the order in which they were built, which is that in which signals pass through them.
    tags = block.component_of.values() if isinstance(block, TaggedBlock) and module_of else ()
    order = dict.fromkeys(map(module_of or str, dict.fromkeys(tags)))
    modules = {name: Submodule(name) for name in order if name in homes.values()}
    top = SignalGraph(graph.inputs, [], [])
    in_top: dict[Bit, Bit] = {}
    for signal in graph.signals:
        if (home := homes[signal]) is None:
            top.signals.append(signal)
        else:
            modules[home].graph.signals.append(signal)
            in_top |= _add_outputs(modules[home], top, signal, exports.get(signal, ()))
    top.outputs.extend(in_top.get(pin.bits[0], (pin, 0))[0] or pin for pin in graph.outputs)
    for signal in top.signals:
        signal.rewire(in_top)
    for module in modules.values():
        _add_inputs(module, imports[module.name], in_top)
        for ports in (module.graph.inputs, module.graph.outputs):
            ports.sort(key=lambda port: natural_order(port.name or ""))
    return top, list(modules.values())


def _homes(graph: SignalGraph, module_of: ModuleOf | None) -> _Homes:
    """Each signal goes with its component, but a memory takes its ports and their registers.

    A tool that does not flatten finds a block RAM only if those are in one module.
    """
    homes = {
        signal: module_of(signal.component) if module_of and signal.component else None
        for signal in (*graph.inputs, *graph.signals)
    }
    for signal in graph.signals:
        if signal.memory:
            homes[signal] = homes[signal.memory]
            if all(each.kind == REGISTER for each in signal.sources()[1:]):
                homes.update(dict.fromkeys(signal.sources(), homes[signal.memory]))
        elif signal.kind == REGISTER:
            stored = [each for update in signal.updates for each, _ in update.value if each]
            if stored and stored[0].memory and len(set(stored)) == 1:
                homes[signal] = homes[stored[0].memory]
    return homes


def _imports(graph: SignalGraph, homes: _Homes) -> dict[str | None, dict[Signal, set[int]]]:
    """For each module, the bits that it reads of the other modules' signals."""
    imports: dict[str | None, dict[Signal, set[int]]] = defaultdict(lambda: defaultdict(set))
    for signal in graph.signals:
        for bits in signal.uses():
            for source, position in bits:
                if source and homes[source] != homes[signal]:
                    imports[homes[signal]][source].add(position)
    return imports


def _add_outputs(
    module: Submodule, top: SignalGraph, signal: Signal, positions: Iterable[int]
) -> dict[Bit, Bit]:
    """Bring these bits of a signal out to new wires of the top. Returns where each of them is."""
    in_top: dict[Bit, Bit] = {}
    groups = stretches(positions)
    for group in groups:
        bits = signal.bits[group[0] : group[-1] + 1]
        net, port = _stand_in(NET, signal, group, len(groups) == 1), signal
        if bits != signal.bits:
            port = _stand_in(WIRE, signal, group, is_alone=False)
            port.operands = (bits,)
            module.graph.signals.append(port)
        top.signals.append(net)
        module.graph.outputs.append(port)
        module.nets[port] = net
        in_top.update(zip(bits, net.bits, strict=True))
    return in_top


def _add_inputs(
    module: Submodule, imports: Mapping[Signal, set[int]], in_top: Mapping[Bit, Bit]
) -> None:
    inside: dict[Bit, Bit] = {}
    for signal, positions in imports.items():
        groups = stretches(positions)
        for group in groups:
            bits = signal.bits[group[0] : group[-1] + 1]
            port = _stand_in(INPUT, signal, group, len(groups) == 1)
            module.graph.inputs.append(port)
            module.sources[port] = tuple(in_top.get(bit, bit) for bit in bits)
            inside.update(zip(bits, port.bits, strict=True))
    for signal in module.graph.signals:
        signal.rewire(inside)


def _stand_in(kind: str, signal: Signal, positions: list[int], is_alone: bool) -> Signal:
    """A port or a wire that carries neighbouring bits of a signal."""
    name, low = signal.name_of_part(positions, is_alone)
    component = component_of(signal.bits[positions[0]])
    return Signal(kind, len(positions), name, low=low, component=component)
