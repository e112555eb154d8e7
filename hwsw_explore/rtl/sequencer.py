"""The sequencer: it holds the current word, counts out its wait, and runs the scalar loop."""

from dataclasses import dataclass

from pyrtl import Const, MemBlock, Register, RomBlock, WireVector, select

from hwsw_explore.compile import address_map as windows
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.word_format import NEXT, REPEAT, WAIT, Key, Next
from hwsw_explore.rtl.host_access import HostAccess
from hwsw_explore.rtl.logic import choose, equals, fit, hold, plus


@dataclass(frozen=True)
class Issue:
    """The current word as the units see it.

    They take their fields when `fire` is high: in the last issue cycle, or without issue cycles
    in their own first. `primed` says that an iteration came before this one.
    """

    fields: dict[Key, WireVector]
    fire: WireVector
    select: WireVector
    primed: WireVector


@dataclass(frozen=True)
class Sequencer:
    issue: Issue
    start: WireVector
    done: WireVector
    identity: WireVector


def fire_cycle(issue_cycles: int) -> int:
    return max(issue_cycles - 1, 0)


def build_sequencer(design: Coprocessor, host: HostAccess, busy: Register) -> Sequencer:
    microcode = design.microcode
    word = Register(microcode.format.bits, "word")
    fields = {key: word[low : low + width] for key, low, width in microcode.format.layout()}
    start = host.writes(windows.START)

    elapsed = Register(len(fields[WAIT]), "elapsed")
    waited = busy & (elapsed == fields[WAIT])
    elapsed.next <<= select(busy & ~waited, plus(elapsed, 1), 0)
    advance = waited
    if REPEAT in fields:
        repeated = Register(len(fields[REPEAT]), "repeated")
        advance = waited & (repeated == fields[REPEAT])
        repeated.next <<= select(busy & ~advance, select(waited, plus(repeated, 1), repeated), 0)
    done = advance & equals(fields[NEXT], Next.END)
    busy.next <<= start | busy & ~done

    loop = _ScalarLoop(design, host, fields[NEXT], start, advance)
    address = Register(microcode.address_bits, "address")
    following = select(busy, select(loop.jumps, loop.target, plus(address, 1)), loop.first)
    _fetch(design, host, word, address, start | advance & ~done, following)

    fire = busy & equals(elapsed, fire_cycle(design.machine.timing.issue_cycles))
    return Sequencer(Issue(fields, fire, loop.select, loop.primed), start, done, loop.identity)


class _ScalarLoop:
    """The digits, their count, and the address that they lead to."""

    def __init__(
        self,
        design: Coprocessor,
        host: HostAccess,
        next_field: WireVector,
        start: WireVector,
        advance: WireVector,
    ) -> None:
        form = design.digits
        digits = Register(host.address_map.window(windows.DIGITS).bits, "digits")
        count = Register(host.address_map.window(windows.DIGIT_COUNT).bits, "digit_count")
        takes = WireVector(1)
        current = hold("digit", takes, digits[: form.bits])

        self.jumps = equals(next_field, Next.LOOP)
        if form.row_bits:
            in_row_zero = equals(current[: form.row_bits], 0)
            self.jumps = self.jumps | equals(next_field, Next.LOOP_IF_ZERO) & in_row_zero
        takes <<= advance & self.jumps
        rest = fit(digits[form.bits :], len(digits)) if form.capacity > 1 else digits
        digits.next <<= host.shared(windows.DIGITS, digits, takes, rest)
        count.next <<= host.shared(windows.DIGIT_COUNT, count, takes, plus(count, -1))

        *rows, after_loop, no_digits = _entries(design, host)
        self.target = select(equals(count, 1), after_loop, choose(digits, rows))
        self.first = select(equals(count, 0), no_digits, 0)
        self.select = current[form.row_bits] if form.selects else Const(0, 1)

        self.identity = Register(1, "identity", reset_value=0)
        self.identity.next <<= select(start, equals(count, 0), self.identity)
        self.primed = Const(0, 1)
        if any(scheduled.drain for scheduled in design.schedule.blocks):
            entered = hold("loop_entered", start | takes, takes)
            self.primed = hold("loop_primed", start | takes, takes & entered)


def _entries(design: Coprocessor, host: HostAccess) -> list[WireVector]:
    bits = design.microcode.address_bits
    if design.machine.control != "ram":
        return [Const(entry, bits) for entry in design.microcode.entries]
    table = Register(host.address_map.window(windows.ENTRIES).bits, "entries")
    table.next <<= host.update(windows.ENTRIES, table, Const(0, 1), host.spread(len(table)))
    return [table[first : first + bits] for first in range(0, len(table), bits)]


def _fetch(
    design: Coprocessor,
    host: HostAccess,
    word: Register,
    address: Register,
    fetches: WireVector,
    following: WireVector,
) -> None:
    """Load the next word and its address from wherever `control` keeps the words."""
    microcode, control = design.microcode, design.machine.control
    bits = microcode.format.bits
    if control == "ram":
        memory = MemBlock(bits, len(address), "program", asynchronous=True)
        staged = Register(bits, "upload_word")
        staged.next <<= host.update(windows.UPLOAD_WORD, staged, Const(0, 1), host.spread(bits))
        stores = Register(1, "upload_pending", reset_value=0)
        stores.next <<= host.completes(windows.UPLOAD_WORD)
        memory[address] <<= MemBlock.EnabledWrite(staged, stores)
        stepped = select(stores, plus(address, 1), following)
        address.next <<= host.shared(windows.UPLOAD_ADDRESS, address, fetches | stores, stepped)
        fetched = memory[following]
    else:
        address.next <<= select(fetches, following, address)
        if control == "rom":
            fetched = RomBlock(
                bits,
                len(address),
                microcode.words,
                "microcode",
                asynchronous=True,
                pad_with_zeros=True,
            )[following]
        else:
            fetched = choose(following, [Const(each, bits) for each in microcode.words])
    word.next <<= select(fetches, fetched, word)
