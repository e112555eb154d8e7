"""Sums of two long words, in carry chains that are short enough for one cycle.

Each segment is added by itself. Their carries are then looked ahead, and added last.
"""

from collections.abc import Sequence

from pyrtl import Const, WireVector, concat_list, select

from hwsw_explore.netlist.arithmetic import carry_chain
from hwsw_explore.units.prime.heap import BitHeap, full_adders
from hwsw_explore.units.prime.stages import CHAIN, GATE, Stager
from hwsw_explore.units.wires import choose, resize, shift_left, zeros

_SEGMENT_BITS = 48
# A test for all ones, and the look-ahead.
_LOOK_AHEAD = 4 * GATE


def long_sum(stager: Stager, x: WireVector, y: WireVector) -> WireVector:
    """The sum of two words of one length, without its last carry."""
    segments = _segments(len(x))
    sums, generated = stager.end_layer(CHAIN, *_add_segments(segments, x, y, None))
    if len(segments) == 1:
        return sums
    sums, carries = stager.end_layer(_LOOK_AHEAD, sums, _look_ahead(segments, sums, generated))
    return stager.end_layer(CHAIN, _add_carries(segments, sums, carries))[0]


def corrected_sum(
    stager: Stager, x: WireVector, y: WireVector, correction: WireVector, subtracts: WireVector
) -> WireVector:
    """A sum in two's complement, with a `correction` added if that is needed. It has no sign.

    With `subtracts` the sum is x + y + 1, and is corrected if it is negative. Otherwise it is
    x + y, and is corrected unless that would make it negative. Both are computed at once.
    """
    segments = _segments(len(x) - 1)
    odd, carries = full_adders(x, y, correction)
    x, y, odd, carries, subtracts = stager.end_layer(GATE, x, y, odd, carries, subtracts)
    both = []
    for first, second in ((x, y), (odd, shift_left(carries, 1))):
        both += [*_add_segments(segments, first, second, subtracts), first[-1] ^ second[-1]]
    *both, subtracts = stager.end_layer(CHAIN, *both, subtracts)

    options, negative = [], []
    for sums, generated, top in (both[:3], both[3:]):
        carries = _look_ahead(segments, sums, generated)
        options += [sums, carries]
        negative.append(top ^ carries[-1])
    corrects = choose(subtracts, negative[0], ~negative[1])
    *options, corrects = stager.end_layer(_LOOK_AHEAD + GATE, *options, corrects)
    sums, carries = (select(corrects, *pair) for pair in zip(options[2:], options, strict=False))
    return stager.end_layer(2 * GATE + CHAIN, _add_carries(segments, sums, carries))[0]


def bring_below(stager: Stager, heap: BitHeap, largest: int, bound: int) -> WireVector:
    """The heap's sum, which is from 0 to `largest`, modulo `bound`.

    Each doubling by which it may exceed the bound takes one conditional subtraction.
    """
    bits = (bound - 1).bit_length()
    if largest < bound:
        return long_sum(stager, *stager.two_rows(heap, bits))
    x, y = stager.two_rows(heap, largest.bit_length() + 1)
    for doublings in reversed(range((largest // bound).bit_length())):
        correction = Const(-(bound << doublings) % (1 << len(x)), len(x))
        total = corrected_sum(stager, x, y, correction, zeros(1))
        x = resize(total, (bound << doublings).bit_length() + 1)
        y = zeros(len(x))
    return resize(x, bits)


def _segments(bits: int) -> list[slice]:
    number = -(-bits // _SEGMENT_BITS)
    return [slice(bits * each // number, bits * (each + 1) // number) for each in range(number)]


def _add_segments(
    segments: Sequence[slice], x: WireVector, y: WireVector, carry_in: WireVector | None
) -> tuple[WireVector, WireVector]:
    """The segments' own sums, and a word of their carries."""
    if isinstance(carry_in, Const) and not carry_in.val:
        carry_in = None
    totals = [carry_chain(x[at], y[at], None if at.start else carry_in) for at in segments]
    return concat_list([each[:-1] for each in totals]), concat_list([each[-1] for each in totals])


def _look_ahead(segments: Sequence[slice], sums: WireVector, generated: WireVector) -> WireVector:
    """The true carry out of each segment (Kogge and Stone 1973)."""
    full = (sums[at] == Const((1 << at.stop - at.start) - 1, at.stop - at.start) for at in segments)
    passes = concat_list(list(full))
    for level in range((len(segments) - 1).bit_length()):
        generated = generated | passes & shift_left(generated, 1 << level)
        passes = passes & shift_left(passes, 1 << level)
    return generated


def _add_carries(segments: Sequence[slice], sums: WireVector, carries: WireVector) -> WireVector:
    upper = (carry_chain(sums[at], None, carries[n])[:-1] for n, at in enumerate(segments[1:]))
    return concat_list([sums[segments[0]], *upper])
