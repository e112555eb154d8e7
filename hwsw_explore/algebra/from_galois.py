"""Conversion of galois's fields, polynomials and elements, and of numpy arrays, to integers.

galois takes seconds to import and is not a dependency. It is looked up in `sys.modules`, since a
caller who passes its objects has imported it.
"""

import sys
from typing import Any

from hwsw_explore.algebra.binary import exponents_of
from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.errors import DesignError


def plain(value: Any, fields: set[Field]) -> Any:
    """Convert elements to integers, and arrays and polynomials to lists, low degree first.

    Each field that occurs is added to `fields`, except GF(2), whose 0 and 1 are in all.
    """
    galois = sys.modules.get("galois")
    if galois and isinstance(value, galois.Poly):
        value = value.coeffs[::-1]
    if galois and isinstance(value, galois.FieldArray) and type(value).order != 2:
        fields.add(_field(type(value)))
    if isinstance(value, list | tuple):
        return [
            each if isinstance(each, list | tuple) else plain_element(each, fields)
            for each in value
        ]
    return _listed(value)


def plain_element(value: Any, fields: set[Field]) -> Any:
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
    return plain(value, fields)


def _listed(value: Any) -> Any:
    numpy = sys.modules.get("numpy")
    return value.tolist() if numpy and isinstance(value, numpy.ndarray) else value


def _field(galois_field: Any) -> Field:
    if galois_field.characteristic == 2:
        return BinaryField(exponents_of(int(galois_field.irreducible_poly)))
    if galois_field.degree > 1:
        raise DesignError(f"{galois_field.name} is not accepted. Accepted: GF(2^m) and GF(p)")
    return PrimeField(galois_field.order)


def plain_prime(value: Any) -> Any:
    """Convert a prime field to its prime."""
    galois = sys.modules.get("galois")
    if not galois or not isinstance(value, type(galois.FieldArray)):
        return value
    if value.degree > 1 and isinstance(_field(value), BinaryField):
        raise DesignError(f"{value.name} is a binary field. Give it as polynomial=")
    return value.order


def plain_modulus(value: Any) -> Any:
    """Convert a field, or its polynomial over GF(2), to the integer of that polynomial."""
    galois = sys.modules.get("galois")
    if galois is None:
        return _listed(value)
    if isinstance(value, type(galois.FieldArray)):  # a field is a class
        if value.characteristic != 2 and isinstance(_field(value), PrimeField):
            raise DesignError(f"{value.name} is a prime field. Give it as prime=")
        value = value.irreducible_poly
    if not isinstance(value, galois.Poly):
        # A galois array holds coefficients, which must not pass for exponents.
        return value if isinstance(value, galois.FieldArray) else _listed(value)
    if value.field.order != 2:
        raise DesignError(f"polynomial must be over GF(2), not over {value.field.name}")
    return int(value)


def check_same_field(field: Field, fields: set[Field]) -> None:
    if others := fields - {field}:
        modulus = "polynomial" if isinstance(field, BinaryField) else "prime"
        raise DesignError(
            f"a galois value is from the field modulo {min(map(_modulus, others))},"
            f" and the curve's {modulus} is {_modulus(field)}"
        )


def _modulus(field: Field) -> str:
    return hex(field.modulus) if isinstance(field, BinaryField) else field.modulus_text
