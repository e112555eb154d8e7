"""Tests of whether a ladder's formulae handle the identity, as a fixed length requires."""

import random
from functools import lru_cache
from itertools import chain

from hwsw_explore.algebra.curve import Curve, CurveForm
from hwsw_explore.algebra.field import Field
from hwsw_explore.algorithms.catalog import load_formulas
from hwsw_explore.algorithms.formula_set import Formula, FormulaSet, Role, constant_values
from hwsw_explore.ir.graph import ONE, ZERO, Block, Input, Kind, Literal, Parameter, Temp, Value
from hwsw_explore.ir.interpreter import run_block
from hwsw_explore.ir.passes.fold import fold_constants, inverts

# Their steps are right for any two points, the identity included.
_COMPLETE_SETS = {
    CurveForm.BINARY: "montgomery-ladder",
    CurveForm.WEIERSTRASS: "weierstrass-ladder",
    CurveForm.MONTGOMERY: "xz-ladder",
}
# Two different formulae agree on one random input with a probability near 2^-m.
_MIN_TRIALS, _TRIAL_BITS = 3, 96
_HIGHEST_POWER_OF_X = 4


def identity(formulas: FormulaSet) -> tuple[Literal, ...]:
    """The identity as the set declares it, or else with zero denominators and ones beside them."""
    if formulas.identity:
        return tuple(map(Literal, formulas.identity))
    return tuple(ZERO if name in formulas.denominators else ONE for name in formulas.coordinates)


def zero_at_order_2(curve: Curve) -> int:
    """The affine coordinate that is zero in just the points of order 2: 0 for x, and 1 for y."""
    return int(curve.form is not CurveForm.BINARY)


def may_refuse_zero_x(curve: Curve) -> bool:
    """Whether a point with x = 0 has order 2, so that a complete ladder need not multiply it."""
    return curve.form is not CurveForm.WEIERSTRASS


@lru_cache(maxsize=64)
def takes_identity(formulas: FormulaSet, curve: Curve) -> bool:
    """Whether the step takes the identity on either side, as leading zeros need.

    That is (P, O) to (P, O), and (O, P) to (P, 2P), tried on random points. A shared
    denominator cannot be zero for the identity alone.
    """
    step = formulas.by_role[Role.LADDER_STEP]
    if not formulas.denominators or formulas.shared or _inverts_its_points(step, curve.field):
        return False
    constants, rng = constant_values(formulas, curve), random.Random(0)
    infinity = tuple(each.value for each in identity(formulas))

    def run(role: Role, *points: tuple[int, ...]) -> list[tuple[int, ...]]:
        return _results(curve.field, formulas.by_role[role], constants, *points)

    def gives_back(base: tuple[int, ...]) -> bool:
        once, _ = run(Role.LADDER_START, base)
        once, still_infinity = run(Role.LADDER_STEP, once, infinity, base)
        once, twice = run(Role.LADDER_STEP, still_infinity, once, base)
        return run(Role.LADDER_RECOVER, once, twice, base) == [base]

    # No recovery works for a point of order 2, and in a small field it may fail by chance.
    points = (curve.random_element(rng) for _ in range(_trials(curve.field)))
    answers = [gives_back(point) for point in points if point != curve.negate(point)]
    return 2 * sum(answers) >= len(answers)


@lru_cache(maxsize=64)
def is_complete(formulas: FormulaSet, curve: Curve) -> bool:
    """Whether the ladder is complete, apart from points of order 2 and its y-recovery.

    That holds if the start and the step equal the complete ones up to factors of x, and if the
    recovery inverts nothing but products of the two denominators, and of what is zero at order 2.
    """
    model = load_formulas(_COMPLETE_SETS[curve.form])
    if (formulas.genus, len(formulas.coordinates), len(formulas.denominators)) != (1, 2, 1):
        return False
    recovery = formulas.by_role[Role.LADDER_RECOVER]
    z = formulas.coordinates.index(formulas.denominators[0])
    smaller, larger, base_names = recovery.arguments
    allowed = Input(base_names[zero_at_order_2(curve)])
    block = fold_constants(recovery.block, curve.field, {})
    inverted = [op.operands[0] for op in block.ops if op.kind is Kind.INV]
    factors = set().union(*(_factors(block, value) for value in inverted))
    factors = {each for each in factors if not isinstance(each, Literal)}
    constants = constant_values(formulas, curve)
    units = {
        Parameter(name)
        for name, value in constants.items()
        if value and formulas.form is not CurveForm.BINARY
    }
    if factors - units | {allowed} != {allowed, Input(smaller[z]), Input(larger[z])}:
        return False

    field, rng = curve.field, random.Random(0)
    order = slice(None, None, 1 if z else -1)  # from the set's own order to (X, Z), and back
    ours, theirs = (
        (each.by_role[Role.LADDER_STEP], constant_values(each, curve)) for each in (formulas, model)
    )
    start = formulas.by_role[Role.LADDER_START]
    if inverts(start.block, field):
        return False
    # For the sum, the double and P: each power of x, with the factors that are left beside it.
    powers = range(1 + _HIGHEST_POWER_OF_X * may_refuse_zero_x(curve))
    ratios: list[list[set[int]]] = [[set() for _ in powers] for _ in "QRP"]
    for _ in range(_trials(field)):
        p, q, base = (tuple(field.random(rng, True) for _ in "XZ") for _ in range(3))
        once, _ = _results(field, start, ours[1], base)
        found = [*_results(field, *ours, p[order], q[order], base), once]
        wanted = [*_results(field, *theirs, p, q, base), (base[0], 1)]
        for by_power, point, right in zip(ratios, found, wanted, strict=True):
            for coordinate, scaled in zip(point[order], right, strict=True):
                for seen in by_power if scaled else ():
                    seen.add(field.mul(coordinate, field.inv(scaled)))
                    scaled = field.mul(scaled, base[0])
    return all(any(len(seen) == 1 and all(seen) for seen in by_power) for by_power in ratios)


def _inverts_its_points(step: Formula, field: Field) -> bool:
    """Whether the step inverts anything that depends on its two points, not just on the base."""
    block = fold_constants(step.block, field, {})
    varying: set[Value] = {Input(name) for name in chain(*step.arguments[:2])}
    for index, op in enumerate(block.ops):
        if varying.intersection(op.operands):
            if op.kind is Kind.INV:
                return True
            varying.add(Temp(index))
    return False


def _trials(field: Field) -> int:
    return _MIN_TRIALS + _TRIAL_BITS // field.bits


def _results(
    field: Field, formula: Formula, constants: dict[str, int], *points: tuple[int, ...]
) -> list[tuple[int, ...]]:
    inputs = dict(zip(chain(*formula.arguments), chain(*points), strict=True))
    outputs = run_block(field, formula.block, inputs, constants)
    return [tuple(outputs[name] for name in names) for names in formula.results]


def _factors(block: Block, value: Value) -> set[Value]:
    """The values of which `value` is a product."""
    waiting, seen = [value], set[Value]()
    products = set[Value]()
    while waiting:
        if (each := waiting.pop()) not in seen:
            seen.add(each)
            if isinstance(each, Temp) and block.ops[each.index].kind in (Kind.MUL, Kind.SQR):
                products.add(each)
                waiting += block.ops[each.index].operands
    return seen - products
