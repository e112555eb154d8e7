"""Numbers, field polynomials and points, as people and OpenSSL write them.

A number may be a private key, and the text of a point may hold one, so no message quotes either.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from numbers import Integral

from hwsw_explore.algebra import binary, elliptic, integers
from hwsw_explore.algebra.binary_field import MAX_DEGREE, BinaryField
from hwsw_explore.algebra.curve import Curve, Element
from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.readings import as_decimal
from hwsw_explore.errors import DesignError, brief

_HEX = re.compile(r"(?:0x)?([0-9a-f][0-9a-f:]*)")
# A space or a colon after 0b makes it a byte, as OpenSSL and hex dumps print it.
_BINARY_TOO = re.compile(r"\s*0b[01][01\s]*", re.IGNORECASE)
_EXPONENTS = re.compile(r"[\[(]?([0-9]{1,99}(?:,[0-9]{1,99})+)[\])]?")
# OpenSSL prints a short number both ways: 10 (0xa).
_BOTH_WAYS = re.compile(r"([0-9]{1,99})\(0x([0-9a-f]+)\)?")
# A letter, or a field's generator as LaTeX, Magma and Sage write it: \alpha, F.1, z4.
_VARIABLE = r"[^\W\d_]|\\?alpha|(?:[a-z]\w{0,20}|\$)\.1|z[0-9]{1,4}"
_TERM = re.compile(rf"1|({_VARIABLE})" r"(?:\^\{([0-9]{1,99})\}|(?:\^|\*\*)([0-9]{1,99}))?")
# A point as Sage and Magma print it. One digit after a colon is no byte of an encoded point.
_PROJECTIVE = re.compile(r"\(([^:,]+):([^:,]+):([01])\)")
# What `openssl ec -text` and `openssl ecparam -text` write before a number and before a point.
PRIVATE_LABEL, PUBLIC_LABEL, GENERATOR_LABEL = r"priv", r"pub", r"generator \(\w+\)"
_NEXT = r"pub:|asn1 oid:|field type:|order:"
_TOO_SHORT_FOR_A_KEY = 7
_HIGHEST_IN_A_SUM = 2 * MAX_DEGREE

#: The y of a compressed point, as `Curve.decompress` gives it.
Decompress = Callable[[int, int], int | None]
_Coordinate = Callable[[Field, object, str], int]


def parse_hex(text: str, what: str) -> int:
    """Read a hex number, with or without 0x, spaces, colons and line breaks.

    `what` names the number in errors.

    >>> parse_hex("01:ff", "scalar")
    511
    """
    return int(_hex_digits(under_label(PRIVATE_LABEL, text) or text, what), 16)


def parse_number(value: object, what: str) -> int:
    """Read an integer that is not negative, or a hex string."""
    if isinstance(value, str):
        return parse_hex(value, what)
    if not _is_natural(value):
        raise DesignError(
            f"{what} must be a hex string or an integer from 0 up, not {_kind_of(value)}"
        )
    assert isinstance(value, Integral)
    return int(value)


def parse_octets(value: object, what: str) -> bytes:
    """Read a byte string, or its hex digits. Zeros in front count.

    >>> parse_octets("00:ff", "digest").hex()
    '00ff'
    """
    if isinstance(value, str):
        if not (match := _HEX.fullmatch(_squeeze(value))):
            raise DesignError(f"{what} must be bytes in hex, {_why_not_hex(value)}")
        if any(len(group) % 2 for group in match[1].split(":")):
            raise DesignError(f"{what} must have two hex digits for each byte, zeros in front too")
        return bytes.fromhex(match[1].replace(":", ""))
    if not isinstance(value, bytes | bytearray):
        raise DesignError(f"{what} must be bytes or a hex string, not {_kind_of(value)}")
    if not value:
        raise DesignError(f"{what} must have at least one byte")
    return bytes(value)


def parse_integer(value: object, what: str, prime: int | None = None) -> int:
    """Read an integer of either sign, a hex string, or an expression in which p is `prime`."""
    if isinstance(value, str) and integers.is_expression(value):
        return integers.evaluate(value, what, prime)
    if isinstance(value, Integral) and int(value) < 0:
        return int(value)
    if not isinstance(value, str) and not _is_natural(value):
        raise DesignError(f"{what} must be an integer or a string, not {_kind_of(value)}")
    return parse_number(value, what)


def parse_field_element(field: Field, value: object, what: str) -> int:
    """Read a number of the field, or in GF(2^m) a sum of powers of the generator: z^3 + 1."""
    if isinstance(field, BinaryField):
        return _binary_element(field, value, what)
    if not field.contains(number := parse_number(value, what)):
        raise DesignError(f"{what} must be below the prime, {field.modulus_text}")
    return number


def _binary_element(field: BinaryField, value: object, what: str) -> int:
    if isinstance(value, str) and (total := _sum_in_element(field, value)):
        return _evaluate(field, total[1], what)
    try:
        number = parse_number(value, what)
    except DesignError:
        if isinstance(value, str) and re.search(r"[+^]", value) and len(value.split("\n")) == 1:
            raise DesignError(
                f"{what} must be a hex number, or a sum of powers of one letter, such as z^3 + 1"
            ) from None
        raise
    if not field.contains(number):
        raise DesignError(
            f"{what} has {number.bit_length()} bits, "
            f"but an element of GF(2^{field.m}) has {field.m} at most"
        )
    return number


def check_variable(values: Sequence[object], polynomial: object = None) -> None:
    """Refuse a letter that is used both as a hex digit and as a variable: "a" and "a^3 + 1"."""
    flat = [each for value in values for each in (value if isinstance(value, list) else [value])]
    texts, variables = set[str](), dict[str, str]()
    for text in (_squeeze(each) for each in flat if isinstance(each, str)):
        point = _PROJECTIVE.fullmatch(text)
        parts = set(point.groups()) if point else {part.strip("()[]") for part in text.split(",")}
        texts |= parts
        if point and len(letters := parts - {"0", "1"}) == 1:  # nothing in it shows that it is hex
            variables[letters.pop()] = "a point from Sage or Magma"
    for text in texts:
        if len(text) > 1 and (total := _sum_of_powers(text)):
            variables[total[0]] = "another element"
    text = _squeeze(polynomial) if isinstance(polynomial, str) else ""
    if len(text) > 1 and (total := _sum_of_powers(text)):
        variables[total[0]] = "the polynomial"
    if both := sorted(texts & set(variables) & set("abcdef")):
        raise DesignError(
            f'"{both[0]}" is both a hex digit and the variable of {variables[both[0]]}.'
            f' Write "{both[0]}^1" for the variable, or "0x{both[0]}" for the digit'
        )


def parse_polynomial(value: object) -> tuple[int, ...]:
    """Read a field polynomial from its exponents, a hex number or a sum of powers.

    >>> parse_polynomial("x^7 + x + 1"), parse_polynomial("0x83")
    ((7, 1, 0), (7, 1, 0))
    """
    if isinstance(value, list | tuple) and value and all(map(_is_natural, value)):
        exponents = [int(exponent) for exponent in value]
    elif isinstance(value, str):
        exponents = _exponents_in_text(value)
    elif isinstance(value, Integral) and _is_natural(value):
        exponents = _exponents_in_number(int(value))
    else:
        raise _not_a_polynomial(value)
    if repeated := [exponent for exponent, count in Counter(exponents).items() if count > 1]:
        raise DesignError(f"polynomial has the exponent {brief(repeated[0])} more than once")
    return tuple(sorted(exponents, reverse=True))


def parse_element(
    curve: Curve, value: object, what: str = "point", x_alone: bool = False
) -> Element:
    """Read a point or a divisor class on `curve`, other than the identity.

    With `x_alone`, an x stands for one of the two points that have it.
    """
    try:
        return _element_on(curve, value, what, x_alone)
    except DesignError as error:
        hint = ""
        with suppress(DesignError):
            decimal = _element_on(curve, as_decimal(value), what, x_alone)
            fits = ",".join(f"{c:x}" for c in decimal)
            hint = f". Its digits are read as hex, but it fits as decimal. For that, write {fits}"
        raise DesignError(f"{error}{hint}") from None


def _element_on(curve: Curve, value: object, what: str, x_alone: bool) -> Element:
    if isinstance(curve.field, BinaryField):
        check_variable([value])
    if x_alone and (lone := _lone_coordinate(curve.field, value)) is not None:
        x = parse_field_element(curve.field, lone, f"x of {what}")
        if (y := curve.decompress(x, 0)) is None:
            raise DesignError(f"{what} is not on the curve {curve.name}: this x is on its twist")
        return x, y
    element = parse_coordinates(curve.field, curve.genus, curve.decompress, value, what)
    if not curve.contains(element):
        raise DesignError(f"{what} is not on the curve {curve.name}")
    return element


def parse_unchecked_point(curve: Curve, value: object, x_alone: bool) -> Element:
    """Read the coordinates of what may be no point at all. An x that has no y is given a 0."""
    with suppress(DesignError):
        return _element_on(curve, value, "point", x_alone)

    def number(field: Field, value: object, what: str) -> int:
        with suppress(DesignError):
            return parse_field_element(field, value, what)
        return parse_number(value, what)

    if x_alone and (lone := _lone_coordinate(curve.field, value)) is not None:
        return number(curve.field, lone, "x of point"), 0
    if isinstance(curve.field, BinaryField):
        check_variable([value])
    return parse_coordinates(curve.field, 1, lambda x, bit: 0, value, "point", number)


def _lone_coordinate(field: Field, value: object) -> object | None:
    """The one coordinate that `value` is, or None if it has several or is an encoded point."""
    if isinstance(value, list | tuple):
        return value[0] if len(value) == 1 else None
    if not isinstance(value, str):
        return value if isinstance(value, Integral) else None
    # An encoded point has a byte more than any x.
    if digits := _HEX.fullmatch(_squeeze(value)):
        length = len(digits[1].replace(":", "").lstrip("0"))
        return value if length <= 2 * ((field.bits + 7) // 8) else None
    return None if re.search("[,:]", value) else value


def parse_coordinates(
    field: Field,
    genus: int,
    decompress: Decompress,
    value: object,
    what: str,
    read: _Coordinate = parse_field_element,
) -> Element:
    """Read coordinates from a list, "X,Y,..", or for genus 1 "(X : Y : 1)" or a SEC 1 encoding."""
    if genus == 1 and isinstance(value, str) and (point := _PROJECTIVE.fullmatch(_squeeze(value))):
        if point[3] == "0":
            raise DesignError(f"{what} is the identity, which is not accepted as input")
        value = [point[1], point[2]]
    if isinstance(value, str):
        label = PUBLIC_LABEL if "pub:" in value.lower() else GENERATOR_LABEL
        parts = (under_label(label, value) or value).strip().strip("()[]").split(",")
        encoded = genus == len(parts) == 1
        value = _decode_point(field, decompress, parts[0], what, read) if encoded else parts
    layout = "x, y" if genus == 1 else ", ".join(f"{c}{i}" for c in "uv" for i in range(genus))
    if not isinstance(value, Sequence) or isinstance(value, bytes | bytearray):
        raise DesignError(f"{what} must be a list of coordinates ({layout}), not {_kind_of(value)}")
    if len(value) not in range(2, 2 * genus + 1, 2):
        raise DesignError(f"{what} must have {2 * genus} coordinates ({layout}), not {len(value)}")
    return tuple(
        read(field, coordinate, f"coordinate {position} of {what}")
        for position, coordinate in enumerate(value, start=1)
    )


def _decode_point(
    field: Field, decompress: Decompress, text: str, what: str, read: _Coordinate
) -> list[int]:
    """Decode a point: SEC 1's 04 with x and y, 02 or 03 with x alone, or X9.62's 06 or 07."""
    digits = _hex_digits(text, what).lstrip("0")
    width = 2 * ((field.bits + 7) // 8)
    form, x, y = digits[:1], digits[1 : 1 + width], digits[1 + width :]
    if form in ("2", "3") and len(digits) == 1 + width:
        known = read(field, int(x, 16), f"x of {what}")
        if (found := decompress(known, int(form) & 1)) is None:
            raise DesignError(f"{what} is compressed, and no point of the curve has its x")
        return [known, found]
    if form not in ("4", "6", "7") or len(y) != width:
        raise DesignError(
            f"{what} must have 2 coordinates (x, y), or be 04 followed by x and y in {width} hex"
            " digits each, or 02 or 03 followed by x"
        )
    point = [int(x, 16), int(y, 16)]
    if form != "4" and all(map(field.contains, point)) and _y_bit(field, *point) != int(form) & 1:
        raise DesignError(f"{what} starts with 0{form}, which does not agree with its y")
    return point


def _y_bit(field: Field, x: int, y: int) -> int:
    return elliptic.y_bit(field, x, y) if isinstance(field, BinaryField) else y & 1


def under_label(label: str, text: str) -> str | None:
    """The hex bytes after a label in OpenSSL's text. None unless the label occurs just once."""
    # The next label must follow, or a damaged byte would silently cut the number short.
    block = rf"\b(?:{label}):\s*((?:[0-9a-f]{{2}}:\s*)*[0-9a-f]{{2}})(?=\s*\Z|\s+(?:{_NEXT}))"
    found: list[str] = re.findall(block, text, re.IGNORECASE)
    return found[0] if len(found) == 1 else None


