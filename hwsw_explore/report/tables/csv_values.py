"""Numbers and truth values as spreadsheets write them, in any locale."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from math import isfinite

POINT, COMMA = ".", ","

_EMPTY = {"", "-", "na", "n/a", "#n/a", "<na>", "nan", "none", "null"}
_TRUE = ("true", "1", "yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar")
_FALSE = ("false", "0", "no", "falsch", "faux", "falso", "onwaar")
_TRUTHS = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)
_SPACERS = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}\u2019"
_LARGEST_WHOLE = 2**63 - 1


def _number_pattern(mark: str, grouping: str) -> re.Pattern[str]:
    # pandas drops thousands separators wherever they stand, and would read 3.5 as 35.
    return re.compile(
        rf"(?P<sign>[-+]?)(?=[{mark}]?\d)"
        rf"(?P<whole>[1-9]\d{{0,2}}(?:[{grouping}{_SPACERS}]\d{{3}})+|\d*)"
        rf"(?:[{mark}](?P<fraction>\d*))?"
        rf"(?:[eE](?P<exponent>[-+]?\d{{1,3}})|[{_SPACERS}]?(?P<percent>%))?",
        re.ASCII,
    )


_NUMBERS = {POINT: _number_pattern(POINT, COMMA), COMMA: _number_pattern(COMMA, POINT)}


def possible_marks(numbers: Iterable[tuple[str, type]], marks: Sequence[str]) -> Sequence[str]:
    """The decimal marks that remain, once a cell that only one of them fits has decided.

    >>> possible_marks([("1,234", float), ("9,5", float)], (POINT, COMMA))
    [',']
    """
    for text, kind in numbers:
        if len(fitting := [mark for mark in marks if _fits(text, kind, mark)]) == 1:
            return fitting
    return marks


def _fits(text: str, kind: type, mark: str) -> bool:
    try:
        _read(text, kind, mark)
    except ValueError:
        return False
    return True


def read_value(text: str, kind: type, marks: Sequence[str]) -> bool | int | float | None:
    """The value of a cell, which must be the same under each of the decimal `marks`.

    A `ValueError` says what is wrong with the cell.

    >>> read_value("1.234,5", float, [COMMA])
    1234.5
    """
    first, *others = (_read(text, kind, mark) for mark in marks)
    if others and others[0] != first:
        raise ValueError(
            f"may mean {first:.12g} or {others[0]:.12g}, and no other number in the file decides."
            " Save it with commas between cells, decimal points and no thousands separators"
        )
    return first


def _read(text: str, kind: type, mark: str) -> bool | int | float | None:
    if text.lower() in _EMPTY:
        return None
    if kind is bool:
        if text.lower() not in _TRUTHS:
            raise ValueError("is neither true nor false")
        return _TRUTHS[text.lower()]
    match = _NUMBERS[mark].fullmatch(text.replace("\N{MINUS SIGN}", "-"))
    if match is None:
        other = COMMA if mark == POINT else POINT
        if _NUMBERS[other].fullmatch(text):
            raise ValueError(f"does not have the decimal mark {mark!r} of an earlier number")
        raise ValueError("is not a number")
    whole = re.sub(r"\D", "", match["whole"])
    exponent = -2 if match["percent"] else match["exponent"] or 0
    number = Decimal(f"{match['sign']}0{whole}.{match['fraction'] or ''}e{exponent}")
    if not isfinite(number) or (kind is int and abs(number) > _LARGEST_WHOLE):
        raise ValueError("is too large")
    if kind is float:
        return float(number)
    if number != int(number):
        raise ValueError("is not a whole number")
    if int(number.as_tuple().exponent) > 0:
        raise ValueError("may have lost its last digits. Save it without an exponent")
    return int(number)
