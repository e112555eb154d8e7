"""Lower bounds on the cycles of a block, which hold for every scheduler."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from math import ceil
from operator import add
from typing import NamedTuple

from hwsw_explore.ir.graph import Block, Kind, Operation
from hwsw_explore.machine.template import lone, make_template
from hwsw_explore.machine.timing import ISSUE, Timing
from hwsw_explore.schedule.bundle import PRODUCTS
from hwsw_explore.schedule.problem import Problem
from hwsw_explore.schedule.task_graph import TaskGraph, dependence_graph

CRITICAL_PATH = "critical path"
# Each window takes a pass over the block and gives a valid bound, so a huge block gets a sample.
_MOST_WINDOWS = 512


class Bound(NamedTuple):
    """A lower bound, and what sets it: a resource, or the critical path."""

    cycles: int
    cause: str


def machine_bound(block: Block, timing: Timing, may_overlap: bool) -> Bound:
    """The bound for any schedule of `block`, however it bundles products and keeps its state."""
    problem = Problem(dependence_graph(block, timing), timing)
    return loop_bound(problem) if may_overlap else block_bound(problem)


def block_bound(problem: Problem) -> Bound:
    """The critical path, or a resource's work with the cycles that must come before and after."""
    graph, bundles = problem.graph, problem.timing.bundle_size > 1
    bounds = [Bound(max(map(add, graph.heads, graph.tails), default=0), CRITICAL_PATH)]
    for resource, cycles in _busy_cycles(problem).items():
        head, _, tail = graph.loads[resource]
        bounds.append(Bound(cycles if bundles else head + cycles + tail, resource))
    return max(bounds, key=lambda bound: bound.cycles)


def loop_bound(problem: Problem) -> Bound:
    """The minimum initiation interval: the greater of the recurrence and resource bounds."""
    recurrence = max(_recurrence_bound(problem.graph), problem.timing.shortest_block)
    bounds = [Bound(recurrence, CRITICAL_PATH)]
    bounds += [Bound(cycles, resource) for resource, cycles in _busy_cycles(problem).items()]
    return max(bounds, key=lambda bound: bound.cycles)


def work_bound(operations: Mapping[Operation, int], timing: Timing) -> int:
    """The cycles of the busiest resource for so many operations of each kind, none bundled."""
    work: Counter[str] = Counter()
    for kind, count in operations.items():
        for resource, _, length in make_template(timing, lone(kind)).claims:
            work[resource] += count * length
    capacities = timing.capacities()
    return max((ceil(cycles / capacities[name]) for name, cycles in work.items()), default=0)


def window_bound(problem: Problem) -> int:
    """The bound from the work of the multi-cycle units in windows of time, without bundles.

    Take the operations of one pool that can start no sooner than some cycle, and that have some
    number of cycles behind them. Between the two, one of the units must run its share of them.
    """
    starts, remaining = problem.graph.heads, problem.graph.tails
    longest = 0
    for pool in (pool for pool in problem.timing.pools if not pool.combinational):
        jobs = [
            (remaining[task] - offset - length, starts[task] + offset, length)
            for task, claims in enumerate(problem.graph.claims)
            for resource, offset, length in claims
            if resource == pool.name
        ]
        jobs.sort(reverse=True)
        shortest = min((length for *_, length in jobs), default=0)
        releases = sorted({release for _, release, _ in jobs})
        for first in releases[:: 1 + len(releases) // _MOST_WINDOWS]:
            behind = [after for after, release, _ in jobs if release >= first]
            for turns, after in enumerate(behind[:: pool.count], 1):
                longest = max(longest, first + turns * shortest + after)
    return longest


def _busy_cycles(problem: Problem) -> dict[str, int]:
    """For each resource, the cycles for which its busiest member is held at least."""
    graph, timing = problem.graph, problem.timing
    work: Mapping[str, float] = {resource: load.cycles for resource, load in graph.loads.items()}
    if timing.bundle_size > 1:
        work = _work_in_full_bundles(graph, timing)
    capacities = timing.capacities()
    return {name: ceil(round(cycles / capacities[name], 6)) for name, cycles in work.items()}


def _work_in_full_bundles(graph: TaskGraph, timing: Timing) -> dict[str, float]:
    """Each resource's work if all products are in the best bundle: a full one that shares reads."""
    size = timing.bundle_size
    share = make_template(timing, ((Kind.MUL, (0, 1)),) * size).length / size
    work: dict[str, float] = defaultdict(float)
    for _, template in graph.tasks:
        if template.parts[0].kind.core in PRODUCTS:
            work[ISSUE] += len(template.parts) * share
        else:
            for resource, _, length in template.claims:
                work[resource] += length
    return work


@lru_cache(maxsize=16)
def _recurrence_bound(graph: TaskGraph) -> int:
    """The least initiation interval that the loop-carried dependences allow."""
    carried, order = graph.carried_edges, graph.order

    def settles(interval: int) -> bool:
        starts = [0] * len(order)
        for _ in range(len(graph.block.outputs) + 2):
            before_round = list(starts)
            for task in order:
                for after, lag in graph.successors[task]:
                    starts[after] = max(starts[after], starts[task] + lag)
            for before, after, lag in carried:
                starts[after] = max(starts[after], starts[before] + lag - interval)
            if starts == before_round:
                return True
        return False

    low, high = 1, max(graph.tails, default=1)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if settles(middle) else (middle + 1, high)
    return low
