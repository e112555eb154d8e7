"""Scheduling within a limit on registers.

A beam search finds an order of the tasks, and registers for it, that keep within the limit. Each
reuse of a register then becomes an edge, so that any placement of the tasks keeps within it too.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hwsw_explore.schedule.colouring import colour
from hwsw_explore.schedule.lifetimes import StateRegisters, ordered_lifetimes
from hwsw_explore.schedule.task_graph import Edge, TaskGraph

BEAM_WIDTHS = (1, 48)


class _Prefix(NamedTuple):
    """The start of an order: its live values, the sum of its ranks, and what could come next."""

    live: int
    rank: int
    order: tuple[int, ...]
    ready: frozenset[int]


def limit_registers(
    graph: TaskGraph,
    state: StateRegisters,
    preferred: Sequence[int] | None,
    limit: int,
    quickly: bool = False,
) -> tuple[TaskGraph, tuple[int, ...]] | None:
    """The graph with edges that hold it to `limit` registers, and each result's register.

    The order stays as near to the `preferred` start cycles as it can. A limit that is met
    without them is met with any.
    """
    if limit < len(state.names):
        return None
    as_written = list(range(len(graph.tasks)))
    searches = [
        *([(preferred, False)] if preferred else []),
        (as_written, False),
        (as_written, True),
    ]
    for width in BEAM_WIDTHS[:1] if quickly else BEAM_WIDTHS:
        for ranks, fewest_live in searches:
            for order in _orders(graph, state, ranks, limit, fewest_live, width):
                registers = colour(ordered_lifetimes(graph, order, state), limit)
                if registers is not None:
                    return graph.with_edges(_reuse_edges(graph, state, order, registers)), registers
    return None


def _orders(
    graph: TaskGraph,
    state: StateRegisters,
    ranks: Sequence[int],
    limit: int,
    fewest_live: bool,
    width: int,
) -> list[tuple[int, ...]]:
    """Orders with at most `limit` live values. The beam prefers low ranks, or `fewest_live`."""
    tasks = range(len(graph.tasks))
    needs = [sum({1 << before for before, _ in links}) for links in graph.predecessors]
    flow = graph.dataflow
    written = set(flow.writers.values())
    kept = {name for name in state.live_after if name not in flow.writers}
    # The values that die within the block, each as its reads.
    dying = [reads for op, reads in enumerate(flow.result_reads) if op not in written]
    dying += [flow.state_reads(name) for name in state.names if name not in kept]
    may_free: list[list[int]] = [[] for _ in tasks]
    for reads in dying:
        users = {graph.parts[read.op][0] for read in reads}
        mask = sum(1 << task for task in users)
        for task in users:
            may_free[task].append(mask)
    results = [len(task.ops) for task in graph.tasks]
    # The result of a test needs a register to land in, and frees it at once.
    unread = [
        sum(not flow.result_reads[op] and op not in written for op in task.ops)
        for task in graph.tasks
    ]
    live_at_start = sum(name in kept or bool(flow.state_reads(name)) for name in state.names)

    def ready_after(task: int, done: int, ready: frozenset[int]) -> frozenset[int]:
        freed = {after for after, _ in graph.successors[task] if not needs[after] & ~done}
        return ready - {task} | freed

    beam = {0: _Prefix(live_at_start, 0, (), frozenset(task for task in tasks if not needs[task]))}
    for _ in tasks:
        # Few candidates survive, so only those get an order and a ready set.
        grown: dict[int, tuple[int, int, int, int]] = {}
        for done, (live, rank, _, ready) in beam.items():
            for task in sorted(ready):
                if (after := done | 1 << task) in grown:
                    continue
                now = live + results[task]
                for mask in may_free[task]:
                    now -= mask & after == mask
                if now <= limit:
                    grown[after] = now - unread[task], rank + ranks[task], done, task
        best = sorted(grown.items(), key=lambda item: (item[1][0] * fewest_live, item[1][1]))
        beam = {
            after: _Prefix(
                live, rank, (*beam[done].order, task), ready_after(task, after, beam[done].ready)
            )
            for after, (live, rank, done, task) in best[:width]
        }
    return [partial.order for partial in beam.values()]


def _reuse_edges(
    graph: TaskGraph, state: StateRegisters, order: Sequence[int], registers: Sequence[int]
) -> Iterator[Edge]:
    """The edges that keep each register's next value from arriving before the last is dead."""
    flow = graph.dataflow
    writers: dict[int, list[int]] = {register: [] for register in range(len(state.names))}
    for op in (op for task in order for op in graph.tasks[task].ops):
        writers.setdefault(registers[op], []).append(op)
    for register, ops in writers.items():
        if ops and register < len(state.names):
            old_reads = flow.state_reads(state.names[register])
            yield from (graph.write_after_read(read, ops[0]) for read in old_reads)
        for earlier, later in pairwise(ops):
            yield from (graph.write_after_read(read, later) for read in flow.result_reads[earlier])
            yield graph.write_after_write(earlier, later)
