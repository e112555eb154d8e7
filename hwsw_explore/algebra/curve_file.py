"""Curve files: TOML with a field polynomial, coefficients, and optionally a base and its order."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from hwsw_explore.algebra import notation
from hwsw_explore.algebra.curve import Curve, Element, genus_of
from hwsw_explore.algebra.field import Field
from hwsw_explore.data import known_keys, read_toml
from hwsw_explore.errors import DesignError

KEYS = ("polynomial", "a", "b", "h", "f", "base", "order", "vetted")


def read_curve(path: Path, name: str, *, check_order: bool = True) -> Curve:
    """The curve in a file. Every refusal starts with `name`."""
    raw = read_toml(path)
    try:
        table = known_keys("key", raw, KEYS)
        if "polynomial" not in table:
            raise DesignError(
                "polynomial is missing; write for example polynomial = [83, 7, 4, 2, 0]"
            )
        field = Field(notation.parse_polynomial(table["polynomial"]))
        h, f = _equation(field, table)
        base: Element = ()
        if "base" in table:
            base = notation.parse_coordinates(field, genus_of(h, f), table["base"], "base")
        order = notation.parse_number(table["order"], "order") if "order" in table else None
        vetted = table.get("vetted", False)
        if not isinstance(vetted, bool):
            raise DesignError("vetted must be true or false, without quotes")
    except DesignError as error:
        raise DesignError(f"{name}: {error}") from None
    return _build(name, field, h, f, base, order, vetted, check_order)


def curve_to_toml(curve: Curve) -> str:
    """A curve file that loads as the same curve, but for its names."""
    lines = [f"polynomial = {list(curve.field.exponents)}"]
    if curve.genus == 1:
        lines += [f'{key} = "{curve.coefficients[key]:x}"' for key in "ab"]
    else:
        lines += [_hex_list("h", curve.h), _hex_list("f", curve.f)]
    lines.append(_hex_list("base", curve.base))
    if curve.order is not None:
        lines.append(f'order = "{curve.order:x}"')
    lines.append(f"vetted = {str(curve.vetted).lower()}")
    return "\n".join(lines) + "\n"


def _equation(field: Field, table: dict[str, object]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """h and f."""
    given = [key for key in "abhf" if key in table]
    if given == ["a", "b"]:
        a, b = (notation.parse_field_element(field, table[key], key) for key in given)
        return (0, 1), (b, 0, a, 1)
    if given == ["h", "f"]:
        return _coefficients(field, table["h"], "h"), _coefficients(field, table["f"], "f")
    raise DesignError(
        f"a curve needs either a and b, or h and f; the file has {', '.join(given) or 'none'}"
    )


def _coefficients(field: Field, value: object, key: str) -> tuple[int, ...]:
    if not isinstance(value, list):
        raise DesignError(f'{key} must be a list of hex strings, low degree first: ["0", "1"] is x')
    return tuple(
        notation.parse_field_element(field, coefficient, f"{key}{degree}")
        for degree, coefficient in enumerate(value)
    )


# A sweep names the same file for every design, and checking the order is slow.
@lru_cache(maxsize=64)
def _build(
    name: str,
    field: Field,
    h: tuple[int, ...],
    f: tuple[int, ...],
    base: Element,
    order: int | None,
    vetted: bool,
    check_order: bool,
) -> Curve:
    curve = Curve(name, field, h, f, base, order, vetted)
    if check_order:
        try:
            curve.check_order()
        except DesignError as error:
            hint = "" if base else ". Without a base, order must be that of the whole group"
            raise DesignError(f"{error}{hint}") from None
    return curve


def _hex_list(key: str, values: Iterable[int]) -> str:
    items = [f'"{value:x}"' for value in values]
    line = f"{key} = [{', '.join(items)}]"
    if len(line) <= 100:
        return line
    return f"{key} = [\n" + "".join(f"    {item},\n" for item in items) + "]"
