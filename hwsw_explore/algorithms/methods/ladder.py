"""The Montgomery ladder."""

from dataclasses import replace

from hwsw_explore.algebra.curve import Curve, CurveForm
from hwsw_explore.algorithms.formula_set import FormulaSet, Point, Role
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic, Names, assign, read
from hwsw_explore.algorithms.methods.ladder_identity import (
    identity,
    is_complete,
    may_refuse_zero_x,
    takes_identity,
    zero_at_order_2,
)
from hwsw_explore.algorithms.methods.recipe import Recipe
from hwsw_explore.algorithms.methods.regular import RegularMethod
from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.ir.builder import Builder, select
from hwsw_explore.ir.flow import Digit, DigitLoop
from hwsw_explore.ir.graph import IDENTITY, ONE, ZERO, Block, Kind, Op, Origin, Select, Temp, Value
from hwsw_explore.ir.passes.common_subexpressions import share_subexpressions
from hwsw_explore.ir.passes.dead_code import remove_dead_code
from hwsw_explore.ir.program import Program

_ORDER_2 = "the point has order 2"


class Ladder(RegularMethod):
    """The Montgomery ladder: at every bit, Q becomes the sum of two points and R a double.

    After a one, Q is the smaller multiple; after a zero, R is. So the select bit, which swaps the
    two, says that this bit differs from the last one. The ladder starts after the leading one, from
    P and 2P. At a fixed length it starts after a zero, from P and the identity.
    """

    needs = ((Role.LADDER_START,), (Role.LADDER_STEP,), (Role.LADDER_RECOVER,))

    @property
    def recoding(self) -> str:
        written = "from its leading one down, and append a 1"
        if self.fixed_length:
            written = "with all its leading zeros, and put a 0 at either end"
        return f"""Write the scalar in binary {written}. Each pair of neighbouring bits, from the
            most significant down, gives a digit of row 0. Its select bit is the XOR of the two."""

    def recoder(self) -> Recoder:
        def step(previous: int | None, bit: int, ends: bool) -> tuple[Digit | None, int | None]:
            if previous is None:
                return None, bit or None
            return Digit(0, previous ^ (bit | (ends and not self.fixed_length))), bit

        bits, start = self.scalar_bits, 0 if self.fixed_length else None
        return Recoder.tabulated(step, bits, bits + 1, [bits - 1], start=start)

    @classmethod
    def varies_because(cls, formulas: FormulaSet, curve: Curve) -> str | None:
        if takes_identity(formulas, curve):
            return None
        return f"the ladder step of {formulas.name!r} cannot take the point at infinity"

    def _recipe(self, arithmetic: Arithmetic, projective: bool) -> Recipe:
        (q, r), base = _state(arithmetic), arithmetic.base
        state = tuple(dict.fromkeys(q + r))
        start = Builder()
        once, other = arithmetic.apply(start, Role.LADDER_START, read(base))
        smaller, larger = self._last_points(arithmetic)
        if self.fixed_length:
            other = identity(arithmetic.formulas)

        def recovery(smaller: Point, larger: Point) -> Block:
            if self._is_complete(arithmetic):
                return _complete_recovery(arithmetic, state, smaller, larger)
            builder = Builder()
            (point,) = arithmetic.apply(builder, Role.LADDER_RECOVER, smaller, larger, read(base))
            return builder.finish("finish", assign(state, point))

        unswap = Builder().finish("finish", assign(q + r, smaller + larger))
        program = Program(
            inputs=base,
            outputs=state if projective else state[: len(base)],
            prologue=start.finish("start", assign(q + r, once + other)),
            body=(_step(arithmetic, q, r),),
            flow=(DigitLoop((("step",),)),),
            epilogue=unswap if projective else recovery(smaller, larger),
        )
        return Recipe(program, recovery(read(q), read(r)) if projective else None, (q, r))

    def _x_only(self, arithmetic: Arithmetic, program: Program) -> Program:
        """The program that ends with x = X/Z, or in other coordinates with the recovery's x."""
        formulas, program = arithmetic.formulas, super()._x_only(arithmetic, program)
        if formulas.x_as_quotient is None:
            return program
        smaller = dict(zip(formulas.coordinates, self._last_points(arithmetic)[0], strict=True))
        builder = Builder(Origin(target="divide"))
        # A selected operand would hold two registers during the inversion, and a copy holds one.
        numerator, denominator = (
            builder.emit(Kind.ADD, value, ZERO) if isinstance(value, Select) else value
            for value in map(smaller.__getitem__, formulas.x_as_quotient)
        )
        if self._is_complete(arithmetic):
            if may_refuse_zero_x(arithmetic.curve):
                builder.test(read(arithmetic.base)[0], _ORDER_2)
            cause = IDENTITY
        else:
            cause = f"the ladder of {formulas.name} ends with a zero denominator"
            cause += ", as it does when it meets the point at infinity"
        inverse = builder.append(Op(Kind.INV, (denominator,), builder.origin, guard=cause))
        x = builder.emit(Kind.MUL, numerator, inverse)
        return replace(program, epilogue=builder.finish("finish", assign(program.outputs, [x])))

    def _last_points(self, arithmetic: Arithmetic) -> tuple[Point, Point]:
        """The points kP and (k + 1)P after the loop, as the last digit selects them."""
        first, second = _swapped(*_state(arithmetic))
        return (second, first) if self.fixed_length else (first, second)

    def _is_complete(self, arithmetic: Arithmetic) -> bool:
        return self.fixed_length and is_complete(arithmetic.formulas, arithmetic.curve)

    def _operations(self, program: Program) -> tuple[Block, ...]:
        (step,) = program.body
        halves = {
            name: tuple(output for output in step.outputs if not output[0].startswith(other))
            for name, other in (("double", "Q_"), ("add", "R_"))
        }
        # Without guards, which would keep the other half's inversions alive.
        ops = tuple(replace(op, step=0, guard=None) for op in step.ops)
        return tuple(remove_dead_code(Block(name, ops, half)) for name, half in halves.items())


