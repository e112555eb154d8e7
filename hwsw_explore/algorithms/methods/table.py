"""A table of multiples of the base point: what an entry holds, and how one is added."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from hwsw_explore.algebra.curve import CurveForm
from hwsw_explore.algorithms.formula_set import Point, Role, affine_names
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic, Names, assign, read
from hwsw_explore.ir.builder import Builder, keep, rewrite, select
from hwsw_explore.ir.graph import (
    ONE,
    Block,
    ConstantTable,
    Input,
    Kind,
    Literal,
    Lookup,
    Op,
    Temp,
    Value,
)
from hwsw_explore.ir.passes.dead_code import remove_dead_code


@dataclass(frozen=True)
class EntryForm:
    """What an entry holds: a point, affine or in the set's `own` coordinates.

    If it is `prepared`, there follow the values that an addition would otherwise work out with an
    inversion from the entry alone, such as the slope in lambda coordinates. Those of the point come
    first, and then those of its negative. A signed entry has only the ones for its sign.
    """

    arithmetic: Arithmetic
    own: bool = False
    prepared: bool = False

    @property
    def coordinates(self) -> Names:
        formulas = self.arithmetic.formulas
        return formulas.coordinates if self.own else affine_names(formulas.genus)

    @property
    def columns(self) -> Names:
        """A name for each value of an entry."""
        extras = [name for name, _ in self._split[0].outputs]
        return (*self.coordinates, *extras, *(f"minus_{name}" for name in extras))

    def entry(self, builder: Builder, point: Point) -> Point:
        """Emit the entry that holds this point."""
        if not (prepare := self._split[0]).outputs:
            return point
        signs = point, self.negated(builder, point)
        extras = (builder.inline(prepare, assign(self.coordinates, each)) for each in signs)
        return (*point, *(value for each in extras for value in each.values()))

    def normalised(self, builder: Builder, total: Point) -> Point:
        """Emit a point of the set's coordinates in those of the table."""
        return total if self.own else self.arithmetic.apply(builder, Role.TO_AFFINE, total)[0]

    def lifted(self, builder: Builder, entry: Point) -> Point:
        """Emit an entry's point in the set's coordinates."""
        point = entry[: len(self.coordinates)]
        return point if self.own else self.arithmetic.apply(builder, Role.FROM_AFFINE, point)[0]

    def negated(self, builder: Builder, point: Point, when: int | None = None) -> Point:
        """Emit the point's negative. With `when`, only if the select bit is that."""
        arithmetic = self.arithmetic
        sums = arithmetic.sign_sums(builder, point[: len(arithmetic.base)])
        return tuple(
            arithmetic.reflect(builder, value, sums[place], when) if place in sums else value
            for place, value in enumerate(point)
        )

    def signed(self, builder: Builder, entry: Point, when: int | None = None) -> Point:
        """Emit the entry's negative as a signed entry. With `when`, if the select bit is that."""
        count, extras = len(self.coordinates), len(self._split[0].outputs)
        plus, minus = entry[count : count + extras], entry[count + extras :]
        if when is not None:
            minus = tuple(map(select, *((plus, minus) if when else (minus, plus))))
        return (*self.negated(builder, entry[:count], when), *minus)

    def add(self, builder: Builder, total: Point, signed: Point) -> Point:
        """Emit the sum of a point in the set's coordinates and a signed entry."""
        if not self._split[0].outputs:
            return self.add_point(builder, total, signed)
        bound = assign(self.arithmetic.point("Q"), total) | assign(self.columns, signed)
        return tuple(builder.inline(self._split[1], bound).values())

    def add_point(self, builder: Builder, total: Point, point: Point) -> Point:
        """The same for a point in the table's coordinates."""
        arithmetic = self.arithmetic
        if not self.own and Role.MIXED_ADD in arithmetic.formulas.by_role:
            return arithmetic.apply(builder, Role.MIXED_ADD, total, point)[0]
        return arithmetic.apply(builder, Role.ADD, total, self.lifted(builder, point))[0]

    @cached_property
    def _split(self) -> tuple[Block, Block]:
        """The addition in two blocks: what is prepared from the entry, and the rest."""
        total, builder = self.arithmetic.point("Q"), Builder()
        if not self.prepared:
            return Block("prepare"), Block("add")
        result = self.add_point(builder, read(total), read(self.coordinates))
        block = self.arithmetic.simplify(builder.finish("add", assign(total, result)))
        varying: set[Value] = {*read(total)}
        inverted: set[Value] = set()
        for index, op in enumerate(block.ops):
            if varying & {*op.operands}:
                varying.add(Temp(index))
            elif op.kind is Kind.INV or inverted & {*op.operands}:
                inverted.add(Temp(index))
        rest = [op for index, op in enumerate(block.ops) if Temp(index) in varying]
        used = (*(each for op in rest for each in op.operands), *dict(block.outputs).values())
        extras = dict.fromkeys(each for each in used if each in inverted)
        names = {value: f"prepared{number}" for number, value in enumerate(extras)}

        def guarded_in(part: set[Value]) -> Block:
            ops = enumerate(block.ops)
            kept = (op if Temp(n) in part else replace(op, guard=None) for n, op in ops)
            return replace(block, ops=tuple(kept))

        def read_prepared(builder: Builder, index: int, op: Op) -> Value:
            return Input(names[Temp(index)]) if Temp(index) in names else keep(builder, index, op)

        outputs = tuple((name, value) for value, name in names.items())
        prepare = replace(guarded_in(inverted), outputs=outputs)
        finish = rewrite(guarded_in(varying), read_prepared)
        return remove_dead_code(prepare), remove_dead_code(finish)


