"""A component's area and port-to-port delays, and how they are found from its own netlist."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hwsw_explore.cost.mapping import NO_PATH, Mapped
from hwsw_explore.cost.packing import pack_registers
from hwsw_explore.cost.target import Fabric, Target
from hwsw_explore.netlist.expand import expand
from hwsw_explore.netlist.gates import Signal
from hwsw_explore.rtl.component import Component, build_alone

#: Nanoseconds from each of the input ports that have a path to some point.
Arcs = tuple[tuple[str, float], ...]
#: How many bits of a port there are with each number of look-up table inputs.
Histogram = tuple[tuple[int, int], ...]


class PathDelays(NamedTuple):
    """The delays to a point: from the component's own flip-flops, and from its inputs.

    The wires of the input port `tree` meet in a tree that synthesis balances by their arrival.
    """

    from_state: float = NO_PATH
    arcs: Arcs = ()
    tree: str = ""

    def scaled(self, factor: float) -> "PathDelays":
        arcs = tuple((port, ns * factor) for port, ns in self.arcs)
        return PathDelays(self.from_state * factor, arcs, self.tree)


class Macros(NamedTuple):
    """What a memory takes beside plain logic. See `Item` for the fields."""

    ram_luts: int = 0
    block_rams: int = 0
    stored_bits: int = 0
    ram_depth: int = 0


@dataclass(frozen=True, slots=True)
class Price:
    """The area and the delays of one component on one target.

    Attributes:
        logic: Look-up tables or gate equivalents.
        outputs: The output ports, grouped by their delays.
        state: The delays to the component's own flip-flops.
        macros: Only a memory has these, and its `logic` needs no further factor.
        last_tables: The inputs that are used in the tables that drive a multiplexer's output.
        room: For each wire of an input port, the inputs that the tables behind it have to spare.
        dsps: Its DSP blocks.
    """

    logic: float
    flip_flops: int
    outputs: Mapping[PathDelays, Sequence[str]]
    state: PathDelays = PathDelays()  # noqa: RUF009  # it is immutable
    macros: Macros | None = None
    last_tables: Histogram = ()
    room: Mapping[str, Sequence[Histogram]] = field(default_factory=dict)
    dsps: int = 0


def with_wire_growth(price: Price, target: Target) -> Price:
    """The price with its delays stretched, since wires grow with the side of a component."""
    fabric = target.technology
    if not isinstance(fabric, Fabric) or not fabric.wire_growth:
        return price
    luts = price.logic + (price.macros.ram_luts if price.macros else 0)
    factor = fabric.wire_stretch(luts)
    outputs: dict[PathDelays, list[str]] = {}
    for delays, ports in price.outputs.items():
        outputs.setdefault(delays.scaled(factor), []).extend(ports)
    return replace(price, outputs=outputs, state=price.state.scaled(factor))


def price_netlist(component: Component, target: Target) -> Price:
    """Build a component alone, expand it to gates, and map those to the target's tables or cells.

    The core's pins count towards the area only, since nothing is known of their timing.

    >>> from hwsw_explore.cost.target_file import load_target
    >>> from hwsw_explore.rtl.readout import ZeroTest
    >>> price_netlist(ZeroTest(bits=16), load_target("virtex2")).logic
    5
    """
    block, input_names, output_names = build_alone(component)
    on_fabric = isinstance(target.technology, Fabric)
    circuit = expand(block, on_fabric, target.has_open_chains, target.kept_lut_inputs)
    state = [signal for each in circuit.flip_flops for signal in (each.data, *each.pins)]
    mapped = Mapped(circuit.nodes, [*state, *circuit.outputs], target, circuit.carried)

    wires = {port: [circuit.inputs[name] for name in names] for port, names in input_names.items()}
    starts = [[signal for wire in port for signal in wire] for port in wires.values()]
    stored = [each.output for each in circuit.flip_flops]

    def arrival(ends: Sequence[Signal]) -> PathDelays:
        from_state, *delays = mapped.longest_paths(ends, stored, *starts)
        arcs = ((port, ns) for port, ns in zip(wires, delays, strict=True) if ns != NO_PATH)
        return PathDelays(from_state, tuple(arcs))

    outputs: dict[PathDelays, list[str]] = {}
    for port, name in output_names.items():
        outputs.setdefault(arrival(circuit.output_ports[name]), []).append(port)
    room = {}
    if on_fabric:
        words = {port: each for port, each in wires.items() if len(each[0]) > 1}
        spare = mapped.spare_inputs(bit for each in words.values() for wire in each for bit in wire)
        for port, each in words.items():
            counts = [Counter(spare[bit] for bit in wire if spare.get(bit)) for wire in each]
            if any(counts):
                room[port] = [tuple(count.items()) for count in counts]
    flip_flops, shift_luts = len(circuit.flip_flops), 0
    if mapped.has_hard_arithmetic and target.kept_lut_inputs:
        flip_flops, shift_luts = pack_registers(circuit)
    logic = mapped.size + shift_luts
    return Price(logic, flip_flops, outputs, arrival(state), room=room, dsps=mapped.dsps)
