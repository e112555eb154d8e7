"""Everything in software, and the memory of any host that holds all values."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from hwsw_explore.compile import host_program as steps
from hwsw_explore.compile.address_map import status_bit
from hwsw_explore.compile.host_program import (
    Compute,
    Fetch,
    Guard,
    HostProgram,
    Step,
    Steps,
    conclusion,
    for_both_selects,
    with_repeats,
)
from hwsw_explore.compile.partitions.base import CompileRequest, System
from hwsw_explore.ir.graph import ZERO, Block, Kind, Literal, Op, Parameter, Value, atoms
from hwsw_explore.machine.timing import Pool, Ram, Timing
from hwsw_explore.schedule.records import BlockSchedule, Constant, Schedule

_ROUTINES = {
    Kind.ADD: steps.ADD,
    Kind.SUB: steps.SUB,
    Kind.REDUCE: steps.REDUCE,
    Kind.SQR: steps.SQR,
    Kind.MUL: steps.MUL,
}
_INTEGER_POOLS = tuple(Pool(kind.value, 1, ((kind, 1),)) for kind in steps.ON_INTEGERS)


def partition_software(request: CompileRequest) -> System:
    pools = tuple(Pool(routine, 1, ((kind, 1),)) for kind, routine in _ROUTINES.items())
    # Software does one thing at a time, whatever time steps the formulae have.
    serial = replace(request, program=request.program.transform(Block.without_steps))
    memory = HostMemory(serial.schedule(host_timing(pools)))

    def run(scheduled: BlockSchedule) -> Iterable[Steps]:
        return (memory.compute(scheduled, each.ops[0]) for each in scheduled.instructions)

    return System(
        memory.schedule,
        memory.program(run),
        None,
        request.scalars,
        request.machine.field,
        request.machine.order,
    )


def host_timing(pools: tuple[Pool, ...]) -> Timing:
    """The host as a blocking machine. Its schedule gives the order of the steps and their cells."""
    return Timing((*pools, *_INTEGER_POOLS), Ram(1, 1, 1), blocking=True)


class HostMemory:
    """The host's cells: a schedule's registers, and after them its constants.

    They begin at `first_cell`. `causes` are those of the status, if it has more than the program's.
    """

    def __init__(
        self, schedule: Schedule, first_cell: int = 0, causes: tuple[str, ...] = ()
    ) -> None:
        self.schedule, self.first_cell = schedule, first_cell
        self.causes = causes or schedule.program.causes()
        self._first_cells: dict[Constant, int] = {}
        self._literals: list[Literal] = []

    def cell(self, scheduled: BlockSchedule, value: Value, select: int) -> int:
        location = self.schedule.location(scheduled, atoms(value)[-select])
        if isinstance(location, int):
            return self.first_cell + location
        if location not in self._first_cells:
            self._first_cells[location] = self.cells
            self._literals += (
                [location] if isinstance(location, Literal) else map(Literal, location.values)
            )
        return self._first_cells[location]

    def guard(self, scheduled: BlockSchedule, op: Op, select: int) -> list[Step]:
        if op.guard is None:
            return []
        bit = status_bit(self.causes, op.guard)
        return [Guard(self.cell(scheduled, op.operands[0], select), bit)]

    def compute(self, scheduled: BlockSchedule, index: int) -> Steps:
        op, target = scheduled.block.ops[index], self.first_cell + scheduled.registers[index]
        if op.looks_up:
            return (Fetch(target, self.cell(scheduled, op.operands[0], 0)),)
        copies = op.kind is Kind.ADD and op.operands[1] == ZERO
        routine = steps.COPY if copies else _ROUTINES.get(op.kind.core, str(op.kind))

        def make(select: int) -> list[Step]:
            operands = op.operands[:1] if copies else op.operands
            cells = tuple(self.cell(scheduled, operand, select) for operand in operands)
            return [
                *self.guard(scheduled, op, select),
                Compute(routine, target, cells),
            ]

        return for_both_selects(make)

    def program(
        self, run: Callable[[BlockSchedule], Iterable[Steps]], first: Steps = (), last: Steps = ()
    ) -> HostProgram:
        """The program in which `run` gives the steps of each of a block's instructions.

        `first` comes before them all, and `last` after them.
        """
        schedule, program = self.schedule, self.schedule.program
        prologue, *body, epilogue = (with_repeats(run(each)) for each in schedule.blocks)
        outputs = tuple(map(self.home, program.outputs))
        return HostProgram(
            cells=self.cells,
            constants=self.constants,
            inputs=tuple(map(self.home, program.inputs)),
            outputs=outputs,
            setup=(),
            prologue=(*first, *prologue),
            body=tuple(zip((block.name for block in program.body), body, strict=True)),
            flow=program.flow,
            epilogue=(*epilogue, *last, *conclusion(program, outputs)),
            causes=program.causes(),
        )

    def home(self, state: str) -> int:
        return self.first_cell + self.schedule.homes.index(state)

    @property
    def constants(self) -> tuple[tuple[int, Literal | Parameter], ...]:
        """The cells of the constants that the steps so far have used."""
        values: list[Literal | Parameter] = [*map(Parameter, self.schedule.parameters)]
        return tuple(enumerate(values + self._literals, self.first_cell + self.schedule.registers))

    @property
    def cells(self) -> int:
        """The number after its last cell."""
        own = self.schedule.registers + len(self.schedule.parameters) + len(self._literals)
        return self.first_cell + own