def computed_form(arithmetic: Arithmetic, entries: int) -> EntryForm:
    """The form of a table that the core computes.

    It is affine, for the sake of mixed additions, unless the inversions would cost more than those
    save, as modulo a prime. What one entry needs prepared is left to hoisting.
    """
    own = entries > 1 and arithmetic.curve.form is not CurveForm.BINARY and _negates_y(arithmetic)
    return EntryForm(arithmetic, own, prepared=entries > 1)


def _negates_y(arithmetic: Arithmetic) -> bool:
    """Whether the set adds in coordinates that begin as x and y, and whose second has y's sign."""
    formulas = arithmetic.formulas.by_role
    if Role.ADD not in formulas:
        return False
    lift, drop = (
        arithmetic.simplify(arithmetic.block("convert", role, target, source))
        for role, target, source in (
            (Role.FROM_AFFINE, arithmetic.point("Q"), arithmetic.base),
            (Role.TO_AFFINE, arithmetic.base, arithmetic.point("Q")),
        )
    )
    x, y = map(Input, arithmetic.base)
    own_y, (_, (_, affine_y)) = Input(arithmetic.point("Q")[1]), drop.outputs
    if [value for _, value in lift.outputs[:2]] != [x, y] or not isinstance(affine_y, Temp):
        return False
    scaling = drop.ops[affine_y.index]
    once = [*lift.uses()].count(y) == [*drop.uses()].count(own_y) == 1
    return once and scaling.kind is Kind.MUL and own_y in scaling.operands


@dataclass(frozen=True)
class Table:
    """Entries in state, or constant ones, in the order in which digits name them.

    An entry that is None has no coordinates. A guard with the text `hole` fires if it is used.
    """

    form: EntryForm
    entries: tuple[Point | None, ...]
    hole: str = ""

    def signed_entry(self, builder: Builder, when: int) -> Point:
        """Emit the digit's entry, negated if the select bit is `when`."""
        stand_in = next(filter(None, self.entries), (ONE,) * len(self.form.columns))
        if None in self.entries:
            usable = tuple(Literal(int(entry is not None)) for entry in self.entries)
            builder.test(_fetch(builder, usable), self.hole)
        columns = zip(*(entry or stand_in for entry in self.entries), strict=True)
        return self.form.signed(builder, tuple(_fetch(builder, each) for each in columns), when)


def _fetch(builder: Builder, column: tuple[Value, ...]) -> Value:
    if len(column) == 1:
        return column[0]
    constants = tuple(each.value for each in column if isinstance(each, Literal))
    state = cast(tuple[Input, ...], column)
    return builder.copy(ConstantTable(constants) if constants else Lookup(state))
