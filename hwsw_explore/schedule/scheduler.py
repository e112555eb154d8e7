"""The interface of a scheduler."""

from abc import ABC, abstractmethod

from hwsw_explore.schedule.problem import Placement, Problem


class Scheduler(ABC):
    """An algorithm that gives the tasks of one block their start cycles, units and ports."""

    #: Whether the formula's own operations and time steps must reach the scheduler unchanged.
    as_written = False
    #: The share of an iteration's cycles that overlap must save for each register that it adds.
    register_price = 0.0
    #: If it is too slow to be tried on many machines, the name of a quick one that ranks them.
    surrogate: str | None = None

    def constrain(self, problem: Problem) -> Problem:
        """The problem with any constraints of the scheduler's own."""
        return problem

    @abstractmethod
    def place(self, problem: Problem) -> Placement:
        """A placement that ends with nothing in flight."""

    @abstractmethod
    def overlap(self, problem: Problem, plain: Placement) -> list[Placement]:
        """Placements of a loop's only block that may repeat sooner than `plain`."""
