"""A finished schedule: when and where each operation runs, and where each value is kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from hwsw_explore.ir.flow import Digit, per_scalar
from hwsw_explore.ir.graph import (
    Atom,
    Block,
    ConstantTable,
    Input,
    Literal,
    Lookup,
    Op,
    Parameter,
    Temp,
    Value,
    atoms,
)
from hwsw_explore.ir.program import Program
from hwsw_explore.machine.template import Part, Template
from hwsw_explore.machine.timing import Timing

#: What is wired in: a constant, or a ROM of them.
Constant = Literal | ConstantTable
#: That, or a register's number.
Location = int | Constant


class Instruction(NamedTuple):
    """A scheduled instruction. `members` has the unit or port for each claim of the template."""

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
    """The schedule of one block: its instructions, and a register for each operation's result.

    `interval` is the initiation interval, which is `length` unless iterations overlap. No schedule
    has one below `proven`, if the scheduler gives that.
    """

    block: Block
    instructions: tuple[Instruction, ...]
    registers: tuple[int, ...]
    length: int
    interval: int
    proven: int | None = None

    @property
    def drain(self) -> int:
        """The cycles that empty the software pipeline after the loop's last initiation interval."""
        return self.length - self.interval

    def executions(self) -> tuple[Execution, ...]:
        """The operations with their units and ports, in the order of the instructions."""
        return self._executions

    @cached_property
    def _executions(self) -> tuple[Execution, ...]:
        found = []
        for start, ops, template, members in self.instructions:
            for place, op in enumerate(ops):
                unit, reads, write = template.part_claims[place]
                found.append(
                    Execution(
                        op,
                        self.block.ops[op],
                        start,
                        template.parts[place],
                        (template.pool, members[unit]),
                        reads and tuple([members[claim] for claim in reads]),
                        0 if write is None else members[write],
                    )
                )
        return tuple(found)


@dataclass(frozen=True, eq=False)
class Schedule:
    """The schedule of a whole program, block by block.

    The registers hold the state variables in the order of `homes`, then temporaries, then
    `parameters`. `registers` counts them without the parameters. The first registers of
    temporaries are the `spares`.
    """

    program: Program
    timing: Timing
    blocks: tuple[BlockSchedule, ...]
    homes: tuple[str, ...]
    registers: int
    parameters: tuple[str, ...]

    @property
    def spares(self) -> range:
        """The registers that a unit lends, and that some of its operations overwrite."""
        return range(len(self.homes), len(self.homes) + self.timing.spare_registers)

    def block(self, name: str) -> BlockSchedule:
        return next(scheduled for scheduled in self.blocks if scheduled.block.name == name)

    def location(self, scheduled: BlockSchedule, atom: Atom) -> Location:
        """The register that holds a value during a block, or the constant if it is wired in."""
        if isinstance(atom, Temp):
            return scheduled.registers[atom.index]
        if isinstance(atom, Input):
            return self.homes.index(atom.name)
        if isinstance(atom, Parameter):
            return self.registers + self.parameters.index(atom.name)
        return atom

    def cycles(self, digits: Sequence[Digit]) -> int:
        """The cycles of all blocks. Finding that there are no digits takes a block."""
        runs, loops = self.program.runs(digits), len(per_scalar(digits))
        spent = (runs[each.block.name] * each.interval + loops * each.drain for each in self.blocks)
        return sum(spent) if digits else self.timing.shortest_block

    def describe(self, scheduled: BlockSchedule, run: Execution) -> str:
        """An operation as an assignment between registers."""

        def spell(operand: Value) -> str:
            places = (self.location(scheduled, atom) for atom in atoms(operand))
            names = [f"r{at}" if isinstance(at, int) else _abridged(at) for at in places]
            return f"{names[0]}..{names[-1]}" if isinstance(operand, Lookup) else "|".join(names)

        operands = ", ".join(map(spell, run.op.operands))
        return f"r{scheduled.registers[run.number]} = {run.op.kind} {operands}"

    def __str__(self) -> str:
        names = [*enumerate(self.homes), *enumerate(self.parameters, self.registers)]
        lines = ["registers: " + ", ".join(f"r{number} = {name}" for number, name in names)]
        for pool in self.timing.pools:
            if pool.spares.registers:
                lent = ", ".join(f"r{number}" for number in self.spares)
                kinds = ", ".join(pool.spares.reclaimed_by)
                lines.append(f"in the {pool.name}, and lost at each {kinds}: {lent}")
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


def _abridged(constant: Constant) -> str:
    text = str(constant)
    return text if len(text) <= 10 else f"{text[:8]}.."
