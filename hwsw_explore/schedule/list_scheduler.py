"""List scheduling by critical path, improved by backward and forward passes."""

from hwsw_explore.schedule.bounds import block_bound, loop_bound
from hwsw_explore.schedule.overlap import place_overlapped
from hwsw_explore.schedule.placing import place_backwards, place_forwards
from hwsw_explore.schedule.problem import Placement, Problem
from hwsw_explore.schedule.scheduler import Scheduler


class ListScheduler(Scheduler):
    """The default heuristic. It stops as soon as a placement meets the lower bound."""

    register_price = 0.005

    def place(self, problem: Problem) -> Placement:
        graph = problem.graph
        # The written order comes first because it tends to need the fewest registers.
        best = place_forwards(problem, graph.order)
        bound = sum(graph.lengths) if problem.timing.blocking else block_bound(problem).cycles
        if graph.tasks and best.length > bound:
            urgent = place_forwards(problem, graph.critical_path_order)
            candidates = (best, _justify(problem, urgent, bound), _justify(problem, best, bound))
            best = min(candidates, key=lambda placement: placement.length)
        return best

    def overlap(self, problem: Problem, plain: Placement) -> list[Placement]:
        """The placements at the least initiation interval that a bisection finds."""
        graph = problem.graph
        orders = (graph.order_by(plain.starts), graph.critical_path_order)
        best: list[Placement] = []
        shortest, longest = loop_bound(problem).cycles, plain.length - 1
        # With fewer units than this, the bisection would start elsewhere.
        problem.record_usage(
            {name: -(-load.cycles // shortest) for name, load in graph.loads.items()}
        )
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


def _justify(problem: Problem, placement: Placement, bound: int) -> Placement:
    """Push every task to the end and then back to the start, for as long as that gains."""
    graph = problem.graph
    while placement.length > bound:
        spans = zip(placement.starts, graph.lengths, strict=True)
        remaining = place_backwards(problem, [-start - length for start, length in spans])
        again = place_forwards(problem, graph.order_by([-cycles for cycles in remaining]))
        if again.length >= placement.length:
            break
        placement = again
    return placement
