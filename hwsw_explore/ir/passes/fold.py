"""Constant folding, with the identities of 0 and 1."""

from collections.abc import Mapping

from hwsw_explore.algebra.field import Field
from hwsw_explore.ir.builder import Builder, rewrite
from hwsw_explore.ir.graph import ONE, ZERO, Atom, Block, Kind, Literal, Op, Parameter, Value
from hwsw_explore.ir.semantics import compute


def fold_constants(block: Block, field: Field, fixed: Mapping[str, int]) -> Block:
    """Substitute the `fixed` parameters, and drop each operation whose result is then known."""

    def fold(builder: Builder, _: int, op: Op) -> Value:
        return known_result(field, op) or builder.append(op)

    values: dict[Atom, Value] = {Parameter(name): Literal(value) for name, value in fixed.items()}
    numbers = (atom for atom in block.uses() if isinstance(atom, Literal))
    values |= {number: Literal(field.reduce(number.value)) for number in numbers}
    return rewrite(block, fold, values)


def inverts(block: Block, field: Field) -> bool:
    """Whether the block has an inversion other than that of a number, which folding removes."""
    return bool(fold_constants(block, field, {}).counts()[Kind.INV])


def known_result(field: Field, op: Op) -> Value | None:
    """The operation's result if it is known at compile time, else None."""
    if op.guard and op.kind is Kind.ADD:
        return None  # it is there for its guard alone
    if op.looks_up:
        return None  # the copy keeps a table out of the other units' multiplexers
    literals = [operand.value for operand in op.operands if isinstance(operand, Literal)]
    inverts_zero = op.kind in (Kind.INV, Kind.DIV) and op.operands[0] == ZERO
    if len(literals) == len(op.operands) and not inverts_zero:
        return Literal(compute(field, op.kind, literals))
    if op.kind not in (Kind.ADD, Kind.SUB, Kind.MUL):
        return None
    left, right = op.operands
    if op.kind is Kind.SUB:
        return left if right == ZERO else ZERO if left == right else None
    neutral = ZERO if op.kind is Kind.ADD else ONE
    if neutral in op.operands:
        return right if left == neutral else left
    if op.kind is Kind.ADD:
        return ZERO if left == right and field.characteristic == 2 else None
    return ZERO if ZERO in op.operands else None
