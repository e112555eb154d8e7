"""Traces: runs of one core through its ports, one after the other, and their toggles."""

from contextlib import suppress
from random import Random
from typing import NamedTuple

from hwsw_explore.errors import CheckError, ExceptionalInputError
from hwsw_explore.evaluation.build import Build
from hwsw_explore.evaluation.inputs import affine_form, choose_point, expected_answer, interpret
from hwsw_explore.host.driver import drive
from hwsw_explore.netlist.tags import TaggedBlock
from hwsw_explore.rtl.top import DONE
from hwsw_explore.sidechannel.phases import loop_cycles
from hwsw_explore.sim.toggles import Toggles, ToggleSimulator


class PowerTrace(NamedTuple):
    """The toggles from the host's first transfer to its last, and the rows of the scalar loop."""

    toggles: Toggles
    loop: range


class _TriggeredSimulator(ToggleSimulator):
    """A simulator that notes the cycle in which the host begins to wait for the core."""

    trigger = 0

    def run_until(self, output: str, limit: int) -> bool:
        if output == DONE:
            self.trigger = self.cycle
        return super().run_until(output, limit)


class Oscilloscope:
    """A core that is never reset, and a host that gives it one secret after another."""

    def __init__(self, built: Build, block: TaggedBlock, traces: int, rng: Random) -> None:
        self.built, self.rng = built, rng
        self.point = choose_point(built, None)
        cycles = built.system.run_cycles(built.method.slowest_digits())
        self.simulator = _TriggeredSimulator(block, traces * cycles)
        self.checked = 0

    def random_secret(self) -> int:
        """A scalar that the design accepts, from 1 to below the order if that is known."""
        limit = 1 << self.built.method.scalar_bits
        return 1 + self.rng.getrandbits(limit.bit_length() + 64) % (
            min(limit, self.built.resolved.curve.order or limit) - 1
        )

    def trace(self, secret: int, check: bool) -> PowerTrace:
        """Run once. The toggles hold until the next run.

        Raises:
            CheckError: If the core is not on time, or its answer is to be checked and is wrong.
        """
        built, simulator, begun = self.built, self.simulator, self.simulator.cycle
        job = built.job(secret, self.point)
        outcome = drive(built.system, built.resolved.profile, job, simulator)
        if not outcome.on_time:
            raise CheckError("the coprocessor did not finish in the scheduled cycle")
        if check:
            with suppress(ExceptionalInputError):
                interpret(built, secret, self.point)
                answer = affine_form(built, outcome.outputs, self.point)
                if outcome.causes or answer != expected_answer(built, secret, self.point):
                    raise CheckError("the simulation's answer differs from the group law's")
                self.checked += 1
        loop, start = loop_cycles(built.system, job.digits), simulator.trigger - begun
        return PowerTrace(simulator.take_toggles(), range(start + loop.start, start + loop.stop))
