"""Insertion of guards: the zero tests that detect a formula's exceptional cases.

Guarding what is inverted is enough. A formula that is right for generic inputs is an identity of
rational functions, so it is right wherever no denominator vanishes, and a projective point's Z is
inverted on its way to affine coordinates.
"""

from dataclasses import replace

from hwsw_explore.ir.graph import Block, Kind


def guard_inversions(block: Block, cause: str) -> Block:
    ops = tuple(replace(op, guard=cause) if op.kind is Kind.INV else op for op in block.ops)
    return replace(block, ops=ops)
