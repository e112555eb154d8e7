"""The work of a host that recodes the scalar itself, which its C does and its profile charges.

The scalar is unpacked to one byte for each place. Any rewriting happens in those bytes, and then
the digits overwrite the places that the recoder's taps have left behind.
"""

from collections import Counter
from typing import NamedTuple

from hwsw_explore.algorithms.recoding.expansion import Expansion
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


class Product(NamedTuple):
    """A `constant` of `length` words times the key or the random number, which has `rows` words."""

    constant: int
    length: int
    rows: int


class ExpansionPlan(NamedTuple):
    """An expansion as a sum of products in so many `words`. Without one, the key is copied."""

    words: int
    of_key: Product | None
    of_random: Product | None

    @property
    def sizes(self) -> tuple[int, ...]:
        """Those of its `CycleModel`: a round is a row of a product."""
        products = [each for each in (self.of_key, self.of_random) if each]
        rows = sum(each.rows for each in products)
        return 1, self.words, 0, 0, rows, sum(each.rows * each.length for each in products), 0, 0


def expansion_plan(expansion: Expansion, word_bits: int) -> ExpansionPlan:
    """How a host with such words expands a scalar.

    >>> expansion_plan(Expansion(16, random_bits=8, modulus=65521), word_bits=8)
    ExpansionPlan(words=3, of_key=None, of_random=Product(constant=65521, length=2, rows=1))
    """

    def words(bits: int) -> int:
        return -(-bits // word_bits)

    total, of_key, of_random = words(expansion.length), None, None
    if (cofactor := expansion.cofactor) != 1:
        of_key = Product(cofactor, words(cofactor.bit_length()), words(expansion.bits))
    if rows := words(expansion.random_bits):
        # With zeros on top where its carries would otherwise stop short of the sum's last word.
        constant = cofactor * expansion.modulus
        of_random = Product(constant, max(words(constant.bit_length()), total - rows), rows)
    ends = (each.length + each.rows for each in (of_key, of_random) if each)
    return ExpansionPlan(max([total, *ends]), of_key, of_random)
