"""Modulo scheduling: placing a loop's only block so that two iterations overlap."""

from collections.abc import Sequence
from operator import add

from hwsw_explore.schedule.problem import Placement, Problem
from hwsw_explore.schedule.reservations import ReservationTable
from hwsw_explore.schedule.task_graph import TaskGraph

#: How often a block is placed, each time with the release times that the last placement implies.
TRIALS = 3


def place_overlapped(
    problem: Problem, order: Sequence[int], interval: int, eager: bool = False
) -> Placement | None:
    """A placement with this initiation interval, if the topological `order` leads to one.

    With `eager`, the task that can start first goes first, and `order` only breaks ties.
    """
    graph = problem.graph
    release = [graph.earliest] * len(graph.tasks)
    for _ in range(TRIALS):
        table = ReservationTable(problem.timing.capacities(), interval)
        placement = _place(graph, table, order, interval, release, eager)
        problem.record_usage(table.usage)
        if placement is None:
            return None
        starts = placement.starts
        needed = [
            (after, starts[before] + lag - interval) for before, after, lag in graph.carried_edges
        ]
        if all(starts[task] >= cycle for task, cycle in needed):
            return placement if _fits_controller(graph, placement) else None
        for task, cycle in needed:
            release[task] = max(release[task], cycle)
    return None


def _place(
    graph: TaskGraph,
    table: ReservationTable,
    order: Sequence[int],
    interval: int,
    release: list[int],
    eager: bool,
) -> Placement | None:
    starts = list(release)  # for a task that is not placed yet, the earliest start so far
    members: list[tuple[int, ...]] = [()] * len(starts)
    waiting = list(map(len, graph.predecessors))
    left = list(order)
    while left:
        ready = [task for task in left if not waiting[task]] if eager else left[:1]
        fits = [(table.find(graph.claims[task], starts[task]), task) for task in ready]
        found = [(fit, task) for fit, task in fits if fit is not None]
        if len(found) < len(fits):
            return None
        (start, chosen), task = min(found, key=lambda pair: pair[0][0])
        table.take(graph.claims[task], start, chosen)
        starts[task], members[task] = start, chosen
        left.remove(task)
        for after, lag in graph.successors[task]:
            waiting[after] -= 1
            starts[after] = max(starts[after], start + lag)
    length = max(interval, *map(add, starts, graph.lengths))
    return Placement(tuple(starts), tuple(members), length, interval)


def _fits_controller(graph: TaskGraph, placement: Placement) -> bool:
    """Whether at most two iterations overlap, with one digit and one register for each value."""
    if placement.length > 2 * placement.interval:
        return False
    for index, op in enumerate(graph.block.ops):
        task, part = graph.parts[index]
        start = placement.starts[task]
        if start >= placement.interval and op.reads_digit:
            return False
        for read in graph.dataflow.result_reads[index]:
            user, using = graph.parts[read.op]
            last_read = placement.starts[user] + using.reads[read.operand].last
            if last_read >= start + part.visible + placement.interval:
                return False
    return True
