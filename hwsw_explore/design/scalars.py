"""The scalar that a design runs when the user gives none."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import islice

from hwsw_explore.algebra.curve import CurveForm
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.knobs import Count, Derived, Knobs, Redoes, declare

MAX_SCALAR_BITS = 16384
#: Below this length, few scalars or none have both average weights.
_SHORTEST_WITH_AVERAGE_NAF = 16
#: Above this length it takes too long to draw scalars until one has them.
_LONGEST_REDRAWN = 2048


def _usual_bits(knobs: Knobs) -> int:
    curve = knobs["curve"]
    if curve.form is CurveForm.MONTGOMERY:  # their keys are multiples of the cofactor (RFC 7748)
        return int(max(curve.field.bits, (curve.order or 0).bit_length()))
    return int(curve.order.bit_length() if curve.order else curve.genus * curve.field.bits)


def average_weight(bits: int) -> int:
    return (bits + 1) // 2


def _check_weight(knobs: Knobs) -> None:
    if knobs["scalar_weight"] > knobs["scalar_bits"]:
        raise InfeasibleError(
            f"scalar_weight={knobs['scalar_weight']} is more than scalar_bits."
            f" Accepted: 1 to {knobs['scalar_bits']}"
        )


declare(
    "scalar_bits",
    "The longest scalar",
    Count(1, MAX_SCALAR_BITS),
    Derived(
        "the order's length, else gm; at least the prime's in Montgomery form",
        ("curve",),
        _usual_bits,
        tied=True,
    ),
    after="output",
    redoes=Redoes.NOTHING,
    tunable=False,
)
declare(
    "scalar_weight",
    "Ones in the default scalar",
    Count(1, MAX_SCALAR_BITS),
    Derived(
        "half of scalar_bits",
        ("scalar_bits",),
        lambda knobs: average_weight(knobs["scalar_bits"]),
        tied=True,
    ),
    after="scalar_bits",
    check=_check_weight,
    redoes=Redoes.NOTHING,
    tunable=False,
)


@cache
def default_scalar(bits: int, weight: int) -> int:
    return next(typical_scalars(bits, weight))


def typical_scalars(bits: int, weight: int) -> Iterator[int]:
    """Seeded scalars of full length with `weight` ones.

    If that is the average weight, so is that of their non-adjacent form, which then has the more
    common length of bits + 1 digits.
    """
    rng = random.Random(f"{bits} {weight}")
    average = weight == average_weight(bits) and bits >= _SHORTEST_WITH_AVERAGE_NAF
    while True:
        # Only random() is promised to give the same numbers in every Python version.
        places = sorted(range(bits - 1), key=lambda _: rng.random())
        scalar = 1 << bits - 1 | sum(1 << place for place in islice(places, weight - 1))
        if average and not _has_long_naf(scalar):
            continue
        if average and bits > _LONGEST_REDRAWN:
            scalar = _with_average_naf(scalar, rng)
        if not average or not _naf_excess(scalar):
            yield scalar


def _has_long_naf(scalar: int) -> bool:
    """Whether the non-adjacent form, 3k - k bit by bit without the lowest place, is longer."""
    return (3 * scalar).bit_length() == scalar.bit_length() + 2


def _naf_excess(scalar: int) -> int:
    """How far the weight of the non-adjacent form is from the average."""
    return abs((3 * scalar ^ scalar).bit_count() - 1 - round(scalar.bit_length() / 3))


def _with_average_naf(scalar: int, rng: random.Random) -> int:
    """Swap ones with zeros, and keep each swap that brings that weight nearer."""
    places = scalar.bit_length() - 1
    while excess := _naf_excess(scalar):
        swap = 1 << int(rng.random() * places) | 1 << int(rng.random() * places)
        other = scalar ^ swap
        if (
            other.bit_count() == scalar.bit_count()
            and _has_long_naf(other)
            and _naf_excess(other) < excess
        ):
            scalar = other
    return scalar
