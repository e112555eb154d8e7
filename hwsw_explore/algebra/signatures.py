"""Reading an ECDSA signature: r and s in hex, or the DER that OpenSSL writes."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from hwsw_explore.algebra import notation, openssl
from hwsw_explore.errors import DesignError
from hwsw_explore.files.text import read_whole

_DIGITS = re.compile(r"[0-9a-fx:,\s]*", re.IGNORECASE)
_ACCEPTED = "signature must be R,S in hex, or DER in hex or in a file that exists"


def parse_signature(value: object) -> tuple[int, int]:
    """Read r and s. They may be out of range, since turning that down is the verifier's job.

    >>> parse_signature("1f,2"), parse_signature("3006 02011f 020102")
    ((31, 2), (31, 2))
    """
    if isinstance(value, str) and not _DIGITS.fullmatch(value) and os.path.exists(value):
        value = Path(value)
    if isinstance(value, Path):
        return _from_der(read_whole(value, openssl.MAX_BYTES), f"{value} is no signature in DER")
    if isinstance(value, str) and "," not in value:
        with suppress(DesignError):
            value = notation.parse_octets(value, "signature")
    if isinstance(value, bytes | bytearray):
        return _from_der(bytes(value), _ACCEPTED)
    parts = value.strip().strip("()[]").split(",") if isinstance(value, str) else value
    if not isinstance(parts, Sequence) or len(parts) != 2:
        raise DesignError(_ACCEPTED)
    r, s = map(notation.parse_number, parts, ("r of signature", "s of signature"))
    return r, s


def _from_der(der: bytes, otherwise: str) -> tuple[int, int]:
    from asn1crypto.algos import DSASignature

    try:
        r, s = DSASignature.load(der, strict=True).native.values()
    except (ValueError, TypeError, RecursionError):
        raise DesignError(otherwise) from None
    # A bus carries no negative number, and 0 is out of range just as well.
    return max(r, 0), max(s, 0)
