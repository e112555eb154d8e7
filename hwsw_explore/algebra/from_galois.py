"""Fields, polynomials and elements of the galois package, as plain integers.

galois takes seconds to import and is not a dependency. Whoever has its objects has imported it.
"""

import sys
from typing import Any

from hwsw_explore.errors import DesignError


def plain(value: Any, moduli: set[int]) -> Any:
    """`value` with integers for elements, and lists for arrays and, low degree first, polynomials.

    The polynomial of each field that occurs is added to `moduli`. GF(2) lies in all of them.
    """
    galois = sys.modules.get("galois")
    if galois is None:
        return value
    if isinstance(value, galois.Poly):
        value = value.coeffs[::-1]
    if isinstance(value, galois.FieldArray):
        if type(value).order != 2:
            moduli.add(plain_modulus(type(value)))
        return value.tolist()
    if isinstance(value, list | tuple):
        return [each if isinstance(each, list | tuple) else plain(each, moduli) for each in value]
    return value


def plain_modulus(value: Any) -> Any:
    """The integer of a field's polynomial, given as the field or as a polynomial over GF(2)."""
    galois = sys.modules.get("galois")
    if galois is None:
        return value
    if isinstance(value, type(galois.FieldArray)):  # a field is a class
        if value.characteristic != 2:
            raise DesignError(f"{value.name} is not accepted. Accepted: binary fields, GF(2^m)")
        value = value.irreducible_poly
    if not isinstance(value, galois.Poly):
        return value
    if value.field.order != 2:
        raise DesignError(f"polynomial must be over GF(2), not over {value.field.name}")
    return int(value)


def check_same_field(modulus: int, moduli: set[int]) -> None:
    if others := moduli - {modulus}:
        raise DesignError(
            f"a galois value is from the field modulo {min(others):#x},"
            f" and the curve's polynomial is {modulus:#x}"
        )
