"""Powers by a fixed exponent, in few products and with few values alive at once.

The exponents of primes in use have long runs of ones. So the chain first makes the powers
2^k - 1 for some lengths k, and then lays those end to end over the exponent's runs.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise

from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.graph import Kind, Value

#: Rising lengths of runs, from 1. Each is the one before plus an earlier one.
Lengths = tuple[int, ...]
# What an exponent without long runs gains from, at a register each.
_SHORT_RUNS = ((1, 2), (1, 2, 3))


def emit_fixed_power(builder: Builder, value: Value, exponent: int) -> Value:
    """Add the operations of `value` to a positive power.

    >>> from hwsw_explore.ir.graph import Input
    >>> builder = Builder()
    >>> inverse = emit_fixed_power(builder, Input("z"), 2**255 - 21)
    >>> len(builder.ops)
    266
    """

    def append(total: Value, squarings: int, factor: Value | None) -> Value:
        for _ in range(squarings):
            total = builder.emit(Kind.SQR, total)
        return total if factor is None else builder.emit(Kind.MUL, total, factor)

    lengths = _best_lengths(exponent)
    ones = {1: value}
    for shorter, longer in pairwise(lengths):
        ones[longer] = append(ones[shorter], longer - shorter, ones[longer - shorter])
    (done, first), *pieces = _pieces(exponent, lengths)
    total = ones[first]
    for end, length in pieces:
        total, done = append(total, end - done, ones[length]), end
    return append(total, exponent.bit_length() - done, None)


@lru_cache(maxsize=64)
def _best_lengths(exponent: int) -> Lengths:
    def cost(lengths: Lengths) -> tuple[int, int]:
        """The operations beyond the squarings of every chain, and the powers that are kept."""
        pieces = [length for _, length in _pieces(exponent, lengths)]
        return len(lengths) + len(pieces) + lengths[-1] - pieces[0], len(set(pieces[1:]))

    leading = len(f"{exponent:b}".partition("0")[0])
    through = (_chain_through(leading, part) for part in range(1, leading + 1))
    return min(dict.fromkeys((*through, *_SHORT_RUNS)), key=cost)


def _pieces(exponent: int, lengths: Lengths) -> Iterator[tuple[int, int]]:
    """The exponent's ones as runs of these lengths: where each ends, and its length."""
    for run in re.finditer("1+", f"{exponent:b}"):
        end = run.start()
        for length in reversed(lengths):
            while end + length <= run.end():
                yield (end := end + length), length


@cache
def _chain(number: int) -> Lengths:
    """A short addition chain for a number."""
    if number <= 3:
        return (1, 2, 3)[:number]
    parts = {2, 3, number >> 1, number >> number.bit_length() // 2}
    return min(
        (_chain_through(number, part) for part in sorted(parts) if 1 < part < number), key=len
    )


def _chain_through(number: int, part: int) -> Lengths:
    """A chain for `number` that has `part`, by continued fractions (Bergeron et al. 1989)."""
    if part in (1, number):
        return _chain(number)
    quotient, rest = divmod(number, part)
    start = _chain_through(part, rest) if rest > 1 else _chain(part)
    return (*start, *(part * each for each in _chain(quotient)[1:]), *[number] * bool(rest))
