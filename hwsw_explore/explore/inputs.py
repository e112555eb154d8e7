"""The scalar and the point of a run, and the answers that do not come from hardware."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from hwsw_explore.algebra.curve import Curve, Element
from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.keys import parse_point, parse_scalar
from hwsw_explore.errors import DesignError, ExceptionalInputError
from hwsw_explore.explore.build import Build
from hwsw_explore.explore.design import MAX_SCALAR_BITS
from hwsw_explore.explore.scalars import default_scalar, typical_scalars
from hwsw_explore.ir.graph import IDENTITY
from hwsw_explore.ir.interpreter import run_block, run_program
from hwsw_explore.ir.program import Digit, Program

#: In smaller fields a seeded scalar may well meet a case that the formulae do not cover.
_GENERIC_FROM_M = 32
_SCALARS_TRIED = 64


def choose_point(curve: Curve, given: object) -> Element:
    point = curve.base if given is None else parse_point(curve, given)
    if len(point) < 2 * curve.genus:
        raise ExceptionalInputError(
            f"the point has weight {len(point) // 2}, and the formulae take only divisors of"
            f" full weight {curve.genus}"
        )
    return point


def choose_scalar(built: Build, given: object, point: Element) -> int:
    bits, weight = built.resolved.design.scalar_bits, built.resolved.design.scalar_weight
    assert bits is not None
    assert weight is not None
    if given is not None:
        scalar = parse_scalar(built.resolved.curve, given)
        if scalar.bit_length() > MAX_SCALAR_BITS:
            raise DesignError(
                f"scalar has {scalar.bit_length()} bits. Accepted: up to {MAX_SCALAR_BITS}"
            )
        if scalar.bit_length() > bits:
            raise DesignError(
                f"scalar has {scalar.bit_length()} bits, more than scalar_bits={bits}."
                f" scalar_bits={scalar.bit_length()} works"
            )
        return scalar
    if built.resolved.curve.field.m < _GENERIC_FROM_M:
        for scalar in islice(typical_scalars(bits, weight), _SCALARS_TRIED):
            with suppress(ExceptionalInputError):
                interpret(built, scalar, point)
                return scalar
    return default_scalar(bits, weight)


@lru_cache(maxsize=64)
def group_law(curve: Curve, scalar: int, point: Element) -> Element:
    return curve.multiply(scalar, point)


def interpret(built: Build, scalar: int, point: Element) -> Element:
    """The answer of the program as it is before lowering."""
    return affine_form(built, interpreted_outputs(built, scalar, point), point)


def interpreted_outputs(built: Build, scalar: int, point: Element) -> tuple[int, ...]:
    field, digits = built.resolved.curve.field, built.method.recode(scalar)
    return _run_program(field, built.recipe.program, digits, point, tuple(built.constants.items()))


@lru_cache(maxsize=64)
def _run_program(
    field: Field,
    program: Program,
    digits: tuple[Digit, ...],
    point: Element,
    constants: tuple[tuple[str, int], ...],
) -> tuple[int, ...]:
    """Cached, because the designs of a sweep share their programs and inputs."""
    return run_program(field, program, digits, point, dict(constants))


def affine_form(built: Build, outputs: Sequence[int], point: Element) -> Element:
    """What the program's outputs stand for. A zero denominator raises `ExceptionalInputError`."""
    program, conversion = built.recipe.program, built.recipe.conversion
    if conversion is None or not outputs:
        return tuple(outputs)
    state = dict(zip((*program.inputs, *program.outputs), (*point, *outputs), strict=True))
    field = built.resolved.curve.field
    try:
        return tuple(run_block(field, conversion, state, built.constants).values())
    except ExceptionalInputError as error:
        if str(error) == IDENTITY:
            return ()
        raise
