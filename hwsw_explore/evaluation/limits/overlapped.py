"""Branch and bound over the counts of machines on which operations overlap.

A box is all machines between a least and a largest count of each unit and port. Only its largest
machine is scheduled. A lower bound for that one holds for the whole box, and its schedule is also
that of every machine with at least the members that the scheduler touched. The rest of the box
splits into smaller boxes. So 64 adders cost no more time than the few that are ever of use.
"""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from math import inf
from operator import itemgetter

from hwsw_explore.errors import InfeasibleError
from hwsw_explore.evaluation.limits.incumbent import Incumbent
from hwsw_explore.ir.graph import Block
from hwsw_explore.machine.machine import MAC, Machine
from hwsw_explore.machine.timing import READ_PORT, Timing
from hwsw_explore.schedule.bounds import block_bound, loop_bound, window_bound, work_bound
from hwsw_explore.schedule.problem import Problem
from hwsw_explore.schedule.program import SCHEDULERS, SchedulingJob
from hwsw_explore.schedule.task_graph import task_graph

#: How many smaller machines a slow scheduler is run on: those that its stand-in finds fastest.
SLOW_TRIALS = 2

Counts = Mapping[str, int]


def try_overlapped_machines(incumbent: Incumbent, instruction_sets: Sequence[Machine]) -> None:
    surrogate = SCHEDULERS[incumbent.request.scheduler].surrogate
    found = _candidates(incumbent, instruction_sets, surrogate)
    for _, machine in sorted(found, key=itemgetter(0))[:SLOW_TRIALS] if surrogate else found:
        incumbent.challenge(machine)


def _candidates(
    incumbent: Incumbent, instruction_sets: Sequence[Machine], surrogate: str | None
) -> Iterator[tuple[float, Machine]]:
    """The machines that may win, each with the cycles that are expected of it. Largest first."""
    boxes = deque(
        (_BoxEvaluator(incumbent, largest, surrogate), least, largest.counts())
        for machine in instruction_sets
        for least, largest in _boxes(machine)
    )
    while boxes and not incumbent.exhausted:
        evaluator, least, most = boxes.popleft()
        machine = evaluator.largest.with_counts(most)
        if machine == incumbent.request.machine and least.items() <= most.items():
            continue
        cycles, usage = evaluator.evaluate(machine)
        if cycles < inf and machine != incumbent.request.machine:
            yield cycles, machine
        for name in least:
            if usage[name] > least[name]:
                boxes.append((evaluator, least, {**most, name: usage[name] - 1}))
                least = {**least, name: usage[name]}


def _boxes(machine: Machine) -> Iterator[tuple[Counts, Machine]]:
    """Boxes in which all machines have the same templates. Only scarce read ports change those."""
    least = {name: 1 for name in machine.counts() if name != MAC}
    if (ram := machine.timing.ram) is None:
        yield least, machine
        return
    operands = max(kind.arity for pool in machine.timing.pools for kind in pool.kinds)
    ample = min(operands, ram.read_ports)
    yield least | {READ_PORT: ample}, machine
    for ports in reversed(range(1, ample)):
        yield least | {READ_PORT: ports}, machine.with_counts({READ_PORT: ports})


class _BoxEvaluator:
    """Rates the machines in one of the `_boxes`. A `surrogate` ranks them, but rules none out."""

    def __init__(self, incumbent: Incumbent, largest: Machine, surrogate: str | None) -> None:
        self.incumbent, self.largest, self.surrogate = incumbent, largest, surrogate
        self.jobs = incumbent.jobs(largest, surrogate)
        # What the solver has proven for the machine that was asked for holds with fewer units too.
        self.proven: Counter[str] = Counter()
        if largest == incumbent.request.machine and len(self.jobs) == 1:
            blocks = incumbent.asked.schedule.blocks
            self.proven.update({each.block.name: each.proven or 0 for each in blocks})

    def evaluate(self, machine: Machine) -> tuple[float, Counter[str]]:
        """The system's cycles, or infinity if it cannot win, and the units and ports it took."""
        usage: Counter[str] = Counter()
        jobs = (replace(job, timing=machine.timing) for job in self.jobs)
        return min(self._cycles(job, usage) for job in jobs), usage

    def _cycles(self, job: SchedulingJob, usage: Counter[str]) -> float:
        """The system's cycles, or infinity as soon as it is clear that it cannot win.

        Each block's cycles are first a cheap bound, then a sharper one, and last its schedule's.
        """
        incumbent, runs = self.incumbent, self.incumbent.runs
        blocks = [block for block in job.program.blocks if block.ops]
        cycles = {
            block.name: max(self.proven[block.name], _work_bound(block, job.timing))
            for block in blocks
        }

        def total() -> int:
            spent = (runs[name] * incumbent.block_cycles(each) for name, each in cycles.items())
            return incumbent.overhead + sum(spent)

        for block in sorted(blocks, key=lambda block: -runs[block.name] * len(block.ops)):
            if total() >= incumbent.to_beat:
                return inf
            bound = _bound(block, job.timing, job.overlaps(block))
            cycles[block.name] = max(cycles[block.name], bound)
        if total() >= incumbent.to_beat:
            return inf
        try:
            for block, allocated, touched in job.outcomes(incumbent.request.max_registers):
                incumbent.charge(block)
                usage |= touched
                if allocated is None:
                    return inf
                if block.ops:
                    cycles[block.name] = allocated.scheduled.interval
                if not self.surrogate and total() >= incumbent.to_beat:
                    return inf
        except InfeasibleError:  # too few units for the written time steps, here and with fewer
            return inf
        return total()


@lru_cache(maxsize=256)
def _work_bound(block: Block, timing: Timing) -> int:
    return work_bound(block.counts(), timing)


@lru_cache(maxsize=1024)
def _bound(block: Block, timing: Timing, overlaps: bool) -> int:
    problem = Problem(task_graph(block, timing, 1), timing)
    if overlaps:
        return loop_bound(problem).cycles
    return max(block_bound(problem).cycles, window_bound(problem))
