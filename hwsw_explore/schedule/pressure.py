"""Scheduling within a limit on registers.

A beam search finds an order of the tasks, and registers for it, that keep within the limit. Each
reuse of a register then becomes an edge, so that any placement of the tasks keeps within it too.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hwsw_explore.ir.graph import Atom, Input, Temp
from hwsw_explore.schedule.colouring import colour
from hwsw_explore.schedule.lifetimes import Homes, ordered_lifetimes
from hwsw_explore.schedule.problem import Edge, Problem
from hwsw_explore.schedule.state import readers, writers

BEAM_WIDTHS = (1, 48)


class _Partial(NamedTuple):
    """The start of an order: its live values, the sum of its ranks, and what could come next."""

    live: int
    rank: int
    order: tuple[int, ...]
    ready: frozenset[int]


def limit_registers(
    problem: Problem, homes: Homes, wished: Sequence[int] | None, limit: int, quickly: bool = False
) -> tuple[Problem, tuple[int, ...]] | None:
    """The problem with edges that hold it to `limit` registers, and each result's register.

    The order stays as near to the `wished` start cycles as it can. A limit that is met without a
    wish is met with any.
    """
    if limit < len(homes.names):
        return None
    as_written = list(range(len(problem.tasks)))
    searches = [*([(wished, False)] if wished else []), (as_written, False), (as_written, True)]
    for width in BEAM_WIDTHS[:1] if quickly else BEAM_WIDTHS:
        for ranks, thrifty in searches:
            for order in _orders(problem, homes, ranks, limit, thrifty, width):
                registers = colour(ordered_lifetimes(problem, order, homes), limit)
                if registers is not None:
                    return problem.with_edges(_reuses(problem, homes, order, registers)), registers
    return None


def _orders(
    problem: Problem, homes: Homes, ranks: Sequence[int], limit: int, thrifty: bool, width: int
) -> list[tuple[int, ...]]:
    """Orders with at most `limit` live values. `thrifty` keeps those with the fewest."""
    tasks = range(len(problem.tasks))
    needs = [sum({1 << before for before, _ in links}) for links in problem.predecessors]
    users = {
        value: sum({1 << problem.parts[read.op][0] for read in reads})
        for value, reads in readers(problem.block).items()
    }
    written = writers(problem.block)
    lasting: set[Atom] = {Input(name) for name in homes.live_after if name not in written}
    lasting |= {Temp(op) for op in written.values()}
    may_free: list[list[int]] = [[] for _ in tasks]
    for value, reads in readers(problem.block).items():
        if isinstance(value, Input | Temp) and value not in lasting:
            for task in {problem.parts[read.op][0] for read in reads}:
                may_free[task].append(users[value])
    results = [len(task.ops) for task in problem.tasks]
    # The result of a test needs a register to land in, and frees it at once.
    unread = [
        sum(Temp(op) not in users and Temp(op) not in lasting for op in task.ops)
        for task in problem.tasks
    ]
    live_at_start = sum(Input(name) in lasting or Input(name) in users for name in homes.names)

    def ready_after(task: int, done: int, ready: frozenset[int]) -> frozenset[int]:
        freed = {after for after, _ in problem.successors[task] if not needs[after] & ~done}
        return ready - {task} | freed

    beam = {0: _Partial(live_at_start, 0, (), frozenset(task for task in tasks if not needs[task]))}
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
        best = sorted(grown.items(), key=lambda item: (item[1][0] * thrifty, item[1][1]))
        beam = {
            after: _Partial(
                live, rank, (*beam[done].order, task), ready_after(task, after, beam[done].ready)
            )
            for after, (live, rank, done, task) in best[:width]
        }
    return [partial.order for partial in beam.values()]


def _reuses(
    problem: Problem, homes: Homes, order: Sequence[int], registers: Sequence[int]
) -> Iterator[Edge]:
    reads = readers(problem.block)
    tenants: dict[int, list[Input | Temp]] = defaultdict(list)
    for register, name in enumerate(homes.names):
        tenants[register].append(Input(name))
    for op in (op for task in order for op in problem.tasks[task].ops):
        tenants[registers[op]].append(Temp(op))
    for leaving, arriving in (pair for values in tenants.values() for pair in pairwise(values)):
        assert isinstance(arriving, Temp)
        yield from (problem.write_after_read(read, arriving.index) for read in reads[leaving])
        if isinstance(leaving, Temp):
            yield problem.write_after_write(leaving.index, arriving.index)
