"""Proving that a recoder's signed digits add up to the scalar, for every scalar."""

from functools import lru_cache

from hwsw_explore.algorithms.methods.base import Method, recoder_of
from hwsw_explore.algorithms.recoding.recoder import MAX_DIGIT, Recoder

#: An error of this size at one place is more than all lower places can make up.
_BEYOND_REPAIR = MAX_DIGIT + 2
_PROGRAM = ("_recipe", "_doubling", "_multiples")


def has_signed_digits(method: Method) -> bool:
    """Whether it runs the usual program on a `Recoder.signed`, and so multiplies by their sum."""
    recoder = recoder_of(method)
    if any(getattr(type(method), name) is not getattr(Method, name) for name in _PROGRAM):
        return False
    taps = tuple(range(recoder.bits + 1 - len(recoder.taps), recoder.bits + 1))
    shape = recoder.taps, recoder.steps, recoder.stride, recoder.rewriter
    return shape == (taps, recoder.bits + 2, 1, None) and recoder.closing <= 1


@lru_cache(maxsize=16)
def least_wrong_scalar(recoder: Recoder) -> int | None:
    """The least scalar whose digits are worth another number, or None if there is none.

    It follows all scalars at once, place by place. Two are alike from there on if they agree in the
    recoder's state, the bits in view, and the error of the digits so far.

    >>> booth = Recoder.signed(lambda _, seen: ((seen & 1) - (seen >> 1), 0), 163, 1)
    >>> unsigned = Recoder.signed(lambda _, seen: ((seen & 1) ^ (seen >> 1), 0), 163, 1)
    >>> least_wrong_scalar(booth), least_wrong_scalar(unsigned)
    (None, 1)
    """
    ahead = len(recoder.taps) - 1
    # For each kind, the least of its scalars, which have zeros below the bits in view.
    least = {(0, 0, 0): 0}
    wrong: list[int] = []
    for place in reversed(range(recoder.bits + ahead + 1)):
        before, least, lowest = least, {}, place - ahead
        for (state, earlier, error), scalar in before.items():
            for bit in range(1 + (0 <= lowest < recoder.bits)):
                seen = (earlier << 1 | bit) & (2 << ahead) - 1
                digit, following = None, state
                if place <= recoder.bits:
                    digit, following = recoder.transitions[state << recoder.input_bits | seen]
                value = digit.row * (1 - 2 * digit.select) * (2 * digit.entry + 1) if digit else 0
                kind = following, seen & (1 << ahead) - 1, 2 * error + value - (seen >> ahead)
                longer = scalar | bit << max(lowest, 0)
                if abs(kind[2]) >= _BEYOND_REPAIR:
                    wrong = [min([*wrong, longer])]
                else:
                    least[kind] = min(longer, least.get(kind, longer))
    return min([*wrong, *(scalar for kind, scalar in least.items() if kind[2])], default=None)
