"""The scalar that a design runs when the user gives none."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import islice

from hwsw_explore.algorithms.methods.left_to_right import non_adjacent_form

#: Below this length, few scalars or none have both average weights.
_SHORTEST_WITH_AVERAGE_NAF = 16


@cache
def default_scalar(bits: int, weight: int) -> int:
    return next(typical_scalars(bits, weight))


def typical_scalars(bits: int, weight: int) -> Iterator[int]:
    """Seeded scalars of full length with `weight` ones.

    If that is the average weight, so is that of their non-adjacent form, which then has the more
    common length of bits + 1 digits.
    """
    rng = random.Random(f"{bits} {weight}")
    average = weight == (bits + 1) // 2 and bits >= _SHORTEST_WITH_AVERAGE_NAF
    while True:
        # Only random() is promised to give the same numbers in every Python version.
        places = sorted(range(bits - 1), key=lambda _: rng.random())
        scalar = 1 << bits - 1 | sum(1 << place for place in islice(places, weight - 1))
        naf = non_adjacent_form(scalar)
        if not average or (len(naf), sum(map(abs, naf))) == (bits + 1, 1 + round(bits / 3)):
            yield scalar
