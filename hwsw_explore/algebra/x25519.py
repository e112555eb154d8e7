"""The byte strings of X25519 as numbers, by section 5 of RFC 7748."""

from hwsw_explore.errors import DesignError

NAME = "X25519"
KEY_BYTES = 32

_PRIME = 2**255 - 19
_LOW_255_BITS = 2**255 - 1


def decode_scalar(octets: bytes) -> int:
    """A private key, clamped: a multiple of the cofactor 8 that has exactly 255 bits.

    >>> decode_scalar(bytes([15] + 31 * [0])) - 2**254
    8
    """
    return _little_endian(octets, "private") & _LOW_255_BITS & ~7 | 1 << 254


def decode_u(octets: bytes) -> int:
    """The x of a public key. Its top bit is ignored, and the rest is taken modulo the prime."""
    return (_little_endian(octets, "public") & _LOW_255_BITS) % _PRIME


def _little_endian(octets: bytes, part: str) -> int:
    if len(octets) != KEY_BYTES:
        raise DesignError(
            f"the {part} part of the {NAME} key is cut short, damaged or given twice."
            f" It must have {KEY_BYTES} bytes"
        )
    return int.from_bytes(octets, "little")
