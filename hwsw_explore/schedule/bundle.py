"""Grouping of independent products into single instructions, for a blocking machine."""

from collections import Counter
from functools import lru_cache

from hwsw_explore.ir.graph import Block, Kind, Value
from hwsw_explore.machine.template import Shape, lone
from hwsw_explore.schedule.dataflow import dataflow

PRODUCTS = (Kind.MUL, Kind.MAC)


@lru_cache(maxsize=64)
def bundle_products(block: Block, size: int) -> tuple[tuple[tuple[int, ...], Shape], ...]:
    """The block's instructions, with up to `size` products each: their operations and shapes."""
    return tuple((group, shape_of(block, group)) for group in _groups(block, size))


def _groups(block: Block, size: int) -> list[tuple[int, ...]]:
    """The block's operations in groups of at most `size`, in an order that can be run.

    Whatever else is ready goes first, which frees as many products as possible. Then the ready
    products with the longest chain of products behind them go together (Hu 1961).
    """
    count = len(block.ops)
    if size == 1:
        return [(index,) for index in range(count)]
    flow = dataflow(block)
    users = [{read.op for read in reads} for reads in flow.result_reads]
    awaited = Counter(user for each in users for user in each)
    depth = [0] * count
    for index in reversed(range(count)):
        depth[index] = (block.ops[index].kind.core in PRODUCTS) + max(
            (depth[user] for user in users[index]), default=0
        )
    not_before: list[set[int]] = [set() for _ in range(count)]
    for read, writer in flow.antidependences:
        not_before[writer].add(read.op)

    groups: list[tuple[int, ...]] = []
    left = set(range(count))
    has_operands = {index for index in left if not awaited[index]}
    while left:
        step = min(block.ops[index].step for index in has_operands)
        ready = sorted(index for index in has_operands if block.ops[index].step == step)
        others = [
            i
            for i in ready
            if block.ops[i].kind.core not in PRODUCTS and left.isdisjoint(not_before[i])
        ]
        group = others[:1]
        while not others and len(group) < size:
            # A bundle reads before it writes, so it may overwrite what its own members read.
            free = [
                index
                for index in ready
                if block.ops[index].kind.core in PRODUCTS
                and index not in group
                and all(each in group or each not in left for each in not_before[index])
            ]
            if not free:
                break
            fetched = {operand for index in group for operand in block.ops[index].operands}
            group.append(
                max(free, key=lambda i: (depth[i], len(fetched & set(block.ops[i].operands))))
            )
        groups.append(tuple(group))
        left -= set(group)
        has_operands -= set(group)
        for user in (user for index in group for user in users[index]):
            awaited[user] -= 1
            if not awaited[user]:
                has_operands.add(user)
    return groups


def shape_of(block: Block, group: tuple[int, ...]) -> Shape:
    """The shape of the instruction that runs `group`. An operand that they share is read once."""
    if len(group) == 1:
        return lone(block.ops[group[0]].kind)
    fetched: dict[Value, int] = {}
    shape = []
    next_number = 0
    for op in (block.ops[index] for index in group):
        numbers = []
        for operand in op.operands:
            numbers.append(fetched.get(operand, next_number))
            next_number += operand not in fetched
        fetched |= dict(zip(op.operands, numbers, strict=True))
        shape.append((op.kind, tuple(numbers)))
    return tuple(shape)
