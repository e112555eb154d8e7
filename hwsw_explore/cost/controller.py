"""The price of the counter and decoders that play out a unit's templates."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.datapath import UnitWiring
from hwsw_explore.compile.word_format import (
    ALTERNATIVE,
    GUARD,
    OPERATION,
    SOURCE,
    SOURCE_PORT,
    TARGET,
    TARGET_PORT,
    WAIT,
    FieldKey,
)
from hwsw_explore.cost.memory import rom_columns
from hwsw_explore.cost.record import CONTROL, Item
from hwsw_explore.cost.shapes import Shapes, index_bits
from hwsw_explore.machine.template import Span
from hwsw_explore.rtl.sequencer import fire_cycle


class SelectTiming(NamedTuple):
    """When an access's enable and its index are steady, in nanoseconds after the clock edge.

    A `direct` index is the word's own field, which all units of a slot share.
    """

    active_ns: float
    index_ns: float
    direct: bool


class ControllerPrice(NamedTuple):
    item: Item
    reads: tuple[SelectTiming, ...]
    write: SelectTiming
    controls_ns: float


def price_controller(design: Coprocessor, unit: UnitWiring, shapes: Shapes) -> ControllerPrice:
    tally = _Tally(design, unit, shapes)
    reads, loads = [], []
    for position, operand in enumerate(unit.operands):
        spans = [part.reads[position] for part in unit.parts if position < len(part.reads)]
        swap = shapes.multiplexer(1 + operand.selects)
        tally.logic += index_bits(len(operand.sources)) * swap.size
        source = tally.field(SOURCE, len(operand.sources), position)
        if operand.selects:
            pairs = zip(
                source, tally.field(ALTERNATIVE, len(operand.sources), position), strict=True
            )
            source = [usual if usual == other else (usual, other) for usual, other in pairs]
        port = tally.field(SOURCE_PORT, len(operand.ports), position)
        index_ns, direct = tally.keep([*source, *port], spans)
        loads.append([Span(span.last, span.end) for span in spans])
        active_ns = tally.decode(spans) if operand.ports else 0.0
        reads.append(SelectTiming(active_ns, index_ns + swap.ns, direct))
    computing = [part.compute for part in unit.parts]
    controls_ns = max(tally.decode(spans) for spans in (*loads, computing))
    if unit.guarded:
        tally.keep(tally.field(GUARD, 1 << tally.widths[FieldKey(GUARD, unit.slot)]), loads[0])

    early = unit.parts[0].overlap_cycles
    writing = [Span(part.write - early, part.write - early + 1) for part in unit.parts]
    target = tally.field(TARGET, len(unit.targets)) + tally.field(
        TARGET_PORT, len(unit.write_ports)
    )
    write = SelectTiming(tally.decode(writing), *tally.keep(target, writing))
    if early:
        tally.flip_flops += early * (1 + len(set(target) - {None}))
        write = SelectTiming(0.0, 0.0, direct=False)
    logic = tally.logic * shapes.target.factors.control
    item = Item(f"{unit.name} control", CONTROL, logic, tally.flip_flops)
    return ControllerPrice(item, tuple(reads), write, controls_ns)


class _Tally:
    """The sum of one controller's parts."""

    def __init__(self, design: Coprocessor, unit: UnitWiring, shapes: Shapes) -> None:
        self.shapes, self.slot = shapes, unit.slot
        microcode, control = design.microcode, design.machine.control
        self.firsts = {key: first for key, first, _ in microcode.format.layout()}
        self.columns: Sequence[Hashable] = range(microcode.format.bits)
        if microcode.words and control != "ram":
            self.columns = rom_columns(
                microcode.words, microcode.format.bits, control == "hardwired"
            )
        self.kept: set[Hashable] = {None}
        self.widths = dict(design.microcode.format.fields)
        self.origin = fire_cycle(design.machine.timing.issue_cycles)
        self.decoded: set[tuple[int, Span]] = set()

        operation = shapes.gate(self.widths[FieldKey(OPERATION, unit.slot)] + 1)
        fire = shapes.gate(self.widths.get(WAIT, 0) + 1)
        self.starting_ns = (
            fire.ns + shapes.fanout_ns(4 * len(design.datapath.units)) + shapes.gate(2).ns
        )
        self.joining_ns = shapes.gate(len(unit.parts)).ns
        self.logic = len(unit.parts) * operation.size + shapes.gate(len(unit.parts)).size
        self.flip_flops = 0

        final = max(part.write - part.overlap_cycles for part in unit.parts) - self.origin
        self.cycle_bits = final.bit_length() if final > 1 else 0
        self.state_bits = self.cycle_bits + index_bits(len(unit.parts)) + 1
        if final:
            self.flip_flops += self.cycle_bits + 1
            self.logic += shapes.counter(self.cycle_bits).size + shapes.gate(4).size
            self.hold(index_bits(len(unit.parts)))

    def decode(self, spans: Sequence[Span]) -> float:
        """Add a signal that is high in these cycles, one span for each part. Returns its delay."""
        shapes, ns = self.shapes, 0.0
        for number, span in enumerate(spans):
            if span.first == self.origin < span.end:
                ns = max(ns, self.starting_ns)
            if span.last > self.origin and span.first < span.end:
                decoder = shapes.gate(self.state_bits)
                ns = max(ns, decoder.ns + shapes.fanout_ns(4 * len(spans)))
                if (number, span) not in self.decoded:
                    self.decoded.add((number, span))
                    self.logic += decoder.size
        self.logic += shapes.gate(len(spans)).size
        return ns + self.joining_ns

    def field(self, name: str, options: int, operand: int | None = None) -> list[Hashable]:
        """The bits that choose among the options. Equal bits compare equal; a constant is None."""
        first = self.firsts.get(FieldKey(name, self.slot, operand), 0)
        return list(self.columns[first : first + index_bits(options)])

    def keep(self, field: Sequence[Hashable], spans: Sequence[Span]) -> tuple[float, bool]:
        """Add a field that is needed in these cycles. Returns its delay, and if it is direct."""
        if all(span.last == self.origin for span in spans):
            return 0.0, True
        if not field or all(span.first != self.origin for span in spans):
            self.hold(len(set(field) - self.kept))
            self.kept.update(field)
            return 0.0, False
        # The word's field bypasses its register at first, and that multiplexer also holds it.
        bypass = self.shapes.multiplexer(2)
        self.flip_flops += len(field)
        self.logic += len(field) * bypass.size
        firing_ns = self.starting_ns + self.joining_ns + self.shapes.fanout_ns(4 * len(field))
        return firing_ns + bypass.ns, False

    def hold(self, bits: int) -> None:
        self.flip_flops += bits
        self.logic += bits * self.shapes.enable.size
