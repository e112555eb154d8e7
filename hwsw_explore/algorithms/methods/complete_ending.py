"""An ending of the window method that is right for every scalar, for formulae that are not.

Before its last digit, the running total is too small a multiple to wrap around the point's order.
So only the last addition, and the subtraction for an even scalar, can meet equal or opposite points
or the identity. These two are done by laws that cover such cases without a branch.
"""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial

from hwsw_explore.algebra.curve import Curve, CurveForm
from hwsw_explore.algorithms.catalog import load_formulas
from hwsw_explore.algorithms.formula_set import FormulaSet, Point, Role, constant_values
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic, Names, assign, read
from hwsw_explore.algorithms.methods.recipe import reporting_identity, tells_the_identity
from hwsw_explore.algorithms.methods.table import EntryForm, Table
from hwsw_explore.errors import ExceptionalInputError
from hwsw_explore.ir.builder import Builder, rewrite, select
from hwsw_explore.ir.graph import (
    IDENTITY,
    ONE,
    ZERO,
    Block,
    Input,
    Kind,
    Literal,
    Op,
    Origin,
    Parameter,
    Temp,
    Value,
)
from hwsw_explore.ir.interpreter import run_block

_ENDING = Origin(target="ending")
_EARLIER = "an addition before the last met equal or opposite points"
_WRAPPED = "the scalar k is even, and k or k + 2 is a multiple of the point's order"


@lru_cache(maxsize=64)
def needs_complete_ending(formulas: FormulaSet, curve: Curve) -> bool:
    """Whether there is such an ending for the curve, and the set's own additions will not do."""
    if curve.genus > 1:
        return False
    if not tells_the_identity(formulas, curve.field):
        return True
    constants = constant_values(formulas, curve)
    arithmetic, twice = Arithmetic(formulas, curve, ()), curve.multiply(2, curve.base)
    for own in {False, Role.ADD in formulas.by_role}:
        form, builder = EntryForm(arithmetic, own), Builder()
        point: Point = tuple(map(Literal, curve.base))
        (total,) = arithmetic.apply(builder, Role.FROM_AFFINE, point)
        point = total if own else point
        for term in (form.negated(builder, point), point, point):  # O, P, and then 2P
            total = form.add_point(builder, total, term)
        block = builder.finish(
            "trial", assign(("x", "y"), arithmetic.apply(builder, Role.TO_AFFINE, total)[0])
        )
        with suppress(ExceptionalInputError):
            if tuple(run_block(curve.field, block, {}, constants).values()) == twice:
                continue
        return True
    return False


def complete_ending(table: Table) -> tuple[Block, Block]:
    """The block that adds the last digit's entry to Q, and the epilogue that follows it."""
    arithmetic = table.form.arithmetic
    state = (*arithmetic.point("Q"), "S_last")[:3]
    ending = _binary_ending if arithmetic.curve.form is CurveForm.BINARY else _prime_ending
    last_add, finish = ending(table, state)
    return last_add.without_steps(), finish.without_steps()


def _binary_ending(table: Table, state: Names) -> tuple[Block, Block]:
    """The ending for a field in which inversions are cheap."""
    arithmetic, builder = table.form.arithmetic, Builder(_ENDING)
    total = table.form.normalised(builder, read(arithmetic.point("Q")))
    total = chord_or_tangent(builder, total, table.signed_entry(builder, when=0)[:2])
    last_add = builder.finish("last_add", assign(state, total))

    builder = Builder(_ENDING)
    add, mul = partial(builder.emit, Kind.ADD), partial(builder.emit, Kind.MUL)
    (x1, y1, finite), (x, y) = read(state), read(arithmetic.base)
    builder.test(select(ONE, finite), IDENTITY)
    minus_y, run = add(x, y), add(x1, x)
    divisor = select(add(mul(finite, add(run, ONE)), ONE), ONE)
    inverse = builder.append(Op(Kind.INV, (divisor,), _ENDING, guard=_WRAPPED))
    less = _third_point(builder, mul(add(y1, minus_y), inverse), run, (x, minus_y))
    even = (add(mul(finite, add(a, b)), b) for a, b in zip(less, (x, minus_y), strict=True))
    return last_add, builder.finish("finish", assign(state, tuple(map(select, even, (x1, y1)))))


def chord_or_tangent(builder: Builder, first: Point, second: Point) -> Point:
    """Emit the sum of any two affine points of a binary curve: x, y, and 0 for the identity or 1.

    A value times its inverse is 0 or 1, and chooses between the cases.
    """
    (x1, y1), (x2, y2) = first, second
    add, mul = partial(builder.emit, Kind.ADD), partial(builder.emit, Kind.MUL)
    run, rise = add(x1, x2), add(y1, y2)
    same_x = add(mul(run, builder.emit(Kind.INV, run)), ONE)
    # With one x, the rise is 0 for equal points and x for opposite ones.
    denominator = add(run, mul(same_x, add(rise, x2)))
    numerator = add(rise, mul(same_x, add(builder.emit(Kind.SQR, x2), y2)))
    inverse = builder.emit(Kind.INV, denominator)
    total = _third_point(builder, mul(numerator, inverse), run, (x1, y1))
    return (*total, mul(denominator, inverse))


