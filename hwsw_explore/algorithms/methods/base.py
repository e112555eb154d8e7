"""The interface of a scalar multiplication method, and the parts that methods share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from hwsw_explore.algebra.curve import Curve, CurveForm
from hwsw_explore.algebra.field import Field
from hwsw_explore.algorithms.formula_set import FormulaSet, Point, Role, affine_names
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.builder import Builder, select
from hwsw_explore.ir.graph import IDENTITY, ZERO, Block, Input, Kind, Value
from hwsw_explore.ir.passes.dead_code import remove_dead_code, remove_dead_state
from hwsw_explore.ir.passes.fold import fold_constants, inverts
from hwsw_explore.ir.passes.guards import guard_inversions
from hwsw_explore.ir.passes.hoisting import hoist_invariants
from hwsw_explore.ir.program import Digit, Program
from hwsw_explore.knobs import Knobs, OneOf, declare

Names = tuple[str, ...]

_NO_Y = "the result has order 2, or an addition met two points that its formula does not cover"


class Output(StrEnum):
    """The coordinates of a scalar multiplication's result."""

    AFFINE = "affine"
    PROJECTIVE = "projective"
    X = "x"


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

    @property
    def subtraction(self) -> Kind:
        return Kind.ADD if self.curve.field.characteristic == 2 else Kind.SUB

    def simplify(self, block: Block) -> Block:
        return remove_dead_code(fold_constants(block, self.curve.field, dict(self.fixed)))


@dataclass(frozen=True)
class Recipe:
    """What a method compiles to: a program, and the host's conversion of projective output.

    `operations` are the blocks named double and add, each by itself.
    """

    program: Program
    conversion: Block | None
    operations: tuple[Block, ...] = ()


class Method(ABC):
    """A scalar multiplication method: a program of group operations, and a scalar recoding."""

    #: The formulae that it needs: one role from each group.
    needs: tuple[tuple[Role, ...], ...]

    @property
    @abstractmethod
    def recoding(self) -> str:
        """A description of `recode` in words, for those who write a driver."""

    @property
    def fixed_length(self) -> bool:
        return False

    def varies_because(self, formulas: FormulaSet, curve: Curve) -> str | None:
        """The reason why the method cannot have a fixed length with these formulae, or None."""
        return "its operations depend on the scalar's digits"

    def missing(self, formulas: FormulaSet) -> list[str]:
        """The roles that the method needs and the set lacks."""
        have = formulas.by_role
        return [" or ".join(group) for group in self.needs if not have.keys() & set(group)]

    def recipe(self, arithmetic: Arithmetic, output: Output) -> Recipe:
        """The method's simplified program. Projective output leaves out the last inversion."""
        recipe = self._recipe(arithmetic, output is Output.PROJECTIVE)
        program = recipe.program.transform(arithmetic.simplify)
        if output is Output.X:
            program = _without_unread_y(remove_dead_state(self._x_only(arithmetic, program)))
        program = replace(remove_dead_state(program), fixed_length=self.fixed_length)
        if output is not Output.PROJECTIVE:
            affine = (f"Q_{name}" for name in affine_names(arithmetic.formulas.genus))
            pairs = zip(program.outputs, affine, strict=False)
            program = replace(
                program, aliases=tuple(p for p in pairs if p[0] not in program.inputs)
            )
        return replace(recipe, program=program, operations=self._operations(program))

    def hoisted(self, recipe: Recipe, field: Field) -> Recipe | None:
        """The recipe with the loop's invariants in the prologue, or None if it has none."""
        program = hoist_invariants(recipe.program, field)
        if program is recipe.program:
            return None
        return replace(recipe, program=program, operations=self._operations(program))

    def _x_only(self, arithmetic: Arithmetic, program: Program) -> Program:
        """A simplified program with affine output, changed to return x alone."""
        return replace(program, outputs=program.outputs[:1])

    def _operations(self, program: Program) -> tuple[Block, ...]:
        return program.block("double"), program.block("add")

    @abstractmethod
    def _recipe(self, arithmetic: Arithmetic, projective: bool) -> Recipe: ...

    @abstractmethod
    def recode(self, scalar: int) -> tuple[Digit, ...]:
        """Recode a scalar into digits, in the order of their use. The last is the epilogue's."""

    def slowest_scalar(self, bits: int) -> int:
        """The scalar of at most `bits` bits with the most digits and the most additions."""
        return (1 << bits) - 1


