"""The scalar loop in hardware: the scalar or its digits, their count, and when to jump."""

from dataclasses import dataclass

from pyrtl import Const, Register, WireVector, select

from hwsw_explore.compile.address_map import BLINDING, DIGIT_COUNT, DIGITS, SCALAR, DigitFormat
from hwsw_explore.compile.word_format import Next
from hwsw_explore.rtl.component import Component, Outputs, Widths
from hwsw_explore.rtl.host_access import chunks, shared
from hwsw_explore.rtl.logic import any_of, equals, plus
from hwsw_explore.rtl.recoder import build_recoder
from hwsw_explore.rtl.scalar_register import Shifter
from hwsw_explore.rtl.scalar_source import ScalarSource
from hwsw_explore.units.wires import delayed, gate, hold, shift_right


@dataclass(frozen=True)
class ScalarLoop(Component):
    """The registers of the scalar, and the recoder that takes one digit after another from them.

    A run shifts the whole scalar out of its register, and a reset clears it. `overlaps` says
    whether iterations overlap. The input `strobes` are those of the windows of `form`. The scalar
    and its count follow a jump `lag` cycles late, 0 or 1, which keeps them off its path. A
    `computed` scalar is taken at `start`.

    Outputs:
        jumps: The word is followed by the entry of a row, or by the one after the loop.
        digit, last, empty: The next digit, whether it ends the loop, and whether none is left.
        skipping: The word repeats, since the scalar has a further leading zero.
        select, entry: Those of the current digit.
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
        computed = self.form.scalars.bits if self.form.scalars.computed else 0
        return {
            **host,
            "computed": computed,
            "next_field": self.next_bits,
            "start": 1,
            "advance": 1,
            "done": 1,
        }

    def build(
        self,
        name: str,
        strobes: list[WireVector],
        data: WireVector,
        computed: WireVector | None,
        next_field: WireVector,
        start: WireVector,
        advance: WireVector,
        done: WireVector,
    ) -> Outputs:
        form, scalars, never = self.form, self.form.scalars, Const(0, 1)
        recoder = scalars.recoder
        most = recoder.steps if recoder else scalars.max_digits
        takes, steps = WireVector(1), WireVector(1)
        shifts = delayed("scalar_shifts", steps, self.lag, reset_value=0)
        written = {
            window.name: lines for window, lines in zip(form.windows(), strobes, strict=True)
        }
        shifter = Shifter(shifts, written.get(SCALAR, written.get(DIGITS)), data, self.lag)
        if recoder:
            random = (written[BLINDING], data) if BLINDING in written else None
            source = ScalarSource(scalars, start, done, computed, random)
        leads = never
        if recoder and recoder.stride < 0:
            digit, _, scalar = build_recoder(form, shifter, source, never)
            rest_is_zero = equals(scalar[1:] if len(scalar) > 1 else None, 0)
            last = _since("scalar_ended", start, shifts & rest_is_zero)
            empty = rest_is_zero & ~scalar[0]
        else:
            count = Register(most.bit_length(), "digit_count", reset_value=0)
            last = equals(count, form.closing)
            empty = never if scalars.fixed_length else equals(count, 0)
            counts, fewer = delayed("digit_counts", steps, self.lag, reset_value=0), plus(count, -1)
            if DIGIT_COUNT in written:
                count.next <<= shared(count, counts, fewer, written[DIGIT_COUNT], data)
            else:
                count.next <<= select(start, most, select(counts, fewer, count))
            if recoder:
                digit, gives, _ = build_recoder(form, shifter, source, last)
                leads = ~gives
            else:
                digit = _next_digit(form, shifter)
        skipping = never
        if scalars.skips_zeros:
            skipping = equals(next_field, Next.SKIP_ZEROS) & (leads | empty)
        steps <<= takes | advance & skipping if scalars.skips_zeros else takes
        current = Register(form.bits, "digit", reset_value=0)
        current.next <<= gate(~done, select(takes, digit, current))

        loops = equals(next_field, Next.LOOP)
        if form.row_bits:
            first_row = equals(current[: form.row_bits], 0)
            loops = loops | equals(next_field, Next.LOOP_IF_ZERO) & first_row
        asks = equals(next_field, Next.TAKE) | loops if scalars.min_digits > 1 else loops
        takes <<= advance & asks

        shows_one = takes & ~equals(digit, 0) if scalars.fixed_length else takes
        nonzero, bad_digits = _since("scalar_nonzero", start, shows_one), never
        if not recoder:
            bad_digits = _bad_digits(form, digit, start, takes, last, empty, nonzero)
        stage_predicate = never
        if self.overlaps:
            entered = hold("loop_entered", start | takes, takes)
            stage_predicate = hold("loop_stage_predicate", start | takes, takes & entered)
        return {
            "jumps": loops | skipping,
            "digit": digit,
            "last": last,
            "empty": empty,
            "skipping": skipping,
            "select": current[form.row_bits] if form.selects else never,
            "entry": current[-form.entry_bits :] if form.entry_bits else never,
            "stage_predicate": stage_predicate,
            "zero_scalar": ~nonzero,
            "bad_digits": bad_digits,
        }


def _since(name: str, start: WireVector, event: WireVector) -> Register:
    """Whether the event has occurred in this run."""
    occurred = Register(1, name)
    occurred.next <<= ~start & (occurred | event)
    return occurred


def _next_digit(form: DigitFormat, shifter: Shifter) -> WireVector:
    """The lowest of the digits that the host has written."""
    digits = Register(form.windows()[0].bits, "digits", reset_value=0)
    digits.next <<= shifter.next_value(digits, shift_right(digits, form.bits), range(form.bits))
    return digits[: form.bits]


def _bad_digits(
    form: DigitFormat,
    digit: WireVector,
    start: WireVector,
    takes: WireVector,
    last: WireVector,
    empty: WireVector,
    nonzero: WireVector,
) -> WireVector:
    """Whether no scalar has the host's digits. They could show what the last run left behind."""
    faults = []
    if form.setting_rows:
        sets = any_of(equals(digit[: form.row_bits], row) for row in form.setting_rows)
        faults.append(nonzero & ~_since("state_set", start, takes & ~last & sets))
    if form.scalars.min_digits > 1:
        faults.append(_since("digits_ran_out", start, takes & empty))
    if form.entries < 1 << form.entry_bits:
        beyond = digit[-form.entry_bits :] >= form.entries
        faults.append(_since("entry_beyond_table", start, takes & beyond))
    return any_of(faults)
