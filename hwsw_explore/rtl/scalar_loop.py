"""The scalar loop in hardware: the scalar or its digits, their count, and when to jump."""

from dataclasses import dataclass
from typing import NamedTuple

from pyrtl import Const, Register, WireVector, concat_list, select

from hwsw_explore.algorithms.methods.regular import Recoder
from hwsw_explore.compile.address_map import DigitFormat
from hwsw_explore.compile.word_format import Next
from hwsw_explore.netlist.kept import KeptRegister
from hwsw_explore.rtl.component import Component, Outputs, Widths
from hwsw_explore.rtl.host_access import chunks, shared
from hwsw_explore.rtl.logic import any_of, equals, plus
from hwsw_explore.rtl.one_hot import LANE_BITS
from hwsw_explore.units.wires import delayed, gate, hold, shift_left, shift_right


@dataclass(frozen=True)
class ScalarLoop(Component):
    """The registers of the scalar, and the recoder that takes one digit after another from them.

    A run shifts the whole scalar out of its register, and a reset clears it. `overlaps` says
    whether iterations overlap. The input `strobes` are those of the windows of `form`. The scalar
    and its count follow a jump `lag` cycles late, 0 or 1, which keeps them off its path.

    Outputs:
        jumps: The word is followed by the entry of a row, or by the one after the loop.
        digit, last, empty: The next digit, and whether one digit is left, or none.
        skipping: The word repeats, since the scalar has a further leading zero.
        select: The current digit's select bit.
        stage_predicate: An iteration came before this one.
        zero_scalar, bad_digits: After the run: the scalar was 0, or no scalar has such digits.
    """

    form: DigitFormat
    bus_width: int
    next_bits: int
    overlaps: bool
    lag: int = 0

    def inputs(self) -> Widths:
        strobes = [chunks(window.bits, self.bus_width) for window in self.form.windows()]
        host: Widths = {"strobes": strobes, "data": self.bus_width}
        return {**host, "next_field": self.next_bits, "start": 1, "advance": 1, "done": 1}

    def build(
        self,
        name: str,
        strobes: list[WireVector],
        data: WireVector,
        next_field: WireVector,
        start: WireVector,
        advance: WireVector,
        done: WireVector,
    ) -> Outputs:
        form, scalars, never = self.form, self.form.scalars, Const(0, 1)
        count = Register(scalars.max_digits.bit_length(), "digit_count", reset_value=0)
        last = equals(count, 1)
        takes = WireVector(1)
        skipping = equals(next_field, Next.SKIP_ZEROS) if scalars.skips_zeros else never
        shifts = takes | advance & skipping if scalars.skips_zeros else takes
        shifts = delayed("scalar_shifts", shifts, self.lag, reset_value=0)
        shifter = _Shifter(shifts, strobes[0], data, self.lag)
        if scalars.recoder:
            digit, top = _recode(scalars.recoder, shifter, last)
            skipping = skipping & ~top
        else:
            digits = Register(form.windows()[0].bits, "digits", reset_value=0)
            digits.next <<= shifter.next_value(
                digits, shift_right(digits, form.bits), range(form.bits)
            )
            digit = digits[: form.bits]
        current = Register(form.bits, "digit", reset_value=0)
        current.next <<= gate(~done, select(takes, digit, current))

        loops = equals(next_field, Next.LOOP)
        if form.row_bits:
            first_row = equals(current[: form.row_bits], 0)
            loops = loops | equals(next_field, Next.LOOP_IF_ZERO) & first_row
        takes <<= advance & loops

        # The leading one is shifted out with the zeros, but is still a digit.
        counts, fewer = takes | advance & skipping, plus(count, -1)
        counts = delayed("digit_counts", counts, self.lag, reset_value=0)
        if len(strobes) > 1:
            count.next <<= shared(count, counts, fewer, strobes[1], data)
        else:
            count.next <<= select(start, scalars.max_digits, select(counts, fewer, count))

        shows_one = takes & ~equals(digit, 0) if scalars.fixed_length else takes
        nonzero, bad_digits = _since("scalar_nonzero", start, shows_one), never
        if form.setting_rows:
            # Without such a row, the result would be what the last run left in the registers.
            sets = any_of(equals(digit[: form.row_bits], row) for row in form.setting_rows)
            bad_digits = nonzero & ~_since("state_set", start, takes & ~last & sets)
        stage_predicate = never
        if self.overlaps:
            entered = hold("loop_entered", start | takes, takes)
            stage_predicate = hold("loop_stage_predicate", start | takes, takes & entered)
        return {
            "jumps": loops | skipping,
            "digit": digit,
            "last": last,
            "empty": never if scalars.fixed_length else equals(count, 0),
            "skipping": skipping,
            "select": current[form.row_bits] if form.selects else never,
            "stage_predicate": stage_predicate,
            "zero_scalar": ~nonzero,
            "bad_digits": bad_digits,
        }


def _since(name: str, start: WireVector, event: WireVector) -> Register:
    """Whether the event has occurred in this run."""
    occurred = Register(1, name)
    occurred.next <<= ~start & (occurred | event)
    return occurred


class _Shifter(NamedTuple):
    """The enables of the scalar's register, whose `head` holds the next digit.

    The head `shifts` at once. The rest may lie across the chip, and follows `lag` cycles later.
    """

    shifts: WireVector
    strobes: WireVector
    data: WireVector
    lag: int

    def next_value(self, old: WireVector, shifted: WireVector, head: range) -> WireVector:
        prompt = shared(old, self.shifts, shifted, self.strobes, self.data)
        if not self.lag:
            return prompt
        width, lanes = len(self.data), []
        step = chunks(LANE_BITS, width)
        for first in range(0, len(self.strobes), step):
            copy = KeptRegister(1, f"scalar_lane{first // step}", reset_value=0)
            copy.next <<= self.shifts
            bits = slice(first * width, (first + step) * width)
            strobes = self.strobes[first : first + step]
            lanes.append(shared(old[bits], copy, shifted[bits], strobes, self.data))
        rest = concat_list(lanes)
        pieces = (rest, range(head.start)), (prompt, head), (rest, range(head.stop, len(old)))
        return concat_list([value[bits.start : bits.stop] for value, bits in pieces if bits])


def _recode(recoder: Recoder, shifter: _Shifter, last: WireVector) -> tuple[WireVector, WireVector]:
    """The next digit's select bit, and the top bit of what is left of the scalar."""
    scalar = Register(recoder.bits, "scalar", reset_value=0)
    scalar.next <<= shifter.next_value(scalar, shift_left(scalar, 1), range(recoder.bits)[-1:])
    top = scalar[-1]
    if recoder.fixed_length and not recoder.differential:
        return top, top
    # The search for the leading one shifts that out too, so that it is here.
    previous = Register(1, "scalar_previous", reset_value=0)
    previous.next <<= select(shifter.shifts, top, previous)
    if not recoder.differential:
        return previous, top
    return previous ^ (top if recoder.fixed_length else top | last), top
