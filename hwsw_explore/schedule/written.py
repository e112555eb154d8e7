"""The scheduler that keeps the order and the time steps of the formula file."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import islice, pairwise

from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.graph import Temp, atoms
from hwsw_explore.schedule.overlap import place_overlapped
from hwsw_explore.schedule.placing import place_forwards
from hwsw_explore.schedule.problem import Placement, Problem
from hwsw_explore.schedule.scheduler import Scheduler
from hwsw_explore.schedule.task_graph import Edge, Task, TaskGraph


class WrittenScheduler(Scheduler):
    """Places each operation, in the file's order, as early as it fits within its time step.

    A step begins when the one before has given up its units. An empty step takes one cycle.
    """

    as_written = True

    def constrain(self, problem: Problem) -> Problem:
        graph = problem.graph
        steps: dict[int, list[int]] = defaultdict(list)
        for index, task in enumerate(graph.tasks):
            steps[graph.block.ops[task.ops[0]].step].append(index)
        if len(steps) > 1:
            _check_units(problem)
        firsts, lasts = (
            {step: _ends(graph, tasks, last) for step, tasks in steps.items()}
            for last in (False, True)
        )
        barriers = [
            Edge(before, after, _held_for(graph.tasks[before]) + later - earlier - 1)
            for earlier, later in pairwise(sorted(steps))
            for before in lasts[earlier]
            for after in firsts[later]
        ]
        stepped = replace(graph.with_edges(barriers), earliest=min(steps, default=0))
        return replace(problem, graph=stepped)

    def place(self, problem: Problem) -> Placement:
        return place_forwards(problem, _file_order(problem.graph))

    def overlap(self, problem: Problem, plain: Placement) -> list[Placement]:
        graph = problem.graph
        restart = graph.block.restart_step
        if restart is None:
            return []
        ends = [
            start + _held_for(task)
            for start, task in zip(plain.starts, graph.tasks, strict=True)
            if graph.block.ops[task.ops[0]].step < restart
        ]
        attempts = (
            place_overlapped(problem, _file_order(graph), interval)
            for interval in range(max([problem.timing.shortest_block, *ends]), plain.length)
        )
        return list(islice(filter(None, attempts), 1))


def _ends(graph: TaskGraph, step: list[int], last: bool) -> list[int]:
    """The tasks that may be a step's first to start, or its `last` to give up a unit.

    The others follow from these by the step's own edges, and need none to the next step.
    """
    members = set(step)

    def implied(task: int) -> bool:
        if not last:
            return any(other in members and lag >= 0 for other, lag in graph.predecessors[task])
        held = _held_for(graph.tasks[task])
        return any(
            other in members and lag + _held_for(graph.tasks[other]) >= held
            for other, lag in graph.successors[task]
        )

    return [task for task in step if not implied(task)]


def _file_order(graph: TaskGraph) -> list[int]:
    return graph.order_by([min(task.ops) for task in graph.tasks])


def _held_for(task: Task) -> int:
    return task.template.length - task.template.parts[0].overlap_cycles


def _check_units(problem: Problem) -> None:
    """Refuse a step that starts more long operations at once than there are units for them."""
    block, timing = problem.graph.block, problem.timing
    demand = Counter(
        (op.step, timing.pool_for(op.kind))
        for op in block.ops
        if not op.kind.is_additive
        and not any(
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
