"""Merging of independent blocks, so that the scheduler can run them in parallel."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.graph import Block, Value
from hwsw_explore.ir.program import Program


def merge_independent_blocks(program: Program) -> Program:
    """Make one block of each row in which no block reads what an earlier one writes.

    Dependent blocks stay apart: merging them would gain a few cycles and store a doubling twice.
    """
    rows: list[Sequence[Block]] = []
    for names in program.table:
        blocks = [program.block(name) for name in names]
        dependent = any(a.writes() & b.reads() for a, b in combinations(blocks, 2))
        worthwhile = sum(bool(block.ops) for block in blocks) > 1
        rows.append([_merged(blocks)] if worthwhile and not dependent else blocks)
    merged = replace(
        program,
        body=tuple({block.name: block for row in rows for block in row}.values()),
        table=tuple(tuple(block.name for block in row) for row in rows),
    )
    merged.check()
    return merged


def _merged(blocks: Sequence[Block]) -> Block:
    builder = Builder()
    outputs: dict[str, Value] = {}
    for block in blocks:
        builder.step = 0
        outputs |= builder.inline(block, {})
    return builder.finish("_and_".join(block.name for block in blocks), outputs)
