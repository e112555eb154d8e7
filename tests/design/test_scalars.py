import random
import time
from itertools import islice

import pytest

from hwsw_explore.design.scalars import typical_scalars
from tests.support.digits import non_adjacent_form


def has_average_naf(scalar):
    naf, bits = non_adjacent_form(scalar), scalar.bit_length()
    return (len(naf), sum(map(abs, naf))) == (bits + 1, 1 + round(bits / 3))


def released_scalars(bits, weight):
    """The rule of version 0.1.0, on which stored figures depend."""
    rng = random.Random(f"{bits} {weight}")
    while True:
        places = sorted(range(bits - 1), key=lambda _: rng.random())
        scalar = 1 << bits - 1 | sum(1 << place for place in places[: weight - 1])
        if weight != (bits + 1) // 2 or bits < 16 or has_average_naf(scalar):
            yield scalar


@pytest.mark.parametrize("bits", [1, 2, 15, 16, 17, 113, 163, 571, 2048])
def test_the_released_scalars_stay(bits):
    for weight in ((bits + 1) // 2, bits):
        ours, released = typical_scalars(bits, weight), released_scalars(bits, weight)
        assert list(islice(ours, 2)) == list(islice(released, 2))


@pytest.mark.parametrize("bits", [2049, 16384])
def test_a_long_scalar_is_typical_and_drawn_at_once(bits):
    start = time.process_time()
    scalar = next(typical_scalars(bits, (bits + 1) // 2))
    assert time.process_time() - start < 0.5
    assert (scalar.bit_length(), scalar.bit_count()) == (bits, (bits + 1) // 2)
    assert has_average_naf(scalar)
