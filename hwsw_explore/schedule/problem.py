"""A scheduler's input and output: a task graph on a machine, and a placement of its tasks."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from hwsw_explore.machine.timing import Timing
from hwsw_explore.schedule.task_graph import TaskGraph


@dataclass(frozen=True)
class Problem:
    """A resource-constrained scheduling problem.

    Placing records in `usage` how many members of each resource any of its trials has taken. A
    machine with only so many gets the same schedule.
    """

    graph: TaskGraph
    timing: Timing
    usage: Counter[str] = field(default_factory=Counter, compare=False)

    def record_usage(self, members: Mapping[str, int]) -> None:
        for resource, count in members.items():
            if count > self.usage.get(resource, 0):
                self.usage[resource] = count


@dataclass(frozen=True)
class Placement:
    """Each task's start, and for each of its claims which unit or port it gets.

    `interval` is the initiation interval, which is `length` unless iterations overlap. A scheduler
    that has shown that no interval can be shorter than `proven` says so.
    """

    starts: tuple[int, ...]
    members: tuple[tuple[int, ...], ...]
    length: int
    interval: int
    proven: int | None = None
