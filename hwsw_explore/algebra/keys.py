"""Reading a scalar or a point from digits, a key file, PEM, or the text of `openssl ec -text`.

A key must be for the design's curve: on any other, its scalar would give a point that is not its
public key.
"""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from hwsw_explore.algebra import notation, openssl, x25519
from hwsw_explore.algebra.catalog import (
    builtin_curves,
    builtin_name,
    curve_from_parameters,
    is_curve_file,
    load_curve,
    prefix_errors,
)
from hwsw_explore.algebra.curve import Curve, CurveForm, Element
from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.from_galois import check_same_field, plain
from hwsw_explore.errors import DesignError

_NAME = re.compile(r"(?:ASN1 OID|NIST CURVE): *([\w-]+)", re.IGNORECASE)
_DIGITS = re.compile(r"[0-9a-fx:,\s]*", re.IGNORECASE)
# Other text that names no file may be a mistyped key, which "cannot read" would quote.
_KEY_FILE = re.compile(r".*\.(?:pem|der|key|pub|p8|pk8|txt|hex|bin)", re.IGNORECASE)
_PATH = re.compile(r"[^,:^\n]*(?:[/\\][^,:^\n/\\]*|\.[a-z]\w*)", re.IGNORECASE)
_KEY_SIZE = re.compile(r"-Key: \(([0-9]{1,9})")
_KEY_PART = re.compile(r"priv:|pub:|-Key:|-----BEGIN", re.IGNORECASE)
_COMPRESSED = (b"\x02", b"\x03")

_Value = TypeVar("_Value")


def parse_scalar(curve: Curve, value: object) -> int:
    return _parse(_scalar, curve, value, "scalar")


def parse_point(
    curve: Curve, value: object, x_alone: bool = False, checked: bool = True
) -> Element:
    """Read a point. With `x_alone`, an x stands for one of the two points that have it.

    Unless it is `checked`, it may be off the curve or out of range.
    """
    return _parse(partial(_point, x_alone=x_alone, checked=checked), curve, value, "point")


def parse_x25519(curve: Curve, value: object, what: str) -> int:
    """Read X25519's "scalar" or "point": the little-endian number in a string of 32 bytes."""
    return _parse(partial(_x25519_number, what=what), curve, value, what)


def _parse(
    parse: Callable[[Curve, object], _Value], curve: Curve, value: object, what: str
) -> _Value:
    """Apply `parse` to a value, or to the file that it names. Digits never name a file."""
    if isinstance(value, str) and not _DIGITS.fullmatch(value):
        value = Path(value) if os.path.exists(value) or _KEY_FILE.fullmatch(value) else value
    if isinstance(value, str):
        if not _last_number_is_complete(curve, value):
            with prefix_errors(what):
                openssl.check_whole(value)
        with _explain_non_digits(value, what):
            return parse(curve, value)
    if not isinstance(value, Path):
        return parse(curve, value)
    contents = openssl.read_der_or_text(value)
    with prefix_errors(str(value)):
        if isinstance(contents, bytes):
            return parse(curve, openssl.read_key(contents))
        openssl.check_whole(contents)
        with _explain_non_digits(contents, what, in_file=True):
            return parse(curve, contents)


