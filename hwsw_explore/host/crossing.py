"""The clock-domain crossing between a host and a core that has a clock of its own.

The core has one clock, and its bus slave runs on it. The crossing is the user's to supply.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from hwsw_explore.machine.machine import Bus
from hwsw_explore.rtl.buses.registry import BUSES

#: A time in cycles of the core's clock. A host on another clock spends parts of them.
Cycles = int | Fraction
#: The flip-flops of a synchroniser.
SYNCHRONISER = 2
# This keeps the ratio of two clocks within a part in a million, and a testbench within 64 bits.
_RATIO_DENOMINATOR = 10**6


@dataclass(frozen=True)
class Crossing:
    """The host's clock beside the core's. `period` is one cycle of the host, in the core's cycles.

    Equal clocks are one clock, and nothing stands between the host and the core.

    >>> crossing = Crossing.between(host_mhz=25, core_mhz=100)
    >>> crossing.host_cycles(11), crossing.transfer(Bus("apb", 32, 4))
    (3, 5)
    """

    period: Cycles = 1

    @classmethod
    def between(cls, host_mhz: float, core_mhz: float) -> "Crossing":
        slow, fast = sorted(map(Fraction, (host_mhz, core_mhz)))
        ratio = (fast / slow).limit_denominator(_RATIO_DENOMINATOR)
        return cls(ratio if core_mhz > host_mhz else 1 / ratio)

    @property
    def is_direct(self) -> bool:
        return self.period == 1

    def host_cycles(self, core_cycles: Cycles) -> int:
        """The fewest cycles of the host that last as long."""
        return ceil(Fraction(core_cycles) / self.period)

    def transfer(self, bus: Bus) -> int:
        """The host's cycles for one transfer, in the worst phase of the two clocks."""
        if self.is_direct:
            return bus.cycles
        cycles = self.host_cycles(SYNCHRONISER + bus.cycles)
        if BUSES[bus.kind].is_mapped:  # a cycle to post the request, and the answer's way back
            cycles += 1 + SYNCHRONISER
        return max(bus.cycles, cycles)

    def assumption(self, bus: Bus) -> str:
        """What the user must put between the host and the core, in words."""
        if self.is_direct:
            return "The host and the core share one clock, so nothing stands between them."
        if BUSES[bus.kind].is_mapped:
            return (
                "The core's bus runs on the core's clock, behind a bridge that you supply. The"
                " times assume one that takes a request in one cycle of the host, passes it and its"
                f" answer through {SYNCHRONISER} flip-flops each, and does not buffer writes:"
                f" {self.transfer(bus)} cycles of the host for each transfer. `irq` needs a"
                " synchroniser too."
            )
        return (
            f"You supply a synchroniser of {SYNCHRONISER} flip-flops for the strobe, on the core's"
            " clock, and one for `irq` on the host's. The other ports need none: the driver holds"
            f" them for {self.transfer(bus)} cycles of the host, and only then reads `data_out`."
        )


#: A host on the core's own clock.
DIRECT = Crossing()
