"""Where a multiplication's cycles go, worked out from the host's program without simulating."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

from hwsw_explore.algebra.field import Field
from hwsw_explore.compile.host_program import Action, Steps, Wait, actions
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.crossing import Cycles
from hwsw_explore.host.profile import Profile, windows_of
from hwsw_explore.ir.flow import Digit, per_scalar, visits


class Timeline(NamedTuple):
    """The core's cycles by where they are spent. `bus` includes the instructions that move words.

    With two clocks `host` and `bus` are exact fractions, and the properties round them.
    """

    host: Cycles = 0
    bus: Cycles = 0
    datapath: int = 0

    @property
    def total(self) -> int:
        return ceil(sum(self))

    @property
    def bus_cycles(self) -> int:
        return floor(self.bus)

    @property
    def host_cycles(self) -> int:
        return self.total - self.bus_cycles - self.datapath

    def plus(self, other: "Timeline", times: int) -> "Timeline":
        host, bus, datapath = other
        return Timeline(
            self.host + times * host, self.bus + times * bus, self.datapath + times * datapath
        )


def timeline(system: System, profile: Profile, field: Field, digits: Sequence[Digit]) -> Timeline:
    """The cycles of one scalar multiplication with these digits."""
    spent = Timeline(profile.entry_cycles(system, digits) + flow_cycles(system, profile, digits))
    for steps, times in system.host.runs(digits):
        spent = spent.plus(steps_timeline(system, profile, field, steps, digits), times)
    return spent


def flow_cycles(system: System, profile: Profile, digits: Sequence[Digit]) -> Cycles:
    """The host's cycles between its blocks: for digits, counted loops and calls."""
    if not (system.host.flow and digits):
        return 0
    nodes = visits(system.host.flow, digits).items()
    own = sum(times * profile.node_cycles(node) for node, times in nodes)
    return own + sum(len(each) - 1 for each in per_scalar(digits)) * profile.digit_cycles(system)


def steps_timeline(
    system: System, profile: Profile, field: Field, steps: Steps, digits: Sequence[Digit] = ()
) -> Timeline:
    """The cycles of one pass through a block of the host's program."""
    spent = Timeline(profile.control_cycles(steps, system))
    for action, times in Counter(actions(steps, 0)).items():
        spent = spent.plus(action_timeline(system, profile, field, action, digits), times)
    return spent


def action_timeline(
    system: System, profile: Profile, field: Field, action: Action, digits: Sequence[Digit] = ()
) -> Timeline:
    """The cycles of one action."""
    own = profile.cycles(action, system, field)
    if windows := windows_of(action):
        assert system.coprocessor is not None
        transfers = sum(map(system.coprocessor.address_map.chunks, windows))
        return Timeline(bus=own + transfers * system.coprocessor.machine.bus.cycles)
    if isinstance(action, Wait):
        return Timeline(host=own, datapath=action.cycles or system.run_cycles(digits))
    return Timeline(host=own)
