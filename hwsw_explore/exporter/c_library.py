"""The C files of an export: the library, and an example with a public scalar."""

from collections.abc import Iterator
from contextlib import suppress

from hwsw_explore.algebra.curve import Element
from hwsw_explore.errors import ExceptionalInputError, InfeasibleError
from hwsw_explore.evaluation.build import Build
from hwsw_explore.evaluation.inputs import (
    choose_point,
    choose_scalar,
    expected_answer,
    interpret,
    interpreted_outputs,
)
from hwsw_explore.host.driver import Multiplication
from hwsw_explore.host.firmware import c_sources, example_source
from hwsw_explore.host.firmware.platforms import platform_for


def c_library(built: Build, name: str) -> dict[str, str]:
    crossing = built.resolved.profile.crossing
    cpu = firmware_cpu(built)
    return c_sources(built.system, built.constants, cpu, crossing, name, built.operation)


def c_example(built: Build, point: Element, name: str) -> str:
    """The text of `main.c`, which multiplies the curve's base by the default scalar.

    If that is an exceptional case it takes the user's `point`, and as a last resort the scalar 0.
    A protocol's example has the seeded inputs, and never any of the user's.
    """
    if built.operation.may_turn_down:
        point = choose_point(built, None)
    job, expected = next(_public_jobs(built, point), (built.job(0, point), ()))
    return example_source(built.system, job, expected, firmware_cpu(built), name, built.operation)


def firmware_cpu(built: Build) -> str | None:
    """The host's CPU if its firmware can drive the design's bus, and else None, for portable C."""
    cpu = built.resolved.profile.cpu
    if built.coprocessor:
        try:
            platform_for(cpu).check_drives(built.coprocessor)
        except InfeasibleError:
            return None
    return cpu


def _public_jobs(built: Build, point: Element) -> Iterator[tuple[Multiplication, tuple[int, ...]]]:
    """The multiplications by the default scalar that are no exceptional case, with their outputs.

    Affine outputs come from the group law, and projective ones from the IR interpreter.
    """
    for given in (None, point):
        with suppress(ExceptionalInputError):
            base = given or choose_point(built, None)
            scalar = choose_scalar(built, None, base)
            if interpret(built, scalar, base) == (answer := expected_answer(built, scalar, base)):
                projective = built.recipe.conversion is not None
                outputs = interpreted_outputs(built, scalar, base) if projective else answer
                yield built.job(scalar, base), outputs
