"""Where the C keeps the host's cells: constant tables in ROM, and all others in `element`."""

from bisect import bisect_left

from hwsw_explore.compile.host_program import Fetch
from hwsw_explore.compile.partitions.base import System


class Memory:
    """The cells in `rom` are the rows of the array `tables`. The others close up in `element`."""

    def __init__(self, system: System) -> None:
        host, entries = system.host, system.schedule.program.entries
        firsts = {each.first for each in host.actions() if isinstance(each, Fetch)}
        constant = firsts & dict(host.constants).keys()
        self.rom = sorted(first + entry for first in constant for entry in range(entries))
        self.elements = host.cells - len(self.rom)

    def index(self, cell: int) -> int:
        """The cell's place in its array."""
        below = bisect_left(self.rom, cell)
        return below if cell in self.rom else cell - below
