"""Traces: runs of one core through its ports, one after the other, and their toggles."""

from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import NamedTuple

from hwsw_explore.errors import CheckError, ExceptionalInputError
from hwsw_explore.evaluation.arguments import with_random_bits
from hwsw_explore.evaluation.build import Build
from hwsw_explore.evaluation.inputs import choose_point
from hwsw_explore.evaluation.verify import check_outcome
from hwsw_explore.host.driver import drive
from hwsw_explore.netlist.tags import TaggedBlock
from hwsw_explore.rtl.top import DONE
from hwsw_explore.sidechannel.phases import loop_cycles
from hwsw_explore.sim.toggles import Toggles, ToggleSimulator


class Secret(NamedTuple):
    """What a run must not give away. Only signing reads the nonce."""

    key: int
    nonce: int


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
    """A core that is never reset, and a host that gives it one secret after another.

    The public inputs stay the same, and the countermeasures get fresh random bits for each run.
    """

    def __init__(self, built: Build, block: TaggedBlock, traces: int, rng: Random) -> None:
        self.built, self.rng = built, rng
        self.point = choose_point(built, None)
        cycles = built.system.run_cycles(built.slowest_digits())
        self.simulator = _TriggeredSimulator(block, traces * cycles)
        self.checked = 0

    def random_secret(self) -> Secret:
        """Numbers of `scalar_bits` that are not 0, and below the order if that is as long."""
        bits, order = self.built.resolved.design.scalar_bits, self.built.resolved.curve.order
        assert bits is not None
        limit = order if order and order.bit_length() == bits else 1 << bits
        return Secret(*(1 + self.rng.getrandbits(bits + 64) % (limit - 1) for _ in Secret._fields))

    def trace(self, secret: Secret, check: bool) -> PowerTrace:
        """Run once. The toggles hold until the next run.

        Raises:
            CheckError: If the core is not on time, or its answer is to be checked and is wrong.
        """
        resolved, simulator, begun = self.built.resolved, self.simulator, self.simulator.cycle
        arguments = replace(self.built.arguments, nonce=secret.nonce)
        blinding_bits = resolved.design.blinding or 0
        arguments = with_random_bits(arguments, resolved.curve, blinding_bits, self.rng)
        built = replace(self.built, arguments=arguments)
        job = built.job(secret.key, self.point)
        outcome = drive(built.system, resolved.profile, job, simulator)
        if not outcome.on_time:
            raise CheckError("the coprocessor did not finish in the scheduled cycle")
        if check:
            with suppress(ExceptionalInputError):  # the core and the interpreter both refuse it
                check_outcome(built, outcome, secret.key, self.point, {})
            self.checked += 1
        loop, start = loop_cycles(built.system, job.digits), simulator.trigger - begun
        return PowerTrace(simulator.take_toggles(), range(start + loop.start, start + loop.stop))
