"""Shortest schedules by CP-SAT, on the same templates as the list scheduler."""

from collections import defaultdict
from dataclasses import replace
from importlib import import_module
from math import ceil
from typing import Any

from hwsw_explore.errors import DesignError
from hwsw_explore.interrupts import interruptible
from hwsw_explore.machine.timing import ISSUE
from hwsw_explore.schedule.bounds import block_bound, loop_bound
from hwsw_explore.schedule.list_scheduler import ListScheduler
from hwsw_explore.schedule.problem import Placement, Problem
from hwsw_explore.schedule.scheduler import Scheduler

#: In the solver's own unit of work, so that the result does not depend on the machine's speed.
WORK_LIMIT = 0.5


class ExactScheduler(Scheduler):
    """Starts from the list schedule, and keeps it unless the solver finds a shorter one."""

    surrogate = "list"

    def __init__(self) -> None:
        self._start = ListScheduler()

    def place(self, problem: Problem) -> Placement:
        solver = _solver()
        start, bound = self._start.place(problem), block_bound(problem).cycles
        if start.length <= max(bound, 1):
            return replace(start, proven=start.length)
        model = _ConstraintModel(solver, problem, start.length)
        model.share_resources()
        return model.minimise(model.length, start, bound)

    def overlap(self, problem: Problem, plain: Placement) -> list[Placement]:
        start = min([plain, *self._start.overlap(problem, plain)], key=lambda each: each.interval)
        bound = loop_bound(problem).cycles
        if start.interval <= bound:
            return [replace(start, proven=start.interval)]
        model = _ConstraintModel(_solver(), problem, 2 * start.interval)
        return [model.minimise(model.repeat(bound, start.interval), start, bound)]


def _solver() -> Any:
    try:
        # It takes seconds to import, and would turn a Ctrl-C meanwhile into an ImportError.
        return interruptible(lambda: import_module("ortools.sat.python.cp_model"))
    except ImportError:
        raise DesignError(
            "scheduler=exact needs OR-Tools, the extra 'exact': pip install ortools"
        ) from None


class _ConstraintModel:
    """The CP-SAT model of a block, with a variable for each task's start.

    A loop also has variables for its initiation interval and for the member of each claim.
    """

    def __init__(self, cp_model: Any, problem: Problem, horizon: int) -> None:
        self.cp_model, self.model, self.horizon = cp_model, cp_model.CpModel(), horizon
        self.graph = graph = problem.graph
        self.capacities = problem.timing.capacities()
        self.length = self.model.new_int_var(1, horizon, "length")
        self.starts = [
            self.model.new_int_var(head, horizon - tail, f"start{task}")
            for task, (head, tail) in enumerate(zip(graph.heads, graph.tails, strict=True))
        ]
        self.choices: dict[tuple[int, int], list[Any]] = {}
        for start, task in zip(self.starts, graph.tasks, strict=True):
            self.model.add(start + task.template.length <= self.length)
        for before, after, lag in graph.edges:
            self.model.add(self.starts[after] >= self.starts[before] + lag)

    def share_resources(self) -> None:
        held = defaultdict(list)
        for start, task in zip(self.starts, self.graph.tasks, strict=True):
            for resource, offset, length in task.template.claims:
                held[resource].append(
                    self.model.new_fixed_size_interval_var(start + offset, length, "")
                )
        for resource, spans in held.items():
            capacity = self.capacities[resource]
            if capacity == 1:
                self.model.add_no_overlap(spans)
            else:
                self.model.add_cumulative(spans, [1] * len(spans), capacity)

    def repeat(self, shortest: int, longest: int) -> Any:
        """Add a second iteration, and the controller's limits on overlap. Returns the interval."""
        model, graph = self.model, self.graph
        interval = model.new_int_var(shortest, longest, "interval")
        model.add(self.length <= 2 * interval)
        for before, after, lag in graph.carried_edges:
            model.add(self.starts[after] + interval >= self.starts[before] + lag)
        for index, op in enumerate(graph.block.ops):
            start = self.starts[graph.parts[index][0]]
            if op.reads_digit:
                model.add(start < interval)
            for read in graph.dataflow.result_reads[index]:
                user, _, lag = graph.write_after_read(read, index)
                model.add(start + interval >= self.starts[user] + lag)

        held: dict[tuple[str, int], list[Any]] = defaultdict(list)
        for task, (start, (_, template)) in enumerate(zip(self.starts, graph.tasks, strict=True)):
            again = model.new_int_var(0, self.horizon + longest, "")
            model.add(again == start + interval)
            for number, (resource, offset, length) in enumerate(template.claims):
                members = range(self.capacities[resource])
                self.choices[task, number] = [model.new_bool_var("") for _ in members]
                model.add_exactly_one(self.choices[task, number])
                for member, chosen in enumerate(self.choices[task, number]):
                    held[resource, member] += [
                        model.new_optional_fixed_size_interval_var(at + offset, length, chosen, "")
                        for at in (start, again)
                    ]
                if resource == ISSUE:
                    late = model.new_bool_var("")
                    model.add(start >= interval).only_enforce_if(late)
                    model.add(start + length <= interval).only_enforce_if(~late)
        for spans in held.values():
            model.add_no_overlap(spans)
        return interval

    def minimise(self, interval: Any, start: Placement, bound: int) -> Placement:
        self.model.add(interval >= bound)
        self.model.minimize(interval)
        self.model.add_hint(interval, start.interval)
        for variable, cycle in zip(self.starts, start.starts, strict=True):
            self.model.add_hint(variable, cycle)
        for (task, number), choices in self.choices.items():
            for member, chosen in enumerate(choices):
                self.model.add_hint(chosen, member == start.members[task][number])
        solver = self.cp_model.CpSolver()
        solver.parameters.num_workers = 1
        solver.parameters.max_deterministic_time = WORK_LIMIT
        # Its own handler would pass off a cut search as the answer, and leave Ctrl-C fatal.
        solver.parameters.catch_sigint_signal = False
        status = interruptible(lambda: solver.solve(self.model), solver.stop_search)
        solved = status in (self.cp_model.OPTIMAL, self.cp_model.FEASIBLE)
        proven = max(bound, ceil(solver.best_objective_bound - 1e-6)) if solved else bound
        if not solved or solver.value(interval) >= start.interval:
            return replace(start, proven=proven)
        starts = tuple(solver.value(variable) for variable in self.starts)
        ends = [
            at + task.template.length for at, task in zip(starts, self.graph.tasks, strict=True)
        ]
        cycles = solver.value(interval)
        return Placement(starts, self._members(solver, starts), max(*ends, cycles), cycles, proven)

    def _members(self, solver: Any, starts: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
        """The solver's choices, or else the first free member for each claim in time order."""
        claims = [task.template.claims for task in self.graph.tasks]
        chosen = {
            key: [solver.value(each) for each in choices].index(1)
            for key, choices in self.choices.items()
        }
        if not chosen:
            free_from = {name: [0] * n for name, n in self.capacities.items()}
            for first, task, number in sorted(
                (starts[task] + claim.offset, task, number)
                for task, each in enumerate(claims)
                for number, claim in enumerate(each)
            ):
                members = free_from[claims[task][number].resource]
                chosen[task, number] = next(n for n, cycle in enumerate(members) if cycle <= first)
                members[chosen[task, number]] = first + claims[task][number].length
        return tuple(
            tuple(chosen[task, number] for number in range(len(each)))
            for task, each in enumerate(claims)
        )