def octets_under(label: str, text: str) -> bytes:
    """What `under_label` finds, as bytes. They are none if it finds nothing."""
    return bytes.fromhex((under_label(label, text) or "").replace(":", ""))


def _hex_digits(text: str, what: str) -> str:
    if _BINARY_TOO.fullmatch(text):
        raise DesignError(
            f"{what} starts with 0b and has only ones and zeros, so it is both binary and hex."
            " If it is hex, put 0x in front: 0x0b1011. If it is binary, write it in hex:"
            " 0b1011 is 0xb"
        )
    if both := _BOTH_WAYS.fullmatch(_squeeze(text)):
        if int(both[1]) != int(both[2], 16):
            raise DesignError(f"{what} is given in decimal and in hex, and the two differ")
        return both[2]
    match = _HEX.fullmatch(_squeeze(text))
    if not match:
        raise DesignError(f"{what} must be a hex number, {_why_not_hex(text)}")
    first, *rest = match[1].split(":")
    # Whether 1:2 means 0x12 or 0x0102 is anyone's guess.
    if any(len(group) % 2 for group in rest):
        raise DesignError(f"{what} must have whole bytes between its colons")
    return first + "".join(rest)


def _why_not_hex(text: str) -> str:
    if len(text) <= _TOO_SHORT_FOR_A_KEY:
        return f"not {text!r}"
    if re.search(r"priv:|pub:|-Key:|-----BEGIN", text, re.IGNORECASE):
        return (
            "but it is a key in which that part is missing, damaged or given twice."
            " Give all that `openssl ec -text` prints for one key"
        )
    if stray := re.search(r"(?i)[^0-9a-f:\s]", re.sub(r"(?i)^(\s*0)x", r"\1 ", text)):
        return f"but its character {stray.start() + 1} is {stray[0]!r}"
    return "and start with a digit"


