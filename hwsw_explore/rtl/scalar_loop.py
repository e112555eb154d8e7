"""The scalar loop in hardware: the digits, their count, and the address that they lead to."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyrtl import Const, Register, WireVector, select

from hwsw_explore.compile import address_map as windows
from hwsw_explore.compile.address_map import DigitFormat
from hwsw_explore.compile.word_format import Next
from hwsw_explore.rtl.host_access import HostAccess
from hwsw_explore.rtl.logic import choose, equals, plus
from hwsw_explore.units.wires import hold, resize


@dataclass(frozen=True)
class Flow:
    """A run begins at `first`, and goes on at `target` after a word that `jumps`.

    `primed` says that an iteration came before this one.
    """

    first: WireVector
    jumps: WireVector
    target: WireVector
    select: WireVector
    primed: WireVector
    identity: WireVector


def build_scalar_loop(
    form: DigitFormat,
    host: HostAccess,
    entries: Sequence[WireVector],
    next_field: WireVector,
    start: WireVector,
    advance: WireVector,
    overlaps: bool,
) -> Flow:
    digits = Register(host.address_map.window(windows.DIGITS).bits, "digits")
    count = Register(host.address_map.window(windows.DIGIT_COUNT).bits, "digit_count")
    takes = WireVector(1)
    current = hold("digit", takes, digits[: form.bits])

    jumps = equals(next_field, Next.LOOP)
    if form.row_bits:
        jumps = jumps | equals(next_field, Next.LOOP_IF_ZERO) & equals(current[: form.row_bits], 0)
    takes <<= advance & jumps
    rest = resize(digits[form.bits :], len(digits)) if form.capacity > 1 else digits
    digits.next <<= host.shared(windows.DIGITS, digits, takes, rest)
    count.next <<= host.shared(windows.DIGIT_COUNT, count, takes, plus(count, -1))

    identity = Register(1, "identity", reset_value=0)
    identity.next <<= select(start, equals(count, 0), identity)
    primed = Const(0, 1)
    if overlaps:
        entered = hold("loop_entered", start | takes, takes)
        primed = hold("loop_primed", start | takes, takes & entered)

    *rows, after_loop, no_digits = entries
    return Flow(
        first=select(equals(count, 0), no_digits, 0),
        jumps=jumps,
        target=select(equals(count, 1), after_loop, choose(digits, rows)),
        select=current[form.row_bits] if form.selects else Const(0, 1),
        primed=primed,
        identity=identity,
    )
