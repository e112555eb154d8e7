"""The control of each unit: its controller, and the registers that time what that puts out."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from hwsw_explore.compile import word_format as fields
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.datapath import OperandWiring, UnitWiring
from hwsw_explore.compile.word_format import FieldKey
from hwsw_explore.machine.template import Part
from hwsw_explore.machine.timing import DECODE_STAGES, GUARD_STAGES, Timing
from hwsw_explore.rtl.component import Component, Composition, Driver, Instance
from hwsw_explore.rtl.controller import (
    UnitController,
    When,
    loading,
    reading,
    unit_strobes,
    writing,
)
from hwsw_explore.rtl.logic import index_bits
from hwsw_explore.rtl.primitives import ArrayIndex, Delay, Hold, delay, multiplex
from hwsw_explore.rtl.sequencer import Issue, WordField, new_share


class Access(NamedTuple):
    """A read or write of the storage while `active` is high.

    `place` and `port` are indices into the unit's wiring, or None where there is no choice.
    """

    active: Driver
    place: Driver | None
    port: Driver | None


class GuardTest(NamedTuple):
    """When the zero test of a unit's first operand counts, and for which guard."""

    tests: Driver = 0
    number: Driver = 0


class ControlledUnit(NamedTuple):
    """A unit's wiring and its controller's signals. `strobes` are the unit's `Controls`.

    With a pipeline, `reads` and `write` have passed the first of the `DECODE_STAGES`, and the
    storage adds the others. `write` leaves out the result's stage, which is the storage's too.
    The `strobes` lack the last stage, which is the unit's.
    """

    wiring: UnitWiring
    strobes: Mapping[str, Driver]
    reads: list[Access]
    write: Access
    guard: GuardTest


def add_controllers(core: Composition, design: Coprocessor, issue: Issue) -> list[ControlledUnit]:
    """Each unit's controller, with the registers that hold the word's fields for it."""
    units, timing = [], design.machine.timing
    used_codes: dict[int, int] = {}
    shared: dict[Hashable, Driver] = {}
    for wiring in design.datapath.units:
        code = issue.fields[FieldKey(fields.OPERATION, wiring.slot)]
        late = issue.fields.get(FieldKey(fields.LATE, wiring.slot))
        used = used_codes.get(wiring.slot, 0)
        used_codes[wiring.slot] = used + len(wiring.parts)
        parts = tuple(part.without_stages() for part in wiring.parts)
        controller = core.add(
            f"{wiring.name} control",
            UnitController(
                parts,
                len(wiring.operands),
                first_code=used + 1,
                code_bits=len(code.columns),
                predicated=late is not None,
                origin=timing.fire_cycle,
                reads_ram=timing.ram is not None,
            ),
            wiring.name,
            fire=issue.timer["fire"],
            code=code.net,
            late=late and late.net,
            stage_predicate=issue.stage_predicate,
        )
        held = _ControlRegisters(core, wiring, parts, controller, issue, timing, shared)
        reads = [
            held.read(position, _needs_isolation(design, wiring, operand))
            for position, operand in enumerate(wiring.operands)
        ]
        strobes = held.strobes()
        units.append(ControlledUnit(wiring, strobes, reads, held.write(), held.guard(strobes)))
    return units


def _needs_isolation(design: Coprocessor, unit: UnitWiring, operand: OperandWiring) -> bool:
    """Whether other units' words could steer an operand to a key that is blinded elsewhere."""
    expansion = design.digits and design.digits.scalars.expansion
    if design.machine.timing.ram or not (expansion and expansion.random_bits):
        return False
    shares_slot = any(each.slot == unit.slot for each in design.datapath.units if each is not unit)
    homes, integers = design.schedule.homes, design.schedule.program.integers
    return shares_slot and any(
        homes[n] in integers for n in range(len(homes)) if n in operand.sources
    )


