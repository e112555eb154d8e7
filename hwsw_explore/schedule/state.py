"""Writing state in place: each new value goes straight to the register of the old one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from hwsw_explore.ir.graph import ZERO, Atom, Block, Input, Kind, Op, Origin, Temp, Value, atoms


class Read(NamedTuple):
    op: int
    operand: int


def readers(block: Block) -> dict[Atom, list[Read]]:
    """For each value, the operands that may take it."""
    found: dict[Atom, list[Read]] = defaultdict(list)
    for index, op in enumerate(block.ops):
        for position, operand in enumerate(op.operands):
            for atom in atoms(operand):
                found[atom].append(Read(index, position))
    return found


def writers(block: Block) -> dict[str, int]:
    """The operation that writes each piece of state, in a block that `write_in_place` made."""
    return {name: value.index for name, value in block.outputs if isinstance(value, Temp)}


def overwrites(block: Block) -> Iterator[tuple[Read, int]]:
    """Each read of old state, with the operation that must not overwrite it sooner."""
    reads = readers(block)
    for name, writer in writers(block).items():
        yield from ((read, writer) for read in reads[Input(name)] if read.op != writer)


def write_in_place(block: Block) -> Block:
    """Add copies until each output has its own operation, which can wait for the old's reads."""
    ops = list(block.ops)
    last_step = max((op.step for op in ops), default=0)

    def copy(name: str, value: Value) -> Temp:
        ops.append(Op(Kind.ADD, (value, ZERO), Origin(target=name), last_step))
        return Temp(len(ops) - 1)

    results: dict[str, Temp] = {}
    for name, value in block.outputs:
        own = isinstance(value, Temp) and value not in results.values()
        results[name] = value if own and isinstance(value, Temp) else copy(name, value)

    reads = readers(replace(block, ops=tuple(ops)))
    after = {index: {read.op for read in reads[Temp(index)]} for index in range(len(ops))}
    for name, result in results.items():
        users = {read.op for read in reads[Input(name)]} - {result.index}
        too_late = _reachable(after, result.index)
        if any(user in too_late or ops[user].step > ops[result.index].step for user in users):
            results[name] = copy(name, result)
            after[result.index].add(len(ops) - 1)
            after[len(ops) - 1] = set()
        for user in users:
            after[user].add(results[name].index)
    return replace(block, ops=tuple(ops), outputs=tuple(results.items()))


def _reachable(after: dict[int, set[int]], source: int) -> set[int]:
    seen: set[int] = set()
    waiting = [source]
    while waiting:
        fresh = after[waiting.pop()] - seen
        seen |= fresh
        waiting += fresh
    return seen
