"""Inversion by an addition chain, for machines without an inverter (Itoh and Tsujii 1988)."""

from dataclasses import replace

from hwsw_explore.ir.builder import Builder, rewrite
from hwsw_explore.ir.graph import Block, Kind, Op, Value


def expand_inversions(block: Block, m: int) -> Block:
    """Replace each inversion by m - 1 squarings and about log2(m) products."""

    def expand(builder: Builder, _: int, op: Op) -> Value:
        if op.kind is not Kind.INV:
            return builder.append(op)
        first = len(builder.ops)
        inverse = _invert(builder, op.operands[0], m)
        # The chain starts by squaring the inverted value, so that squaring can carry the guard.
        builder.ops[first] = replace(builder.ops[first], guard=op.guard)
        return inverse

    return rewrite(block, expand)


def _invert(builder: Builder, value: Value, m: int) -> Value:
    """Add the operations of value^(2^m - 2), the inverse, through the powers value^(2^k - 1)."""
    power, ones = value, 1
    for bit in f"{m - 1:b}"[1:]:
        shifted = power
        for _ in range(ones):
            shifted = builder.emit(Kind.SQR, shifted)
        power, ones = builder.emit(Kind.MUL, shifted, power), 2 * ones
        if bit == "1":
            power, ones = builder.emit(Kind.MUL, builder.emit(Kind.SQR, power), value), ones + 1
    return builder.emit(Kind.SQR, power)
