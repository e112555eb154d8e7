"""Scheduling a lowered program: placement, register allocation, binding and the final check."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.flow import block_names
from hwsw_explore.ir.graph import Block
from hwsw_explore.ir.program import Program
from hwsw_explore.knobs import Count, Hardware, Knobs, OneOf, declare
from hwsw_explore.machine.timing import Timing
from hwsw_explore.schedule.binding import shrink_multiplexers
from hwsw_explore.schedule.check import check_schedule
from hwsw_explore.schedule.colouring import fewest_registers
from hwsw_explore.schedule.exact import ExactScheduler
from hwsw_explore.schedule.lifetimes import Lifetimes, StateRegisters, placed_lifetimes
from hwsw_explore.schedule.list_scheduler import ListScheduler
from hwsw_explore.schedule.pressure import limit_registers
from hwsw_explore.schedule.problem import Placement, Problem
from hwsw_explore.schedule.records import BlockSchedule, Instruction, Schedule
from hwsw_explore.schedule.register_bound import register_bound
from hwsw_explore.schedule.scheduler import Scheduler
from hwsw_explore.schedule.state import write_in_place
from hwsw_explore.schedule.task_graph import task_graph
from hwsw_explore.schedule.written import WrittenScheduler

SCHEDULERS: dict[str, Scheduler] = {
    "list": ListScheduler(),
    "exact": ExactScheduler(),
    "written": WrittenScheduler(),
}
# With more operations, a thorough search for an order takes a good part of a second.
_SMALL_BLOCK = 256


def _limits_near_the_need(figures: Knobs) -> range:
    """The limits that bind a design, or if it has a limit, those on both sides of that."""
    limit = figures["max_registers"]
    return range(1, 2 * limit + 1 if limit else figures["registers"] or 0)


declare(
    "scheduler",
    "exact proves its result; written keeps the formula file's order and steps",
    OneOf(SCHEDULERS),
    "list",
    after="issue_cycles",
    worth_trying=lambda _: [name for name, each in SCHEDULERS.items() if not each.surrogate],
)
declare(
    "max_registers",
    "A limit on registers, curve constants and a unit's spare ones aside",
    Count(1, 4096),
    default_text="no limit",
    after="access_cycles",
    part=Hardware.DATAPATH,
    optional=True,
    worth_trying=_limits_near_the_need,
)


class TooFewRegistersError(InfeasibleError):
    """A program does not fit `max_registers`. The limit `needed` works, and a lower one may."""

    def __init__(self, limit: int, needed: int) -> None:
        super().__init__(limit, needed)
        self.limit, self.needed = limit, needed

    def __str__(self) -> str:
        return (
            f"max_registers={self.limit} is too few for these formulae."
            f" max_registers={self.needed} works"
        )


class AllocatedBlock(NamedTuple):
    """A block's schedule with its registers. Binding may change those if it has `lifetimes`."""

    scheduled: BlockSchedule
    register_count: int
    lifetimes: Lifetimes | None


class BlockOutcome(NamedTuple):
    """The result of scheduling a block: None if registers ran out, and the `Problem.usage`."""

    block: Block
    allocated: AllocatedBlock | None
    usage: Counter[str]


def schedule_program(
    program: Program,
    timing: Timing,
    scheduler: Scheduler,
    max_registers: int | None = None,
    overlap: bool = False,
) -> Schedule:
    """The checked schedule of a program. With `overlap`, a loop of one block may be pipelined."""
    job = SchedulingJob(in_place(program), timing, scheduler, overlap)
    spares = timing.spare_registers
    if max_registers and max_registers + spares < (least := register_bound(job.program)):
        raise TooFewRegistersError(max_registers, job.working_limit(least) - spares)
    allocated = job.allocate_all(max_registers)
    if allocated is None:
        assert max_registers is not None
        limits = count(max_registers + 1)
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


@lru_cache(maxsize=32)
def in_place(program: Program) -> Program:
    """The program with the copies that let it write its state in place."""
    return program.transform(write_in_place)


def may_overlap(program: Program, block: Block, timing: Timing) -> bool:
    """Whether the block is the whole loop, on a machine that can overlap its iterations."""
    alone = program.rows == ((block.name,),) and block_names(program.flow).count(block.name) == 1
    return alone and bool(block.ops) and not timing.blocking


