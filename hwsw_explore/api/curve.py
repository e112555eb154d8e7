"""`hx.curve`."""

from dataclasses import replace
from hashlib import sha256
from typing import Any

from hwsw_explore.algebra import notation
from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.catalog import MADE_IN_PYTHON, builtin_name
from hwsw_explore.algebra.curve import Curve
from hwsw_explore.algebra.curve_file import curve_from_table, curve_to_toml
from hwsw_explore.algebra.from_galois import check_same_field, plain, plain_element, plain_modulus
from hwsw_explore.errors import DesignError, brief


def curve(
    *,
    polynomial: Any = None,
    a: Any = None,
    b: Any = None,
    h: Any = None,
    f: Any = None,
    base: Any = None,
    order: int | str | None = None,
    cofactor: int | str | None = None,
    vetted: bool = False,
    name: str | None = None,
) -> Curve:
    """Make a curve from the keys of a curve file. A string of digits is hex, as it is there.

    Args:
        polynomial: The field's: its exponents, its bits as a number, a sum such as "x^7 + x + 1",
            or a galois field or polynomial. It may be left out if an element is from galois.
        a: With `b`, the curve is y^2 + xy = x^3 + ax^2 + b. An element is a number, hex text, a
            polynomial such as "z^3 + 1", or a galois element.
        b: See `a`.
        h: With `f`, the curve is y^2 + h(x) y = f(x). Each is a list of elements, low degree
            first, or a galois polynomial.
        f: See `h`.
        base: The point or divisor that designs multiply. The default is a seeded one.
        order: The order of `base` or a multiple of it; without `base`, that of the whole group.
        cofactor: The order of the whole group, divided by `order`.
        vetted: Whether it is more than a research curve.
        name: Its name in results. The default has a hash of the curve.

    Returns:
        A value for the knob `curve`.

    Raises:
        DesignError: For what a curve file would be refused for.

    Examples:
        >>> import hwsw_explore as hx
        >>> toy = hx.curve(polynomial="x^7 + x + 1", a=1, b=1, name="toy")
        >>> hx.evaluate(curve=toy, digit=2).verified
        True
    """
    if name is not None and (not isinstance(name, str) or not name.strip() or builtin_name(name)):
        raise DesignError(f"name must be text that names no built-in curve, not {brief(name)}")
    moduli: set[int] = set()
    table = {"a": plain_element(a, moduli), "b": plain_element(b, moduli)}
    table |= {"h": plain(h, moduli), "f": plain(f, moduli), "base": plain(base, moduli)}
    table |= {"order": order, "cofactor": cofactor, "vetted": vetted}
    if polynomial is not None or moduli:
        table["polynomial"] = min(moduli) if polynomial is None else plain_modulus(polynomial)
    if moduli:
        exponents = notation.parse_polynomial(table["polynomial"])
        check_same_field(BinaryField(exponents).modulus, moduli)
    table = {key: value for key, value in table.items() if value is not None}
    made = curve_from_table(table, name or "hx.curve")
    digest = sha256(curve_to_toml(made).encode()).hexdigest()[:8]
    return replace(made, name=name or f"{MADE_IN_PYTHON}{digest}")
