"""The part of a program that computes a table of multiples of the point."""

from typing import NamedTuple

from hwsw_explore.algorithms.formula_set import Point, Role
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic, Names, assign, read
from hwsw_explore.algorithms.methods.table import Table, computed_form
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.flow import Call, Flow, Node
from hwsw_explore.ir.graph import Block, Origin

_TABLE = Origin(target="table")


class Precomputation(NamedTuple):
    """A table, and the prologue and the flow of `blocks` that fill it. They overwrite Q."""

    table: Table
    prologue: Block
    flow: Flow
    blocks: tuple[Block, ...]


class TableBuilder:
    """Fills a table whose first entry is the point itself, in the point's own registers.

    Each further entry is a sum of two terms, by one routine. That leaves the sum in place of the
    first term, in the registers of Q.
    """

    def __init__(self, arithmetic: Arithmetic, entries: int) -> None:
        self.arithmetic, self.form = arithmetic, computed_form(arithmetic, entries)
        columns, count = self.form.columns, len(self.form.coordinates)
        self.names = [_named(f"T{2 * number + 1}", columns) for number in range(entries)]
        self.names[0] = (*arithmetic.base, *self.names[0][len(arithmetic.base) :])
        self.total = (*arithmetic.point("Q"), *_named("S", columns))[: len(columns)]
        self.terms = self.total[:count], _named("E", self.form.coordinates)
        self.flow: list[Node] = []
        self.blocks = [self._next_entry()]

    def point(self, entry: int) -> Point:
        return read(self.names[entry][: len(self.form.coordinates)])

    def set_terms(self, name: str, builder: Builder, first: Point, second: Point) -> None:
        """Add the block of `builder`, which gives the terms of the next sum."""
        self._run(builder.finish(name, assign(self.terms[0] + self.terms[1], first + second)))

    def add_entry(self, entry: int) -> None:
        self.flow.append(Call("sum", (self.blocks[0].name,)))
        stored = assign(self.names[entry], read(self.total))
        self._run(Builder(_TABLE).finish(f"store{2 * entry + 1}", stored))

    def finish(self) -> Precomputation:
        arithmetic, start = self.arithmetic, Builder(_TABLE)
        point = read(arithmetic.base)
        if self.form.own:
            (point,) = arithmetic.apply(start, Role.FROM_AFFINE, point)
        prologue = start.finish("start", assign(self.names[0], self.form.entry(start, point)))
        table = Table(self.form, tuple(map(read, self.names)))
        return Precomputation(table, prologue, tuple(self.flow), tuple(self.blocks))

    def _run(self, block: Block) -> None:
        self.flow.append(block.name)
        self.blocks.append(block.without_steps())

    def _next_entry(self) -> Block:
        form, builder = self.form, Builder(_TABLE)
        first, second = map(read, self.terms)
        total = form.add_point(builder, form.lifted(builder, first), second)
        entry = form.entry(builder, form.normalised(builder, total))
        return builder.finish("next_entry", assign(self.total, entry)).without_steps()


def odd_multiples(arithmetic: Arithmetic, entries: int) -> Precomputation:
    """The table of P, 3P, 5P and so on. Each is the last one plus 2P."""
    tables = TableBuilder(arithmetic, entries)
    if entries > 1:
        form, point, builder = tables.form, tables.point(0), Builder(_TABLE)
        (twice,) = arithmetic.apply(builder, Role.DOUBLE, form.lifted(builder, point))
        tables.set_terms("twice", builder, point, form.normalised(builder, twice))
    for entry in range(1, entries):
        tables.add_entry(entry)
    return tables.finish()


def _named(point: str, columns: Names) -> Names:
    return tuple(f"{point}_{column}" for column in columns)
