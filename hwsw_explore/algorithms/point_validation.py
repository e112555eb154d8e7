"""Validation of the base point or divisor, as a transformation of a program."""

from collections.abc import Sequence
from dataclasses import replace

from hwsw_explore.algebra.curve import Curve, CurveForm
from hwsw_explore.algorithms.addition_chain import emit_fixed_power
from hwsw_explore.algorithms.inversion import combine_conjugates
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic, read
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.graph import INVALID, ONE, Block, Kind, Origin, Parameter, Value
from hwsw_explore.ir.program import Program
from hwsw_explore.knobs import Switch, declare

declare(
    "validation",
    "A point that is not on the curve gives no output",
    Switch(),
    True,
    after="recoding",
    tunable=False,
)


def with_validation(program: Program, arithmetic: Arithmetic, subgroup: bool = False) -> Program:
    """The program with a prologue that first tests its point, and if asked its `subgroup` too."""
    if not program.coordinates:
        return program
    builder = Builder()
    tests = _membership_test, _trace_test
    if arithmetic.curve.form is not CurveForm.BINARY:
        tests = _equation_test, _square_test
    test = tests[program.takes_x_alone]
    builder.inline(arithmetic.simplify(test(arithmetic)), {})
    if subgroup:
        builder.inline(arithmetic.simplify(_halving_test(arithmetic)), {})
    outputs = builder.inline(program.prologue, {})
    validated = replace(program, prologue=builder.finish("start", outputs).without_steps())
    validated.check()
    return validated


def has_subgroup_test(curve: Curve) -> bool:
    """Whether traces tell the points of the base's subgroup from the others."""
    if curve.form is not CurveForm.BINARY or curve.genus > 1 or not (curve.order or 0) % 2:
        return False
    return curve.cofactor == 2 or (curve.cofactor == 4 and curve.field.bits % 2 == 1)


def _halving_test(arithmetic: Arithmetic) -> Block:
    """The block that tests whether the point is twice another, or four times (Knudsen 1999).

    It is a double if x + a has trace 0. The square of a half's x is then xz, with z^2 + z = b/x^2,
    and the half-trace gives that z.
    """
    builder, (x, _) = Builder(Origin(target="validate")), read(arithmetic.base)
    m = arithmetic.curve.field.bits

    def test_double(value: Value) -> None:
        total = builder.emit(Kind.ADD, value, Parameter("a"))
        builder.test(combine_conjugates(builder, Kind.ADD, total, m), INVALID)

    test_double(x)
    if arithmetic.curve.cofactor == 4:
        inverse = builder.emit(Kind.INV, x)
        builder.test(builder.emit(Kind.ADD, builder.emit(Kind.MUL, x, inverse), ONE), INVALID)
        quotient = builder.emit(Kind.MUL, Parameter("b"), builder.emit(Kind.SQR, inverse))
        root = combine_conjugates(builder, Kind.ADD, quotient, (m + 1) // 2, stride=2)
        test_double(builder.emit(Kind.MUL, x, root))
    return builder.finish("validate", {})


def _equation_test(arithmetic: Arithmetic) -> Block:
    """The block that tests whether the base is on a curve over a prime field."""
    builder, (x, y) = Builder(Origin(target="validate")), read(arithmetic.base)
    left = builder.emit(Kind.SQR, y)
    if arithmetic.curve.form is CurveForm.MONTGOMERY:
        left = builder.emit(Kind.MUL, Parameter("b"), left)
    builder.test(builder.emit(Kind.SUB, left, _cubic(builder, arithmetic.curve.form, x)), INVALID)
    return builder.finish("validate", {})


def _square_test(arithmetic: Arithmetic) -> Block:
    """The block that tests whether x has a y other than 0, by Euler's criterion.

    Any other x is that of a point of order 2, or of one on the twist.
    """
    builder, curve = Builder(Origin(target="validate")), arithmetic.curve
    square = _cubic(builder, curve.form, read(arithmetic.base)[0])
    if curve.form is CurveForm.MONTGOMERY:
        square = builder.emit(Kind.MUL, Parameter("b"), square)
    symbol = emit_fixed_power(builder, square, curve.field.size >> 1)
    builder.test(builder.emit(Kind.SUB, symbol, ONE), INVALID)
    return builder.finish("validate", {})


def _cubic(builder: Builder, form: CurveForm, x: Value) -> Value:
    """The right side of the equation: (x^2 + a) x + b, or ((x + a) x + 1) x in Montgomery form."""
    if form is CurveForm.MONTGOMERY:
        quadratic = builder.emit(Kind.MUL, builder.emit(Kind.ADD, x, Parameter("a")), x)
        return builder.emit(Kind.MUL, builder.emit(Kind.ADD, quadratic, ONE), x)
    quadratic = builder.emit(Kind.ADD, builder.emit(Kind.SQR, x), Parameter("a"))
    return builder.emit(Kind.ADD, builder.emit(Kind.MUL, quadratic, x), Parameter("b"))


def _trace_test(arithmetic: Arithmetic) -> Block:
    """The block that tests whether x is not zero, and is on the curve rather than on its twist.

    With y = xz the curve is z^2 + z = x + a + b/x^2, which has a root if that sum has trace 0.
    """
    builder, (x, _) = Builder(Origin(target="validate")), read(arithmetic.base)
    inverse = builder.emit(Kind.INV, x)
    builder.test(builder.emit(Kind.ADD, builder.emit(Kind.MUL, x, inverse), ONE), INVALID)
    quotient = builder.emit(Kind.MUL, Parameter("b"), builder.emit(Kind.SQR, inverse))
    right_side = builder.emit(Kind.ADD, builder.emit(Kind.ADD, quotient, x), Parameter("a"))
    trace = combine_conjugates(builder, Kind.ADD, right_side, arithmetic.curve.field.bits)
    builder.test(trace, INVALID)
    return builder.finish("validate", {})


def _membership_test(arithmetic: Arithmetic) -> Block:
    """The block that tests whether the base is on the curve.

    A pair (u, v) is if u divides v (v + h) + f. For a point, u = X + x and v = y.
    """
    genus, builder = arithmetic.formulas.genus, Builder(Origin(target="validate"))
    u, v = read(arithmetic.base[:genus]), read(arithmetic.base[genus:])

    def add_multiple(terms: list[Value], first: int, factor: Value, of: Sequence[Value]) -> None:
        for degree, coefficient in enumerate(of, first):
            product = builder.emit(Kind.MUL, factor, coefficient)
            terms[degree] = builder.emit(Kind.ADD, terms[degree], product)

    def modulo_u(terms: list[Value]) -> list[Value]:
        while len(terms) > genus:
            add_multiple(terms, len(terms) - 1 - genus, terms.pop(), u)
        return terms

    v_plus_h = modulo_u([Parameter(f"h{n}") for n in range(genus + 1)])
    add_multiple(v_plus_h, 0, ONE, v)
    # Elliptic formulae know f0 and f2 as b and a, and a loadable constant is loaded by its name.
    names = {"f0": "b", "f2": "a"} if genus == 1 else {}
    total: list[Value] = [
        *(Parameter(names.get(f"f{n}", f"f{n}")) for n in range(2 * genus + 1)),
        ONE,
    ]
    for degree, coefficient in enumerate(v_plus_h):
        add_multiple(total, degree, coefficient, v)
    for remainder in modulo_u(total):
        builder.test(remainder, INVALID)
    return builder.finish("validate", {})
