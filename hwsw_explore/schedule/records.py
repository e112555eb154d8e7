"""A finished schedule: when and where each operation runs, and where each value is kept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hwsw_explore.ir.graph import Atom, Block, Input, Literal, Op, Parameter, Temp, atoms
from hwsw_explore.ir.program import Digit, Program
from hwsw_explore.machine.template import Part, Template
from hwsw_explore.machine.timing import Timing

#: A register's number, or a constant that is wired in.
Location = int | Literal


class Instruction(NamedTuple):
    """`members` says which unit or port meets each claim of the template."""

    start: int
    ops: tuple[int, ...]
    template: Template
    members: tuple[int, ...]


class Execution(NamedTuple):
    """One operation on one unit. The times of `part` count from `start`."""

    number: int
    op: Op
    start: int
    part: Part
    unit: tuple[str, int]
    read_ports: tuple[int, ...]
    write_port: int


@dataclass(frozen=True)
class BlockSchedule:
    """`registers` has one for each operation's result. Iterations start `interval` apart.

    No schedule has an interval below `proven`, if the scheduler gives one.
    """

    block: Block
    instructions: tuple[Instruction, ...]
    registers: tuple[int, ...]
    length: int
    interval: int
    proven: int | None = None

    @property
    def drain(self) -> int:
        """The cycles by which an iteration reaches into the next."""
        return self.length - self.interval

    def executions(self) -> Iterator[Execution]:
        for start, ops, template, members in self.instructions:
            for op, part, claims in zip(ops, template.parts, template.part_claims, strict=True):
                yield Execution(
                    op,
                    self.block.ops[op],
                    start,
                    part,
                    (template.pool, members[claims.unit]),
                    tuple(members[claim] for claim in claims.read_ports),
                    0 if claims.write_port is None else members[claims.write_port],
                )


@dataclass(frozen=True, eq=False)
class Schedule:
    """Registers hold the state in the order of `homes`, then temporaries, then `parameters`.

    `registers` counts them without the parameters.
    """

    program: Program
    timing: Timing
    blocks: tuple[BlockSchedule, ...]
    homes: tuple[str, ...]
    registers: int
    parameters: tuple[str, ...]

    def block(self, name: str) -> BlockSchedule:
        return next(scheduled for scheduled in self.blocks if scheduled.block.name == name)

    def location(self, scheduled: BlockSchedule, atom: Atom) -> Location:
        match atom:
            case Temp(index):
                return scheduled.registers[index]
            case Input(name):
                return self.homes.index(name)
            case Parameter(name):
                return self.registers + self.parameters.index(name)
            case Literal():
                return atom

    def cycles(self, digits: Sequence[Digit]) -> int:
        """Start to done. Finding that there are no digits takes one cycle."""
        intervals = {scheduled.block.name: scheduled.interval for scheduled in self.blocks}
        looped = sum(intervals[block.name] for block, _ in self.program.trace(digits))
        return looped + sum(scheduled.drain for scheduled in self.blocks) if digits else 1

    def describe(self, scheduled: BlockSchedule, run: Execution) -> str:
        """An operation as an assignment between registers."""

        def spell(atom: Atom) -> str:
            location = self.location(scheduled, atom)
            return f"r{location}" if isinstance(location, int) else _abridged(location)

        operands = ", ".join("|".join(map(spell, atoms(each))) for each in run.op.operands)
        return f"r{scheduled.registers[run.number]} = {run.op.kind} {operands}"

    def __str__(self) -> str:
        names = [*enumerate(self.homes), *enumerate(self.parameters, self.registers)]
        lines = ["registers: " + ", ".join(f"r{number} = {name}" for number, name in names)]
        for scheduled in self.blocks:
            again = f", repeated every {scheduled.interval}" if scheduled.drain else ""
            lines.append(f"\n{scheduled.block.name}: {scheduled.length} cycles{again}")
            for run in sorted(scheduled.executions(), key=lambda run: (run.start, run.unit)):
                cycles = f"{run.start}..{run.start + run.part.write}"
                unit = f"{run.unit[0]}{run.unit[1]}"
                note = f"{run.op.origin}{', guarded' if run.op.guard else ''}"
                text = self.describe(scheduled, run)
                lines.append(f"  {cycles:>12}  {unit:<12} {text:<28} {note}".rstrip())
        return "\n".join(lines)


def _abridged(constant: Literal) -> str:
    text = str(constant)
    return text if len(text) <= 10 else f"{text[:8]}.."
