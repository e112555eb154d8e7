"""Conversion of galois's fields, polynomials and elements, and of numpy arrays, to integers.

galois takes seconds to import and is not a dependency. It is looked up in `sys.modules`, since a
caller who passes its objects has imported it.
"""

import sys
from typing import Any

from hwsw_explore.errors import DesignError


def plain(value: Any, moduli: set[int]) -> Any:
    """Convert elements to integers, and arrays and polynomials to lists, low degree first.

    The polynomial of each field that occurs is added to `moduli`, except that of GF(2), which is a
    subfield of all.
    """
    galois = sys.modules.get("galois")
    if galois and isinstance(value, galois.Poly):
        value = value.coeffs[::-1]
    if galois and isinstance(value, galois.FieldArray) and type(value).order != 2:
        moduli.add(plain_modulus(type(value)))
    if isinstance(value, list | tuple):
        return [
            each if isinstance(each, list | tuple) else plain_element(each, moduli)
            for each in value
        ]
    return _listed(value)


def plain_element(value: Any, moduli: set[int]) -> Any:
    """Convert one field element. A polynomial over GF(2) is taken at the field's generator."""
    galois = sys.modules.get("galois")
    if galois and isinstance(value, galois.Poly):
        if value.field.order == 2:
            return int(value)
        if value.degree:
            raise DesignError(
                f"a galois polynomial over {value.field.name} is not an element of the field."
                " Give an element, or a polynomial over GF(2)"
            )
        value = value.coeffs[0]
    return plain(value, moduli)


def _listed(value: Any) -> Any:
    numpy = sys.modules.get("numpy")
    return value.tolist() if numpy and isinstance(value, numpy.ndarray) else value


def plain_modulus(value: Any) -> Any:
    """Convert a field, or its polynomial over GF(2), to the integer of that polynomial."""
    galois = sys.modules.get("galois")
    if galois is None:
        return _listed(value)
    if isinstance(value, type(galois.FieldArray)):  # a field is a class
        if value.characteristic != 2:
            raise DesignError(f"{value.name} is not accepted. Accepted: binary fields, GF(2^m)")
        value = value.irreducible_poly
    if not isinstance(value, galois.Poly):
        # A galois array holds coefficients, which must not pass for exponents.
        return value if isinstance(value, galois.FieldArray) else _listed(value)
    if value.field.order != 2:
        raise DesignError(f"polynomial must be over GF(2), not over {value.field.name}")
    return int(value)


def check_same_field(modulus: int, moduli: set[int]) -> None:
    if others := moduli - {modulus}:
        raise DesignError(
            f"a galois value is from the field modulo {min(others):#x},"
            f" and the curve's polynomial is {modulus:#x}"
        )
