"""ECDSA's nonce from the key and the digest, by section 3.2 of RFC 6979."""

import hmac
from collections.abc import Iterator

from hwsw_explore.protocols.ecdsa import digest_number

# A digest does not say which function made it, so its length picks the one of SHA-1 and SHA-2.
# Any other length gets SHA-256.
_HASH_OF_LENGTH = {20: "sha1", 28: "sha224", 32: "sha256", 48: "sha384", 64: "sha512"}


def derived_nonces(order: int, key: int, digest: int, digest_bytes: int) -> Iterator[int]:
    """The candidates, in order. Signing takes the first for which neither r nor s is 0."""
    name, size = _HASH_OF_LENGTH.get(digest_bytes, "sha256"), (order.bit_length() + 7) // 8
    seed = b"".join((each % order).to_bytes(size) for each in (key, digest))
    length = len(hmac.digest(b"", b"", name))
    secret, state = bytes(length), b"\x01" * length
    for separator in (b"\x00", b"\x01"):
        secret = hmac.digest(secret, state + separator + seed, name)
        state = hmac.digest(secret, state, name)
    while True:
        stream = b""
        while len(stream) < size:
            state = hmac.digest(secret, state, name)
            stream += state
        if 0 < (nonce := digest_number(stream, order)) < order:
            yield nonce
        secret = hmac.digest(secret, state + b"\x00", name)
        state = hmac.digest(secret, state, name)
