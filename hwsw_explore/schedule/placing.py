"""Placing tasks one by one, each as early as it fits. The schedulers differ in the order."""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush

from hwsw_explore.errors import CheckError
from hwsw_explore.machine.template import Claim
from hwsw_explore.schedule.problem import Placement, Problem
from hwsw_explore.schedule.reservations import Reservations

Links = Sequence[Sequence[tuple[int, int]]]


def by_priority(successors: Links, priority: Sequence[float]) -> list[int]:
    """The tasks with the lowest number first, as far as the edges allow."""
    waiting = [0] * len(successors)
    for links in successors:
        for after, _ in links:
            waiting[after] += 1
    ready = [(priority[task], task) for task, count in enumerate(waiting) if not count]
    heapify(ready)
    order = []
    while ready:
        order.append(heappop(ready)[1])
        for after, _ in successors[order[-1]]:
            waiting[after] -= 1
            if not waiting[after]:
                heappush(ready, (priority[after], after))
    if len(order) != len(successors):
        raise CheckError("the operations of a block wait for each other in a circle")
    return order


def heads(problem: Problem) -> list[int]:
    """Each task's earliest start, were there no shortage of units and ports."""
    starts = [problem.earliest] * len(problem.tasks)
    for task in by_priority(problem.successors, range(len(starts))):
        for after, lag in problem.successors[task]:
            starts[after] = max(starts[after], starts[task] + lag)
    return starts


def tails(problem: Problem) -> list[int]:
    """The least number of cycles from each task's start to the end of the block."""
    cycles = [task.template.length for task in problem.tasks]
    for task in reversed(by_priority(problem.successors, range(len(cycles)))):
        for after, lag in problem.successors[task]:
            cycles[task] = max(cycles[task], lag + cycles[after])
    return cycles


def place_forwards(problem: Problem, priority: Sequence[float]) -> Placement:
    claims = [task.template.claims for task in problem.tasks]
    order = by_priority(problem.successors, priority)
    starts, members = _place(problem, claims, problem.predecessors, order, problem.earliest)
    ends = (start + task.template.length for start, task in zip(starts, problem.tasks, strict=True))
    length = max(ends, default=1)
    return Placement(tuple(starts), tuple(members), length, length)


def place_backwards(problem: Problem, priority: Sequence[float]) -> list[int]:
    """Place from the block's end. Returns the cycles from each task's start to that end."""
    lengths = [task.template.length for task in problem.tasks]
    claims = [
        [Claim(name, total - offset - length, length) for name, offset, length in template.claims]
        for (_, template), total in zip(problem.tasks, lengths, strict=True)
    ]
    mirrored = [
        [(after, lag + lengths[after] - lengths[task]) for after, lag in links]
        for task, links in enumerate(problem.successors)
    ]
    starts, _ = _place(problem, claims, mirrored, by_priority(problem.predecessors, priority), 0)
    return [start + length for start, length in zip(starts, lengths, strict=True)]


def _place(
    problem: Problem,
    claims: Sequence[Sequence[Claim]],
    predecessors: Links,
    order: Sequence[int],
    earliest: int,
) -> tuple[list[int], list[tuple[int, ...]]]:
    reservations = Reservations(problem)
    starts = [0] * len(claims)
    members: list[tuple[int, ...]] = [()] * len(claims)
    for task in order:
        ready = max([earliest, *(starts[before] + lag for before, lag in predecessors[task])])
        found = reservations.find(claims[task], ready)
        assert found is not None
        starts[task], members[task] = found
        reservations.take(claims[task], *found)
    return starts, members