def _third_point(builder: Builder, slope: Value, run: Value, point: Point) -> Point:
    """Emit the sum of `point` and the one on a line of this slope whose x differs by `run`."""
    add, (x1, y1) = partial(builder.emit, Kind.ADD), point
    x = add(add(builder.emit(Kind.SQR, slope), slope), add(run, Parameter("a")))
    return x, add(builder.emit(Kind.MUL, slope, add(x1, x)), add(x, y1))


def _prime_ending(table: Table, state: Names) -> tuple[Block, Block]:
    """The complete additions of Renes, Costello and Batina 2016, in homogeneous coordinates."""
    arithmetic, builder = table.form.arithmetic, Builder(_ENDING)
    add = _by_isomorphism if arithmetic.curve.form is CurveForm.MONTGOMERY else complete_formula
    total = _homogeneous(arithmetic, builder, read(arithmetic.point("Q")))
    entry = table.signed_entry(builder, when=0)
    entry = _homogeneous(arithmetic, builder, entry) if table.form.own else (*entry[:2], ONE)
    last_add = builder.finish("last_add", assign(state, add(builder, Role.ADD, total, entry)))

    builder, (x, y) = Builder(_ENDING), read(arithmetic.base)
    less = add(builder, Role.MIXED_ADD, read(state), (x, builder.emit(Kind.SUB, ZERO, y)))
    corrected = assign(state, tuple(map(builder.copy, map(select, less, read(state)))))
    to_affine = Builder(_ENDING)
    affine = assign(state, complete_formula(to_affine, Role.TO_AFFINE, read(state)))
    reporting = reporting_identity(to_affine.finish("finish", affine), state)
    return last_add, builder.finish("finish", builder.inline(reporting, corrected))


def complete_formula(builder: Builder, role: Role, *points: Point) -> Point:
    """Emit a formula of the complete set for the design's own curve, in Weierstrass form."""
    return _on_weierstrass(builder, role, (Parameter("a"), Parameter("b")), *points)


def _on_weierstrass(builder: Builder, role: Role, coefficients: Point, *points: Point) -> Point:
    """Emit a formula of the complete set for y^2 = x^3 + ax + b with any `coefficients`."""
    formula, (a, b) = load_formulas("complete").by_role[role], coefficients
    b3 = builder.emit(Kind.MUL, Literal(3), b)
    block = rewrite(formula.block, known={Parameter(name): Input(name) for name in ("a", "b3")})
    general = replace(formula, block=block, arguments=(*formula.arguments, ("a", "b3")))
    return general.apply(builder, *points, [a, b3])[0]


def _by_isomorphism(builder: Builder, role: Role, *points: Point) -> Point:
    """Emit a complete addition on a Montgomery curve, by way of its Weierstrass form.

    With c = 3b, the point (c (3x + a), 3 c^2 y) is on the curve whose coefficients are
    3 c^2 (3 - a^2) and c^3 a (2 a^2 - 9).
    """
    add, sub, mul = (partial(builder.emit, kind) for kind in (Kind.ADD, Kind.SUB, Kind.MUL))
    a, three = Parameter("a"), Literal(3)
    c, aa = mul(three, Parameter("b")), mul(a, a)
    cc, ca = mul(c, c), mul(c, a)
    scale = mul(three, cc)
    coefficients = mul(scale, sub(three, aa)), mul(mul(cc, ca), sub(add(aa, aa), mul(three, three)))
    images = [
        (add(mul(mul(three, c), x), mul(ca, z[0]) if z else ca), mul(scale, y), *z)
        for x, y, *z in points
    ]
    u, v, w = _on_weierstrass(builder, role, coefficients, *images)
    return mul(c, sub(u, mul(ca, w))), v, mul(scale, w)


def _homogeneous(arithmetic: Arithmetic, builder: Builder, point: Point) -> Point:
    """Emit a point of the set's coordinates as (xZ, yZ, Z), by running `to_affine` on fractions."""
    formula, mul = arithmetic.formulas.by_role[Role.TO_AFFINE], partial(builder.emit, Kind.MUL)
    pairs = zip(read(formula.arguments[0]), point, strict=False)
    fractions: dict[Value, tuple[Value, Value]] = {name: (value, ONE) for name, value in pairs}
    for index, op in enumerate(formula.block.ops):
        first, *_, second = (fractions.get(each, (each, ONE)) for each in op.operands * 2)
        (a, b), (c, d) = first, second
        if op.kind is Kind.INV:
            fractions[Temp(index)] = b, a
        elif op.kind.is_additive:
            fractions[Temp(index)] = builder.emit(op.kind, mul(a, d), mul(c, b)), mul(b, d)
        else:
            fractions[Temp(index)] = mul(a, c), mul(b, d)
    outputs = (dict(formula.block.outputs)[name] for name in formula.results[0])
    (a, b), (c, d) = (fractions.get(each, (each, ONE)) for each in outputs)
    builder.test(z := mul(b, d), _EARLIER)
    return mul(a, d), mul(c, b), z
