"""The list scheduling step: tasks are taken in a given order, each as early as it fits."""

from collections.abc import Sequence
from operator import add

from hwsw_explore.machine.template import Claim
from hwsw_explore.schedule.problem import Placement, Problem
from hwsw_explore.schedule.reservations import ReservationTable
from hwsw_explore.schedule.task_graph import Adjacency, topological_order


def place_forwards(problem: Problem, order: Sequence[int]) -> Placement:
    """Place the tasks from the block's start, in a topological `order`."""
    graph = problem.graph
    starts, members = _place(problem, graph.claims, graph.predecessors, order, graph.earliest)
    length = max(map(add, starts, graph.lengths), default=1)
    return Placement(tuple(starts), tuple(members), length, length)


def place_backwards(problem: Problem, priority: Sequence[int]) -> list[int]:
    """Place the tasks from the block's end. Returns the cycles from each one's start to there."""
    graph = problem.graph
    claims = [task.template.mirrored_claims for task in graph.tasks]
    order = topological_order(graph.predecessors, graph.successors, priority)
    starts, _ = _place(problem, claims, graph.mirrored_predecessors, order, 0)
    return list(map(add, starts, graph.lengths))


def _place(
    problem: Problem,
    claims: Sequence[Sequence[Claim]],
    predecessors: Adjacency,
    order: Sequence[int],
    earliest: int,
) -> tuple[list[int], list[tuple[int, ...]]]:
    table = ReservationTable(problem)
    starts = [0] * len(claims)
    members: list[tuple[int, ...]] = [()] * len(claims)
    for task in order:
        ready = earliest
        for before, lag in predecessors[task]:
            if starts[before] + lag > ready:
                ready = starts[before] + lag
        found = table.find(claims[task], ready)
        assert found is not None
        start, chosen = starts[task], members[task] = found
        table.take(claims[task], start, chosen)
    return starts, members
