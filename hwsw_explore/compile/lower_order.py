"""Lowering of the blocks that work modulo the order, to Montgomery's products.

There are few such operations, so every value is a plain integer between them.
"""

from dataclasses import replace

from hwsw_explore.algebra.residues import Residues
from hwsw_explore.algorithms.addition_chain import emit_fixed_power
from hwsw_explore.ir.builder import Builder, rewrite
from hwsw_explore.ir.graph import ONE, Block, Input, Kind, Literal, Op, Origin, Value


def lower_modulo_order(block: Block, order: Residues) -> Block:
    """The block in products that each divide by the radix of `order`."""

    def encoded(builder: Builder, value: Value) -> Value:
        if isinstance(value, Literal):
            return Literal(order.encode(value.value))
        return builder.emit(Kind.ORDER_MUL, Literal(order.encode(order.encode(1))), value)

    def rule(builder: Builder, _: int, op: Op) -> Value:
        first, *others = op.operands
        if op.kind is Kind.ORDER_INV:
            power = builder.inline(_inversion(order.size), {"base": encoded(builder, first)})
            return builder.emit(Kind.ORDER_MUL, ONE, power["power"])
        if op.kind in (Kind.ORDER_MUL, Kind.ORDER_MAC):
            op = replace(op, operands=(encoded(builder, first), *others))
        return builder.append(op)

    return rewrite(block, rule)


def _inversion(prime: int) -> Block:
    """The power of Fermat's little theorem, in which a squaring is a product."""
    builder = Builder(Origin(target="invert"))
    power = emit_fixed_power(builder, Input("base"), prime - 2)
    builder.ops = [
        replace(op, kind=Kind.ORDER_MUL, operands=(op.operands[0], op.operands[-1]))
        for op in builder.ops
    ]
    return builder.finish("invert", {"power": power})
