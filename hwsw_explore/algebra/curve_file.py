"""Curve files: TOML with a field polynomial, coefficients, and optionally a base and its order."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import chain

from hwsw_explore.algebra import notation
from hwsw_explore.algebra.binary_curve import BinaryCurve, check_equation, genus_of
from hwsw_explore.algebra.binary_field import MAX_DEGREE, BinaryField
from hwsw_explore.algebra.curve import Curve, Element
from hwsw_explore.algebra.readings import as_decimal, bit_readings, other_readings
from hwsw_explore.errors import DesignError
from hwsw_explore.files.names import known_keys, known_name, match_name

KEYS = ("polynomial", "a", "b", "h", "f", "base", "order", "cofactor", "vetted")

_ASSIGNMENT = re.compile(r"""[ \t]*["']?([\w-]+)["']?[ \t]*=[ \t\[]*(0[xob])?""")

Table = Mapping[str, object]


class _CurveKeyError(DesignError):
    """An error in a curve's description, with the key that is at fault, if there is one."""

    def __init__(self, cause: str, key: str | None) -> None:
        super().__init__(cause)
        self.key = key


def curve_from_toml(table: Table, text: str, name: str, *, check_order: bool = True) -> Curve:
    """The curve in a TOML file. `table` is the parsed `text`, and errors start with `name`."""
    lines, decimal = dict[str, int](), set[str]()
    for number, line in enumerate(text.split("\n"), start=1):
        if (found := _ASSIGNMENT.match(line)) and found[1] in table:
            key = match_name(found[1], KEYS) or found[1]
            lines.setdefault(key, number)
            if not found[2]:
                decimal.add(key)
    return curve_from_table(table, name, lines, decimal, check_order=check_order)


def curve_from_table(
    table: Table,
    name: str,
    lines: Mapping[str, int] | None = None,
    decimal: Collection[str] = (),
    *,
    check_order: bool = True,
) -> Curve:
    """The curve that the keys of a curve file describe.

    `lines` has each key's line, for errors. `decimal` has the keys whose integers were typed
    without 0x.
    """
    known: Table = {}
    try:
        for key in table:
            with _at_key(key):
                known_name("key", key, KEYS)
        with _at_key(None):
            known = known_keys("key", table, KEYS)
        _check_not_a_degree(known, decimal)
        return _curve(known, name, check_order)
    except _CurveKeyError as error:
        line = (lines or {}).get(error.key or "")
        place = f"{name}: line {line}" if line else name
        hint = _hint(known, name, decimal)
        # Python, which gives no lines, does not tell how a number was typed.
        if isinstance(known.get("polynomial"), str) or lines is None:
            suspect = error.key == "polynomial"
        else:
            suspect = "polynomial" in decimal
        if suspect and not hint:
            hint = _degree_hint(known)
        raise DesignError(f"{place}: {error}{hint}") from None


def curve_to_toml(curve: Curve) -> str:
    """A curve file that loads as the same curve, but for its names."""
    lines = [f"polynomial = {list(curve.field.exponents)}"]
    if curve.genus == 1:
        lines += [f'{key} = "{curve.coefficients[key]:x}"' for key in "ab"]
    else:
        lines += [_hex_list("h", curve.h), _hex_list("f", curve.f)]
    if not curve.free_base:
        lines.append(_hex_list("base", curve.base))
    numbers = {"order": curve.order, "cofactor": curve.cofactor}
    lines += [f'{key} = "{value:x}"' for key, value in numbers.items() if value is not None]
    lines.append(f"vetted = {str(curve.vetted).lower()}")
    return "\n".join(lines) + "\n"


@contextmanager
def _at_key(key: str | None, name: str = "", advice: str = "") -> Iterator[None]:
    """Attribute any `DesignError` to `key`, without the `name` that a `Curve` puts in front."""
    try:
        yield
    except DesignError as error:
        raise _CurveKeyError(str(error).removeprefix(f"{name}: ") + advice, key) from None


def _curve(table: Table, name: str, check_order: bool) -> Curve:
    with _at_key("polynomial"):
        if "polynomial" not in table:
            raise DesignError(
                "polynomial is missing; write for example polynomial = [83, 7, 4, 2, 0]"
            )
        field = BinaryField(notation.parse_polynomial(table["polynomial"]))
    with _at_key(None):
        elements = [table[key] for key in (*"abhf", "base") if key in table]
        notation.check_variable(elements, table["polynomial"])
    h, f = _equation(field, table)
    base: Element = ()
    if "base" in table:
        with _at_key("base"):
            base = notation.parse_coordinates(field, f, table["base"], "base")
    order, cofactor = (_number(table, key) for key in ("order", "cofactor"))
    vetted = table.get("vetted", False)
    if not isinstance(vetted, bool):
        raise _CurveKeyError("vetted must be true or false, without quotes", "vetted")
    return _build(name, field, h, f, base, order, cofactor, vetted, check_order)


def _number(table: Table, key: str) -> int | None:
    with _at_key(key):
        return notation.parse_number(table[key], key) if key in table else None


def _equation(field: BinaryField, table: Table) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The polynomials h and f of the curve's equation, from the keys a and b, or h and f."""
    given = [key for key in "abhf" if key in table]
    if given == ["a", "b"]:
        a, b = (_element(field, table, key) for key in given)
        h: tuple[int, ...] = (0, 1)
        f: tuple[int, ...] = (b, 0, a, 1)
    elif given == ["h", "f"]:
        h, f = (_coefficients(field, table, key) for key in given)
    else:
        has = ", ".join(given) or "none"
        raise _CurveKeyError(f"a curve needs either a and b, or h and f; the file has {has}", None)
    with _at_key(given[1]):
        check_equation(field, h, f)
    return h, f[: 2 * genus_of(h, f) + 2]


def _element(field: BinaryField, table: Table, key: str) -> int:
    with _at_key(key):
        return notation.parse_field_element(field, table[key], key)


def _coefficients(field: BinaryField, table: Table, key: str) -> tuple[int, ...]:
    with _at_key(key):
        if not isinstance(value := table[key], list | tuple):
            raise DesignError(
                f'{key} must be a list of hex strings, low degree first: ["0", "1"] is x'
            )
        return tuple(
            notation.parse_field_element(field, coefficient, f"{key}{degree}")
            for degree, coefficient in enumerate(value)
        )


# A sweep names the same file for every design, and checking the order is slow.
@lru_cache(maxsize=64)
def _build(
    name: str,
    field: BinaryField,
    h: tuple[int, ...],
    f: tuple[int, ...],
    base: Element,
    order: int | None,
    cofactor: int | None,
    vetted: bool,
    check_order: bool,
) -> Curve:
    with _at_key("base", name):
        curve = BinaryCurve(name, field, h, f, base, order, vetted, cofactor=cofactor)
    if check_order:
        advice = "" if base else ". Without a base, order must be that of the whole group"
        with _at_key("order", name, advice):
            curve.check_order()
    with _at_key("cofactor", name):
        curve.check_cofactor()
    return curve


def _may_be_a_degree(table: Table) -> bool:
    value = as_decimal(table.get("polynomial"))
    return isinstance(value, int) and 3 < value <= MAX_DEGREE


def _is_unconfirmed(table: Table) -> bool:
    """Whether the polynomial might be meant as a degree, and no base or order settles it.

    283 is both the degree of B-283 and the polynomial of AES.
    """
    return _may_be_a_degree(table) and not {"base", "order"} & set(table)


def _check_not_a_degree(table: Table, decimal: Collection[str]) -> None:
    value = table.get("polynomial")
    if isinstance(value, int) and "polynomial" in decimal and _is_unconfirmed(table):
        raise _CurveKeyError(
            f"polynomial = {value} may be a degree, or the bits {value:#x}", "polynomial"
        )


def _hint(table: Table, name: str, decimal: Collection[str]) -> str:
    """Advice for a refused curve that would be valid with its digits read in another radix."""
    # Any irreducible polynomial fits where nothing confirms it, and would give the wrong field.
    candidates = {k: v for k, v in table.items() if k != "polynomial" or not _is_unconfirmed(table)}
    for changes, advice in chain(bit_readings(table), other_readings(candidates, decimal)):
        with suppress(_CurveKeyError):
            _curve({**table, **changes}, name, check_order=True)
            return f". {advice}"
    return ""


def _degree_hint(table: Table) -> str:
    if not _may_be_a_degree(table):
        return ""
    given = table["polynomial"]
    degree = as_decimal(given)
    bits = f"{given:#x}" if isinstance(given, int) else f"0x{degree}"
    return (
        f". A number is read as the polynomial's bits, as in polynomial = {bits}. For"
        f" degree {degree}, polynomial must be a list of exponents: [{degree}, ..., 0]"
    )


def _hex_list(key: str, values: Iterable[int]) -> str:
    items = [f'"{value:x}"' for value in values]
    line = f"{key} = [{', '.join(items)}]"
    if len(line) <= 100:
        return line
    return f"{key} = [\n" + "".join(f"    {item},\n" for item in items) + "]"
