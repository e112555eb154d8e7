"""Curve files: TOML with a polynomial or a prime, coefficients, and optionally a base."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import chain

from hwsw_explore.algebra import elliptic, notation
from hwsw_explore.algebra.binary_curve import BinaryCurve, check_equation, genus_of
from hwsw_explore.algebra.binary_field import MAX_DEGREE, BinaryField
from hwsw_explore.algebra.curve import Curve, CurveForm, Element
from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.prime_curve import PrimeCurve, check_prime_equation
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.algebra.readings import (
    as_decimal,
    bit_readings,
    either_radix,
    other_readings,
    quoted_decimals,
)
from hwsw_explore.errors import DesignError, brief
from hwsw_explore.files.names import known_keys, known_name, match_name

KEYS = ("polynomial", "prime", "form", "a", "b", "h", "f", "base", "order", "cofactor", "vetted")

_PRIME_FORMS = [form.value for form in CurveForm if form is not CurveForm.BINARY]
_ASSIGNMENT = re.compile(r"""[ \t]*["']?([\w-]+)["']?[ \t]*=[ \t\[]*(0[xob])?""")

Table = Mapping[str, object]
# A curve's class, its arguments from the field to the coefficients, and its base.
_Parts = tuple[Callable[..., Curve], tuple[object, ...], Element]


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

    def place(key: str | None) -> str:
        line = (lines or {}).get(key or "")
        return f"{name}: line {line}" if line else name

    known: Table = {}
    try:
        for key in table:
            with _at_key(key):
                known_name("key", key, KEYS)
        with _at_key(None):
            known = known_keys("key", table, KEYS)
        _check_not_a_degree(known, decimal)
        curve = _curve(known, name, check_order)
    except _CurveKeyError as error:
        if "prime" in known:
            hint = _prime_hint(known, name, decimal, error.key)
            raise DesignError(f"{place(error.key)}: {error}{hint}") from None
        hint = _hint(known, name, decimal)
        # Python, which gives no lines, does not tell how a number was typed.
        if isinstance(known.get("polynomial"), str) or lines is None:
            suspect = error.key == "polynomial"
        else:
            suspect = "polynomial" in decimal
        if suspect and not hint:
            hint = _degree_hint(known)
        raise DesignError(f"{place(error.key)}: {error}{hint}") from None
    if "prime" in known and (unsure := _of_unsure_radix(known, name)):
        raise DesignError(f"{place(unsure[0])}: {either_radix(*unsure)}")
    return curve


def curve_to_toml(curve: Curve) -> str:
    """A curve file that loads as the same curve, but for its names."""
    if isinstance(curve, BinaryCurve):
        spec, lines = "x", [f"polynomial = {list(curve.field.exponents)}"]
    else:  # without 0x, some numbers could be taken for decimal
        spec, lines = "#x", [f'prime = "{curve.field.size:#x}"', f'form = "{curve.form}"']
    if isinstance(curve, BinaryCurve) and curve.genus > 1:
        lines += [_hex_list("h", curve.h, spec), _hex_list("f", curve.f, spec)]
    else:
        lines += [f'{key} = "{curve.coefficients[key]:{spec}}"' for key in "ab"]
    if not curve.free_base:
        lines.append(_hex_list("base", curve.base, spec))
    numbers = {"order": curve.order, "cofactor": curve.cofactor}
    lines += [f'{key} = "{value:{spec}}"' for key, value in numbers.items() if value is not None]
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
    if "prime" in table and "polynomial" in table:
        raise _CurveKeyError(
            "a curve has either a prime, for GF(p), or a polynomial, for GF(2^m), not both", "prime"
        )
    read = _prime_curve if "prime" in table else _binary_curve
    kind, equation, base = read(table, name)
    order, cofactor = (_number(table, key) for key in ("order", "cofactor"))
    vetted = table.get("vetted", False)
    if not isinstance(vetted, bool):
        raise _CurveKeyError("vetted must be true or false, without quotes", "vetted")
    return _build(kind, name, equation, base, order, cofactor, vetted, check_order)


def _prime_curve(table: Table, name: str) -> _Parts:
    with _at_key("prime"):
        field = PrimeField(notation.parse_integer(table["prime"], "prime"))
    with _at_key("form"):
        if not isinstance(given := table.get("form", CurveForm.WEIERSTRASS.value), str):
            raise DesignError(f"form must be {' or '.join(_PRIME_FORMS)}, not {brief(given)}")
        form = CurveForm(known_name("form", given, _PRIME_FORMS))
    if form is CurveForm.MONTGOMERY:
        table = {"b": 1, **table}
    if (keys := [key for key in "abhf" if key in table]) != ["a", "b"]:
        has = ", ".join(keys) or "none"
        raise _CurveKeyError(f"a curve over a prime needs just a and b; the file has {has}", None)
    a, b = (_residue(field, table, key) for key in keys)
    with _at_key("a" if form is CurveForm.MONTGOMERY and b else "b"):
        check_prime_equation(field, form, a, b)
    base = _base(
        table, field, 1, lambda x, bit: PrimeCurve(name, field, form, a, b).decompress(x, bit)
    )
    return PrimeCurve, (field, form, a, b), base


def _residue(field: PrimeField, table: Table, key: str) -> int:
    with _at_key(key):
        number = notation.parse_integer(table[key], key, field.prime)
        return (
            field.reduce(number) if number < 0 else notation.parse_field_element(field, number, key)
        )


def _binary_curve(table: Table, name: str) -> _Parts:
    with _at_key("polynomial"):
        if "polynomial" not in table:
            raise DesignError(
                "polynomial is missing; write for example polynomial = [83, 7, 4, 2, 0],"
                ' or for a prime field prime = "2^255 - 19"'
            )
        field = BinaryField(notation.parse_polynomial(table["polynomial"]))
    if table.get("form", CurveForm.BINARY) != CurveForm.BINARY:
        raise _CurveKeyError("form goes with prime, and this curve has a polynomial", "form")
    with _at_key(None):
        elements = [table[key] for key in (*"abhf", "base") if key in table]
        notation.check_variable(elements, table["polynomial"])
    h, f = _equation(field, table)
    base = _base(table, field, genus_of(h, f), partial(elliptic.decompress, field, f[2], f[0]))
    return BinaryCurve, (field, h, f), base


def _base(table: Table, field: Field, genus: int, decompress: notation.Decompress) -> Element:
    if "base" not in table:
        return ()
    with _at_key("base"):
        return notation.parse_coordinates(field, genus, decompress, table["base"], "base")


def _number(table: Table, key: str) -> int | None:
    parse = notation.parse_integer if "prime" in table else notation.parse_number
    with _at_key(key):
        return parse(table[key], key) if key in table else None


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
    kind: Callable[..., Curve],
    name: str,
    equation: tuple[object, ...],
    base: Element,
    order: int | None,
    cofactor: int | None,
    vetted: bool,
    check_order: bool,
) -> Curve:
    with _at_key("base", name):
        curve = kind(name, *equation, base, order, vetted, cofactor=cofactor)
    if check_order:
        advice = "" if base else ". Without a base, order must be that of the whole group"
        with _at_key("order", name, advice):
            curve.check_order()
    with _at_key("cofactor", name):
        curve.check_cofactor()
    return curve


