"""Fusion of two operations into one that a unit does at once."""

from collections import Counter
from dataclasses import replace

from hwsw_explore.ir.builder import Builder, rewrite
from hwsw_explore.ir.graph import Block, Kind, Op, Temp, Value


def fuse_multiply_adds(block: Block, within_lines: bool = False) -> Block:
    """Fuse a * b + c into one MAC. `within_lines` fuses only operations of one source line."""
    return _fuse(block, within_lines, inner=Kind.MUL, outer=Kind.ADD, fused=Kind.MAC)


def fuse_divisions(block: Block, within_lines: bool = False) -> Block:
    """Fuse b * (1 / a) into one DIV. `within_lines` fuses only operations of one source line."""
    return _fuse(block, within_lines, inner=Kind.INV, outer=Kind.MUL, fused=Kind.DIV)


def _fuse(block: Block, within_lines: bool, inner: Kind, outer: Kind, fused: Kind) -> Block:
    """Make one `fused` operation of each `inner` one and its only user, an `outer` of its step."""
    uses = Counter(block.uses())
    absorbs: dict[int, int] = {}
    for index, op in enumerate(block.ops):
        candidates = [
            operand.index
            for operand in op.operands
            if isinstance(operand, Temp)
            and uses[operand] == 1
            and (block.ops[operand.index].kind, block.ops[operand.index].step) == (inner, op.step)
            and (not within_lines or block.ops[operand.index].origin == op.origin)
        ]
        if op.kind is outer and candidates and not op.guard:
            # The later one, so that a register listing fuses the product on the sum's own line.
            absorbs[index] = max(candidates)
    absorbed = set(absorbs.values())
    held: dict[int, Op] = {}

    def fuse(builder: Builder, index: int, op: Op) -> Value:
        if index in absorbed:
            held[index] = op
            return Temp(-1)  # never read: its one user takes the other operand
        if index not in absorbs:
            return builder.append(op)
        position = block.ops[index].operands.index(Temp(absorbs[index]))
        first = held[absorbs[index]]
        operands = (*first.operands, op.operands[1 - position])
        return builder.append(replace(op, kind=fused, operands=operands, guard=first.guard))

    return rewrite(block, fuse)
