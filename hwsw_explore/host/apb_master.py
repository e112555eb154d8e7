"""The master's side of APB transfers, on a simulated coprocessor."""

from hwsw_explore.compile.address_map import AddressMap
from hwsw_explore.errors import CheckError
from hwsw_explore.sim.base import Simulator


class ApbMaster:
    """Moves whole windows. It gives up on a slave that waits for more than `patience` cycles."""

    def __init__(self, simulator: Simulator, address_map: AddressMap, patience: int) -> None:
        self.simulator, self.address_map, self.patience = simulator, address_map, patience

    def write(self, window: str, value: int) -> None:
        width, first = self.address_map.width, self.address_map.address(window)
        for chunk in range(self.address_map.chunks(window)):
            self._transfer(first + chunk, 1, value >> chunk * width & (1 << width) - 1)

    def read(self, window: str) -> int:
        width, first = self.address_map.width, self.address_map.address(window)
        chunks = range(self.address_map.chunks(window))
        return sum(self._transfer(first + chunk, 0, 0) << chunk * width for chunk in chunks)

    def _transfer(self, address: int, writing: int, data: int) -> int:
        simulator = self.simulator
        simulator.drive(PSEL=1, PADDR=address, PWRITE=writing, PWDATA=data)
        simulator.step()
        simulator.drive(PENABLE=1)
        if not simulator.run_until("PREADY", self.patience):
            raise CheckError(f"the coprocessor did not answer within {self.patience} cycles")
        simulator.drive(PSEL=0, PENABLE=0)
        return simulator.read("PRDATA")