def _kind_of(value: object) -> str:
    if isinstance(value, Integral) and int(value) < 0:
        return "a negative number"
    return f"a value of type {type(value).__name__}"


def _exponents_in_text(text: str) -> list[int]:
    squeezed = _squeeze(text)
    if listed := _EXPONENTS.fullmatch(squeezed):
        return [int(exponent) for exponent in listed[1].split(",")]
    if _HEX.fullmatch(squeezed) or _BOTH_WAYS.fullmatch(squeezed):
        return _exponents_in_number(parse_hex(text, "polynomial"))
    if not (total := _sum_of_powers(squeezed)):
        raise _not_a_polynomial(text)
    return total[1]


def _sum_of_powers(squeezed: str) -> tuple[str, list[int]] | None:
    """The variable and the exponents, if the text is a sum of powers of one variable."""
    plain = re.sub(f"[{integers.SUPERSCRIPTS}]+", r"^\g<0>", squeezed)
    plain = plain.translate(str.maketrans(integers.SUPERSCRIPTS, "0123456789"))
    exponents, variables = [], set()
    for term in plain.split("+"):
        if not (match := _TERM.fullmatch(term)):
            return None
        variables.add(match[1] or "")
        exponents.append(int(match[2] or match[3] or 1) if match[1] else 0)
    return None if len(variables - {""}) > 1 else (max(variables), exponents)


