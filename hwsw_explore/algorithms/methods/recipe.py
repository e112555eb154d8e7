"""What a method compiles to, and the ending that all but the ladder share."""

from collections.abc import Iterable
from dataclasses import dataclass

from hwsw_explore.algebra.curve import CurveForm
from hwsw_explore.algebra.field import Field
from hwsw_explore.algorithms.formula_set import FormulaSet, Role
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic, Names
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.flow import Flow, block_names
from hwsw_explore.ir.graph import IDENTITY, Block, Input, Kind
from hwsw_explore.ir.passes.fold import inverts
from hwsw_explore.ir.passes.guards import guard_inversions
from hwsw_explore.ir.program import Program

_NO_Y = "the result has order 2, or an addition met two points that its formula does not cover"


@dataclass(frozen=True)
class Recipe:
    """What a method compiles to: a program, and the host's conversion of projective output.

    `operations` are the blocks named double and add, each by itself. `running` has the state of
    the points with which the loop starts, in the set's coordinates.
    """

    program: Program
    conversion: Block | None
    running: tuple[Names, ...]
    operations: tuple[Block, ...] = ()


def accumulating(
    arithmetic: Arithmetic,
    projective: bool,
    prologue: Block,
    flow: Flow,
    blocks: Iterable[Block],
    last: Block | None = None,
) -> Recipe:
    """The recipe of a flow of `blocks` that leaves its result in the point Q.

    The epilogue begins with the block `last`, if there is one.
    """
    total = arithmetic.point("Q")
    affine = (*total, *arithmetic.base)[: len(arithmetic.base)]
    to_affine = arithmetic.block("finish", Role.TO_AFFINE, affine, total)
    if tells_the_identity(arithmetic.formulas, arithmetic.curve.field):
        to_affine = reporting_identity(to_affine, total)
    epilogue = Block("finish") if projective else to_affine
    if last:
        finish = Builder()
        changed = finish.inline(last, {})
        epilogue = finish.finish("finish", changed | finish.inline(epilogue, changed))
        epilogue = epilogue.without_steps()
    by_name = {block.name: block for block in blocks}
    program = Program(
        inputs=arithmetic.base,
        outputs=total if projective else affine,
        prologue=prologue,
        body=tuple(by_name[name] for name in dict.fromkeys(block_names(flow))),
        flow=flow,
        epilogue=epilogue,
    )
    return Recipe(program, to_affine if projective else None, (total,))


def tells_the_identity(formulas: FormulaSet, field: Field) -> bool:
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


def reporting_identity(to_affine: Block, total: Names) -> Block:
    builder = Builder()
    builder.test(Input(total[1]), _NO_Y)
    outputs = builder.inline(guard_inversions(to_affine, IDENTITY), {})
    return builder.finish(to_affine.name, outputs)
