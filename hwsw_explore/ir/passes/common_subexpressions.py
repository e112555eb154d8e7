"""Common-subexpression elimination."""

from collections.abc import Hashable

from hwsw_explore.ir.builder import Builder, rewrite
from hwsw_explore.ir.graph import Block, Op, Temp, Value


def share_subexpressions(block: Block) -> Block:
    """Compute each value once, unless a written schedule needs it in an earlier step."""
    seen: dict[Hashable, Temp] = {}

    def share(builder: Builder, _: int, op: Op) -> Value:
        key = (expression_key(op), op.guard)
        if key not in seen or builder.ops[seen[key].index].step > op.step:
            seen[key] = builder.append(op)
        return seen[key]

    return rewrite(block, share)


def expression_key(op: Op) -> Hashable:
    """A key for value numbering: equal for operations of one block that compute the same value."""
    leading = frozenset(op.operands[:2]) if op.kind.commutes else op.operands[:2]
    return op.kind, leading, op.operands[2:]
