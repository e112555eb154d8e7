"""How many digits a table shows, and the rounding of its numbers."""

import re
from collections.abc import Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal, localcontext
from numbers import Integral
from typing import NamedTuple

from hwsw_explore.errors import DesignError

MAX_DIGITS = 15
_USUAL_DIGITS = 4
#: From this power of ten on, a column is written with powers of ten. A stored figure, which its
#: reader may look for in results.csv, keeps its digits for longer than a product does.
_LARGE, _LARGE_IF_STORED = 6, 12


class Precision(NamedTuple):
    """A number of decimals, or of significant digits."""

    digits: int
    significant: bool = False


class Number(NamedTuple):
    """A number's digits, and the power of ten that multiplies them, if any."""

    digits: str
    exponent: int | None = None


def parse_precision(given: object) -> tuple[Precision | None, dict[str, Precision]]:
    """The precision of all columns of fractions, and that of named columns.

    >>> parse_precision("2,area*time_us=3s")[1]
    {'area*time_us': Precision(digits=3, significant=True)}
    """
    if given is None:
        return None, {}
    if isinstance(given, Mapping):
        return None, {str(name): _precision(value) for name, value in given.items()}
    if not isinstance(given, str):
        return _precision(given), {}
    named: dict[str, Precision] = {}
    for name, _, value in (part.rpartition("=") for part in given.split(",")):
        if name.strip() in named:
            raise DesignError(f"precision is given twice for {name.strip() or 'all columns'}")
        named[name.strip()] = _precision(value)
    return named.pop("", None), named


def _precision(given: object) -> Precision:
    text = str(given).strip().lower() if isinstance(given, str | Integral) else ""
    match = re.fullmatch(r"([0-9]{1,2})(s?)", text)
    if match is None or not bool(match[2]) <= int(match[1]) <= MAX_DIGITS:
        raise DesignError(
            f"precision {str(given)[:40]!r} is not accepted. Accepted: decimals such as 2,"
            f" or significant digits such as 3s, up to {MAX_DIGITS}"
        )
    return Precision(int(match[1]), bool(match[2]))


def rounded(values: Sequence[Decimal], precision: Precision) -> list[Number]:
    """The values to this precision. One that would round to zero keeps its first digit.

    >>> [each.digits for each in rounded([Decimal("2.675"), Decimal("0.0012")], Precision(2))]
    ['2.68', '0.001']
    """
    if not precision.significant:
        return [_fixed(value, precision.digits) for value in values]
    shortened = [_significant(value, precision.digits) for value in values]
    if _needs_powers(shortened, _LARGE):
        return [_with_power(value, precision.digits) for value in shortened]
    return [_fixed(x, precision.digits - 1 - x.adjusted() if x else 0) for x in shortened]


def aligned(values: Sequence[Decimal], stored: bool) -> list[Number]:
    """The values with equally many decimals.

    The smallest value keeps four significant digits, unless fewer decimals show all exactly.

    >>> [each.digits for each in aligned([Decimal("138.2"), Decimal("11.8655")], stored=True)]
    ['138.20', '11.87']
    """
    if _needs_powers(values, _LARGE_IF_STORED if stored else _LARGE):
        return [_with_power(value, _USUAL_DIGITS) for value in values]
    smallest = min((value.adjusted() for value in values if value), default=0)
    exact = max((-int(value.normalize().as_tuple().exponent) for value in values), default=0)
    return [_fixed(value, min(exact, _USUAL_DIGITS - 1 - smallest)) for value in values]


def in_full(value: Decimal) -> Number:
    return _fixed(value, -int(value.normalize().as_tuple().exponent))


def _needs_powers(values: Sequence[Decimal], large: int) -> bool:
    """Whether some value would take more than `large` digits up to its first significant one."""
    return any(not 2 - large <= value.adjusted() < large for value in values if value)


def _significant(value: Decimal, digits: int) -> Decimal:
    with localcontext(prec=digits, rounding=ROUND_HALF_UP):
        return +value


def _with_power(value: Decimal, digits: int) -> Number:
    if not value:
        return Number("0")
    short = _significant(value, digits)
    return Number(f"{short.scaleb(-short.adjusted()):.{digits - 1}f}", short.adjusted())


def _fixed(value: Decimal, decimals: int) -> Number:
    with localcontext(rounding=ROUND_HALF_UP):
        text = f"{value or Decimal(0):.{max(0, decimals)}f}"  # without the sign of -0.0
    if value and not Decimal(text):
        return rounded([value], Precision(1, significant=True))[0]
    return Number(text)