class _ControlRegisters:
    """The registers in which a unit's strobes and its fields of the word wait for their cycle.

    `shared` has the logic that depends only on the word, which the units of a slot have in common.
    """

    def __init__(
        self,
        core: Composition,
        wiring: UnitWiring,
        parts: Sequence[Part],
        controller: Instance,
        issue: Issue,
        timing: Timing,
        shared: dict[Hashable, Driver],
    ) -> None:
        self.shared = shared
        self.core, self.wiring, self.parts, self.controller = core, wiring, parts, controller
        self.issue, self.timing, self.origin = issue, timing, timing.fire_cycle
        self.first_stage = timing.control_stages
        self.stages_to_unit = self.first_stage * DECODE_STAGES + timing.operand_stages
        # Synthesis drops a flip-flop that takes a constant, or the same as another.
        self.held_columns: set[Hashable] = {None}

    def strobes(self) -> dict[str, Driver]:
        """The unit's controls. Those that are high in the same cycles share their registers."""
        keys: dict[str, Hashable] = {
            port: tuple(map(when, self.parts))
            for port, when in unit_strobes(len(self.wiring.operands)).items()
        }
        if len(self.wiring.kinds) > 1:
            keys |= {f"mode {number}": number for number in range(len(self.wiring.kinds))}
        lines: dict[Hashable, Driver] = {}
        stages = self.stages_to_unit - self.first_stage
        for port, key in keys.items():
            if key not in lines:
                lines[key] = self._strobe(port, self.controller[port], stages)
        return {port: lines[key] for port, key in keys.items()}

    def read(self, position: int, isolated: bool) -> Access:
        """Add the control of an operand's read. If `isolated`, only its unit's words change it."""
        operand, letter = self.wiring.operands[position], fields.OPERAND_LETTERS[position]
        source = self._index(fields.SOURCE, operand.sources, position)
        other = (
            source
            and operand.selects
            and self._index(fields.ALTERNATIVE, operand.sources, position)
        )
        if source and other:
            key = source.net, len(source.columns)
            if key not in self.shared:
                line, options = self.controller.line, [source.net, other.net]
                label = f"{self.wiring.name}_selected_{letter}"
                self.shared[key] = multiplex(
                    self.core, line, key[1], self.issue.select, options, label
                )
            pairs = zip(source.columns, other.columns, strict=True)
            source = WordField(self.shared[key], [a if a == b else (a, b) for a, b in pairs])
        if source and operand.looks_up:
            source = self._with_entry(source, position)
        port = self._index(fields.SOURCE_PORT, operand.ports, position)
        active: Driver = 1
        if self.timing.ram:
            reads = self.controller[f"read {position}"]
            active = self._strobe(f"read_{letter}", reads, self.first_stage)
        return Access(
            active,
            self._keep(f"source_{letter}", source, reading(position), self.first_stage, isolated),
            self._keep(f"port_{letter}", port, reading(position), self.first_stage),
        )

    def _with_entry(self, source: WordField, position: int) -> WordField:
        """The source, with the digit's entry added where the word says so."""
        indexed = self.issue.fields[FieldKey(fields.INDEXED, self.wiring.slot, position)].net
        bits = len(source.columns)
        if (key := (source.net, bits, indexed)) not in self.shared:
            name = f"indexed_{fields.OPERAND_LETTERS[position]}"
            lines = {"first": source.net, "indexed": indexed, "entry": self.issue.entry}
            self.shared[key] = self._add(ArrayIndex(bits, self.issue.entry_bits), name, **lines)[
                "out"
            ]
        return WordField(self.shared[key], [(key, bit) for bit in range(bits)])

    def write(self) -> Access:
        # The counter may already serve the next operation, so the write waits in registers.
        cycles = self.parts[0].overlap_cycles + self.first_stage + self.timing.operand_stages
        target = self._index(fields.TARGET, self.wiring.targets)
        port = self._index(fields.TARGET_PORT, self.wiring.write_ports)
        return Access(
            self._strobe("pending", self.controller["write"], cycles),
            self._keep("target", target, writing, cycles),
            self._keep("write_port", port, writing, cycles),
        )

    def guard(self, strobes: Mapping[str, Driver]) -> GuardTest:
        if not self.wiring.guarded:
            return GuardTest()
        field = self.issue.fields[FieldKey(fields.GUARD, self.wiring.slot)]
        testing = self.first_stage * GUARD_STAGES
        number = self._keep("guard", field, loading(0), self.stages_to_unit + testing)
        tests = self._strobe("tests", strobes["load 0"], self.first_stage + testing)
        return GuardTest(tests, number or 0)

    def _index(
        self, name: str, options: Sequence[object], operand: int | None = None
    ) -> WordField | None:
        """The low bits of a slot's field that this unit's options need."""
        if len(options) < 2:
            return None
        net, columns = self.issue.fields[FieldKey(name, self.wiring.slot, operand)]
        return WordField(net, columns[: index_bits(len(options))])

    def _keep(
        self, name: str, field: WordField | None, when: When, cycles: int, isolated: bool = False
    ) -> Driver | None:
        """A field of the word, valid so many `cycles` after those that `when` gives."""
        if field is None:
            return None
        value, bits = field.net, len(field.columns)
        spans = [span for span in map(when, self.parts) if span.first < span.end]
        outlasts_word = any(span.last != self.origin for span in spans)
        if outlasts_word or isolated:
            bypass = not outlasts_word or any(span.first == self.origin for span in spans)
            held = self._add(Hold(bits, bypass), name, enable=self.controller["fire"], value=value)
            if not bypass:
                held.share = new_share(field.columns, self.held_columns)
            value = held["out"]
        if not cycles:
            return value
        if (key := (value, bits, cycles)) not in self.shared:
            waiting = self._add(Delay(bits, cycles), f"pending_{name}", value=value)
            waiting.share, self.shared[key] = new_share(field.columns, {None}), waiting["out"]
        return self.shared[key]

    def _strobe(self, name: str, value: Driver, cycles: int) -> Driver:
        name = f"{self.wiring.name}_{name.replace(' ', '')}"
        return delay(self.core, self.controller.line, name, value, cycles, reset_value=0)

    def _add(self, component: Component, name: str, **connections: Driver | None) -> Instance:
        line, unit = self.controller.line, self.controller.name
        return self.core.add(line, component, f"{unit}_{name}", **connections)
