"""What every bus protocol provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pyrtl import Const, Register, WireVector, select

from hwsw_explore.compile.address_map import ALWAYS_SERVED, AddressMap
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.errors import CheckError
from hwsw_explore.rtl.logic import any_of, equals, plus
from hwsw_explore.sim.base import Simulator


class HostAccess(NamedTuple):
    """A bus transfer as the inside of the core sees it, whatever the protocol.

    `write` is high in a write's last cycle. The other wires are steady a cycle before that.
    A read that is `refused` must give zero. `lost` is high in some cycle of a transfer that the
    host may take for served, and that is not.
    """

    window: WireVector
    chunk: WireVector
    data: WireVector
    write: WireVector
    refused: WireVector
    lost: WireVector


class Pin(NamedTuple):
    """A port of the core. Its `direction` is "in" or "out"."""

    name: str
    direction: str
    bits: int
    meaning: str


class BusMaster(ABC):
    """A master that reads and writes whole windows of the address map, a bus word at a time."""

    def __init__(self, design: Coprocessor, simulator: Simulator) -> None:
        self.simulator = simulator
        self.bus, self.layout = design.machine.bus, design.address_map
        self._mask = (1 << self.bus.width) - 1
        self._windows = {
            window.name: (number, range(0, window.bits, self.bus.width))
            for number, window in enumerate(self.layout.windows)
        }

    @abstractmethod
    def write(self, window: str, value: int) -> None: ...

    @abstractmethod
    def read(self, window: str) -> int: ...


class MappedMaster(BusMaster):
    """A master on a memory-mapped bus, where each chunk has an address of its own."""

    def __init__(self, design: Coprocessor, simulator: Simulator) -> None:
        super().__init__(design, simulator)
        self._stride = self.stride(self.bus.width)
        self._window_size = self._stride << self.layout.chunk_bits

    @staticmethod
    @abstractmethod
    def stride(width: int) -> int:
        """The difference between the addresses of two chunks in a row, on a bus of this width."""

    @abstractmethod
    def transfer(self, address: int, writing: int, data: int) -> int:
        """Simulate one transfer, and return what the slave offers as read data."""

    def write(self, window: str, value: int) -> None:
        number, shifts = self._windows[window]
        first = number * self._window_size
        for chunk, shift in enumerate(shifts):
            self.transfer(first + chunk * self._stride, 1, value >> shift & self._mask)

    def read(self, window: str) -> int:
        number, shifts = self._windows[window]
        first = number * self._window_size
        return sum(
            self.transfer(first + chunk * self._stride, 0, 0) << shift
            for chunk, shift in enumerate(shifts)
        )

    def await_pin(self, pin: str) -> None:
        if not self.simulator.run_until(pin, self.bus.cycles):
            raise CheckError(f"the coprocessor did not raise {pin} within {self.bus.cycles} cycles")


@dataclass(frozen=True)
class BusProtocol:
    """All that the package knows about one protocol.

    Attributes:
        slave: Builds the slave from the address map, a transfer's cycles, `busy` and the read data.
        title: Its name in print, at a given width.
        description: Paragraphs for the register map, with `{title}` and a transfer's `{cycles}`.
        testbench_task: The Verilog task `transfer`.
        handshake: The outputs that the task is shown in `saw_handshake`, the highest bit first.
        verilog_constants, c_constants: What the testbench's task and the C templates refer to.
        widths: The only widths that it has, if it cannot have any.
        fewest_cycles: Those of its shortest transfer.
        firmware_window_bits: The most bits that a CPU's firmware has for a window's number.
    """

    slave: Callable[[AddressMap, int, WireVector, WireVector], HostAccess]
    master: type[BusMaster]
    pins: Callable[[AddressMap], list[Pin]]
    read_data: str
    title: Callable[[int], str]
    description: tuple[str, ...]
    testbench_task: str
    handshake: tuple[str, ...] = ()
    verilog_constants: Mapping[str, int] = field(default_factory=dict)
    c_constants: Mapping[str, int] = field(default_factory=dict)
    widths: tuple[int, ...] = ()
    fewest_cycles: int = 2
    firmware_window_bits: int = 32

    @property
    def is_mapped(self) -> bool:
        """Whether an address names a chunk, and the slave says when a transfer is over."""
        return issubclass(self.master, MappedMaster)

    def stride(self, width: int) -> int:
        """The step from one chunk's address to the next. It is 0 if addresses name only windows."""
        return self.master.stride(width) if issubclass(self.master, MappedMaster) else 0

    def address(self, layout: AddressMap, window: str) -> int:
        """What the address pins carry for a window's first chunk."""
        stride = self.stride(layout.width)
        return layout.address(window) * stride if stride else layout.number(window)

    def addressing(self, width: int) -> str:
        """One sentence on what addresses mean."""
        if not (stride := self.stride(width)):
            return "An address is the number of a window, whose chunks follow one another."
        unit = "bytes" if 8 * stride == width else "bus words, not bytes"
        step = f"{stride} times n" if stride > 1 else "n"
        return f"Addresses count {unit}: chunk n of a window is at its address plus {step}."


def address_bits(layout: AddressMap, stride: int) -> int:
    return layout.window_bits + layout.chunk_bits + stride.bit_length() - 1


def split_address(layout: AddressMap, address: WireVector) -> tuple[WireVector, WireVector]:
    """The window's and the chunk's number. Any lower bits name a byte, and are ignored."""
    window = len(address) - layout.window_bits
    return address[window:], address[window - layout.chunk_bits : window]


def locked(layout: AddressMap, window: WireVector, busy: WireVector) -> WireVector:
    """High if a run keeps the host out of this window."""
    return busy & ~any_of(equals(window, layout.number(name)) for name in ALWAYS_SERVED)


def refusal(is_locked: WireVector, asked: WireVector, ready: WireVector) -> WireVector:
    """High from the first cycle in which a transfer meets a locked window, until it is `ready`.

    Its first cycle counts because a RAM is slow to read, and its last because a master might
    change the address late.
    """
    was_refused = Register(1, "bus_refused", reset_value=0)
    refused = was_refused | is_locked
    was_refused.next <<= asked & ~ready & refused
    return refused


def last_cycle(cycles: int, asked: WireVector) -> WireVector:
    """High in the last cycle of each transfer, while one is `asked` for."""
    age = Register((cycles - 1).bit_length(), "bus_age", reset_value=0)
    ready = asked & equals(age, cycles - 1)
    age.next <<= select(asked & ~ready, plus(age, 1), Const(0, len(age)))
    return ready
