"""The Montgomery ladder."""

from dataclasses import replace
from itertools import pairwise

from hwsw_explore.algorithms.formula_set import Point, Role
from hwsw_explore.algorithms.methods.base import Arithmetic, Method, Names, Recipe, assign, read
from hwsw_explore.ir.builder import Builder, select
from hwsw_explore.ir.graph import Block
from hwsw_explore.ir.passes.common_subexpressions import share_subexpressions
from hwsw_explore.ir.passes.dead_code import remove_dead_code
from hwsw_explore.ir.program import Digit, Program


class Ladder(Method):
    """Q takes the sum of the two points and R the double of one of them, at every bit.

    After a one, Q is the smaller multiple; after a zero, R is. So the select bit, which swaps the
    two, says that this bit differs from the last one.
    """

    needs = ((Role.LADDER_START,), (Role.LADDER_STEP,), (Role.LADDER_RECOVER,))
    recoding = """Write the scalar in binary from its leading one down, and append a 1. Each pair of
        neighbouring bits, from the most significant down, gives a digit of row 0. Its select bit is
        the XOR of the two."""

    def _recipe(self, arithmetic: Arithmetic, projective: bool) -> Recipe:
        q, r, base = arithmetic.point("Q"), arithmetic.point("R"), arithmetic.base
        start = Builder()
        once, twice = arithmetic.apply(start, Role.LADDER_START, read(base))

        def recovery(smaller: Point, larger: Point) -> Block:
            builder = Builder()
            (point,) = arithmetic.apply(builder, Role.LADDER_RECOVER, smaller, larger, read(base))
            return builder.finish("finish", assign(q + r, point))

        smaller, larger = _swapped(q, r)
        unswap = Builder().finish("finish", assign(q + r, smaller + larger))
        program = Program(
            inputs=base,
            outputs=q + r if projective else (q + r)[: len(base)],
            prologue=start.finish("start", assign(q + r, once + twice)),
            body=(_step(arithmetic, q, r),),
            table=(("step",),),
            epilogue=unswap if projective else recovery(smaller, larger),
        )
        return Recipe(program, recovery(read(q), read(r)) if projective else None)

    def _operations(self, program: Program) -> tuple[Block, ...]:
        (step,) = program.body
        halves = {
            name: tuple(output for output in step.outputs if output[0].startswith(point))
            for name, point in (("double", "R_"), ("add", "Q_"))
        }
        # Without guards, which would keep the other half's inversions alive.
        ops = tuple(replace(op, step=0, guard=None) for op in step.ops)
        return tuple(remove_dead_code(Block(name, ops, half)) for name, half in halves.items())

    def recode(self, scalar: int) -> tuple[Digit, ...]:
        if not scalar:
            return ()
        # The epilogue wants the order that follows a one.
        return tuple(Digit(0, int(a != b)) for a, b in pairwise(f"{scalar:b}1"))


def _swapped(q: Names, r: Names) -> tuple[Point, Point]:
    return tuple(map(select, read(q), read(r))), tuple(map(select, read(r), read(q)))


def _step(arithmetic: Arithmetic, q: Names, r: Names) -> Block:
    """The step, with the swap only in front of the doubling unless that repeats work.

    The sum is the same either way round. Without the swap it needs fewer multiplexers, and it can
    start before the last iteration has finished both points.
    """
    base = read(arithmetic.base)
    restart = arithmetic.formulas.by_role[Role.LADDER_STEP].block.restart_step
    builder = Builder()
    total, _ = arithmetic.apply(builder, Role.LADDER_STEP, read(q), read(r), base)
    builder.step = 0
    _, double = arithmetic.apply(builder, Role.LADDER_STEP, *_swapped(q, r), base)
    split = builder.finish("step", assign(q + r, total + double), restart)

    builder = Builder()
    total, double = arithmetic.apply(builder, Role.LADDER_STEP, *_swapped(q, r), base)
    whole = builder.finish("step", assign(q + r, total + double), restart)
    return min(
        (split, whole), key=lambda block: len(share_subexpressions(arithmetic.simplify(block)).ops)
    )
