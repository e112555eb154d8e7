"""The scalar loop in hardware: the digits, their count, and the address that they lead to."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyrtl import Const, Register, WireVector, select

from hwsw_explore.algorithms.methods.regular import Recoder
from hwsw_explore.compile import address_map as windows
from hwsw_explore.compile.address_map import DigitFormat
from hwsw_explore.compile.word_format import Next
from hwsw_explore.rtl.host_access import HostAccess
from hwsw_explore.rtl.logic import any_of, choose, equals, plus
from hwsw_explore.units.wires import gate, hold, shift_left, shift_right


@dataclass(frozen=True)
class Flow:
    """A run begins at `first`, and goes on at `target` after a word that `jumps`.

    `stage_predicate` says that an iteration came before this one. After `done`, `zero_scalar`
    says that the scalar was 0, and `bad_digits` that no scalar has the digits.
    """

    first: WireVector
    jumps: WireVector
    target: WireVector
    select: WireVector
    stage_predicate: WireVector
    zero_scalar: WireVector
    bad_digits: WireVector


def build_scalar_loop(
    form: DigitFormat,
    host: HostAccess,
    entries: Sequence[WireVector],
    next_field: WireVector,
    start: WireVector,
    advance: WireVector,
    done: WireVector,
    overlaps: bool,
) -> Flow:
    """A run shifts the whole scalar out of its register, and a reset clears it."""
    scalars = form.scalars
    count = Register(scalars.max_digits.bit_length(), "digit_count", reset_value=0)
    last = equals(count, 1)
    takes, skipping = WireVector(1), equals(next_field, Next.SKIP_ZEROS)
    if scalars.recoder:
        digit, top = _recode(scalars.recoder, host, takes | advance & skipping, last)
        skipping = skipping & ~top
    else:
        digit = _unpack(form, host, takes)
    current = Register(form.bits, "digit", reset_value=0)
    current.next <<= gate(~done, select(takes, digit, current))

    loops = equals(next_field, Next.LOOP)
    if form.row_bits:
        loops = loops | equals(next_field, Next.LOOP_IF_ZERO) & equals(current[: form.row_bits], 0)
    takes <<= advance & loops

    rows, after_loop, first = entries[:-1], entries[-1], Const(0, 1)
    if not scalars.fixed_length:
        *rows, after_loop, no_digits = entries
        first = select(equals(count, 0), no_digits, 0)
    target = select(last, after_loop, choose(digit, rows))
    if scalars.skips_zeros:
        first, target = Const(0, 1), select(skipping, first, target)
    counts, fewer = takes | advance & skipping, plus(count, -1)
    if any(window.name == windows.DIGIT_COUNT for window in form.windows()):
        count.next <<= host.shared(windows.DIGIT_COUNT, count, counts, fewer)
    else:
        count.next <<= select(start, scalars.max_digits, select(counts, fewer, count))

    shows_one = takes & ~equals(digit, 0) if scalars.fixed_length else takes
    nonzero, bad_digits = _since("scalar_nonzero", start, shows_one), Const(0, 1)
    if form.setting_rows:
        # Without such a row, the result would be what the last run left in the registers.
        sets = any_of(equals(digit[: form.row_bits], row) for row in form.setting_rows)
        bad_digits = nonzero & ~_since("state_set", start, takes & ~last & sets)
    stage_predicate = Const(0, 1)
    if overlaps:
        entered = hold("loop_entered", start | takes, takes)
        stage_predicate = hold("loop_stage_predicate", start | takes, takes & entered)
    choice = current[form.row_bits] if form.selects else Const(0, 1)
    return Flow(first, loops | skipping, target, choice, stage_predicate, ~nonzero, bad_digits)


def _since(name: str, start: WireVector, event: WireVector) -> Register:
    """Whether the event has occurred in this run."""
    occurred = Register(1, name)
    occurred.next <<= ~start & (occurred | event)
    return occurred


def _unpack(form: DigitFormat, host: HostAccess, takes: WireVector) -> WireVector:
    """The next of the digits that the host wrote."""
    digits = Register(host.address_map.window(windows.DIGITS).bits, "digits", reset_value=0)
    digits.next <<= host.shared(windows.DIGITS, digits, takes, shift_right(digits, form.bits))
    return digits[: form.bits]


def _recode(
    recoder: Recoder, host: HostAccess, shifts: WireVector, last: WireVector
) -> tuple[WireVector, WireVector]:
    """The next digit's select bit, and the top bit of what is left of the scalar."""
    scalar = Register(recoder.bits, "scalar", reset_value=0)
    scalar.next <<= host.shared(windows.SCALAR, scalar, shifts, shift_left(scalar, 1))
    top = scalar[-1]
    if recoder.fixed_length and not recoder.differential:
        return top, top
    # The search for the leading one shifts that out too, so that it is here.
    previous = Register(1, "scalar_previous", reset_value=0)
    previous.next <<= select(shifts, top, previous)
    if not recoder.differential:
        return previous, top
    return previous ^ (top if recoder.fixed_length else top | last), top
