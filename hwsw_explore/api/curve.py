"""`hx.curve`."""

from dataclasses import replace
from hashlib import sha256
from typing import Any

from hwsw_explore.algebra import notation
from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.catalog import MADE_IN_PYTHON, builtin_name
from hwsw_explore.algebra.curve import Curve
from hwsw_explore.algebra.curve_file import curve_from_table, curve_to_toml
from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.from_galois import (
    check_same_field,
    plain,
    plain_element,
    plain_modulus,
    plain_prime,
)
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.errors import DesignError, brief


def curve(
    *,
    polynomial: Any = None,
    prime: Any = None,
    form: str | None = None,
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
        prime: For GF(p), in place of `polynomial`: a number, an expression such as "2^255 - 19",
            or a galois field. It too may be left out if an element is from galois.
        form: With `prime`: "weierstrass", the default, is y^2 = x^3 + ax + b, and "montgomery" is
            by^2 = x^3 + ax^2 + x.
        a: With `b` and `polynomial`, the curve is y^2 + xy = x^3 + ax^2 + b. An element is a
            number, hex text, a polynomial such as "z^3 + 1", or a galois element. With `prime` it
            may be negative.
        b: See `a` and `form`. For a Montgomery curve the default is 1.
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
        >>> hx.curve(prime="2^255 - 19", form="montgomery", a=486662).field.bits
        255
    """
    if name is not None and (not isinstance(name, str) or not name.strip() or builtin_name(name)):
        raise DesignError(f"name must be text that names no built-in curve, not {brief(name)}")
    fields: set[Field] = set()
    table = {"a": plain_element(a, fields), "b": plain_element(b, fields)}
    table |= {"h": plain(h, fields), "f": plain(f, fields), "base": plain(base, fields)}
    table |= {"order": order, "cofactor": cofactor, "vetted": vetted}
    table |= {"polynomial": plain_modulus(polynomial), "prime": plain_prime(prime), "form": form}
    if fields:
        field = min(fields, key=lambda each: (each.size, each.modulus_text))
        if polynomial is not None:
            field = BinaryField(notation.parse_polynomial(table["polynomial"]))
        elif prime is not None:
            field = PrimeField(notation.parse_integer(table["prime"], "prime"))
        elif isinstance(field, BinaryField):
            table["polynomial"] = field.modulus
        else:
            table["prime"] = field.size
        check_same_field(field, fields)
    table = {key: value for key, value in table.items() if value is not None}
    made = curve_from_table(table, name or "hx.curve")
    digest = sha256(curve_to_toml(made).encode()).hexdigest()[:8]
    return replace(made, name=name or f"{MADE_IN_PYTHON}{digest}")
