"""The master's side of each bus, on a simulated coprocessor."""

from abc import ABC, abstractmethod

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.errors import CheckError
from hwsw_explore.rtl.bus import FIRST_CHUNK_BIT, STROBE_BIT, WRITE_BIT
from hwsw_explore.sim.base import Simulator


class Master(ABC):
    """Moves whole windows. It gives up on a slave that waits for more than `patience` cycles."""

    def __init__(self, design: Coprocessor, simulator: Simulator, patience: int) -> None:
        self.simulator, self.patience = simulator, patience
        self.bus, address_map = design.machine.bus, design.address_map
        self.chunk_bits = address_map.chunk_bits
        self._windows = {
            window.name: (number, range(address_map.chunks(window.name)))
            for number, window in enumerate(address_map.windows)
        }

    def write(self, window: str, value: int) -> None:
        (number, chunks), width = self._windows[window], self.bus.width
        for chunk in chunks:
            self.transfer(number, chunk, 1, value >> chunk * width & (1 << width) - 1)

    def read(self, window: str) -> int:
        number, chunks = self._windows[window]
        return sum(self.transfer(number, chunk, 0, 0) << chunk * self.bus.width for chunk in chunks)

    @abstractmethod
    def transfer(self, window: int, chunk: int, writing: int, data: int) -> int:
        """Simulate one transfer, and return what the slave offers as read data."""


class ApbMaster(Master):
    def transfer(self, window: int, chunk: int, writing: int, data: int) -> int:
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


class PortsMaster(Master):
    _strobe = 0

    def transfer(self, window: int, chunk: int, writing: int, data: int) -> int:
        self._strobe ^= 1 << STROBE_BIT
        instruction = self._strobe | writing << WRITE_BIT | (chunk == 0) << FIRST_CHUNK_BIT
        self.simulator.drive(instruction=instruction, address=window, data_in=data)
        self.simulator.step(self.bus.cycles)
        return 0 if writing else self.simulator.read("data_out")


MASTERS: dict[str, type[Master]] = {"apb": ApbMaster, "ports": PortsMaster}
