"""What every scheduler offers."""

from abc import ABC, abstractmethod

from hwsw_explore.schedule.problem import Placement, Problem


class Scheduler(ABC):
    #: Whether the formula's own operations and time steps must reach the scheduler unchanged.
    as_written = False

    def constrain(self, problem: Problem) -> Problem:
        """The problem with any demands of the scheduler's own."""
        return problem

    @abstractmethod
    def place(self, problem: Problem) -> Placement:
        """A placement that ends with nothing in flight."""

    @abstractmethod
    def overlap(self, problem: Problem, plain: Placement) -> Placement | None:
        """A placement of a loop's only block that repeats sooner than `plain`, if one is found."""
