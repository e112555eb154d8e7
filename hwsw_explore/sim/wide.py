"""PyRTL's operations on wires of any width, written as code on 64-bit words."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from hwsw_explore.sim.words import (
    ALL_BITS,
    WORD_BITS,
    ZERO,
    Word,
    WordCode,
    constant,
    masked,
    shifted,
)

Wide = list[Word]
"""A wire's value, lowest word first. Bits above the wire's width are 0."""

BitField = tuple[Wide, int, int]
"""Consecutive bits of a value: (value, first bit, number of bits)."""

_HALF_BITS = WORD_BITS // 2
_HALF = (1 << _HALF_BITS) - 1


def word_count(width: int) -> int:
    return (width + WORD_BITS - 1) // WORD_BITS


def split(value: int, width: int) -> list[int]:
    """A number as the words of a wire.

    >>> split(3 << 64 | 7, 130)
    [7, 3, 0]
    """
    return [(value >> low) & ALL_BITS for low in range(0, width, WORD_BITS)]


def word_masks(width: int) -> list[int]:
    return split((1 << width) - 1, width)


def truncate(value: Wide, width: int) -> Wide:
    whole, rest = divmod(width, WORD_BITS)
    if not rest:
        return value[:whole]
    return [*value[:whole], masked(value[whole], (1 << rest) - 1)]


def invert(code: WordCode, value: Wide, width: int) -> Wide:
    return list(map(code.xor, value, map(constant, word_masks(width))))


def join(code: WordCode, fields: Iterable[BitField]) -> Wide:
    """The concatenation of bit fields, with the first lowest."""
    words: Wide = []
    filled = 0  # bits in use in the last word, or 0 if it is full
    for value, first, count in fields:
        while count:
            index, low = divmod(first, WORD_BITS)
            taken = min(count, WORD_BITS - low, WORD_BITS - filled)
            piece = shifted(masked(value[index], ((1 << taken) - 1) << low), filled - low)
            if filled:
                words[-1] = code.or_(words[-1], piece)
            else:
                words.append(piece)
            filled = (filled + taken) % WORD_BITS
            first += taken
            count -= taken
    return words


def repeated(code: WordCode, value: Wide, position: int, count: int) -> BitField:
    """A word of `count` copies of one bit of `value`."""
    if count == 1:
        return value, position, 1
    index, low = divmod(position, WORD_BITS)
    bit = masked(shifted(value[index], -low), 1)
    return [code.spread(bit)] * word_count(count), 0, count


def pick(code: WordCode, value: Wide, positions: tuple[int, ...]) -> Wide:
    """The bits at `positions`, the first lowest."""
    first, count = positions[0], len(positions)
    if positions == tuple(range(first, first + count)):
        return join(code, [(value, first, count)])
    if positions.count(first) == count:
        return join(code, [repeated(code, value, first, count)])
    return join(code, _runs(code, value, positions))


def _runs(code: WordCode, value: Wide, positions: Sequence[int]) -> Iterator[BitField]:
    """The bits at `positions`, grouped into ascending runs and repeats of one bit."""
    start = 0
    while start < len(positions):
        first, end = positions[start], start + 1
        stride = 0 if end < len(positions) and positions[end] == first else 1
        while end < len(positions) and positions[end] == positions[end - 1] + stride:
            end += 1
        count = end - start
        yield (value, first, count) if stride else repeated(code, value, first, count)
        start = end


def equal(code: WordCode, a: Wide, b: Wide) -> Word:
    if len(a) == 1:
        return code.equal(a[0], b[0])
    return code.equal(reduce(code.or_, map(code.xor, a, b)), ZERO)


def less(code: WordCode, a: Wide, b: Wide) -> Word:
    result = code.less(a[0], b[0])
    for x, y in zip(a[1:], b[1:], strict=True):
        result = code.select(code.equal(x, y), result, code.less(x, y))
    return result


def add(code: WordCode, a: Wide, b: Wide) -> Wide:
    """The sum, with one more word for the carry."""
    words, carry = [], ZERO
    for x, y in zip(a, b, strict=True):
        partial = code.add(x, y)
        words.append(code.add(partial, carry))
        carry = code.or_(code.less(partial, y), code.less(words[-1], carry))
    return [*words, carry]


def subtract(code: WordCode, a: Wide, b: Wide) -> Wide:
    """The difference in two's complement, with one more word for the sign."""
    words, borrow = [], ZERO
    for x, y in zip(a, b, strict=True):
        partial = code.subtract(x, y)
        words.append(code.subtract(partial, borrow))
        borrow = code.or_(code.less(x, y), code.less(partial, borrow))
    return [*words, code.spread(borrow)]


def multiply(code: WordCode, a: Wide, b: Wide) -> Wide:
    """The product by the schoolbook method, on half words so that no step overflows."""
    xs, ys = _halves(a), _halves(b)
    digits = [ZERO] * (len(xs) + len(ys))
    for i, x in enumerate(xs):
        carry = ZERO
        for j, y in enumerate(ys):
            total = code.add(code.add(code.multiply(x, y), digits[i + j]), carry)
            digits[i + j], carry = _halves([total])
        digits[i + len(ys)] = carry
    return join(code, (([digit], 0, _HALF_BITS) for digit in digits))


def _halves(value: Wide) -> list[Word]:
    return [half for word in value for half in (masked(word, _HALF), shifted(word, -_HALF_BITS))]
