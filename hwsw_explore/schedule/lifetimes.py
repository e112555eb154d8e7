"""When each value of a block needs its register."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate

from hwsw_explore.ir.graph import Atom, Block, Input, Temp
from hwsw_explore.machine.template import Span
from hwsw_explore.schedule.problem import Placement, Problem
from hwsw_explore.schedule.state import Read, readers, writers


@dataclass(frozen=True)
class Homes:
    """The state in register order, and the part of it that must survive the block in hand."""

    names: tuple[str, ...]
    live_after: Collection[str]


@dataclass(frozen=True)
class Lifetimes:
    """Times are bit masks. Their bits are not cycles, but they are in the same order.

    A value is one operation's result, or the results of a run of squarings, which stay in one
    register so that the run is one repeated word. `pinned` results go to the home of their state.
    """

    values: tuple[tuple[tuple[int, ...], int], ...]
    pinned: dict[int, int]
    reserved: tuple[int, ...]
    wraps: bool

    def peak(self) -> int:
        """The most registers in use at once."""
        changes: Counter[int] = Counter()
        for mask in (*self.reserved, *(mask for _, mask in self.values)):
            edges, change = mask ^ mask << 1, -1  # from the top: an end, a beginning, an end
            while edges:
                moment = edges.bit_length() - 1
                changes[moment] += change
                edges, change = edges ^ 1 << moment, -change
        return max(accumulate(changes[moment] for moment in sorted(changes)), default=0)


def placed_lifetimes(problem: Problem, placement: Placement, homes: Homes) -> Lifetimes:
    def stored(op: int) -> int:
        task, part = problem.parts[op]
        return placement.starts[task] + part.write + 1

    def released(read: Read) -> int:
        task, part = problem.parts[read.op]
        return placement.starts[task] + part.reads[read.operand].end

    period = placement.interval if placement.interval < placement.length else None
    return _lifetimes(problem.block, homes, stored, released, placement.length, period)


def ordered_lifetimes(problem: Problem, order: Sequence[int], homes: Homes) -> Lifetimes:
    """The lifetimes if the tasks run one after another."""
    done = {op: place + 1 for place, task in enumerate(order) for op in problem.tasks[task].ops}
    return _lifetimes(
        problem.block, homes, done.__getitem__, lambda read: done[read.op], len(order), None
    )


def _lifetimes(
    block: Block,
    homes: Homes,
    stored: Callable[[int], int],
    released: Callable[[Read], int],
    length: int,
    period: int | None,
) -> Lifetimes:
    reads, written = readers(block), writers(block)

    def needed_until(value: Atom, at_least: int) -> int:
        return max([at_least, *map(released, reads[value])])

    pinned = {op: homes.names.index(name) for name, op in written.items()}
    runs: dict[int, list[int]] = {}
    for index in range(len(block.ops)):
        if index not in pinned:
            previous = _squared_result(block, index)
            joins = (
                previous is not None
                and previous in runs
                and _is_squaring(block, previous)
                and {read.op for read in reads[Temp(previous)]} == {index}
                and period is None
            )
            runs[index] = runs.pop(previous) if joins and previous is not None else []
            runs[index].append(index)
    spans = [
        [Span(stored(run[0]), needed_until(Temp(run[-1]), stored(run[-1]) + 1))]
        for run in runs.values()
    ]

    for name in homes.names:
        old_until = needed_until(Input(name), 0)
        if name in written:
            kept_until = max(length + 1, old_until + (period or 0))
            spans.append([Span(0, old_until), Span(stored(written[name]), kept_until)])
        else:
            spans.append([Span(0, length + 1 if name in homes.live_after else old_until)])

    masks = _as_masks([[piece for s in each for piece in _fold(s, period)] for each in spans])
    values = sorted(
        zip(map(tuple, runs.values()), masks, strict=False), key=lambda pair: pair[1] & -pair[1]
    )
    return Lifetimes(tuple(values), pinned, tuple(masks[len(runs) :]), period is not None)


def _is_squaring(block: Block, index: int) -> bool:
    return len(set(block.ops[index].operands)) == 1


def _squared_result(block: Block, index: int) -> int | None:
    operand = block.ops[index].operands[0]
    return operand.index if isinstance(operand, Temp) and _is_squaring(block, index) else None


def _fold(span: Span, period: int | None) -> list[Span]:
    if period is None or span.end <= span.first:
        return [span]
    first = span.first % period
    end = first + min(span.end - span.first, period)
    return [Span(first, min(end, period)), Span(0, max(end - period, 0))]


def _as_masks(groups: Sequence[Sequence[Span]]) -> list[int]:
    cycles = sorted({cycle for spans in groups for span in spans for cycle in span})
    bit = {cycle: 1 << place for place, cycle in enumerate(cycles)}
    masks = [0] * len(groups)
    for index, spans in enumerate(groups):
        for first, end in spans:
            masks[index] |= bit[end] - bit[first]
    return masks
