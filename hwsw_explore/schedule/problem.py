"""A block as a scheduling problem: tasks with templates, and the least distances between them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from hwsw_explore.ir.graph import Block, Input, Temp
from hwsw_explore.machine.template import Part, Template, make_template
from hwsw_explore.machine.timing import Timing
from hwsw_explore.schedule.bundle import shape_of
from hwsw_explore.schedule.state import Read, overwrites, readers, writers


class Task(NamedTuple):
    ops: tuple[int, ...]
    template: Template


class Edge(NamedTuple):
    """Task `after` starts at least `lag` cycles later than task `before`. A lag may be negative."""

    before: int
    after: int
    lag: int


@dataclass(frozen=True)
class Placement:
    """Each task's start, and for each of its claims which unit or port it gets.

    The block's next iteration starts after `interval` cycles, which is `length` without overlap.
    A scheduler that has shown that no interval can be shorter than `proven` says so.
    """

    starts: tuple[int, ...]
    members: tuple[tuple[int, ...], ...]
    length: int
    interval: int
    proven: int | None = None


@dataclass(frozen=True)
class Problem:
    """The edges have no cycle. No task starts before `earliest`.

    `demand` is a tally that placing keeps, and that problems derived from this one share: how many
    members of each resource any attempt has used. With just as many, all would have gone the same.
    """

    block: Block
    timing: Timing
    tasks: tuple[Task, ...]
    edges: tuple[Edge, ...] = ()
    earliest: int = 0
    demand: Counter[str] = field(default_factory=Counter, compare=False)

    @cached_property
    def parts(self) -> dict[int, tuple[int, Part]]:
        """For each operation, its task and its part of that task's template."""
        return {
            op: (index, part)
            for index, task in enumerate(self.tasks)
            for op, part in zip(task.ops, task.template.parts, strict=True)
        }

    @cached_property
    def predecessors(self) -> list[list[tuple[int, int]]]:
        found: list[list[tuple[int, int]]] = [[] for _ in self.tasks]
        for before, after, lag in self.edges:
            found[after].append((before, lag))
        return found

    @cached_property
    def successors(self) -> list[list[tuple[int, int]]]:
        found: list[list[tuple[int, int]]] = [[] for _ in self.tasks]
        for before, after, lag in self.edges:
            found[before].append((after, lag))
        return found

    def with_edges(self, edges: Iterable[Edge]) -> "Problem":
        between = (edge for edge in edges if edge.before != edge.after)
        return replace(self, edges=(*self.edges, *between))

    def read_after_write(self, writer: int, read: Read) -> Edge:
        (source, writing), (sink, reading) = self.parts[writer], self.parts[read.op]
        return Edge(source, sink, writing.write + 1 - reading.reads[read.operand].first)

    def write_after_read(self, read: Read, writer: int) -> Edge:
        (source, reading), (sink, writing) = self.parts[read.op], self.parts[writer]
        return Edge(source, sink, reading.reads[read.operand].last - writing.write)

    def write_after_write(self, first: int, second: int) -> Edge:
        (source, earlier), (sink, later) = self.parts[first], self.parts[second]
        return Edge(source, sink, earlier.write + 1 - later.write)

    def carried_edges(self) -> list[Edge]:
        """From the writers of state to its readers in the block's next iteration."""
        reads = readers(self.block)
        return [
            self.read_after_write(writer, read)
            for name, writer in writers(self.block).items()
            for read in reads[Input(name)]
        ]


def dataflow_problem(block: Block, timing: Timing, groups: Sequence[tuple[int, ...]]) -> Problem:
    """The problem in which only a result's readers wait for it."""
    shapes = [shape_of(block, group) for group in groups]
    templates = {shape: make_template(timing, shape) for shape in set(shapes)}
    tasks = tuple(Task(g, templates[shape]) for g, shape in zip(groups, shapes, strict=True))
    problem = Problem(block, timing, tasks)
    return problem.with_edges(
        problem.read_after_write(value.index, read)
        for value, reads in readers(block).items()
        if isinstance(value, Temp)
        for read in reads
    )


def block_problem(block: Block, timing: Timing, groups: Sequence[tuple[int, ...]]) -> Problem:
    """The problem in which new state also waits until the old has been read."""
    problem = dataflow_problem(block, timing, groups)
    return problem.with_edges(problem.write_after_read(*pair) for pair in overwrites(block))
