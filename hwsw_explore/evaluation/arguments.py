"""The seeded inputs that a run gets beside its scalar and its point, if the user gives none."""

import random
from dataclasses import replace
from functools import lru_cache

from hwsw_explore.algebra.curve import Curve, Element
from hwsw_explore.protocols.base import Arguments
from hwsw_explore.protocols.ecdsa import Signing
from hwsw_explore.protocols.multiplication import group_law

# A tiny group may have few signatures, or none for a key.
_TRIES = 64


def with_random_bits(
    arguments: Arguments, curve: Curve, blinding_bits: int, rng: random.Random
) -> Arguments:
    """The arguments with fresh bits for the countermeasures."""
    factor = 1 + _number(rng, curve.field.bits) % (curve.field.size - 1)
    return replace(arguments, blinding=_number(rng, blinding_bits), random_z=factor)


@lru_cache(maxsize=64)
def seeded_signature(curve: Curve) -> tuple[int, Element, Arguments]:
    """A key, its public key, and a digest and a nonce with the signature that they give."""
    rng, n = random.Random(curve.order), curve.order or 0
    for _ in range(_TRIES):
        key, nonce = (1 + _number(rng, n.bit_length()) % (n - 1) for _ in range(2))
        arguments = Arguments(_number(rng, n.bit_length()), nonce)
        if signature := Signing(curve, validation=True).reference(key, (), arguments):
            arguments = replace(arguments, signature=(signature[0], signature[1]))
            break
    return key, group_law(curve, key, curve.base), arguments


def _number(rng: random.Random, bits: int) -> int:
    # Only random() is promised to give the same numbers in every Python version.
    words = (int(rng.random() * 2**32) << low for low in range(0, bits, 32))
    return sum(words) % (1 << bits)
