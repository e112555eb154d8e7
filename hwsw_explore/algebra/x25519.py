"""X25519 and its byte strings, by section 5 of RFC 7748."""

from hwsw_explore.algebra.curve import Curve, CurveForm
from hwsw_explore.errors import DesignError

NAME = "X25519"
KEY_BYTES = 32

_PRIME = 2**255 - 19
_LOW_255_BITS = 2**255 - 1
_A = 486662


def is_its_curve(curve: Curve) -> bool:
    if curve.form is not CurveForm.MONTGOMERY or curve.field.size != _PRIME:
        return False
    return (curve.coefficients["a"], curve.coefficients["b"]) == (_A, 1)


def multiply(key: int, u: int) -> int:
    """The function X25519, on the numbers in its byte strings. It gives 0 for the identity."""
    scalar, u = decode_scalar(encode(key)), u & _LOW_255_BITS
    points = [(1, 0), (u, 1)]
    for bit in map(int, f"{scalar:b}"):
        (x, z), (other_x, other_z) = points[bit], points[1 - bit]
        total = (x * other_x - z * other_z) ** 2, u * (x * other_z - z * other_x) ** 2
        double = (x * x - z * z) ** 2, 4 * x * z * (x * x + _A * x * z + z * z)
        points[bit], points[1 - bit] = ((a % _PRIME, b % _PRIME) for a, b in (double, total))
    x, z = points[0]
    return x * pow(z, _PRIME - 2, _PRIME) % _PRIME


def encode(number: int) -> bytes:
    return number.to_bytes(KEY_BYTES, "little")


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
