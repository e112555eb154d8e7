"""The list scheduling pass: tasks are taken in a given order, each as early as it fits."""

from collections import deque
from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import add
from typing import NamedTuple

from hwsw_explore.schedule.problem import Placement, Problem
from hwsw_explore.schedule.reservations import ReservationTable
from hwsw_explore.schedule.task_graph import TaskGraph, topological_order


class _PassResult(NamedTuple):
    """The result of a pass on a machine with these `capacities`, of which it took `usage`."""

    capacities: Mapping[str, int]
    usage: Mapping[str, int]
    starts: tuple[int, ...]
    members: tuple[tuple[int, ...], ...]

    def holds_for(self, capacities: Mapping[str, int]) -> bool:
        """Whether the pass goes the same way there. Members that it left idle do not matter."""
        return all(
            capacities[name] == self.capacities[name]
            or (used < self.capacities[name] and used <= capacities[name])
            for name, used in self.usage.items()
        )


def place_forwards(problem: Problem, order: Sequence[int]) -> Placement:
    """Place the tasks from the block's start, in a topological `order`."""
    _, _, starts, members = _place(problem, tuple(order), backwards=False)
    length = max(map(add, starts, problem.graph.lengths), default=1)
    return Placement(starts, members, length, length)


def place_backwards(problem: Problem, priority: Sequence[int]) -> list[int]:
    """Place the tasks from the block's end. Returns the cycles from each one's start to there."""
    graph = problem.graph
    order = topological_order(graph.predecessors, graph.successors, priority)
    return list(map(add, _place(problem, tuple(order), backwards=True).starts, graph.lengths))


def _place(problem: Problem, order: tuple[int, ...], backwards: bool) -> _PassResult:
    capacities, earlier = problem.timing.capacities(), _results(problem.graph, order, backwards)
    result = next((each for each in earlier if each.holds_for(capacities)), None)
    if result is None:
        earlier.append(result := _run_pass(problem.graph, capacities, order, backwards))
    problem.record_usage(result.usage)
    return result


@lru_cache(maxsize=192)
def _results(graph: TaskGraph, order: tuple[int, ...], backwards: bool) -> deque[_PassResult]:
    """The latest results of a pass, to which `_place` adds. Similar machines repeat many passes."""
    return deque(maxlen=4)


def _run_pass(
    graph: TaskGraph, capacities: Mapping[str, int], order: Sequence[int], backwards: bool
) -> _PassResult:
    claims, predecessors, earliest = graph.claims, graph.predecessors, graph.earliest
    if backwards:
        claims = [task.template.mirrored_claims for task in graph.tasks]
        predecessors, earliest = graph.mirrored_predecessors, 0
    table = ReservationTable(capacities)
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
    return _PassResult(capacities, table.usage, tuple(starts), tuple(members))