def _without_unread_y(program: Program) -> Program:
    """The program with x as its only input, if it never reads y."""
    x, y = program.inputs
    if any(y in block.reads() for block in program.blocks):
        return program
    return replace(program, inputs=(x,))


def read(names: Names) -> Point:
    return tuple(map(Input, names))


def assign(names: Names, values: Sequence[Value]) -> dict[str, Value]:
    return dict(zip(names[: len(values)], values, strict=True))


def double_and_add(
    arithmetic: Arithmetic,
    projective: bool,
    prologue: Block,
    rows: Sequence[Sequence[Block]],
) -> Recipe:
    """The recipe of a loop that leaves its result in the point Q."""
    total = arithmetic.point("Q")
    affine = (*total, *arithmetic.base)[: len(arithmetic.base)]
    to_affine = arithmetic.block("finish", Role.TO_AFFINE, affine, total)
    if _tells_the_identity(arithmetic.formulas, arithmetic.curve.field):
        to_affine = _reporting_identity(to_affine, total)
    body: Mapping[str, Block] = {block.name: block for row in rows for block in row}
    program = Program(
        inputs=arithmetic.base,
        outputs=total if projective else affine,
        prologue=prologue,
        body=tuple(body.values()),
        table=tuple(tuple(block.name for block in row) for row in rows),
        epilogue=Block("finish") if projective else to_affine,
    )
    return Recipe(program, to_affine if projective else None)


def _tells_the_identity(formulas: FormulaSet, field: Field) -> bool:
    """Whether a result with Z = 0 is the identity, unless Y = 0 too.

    In homogeneous coordinates, polynomials that add generic points give any sum rightly, or else
    (0, 0, 0), which no later formula leaves. Complete ones never give that on a curve of odd order.
    """
    if formulas.form is CurveForm.BINARY or not formulas.is_homogeneous:
        return False
    blocks = {role: formula.block for role, formula in formulas.by_role.items()}
    inverted = [op.operands for op in blocks.pop(Role.TO_AFFINE).ops if op.kind is Kind.INV]
    z = Input(formulas.by_role[Role.TO_AFFINE].arguments[0][-1])
    return {*inverted} == {(z,)} and not any(inverts(block, field) for block in blocks.values())


def _reporting_identity(to_affine: Block, total: Names) -> Block:
    builder = Builder()
    builder.test(Input(total[1]), _NO_Y)
    outputs = builder.inline(guard_inversions(to_affine, IDENTITY), {})
    return builder.finish(to_affine.name, outputs)


declare(
    "constants",
    "Whether the curve is wired in, or written by the host",
    OneOf(["fixed", "loadable"]),
    "fixed",
    after="curve",
    tunable=False,
)


def _check_output(knobs: Knobs) -> None:
    if knobs["output"] == "projective" and knobs["formulas"].is_affine:
        raise InfeasibleError(
            f"output=projective needs projective formulae, and {knobs['formulas'].name!r} are"
            " affine. output=affine works"
        )
    if knobs["output"] == "x" and (genus := knobs["formulas"].genus) > 1:
        raise InfeasibleError(
            f"output=x needs an elliptic curve, and this one has genus {genus}. output=affine works"
        )


declare(
    "output",
    "The result's coordinates. With x, a ladder also takes the point as its x alone",
    OneOf([each.value for each in Output]),
    "affine",
    after="formulas",
    check=_check_output,
    tunable=False,
)
