"""Bus masters: the host's side of each bus protocol, on a simulated coprocessor."""

from abc import ABC, abstractmethod

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.errors import CheckError
from hwsw_explore.rtl.bus import FIRST_CHUNK_BIT, STROBE_BIT, WRITE_BIT
from hwsw_explore.sim.base import Simulator

_STROBE, _WRITE, _FIRST_CHUNK = 1 << STROBE_BIT, 1 << WRITE_BIT, 1 << FIRST_CHUNK_BIT


class BusMaster(ABC):
    """A master that reads and writes whole windows of the address map, a bus word at a time.

    It gives up on a slave that inserts more than `patience` wait states.
    """

    def __init__(self, design: Coprocessor, simulator: Simulator, patience: int) -> None:
        self.simulator, self.patience = simulator, patience
        self.bus, address_map = design.machine.bus, design.address_map
        self.chunk_bits = address_map.chunk_bits
        self._mask = (1 << self.bus.width) - 1
        self._windows = {
            window.name: (number, range(0, window.bits, self.bus.width))
            for number, window in enumerate(address_map.windows)
        }

    @abstractmethod
    def write(self, window: str, value: int) -> None: ...

    @abstractmethod
    def read(self, window: str) -> int: ...


class ApbMaster(BusMaster):
    """An AMBA APB master: a setup phase, then an access phase that lasts until PREADY."""

    def write(self, window: str, value: int) -> None:
        (number, shifts), mask = self._windows[window], self._mask
        for chunk, shift in enumerate(shifts):
            self.transfer(number, chunk, 1, value >> shift & mask)

    def read(self, window: str) -> int:
        number, shifts = self._windows[window]
        return sum(self.transfer(number, at, 0, 0) << shift for at, shift in enumerate(shifts))

    def transfer(self, window: int, chunk: int, writing: int, data: int) -> int:
        """Simulate one transfer, and return what the slave offers as read data."""
        simulator = self.simulator
        simulator.drive(
            PSEL=1, PADDR=window << self.chunk_bits | chunk, PWRITE=writing, PWDATA=data
        )
        simulator.step()
        simulator.drive(PENABLE=1)
        if not simulator.run_until("PREADY", self.patience):
            raise CheckError(f"the coprocessor did not answer within {self.patience} cycles")
        simulator.drive(PSEL=0, PENABLE=0)
        return simulator.read("PRDATA")


class PortsMaster(BusMaster):
    """A master on a microcontroller's I/O ports. Each transfer toggles a strobe bit.

    A run can take a million transfers, so the loops drive only the ports that change.
    """

    _strobe = 0

    def write(self, window: str, value: int) -> None:
        (number, shifts), mask, cycles = self._windows[window], self._mask, self.bus.cycles
        drive, step = self.simulator.drive, self.simulator.step
        drive(address=number)
        instruction = self._strobe | _WRITE | _FIRST_CHUNK
        for shift in shifts:
            instruction ^= _STROBE
            drive(instruction=instruction, data_in=value >> shift & mask)
            step(cycles)
            instruction &= ~_FIRST_CHUNK
        self._strobe = instruction & _STROBE

    def read(self, window: str) -> int:
        (number, shifts), cycles = self._windows[window], self.bus.cycles
        drive, step, read = self.simulator.drive, self.simulator.step, self.simulator.read
        drive(address=number)
        value, instruction = 0, self._strobe | _FIRST_CHUNK
        for shift in shifts:
            instruction ^= _STROBE
            drive(instruction=instruction)
            step(cycles)
            value |= read("data_out") << shift
            instruction &= _STROBE
        self._strobe = instruction
        return value


MASTERS: dict[str, type[BusMaster]] = {"apb": ApbMaster, "ports": PortsMaster}
