"""Regular methods, which run the same operations for every digit of the scalar."""

from hwsw_explore.algebra.curve import Curve
from hwsw_explore.algorithms.formula_set import FormulaSet
from hwsw_explore.algorithms.methods.base import Method


class RegularMethod(Method):
    """A method whose digits differ only in their select bit and their entry.

    With `fixed_length`, every scalar is taken as `scalar_bits` long, and so takes the same cycles.
    """

    @classmethod
    def varies_because(cls, formulas: FormulaSet, curve: Curve) -> str | None:
        return None
