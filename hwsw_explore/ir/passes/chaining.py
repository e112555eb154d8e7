"""Chaining of sums and squarings to a product, so that they take no cycle of their own."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from hwsw_explore.ir.builder import Builder, rewrite
from hwsw_explore.ir.graph import ZERO, Block, ChainedProduct, Kind, Op, Temp, Value
from hwsw_explore.ir.passes.dead_code import remove_dead_code


class _Factor(NamedTuple):
    """A factor of a chained product: the sum of `terms`, squared `squarings` times."""

    terms: tuple[Value, ...]
    squarings: int


def chain_linear_operations(block: Block) -> Block:
    """Merge into each product the sums and squarings of its step that feed it or follow it.

    One that feeds it is merged even if it has other users, and then is computed twice.
    """
    uses = Counter(block.uses())
    # The operations made so far whose result has one user, which may therefore absorb them.
    absorbable: set[Value] = set()

    def chain(builder: Builder, index: int, op: Op) -> Value:
        if op.kind is Kind.MUL and not op.guard:
            op = _chain_inputs(builder, op)
        elif not op.guard:
            op = _chain_output(builder, op, absorbable) or op
        result = builder.append(op)
        if uses[Temp(index)] == 1:
            absorbable.add(result)
        return result

    return remove_dead_code(rewrite(block, chain))


def _source(builder: Builder, value: Value, step: int) -> Op | None:
    """The operation of this step that gives `value`."""
    found = builder.ops[value.index] if isinstance(value, Temp) else None
    return found if found and found.step == step else None


def _factor(builder: Builder, value: Value, step: int) -> _Factor:
    squarings = 0
    while (source := _source(builder, value, step)) and source.kind is Kind.SQR:
        if squarings == ChainedProduct.MAX_SQUARINGS:
            break
        value, squarings = source.operands[0], squarings + 1
    if source and source.kind is Kind.ADD:
        return _Factor(source.operands, squarings)
    return _Factor((value,), squarings)


def _chain_inputs(builder: Builder, op: Op) -> Op:
    """The product with the sums and squarings that feed it chained in."""
    # The busier factor goes first, so that the second needs as little logic as possible.
    first, second = sorted(
        (_factor(builder, operand, op.step) for operand in op.operands),
        key=lambda factor: (-len(factor.terms), -factor.squarings),
    )
    form = ChainedProduct(
        (len(first.terms) > 1, len(second.terms) > 1), (first.squarings, second.squarings)
    )
    if form == ChainedProduct():
        return op
    operands = (first.terms[0], second.terms[0], ZERO, *first.terms[1:], *second.terms[1:])
    return replace(op, kind=form, operands=operands[: form.arity])


def _chain_output(builder: Builder, op: Op, absorbable: set[Value]) -> Op | None:
    """The product that feeds the sum or squaring `op`, with `op` chained to its end.

    Of two such products the later is taken. None if there is none.
    """
    products = [
        (
            value.index,
            source,
            source.kind if isinstance(source.kind, ChainedProduct) else ChainedProduct(),
        )
        for value in op.operands
        if isinstance(value, Temp) and value in absorbable
        if (source := _source(builder, value, op.step)) and source.kind.core is Kind.MUL
        if not source.guard
    ]
    for index, product, form in sorted(products, key=lambda found: -found[0]):
        if op.kind is Kind.SQR and not form.squares:
            return replace(op, kind=replace(form, squares=True), operands=product.operands)
        if op.kind is Kind.ADD and not form.adds and not form.squares:
            addend = op.operands[op.operands[0] == Temp(index)]
            operands = (*product.operands[:2], addend, *product.operands[3:])
            return replace(op, kind=replace(form, adds=True), operands=operands)
    return None