def _last_number_is_complete(curve: Curve, text: str) -> bool:
    """Whether the last number of a pasted key has all its bytes. Then its curve may be left off."""
    if not (bits := _KEY_SIZE.search(text)):
        return True
    if "pub:" not in text:
        return 8 * len(notation.octets_under(notation.PRIVATE_LABEL, text)) >= int(bits[1])
    public = notation.octets_under(notation.PUBLIC_LABEL, text)
    coordinates = 1 if public.startswith(_COMPRESSED) else 2
    return len(public) == 1 + coordinates * ((curve.field.bits + 7) // 8)


@contextmanager
def _explain_non_digits(text: str, what: str, *, in_file: bool = False) -> Iterator[None]:
    """Give a better error for text that is no number at all, such as a curve file or a path."""
    try:
        yield
    except DesignError:
        if _KEY_PART.search(text):
            raise
        if is_curve_file(text):
            cause = f"{what} must be a key or hex digits, and this is a curve file, for curve="
        elif openssl.is_openssl(text) and what == "scalar":
            cause = "scalar must be a private key, and this is only a curve"
        elif openssl.is_openssl(text) and "generator" not in text.lower():
            cause = "point must be a key or a generator, and this is only a curve without one"
        elif not in_file and _PATH.fullmatch(text):
            cause = f"{what} is neither hex digits nor the path of a file that exists"
        else:
            raise
        raise DesignError(cause) from None


def _scalar(curve: Curve, value: object) -> int:
    if isinstance(value, str) and "-----BEGIN" in value and "priv:" not in value:
        value = _pem_key(value, "scalar")
    value = _printed_x25519(curve, value, "scalar") or value
    if isinstance(value, openssl.KeyFile):
        _curve_of(value, curve, "scalar")
        if value.private is None:
            has = "a public key" if value.public else "a curve"
            raise DesignError(f"scalar must be a private key, and this is only {has}")
        return value.private
    _check_curve(curve, value, "scalar")
    return notation.parse_number(value, "scalar")


def _point(curve: Curve, value: object, x_alone: bool, checked: bool) -> Element:
    """The point that `value` gives: for a key its public point, for a curve its generator."""
    if isinstance(value, str) and "-----BEGIN" in value and "pub:" not in value:
        printed = notation.under_label(notation.GENERATOR_LABEL, value)
        value = value if printed and "KEY-----" not in value else _pem_key(value, "point")
    value = _printed_x25519(curve, value, "point") or value
    if isinstance(value, openssl.KeyFile):
        own = _curve_of(value, curve, "point")
        if value.parameters.name == x25519.NAME:
            # Such a key has no y. Every form of it gets the same one, as any x alone does.
            value, x_alone = _x_of(value, own), True
        elif value.public:
            value = f"0x{value.public.hex()}"
        else:
            value = own.multiply(1 if value.private is None else value.private, own.base)
    _check_curve(curve, value, "point")
    fields: set[Field] = set()
    value = plain(value, fields)
    check_same_field(curve.field, fields)
    if not checked:
        return notation.parse_unchecked_point(curve, value, x_alone)
    return notation.parse_element(curve, value, x_alone=x_alone)


def _x25519_number(curve: Curve, value: object, what: str) -> int:
    if isinstance(value, str) and "-----BEGIN" in value:
        value = _pem_key(value, what)
    value = _printed_x25519(curve, value, what) or value
    if isinstance(value, openssl.KeyFile):
        if what == "scalar":
            return _scalar(curve, value)
        if value.parameters.name == x25519.NAME:
            return int.from_bytes(value.public, "little") if value.public else _x_of(value, curve)
        return _point(curve, value, x_alone=True, checked=True)[0]
    _check_curve(curve, value, what)
    if what == "point" and isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    if isinstance(value, str | bytes | bytearray):
        with suppress(DesignError):
            if len(octets := notation.parse_octets(value, what)) == x25519.KEY_BYTES:
                return int.from_bytes(octets, "little")
    elif not (number := notation.parse_number(value, what)) >> 8 * x25519.KEY_BYTES:
        return number
    raise DesignError(
        f"{what} of X25519 must be a key file, or {x25519.KEY_BYTES} bytes as in RFC 7748:"
        f" {2 * x25519.KEY_BYTES} hex digits, the lowest byte first"
    )


def _printed_x25519(curve: Curve, value: object, what: str) -> openssl.KeyFile | None:
    if not isinstance(value, str):
        return None
    # OpenSSL prints no other key on this curve, so even a `priv:` alone is little-endian.
    assumed = curve.form is CurveForm.MONTGOMERY and _equation(curve) == _equation(
        load_curve(x25519.NAME)
    )
    with prefix_errors(what):
        return openssl.printed_x25519(value, assumed=assumed)


def _x_of(key: openssl.KeyFile, curve: Curve) -> int:
    if key.public is None and key.private is not None:
        return curve.multiply(key.private, curve.base)[0]
    return x25519.decode_u(key.public or b"")


def _pem_key(text: str, what: str) -> openssl.KeyFile:
    with prefix_errors(what):
        return openssl.read_key(text)


def _curve_of(key: openssl.KeyFile, curve: Curve, what: str) -> Curve:
    """The key's own curve, which may differ from the design's only in its base."""
    name = key.parameters.name
    if name and not builtin_name(name):
        raise _other_curve(what, name, curve)
    own = curve_from_parameters(key.parameters, f"the curve of {what}")
    if _equation(own) != _equation(curve):
        same = (each.name for each in builtin_curves() if _equation(each) == _equation(own))
        raise _other_curve(what, name or next(same, "another curve"), curve)
    return own


def _other_curve(what: str, name: str, curve: Curve) -> DesignError:
    known = builtin_name(name)
    shown = f"{name} ({known})" if known and known.lower() != name.lower() else known or name
    return DesignError(
        f"{what} is from a key on {shown}, and the design is for {curve.name}."
        " Use the key's curve, or give only the hex digits"
    )


def _check_curve(curve: Curve, text: object, what: str) -> None:
    if not isinstance(text, str):
        return
    found = _NAME.search(text)
    name = found[1] if found else None
    fits: bool | None
    if name and (known := builtin_name(name)):
        fits = _equation(load_curve(known)) == _equation(curve)
    elif (fits := _has_point_on(curve, text)) is None:
        # Only the name is left to go by, and a curve file has none.
        fits = name is None or not builtin_name(curve.name)
    if not fits:
        others = (each.name for each in builtin_curves() if _has_point_on(each, text))
        raise _other_curve(what, name or next(others, "another curve"), curve)


def _equation(curve: Curve) -> tuple[object, ...]:
    return curve.field, curve.form, curve.coefficients


def _has_point_on(curve: Curve, text: str) -> bool | None:
    """Whether the key's public point, or else its generator, is on the curve. None if unknown."""
    private = notation.octets_under(notation.PRIVATE_LABEL, text)
    public = notation.octets_under(notation.PUBLIC_LABEL, text)
    # Every other x has a y on any curve. So a compressed point tells only if it can be computed.
    if public.startswith(_COMPRESSED) and not private:
        public = b""
    if not (point := public or notation.octets_under(notation.GENERATOR_LABEL, text)):
        return None
    size = (curve.field.bits + 7) // 8
    x, y = int.from_bytes(point[1 : 1 + size]), int.from_bytes(point[1 + size :])
    if curve.genus != 1 or len(point) not in (1 + size, 1 + 2 * size):
        return False
    if len(point) == 1 + 2 * size:
        return curve.contains((x, y))
    return curve.multiply(int.from_bytes(private) if public else 1, curve.base)[:1] == (x,)
