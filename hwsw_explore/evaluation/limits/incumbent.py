"""The incumbent of a branch-and-bound search: the fastest system found so far."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.host_program import Action, Command, RepeatSteps, Wait, actions
from hwsw_explore.compile.partitions.base import CompileRequest, System
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.host.profile import Profile
from hwsw_explore.host.timeline import action_timeline, timeline
from hwsw_explore.ir.flow import Digit
from hwsw_explore.ir.graph import Block
from hwsw_explore.machine.machine import Machine
from hwsw_explore.schedule.program import SCHEDULERS, SchedulingJob, in_place

#: A machine is kept unless it is so many percent slower than another. The slack prunes the search.
TOLERANCE_PERCENT = 1
#: A search ends once it has scheduled so many operations, which takes a few seconds. Cached ones
#: count too, so that the result does not depend on what came before.
WORK_LIMIT = 20_000


class Incumbent:
    """The `best` system so far, measured by a run of `digits`, and the work spent on the search.

    Another replaces it if it takes fewer cycles than `to_beat`.
    """

    def __init__(
        self,
        request: CompileRequest,
        asked: System,
        partition: Callable[[CompileRequest], System],
        profile: Profile,
        digits: Sequence[Digit],
    ) -> None:
        self.request, self.asked, self.profile = request, asked, profile
        self._partition, self._digits = partition, digits
        self.best = request, asked
        self.to_beat = _clearly_fewer(self._cycles(asked))
        self.work = 0
        #: How often each block runs.
        self.runs = asked.schedule.program.runs(digits)

    @property
    def exhausted(self) -> bool:
        return self.work >= WORK_LIMIT

    def charge(self, *scheduled: Block) -> None:
        """Count the scheduling of these blocks towards the limit on work."""
        self.work += sum(len(block.ops) for block in scheduled)

    def jobs(self, machine: Machine, scheduler: str | None = None) -> list[SchedulingJob]:
        """The scheduling that compiling would do for a machine: a job for each lowering."""
        chosen, overlap = SCHEDULERS[scheduler or self.request.scheduler], not self.asked.host.flow
        lowerings = replace(self.request, machine=machine).lowerings()
        return [
            SchedulingJob(in_place(each), machine.timing, chosen, overlap) for each in lowerings
        ]

    def challenge(self, machine: Machine) -> System | None:
        """Compile for a machine, and keep it if it wins. None if it cannot run the program."""
        request = replace(self.request, machine=machine)
        limit = request.max_registers
        self.charge(*request.lowerings()[0].blocks)
        try:
            # A failing compilation would go on to look for a limit that works, which is slow.
            if limit and not any(job.allocate_all(limit) for job in self.jobs(machine)):
                return None
            system = self._partition(request)
            cycles = self._cycles(system)
        except InfeasibleError:
            return None
        if cycles < self.to_beat:
            self.best, self.to_beat = (request, system), _clearly_fewer(cycles)
        return system

    def price(self, action: Action, system: System) -> int:
        """The cycles of host, bus and datapath for one action."""
        field = self.request.machine.field
        return action_timeline(system, self.profile, field, action, self._digits).total

    def block_cycles(self, cycles: int) -> int:
        """What a block of so many cycles costs: a host that starts it may wait a little longer."""
        if not cycles or not self.asked.host.flow:
            return cycles
        assert self.asked.coprocessor is not None
        return self.price(Wait(cycles + self.asked.coprocessor.run_latency), self.asked)

    @cached_property
    def overhead(self) -> int:
        """The cycles that are the same on every machine, such as those of sending the point."""
        repeats = sum(
            runs * step.count
            for steps, runs in self.asked.host.runs(self._digits)
            for step in steps
            if isinstance(step, RepeatSteps)
        )
        return self.overhead_of(self.asked) - repeats * self.profile.costs.repeat.at()

    def overhead_of(self, system: System) -> int:
        """The cycles in which the host neither writes an instruction nor waits for the core."""
        spent = sum(
            runs * times * self.price(action, system)
            for steps, runs in system.host.runs(self._digits)
            for action, times in Counter(filter(_runs_instructions, actions(steps, 0))).items()
        )
        return self._cycles(system) - spent

    def _cycles(self, system: System) -> int:
        return timeline(system, self.profile, self.request.machine.field, self._digits).total


def _clearly_fewer(cycles: int) -> int:
    return -(-100 * cycles // (100 + TOLERANCE_PERCENT))


def _runs_instructions(action: Action) -> bool:
    if isinstance(action, Command):
        return action.window in (names.COMMAND, names.BUNDLED)
    return isinstance(action, Wait)
