"""What the host sees through the bus."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hwsw_explore.ir.program import Digit

STATUS, START, DIGIT_COUNT, DIGITS = "status", "start", "digit_count", "digits"
COMMAND, BUNDLED = "command", "bundled"
UPLOAD_ADDRESS, UPLOAD_WORD, ENTRIES = "upload_address", "upload_word", "entries"

# The status word. One bit for each cause of a guard follows these, and a write clears those.
BUSY_BIT, IDENTITY_BIT, FIRST_GUARD_BIT = 0, 1, 2


class Start(NamedTuple):
    """Which of the microcode's entries to run, and with which select bit."""

    entry: int = 0
    select: int = 0


class Window(NamedTuple):
    """A value that crosses the bus in chunks, the low one first.

    An element's window leads to a `register`. Writing the last chunk of a window that `starts`
    sets the core going.
    """

    name: str
    bits: int
    readable: bool = False
    writable: bool = False
    register: int | None = None
    starts: Start | None = None


@dataclass(frozen=True)
class AddressMap:
    """An address is a window's number, then the chunk's. Addresses count bus words."""

    width: int
    windows: tuple[Window, ...]

    def number(self, name: str) -> int:
        return [window.name for window in self.windows].index(name)

    def window(self, name: str) -> Window:
        return self.windows[self.number(name)]

    def chunks(self, name: str) -> int:
        return -(-self.window(name).bits // self.width)

    @property
    def chunk_bits(self) -> int:
        return max(1, (max(self.chunks(window.name) for window in self.windows) - 1).bit_length())

    @property
    def window_bits(self) -> int:
        return (len(self.windows) - 1).bit_length()

    def address(self, name: str) -> int:
        return self.number(name) << self.chunk_bits


@dataclass(frozen=True)
class DigitFormat:
    """A digit is its row number, then its select bit if the program has a use for one."""

    row_bits: int
    selects: bool
    capacity: int

    @property
    def bits(self) -> int:
        return max(1, self.row_bits + self.selects)

    def pack(self, digits: Sequence[Digit]) -> int:
        """The first digit in the lowest bits."""
        codes = (digit.row | (digit.select & self.selects) << self.row_bits for digit in digits)
        return sum(code << place * self.bits for place, code in enumerate(codes))
