"""The inputs of a run, and the reference answers to them, which are computed in software."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice

from hwsw_explore.algebra.curve import GENERIC_FROM_BITS, Element
from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.keys import parse_point, parse_scalar, parse_x25519
from hwsw_explore.algebra.notation import parse_number, parse_octets
from hwsw_explore.algebra.readings import as_decimal
from hwsw_explore.algebra.signatures import parse_signature
from hwsw_explore.algorithms.methods.base import Output
from hwsw_explore.design.scalars import MAX_SCALAR_BITS, default_scalar, typical_scalars
from hwsw_explore.errors import DesignError, ExceptionalInputError
from hwsw_explore.evaluation.arguments import seeded_signature, signed
from hwsw_explore.evaluation.build import Build
from hwsw_explore.ir.flow import Digit
from hwsw_explore.ir.graph import IDENTITY, INVALID
from hwsw_explore.ir.interpreter import run_block, run_program
from hwsw_explore.ir.program import Program
from hwsw_explore.protocols.ecdsa import digest_number

_SCALARS_TRIED = 64
_BASE_DRAWS = 256
#: The search for another base ends after about this many bits of scalars, which is seconds.
_BITS_TRIED = 100_000
#: A hexadecimal number of this many digits has a letter 99 times in 100.
_SURELY_DECIMAL = 10


def choose_inputs(built: Build, **given: object) -> tuple[Build, int, Element]:
    """The design with a run's `arguments`, and that run's scalar and point.

    The keywords are the user's `scalar`, `point`, `digest`, `nonce` and `signature`. One that is
    left out, or None, is seeded.
    """
    given = {name: value for name, value in given.items() if value is not None}
    curve, takes = built.resolved.curve, built.operation.takes
    if extra := [name for name in given if name not in takes]:
        raise DesignError(
            f"operation={built.resolved.design.operation} takes no {extra[0]}."
            f" Accepted: {', '.join(takes)}"
        )
    point = choose_point(built, given.get("point"))
    scalar, arguments = choose_scalar(built, given.get("scalar"), point), built.arguments
    digest = parse_octets(given["digest"], "digest") if "digest" in given else b""
    if digest:
        arguments = replace(arguments, digest=digest_number(digest, curve.order or 0))
    if "nonce" in given:
        arguments = replace(arguments, nonce=parse_number(given["nonce"], "nonce"))
    elif "signature" in given:
        arguments = replace(arguments, signature=parse_signature(given["signature"]))
    elif "digest" in takes and (digest or "scalar" in given):
        arguments = signed(curve, scalar, arguments, len(digest))
    return replace(built, arguments=arguments), scalar, point


def choose_point(built: Build, given: object) -> Element:
    """The point to multiply: the user's, or else the default base."""
    curve, x_alone = built.resolved.curve, built.resolved.design.output == "x"
    if built.operation.is_x25519:
        return curve.base[:1] if given is None else (parse_x25519(curve, given, "point"),)
    if given is not None and built.operation.may_turn_down:
        # A core that validates turns a bad point down itself. Any other would compute nonsense.
        x_alone = built.operation.output is Output.X
        return parse_point(curve, given, x_alone, checked=not built.operation.validation)
    point = default_base(built) if given is None else parse_point(curve, given, x_alone)
    if built.method.fixed_base and point != curve.base:
        if not (x_alone and point == curve.negate(curve.base)):
            raise DesignError(
                f"method={built.resolved.design.method} multiplies only the base point of"
                f" {curve.name}, and this is another point. method=window takes any"
            )
        point = curve.base
    if len(point) < 2 * curve.genus:
        raise ExceptionalInputError(
            f"{'the point' if given is not None else f'the base of {curve.name}'} has weight"
            f" {len(point) // 2}, and the formulae take only divisors of full weight {curve.genus}"
        )
    return point


def choose_scalar(built: Build, given: object, point: Element) -> int:
    """The scalar to multiply by: the user's, or else a seeded one of the design's length."""
    bits, weight = _length_and_weight(built)
    if given is not None and built.operation.is_x25519:
        return parse_x25519(built.resolved.curve, given, "scalar")
    if given is not None:
        scalar = parse_scalar(built.resolved.curve, given)
        # ECDSA's program tests its key's range itself.
        if scalar.bit_length() > bits and not built.operation.computes_scalars:
            # The hint for decimal digits quotes the number, which in a protocol is a key.
            text = None if built.operation.may_turn_down else given
            raise DesignError(_too_long(text, scalar, bits))
        return scalar
    if built.operation.computes_scalars:
        return seeded_signature(built.resolved.curve)[0]
    if built.resolved.curve.field.bits < GENERIC_FROM_BITS:
        return _usable_scalar(built, point) or default_scalar(bits, weight)
    return default_scalar(bits, weight)


