"""Lower bounds on the cycles of a block, whatever the scheduler, and what sets them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import ceil
from typing import NamedTuple

from hwsw_explore.ir.graph import Block, Kind, Operation
from hwsw_explore.machine.template import Claim, Template, lone, make_template
from hwsw_explore.machine.timing import ISSUE, Timing
from hwsw_explore.schedule.bundle import PRODUCTS
from hwsw_explore.schedule.placing import by_priority, heads, tails
from hwsw_explore.schedule.problem import Problem, dataflow_problem

CRITICAL_PATH = "critical path"
# Each window takes a pass over the block and gives a valid bound, so a huge block gets a sample.
_MOST_WINDOWS = 512


class Bound(NamedTuple):
    cycles: int
    cause: str


def machine_bound(block: Block, timing: Timing, may_overlap: bool) -> Bound:
    """The bound for any schedule of `block`, however it bundles products and keeps its state."""
    problem = dataflow_problem(block, timing, [(index,) for index in range(len(block.ops))])
    return loop_bound(problem) if may_overlap else block_bound(problem)


def block_bound(problem: Problem) -> Bound:
    """The longest path, or the work of a resource with what must come before and after it."""
    starts, remaining = heads(problem), tails(problem)
    longest = max(map(sum, zip(starts, remaining, strict=True)), default=0)
    bounds = [Bound(longest, CRITICAL_PATH)]
    for resource, (cycles, claims) in _loads(problem).items():
        before = min(starts[task] + claim.offset for task, claim in claims)
        after = min(remaining[task] - claim.offset - claim.length for task, claim in claims)
        bounds.append(Bound(cycles if _can_bundle(problem) else before + cycles + after, resource))
    return max(bounds, key=lambda bound: bound.cycles)


def loop_bound(problem: Problem) -> Bound:
    """The least interval between overlapping iterations."""
    bounds = [Bound(_recurrence(problem), CRITICAL_PATH)]
    bounds += [Bound(cycles, resource) for resource, (cycles, _) in _loads(problem).items()]
    return max(bounds, key=lambda bound: bound.cycles)


def work_bound(operations: Mapping[Operation, int], timing: Timing) -> int:
    """The cycles of the busiest resource for so many operations of each kind, none bundled."""
    work = _work((make_template(timing, lone(kind)), count) for kind, count in operations.items())
    capacities = timing.capacities()
    return max((ceil(cycles / capacities[name]) for name, cycles in work.items()), default=0)


def window_bound(problem: Problem) -> int:
    """A sharper bound from the slow units, for a block without bundles.

    Take the operations of one pool that can start no sooner than some cycle, and that have some
    number of cycles behind them. Between the two, one of the units must run its share of them.
    """
    starts, remaining = heads(problem), tails(problem)
    longest = 0
    for pool in (pool for pool in problem.timing.pools if not pool.combinational):
        jobs = [
            (remaining[task] - offset - length, starts[task] + offset, length)
            for task, (_, template) in enumerate(problem.tasks)
            for resource, offset, length in template.claims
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


def members_needed(problem: Problem, cycles: int) -> dict[str, int]:
    """The fewest members of each resource that can do its work in so many cycles."""
    work = _work((task.template, 1) for task in problem.tasks)
    return {resource: ceil(total / cycles) for resource, total in work.items()}


def _work(templates: Iterable[tuple[Template, int]]) -> Counter[str]:
    work: Counter[str] = Counter()
    for template, count in templates:
        for claim in template.claims:
            work[claim.resource] += count * claim.length
    return work


def _can_bundle(problem: Problem) -> bool:
    return problem.timing.bundle_size > 1


def _loads(problem: Problem) -> dict[str, tuple[int, list[tuple[int, Claim]]]]:
    """For each resource, the cycles for which each member is busy at least, and the claims."""
    work: dict[str, float] = defaultdict(float)
    claims: dict[str, list[tuple[int, Claim]]] = defaultdict(list)
    for index, (_, template) in enumerate(problem.tasks):
        bundles = _can_bundle(problem) and template.parts[0].kind.core in PRODUCTS
        for claim in template.claims:
            claims[claim.resource].append((index, claim))
            if not bundles:
                work[claim.resource] += claim.length
        if bundles:
            work[ISSUE] += len(template.parts) * _least_share(problem.timing)
    capacities = problem.timing.capacities()
    return {
        resource: (ceil(round(cycles / capacities[resource], 6)), claims[resource])
        for resource, cycles in work.items()
    }


def _least_share(timing: Timing) -> float:
    """A product's share of the issue slot in the best bundle: a full one that shares all reads."""
    size = timing.bundle_size
    return make_template(timing, ((Kind.MUL, (0, 1)),) * size).length / size


def _recurrence(problem: Problem) -> int:
    """The least interval at which no chain of iterations waits for itself."""
    carried = problem.carried_edges()
    order = by_priority(problem.successors, range(len(problem.tasks)))

    def settles(interval: int) -> bool:
        starts = [0] * len(order)
        for _ in range(len(problem.block.outputs) + 2):
            before_round = list(starts)
            for task in order:
                for after, lag in problem.successors[task]:
                    starts[after] = max(starts[after], starts[task] + lag)
            for before, after, lag in carried:
                starts[after] = max(starts[after], starts[before] + lag - interval)
            if starts == before_round:
                return True
        return False

    low, high = 1, max(tails(problem), default=1)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if settles(middle) else (middle + 1, high)
    return low
