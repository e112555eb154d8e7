"""The seeded inputs that a run gets beside its scalar and its point, if the user gives none."""

import random
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from hwsw_explore.algebra.curve import Curve, Element
from hwsw_explore.protocols.base import Arguments
from hwsw_explore.protocols.ecdsa import Signing
from hwsw_explore.protocols.multiplication import group_law
from hwsw_explore.protocols.nonce import derived_nonces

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
        key = 1 + _number(rng, n.bit_length()) % (n - 1)
        arguments = signed(curve, key, Arguments(_number(rng, n.bit_length())))
        if all(arguments.signature):
            break
    return key, group_law(curve, key, curve.base), arguments


def signed(curve: Curve, key: int, arguments: Arguments, digest_bytes: int = 0) -> Arguments:
    """The arguments with RFC 6979's nonce for their digest, and the signature if there is one.

    A nonce from a seed would be public, and one signature with it would give the key away.
    """
    nonces = derived_nonces(curve.order or 0, key, arguments.digest, digest_bytes)
    for nonce in islice(nonces, _TRIES):
        arguments = replace(arguments, nonce=nonce, signature=(0, 0))
        if signature := Signing(curve, validation=True).reference(key, (), arguments):
            return replace(arguments, signature=(signature[0], signature[1]))
    return arguments


def _number(rng: random.Random, bits: int) -> int:
    # Only random() is promised to give the same numbers in every Python version.
    words = (int(rng.random() * 2**32) << low for low in range(0, bits, 32))
    return sum(words) % (1 << bits)
