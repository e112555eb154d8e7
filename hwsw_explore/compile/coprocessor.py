"""The complete description of one piece of hardware."""

from dataclasses import dataclass

from hwsw_explore.compile.address_map import AddressMap, DigitFormat
from hwsw_explore.compile.datapath import Datapath
from hwsw_explore.compile.microcode import Microcode
from hwsw_explore.machine.machine import Machine
from hwsw_explore.schedule.records import Schedule


@dataclass(frozen=True)
class Coprocessor:
    """A compiled coprocessor: all that its hardware is generated from.

    It has `digits` only if it runs the scalar loop. Its microcode has no words if the host writes
    each instruction.
    """

    machine: Machine
    schedule: Schedule
    datapath: Datapath
    microcode: Microcode
    digits: DigitFormat | None
    address_map: AddressMap

    @property
    def run_latency(self) -> int:
        """The cycles that each run takes beyond its schedule."""
        return self.machine.timing.run_latency(fetches=bool(self.microcode.words))
