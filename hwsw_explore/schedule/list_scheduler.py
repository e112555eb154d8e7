"""List scheduling by critical path, improved by backward and forward passes."""

from hwsw_explore.schedule.bounds import block_bound, loop_bound, members_needed
from hwsw_explore.schedule.overlap import place_overlapped
from hwsw_explore.schedule.placing import place_backwards, place_forwards, tails
from hwsw_explore.schedule.problem import Placement, Problem
from hwsw_explore.schedule.scheduler import Scheduler


class ListScheduler(Scheduler):
    register_price = 0.005

    def place(self, problem: Problem) -> Placement:
        # The written order comes first because it tends to need the fewest registers.
        best = place_forwards(problem, range(len(problem.tasks)))
        if problem.timing.blocking:
            bound = sum(task.template.length for task in problem.tasks)
        else:
            bound = block_bound(problem).cycles
        if best.length > bound:
            urgent = place_forwards(problem, [-cycles for cycles in tails(problem)])
            candidates = (best, _tighten(problem, urgent, bound), _tighten(problem, best, bound))
            best = min(candidates, key=lambda placement: placement.length)
        return best

    def overlap(self, problem: Problem, plain: Placement) -> list[Placement]:
        orders = (plain.starts, [-cycles for cycles in tails(problem)])
        best: list[Placement] = []
        shortest, longest = loop_bound(problem).cycles, plain.length - 1
        # With fewer units than this, the bisection would start elsewhere.
        for resource, count in members_needed(problem, shortest).items():
            problem.demand[resource] = max(problem.demand[resource], count)
        interval = shortest
        while shortest <= longest:
            attempts = (
                place_overlapped(problem, order, interval, eager)
                for eager in (False, True)
                for order in orders
            )
            if found := list(dict.fromkeys(filter(None, attempts))):
                best, longest = found, interval - 1
            else:
                shortest = interval + 1
            interval = (shortest + longest + 1) // 2
        return best


def _tighten(problem: Problem, placement: Placement, bound: int) -> Placement:
    """Push every task to the end and then back to the start, for as long as that gains."""
    while placement.length > bound:
        latest_first = [
            -start - task.template.length
            for start, task in zip(placement.starts, problem.tasks, strict=True)
        ]
        remaining = place_backwards(problem, latest_first)
        again = place_forwards(problem, [-cycles for cycles in remaining])
        if again.length >= placement.length:
            break
        placement = again
    return placement
