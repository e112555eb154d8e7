"""The forwarding paths that a schedule uses, and the connections that they make needless."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from hwsw_explore.ir.graph import Temp, atoms
from hwsw_explore.schedule.dataflow import dataflow
from hwsw_explore.schedule.records import BlockSchedule, Execution, Schedule

#: A unit's pool, and its number in that.
UnitKey = tuple[str, int]


class RegisterPort(NamedTuple):
    """A register, and the unit that reads it as the operand at `position`, or else writes it."""

    register: int
    unit: UnitKey
    position: int | None = None


@dataclass(frozen=True)
class Bypasses:
    """The paths on which a result reaches an operand register in the cycle in which it is written.

    The hardware takes one whenever a read and a write name the same register. So the words are
    those of a core without forwarding, and the first iteration of a loop needs none of its own.

    Attributes:
        pairs: With registers, each read with a write that it meets. None stands for all.
        ports: With a RAM, each read port with a write port that it meets. None stands for all.
        needless: The connections to and from registers whose every value is forwarded instead.
        unbuilt: The registers that have no others, and so are only names in the words.
    """

    pairs: frozenset[tuple[RegisterPort, RegisterPort]] | None = frozenset()
    ports: frozenset[tuple[int, int]] | None = frozenset()
    needless: frozenset[RegisterPort] = frozenset()
    unbuilt: frozenset[int] = frozenset()

    def joins(self, read: RegisterPort, write: RegisterPort) -> bool:
        return self.pairs is None or (read, write) in self.pairs

    def joins_ports(self, read_port: int, write_port: int) -> bool:
        return self.ports is None or (read_port, write_port) in self.ports


NO_BYPASSES = Bypasses()


class _RegisterRead(NamedTuple):
    """A read of a register, of the result `value` if it is one, and any write in the same cycle.

    The read is `only_forwarded` unless that write is the last iteration's, which the first one
    lacks, or the read goes on in later cycles.
    """

    run: Execution
    connection: RegisterPort
    value: int | None
    writer: Execution | None
    only_forwarded: bool


def find_bypasses(schedule: Schedule, crossbar: bool) -> Bypasses:
    """The paths that the schedule uses, or with `crossbar` all that are possible."""
    if not schedule.timing.forwarding:
        return NO_BYPASSES
    if crossbar:
        return Bypasses(None, None)
    pairs, ports, named, needed = set(), set(), set(), set()
    for scheduled in schedule.blocks:
        stored: set[int | None] = {*dataflow(scheduled.block).writers.values()}
        for run, read, value, writer, only_forwarded in _reads(schedule, scheduled):
            named.add(read)
            if writer:
                pairs.add((read, RegisterPort(read.register, writer.unit)))
                if run.read_ports:
                    ports.add((run.read_ports[read.position or 0], writer.write_port))
            if not only_forwarded:
                needed.add(read)
                stored.add(value)
        for run in scheduled.executions():
            named.add(write := RegisterPort(scheduled.registers[run.number], run.unit))
            if run.number in stored:
                needed.add(write)
    if schedule.timing.ram:
        return Bypasses(ports=frozenset(ports))
    temporaries = frozenset(range(len(schedule.homes), schedule.registers))
    unbuilt = temporaries - {each.register for each in needed}
    return Bypasses(frozenset(pairs), needless=frozenset(named - needed), unbuilt=unbuilt)


def _reads(schedule: Schedule, scheduled: BlockSchedule) -> Iterator[_RegisterRead]:
    ram, period = schedule.timing.ram, scheduled.interval
    # A RAM's read register takes the word a cycle before the read ends.
    early = int(ram is not None and ram.access_cycles > 1)
    writers = {
        ((run.start + run.part.write) % period, scheduled.registers[run.number]): run
        for run in scheduled.executions()
    }
    for run in scheduled.executions():
        for position, operand in enumerate(run.op.operands):
            load = run.part.loads[position]
            cycle, once = run.start + load - early, load == run.part.reads[position].last
            for atom in atoms(operand):
                if isinstance(register := schedule.location(scheduled, atom), int):
                    writer = writers.get((cycle % period, register))
                    certain = writer is not None and writer.start + writer.part.write == cycle
                    yield _RegisterRead(
                        run,
                        RegisterPort(register, run.unit, position),
                        atom.index if isinstance(atom, Temp) else None,
                        writer,
                        only_forwarded=once and certain,
                    )
