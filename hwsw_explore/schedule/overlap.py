"""Placing a loop's one block so that its next iteration starts before it has ended."""

from collections.abc import Sequence

from hwsw_explore.ir.graph import Select, Temp
from hwsw_explore.schedule.placing import by_priority
from hwsw_explore.schedule.problem import Placement, Problem
from hwsw_explore.schedule.reservations import Reservations
from hwsw_explore.schedule.state import readers

#: How often a placement is tried again with the times at which the last one had its state ready.
RETRIES = 3


def place_overlapped(
    problem: Problem, priority: Sequence[float], interval: int, eager: bool = False
) -> Placement | None:
    """A placement that can repeat every `interval` cycles, if this order finds one.

    With `eager`, whichever task is ready first goes first, and `priority` only breaks ties.
    """
    carried = problem.carried_edges()
    release = [problem.earliest] * len(problem.tasks)
    for _ in range(RETRIES):
        placement = _place(problem, priority, interval, release, eager)
        if placement is None:
            return None
        needed = [
            (edge.after, placement.starts[edge.before] + edge.lag - interval) for edge in carried
        ]
        if all(placement.starts[task] >= cycle for task, cycle in needed):
            return placement if _fits_controller(problem, placement) else None
        for task, cycle in needed:
            release[task] = max(release[task], cycle)
    return None


def _place(
    problem: Problem, priority: Sequence[float], interval: int, release: list[int], eager: bool
) -> Placement | None:
    reservations = Reservations(problem, interval)
    starts: dict[int, int] = {}
    members: dict[int, tuple[int, ...]] = {}

    def first_fit(task: int) -> tuple[int, tuple[int, ...]] | None:
        waits = (starts[before] + lag for before, lag in problem.predecessors[task])
        return reservations.find(problem.tasks[task].template.claims, max([release[task], *waits]))

    left = by_priority(problem.successors, priority)
    while left:
        ready = [t for t in left if all(before in starts for before, _ in problem.predecessors[t])]
        fits = [(first_fit(task), task) for task in (ready if eager else ready[:1])]
        found = [(fit, task) for fit, task in fits if fit is not None]
        if len(found) < len(fits):
            return None
        (start, chosen), task = min(found, key=lambda pair: pair[0][0])
        reservations.take(problem.tasks[task].template.claims, start, chosen)
        starts[task], members[task] = start, chosen
        left.remove(task)
    tasks = range(len(problem.tasks))
    length = max(starts[task] + problem.tasks[task].template.length for task in tasks)
    return Placement(
        tuple(starts[task] for task in tasks),
        tuple(members[task] for task in tasks),
        max(length, interval),
        interval,
    )


def _fits_controller(problem: Problem, placement: Placement) -> bool:
    """At most two iterations are under way, and they need neither two digits nor two registers."""
    if placement.length > 2 * placement.interval:
        return False
    reads = readers(problem.block)
    for index, op in enumerate(problem.block.ops):
        task, part = problem.parts[index]
        start = placement.starts[task]
        if start >= placement.interval and any(isinstance(each, Select) for each in op.operands):
            return False
        for read in reads[Temp(index)]:
            user, using = problem.parts[read.op]
            last_read = placement.starts[user] + using.reads[read.operand].last
            if last_read > start + part.write + placement.interval:
                return False
    return True
