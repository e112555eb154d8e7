"""Merging of independent blocks, so that the scheduler can run them in parallel."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.flow import Flow, block_names, with_sequences
from hwsw_explore.ir.graph import Block, Value
from hwsw_explore.ir.program import Program


def merge_independent_blocks(program: Program) -> Program:
    """Make one block of each row in which no block reads what an earlier one writes.

    Dependent blocks stay apart: merging them would gain a few cycles and store a doubling twice.
    """
    known = {block.name: block for block in program.body}

    def merge(row: Flow) -> Flow:
        blocks = [known[node] for node in row if isinstance(node, str)]
        dependent = any(a.writes() & b.reads() for a, b in combinations(blocks, 2))
        if len(blocks) < len(row) or dependent or sum(bool(block.ops) for block in blocks) < 2:
            return row
        both = _merged(blocks)
        known[both.name] = both
        return (both.name,)

    flow = with_sequences(program.flow, merge)
    body = tuple(known[name] for name in dict.fromkeys(block_names(flow)))
    merged = replace(program, body=body, flow=flow)
    merged.check()
    return merged


def _merged(blocks: Sequence[Block]) -> Block:
    builder = Builder()
    outputs: dict[str, Value] = {}
    for block in blocks:
        builder.step = 0
        outputs |= builder.inline(block, {})
    return builder.finish("_and_".join(block.name for block in blocks), outputs)
