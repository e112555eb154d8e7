"""Lowering: rewriting a block in the operations that a machine has."""

from dataclasses import replace

from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.residues import Residues
from hwsw_explore.algorithms.inversion import expand_inversions
from hwsw_explore.compile.lower_order import lower_modulo_order
from hwsw_explore.ir.builder import Builder, rewrite
from hwsw_explore.ir.graph import ONE, Block, Kind, Op, Value
from hwsw_explore.ir.passes.chaining import chain_linear_operations
from hwsw_explore.ir.passes.common_subexpressions import share_subexpressions
from hwsw_explore.ir.passes.fusion import fuse_divisions, fuse_multiply_adds
from hwsw_explore.ir.passes.small_factors import reduce_small_factors
from hwsw_explore.machine.timing import Timing
from hwsw_explore.schedule.state import write_in_place


def lower(
    block: Block,
    timing: Timing,
    field: Field,
    share: bool,
    as_written: bool,
    order: Residues | None = None,
) -> Block:
    """The block in the machine's operations.

    `share` eliminates common subexpressions. With `as_written`, only operations of one line are
    fused into a multiply-add or a division.
    """
    if block.on_integers:
        assert order is not None
        return lower_modulo_order(block, order)
    if share:
        block = share_subexpressions(block)
    if timing.offers(Kind.DIV):
        block = fuse_divisions(block, as_written)
    if not timing.offers(Kind.INV):
        block = expand_inversions(block, field)
    if field.characteristic != 2:
        block = reduce_small_factors(block, field, timing.offers(Kind.SCALE))
    if timing.chain:
        block = chain_linear_operations(block)
    if not timing.offers(Kind.SQR):
        block = rewrite(block, _square_by_multiplying)
    if timing.offers(Kind.MAC):
        block = fuse_multiply_adds(block, as_written)
    return block


def _square_by_multiplying(builder: Builder, _: int, op: Op) -> Value:
    if op.kind is Kind.SQR:
        op = replace(op, kind=Kind.MUL, operands=op.operands * 2)
    return builder.append(op)


def spares_adder(timing: Timing) -> bool:
    """Whether the sums that run only once are better done by the multiplier.

    With forwarding, a loop's few sums need hardly any multiplexer. The other blocks would wire the
    adder to every register, to save a cycle or two on a multiplier that takes a product in each.
    """
    if not timing.forwarding or timing.ram or not timing.offers(Kind.MAC):
        return False
    quick = dict(timing.pool_for(Kind.MAC).cycles)[Kind.MAC] == 1
    return quick and timing.pool_for(Kind.ADD).combinational


def add_by_multiplying(block: Block) -> Block:
    """The block with each sum a + b as a * 1 + b, its copies of state included."""

    def multiplied(op: Op) -> Op:
        return replace(op, kind=Kind.MAC, operands=(op.operands[0], ONE, op.operands[1]))

    block = write_in_place(block)
    return replace(
        block, ops=tuple(multiplied(op) if op.kind is Kind.ADD else op for op in block.ops)
    )
