"""A `NafRewriter` in hardware. It takes one cycle for each step, once it has its scalar."""

from pyrtl import Const, Register, WireVector, concat, concat_list, select

from hwsw_explore.algorithms.recoding.rewriter import NafRewriter
from hwsw_explore.netlist.arithmetic import carry_chain
from hwsw_explore.rtl.host_access import shared
from hwsw_explore.rtl.logic import equals, flag, index_bits, plus
from hwsw_explore.rtl.scalar_register import Shifter
from hwsw_explore.rtl.scalar_source import LIMB_BITS, ScalarSource
from hwsw_explore.rtl.truth_table import table_logic
from hwsw_explore.units.wires import gate, resize, zeros


def build_rewriter(
    rewriter: NafRewriter, string: WireVector, host: Shifter, source: ScalarSource
) -> tuple[WireVector, WireVector]:
    """Returns whether it works, and the bit that then enters at the top as `string` shifts down."""
    count, m = Register(index_bits(rewriter.steps), "rewriter_count"), rewriter.degree
    ends = equals(count, rewriter.steps - 1)
    busy = flag("rewriting", source.ready, ends)
    count.next <<= gate(busy, plus(count, 1))
    if not m:
        return busy, _build_converter(rewriter, string, busy & string[0])

    place = _build_divider(rewriter, host, source, busy)
    # The first m places go into the string. They pass this tap just as their partners come.
    halfway = busy & equals(count, m - 1)
    converting = flag("rewriter_converting", halfway, ends)
    folding = flag("rewriter_folding", halfway, equals(count, 2 * m - 1))
    new, kept = converting & place, folding & string[-m]
    bit = _build_converter(rewriter, string, concat(new & kept, new ^ kept))
    return busy, select(converting, bit, place)


def _build_converter(rewriter: NafRewriter, string: WireVector, addend: WireVector) -> WireVector:
    """The string's next bit. All the registers come to rest by themselves."""
    width, bits, mu = rewriter.width, rewriter.carry_bits, rewriter.radix.mu
    left = Register(index_bits(width), "window_left", reset_value=0)
    ended = Register(1, "window_ended", reset_value=0)
    carries = [Register(bits, f"rewriter_carry_{n}", reset_value=0) for n in "ab"[: 1 + bool(mu)]]

    code = list(string[1 - width :])
    corrections = (
        table_logic(code, [each % (1 << bits) for each in part], bits)
        for part in zip(*rewriter.corrections, strict=True)
    )
    a, *b = (
        _sum(carry, gate(ended, more)) for carry, more in zip(carries, corrections, strict=False)
    )
    a = _sum(a, resize(addend, bits))
    half = _halved(a)
    if mu:
        minus_half = plus(~half, 1)
        carries[0].next <<= _sum(b[0], half if mu > 0 else minus_half)
        carries[1].next <<= minus_half
    else:
        carries[0].next <<= half

    inside = ~equals(left, 0)
    left.next <<= select(inside, plus(left, -1), gate(a[0], Const(width - 1, len(left))))
    ended.next <<= equals(left, 1)
    return select(inside, a[0], ended)


def _build_divider(
    rewriter: NafRewriter, host: Shifter, source: ScalarSource, busy: WireVector
) -> WireVector:
    """The scalar's places in radix tau, lowest first, one in each cycle.

    Dividing a - c tau by tau gives mu h - c and h, where h is half of a. Each limb does that by
    itself, and the bit that it drops goes to the limb below. So a limb may overflow or turn
    negative, but no carry leaves it. Two more bits hold that, because the recurrence is stable.
    """
    dropped, limbs = zeros(1), list[tuple[Register, WireVector]]()
    for low in reversed(range(0, rewriter.bits, LIMB_BITS)):
        places = range(low, min(low + LIMB_BITS, rewriter.bits))
        size, name = len(places), f"divider{low // LIMB_BITS}"
        a, c = (Register(size + 2, f"{name}_{part}", reset_value=0) for part in "ac")
        half = _halved(a)
        top = _sum(half[size - 1 :], resize(dropped, 3))
        half = concat(top, half[: size - 1]) if size > 1 else top
        if rewriter.radix.mu > 0:
            quotient = carry_chain(half, ~c, Const(1, 1))[:-1]
        else:
            quotient = carry_chain(~carry_chain(half, c)[:-1], None, Const(1, 1))[:-1]
        limbs.insert(0, (a, quotient))
        c.next <<= gate(busy, half)
        dropped = a[0]

    old, new = (concat_list([each[:-2] for each in part]) for part in zip(*limbs, strict=True))
    following = select(busy, new, old)
    if written := source.written:
        low = shared(old[:written], busy, new[:written], host.strobes, host.data)
        following = concat(following[written:], low) if written < len(old) else low
    following = source.next_value(old, following)
    for low, (a, quotient) in zip(range(0, len(old), LIMB_BITS), limbs, strict=True):
        whole = concat(gate(busy, quotient[-2:]), following[low : low + len(a) - 2])
        a.next <<= gate(~source.done, whole)
    return dropped


def _sum(x: WireVector, y: WireVector) -> WireVector:
    return resize(x + y, len(x))


def _halved(signed: WireVector) -> WireVector:
    return concat(signed[-1], signed[1:])
