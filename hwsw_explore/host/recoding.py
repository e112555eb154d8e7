"""The work of a host that recodes the scalar itself, which its C does and its profile charges.

The scalar is unpacked to one byte for each place. Any rewriting happens in those bytes, and then
the digits overwrite the places that the recoder's taps have left behind.
"""

from collections import Counter

from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.algorithms.recoding.rewriter import NafRewriter


def places(recoder: Recoder) -> range:
    """The places that get a byte: the scalar's, the rewritten string's, and all that a tap sees."""
    moved = (recoder.steps - 1) * recoder.stride
    seen = [tap - shift for tap in recoder.taps for shift in (0, moved)]
    length = recoder.rewriter.length if recoder.rewriter else recoder.bits
    return range(min(0, *seen), max(length, max(seen) + 1))


def division_words(rewriter: NafRewriter, word_bits: int) -> Counter[int]:
    """How many divisions by tau work on each number of words. Each takes off half a bit."""
    return Counter(-(-left // (2 * word_bits)) for left in range(1, rewriter.divisions + 1))
