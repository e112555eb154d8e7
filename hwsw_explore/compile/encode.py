"""Encoding: turning a block's schedule into the fields of instruction words."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from hwsw_explore.compile import word_format as fields
from hwsw_explore.compile.datapath import Datapath, UnitWiring
from hwsw_explore.compile.word_format import REPEAT, WAIT, FieldKey
from hwsw_explore.ir.graph import Lookup, atoms
from hwsw_explore.schedule.records import BlockSchedule, Execution, Schedule

Words = list[dict[FieldKey, int]]


class Encoder:
    """Encodes the blocks of a schedule for a datapath."""

    def __init__(self, schedule: Schedule, datapath: Datapath) -> None:
        # A sequencer that prefetches fires at once, so there a word begins in its fire cycle.
        self._offset = schedule.timing.fire_cycle if schedule.timing.pipeline else 0
        self._units = {
            (unit.pool, unit.member): _UnitEncoder(schedule, datapath, unit)
            for unit in datapath.units
        }

    def block_words(self, scheduled: BlockSchedule) -> Words:
        """A block's words. If iterations overlap, this is the kernel of the software pipeline."""
        return self._words(scheduled, scheduled.executions(), scheduled.interval)

    def drain_words(self, scheduled: BlockSchedule) -> Words:
        """The words that finish the last of a loop's overlapping iterations."""
        if not scheduled.drain:
            return []
        late = (run for run in scheduled.executions() if run.start >= scheduled.interval)
        return self._words(scheduled, late, scheduled.drain)

    def commands(self, scheduled: BlockSchedule, select: int) -> Words:
        """A word for each instruction, for a host that writes each one and knows the digit."""
        words = {each.start: {WAIT: each.template.length - 1} for each in scheduled.instructions}
        for run in scheduled.executions():
            words[run.start] |= self._units[run.unit].fields(scheduled, run, select)
        return list(words.values())

    def _words(self, scheduled: BlockSchedule, runs: Iterable[Execution], length: int) -> Words:
        issues: dict[int, dict[FieldKey, int]] = defaultdict(dict, {0: {}})
        for run in runs:
            cycle = run.start % scheduled.interval + self._offset
            issues[cycle] |= self._units[run.unit].fields(scheduled, run)
        words: Words = []
        previous = None
        for start, end in pairwise([*sorted(issues), length]):
            word = issues[start]
            word[WAIT] = end - start - 1
            if word == previous:
                words[-1][REPEAT] += 1
            else:
                words.append(word | {REPEAT: 0})
            previous = word
        return words


class _UnitEncoder:
    """The keys and codes of the fields that control one unit."""

    def __init__(self, schedule: Schedule, datapath: Datapath, unit: UnitWiring) -> None:
        self.schedule, self.unit = schedule, unit
        offered = enumerate(datapath.operations(unit.slot), 1)
        self.codes = {part: code for code, (owner, part) in offered if owner is unit}
        names = (fields.OPERATION, fields.TARGET, fields.TARGET_PORT, fields.LATE, fields.GUARD)
        self.keys = [FieldKey(name, unit.slot) for name in names]
        self.operands = [
            (
                wiring,
                {source: code for code, source in enumerate(wiring.sources)},
                FieldKey(fields.SOURCE, unit.slot, position),
                FieldKey(fields.ALTERNATIVE, unit.slot, position),
                FieldKey(fields.INDEXED, unit.slot, position),
                FieldKey(fields.SOURCE_PORT, unit.slot, position),
            )
            for position, wiring in enumerate(unit.operands)
        ]

    def fields(
        self, scheduled: BlockSchedule, run: Execution, select: int = 0
    ) -> dict[FieldKey, int]:
        schedule, unit = self.schedule, self.unit
        operation, target, target_port, late, guard = self.keys
        word = {
            operation: self.codes[run.part],
            target: unit.targets.index(scheduled.registers[run.number]),
            target_port: unit.write_ports.index(run.write_port),
            late: int(run.start >= scheduled.interval),
        }
        if run.op.guard:
            word[guard] = 1 + schedule.program.guards().index(run.op.guard)
        for position, value in enumerate(run.op.operands):
            wiring, codes, source, alternative, indexed, port = self.operands[position]
            choices = atoms(value)
            if isinstance(value, Lookup):
                word[indexed], choices = 1, choices[:1]
            word[source] = codes[schedule.location(scheduled, choices[-select])]
            if wiring.selects:
                word[alternative] = codes[schedule.location(scheduled, choices[-1])]
            if run.read_ports:
                word[port] = wiring.ports.index(run.read_ports[position])
        return word
