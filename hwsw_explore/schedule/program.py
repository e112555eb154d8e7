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
from hwsw_explore.schedule.exact import ExactScheduler
from hwsw_explore.schedule.lifetimes import Homes, Lifetimes, placed_lifetimes
from hwsw_explore.schedule.list_scheduler import ListScheduler
from hwsw_explore.schedule.pressure import limit_registers
from hwsw_explore.schedule.problem import Placement, Problem, block_problem
from hwsw_explore.schedule.records import BlockSchedule, Instruction, Schedule
from hwsw_explore.schedule.scheduler import Scheduler
from hwsw_explore.schedule.state import write_in_place
from hwsw_explore.schedule.written import WrittenScheduler

SCHEDULERS: dict[str, Scheduler] = {
    "list": ListScheduler(),
    "exact": ExactScheduler(),
    "written": WrittenScheduler(),
}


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
        program = self.program
        found: dict[str, _Allocated] = {}
        enough = None
        for block in (*program.body, program.prologue, program.epilogue):
            if len(found) == len(program.body) and self.scheduler.register_price:
                # What runs only once should not add registers for the sake of a few cycles.
                enough = max(each.register_count for each in found.values())
            # A bundle's results are all live at once, so a tight limit may need lone products.
            sizes = sorted({self.timing.bundle_size, 1}, reverse=True)
            attempts = (self._allocate(block, size, limit, enough) for size in sizes)
            if (allocated := next(filter(None, attempts), None)) is None:
                return None
            found[block.name] = allocated
        return [found[block.name] for block in program.blocks]

    def _allocate(
        self, block: Block, bundle_size: int, limit: int | None, enough: int | None
    ) -> _Allocated | None:
        """Within `limit` registers, and within `enough` if that is easily had."""
        scheduler = self.scheduler
        groups = bundle_products(block, bundle_size)
        problem = scheduler.constrain(block_problem(block, self.timing, groups))
        homes = Homes(self.program.state(), self.program.live_after(block))
        plain = scheduler.place(problem)
        overlaps = self.overlap and may_overlap(self.program, block, self.timing)
        placements = [*(scheduler.overlap(problem, plain) if overlaps else ()), plain]
        # A proof about one iteration alone says nothing about iterations that may overlap.
        # Nor does one about lone products say anything about bundles.
        proven = placements[0].proven if bundle_size == self.timing.bundle_size else None

        def coloured(placement: Placement) -> _Allocated:
            lifetimes = placed_lifetimes(problem, placement, homes)
            needed, registers = fewest_registers(lifetimes)
            return _Allocated(_record(problem, placement, registers, proven), needed, lifetimes)

        def limited(most: int, quickly: bool) -> _Allocated | None:
            found = limit_registers(problem, homes, plain.starts, most, quickly)
            if found is None:
                return None
            placement, registers = scheduler.place(found[0]), found[1]
            used = max(len(homes.names), 1 + max(registers))
            return _Allocated(_record(problem, placement, registers, proven), used, None)

        fitting = [c for c in map(coloured, placements) if not limit or c.register_count <= limit]
        if not fitting:
            assert limit is not None
            return limited(limit, quickly=False)
        best = min(fitting, key=self._price)
        leaner = (
            limited(n, quickly=True)
            for n in range(enough or best.register_count, best.register_count)
        )
        return next(filter(None, leaner), best)

    def _price(self, allocated: _Allocated) -> tuple[float, int]:
        registers = allocated.register_count
        cycles = allocated.scheduled.interval * (1 + self.scheduler.register_price * registers)
        return cycles, registers


def _record(
    problem: Problem, placement: Placement, registers: tuple[int, ...], proven: int | None
) -> BlockSchedule:
    instructions = [
        Instruction(start, task.ops, task.template, members)
        for task, start, members in zip(
            problem.tasks, placement.starts, placement.members, strict=True
        )
    ]
    instructions.sort(key=lambda instruction: instruction[:2])
    return BlockSchedule(
        problem.block, tuple(instructions), registers, placement.length, placement.interval, proven
    )
