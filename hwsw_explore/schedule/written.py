"""The schedule that the formula file itself spells out."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import islice, pairwise

from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.graph import Temp, atoms
from hwsw_explore.schedule.overlap import place_overlapped
from hwsw_explore.schedule.placing import place_forwards
from hwsw_explore.schedule.problem import Edge, Placement, Problem, Task
from hwsw_explore.schedule.scheduler import Scheduler


class WrittenScheduler(Scheduler):
    """Each operation, in the file's order, as early as it fits within its time step.

    A step begins when the one before has given up its units. An empty step takes one cycle.
    """

    as_written = True

    def constrain(self, problem: Problem) -> Problem:
        steps: dict[int, list[int]] = defaultdict(list)
        for index, task in enumerate(problem.tasks):
            steps[problem.block.ops[task.ops[0]].step].append(index)
        if len(steps) > 1:
            _check_units(problem)
        firsts, lasts = (
            {step: _ends(problem, tasks, last) for step, tasks in steps.items()}
            for last in (False, True)
        )
        barriers = [
            Edge(before, after, _held_for(problem.tasks[before]) + later - earlier - 1)
            for earlier, later in pairwise(sorted(steps))
            for before in lasts[earlier]
            for after in firsts[later]
        ]
        return replace(problem.with_edges(barriers), earliest=min(steps, default=0))

    def place(self, problem: Problem) -> Placement:
        return place_forwards(problem, _file_order(problem))

    def overlap(self, problem: Problem, plain: Placement) -> list[Placement]:
        restart = problem.block.restart_step
        if restart is None:
            return []
        ends = [
            start + _held_for(task)
            for start, task in zip(plain.starts, problem.tasks, strict=True)
            if problem.block.ops[task.ops[0]].step < restart
        ]
        attempts = (
            place_overlapped(problem, _file_order(problem), interval)
            for interval in range(max(ends, default=1), plain.length)
        )
        return list(islice(filter(None, attempts), 1))


def _ends(problem: Problem, step: list[int], last: bool) -> list[int]:
    """The tasks that may be a step's first to start, or its `last` to give up a unit.

    The others follow from these by the step's own edges, and need none to the next step.
    """
    members = set(step)

    def implied(task: int) -> bool:
        if not last:
            return any(other in members and lag >= 0 for other, lag in problem.predecessors[task])
        held = _held_for(problem.tasks[task])
        return any(
            other in members and lag + _held_for(problem.tasks[other]) >= held
            for other, lag in problem.successors[task]
        )

    return [task for task in step if not implied(task)]


def _file_order(problem: Problem) -> list[int]:
    return [min(task.ops) for task in problem.tasks]


def _held_for(task: Task) -> int:
    return task.template.length - task.template.parts[0].overlap_cycles


def _check_units(problem: Problem) -> None:
    """Refuse a step that starts more long operations at once than there are units for them."""
    block, timing = problem.block, problem.timing
    demand = Counter(
        (op.step, timing.pool_for(op.kind))
        for op in block.ops
        if not any(
            isinstance(atom, Temp) and block.ops[atom.index].step == op.step
            for operand in op.operands
            for atom in atoms(operand)
        )
    )
    for (step, pool), count in sorted(demand.items(), key=lambda item: -item[1]):
        if count > pool.count and not pool.combinational:
            raise InfeasibleError(
                f"{pool.name}s={pool.count} is too few for the written schedule: step {step + 1} of"
                f" the {block.name!r} block uses {count} at once. {pool.name}s={count} works for"
                " it, and so does scheduler=list"
            )
