"""Strength reduction in a prime field: products by small constants become something cheaper."""

from dataclasses import replace

from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.signed_digits import fewest_powers
from hwsw_explore.ir.builder import Builder, rewrite
from hwsw_explore.ir.graph import SCALE_BITS, ZERO, Block, Kind, Literal, Op, Value

# Enough for the factors that formulae have, such as 8 and -3.
_MOST_SUMS = 4


def reduce_small_factors(block: Block, field: Field, scales: bool) -> Block:
    """Replace each product by a small constant with sums, or if the machine `scales` with that."""

    def rule(builder: Builder, _: int, op: Op) -> Value:
        if op.kind is not Kind.MUL or op.guard:
            return builder.append(op)
        other, constant = sorted(op.operands, key=lambda value: isinstance(value, Literal))
        if not isinstance(constant, Literal) or not constant.value:
            return builder.append(op)
        signed = min(constant.value, constant.value - field.size, key=_sums)
        if _sums(signed) <= _MOST_SUMS:
            return _by_sums(builder, other, signed)
        if scales and constant.value.bit_length() <= SCALE_BITS:
            op = replace(op, kind=Kind.SCALE, operands=(other, constant))
        return builder.append(op)

    return rewrite(block, rule)


def _sums(factor: int) -> int:
    powers = fewest_powers(abs(factor))
    return powers[-1][0] + len(powers) - 1 + (factor < 0)


def _by_sums(builder: Builder, value: Value, factor: int) -> Value:
    """Horner's rule on the factor's signed digits."""
    signs = dict(fewest_powers(abs(factor)))
    total = value
    for place in reversed(range(max(signs))):
        total = builder.emit(Kind.ADD, total, total)
        if place in signs:
            total = builder.emit(Kind.ADD if signs[place] > 0 else Kind.SUB, total, value)
    return builder.emit(Kind.SUB, ZERO, total) if factor < 0 else total
