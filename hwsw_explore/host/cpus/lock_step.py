"""Co-simulation of the coprocessor with a CPU simulator."""

from math import floor

from hwsw_explore.compile.address_map import ALWAYS_SERVED
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.errors import CheckError
from hwsw_explore.host.crossing import DIRECT, SYNCHRONISER, Crossing
from hwsw_explore.rtl.buses.ports import STROBE_BIT
from hwsw_explore.rtl.buses.protocol import MappedMaster
from hwsw_explore.rtl.buses.registry import BUSES
from hwsw_explore.rtl.top import IDLE
from hwsw_explore.sim.base import Simulator

_STROBE = 1 << STROBE_BIT


class LockStep:
    """The coprocessor as a CPU simulator's peripheral, kept in step with the CPU's clock.

    Each access names the CPU's cycle, and the block is first simulated up to the time at which
    the access has passed the `crossing`. A run may take `patience` cycles of the core.

    Cycles in which the core is idle and no transfer is under way change nothing, and are skipped.
    `early` tells whether the CPU has asked a working core for a window that a run locks, or has
    used a port before a transfer's `hold_cycles` were over.
    """

    def __init__(
        self, design: Coprocessor, simulator: Simulator, patience: int, crossing: Crossing = DIRECT
    ) -> None:
        bus, layout = design.machine.bus, design.address_map
        self.early = False
        self.hold_cycles = crossing.transfer(bus)
        self._simulator, self._patience = simulator, patience
        self._master = BUSES[bus.kind].master(design, simulator)
        self._served = {layout.number(name) for name in ALWAYS_SERVED}
        self._window_size = BUSES[bus.kind].stride(bus.width) << layout.chunk_bits
        self._data_mask = (1 << bus.width) - 1
        self._period = crossing.period
        # A bridge spends a cycle of the host on a request, and then come the core's flip-flops.
        self._posting, self._synchronising = (0, 0) if crossing.is_direct else (1, SYNCHRONISER)
        # A transfer's cycles, and one more in which a core that it started shows as busy.
        self._settling = bus.cycles + 1
        self._now = self._unsettled = self._strobe = self._started = self._held_until = 0
        self._busy = False

    def transfer(self, cycle: int, address: int, writing: int, data: int) -> tuple[int, int]:
        """Make one transfer on a memory-mapped bus. Returns the data read, and the CPU's cycles."""
        assert isinstance(self._master, MappedMaster)
        self._advance(floor((cycle + self._posting) * self._period) + self._synchronising)
        self.early |= self._busy and address // self._window_size not in self._served
        before = self._simulator.cycle
        data = self._master.transfer(address, writing, data & self._data_mask)
        self._now += self._simulator.cycle - before
        if self._busy:
            self._busy = not self._simulator.read(IDLE)
        self._unsettled = writing
        return data, self.hold_cycles

    def write_ports(self, cycle: int, instruction: int, address: int, data: int) -> None:
        """Drive the CPU's three output ports, as they are after a write to one of them.

        Writes of an address or of data may be left out, unless they come during a transfer.
        """
        self._advance(floor(cycle * self._period) + self._synchronising)
        self.early |= cycle < self._held_until
        if instruction & _STROBE != self._strobe:
            self._strobe ^= _STROBE
            self._held_until = cycle + self.hold_cycles
            self.early |= self._busy and address not in self._served
        self._simulator.drive(instruction=instruction, address=address, data_in=data)
        self._unsettled = self._settling

    def read_port(self, cycle: int) -> int:
        self._advance(floor(cycle * self._period))
        self.early |= cycle < self._held_until
        return self._simulator.read("data_out")

    def _advance(self, cycle: int) -> None:
        """Simulate up to this cycle of the core."""
        simulator = self._simulator
        while (self._unsettled or self._busy) and (gap := cycle - self._now) > 0:
            before = simulator.cycle
            if self._busy:
                self._busy = not simulator.run_until(IDLE, gap)
                if self._now - self._started > self._patience:
                    raise CheckError(f"the core did not finish within {self._patience} cycles")
            else:
                cycles = min(gap, self._unsettled)
                simulator.step(cycles)
                self._unsettled -= cycles
                self._busy = not simulator.read(IDLE)
                self._started = self._now
            self._now += simulator.cycle - before
        self._now = max(self._now, cycle)
