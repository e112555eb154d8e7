"""The input and output of partitioning, and the lowering and scheduling that it always needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice

from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.residues import Residues
from hwsw_explore.compile.address_map import ScalarFormat
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.host_program import HostProgram
from hwsw_explore.compile.lower import add_by_multiplying, lower, spares_adder
from hwsw_explore.ir.flow import Digit, per_scalar
from hwsw_explore.ir.graph import Block
from hwsw_explore.ir.passes.merge import merge_independent_blocks
from hwsw_explore.ir.passes.pauses import with_pauses
from hwsw_explore.ir.passes.representation import represent
from hwsw_explore.ir.program import Program
from hwsw_explore.machine.machine import Machine
from hwsw_explore.machine.timing import Timing
from hwsw_explore.schedule.program import SCHEDULERS, TooFewRegistersError, schedule_program
from hwsw_explore.schedule.records import Schedule

#: The representations of the field, and of the integers modulo the order if there are such.
Fields = tuple[Field, Residues | None]


@dataclass(frozen=True)
class CompileRequest:
    """What is to be compiled: a program, the machine for it, and how to schedule it.

    If the program is only the core's share of one, that is the `whole`.
    """

    program: Program
    machine: Machine
    scheduler: str
    max_registers: int | None
    scalars: ScalarFormat
    whole: Program | None = None

    def schedule(self, timing: Timing | None = None, overlap: bool = False) -> Schedule:
        """The program lowered and scheduled, for the machine unless another timing is given."""
        return _schedule(
            self.program,
            timing or self.machine.timing,
            (self.machine.field, self.machine.order),
            self.scheduler,
            self.max_registers,
            overlap,
        )

    def lowerings(self) -> list[Program]:
        """The lowered programs that `schedule` tries in turn, until one fits the registers."""
        machine = self.machine
        found = _lowerings(
            self.program, machine.timing, (machine.field, machine.order), self.scheduler
        )
        return list(found if self.max_registers else islice(found, 1))


@dataclass(frozen=True)
class System:
    """A host's program together with its coprocessor.

    `schedule` is that of the whole program, on the side that holds the values. `field` is the
    representation that they are held in, and `order` that of products modulo the order. If the
    host does those beside a core that holds the rest, the schedule's program is not the `whole`.
    """

    schedule: Schedule
    host: HostProgram
    coprocessor: Coprocessor | None
    scalars: ScalarFormat
    field: Field
    order: Residues | None = None
    whole: Program | None = None

    @property
    def program(self) -> Program:
        """The program whose inputs, outputs and guards the caller sees."""
        return self.whole or self.schedule.program

    @property
    def value_bits(self) -> int:
        """The length of the host's cells. The order may have a bit more than the field."""
        return max(self.field.bits, self.program.order.bit_length())

    def run_cycles(self, digits: Sequence[Digit]) -> int:
        """The cycles from start to done, of a core that runs the whole scalar loop."""
        timing = self.schedule.timing
        return self.recoding_cycles(digits) + self.schedule.cycles(digits) + timing.run_latency()

    def recoding_cycles(self, digits: Sequence[Digit]) -> int:
        """The cycles that such a core waits for its recoder's first digit."""
        scalars, timing = self.scalars, self.schedule.timing
        if (recoder := scalars.recoder) is None:
            return 0

        def skips(own: Sequence[Digit]) -> int:
            leading = recoder.steps - len(own) if recoder.skips else 0
            return (leading + 1) * timing.shortest_block * scalars.skips_zeros

        return sum(scalars.waiting_cycles(timing) + skips(own) for own in per_scalar(digits))

    @property
    def values_in_host(self) -> bool:
        """Whether the schedule is the host's, and any hardware only multiplies for it."""
        return self.coprocessor is None or self.coprocessor.schedule is not self.schedule


@lru_cache(maxsize=32)
def _schedule(
    program: Program,
    timing: Timing,
    fields: Fields,
    name: str,
    max_registers: int | None,
    overlap: bool,
) -> Schedule:
    """The schedule of the first lowering that fits the registers.

    It is cached for the designs that differ only in bus, control or target.
    """
    failures = []
    for lowered in _lowerings(program, timing, fields, name):
        try:
            schedule = schedule_program(lowered, timing, SCHEDULERS[name], max_registers, overlap)
        except TooFewRegistersError as failure:
            failures.append(failure)
            continue
        if failures:  # what was proven holds only for this second, longer lowering
            unproven = tuple(replace(each, proven=None) for each in schedule.blocks)
            return replace(schedule, blocks=unproven)
        return schedule
    raise min(failures, key=lambda failure: failure.needed)


def _lowerings(program: Program, timing: Timing, fields: Fields, name: str) -> Iterator[Program]:
    as_written = SCHEDULERS[name].as_written
    spare = spares_adder(timing) and not as_written
    lowered = partial(_lowered, program, timing.instruction_set(), fields, as_written, spare)
    yield (first := lowered(not as_written))
    # A formula may compute a value twice to save a register, and sharing it would undo that.
    if (unshared := lowered(False)) != first:
        yield unshared


@lru_cache(maxsize=32)
def _lowered(
    program: Program,
    timing: Timing,
    fields: Fields,
    as_written: bool,
    spare_adder: bool,
    share: bool,
) -> Program:
    field, order = fields
    if not as_written:
        program = program.transform(Block.without_steps)
    program = with_pauses(merge_independent_blocks(program)).transform(
        partial(lower, timing=timing, field=field, share=share, as_written=as_written, order=order)
    )
    if isinstance(field, Residues):
        program = represent(program, field)
    if not spare_adder:
        return program
    prologue, epilogue = map(add_by_multiplying, (program.prologue, program.epilogue))
    return replace(program, prologue=prologue, epilogue=epilogue)
