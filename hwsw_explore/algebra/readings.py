"""Hints for numbers that were written in another radix than the one in which they are read.

A quoted number is read as hex, and a bare one as decimal. If that makes a curve invalid, the other
radixes are tried to word the error. The curve is refused either way.
"""

import re
from collections.abc import Collection, Iterator, Mapping

# Python reads no more digits than this as a decimal number.
_DIGITS = re.compile(r"[0-9]{1,4300}")
# Fewer ones and zeros than these are as likely decimal.
_BITS = re.compile(r"[01]{3,}")
# Over a prime, Sage and Magma print a point in decimal.
_SAGE_POINT = re.compile(r"\s*\(([0-9\s]+):([0-9\s]+):\s*1\s*\)\s*")
_LONGEST_QUOTED = 200


def as_decimal(value: object) -> object:
    """Read strings of decimal digits as decimal numbers, and leave anything else as it is.

    >>> as_decimal("10, 1f")
    [10, ' 1f']
    """
    if isinstance(value, list | tuple):
        return [_one_as_decimal(each) for each in value]
    if isinstance(value, str) and (point := _SAGE_POINT.fullmatch(value)):
        return as_decimal(point.groups())
    if isinstance(value, str) and "," in value:
        return as_decimal(value.strip().strip("()[]").split(","))
    return _one_as_decimal(value)


def quoted_decimals(table: Mapping[str, object]) -> dict[str, object]:
    """The keys whose quoted digits are another number in decimal than in hex, read as decimal.

    >>> quoted_decimals({"a": "486662", "b": "7", "prime": "0x65"})
    {'a': 486662}
    """
    read = {key: as_decimal(value) for key, value in table.items()}
    return {key: value for key, value in read.items() if _differs(table[key], value)}


def either_radix(key: str, value: object) -> str:
    """The error for one of the `quoted_decimals`, when nothing tells which radix is meant."""
    advice = "For decimal, leave out the quotes. For hex, put 0x in front"
    if isinstance(value, int) and value.bit_length() <= _LONGEST_QUOTED:
        advice = f'For decimal, write {key} = {value}. For hex, write {key} = "0x{value}"'
    return (
        f"{key} is in quotes and has only the digits 0 to 9, so it may be decimal or hex. {advice}"
    )


def other_readings(
    table: Mapping[str, object], decimal: Collection[str]
) -> Iterator[tuple[dict[str, object], str]]:
    """The curve's keys with hex read as decimal or the reverse, each change with its advice.

    The keys change one at a time, and then all at once. `decimal` has the keys whose integers were
    typed in decimal.
    """
    quoted = {key: as_decimal(value) for key, value in table.items()}
    bare = {key: _as_hex(value) for key, value in table.items() if key in decimal}
    if not isinstance(table.get("polynomial"), int):
        bare.pop("polynomial", None)  # exponents are decimal
    for readings, rule in (
        (quoted, "A quoted number is read as hex, but it fits as decimal"),
        (bare, "A number without quotes is read as decimal, but it fits as hex"),
    ):
        changed = {key: value for key, value in readings.items() if _differs(table[key], value)}
        tries = [{key: value} for key, value in changed.items()]
        for changes in tries + [changed] * (len(changed) > 1):
            lines = ", ".join(f"{key} = {_written(value)}" for key, value in changes.items())
            if len(lines) > _LONGEST_QUOTED:
                how = "without" if readings is quoted else "in"
                lines = f"{', '.join(changes)} {how} quotes"
            yield changes, f"{rule}. For that, write {lines}"


def bit_readings(table: Mapping[str, object]) -> Iterator[tuple[dict[str, object], str]]:
    """The curve's keys with strings of ones and zeros read as binary, with the advice for that.

    First all keys change at once, and then the polynomial alone.
    """
    read = {key: _as_bits(value) for key, value in table.items()}
    changed = [key for key in table if read[key][0] != table[key]]
    for keys in filter(None, (changed, [key for key in changed if key == "polynomial"])):
        lines = ", ".join(f"{key} = {read[key][1]}" for key in keys)
        if len(lines) > _LONGEST_QUOTED:
            lines = f"{', '.join(keys)} without quotes, and with 0b in front"
        advice = f"A quoted number is read as hex, but it fits as binary. For that, write {lines}"
        yield {key: read[key][0] for key in keys}, advice


def _as_bits(value: object) -> tuple[object, str]:
    """The value with its strings of bits as numbers, and how that is written."""
    if isinstance(value, list):
        read = [_as_bits(each) for each in value]
        return [each for each, _ in read], f"[{', '.join(text for _, text in read)}]"
    if isinstance(value, str) and _BITS.fullmatch(value):
        return int(value, 2), f"0b{value}"
    return value, _written(value)


def _one_as_decimal(value: object) -> object:
    digits = "".join(value.split()) if isinstance(value, str) else ""
    return int(digits) if _DIGITS.fullmatch(digits) else value


def _as_hex(value: object) -> object:
    def one(each: object) -> object:
        return str(each) if type(each) is int and each.bit_length() < 10_000 else each

    return [one(each) for each in value] if isinstance(value, list) else one(value)


def _differs(old: object, new: object) -> bool:
    """Whether `new` is another number. A single digit is the same either way."""
    if isinstance(new, list):
        olds = old if isinstance(old, list | tuple) else [None] * len(new)
        return any(map(_differs, olds, new))
    number = old if isinstance(new, str) else new
    return type(old) is not type(new) and isinstance(number, int) and number > 9


def _written(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, int):
        return str(value) if value.bit_length() < 10_000 else hex(value)
    return f'"{value}"'
