"""The rewriting of a scalar into a non-adjacent form, in radix 2 or tau, one place in a step.

It starts at the lowest place, so it must end before the recoder can give the leading digit.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import zip_longest
from typing import NamedTuple

from hwsw_explore.algebra.radix import Number, Radix, window_digits

# After 2n divisions by tau, what is left of an n-bit scalar is at most 1 + 1/(sqrt(2) - 1) long.
_NORM_LEFT = 12


class _Progress(NamedTuple):
    """The state between steps.

    A window has so many places `left`, and this `code` so far. Once it has `ended`, the next step
    writes its marker and adds its correction to the `carry`.
    """

    carry: Number = (0, 0)
    left: int = 0
    code: int = 0
    ended: bool = False


@dataclass(frozen=True)
class NafRewriter:
    """Rewrites a scalar of up to `bits` bits into a string with the digits of its NAF of a `width`.

    A digit that is not zero has `width` - 1 zeros above it, which leaves room for its code. That is
    the number's own next places, and above it stands a one as a marker. So the string reads from
    the top, and a digit's place is `width` below its marker.

    In radix tau the scalar is first reduced modulo tau^m - 1, where m is the `degree`. That holds
    for every point of the curve. Dividing by tau again and again gives some 2m places (Brumley and
    Järvinen 2010). The first m are kept, and are added to the later ones as those come.

    >>> f"{NafRewriter(3, width=2).rewrite(7):b}"  # 8 - 1: the codes 0 and 1, each under a marker
    '100110'
    """

    bits: int
    width: int
    radix: Radix = Radix()  # noqa: RUF009  # it is frozen
    degree: int = 0

    @cached_property
    def divisions(self) -> int:
        """The most places of a scalar in this radix, before it is reduced."""
        if not self.radix.mu:
            return self.bits
        rest = max(len(self.radix.expansion(n)) for n in self.radix.numbers_up_to(_NORM_LEFT))
        return 2 * self.bits + rest

    @cached_property
    def length(self) -> int:
        """The places of the string."""
        places = max(self.degree, self.divisions - self.degree)
        return places + _limits(self.radix, self.width).steps_to_rest

    @property
    def steps(self) -> int:
        return self.degree + self.length

    @property
    def values(self) -> tuple[int, ...]:
        """The signed odd digit for each code."""
        return _codes(self.radix, self.width)[0]

    @property
    def corrections(self) -> tuple[Number, ...]:
        """For each code, what its places are worth beyond its digit, at the place above them."""
        return _codes(self.radix, self.width)[1]

    @property
    def carry_bits(self) -> int:
        """The length in two's complement of each part of the carry, and of their sums."""
        return _limits(self.radix, self.width).carry_bits

    def rewrite(self, scalar: int) -> int:
        places = self.radix.expansion((scalar, 0))
        if self.degree:
            pairs = zip_longest(places[: self.degree], places[self.degree :], fillvalue=0)
            places = list(map(sum, pairs))
        string, progress = 0, _Progress()
        for place, addend in zip_longest(range(self.length), places, fillvalue=0):
            bit, progress = _step(self.radix, self.width, progress, addend)
            string |= bit << place
        assert progress == _Progress()
        return string


def _step(radix: Radix, width: int, progress: _Progress, addend: int) -> tuple[int, _Progress]:
    """The string's next bit, and the state after it."""
    _, left, code, ended = progress
    total = _total(radix, width, progress, addend)
    bit, carry = total[0] & 1, radix.shift(total)
    if left:
        return bit, _Progress(carry, left - 1, code >> 1 | bit << width - 2, left == 1)
    return int(ended), _Progress(carry, bit * (width - 1))


def _total(radix: Radix, width: int, progress: _Progress, addend: int) -> Number:
    (a, b), _, code, ended = progress
    more_a, more_b = _codes(radix, width)[1][code] if ended else (0, 0)
    return a + more_a + addend, b + more_b


@cache
def _codes(radix: Radix, width: int) -> tuple[tuple[int, ...], tuple[Number, ...]]:
    splits = {u: radix.split(number, width) for u, number in window_digits(radix, width).items()}
    values = tuple(sorted(splits, key=splits.__getitem__))
    return values, tuple((-a, -b) for _, (a, b) in map(splits.__getitem__, values))


class _Limits(NamedTuple):
    carry_bits: int
    steps_to_rest: int


@cache
def _limits(radix: Radix, width: int) -> _Limits:
    """The worst cases over all states that any input can reach."""
    addends = range(3 if radix.mu else 2)
    states, waiting, parts = {_Progress()}, [_Progress()], {0}
    while waiting:
        progress = waiting.pop()
        for addend in addends:
            _, following = _step(radix, width, progress, addend)
            parts |= {*_total(radix, width, progress, addend), *following.carry}
            if following not in states:
                states.add(following)
                waiting.append(following)
    steps = 0
    while states != {_Progress()}:
        states, steps = {_step(radix, width, each, 0)[1] for each in states}, steps + 1
    return _Limits(1 + max(max(parts), ~min(parts)).bit_length(), steps)
