"""Boundaries at the outputs of look-up tables, which hold Yosys to our own mapping for area.

Yosys's default script maps each module for the least depth, and to that end repeats logic and
joins up to four look-up tables into one function. It cannot do so through a module that it must
keep. So each word that our mapping computes in one layer of tables, and reads in the next, passes
through an instance of a kept module that holds only wires.

That is not enough for integer arithmetic. Where a module has a deeper path elsewhere, the script
spends the slack on more and smaller tables, such as three for two in a full adder with a gated
input. In a module with carry chains, every table therefore gets a boundary, and none has slack.
"""

from collections import Counter
from functools import reduce
from itertools import chain
from operator import or_

from hwsw_explore.netlist.expand import FlipFlop, with_pins
from hwsw_explore.netlist.gates import Gates
from hwsw_explore.netlist.hard import is_hard, is_logic
from hwsw_explore.netlist.lut_cover import Cover, cover_with_luts, live_gates, nearest_gate
from hwsw_explore.netlist.verilog.equalities import split_equalities
from hwsw_explore.netlist.verilog.graph import (
    BOUNDARY,
    REGISTER,
    Bit,
    Signal,
    SignalGraph,
)
from hwsw_explore.netlist.verilog.logic import Values, expanded, is_opaque, values_of

#: The lines before a module that Yosys must not flatten. Other tools are left free to.
KEEP_HIERARCHY = ("`ifdef YOSYS", "(* keep_hierarchy *)", "`endif")
#: The ports and the parameter of the boundary module.
BOUNDARY_NAMES = FROM_LUTS, TO_LUTS, _BITS = "from_luts", "to_luts", "LUT_COUNT"

# Only words and signals with several readers get a boundary. Yosys maps the rest well enough.
_NARROWEST_WORD, _FEWEST_READERS = 8, 3


def add_boundaries(graph: SignalGraph, lut_inputs: int) -> None:
    """Put a boundary behind the bits that one table gives to another. The graph is changed."""
    gates = Gates()
    if every_table := any(signal.is_chain for signal in graph.signals):
        split_equalities(graph, lut_inputs)
    values = expanded(graph, gates)
    roots = _roots(graph, gates, values)
    live, fanouts = live_gates(gates.nodes, roots)
    cover = cover_with_luts(gates.nodes, live, fanouts, {s >> 1 for s in roots}, lut_inputs)
    uses, readers = Counter(chain(*cover.values())), Counter[int]()
    cover = {table: cover[table] for table in cover if not is_hard(gates.nodes, table)}
    support = _supports(cover)
    for table, count in uses.items():
        if table in cover and is_logic(gates.nodes, node := nearest_gate(gates.nodes, table)):
            readers[node] += count
            support[node] = support[table]

    signals, moved, known = [], dict[Bit, Bit](), set[int]()
    behind: dict[int, Bit] = {}  # by its value, each bit that has passed a boundary
    for signal in graph.signals:
        signals.append(signal)
        nodes = [value >> 1 for value in values[signal]]
        if every_table:
            # The cover merges equal gates, so one that is written twice must not go round.
            places = [n for n in _computed_places(signal, values) if nodes[n] in readers]
            repeats = {signal.bits[n]: behind.get(values[signal][n]) for n in places}
            moved |= {bit: first for bit, first in repeats.items() if first}
            places = [n for n in places if signal.bits[n] not in moved]
        else:
            # A table belongs to the first signal that has its value. The later ones pass it on.
            places = [n for n, node in enumerate(nodes) if node in readers and node not in known]
            known.update(nodes)
            # Unlike a word of data, a ROM's word depends on fewer bits than it has.
            sources = reduce(or_, (support[nodes[n]] for n in places), 0).bit_count()
            if not _NARROWEST_WORD <= len(places) < sources:
                shared = signal.width < _NARROWEST_WORD
                places = [n for n in places if shared and readers[nodes[n]] >= _FEWEST_READERS]
        if places:
            bits = tuple(signal.bits[n] for n in places)
            boundary = Signal(BOUNDARY, len(bits), operands=(bits,), component=signal.component)
            signals.append(boundary)
            moved.update(zip(bits, boundary.bits, strict=True))
            behind.update(zip(values_of(bits, values), boundary.bits, strict=True))
    for signal in graph.signals:
        signal.rewire(moved)
    graph.signals[:] = signals


def boundary_module(name: str) -> list[str]:
    """The Verilog of the module of which each boundary is an instance."""
    return [
        "// Only wires, between one layer of look-up tables and the next. Yosys cannot merge logic",
        "// through them, and so maps for area where it would otherwise repeat logic for depth.",
        *KEEP_HIERARCHY,
        f"module {name} #(parameter {_BITS} = 1) (",
        f"  input wire [{_BITS}-1:0] {FROM_LUTS},",
        f"  output wire [{_BITS}-1:0] {TO_LUTS}",
        ");",
        "",
        f"  assign {TO_LUTS} = {FROM_LUTS};",
        "",
        "endmodule",
    ]


def _computed_places(signal: Signal, values: Values) -> list[int]:
    """The bits of a signal that are more than an operand's bit, or its inverse."""
    if is_opaque(signal) or signal.is_chain:
        return []
    operands = [values_of(bits, values) for bits in signal.operands if len(bits) == signal.width]
    return [
        place
        for place, value in enumerate(values[signal])
        if all(value >> 1 != each[place] >> 1 for each in operands)
    ]


def _supports(cover: Cover) -> dict[int, int]:
    """The sources on which each table depends, as a bit mask."""
    support: dict[int, int] = {}
    for number, source in enumerate(set().union(*cover.values()).difference(cover)):
        support[source] = 1 << number
    for table, inputs in cover.items():
        support[table] = reduce(or_, map(support.__getitem__, inputs))
    return support


def _roots(graph: SignalGraph, gates: Gates, values: Values) -> list[int]:
    """What the logic must compute: outputs, and the pins of flip-flops, memories and chains."""
    roots = [value for signal in graph.outputs for value in values[signal]]
    flip_flops = []
    for signal in graph.signals:
        if signal.kind == REGISTER:
            for update in signal.updates:
                roots += values_of(update.enable, values)
                pairs = zip(
                    values[signal][update.low :], values_of(update.value, values), strict=False
                )
                flip_flops += [FlipFlop(output, data, ()) for output, data in pairs]
        elif is_opaque(signal):
            roots += (value for bits in signal.uses() for value in values_of(bits, values))
    return roots + [pin for each in with_pins(gates, flip_flops) for pin in (each.data, *each.pins)]