def _sum_in_element(field: BinaryField, text: str) -> tuple[str, list[int]] | None:
    squeezed = _squeeze(text)
    # Alone, these are likelier a mistyped digit. Sage's name for the root ends in the degree.
    mistyped = re.fullmatch(r"[ilo]|z[0-9]+", squeezed) and squeezed != f"z{field.m}"
    return None if _HEX.fullmatch(squeezed) or mistyped else _sum_of_powers(squeezed)


def _evaluate(field: BinaryField, exponents: list[int], what: str) -> int:
    if len(exponents) == 1:
        return field.power(0b10, exponents[0])
    if len(set(exponents)) < len(exponents):
        raise DesignError(f"{what} has the same power more than once")
    if max(exponents) > _HIGHEST_IN_A_SUM:
        raise DesignError(f"{what} is a sum with a power above the limit of {_HIGHEST_IN_A_SUM:,}")
    return field.reduce(sum(1 << exponent for exponent in exponents))


def _exponents_in_number(number: int) -> list[int]:
    if not 0 < number.bit_length() <= MAX_DEGREE + 1:
        raise DesignError(f"polynomial must not be zero, nor have a degree above {MAX_DEGREE}")
    return list(binary.exponents_of(number))


def _not_a_polynomial(value: object) -> DesignError:
    return DesignError(
        "polynomial must be a list of exponents such as [7, 1, 0], a hex string such as "
        f'"0x83", or a sum such as "x^7 + x + 1", not {brief(value)}'
    )


def _is_natural(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0


def _squeeze(text: str) -> str:
    return "".join(text.split()).lower()
