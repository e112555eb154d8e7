"""Inversion by an addition chain, for machines without an inverter."""

from dataclasses import replace

from hwsw_explore.algebra.field import Field
from hwsw_explore.algorithms.addition_chain import emit_fixed_power
from hwsw_explore.ir.builder import Builder, rewrite
from hwsw_explore.ir.graph import Block, Kind, Op, Value


def expand_inversions(block: Block, field: Field) -> Block:
    """Replace each inversion by a power: a squaring for each bit, and a few products."""

    def expand(builder: Builder, _: int, op: Op) -> Value:
        if op.kind is not Kind.INV:
            return builder.append(op)
        first = len(builder.ops)
        inverse = _invert(builder, op.operands[0], field)
        # The chain starts by squaring the inverted value, so that squaring can carry the guard.
        builder.ops[first] = replace(builder.ops[first], guard=op.guard)
        return inverse

    return rewrite(block, expand)


def _invert(builder: Builder, value: Value, field: Field) -> Value:
    """Add the operations of the inverse by Fermat's little theorem."""
    if field.characteristic == 2:  # Itoh and Tsujii 1988
        return builder.emit(Kind.SQR, combine_conjugates(builder, Kind.MUL, value, field.bits - 1))
    # In GF(3) the exponent would be 1, and leave no operation for the guard.
    return emit_fixed_power(builder, value, max(field.size - 2, 3))


def combine_conjugates(
    builder: Builder, kind: Kind, value: Value, count: int, stride: int = 1
) -> Value:
    """Add the operations of the sum or the product of value^(2^(si)), for all i below `count`.

    With a `stride` s of 1 it takes `count` - 1 squarings. It holds three values at once. The sum
    of all m conjugates is the trace.
    """

    def shifted(term: Value, places: int) -> Value:
        for _ in range(places * stride):
            term = builder.emit(Kind.SQR, term)
        return term

    total, done = value, 1
    for bit in f"{count:b}"[1:]:
        total, done = builder.emit(kind, shifted(total, done), total), 2 * done
        if bit == "1":
            total, done = builder.emit(kind, shifted(total, 1), value), done + 1
    return total