def _has_a_check(table: Table) -> bool:
    """Whether there is a base or an order, which a misread number would hardly fit."""
    return "base" in table or "order" in table


def _of_unsure_radix(table: Table, name: str) -> tuple[str, object] | None:
    """A quoted number of a valid prime curve that may be meant as decimal, with that reading.

    Hex stands only where a base or an order fits it, and does not fit decimal.
    """
    if not (decimals := quoted_decimals(table)):
        return None
    if _has_a_check(table):
        try:
            _curve({**table, **decimals}, name, check_order=True)
        except _CurveKeyError:
            return None
    return next(iter(decimals.items()))


def _may_be_a_degree(table: Table) -> bool:
    value = as_decimal(table.get("polynomial"))
    return isinstance(value, int) and 3 < value <= MAX_DEGREE


def _is_unconfirmed(table: Table) -> bool:
    """Whether the polynomial might be meant as a degree, and no base or order settles it.

    283 is both the degree of B-283 and the polynomial of AES.
    """
    return _may_be_a_degree(table) and not _has_a_check(table)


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
    return _advice(table, name, chain(bit_readings(table), other_readings(candidates, decimal)))


def _prime_hint(table: Table, name: str, decimal: Collection[str], key: str | None) -> str:
    # Without a base or an order, hex would fit many a mistyped decimal number.
    readings = other_readings(table, decimal if _has_a_check(table) else ())
    rule = ". A quoted number is read as hex" if key in quoted_decimals(table) else ""
    return _advice(table, name, readings) or rule


def _advice(table: Table, name: str, readings: Iterable[tuple[Table, str]]) -> str:
    """The advice of the first reading whose changes give a valid curve."""
    for changes, advice in readings:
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


def _hex_list(key: str, values: Iterable[int], spec: str) -> str:
    items = [f'"{value:{spec}}"' for value in values]
    line = f"{key} = [{', '.join(items)}]"
    if len(line) <= 100:
        return line
    return f"{key} = [\n" + "".join(f"    {item},\n" for item in items) + "]"
