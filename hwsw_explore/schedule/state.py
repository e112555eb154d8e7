"""Writing state in place: each new value goes straight to the register of the old one."""

from dataclasses import replace
from functools import lru_cache

from hwsw_explore.ir.graph import ZERO, Block, Kind, Op, Origin, Temp, Value
from hwsw_explore.schedule.dataflow import Dataflow


@lru_cache(maxsize=64)
def write_in_place(block: Block) -> Block:
    """The block with the copies that it needs to overwrite its state.

    Each output gets an operation of its own, which can run after all reads of the old value.
    """
    ops, copying = list(block.ops), Kind.XOR if block.on_integers else Kind.ADD
    last_step = max((op.step for op in ops), default=0)

    def copy(name: str, value: Value) -> Temp:
        ops.append(Op(copying, (value, ZERO), Origin(target=name), last_step))
        return Temp(len(ops) - 1)

    results: dict[str, Temp] = {}
    for name, value in block.outputs:
        own = isinstance(value, Temp) and value not in results.values()
        results[name] = value if own and isinstance(value, Temp) else copy(name, value)

    flow = Dataflow(replace(block, ops=tuple(ops)))
    after = {index: {read.op for read in reads} for index, reads in enumerate(flow.result_reads)}
    for name, result in results.items():
        users = {read.op for read in flow.state_reads(name)} - {result.index}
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
