"""Host profiles: the cycles that a processor spends on each step of its program."""

from dataclasses import dataclass

from hwsw_explore.algebra.field import Field
from hwsw_explore.compile.host_program import Action
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.machine.machine import Bus


@dataclass(frozen=True)
class Profile:
    """`bus` and `clock_mhz` are the defaults of a design with this host."""

    name: str
    clock_mhz: float | None
    bus: Bus

    def cycles(self, action: Action, system: System, field: Field) -> int:
        """The host's own cycles for an action: the bus's and the coprocessor's come on top."""
        return 0

    def digit_cycles(self, system: System) -> int:
        """The cycles of one round of the scalar loop, its steps aside."""
        return 0


NO_HOST = Profile("none", None, Bus("apb", 32, 2))


def profile_names() -> tuple[str, ...]:
    return ("none",)


def load_profile(name_or_path: str) -> Profile:
    return NO_HOST
