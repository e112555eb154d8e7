"""The counter beside each unit that plays out its operation's template."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pyrtl import Const, Register, WireVector, select

from hwsw_explore.compile import word_format as fields
from hwsw_explore.compile.datapath import Datapath, UnitWiring
from hwsw_explore.compile.word_format import FieldKey
from hwsw_explore.ir.graph import Operation
from hwsw_explore.machine.template import Part, Span
from hwsw_explore.rtl.logic import any_of, encode, equals, named, plus
from hwsw_explore.rtl.sequencer import Issue, fire_cycle
from hwsw_explore.units.wires import delayed, hold, resize


@dataclass(frozen=True)
class Access:
    """A read or write of the storage while `active` is high.

    `place` and `port` are indices into the unit's wiring, or None where there is no choice.
    """

    active: WireVector
    place: WireVector | None
    port: WireVector | None


@dataclass(frozen=True)
class UnitControls:
    """All that a unit and the storage need to be told. `guard` is valid with the first load."""

    reads: Sequence[Access]
    loads: Sequence[WireVector]
    run: WireVector
    last: WireVector
    modes: dict[Operation, WireVector]
    write: Access
    guard: WireVector | None


def build_controller(
    unit: UnitWiring, datapath: Datapath, issue: Issue, issue_cycles: int
) -> UnitControls:
    controller = _UnitController(unit, datapath, issue, fire_cycle(issue_cycles))
    positions = range(len(unit.operands))
    guard_key = FieldKey(fields.GUARD, unit.slot)
    return UnitControls(
        reads=[controller.read(position) for position in positions],
        loads=[controller.load(position) for position in positions],
        run=controller.during(lambda part: part.compute),
        last=controller.during(
            lambda part: Span(max(part.compute.last, part.compute.first), part.compute.end)
        ),
        modes=controller.modes(),
        write=controller.write(),
        guard=controller.keep("guard", issue.fields[guard_key], _load_span(0))
        if unit.guarded
        else None,
    )


When = Callable[[Part], Span]


def _load_span(position: int) -> When:
    def when(part: Part) -> Span:
        read = part.reads[position] if position < len(part.reads) else max(part.reads)
        return Span(read.last, read.end)

    return when


class _UnitController:
    """Cycle 0 is the one in which the word fires. It needs no register; later cycles do."""

    def __init__(self, unit: UnitWiring, datapath: Datapath, issue: Issue, origin: int) -> None:
        self.unit, self.issue, self.origin = unit, issue, origin
        sharers = [other.name for other, _ in datapath.operations(unit.slot)]
        first_code = 1 + sharers.index(unit.name)
        fire, late = issue.fire, self.field(fields.LATE)
        if late is not None:
            fire = fire & (issue.stage_predicate | ~late)
        operation = self.field(fields.OPERATION)
        self.starting = [fire & equals(operation, first_code + n) for n in range(len(unit.parts))]
        self.fire = named(f"{unit.name}_fire", any_of(self.starting))
        self.playing: list[WireVector] = []

        ends = [part.write - part.overlap_cycles - origin for part in unit.parts]
        if max(ends):
            chosen = encode(self.starting)
            part = None if chosen is None else hold(f"{unit.name}_part", self.fire, chosen)
            self.held = [equals(part, number) for number in range(len(ends))]
            active = Register(1, f"{unit.name}_active", reset_value=0)
            self.playing = [active & held for held in self.held]
            self.cycle = Const(1, 1)
            if max(ends) > 1:
                self.cycle = Register(max(ends).bit_length(), f"{unit.name}_cycle")
                self.cycle.next <<= select(self.fire, 1, plus(self.cycle, 1))
            ending = any_of(
                held & equals(self.cycle, end) for held, end in zip(self.held, ends, strict=True)
            )
            lasting = any_of(s for s, end in zip(self.starting, ends, strict=True) if end)
            active.next <<= lasting | active & ~ending

    def field(self, name: str, operand: int | None = None) -> WireVector | None:
        return self.issue.fields.get(FieldKey(name, self.unit.slot, operand))

    def during(self, when: When) -> WireVector:
        """High in the cycles that `when` gives for the operation under way."""
        terms = []
        for number, part in enumerate(self.unit.parts):
            first, end = (cycle - self.origin for cycle in when(part))
            if first == 0 < end:
                terms.append(self.starting[number])
            first = max(first, 1)
            if first < end:
                final = part.write - part.overlap_cycles - self.origin
                terms.append(self.playing[number] & self._between(first, end - 1, final))
        return any_of(terms)

    def _between(self, first: int, last: int, final: int) -> WireVector:
        if first == last and final > 1:
            return equals(self.cycle, first)
        inside = Const(1, 1)
        if first > 1:
            inside = self.cycle > first - 1
        if last < final:
            inside = inside & (self.cycle < last + 1)
        return inside

    def keep(self, name: str, value: WireVector | None, when: When) -> WireVector | None:
        """A field of the word, valid in the cycles that `when` gives."""
        spans = [span for span in map(when, self.unit.parts) if span.first < span.end]
        if value is None or all(span.last == self.origin for span in spans):
            return value
        held = hold(f"{self.unit.name}_{name}", self.fire, value)
        at_once = any(span.first == self.origin for span in spans)
        return select(self.fire, value, held) if at_once else held

    def read(self, position: int) -> Access:
        wiring, letter = self.unit.operands[position], fields.OPERAND_LETTERS[position]

        def when(part: Part) -> Span:
            return part.reads[position] if position < len(part.reads) else Span(0, 0)

        source = _index(self.field(fields.SOURCE, position), wiring.sources)
        if wiring.selects and source is not None:
            other = _index(self.field(fields.ALTERNATIVE, position), wiring.sources)
            source = select(self.issue.select, other, source)
        port = _index(self.field(fields.SOURCE_PORT, position), wiring.ports)
        return Access(
            self.during(when),
            self.keep(f"source_{letter}", source, when),
            self.keep(f"port_{letter}", port, when),
        )

    def load(self, position: int) -> WireVector:
        return self.during(_load_span(position))

    def modes(self) -> dict[Operation, WireVector]:
        parts, kinds = self.unit.parts, self.unit.kinds
        if len(kinds) == 1:
            return {kinds[0]: Const(1, 1)}
        current = self.held if self.playing else self.starting
        if self.playing and any(min(part.reads).last == self.origin for part in parts):
            current = [
                select(self.fire, *pair) for pair in zip(self.starting, self.held, strict=True)
            ]
        return {
            kind: any_of(on for on, part in zip(current, parts, strict=True) if part.kind == kind)
            for kind in kinds
        }

    def write(self) -> Access:
        early = self.unit.parts[0].overlap_cycles

        def when(part: Part) -> Span:
            return Span(part.write - early, part.write - early + 1)

        active = self.during(when)
        target = self.keep("target", _index(self.field(fields.TARGET), self.unit.targets), when)
        port_field = _index(self.field(fields.TARGET_PORT), self.unit.write_ports)
        port = self.keep("write_port", port_field, when)
        if not early:
            return Access(active, target, port)
        # The counter already serves the next operation by then, so the write waits in registers.
        name = f"{self.unit.name}_pending"
        return Access(
            delayed(name, active, early, reset_value=0),
            None if target is None else delayed(f"{name}_target", target, early),
            None if port is None else delayed(f"{name}_port", port, early),
        )


def _index(field: WireVector | None, options: Sequence[object]) -> WireVector | None:
    """The low bits of a slot's field that one unit's options need."""
    return resize(field, (len(options) - 1).bit_length()) if len(options) > 1 else None