@dataclass(frozen=True)
class SchedulingJob:
    """The steps that decide the cycles of an `in_place` program: placing and allocation."""

    program: Program
    timing: Timing
    scheduler: Scheduler
    overlap: bool

    def overlaps(self, block: Block) -> bool:
        return self.overlap and may_overlap(self.program, block, self.timing)

    def allocate_all(self, limit: int | None) -> list[AllocatedBlock] | None:
        found = {}
        for block, allocated, _ in self.outcomes(limit):
            if allocated is None:
                return None
            found[block.name] = allocated
        return [found[block.name] for block in self.program.blocks]

    def working_limit(self, least: int) -> int:
        """A low register limit, from `least` up, that would do. Both count the spare registers.

        A search that fails is slow. So quick ones find a limit, and in a small program thorough
        ones then lower it until the first of them fails.
        """
        program = self.program
        blocks = [
            (
                _constrained(block, self.timing, self.scheduler, bundle_size=1).graph,
                self._state_registers(block),
            )
            for block in sorted(program.blocks, key=lambda block: -len(block.ops))
        ]

        def fits(limit: int, quickly: bool) -> bool:
            return all(limit_registers(*each, None, limit, quickly) for each in blocks)

        limit = next(limit for limit in count(least) if fits(limit, quickly=True))
        small = all(len(block.ops) <= _SMALL_BLOCK for block in program.blocks)
        while small and limit > least and fits(limit - 1, quickly=False):
            limit -= 1
        return limit

    def outcomes(self, limit: int | None) -> Iterator[BlockOutcome]:
        """Schedule the blocks, the loop's first, up to the first that exceeds the limit."""
        program, limit = self.program, limit and limit + self.timing.spare_registers
        counts: list[int] = []
        loop = program.loop_blocks
        for block in dict.fromkeys((*loop, *program.blocks)):
            enough = None
            if len(counts) >= len(loop) and self.scheduler.register_price:
                # What runs only once should not add registers for the sake of a few cycles.
                enough = max(counts[: len(loop)])
            registers = self._state_registers(block)
            job = _BlockJob(block, registers, self.timing, self.scheduler, self.overlaps(block))
            yield (outcome := _schedule_block(job, limit, enough))
            if outcome.allocated is None:
                return
            counts.append(outcome.allocated.register_count)

    def _state_registers(self, block: Block) -> StateRegisters:
        program = self.program
        return StateRegisters(
            program.state(), program.live_after(block), self.timing.spare_registers
        )


@lru_cache(maxsize=128)
def _schedule_block(job: "_BlockJob", limit: int | None, enough: int | None) -> BlockOutcome:
    """Schedule one block. It is cached, since a sweep's next design tries this smaller machine."""
    usage: Counter[str] = Counter()
    # A bundle's results are all live at once, so a tight limit may need lone products.
    sizes = sorted({job.timing.bundle_size, 1}, reverse=True)
    found = (job.allocate(size, limit, enough, usage) for size in sizes)
    return BlockOutcome(job.block, next(filter(None, found), None), usage)


@dataclass(frozen=True)
class _BlockJob:
    """All that the schedule of one block depends on, but for limits on registers."""

    block: Block
    state: StateRegisters
    timing: Timing
    scheduler: Scheduler
    overlaps: bool

    def allocate(
        self, bundle_size: int, limit: int | None, enough: int | None, usage: Counter[str]
    ) -> AllocatedBlock | None:
        """The block's schedule within `limit` registers, and within `enough` if that is easy."""
        scheduler, state = self.scheduler, self.state
        problem = _constrained(self.block, self.timing, scheduler, bundle_size)
        problem = replace(problem, usage=usage)
        plain = scheduler.place(problem)
        placements = [*(scheduler.overlap(problem, plain) if self.overlaps else ()), plain]
        # A proof about one iteration alone says nothing about iterations that may overlap.
        # Nor does one about lone products say anything about bundles.
        proven = placements[0].proven if bundle_size == self.timing.bundle_size else None

        def coloured(placement: Placement) -> AllocatedBlock:
            lifetimes = placed_lifetimes(problem.graph, placement, state)
            needed, registers = fewest_registers(lifetimes)
            return AllocatedBlock(_record(problem, placement, registers, proven), needed, lifetimes)

        def limited(most: int, quickly: bool) -> AllocatedBlock | None:
            found = limit_registers(problem.graph, state, plain.starts, most, quickly)
            if found is None:
                return None
            placement, registers = scheduler.place(replace(problem, graph=found[0])), found[1]
            used = max(state.reserved, 1 + max(registers))
            return AllocatedBlock(_record(problem, placement, registers, proven), used, None)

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

    def _price(self, allocated: AllocatedBlock) -> tuple[float, int]:
        registers = allocated.register_count
        cycles = allocated.scheduled.interval * (1 + self.scheduler.register_price * registers)
        return cycles, registers


def _constrained(block: Block, timing: Timing, scheduler: Scheduler, bundle_size: int) -> Problem:
    return scheduler.constrain(Problem(task_graph(block, timing, bundle_size), timing))


def _record(
    problem: Problem, placement: Placement, registers: tuple[int, ...], proven: int | None
) -> BlockSchedule:
    graph, shortest = problem.graph, problem.timing.shortest_block
    rows = zip(placement.starts, graph.tasks, placement.members, strict=True)
    instructions = sorted(Instruction(start, *task, members) for start, task, members in rows)
    length, interval = max(placement.length, shortest), max(placement.interval, shortest)
    proven = proven and max(proven, shortest)
    return BlockSchedule(graph.block, tuple(instructions), registers, length, interval, proven)
