"""Digits that could be decimal or hex. A string is hex, and a number without quotes is not.

The other reading is never taken. It is only offered, where the usual one has been refused.
"""

import re
from collections.abc import Collection, Iterator, Mapping

# Python reads no more digits than this as a decimal number.
_DIGITS = re.compile(r"[0-9]{1,4300}")
_LONGEST_QUOTED = 200


def as_decimal(value: object) -> object:
    """Text that has only decimal digits as that number, also in a list. Else `value` itself."""
    if isinstance(value, list | tuple):
        return [_one_as_decimal(each) for each in value]
    if isinstance(value, str) and "," in value:
        return as_decimal(value.strip().strip("()[]").split(","))
    return _one_as_decimal(value)


def other_readings(
    table: Mapping[str, object], decimal: Collection[str]
) -> Iterator[tuple[dict[str, object], str]]:
    """Changes to a curve's keys, each with its advice: of one key, and then of all at once.

    `decimal` has the keys whose integers were typed in decimal.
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
