"""A recoder in hardware: the scalar's register, and the state machine that reads it."""

from typing import NamedTuple

from pyrtl import Const, Register, WireVector, concat, concat_list, select

from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.compile.address_map import DigitFormat
from hwsw_explore.rtl.logic import index_bits
from hwsw_explore.rtl.rewriter import build_rewriter
from hwsw_explore.rtl.scalar_register import Shifter
from hwsw_explore.rtl.scalar_source import ScalarSource
from hwsw_explore.rtl.truth_table import table_logic
from hwsw_explore.units.wires import gate, shift_left, shift_right


class NextStep(NamedTuple):
    """The digit that the recoder's next step gives, whether it gives one, and what it reads."""

    digit: WireVector
    gives: WireVector
    register: Register


def build_recoder(
    form: DigitFormat, shifter: Shifter, source: ScalarSource, closes: WireVector
) -> NextStep:
    """The recoder, which steps as the register shifts. Nothing of the scalar outlasts the run."""
    recoder = form.scalars.recoder
    assert recoder is not None
    scalar = _build_register(recoder, shifter, source)
    inputs = [scalar[tap] if tap >= 0 else Const(0, 1) for tap in recoder.taps]
    inputs += [closes] * bool(recoder.closing)
    if state_bits := index_bits(recoder.states):
        state = Register(state_bits, "recoder_state", reset_value=0)
        inputs += list(state)
        following = table_logic(inputs, [each.state for each in recoder.transitions], state_bits)
        following = select(shifter.shifts, following, state)
        clears = source.done if source.value is None else source.done | source.start
        state.next <<= following if _ends_at_rest(recoder) else gate(~clears, following)
    digits = [digit for digit, _ in recoder.transitions]
    return NextStep(
        table_logic(inputs, [form.code(each) if each else 0 for each in digits], form.bits),
        table_logic(inputs, [int(each is not None) for each in digits], 1),
        scalar,
    )


def _ends_at_rest(recoder: Recoder) -> bool:
    last = recoder.steps - 1
    return not any(end for n in range(recoder.states) for _, end in recoder.outcomes(n, last))


def _build_register(recoder: Recoder, shifter: Shifter, source: ScalarSource) -> Register:
    scalar, upwards = Register(recoder.length, "scalar", reset_value=0), recoder.stride < 0
    shifted = shift_right(scalar, 1) if upwards else shift_left(scalar, recoder.stride)
    moves, rewriting = shifter.shifts, None
    if recoder.rewriter:
        rewriting, bit = build_rewriter(recoder.rewriter, scalar, shifter, source)
        shifted, moves = select(rewriting, concat(bit, scalar[1:]), shifted), moves | rewriting
    # In radix tau the scalar goes to the divider instead.
    has_divider = bool(recoder.rewriter and recoder.rewriter.degree)
    parts, written = [], 0 if has_divider else source.written
    if written:
        head = range(min(max(min(recoder.taps), 0), written), written)
        if upwards:  # a lagging part would take its bit from a padding that has already moved
            head = range(1 if written == len(scalar) else written)
        parts.append(shifter.next_value(scalar[:written], shifted[:written], head, rewriting))
    if written < len(scalar):
        parts.append(select(moves, shifted[written:], scalar[written:]))
    following = concat_list(parts)
    if not upwards and (emptied := recoder.steps * recoder.stride) < len(scalar):
        following = concat(gate(~source.done, following[emptied:]), following[:emptied])
    scalar.next <<= following if has_divider else source.next_value(scalar, following)
    return scalar