@contextmanager
def naming_the_inputs(built: Build, scalar: object, point: object, base: Element) -> Iterator[None]:
    """Reword an `ExceptionalInputError` to name the inputs that caused it.

    `scalar` and `point` are as the user gave them, and `base` is the point that was multiplied.
    """
    try:
        yield
    except ExceptionalInputError as error:
        curve, cause = built.resolved.curve, str(error)
        if built.operation.may_turn_down:
            raise ExceptionalInputError(
                f"these inputs are valid, but an exceptional case of the formulae: {cause}"
            ) from None
        # The only points that the test of an x turns down.
        if cause == INVALID and base == curve.negate(base):
            cause = "the point has order 2"
        elif cause == INVALID and curve.contains(base):
            cause = "it is outside the base's subgroup, by whose order the scalar is blinded"
        subject = "this point" if point is not None else f"the base of {curve.name}"
        order = curve.small_order(base)
        # The formulae then refuse the point itself, whatever the scalar.
        by_its_order = f"has order {order}" in cause
        if order and not by_its_order:
            subject += f", which has order {order}"
        if by_its_order and (point is not None or not curve.free_base):
            text = f"the formulae cannot multiply {subject}: {cause}"
        elif scalar is not None and point is not None:
            text = f"this scalar and point are an exceptional case: {cause}"
        elif scalar is not None and not by_its_order:
            text = f"this scalar is an exceptional case with {subject}: {cause}"
        elif point is None and curve.free_base:
            text = (
                f"the group of {curve.name} is too small for these formulae, which met an"
                f" exceptional case from every element that was tried: {cause}."
                " A larger field, fewer scalar_bits or another method may work"
            )
        else:
            text = f"the formulae cannot multiply {subject}: {cause}"
        raise ExceptionalInputError(text) from None


def _length_and_weight(built: Build) -> tuple[int, int]:
    bits, weight = built.resolved.design.scalar_bits, built.resolved.design.scalar_weight
    assert bits is not None
    assert weight is not None
    return bits, weight


def default_base(built: Build) -> Element:
    """The point that is multiplied if the user gives none: normally the curve's base.

    If the curve fixes no base, it is the first seeded element that the program can multiply.
    It does not depend on a scalar that the user gives, so all of them multiply the same base.
    """
    curve, (bits, _) = built.resolved.curve, _length_and_weight(built)
    if built.operation.computes_scalars:
        return seeded_signature(curve)[1] if "point" in built.operation.takes else curve.base
    if not curve.free_base or built.method.fixed_base:
        return curve.base
    candidates = chain([curve.base], curve.seeded_elements(_BASE_DRAWS))
    most = 1 + _BITS_TRIED // (bits * _SCALARS_TRIED)
    usable = (base for base in islice(candidates, most) if _usable_scalar(built, base))
    return next(usable, curve.base)


def _usable_scalar(built: Build, point: Element) -> int | None:
    """The first seeded scalar that is no exceptional case with this point."""
    for scalar in islice(typical_scalars(*_length_and_weight(built)), _SCALARS_TRIED):
        with suppress(ExceptionalInputError):
            interpret(built, scalar, point)
            return scalar
    return None


def _too_long(given: object, scalar: int, bits: int) -> str:
    length = scalar.bit_length()
    if isinstance(given, str) and isinstance(decimal := as_decimal(given), int):
        read = f"scalar is read as hex, and so has {length} bits, more than scalar_bits={bits}"
        if decimal.bit_length() <= bits:
            return f"{read}. It looks decimal, and that number is {decimal:x} in hex"
        if decimal >= 10 ** (_SURELY_DECIMAL - 1):
            return f"{read}. It looks decimal, but that number too has {decimal.bit_length()} bits"
    if length > MAX_SCALAR_BITS:
        return f"scalar has {length} bits. Accepted: up to {MAX_SCALAR_BITS}"
    return f"scalar has {length} bits, more than scalar_bits={bits}. scalar_bits={length} works"


def expected_answer(built: Build, scalar: int, point: Element) -> tuple[int, ...]:
    """The reference's answer, in the coordinates that the design returns."""
    answer = built.operation.reference(scalar, point, built.arguments)
    return answer[:1] if built.resolved.design.output == "x" else answer


def interpret(built: Build, scalar: int, point: Element) -> Element:
    """The IR interpreter's answer, from the program as it is before lowering."""
    return affine_form(built, interpreted_outputs(built, scalar, point), point)


def interpreted_outputs(built: Build, scalar: int, point: Element) -> tuple[int, ...]:
    field, digits = built.resolved.curve.field, built.digits(scalar)
    constants = tuple(built.constants.items())
    return _run_program(field, built.recipe.program, digits, built.inputs(point, scalar), constants)


@lru_cache(maxsize=64)
def _run_program(
    field: Field,
    program: Program,
    digits: tuple[Digit, ...],
    point: Element,
    constants: tuple[tuple[str, int], ...],
) -> tuple[int, ...]:
    """The program's outputs, cached because a sweep's designs share programs and inputs."""
    return run_program(field, program, digits, point, dict(constants))


def affine_form(built: Build, outputs: Sequence[int], point: Element) -> Element:
    """The program's outputs in affine form. A zero denominator raises `ExceptionalInputError`."""
    program, conversion = built.recipe.program, built.recipe.conversion
    if conversion is None or not outputs:
        return tuple(outputs)
    state = dict(
        zip((*program.inputs, *program.outputs), (*built.inputs(point), *outputs), strict=True)
    )
    field = built.resolved.curve.field
    try:
        return tuple(run_block(field, conversion, state, built.constants).values())
    except ExceptionalInputError as error:
        if str(error) == IDENTITY:
            return ()
        raise
