"""From a lowered program to a checked schedule."""

from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.graph import Block
from hwsw_explore.ir.program import Program
from hwsw_explore.machine.timing import Timing
from hwsw_explore.schedule.binding import shrink_multiplexers
from hwsw_explore.schedule.bundle import bundle_products
from hwsw_explore.schedule.check import check_schedule
from hwsw_explore.schedule.colouring import fewest_registers
from hwsw_explore.schedule.lifetimes import Homes, Lifetimes, placed_lifetimes
from hwsw_explore.schedule.list_scheduler import ListScheduler
from hwsw_explore.schedule.pressure import limit_registers
from hwsw_explore.schedule.problem import Placement, Problem, block_problem
from hwsw_explore.schedule.records import BlockSchedule, Instruction, Schedule
from hwsw_explore.schedule.scheduler import Scheduler
from hwsw_explore.schedule.state import write_in_place
from hwsw_explore.schedule.written import WrittenScheduler

SCHEDULERS: dict[str, Scheduler] = {"list": ListScheduler(), "written": WrittenScheduler()}


class TooFewRegistersError(InfeasibleError):
    def __init__(self, limit: int, needed: int) -> None:
        super().__init__(limit, needed)
        self.limit, self.needed = limit, needed

    def __str__(self) -> str:
        return (
            f"max_registers={self.limit} is too few for these formulae."
            f" max_registers={self.needed} works"
        )


class _Allocated(NamedTuple):
    scheduled: BlockSchedule
    register_count: int
    lifetimes: Lifetimes | None


def schedule_program(
    program: Program,
    timing: Timing,
    scheduler: Scheduler,
    max_registers: int | None = None,
    overlap: bool = False,
) -> Schedule:
    """With `overlap`, the iterations of a loop of one block may overlap."""
    job = _Job(program.transform(write_in_place), timing, scheduler, overlap)
    allocated = job.allocate_all(max_registers)
    if allocated is None:
        assert max_registers is not None
        limits = count(max(max_registers + 1, len(program.state())))
        raise TooFewRegistersError(max_registers, next(filter(job.allocate_all, limits)))
    schedule = Schedule(
        job.program,
        timing,
        tuple(each.scheduled for each in allocated),
        program.state(),
        max(each.register_count for each in allocated),
        program.parameters(),
    )
    if timing.ram is None:
        schedule = shrink_multiplexers(schedule, [each.lifetimes for each in allocated])
    check_schedule(schedule)
    return schedule


def may_overlap(program: Program, block: Block, timing: Timing) -> bool:
    return program.table == ((block.name,),) and bool(block.ops) and not timing.blocking


@dataclass(frozen=True)
class _Job:
    program: Program
    timing: Timing
    scheduler: Scheduler
    overlap: bool

    def allocate_all(self, limit: int | None) -> list[_Allocated] | None:
        allocated = []
        for block in self.program.blocks:
            # A bundle's results are all live at once, so a tight limit may need lone products.
            sizes = sorted({self.timing.bundle_size, 1}, reverse=True)
            found = next(filter(None, (self._allocate(block, size, limit) for size in sizes)), None)
            if found is None:
                return None
            allocated.append(found)
        return allocated

    def _allocate(self, block: Block, bundle_size: int, limit: int | None) -> _Allocated | None:
        scheduler = self.scheduler
        groups = bundle_products(block, bundle_size)
        problem = scheduler.constrain(block_problem(block, self.timing, groups))
        homes = Homes(self.program.state(), self.program.live_after(block))
        plain = scheduler.place(problem)
        overlaps = self.overlap and may_overlap(self.program, block, self.timing)
        for placement in filter(
            None, (scheduler.overlap(problem, plain) if overlaps else None, plain)
        ):
            lifetimes = placed_lifetimes(problem, placement, homes)
            needed, registers = fewest_registers(lifetimes)
            if limit is None or needed <= limit:
                return _Allocated(_record(problem, placement, registers), needed, lifetimes)
        assert limit is not None
        limited = limit_registers(problem, homes, plain.starts, limit)
        if limited is None:
            return None
        problem, registers = limited
        scheduled = _record(problem, scheduler.place(problem), registers)
        return _Allocated(scheduled, max(len(homes.names), 1 + max(registers)), None)


def _record(problem: Problem, placement: Placement, registers: tuple[int, ...]) -> BlockSchedule:
    instructions = [
        Instruction(start, task.ops, task.template, members)
        for task, start, members in zip(
            problem.tasks, placement.starts, placement.members, strict=True
        )
    ]
    instructions.sort(key=lambda instruction: instruction[:2])
    return BlockSchedule(
        problem.block, tuple(instructions), registers, placement.length, placement.interval
    )
