"""A user's scalar and point, which may be a key as `openssl ec -text` prints it.

Such a key belongs to a curve. On any other, its scalar gives a point that is not the key's.
"""

import re

from hwsw_explore.algebra import notation
from hwsw_explore.algebra.catalog import builtin_curves, builtin_name, load_curve
from hwsw_explore.algebra.curve import Curve, Element
from hwsw_explore.errors import DesignError

_NAME = re.compile(
    r"(?:ASN1 OID|NIST CURVE): *([\w-]+)|\b((?:X|ED)\d+) (?:Private|Public)-Key", re.IGNORECASE
)


def parse_scalar(curve: Curve, value: object) -> int:
    _check_curve(curve, value, "scalar")
    return notation.parse_number(value, "scalar")


def parse_point(curve: Curve, value: object) -> Element:
    _check_curve(curve, value, "point")
    return notation.parse_element(curve, value)


def _check_curve(curve: Curve, text: object, what: str) -> None:
    if not isinstance(text, str):
        return
    found = _NAME.search(text)
    name = found[found.lastindex or 0] if found else None
    fits: bool | None
    if name and (known := builtin_name(name)):
        fits = _equation(load_curve(known)) == _equation(curve)
        name = known if known == name else f"{name} ({known})"
    elif (fits := _shows_a_point_of(curve, text)) is None:
        # Only the name is left to go by, and a curve file has none.
        fits = name is None or not builtin_name(curve.name)
    if not fits:
        others = (each.name for each in builtin_curves() if _shows_a_point_of(each, text))
        raise DesignError(
            f"{what} is from a key on {name or next(others, 'another curve')}, and the design is"
            f" for {curve.name}. Use the key's curve, or give only the hex digits"
        )


def _equation(curve: Curve) -> tuple[object, ...]:
    return curve.field, curve.h, curve.f


def _shows_a_point_of(curve: Curve, text: str) -> bool | None:
    """Whether the key's public point, or else its generator, is on the curve. None if unknown."""
    private = _octets(notation.PRIVATE_LABEL, text)
    public, generator = (
        _octets(notation.PUBLIC_LABEL, text),
        _octets(notation.GENERATOR_LABEL, text),
    )
    if not (point := public or generator):
        return None
    size = (curve.field.m + 7) // 8
    x, y = int.from_bytes(point[1 : 1 + size]), int.from_bytes(point[1 + size :])
    if curve.genus != 1 or len(point) not in (1 + size, 1 + 2 * size):
        return False
    if len(point) == 1 + 2 * size:
        return curve.contains((x, y))
    if public and not private:
        return None
    # The point is compressed, and every other x has a y on any curve. So compute the point.
    return curve.multiply(int.from_bytes(private) if public else 1, curve.base)[:1] == (x,)


def _octets(label: str, text: str) -> bytes:
    return bytes.fromhex(
        "".join((notation.under_label(label, text) or "").replace(":", "").split())
    )