def _complete_recovery(
    arithmetic: Arithmetic, target: Names, smaller: Point, larger: Point
) -> Block:
    """The y-recovery that also covers the cases in which kP or (k + 1)P is the identity.

    In the second case kP is -P. The product of each inverted value with its inverse is 0 in just
    those two cases and otherwise 1, so it chooses between the formula's result and -P without a
    branch.
    """
    formulas, builder = arithmetic.formulas, Builder(Origin(target="recover"))
    x, y = read(arithmetic.base)
    builder.test((x, y)[zero_at_order_2(arithmetic.curve)], _ORDER_2)
    builder.test(smaller[formulas.coordinates.index(formulas.denominators[0])], IDENTITY)
    formula = formulas.by_role[Role.LADDER_RECOVER]
    formula = replace(formula, block=remove_dead_code(formula.block))
    (point,) = formula.apply(builder, smaller, larger, (x, y))

    generic: Value = ONE
    for index, op in enumerate(list(builder.ops)):
        if op.kind is Kind.INV:
            one_or_zero = builder.emit(Kind.MUL, op.operands[0], Temp(index))
            generic = builder.emit(Kind.MUL, generic, one_or_zero)
    chosen = []
    minus_y = builder.emit(
        arithmetic.subtraction, x if formulas.form is CurveForm.BINARY else ZERO, y
    )
    for usual, opposite in zip(point, (x, minus_y), strict=True):
        difference = builder.emit(arithmetic.subtraction, usual, opposite)
        change = builder.emit(Kind.MUL, generic, difference)
        chosen.append(builder.emit(Kind.ADD, change, opposite))
    return builder.finish("finish", assign(target, chosen)).without_steps()


def _state(arithmetic: Arithmetic) -> tuple[Names, Names]:
    """The names of the state of the points Q and R. A shared coordinate is in both."""
    formulas = arithmetic.formulas
    q, r = (
        tuple(
            f"{'QR' if name in formulas.shared else point}_{name}" for name in formulas.coordinates
        )
        for point in "QR"
    )
    return q, r


def _swapped(q: Names, r: Names) -> tuple[Point, Point]:
    return tuple(map(select, read(q), read(r))), tuple(map(select, read(r), read(q)))


def _step(arithmetic: Arithmetic, q: Names, r: Names) -> Block:
    """The ladder step, with the conditional swap before the doubling only, if that is no dearer.

    The sum is the same either way round. Without the swap it needs fewer multiplexers, and it can
    start before the last iteration has finished both points. A shared coordinate ties the sum to
    the double, so both then take the swapped points.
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
    if arithmetic.formulas.shared:
        return whole
    return min(
        (split, whole), key=lambda block: len(share_subexpressions(arithmetic.simplify(block)).ops)
    )
