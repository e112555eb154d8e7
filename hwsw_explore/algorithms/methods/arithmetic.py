"""A design's group arithmetic, as the methods use it: formulae applied to named state."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hwsw_explore.algebra.curve import Curve, CurveForm
from hwsw_explore.algorithms.formula_set import FormulaSet, Point, Role, affine_names
from hwsw_explore.ir.builder import Builder, select
from hwsw_explore.ir.graph import ZERO, Block, Input, Kind, Origin, Parameter, Value
from hwsw_explore.ir.passes.dead_code import remove_dead_code
from hwsw_explore.ir.passes.fold import fold_constants
from hwsw_explore.ir.passes.guards import guard_inversions

Names = tuple[str, ...]

NEGATION = Origin(target="negate")


@dataclass(frozen=True)
class Arithmetic:
    """The group arithmetic of a design: a formula set, a curve, and its `fixed` constants.

    Fixed constants are folded into the hardware, and the others are loaded.
    """

    formulas: FormulaSet
    curve: Curve
    fixed: tuple[tuple[str, int], ...]

    @property
    def base(self) -> Names:
        """The state to which the host writes the affine base point."""
        return tuple(f"P_{name}" for name in affine_names(self.formulas.genus))

    @property
    def lifted_base(self) -> Names:
        """The state that holds the base point in the set's coordinates. It starts with `base`."""
        return (*self.base, *self.point("L")[len(self.base) :])

    def point(self, letter: str) -> Names:
        """The names of the state that holds the point `letter`, in the set's coordinates."""
        return tuple(f"{letter}_{name}" for name in self.formulas.coordinates)

    def apply(self, builder: Builder, role: Role, *points: Sequence[Value]) -> tuple[Point, ...]:
        """Emit the formula of `role` on `points`, with a guard on each inversion."""
        formula = self.formulas.by_role[role]
        cause = f"{role} of {self.formulas.name} divides by zero"
        if formula.fails_when:
            cause += f", as it does when {formula.fails_when}"
        guarded = replace(formula, block=guard_inversions(remove_dead_code(formula.block), cause))
        return guarded.apply(builder, *points)

    def block(self, name: str, role: Role, target: Names, *arguments: Names) -> Block:
        """A block that applies one formula to state and assigns the result to `target`."""
        builder = Builder()
        (result,) = self.apply(builder, role, *map(read, arguments))
        return builder.finish(name, assign(target, result))

    def reflect(
        self, builder: Builder, value: Value, total: Value, when: int | None = None
    ) -> Value:
        """Emit `total` - `value`, or `value` itself if the select bit is not `when`."""

        def either(usual: Value, reflected: Value) -> Value:
            if when is None:
                return reflected
            return select(usual, reflected) if when else select(reflected, usual)

        if self.curve.field.characteristic == 2:
            return builder.emit(Kind.ADD, value, either(ZERO, total))
        return builder.emit(Kind.SUB, either(value, total), either(ZERO, value))

    def sign_sums(self, builder: Builder, affine: Sequence[Value]) -> dict[int, Value]:
        """Emit the sum of a point and its negative, in each coordinate in which they may differ.

        In a binary field it is h mod u, since -(u, v) is (u, v + h mod u). For a point that is x.
        """
        genus = self.formulas.genus
        if self.curve.form is not CurveForm.BINARY:
            return {1: ZERO}
        offsets, sums = Builder(NEGATION), {}
        for index, (u, v) in enumerate(zip(self.base, self.base[genus:], strict=False)):
            scaled = offsets.emit(Kind.MUL, Parameter(f"h{genus}"), Input(u))
            sums[v] = offsets.emit(Kind.ADD, scaled, Parameter(f"h{index}"))
        block = self.simplify(offsets.finish("negation", sums))
        found = builder.inline(block, assign(self.base, affine))
        return {self.base.index(name): value for name, value in found.items() if value != ZERO}

    @property
    def subtraction(self) -> Kind:
        return Kind.ADD if self.curve.field.characteristic == 2 else Kind.SUB

    def simplify(self, block: Block) -> Block:
        return remove_dead_code(fold_constants(block, self.curve.field, dict(self.fixed)))


def read(names: Names) -> Point:
    return tuple(map(Input, names))


def assign(names: Names, values: Sequence[Value]) -> dict[str, Value]:
    return dict(zip(names[: len(values)], values, strict=True))
