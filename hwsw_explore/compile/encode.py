"""From a block's schedule to words."""

from collections import defaultdict
from itertools import pairwise

from hwsw_explore.compile import word_format as fields
from hwsw_explore.compile.datapath import Datapath
from hwsw_explore.compile.word_format import REPEAT, WAIT, FieldKey
from hwsw_explore.ir.graph import atoms
from hwsw_explore.schedule.records import BlockSchedule, Execution, Schedule

Words = list[dict[FieldKey, int]]


def block_words(schedule: Schedule, scheduled: BlockSchedule, datapath: Datapath) -> Words:
    """One iteration's words, with what reaches over from the iteration before."""
    return _words(schedule, scheduled, datapath, list(scheduled.executions()), scheduled.interval)


def drain_words(schedule: Schedule, scheduled: BlockSchedule, datapath: Datapath) -> Words:
    """The words that finish the last of a loop's overlapping iterations."""
    late = [run for run in scheduled.executions() if run.start >= scheduled.interval]
    return _words(schedule, scheduled, datapath, late, scheduled.drain) if scheduled.drain else []


def commands(
    schedule: Schedule, scheduled: BlockSchedule, datapath: Datapath, select: int
) -> Words:
    """A word for each instruction, for a host that writes them one by one and knows the digit."""
    words: dict[int, dict[FieldKey, int]] = {
        start: {WAIT: template.length - 1} for start, _, template, _ in scheduled.instructions
    }
    for run in scheduled.executions():
        words[run.start] |= _slot_fields(schedule, scheduled, datapath, run, select)
    return list(words.values())


def _words(
    schedule: Schedule,
    scheduled: BlockSchedule,
    datapath: Datapath,
    runs: list[Execution],
    length: int,
) -> Words:
    issues: dict[int, dict[FieldKey, int]] = defaultdict(dict, {0: {}})
    for run in runs:
        issues[run.start % scheduled.interval] |= _slot_fields(schedule, scheduled, datapath, run)
    words: Words = []
    for start, end in pairwise([*sorted(issues), length]):
        word = issues[start] | {WAIT: end - start - 1, REPEAT: 0}
        if words and words[-1] | {REPEAT: 0} == word:
            words[-1][REPEAT] += 1
        else:
            words.append(word)
    return words


def _slot_fields(
    schedule: Schedule,
    scheduled: BlockSchedule,
    datapath: Datapath,
    run: Execution,
    select: int = 0,
) -> dict[FieldKey, int]:
    unit = next(unit for unit in datapath.units if (unit.pool, unit.member) == run.unit)
    slot = unit.slot
    offered = [(other.name, part) for other, part in datapath.operations(slot)]
    word = {
        FieldKey(fields.OPERATION, slot): 1 + offered.index((unit.name, run.part)),
        FieldKey(fields.TARGET, slot): unit.targets.index(scheduled.registers[run.number]),
        FieldKey(fields.TARGET_PORT, slot): unit.write_ports.index(run.write_port),
        FieldKey(fields.LATE, slot): int(run.start >= scheduled.interval),
    }
    if run.op.guard:
        word[FieldKey(fields.GUARD, slot)] = 1 + schedule.program.guards().index(run.op.guard)
    for position, (value, wiring) in enumerate(zip(run.op.operands, unit.operands, strict=False)):
        choices = [
            wiring.sources.index(schedule.location(scheduled, atom)) for atom in atoms(value)
        ]
        word[FieldKey(fields.SOURCE, slot, position)] = choices[-select]
        if wiring.selects:
            word[FieldKey(fields.ALTERNATIVE, slot, position)] = choices[-1]
        if run.read_ports:
            port = wiring.ports.index(run.read_ports[position])
            word[FieldKey(fields.SOURCE_PORT, slot, position)] = port
    return word
