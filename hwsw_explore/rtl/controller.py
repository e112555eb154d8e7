"""A unit's controller: the counter that steps through its operation's template."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyrtl import Const, Register, WireVector, select

from hwsw_explore.compile import word_format as fields
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.datapath import UnitWiring
from hwsw_explore.compile.word_format import FieldKey
from hwsw_explore.machine.template import Part, Span
from hwsw_explore.rtl.component import Component, Composition, Driver, Instance, Outputs, Widths
from hwsw_explore.rtl.logic import any_of, encode, equals, index_bits, named, plus
from hwsw_explore.rtl.primitives import Delay, Hold, multiplex
from hwsw_explore.rtl.sequencer import Issue, WordField, fire_cycle
from hwsw_explore.units.wires import hold

#: The cycles of an operation in which something happens.
When = Callable[[Part], Span]


def _reading(position: int) -> When:
    return lambda part: part.reads[position] if position < len(part.reads) else Span(0, 0)


def _loading(position: int) -> When:
    def when(part: Part) -> Span:
        read = part.reads[position] if position < len(part.reads) else max(part.reads)
        return Span(read.last, read.end)

    return when


def _computing(part: Part) -> Span:
    return part.compute


def _last_computing(part: Part) -> Span:
    return Span(max(part.compute.last, part.compute.first), part.compute.end)


def _writing(part: Part) -> Span:
    """The last cycle in which the controller serves the operation."""
    return Span(part.write - part.overlap_cycles, part.write - part.overlap_cycles + 1)


@dataclass(frozen=True)
class UnitController(Component):
    """A counter of an operation's cycles, and the strobes that are decoded from it.

    The outputs are `fire`, `write`, `read N` for each operand if it `reads_ram`, and the unit's
    `Controls`: `load N`, `run`, `last`, and `mode N` for each kind of operation.

    Attributes:
        parts: The operations, which have the codes from `first_code` up.
        predicated: Whether a word can mark its operation as `late`. It then runs only if the
            stage predicate is high.
        origin: The template's cycle in which the word fires.
    """

    parts: tuple[Part, ...]
    operands: int
    first_code: int
    code_bits: int
    predicated: bool
    origin: int
    reads_ram: bool

    def inputs(self) -> Widths:
        predicate = dict.fromkeys(("late", "stage_predicate"), int(self.predicated))
        return {"fire": 1, "code": self.code_bits, **predicate}

    def build(
        self,
        name: str,
        fire: WireVector,
        code: WireVector,
        late: WireVector | None,
        stage_predicate: WireVector | None,
    ) -> Outputs:
        if late is not None:
            fire = fire & (stage_predicate | ~late)
        starting = [fire & equals(code, self.first_code + n) for n in range(len(self.parts))]
        counter = _CycleCounter(name, self.parts, self.origin, starting)
        strobes: dict[str, When] = {"run": _computing, "last": _last_computing, "write": _writing}
        for position in range(self.operands):
            strobes[f"load {position}"] = _loading(position)
            if self.reads_ram:
                strobes[f"read {position}"] = _reading(position)
        outputs = {port: counter.during(when) for port, when in strobes.items()}
        modes = {f"mode {number}": mode for number, mode in enumerate(counter.modes())}
        return {"fire": counter.fire, **outputs, **modes}


class _CycleCounter:
    """The state of a controller: whether an operation is under way, which, and in what cycle.

    Cycle 0 is the one in which the word fires. It needs no register; later cycles do.
    """

    def __init__(
        self, name: str, parts: Sequence[Part], origin: int, starting: list[WireVector]
    ) -> None:
        self.parts, self.origin, self.starting = parts, origin, starting
        self.fire = named(f"{name}_fire", any_of(starting))
        self.ends = ends = [_writing(part).first - origin for part in parts]
        self.running: list[WireVector] = []
        if not max(ends):
            return
        chosen = encode(starting)
        part = None if chosen is None else hold(f"{name}_part", self.fire, chosen)
        self.held = [equals(part, number) for number in range(len(ends))]
        active = Register(1, f"{name}_active", reset_value=0)
        self.running = [active & held for held in self.held]
        self.cycle = Const(1, 1)
        if max(ends) > 1:
            self.cycle = Register(max(ends).bit_length(), f"{name}_cycle")
            self.cycle.next <<= select(self.fire, 1, plus(self.cycle, 1))
        ending = any_of(
            held & equals(self.cycle, end) for held, end in zip(self.held, ends, strict=True)
        )
        lasting = any_of(each for each, end in zip(starting, ends, strict=True) if end)
        active.next <<= lasting | active & ~ending

    def during(self, when: When) -> WireVector:
        """High in the cycles that `when` gives for the operation under way."""
        terms = []
        for number, part in enumerate(self.parts):
            first, end = (cycle - self.origin for cycle in when(part))
            if first == 0 < end:
                terms.append(self.starting[number])
            first = max(first, 1)
            if first < end:
                terms.append(
                    self.running[number] & self._between(first, end - 1, self.ends[number])
                )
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

    def modes(self) -> list[WireVector]:
        """A line for each kind of operation, or none if there is only one kind."""
        kinds = dict.fromkeys(part.kind for part in self.parts)
        if len(kinds) == 1:
            return []
        current = self.held if self.running else self.starting
        if self.running and any(min(part.reads).last == self.origin for part in self.parts):
            current = [
                select(self.fire, *pair) for pair in zip(self.starting, self.held, strict=True)
            ]
        return [
            any_of(on for on, part in zip(current, self.parts, strict=True) if part.kind == kind)
            for kind in kinds
        ]


class Access(NamedTuple):
    """A read or write of the storage while `active` is high.

    `place` and `port` are indices into the unit's wiring, or None where there is no choice.
    """

    active: Driver
    place: Driver | None
    port: Driver | None


class ControlledUnit(NamedTuple):
    """A unit's wiring and its controller's signals. `guard` is valid with the first load."""

    wiring: UnitWiring
    controller: Instance
    reads: list[Access]
    write: Access
    guard: Driver | None


def add_controllers(core: Composition, design: Coprocessor, issue: Issue) -> list[ControlledUnit]:
    """Each unit's controller, with the registers that hold the word's fields for it."""
    units, timing = [], design.machine.timing
    used_codes: dict[int, int] = {}
    swaps: dict[Hashable, Driver] = {}
    for wiring in design.datapath.units:
        code = issue.fields[FieldKey(fields.OPERATION, wiring.slot)]
        late = issue.fields.get(FieldKey(fields.LATE, wiring.slot))
        used = used_codes.get(wiring.slot, 0)
        used_codes[wiring.slot] = used + len(wiring.parts)
        controller = core.add(
            f"{wiring.name} control",
            UnitController(
                wiring.parts,
                len(wiring.operands),
                first_code=used + 1,
                code_bits=len(code.columns),
                predicated=late is not None,
                origin=fire_cycle(timing.issue_cycles),
                reads_ram=timing.ram is not None,
            ),
            wiring.name,
            fire=issue.timer["fire"],
            code=code.net,
            late=late and late.net,
            stage_predicate=issue.stage_predicate,
        )
        held = _FieldRegisters(core, wiring, controller, issue, fire_cycle(timing.issue_cycles))
        reads = [held.read(position, swaps) for position in range(len(wiring.operands))]
        units.append(ControlledUnit(wiring, controller, reads, held.write(), held.guard()))
    return units


class _FieldRegisters:
    """The registers in which a unit's fields of the word wait until they are needed."""

    def __init__(
        self, core: Composition, wiring: UnitWiring, controller: Instance, issue: Issue, origin: int
    ) -> None:
        self.core, self.wiring, self.controller = core, wiring, controller
        self.issue, self.origin = issue, origin
        # Synthesis drops a flip-flop that takes a constant, or the same as another.
        self.held_columns: set[Hashable] = {None}

    def read(self, position: int, swaps: dict[Hashable, Driver]) -> Access:
        """Add the control of one operand's read.

        `swaps` has the choices between a source and its alternative, which units can share.
        """
        operand, letter = self.wiring.operands[position], fields.OPERAND_LETTERS[position]
        source = self._index(fields.SOURCE, operand.sources, position)
        other = (
            source
            and operand.selects
            and self._index(fields.ALTERNATIVE, operand.sources, position)
        )
        if source and other:
            key = source.net, len(source.columns)
            if key not in swaps:
                line, options = self.controller.line, [source.net, other.net]
                swaps[key] = multiplex(self.core, line, key[1], self.issue.select, options)
            pairs = zip(source.columns, other.columns, strict=True)
            source = WordField(swaps[key], [a if a == b else (a, b) for a, b in pairs])
        port = self._index(fields.SOURCE_PORT, operand.ports, position)
        return Access(
            self.controller[f"read {position}"],
            self._keep(f"source_{letter}", source, _reading(position)),
            self._keep(f"port_{letter}", port, _reading(position)),
        )

    def write(self) -> Access:
        target = self._index(fields.TARGET, self.wiring.targets)
        port = self._index(fields.TARGET_PORT, self.wiring.write_ports)
        access = Access(
            self.controller["write"],
            self._keep("target", target, _writing),
            self._keep("write_port", port, _writing),
        )
        early = self.wiring.parts[0].overlap_cycles
        if not early:
            return access
        # The counter already serves the next operation by then, so the write waits in registers.
        seen: set[Hashable] = {None}

        def wait(name: str, field: WordField | None, value: Driver | None) -> Driver | None:
            if field is None:
                return None
            delay = self._add(Delay(len(field.columns), early), name, value=value)
            delay.share = _new_share(field, seen)
            return delay["out"]

        return Access(
            self._add(Delay(1, early, reset_value=0), "pending", value=access.active)["out"],
            wait("pending_target", target, access.place),
            wait("pending_port", port, access.port),
        )

    def guard(self) -> Driver | None:
        if not self.wiring.guarded:
            return None
        field = self.issue.fields[FieldKey(fields.GUARD, self.wiring.slot)]
        return self._keep("guard", field, _loading(0))

    def _index(
        self, name: str, options: Sequence[object], operand: int | None = None
    ) -> WordField | None:
        """The low bits of a slot's field that this unit's options need."""
        if len(options) < 2:
            return None
        net, columns = self.issue.fields[FieldKey(name, self.wiring.slot, operand)]
        return WordField(net, columns[: index_bits(len(options))])

    def _keep(self, name: str, field: WordField | None, when: When) -> Driver | None:
        """A field of the word, valid in the cycles that `when` gives."""
        if field is None:
            return None
        spans = [span for span in map(when, self.wiring.parts) if span.first < span.end]
        if all(span.last == self.origin for span in spans):
            return field.net
        bypass = any(span.first == self.origin for span in spans)
        register = Hold(len(field.columns), bypass)
        held = self._add(register, name, enable=self.controller["fire"], value=field.net)
        if not bypass:
            held.share = _new_share(field, self.held_columns)
        return held["out"]

    def _add(self, component: Component, name: str, **connections: Driver | None) -> Instance:
        line, unit = self.controller.line, self.controller.name
        return self.core.add(line, component, f"{unit}_{name}", **connections)


def _new_share(field: WordField, seen: set[Hashable]) -> float:
    """The share of a field's bits that are not among those `seen`, to which they are added."""
    before = len(seen)
    seen.update(field.columns)
    return (len(seen) - before) / len(field.columns)
