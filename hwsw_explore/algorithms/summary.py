"""Operation counts and critical paths of formulae."""

from typing import NamedTuple

from hwsw_explore.algorithms.formula_set import CONVERSIONS, FormulaSet, Role
from hwsw_explore.ir.graph import Block, Kind, Literal, Op, Temp

_KINDS = (Kind.INV, Kind.MUL, Kind.SQR, Kind.ADD)
_SMALL_FACTORS = range(2, 32)


class Counts(NamedTuple):
    """Operation counts, ordered by inversions first and by additions last.

    >>> print(Counts(inversions=1, multiplications=2, squarings=1))
    1I + 2M + 1S
    """

    inversions: int = 0
    multiplications: int = 0
    squarings: int = 0
    additions: int = 0

    def __str__(self) -> str:
        terms = (f"{number}{letter}" for number, letter in zip(self, "IMSA", strict=True) if number)
        return " + ".join(terms) or "0"


class Summary(NamedTuple):
    role: Role
    counts: Counts
    critical_path: Counts


def summarize(formulas: FormulaSet) -> tuple[Summary, ...]:
    """One entry for each formula, without the implied conversions of an affine set."""
    return tuple(
        Summary(formula.role, operation_counts(formula.block), critical_path(formula.block))
        for formula in formulas.formulas
        if not (formulas.is_affine and formula.role in CONVERSIONS)
    )


def operation_counts(block: Block) -> Counts:
    """Count the operations as written: a product by a curve constant is a multiplication."""
    return _total(*map(_cost, block.ops))


def critical_path(block: Block) -> Counts:
    """The operations along the longest chain of dependences that ends in a result."""
    paths: list[Counts] = []
    for op in block.ops:
        before = (paths[operand.index] for operand in op.operands if isinstance(operand, Temp))
        paths.append(_total(max(before, default=Counts()), _cost(op)))
    ends = (paths[value.index] for _, value in block.outputs if isinstance(value, Temp))
    return max(ends, default=Counts())


def _cost(op: Op) -> Counts:
    """A product by a small number is the additions of double-and-add. Inverting one is free."""
    numbers = [each.value for each in op.operands if isinstance(each, Literal) and each.value > 1]
    if numbers and op.kind is Kind.INV:
        return Counts()
    if numbers and op.kind is Kind.MUL and (factor := min(numbers)) in _SMALL_FACTORS:
        return Counts(additions=factor.bit_length() + factor.bit_count() - 2)
    counted = Kind.ADD if op.kind is Kind.SUB else op.kind
    return Counts(*(int(kind is counted) for kind in _KINDS))


def _total(*parts: Counts) -> Counts:
    return Counts(*map(sum, zip(*parts, strict=True)))
