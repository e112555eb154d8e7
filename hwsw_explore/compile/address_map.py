"""The coprocessor's address map: what the host can read and write through the bus."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from hwsw_explore.algorithms.recoding.expansion import Expansion
from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.ir.flow import Digit, closing_digits
from hwsw_explore.ir.graph import IDENTITY, INVALID
from hwsw_explore.ir.program import Program
from hwsw_explore.machine.timing import DECODE_STAGES, DELAY_SLOTS, Timing

STATUS, START = "status", "start"
SCALAR, DIGITS, DIGIT_COUNT, BLINDING = "scalar", "digits", "digit_count", "blinding"
COMMAND, BUNDLED, TABLE_ENTRY = "command", "bundled", "table_entry"
UPLOAD_ADDRESS, UPLOAD_WORD, ENTRIES = "upload_address", "upload_word", "entries"
INTERRUPT_ENABLE, INTERRUPT_PENDING = "interrupt_enable", "interrupt_pending"
#: The windows that the host can reach during a run.
ALWAYS_SERVED = (STATUS, INTERRUPT_ENABLE, INTERRUPT_PENDING)

# The status word. One bit for each exceptional case follows these.
BUSY_BIT, IDENTITY_BIT, INVALID_BIT, FIRST_GUARD_BIT = 0, 1, 2, 3


def status_bit(causes: Sequence[str], guard: str) -> int:
    """The bit that a guard sets, in a program with these exceptional cases."""
    reserved = {IDENTITY: IDENTITY_BIT, INVALID: INVALID_BIT}
    return reserved[guard] if guard in reserved else FIRST_GUARD_BIT + causes.index(guard)


def verdict(flags: int, zero: bool) -> int:
    """The status of a finished run, from the guards that fired and whether the scalar is 0.

    An invalid input suppresses the other flags, which could leak bits of the key.
    """
    if flags >> INVALID_BIT & 1:
        return 1 << INVALID_BIT
    return 1 << IDENTITY_BIT if zero else flags >> FIRST_GUARD_BIT << FIRST_GUARD_BIT or flags


class Start(NamedTuple):
    """A start command: the microcode's entry point to run, and the select bit to run it with."""

    entry: int = 0
    select: int = 0


class AddressWindow(NamedTuple):
    """The addresses of one value, which crosses the bus in chunks of a bus word, low one first.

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
    """The windows of a coprocessor on a bus of `width` bits.

    An address here counts bus words. Its high bits are the window's number, and its low bits the
    chunk's. What the pins carry is up to the protocol.

    >>> bus = AddressMap(32, (AddressWindow("status", 3), AddressWindow("x", 163)))
    >>> bus.chunks("x"), bus.address("x")
    (6, 8)
    """

    width: int
    windows: tuple[AddressWindow, ...]

    @classmethod
    def with_interrupt(cls, width: int, windows: Sequence[AddressWindow]) -> "AddressMap":
        """The map of these windows, and after them those of the interrupt."""
        names = (INTERRUPT_ENABLE, INTERRUPT_PENDING)
        return cls(width, (*windows, *(AddressWindow(name, 1, True, True) for name in names)))

    def number(self, name: str) -> int:
        return self._names.index(name)

    @cached_property
    def _names(self) -> list[str]:
        return [window.name for window in self.windows]

    def window(self, name: str) -> AddressWindow:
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
class ScalarFormat:
    """How a system takes scalars: as they are if it has a `recoder`, else as digits.

    No scalar has more than `max_digits`, and with `fixed_length` none has fewer. Otherwise only 0
    has fewer than `min_digits`. The recoder takes what any `expansion` makes of a scalar. Scalars
    that are `computed` come from the program, and not from the caller.
    """

    max_digits: int
    fixed_length: bool = False
    recoder: Recoder | None = None
    min_digits: int = 1
    expansion: Expansion | None = None
    computed: bool = False

    @property
    def bits(self) -> int:
        """The length of a scalar as it is given to the recoder."""
        assert self.recoder is not None
        return self.expansion.bits if self.expansion else self.recoder.bits

    @property
    def random_bits(self) -> int:
        """The length of the random number of a blinding, or 0."""
        return self.expansion.random_bits if self.expansion else 0

    def waiting_cycles(self, timing: Timing) -> int:
        """The cycles for which a core's sequencer waits before it looks for the leading digit.

        With a pipeline, a computed scalar leaves the datapath late, and is needed two words early.
        """
        cycles = self.expansion.length if self.expansion else 0
        cycles += self.computed * timing.control_stages * (DECODE_STAGES + DELAY_SLOTS)
        return cycles + (self.recoder.rewriting_steps if self.recoder else 0)

    @property
    def skips_zeros(self) -> bool:
        """Whether the recoder must first find the leading digit, or whether there is one."""
        return self.recoder is not None and (self.recoder.skips or self.recoder.stride < 0)


@dataclass(frozen=True)
class DigitFormat:
    """The encoding of a recoded scalar: each digit's row, its select bit if used, and its entry.

    If there are `setting_rows`, every scalar but 0 has a digit of one of them. A digit names one of
    so many `entries`, and the loop ends when so many `closing` digits are left.
    """

    row_bits: int
    selects: bool
    scalars: ScalarFormat
    setting_rows: tuple[int, ...] = ()
    entries: int = 1
    closing: int = 1

    @classmethod
    def of(cls, program: Program, scalars: ScalarFormat) -> "DigitFormat":
        return cls(
            row_bits=(len(program.rows) - 1).bit_length(),
            selects=any(block.selects() for block in program.blocks),
            scalars=scalars,
            setting_rows=program.setting_rows(),
            entries=program.entries,
            closing=closing_digits(program.flow),
        )

    @property
    def entry_bits(self) -> int:
        return (self.entries - 1).bit_length()

    @property
    def bits(self) -> int:
        return max(1, self.row_bits + self.selects + self.entry_bits)

    def code(self, digit: Digit) -> int:
        above_row = digit.select & self.selects | digit.entry << self.selects
        return digit.row | above_row << self.row_bits

    def pack(self, digits: Sequence[Digit]) -> int:
        """The digits as one number, with the first in the lowest bits."""
        return sum(self.code(digit) << place * self.bits for place, digit in enumerate(digits))

    def windows(self) -> tuple[AddressWindow, ...]:
        """Where the host writes a scalar."""
        most, recoder = self.scalars.max_digits, self.scalars.recoder
        sizes = {SCALAR: self.scalars.bits} if recoder else {DIGITS: most * self.bits}
        if self.scalars.computed:
            sizes = {}
        if self.scalars.random_bits:
            sizes[BLINDING] = self.scalars.random_bits
        if not recoder and not self.scalars.fixed_length:
            sizes[DIGIT_COUNT] = most.bit_length()
        return tuple(AddressWindow(name, bits, writable=True) for name, bits in sizes.items())

    def contents(self, scalar: int, digits: Sequence[Digit], blinding: int = 0) -> dict[str, int]:
        """What the host writes to each of those windows."""
        values = {SCALAR: scalar, BLINDING: blinding}
        if not self.scalars.recoder:
            values = {DIGITS: self.pack(digits), DIGIT_COUNT: len(digits)}
        return {window.name: values[window.name] for window in self.windows()}
