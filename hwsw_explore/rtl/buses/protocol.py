"""What every bus protocol provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pyrtl import Const, Register, WireVector, select

from hwsw_explore.compile.address_map import STATUS, AddressMap
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.rtl.logic import equals, plus
from hwsw_explore.sim.base import Simulator


class HostAccess(NamedTuple):
    """A bus transfer as the inside of the core sees it, whatever the protocol.

    `write` is high in a write's last cycle. The other wires are steady a cycle before that.
    """

    window: WireVector
    chunk: WireVector
    data: WireVector
    write: WireVector


class Pin(NamedTuple):
    """A port of the core. Its `direction` is "in" or "out"."""

    name: str
    direction: str
    bits: int
    meaning: str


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


@dataclass(frozen=True)
class BusProtocol:
    """All that the package knows about one protocol. Its C is in the templates `bus_NAME`.

    Attributes:
        slave: Builds the slave from the address map, a transfer's cycles, `busy` and the read data.
        ready: The pin with which the slave holds the host back, if it can.
        addresses_chunks: Whether an address names a chunk, or only a window.
        testbench_signals: The Verilog declarations of the master's signals, named as the pins are.
        testbench_task: The Verilog task `transfer`.
        description: Paragraphs for the register map, with `{cycles}` for a transfer's length.
        c_addressing: One sentence on addresses, for the C header.
        verilog_constants, c_constants: What the testbench's task and the C templates refer to.
        firmware_window_bits: The most bits that a CPU's firmware has for a window's number.
    """

    slave: Callable[[AddressMap, int, WireVector, WireVector], HostAccess]
    master: type[BusMaster]
    pins: Callable[[AddressMap], list[Pin]]
    read_data: str
    ready: str | None
    addresses_chunks: bool
    testbench_signals: str
    testbench_task: str
    description: tuple[str, ...]
    c_addressing: str
    verilog_constants: Mapping[str, int] = field(default_factory=dict)
    c_constants: Mapping[str, int] = field(default_factory=dict)
    firmware_window_bits: int = 32


def last_cycle(
    address_map: AddressMap, cycles: int, asked: WireVector, window: WireVector, busy: WireVector
) -> WireVector:
    """High in a transfer's last cycle. While the core is busy, only the status is served."""
    served = asked & (~busy | equals(window, address_map.number(STATUS)))
    age = Register((cycles - 1).bit_length(), "bus_age", reset_value=0)
    # Served to the end, or a master could write to a working core by changing the address late.
    ready = served & equals(age, cycles - 1)
    age.next <<= select(served & ~ready, plus(age, 1), Const(0, len(age)))
    return ready
