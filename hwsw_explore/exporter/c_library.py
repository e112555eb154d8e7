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
from hwsw_explore.host.firmware import EXAMPLE, c_sources, example_source


def c_texts(built: Build, point: Element, name: str) -> dict[str, str]:
    """The C files, for the host's CPU if it can drive the design's bus, and else portable.

    The example multiplies the curve's base, or `point` if the formulae cannot multiply the base.
    """
    system, field, profile = built.system, built.resolved.curve.field, built.resolved.profile
    cpu = profile.cpu
    try:
        files = c_sources(system, field, built.constants, cpu, profile.crossing, name)
    except InfeasibleError:
        cpu = None
        files = c_sources(system, field, built.constants, name=name)
    job, expected = next(_public_jobs(built, point), (built.job(0, point), ()))
    return files | {EXAMPLE: example_source(system, job, expected, cpu, name)}


def _public_jobs(built: Build, point: Element) -> Iterator[tuple[Multiplication, tuple[int, ...]]]:
    """The multiplications by the default scalar that are no exceptional case, with their outputs.

    Affine outputs come from the group law, and projective ones from the IR interpreter.
    """
    for given in (None, point):
        with suppress(ExceptionalInputError):
            base = given or choose_point(built, None)
            scalar = choose_scalar(built, None, base)
            interpret(built, scalar, base)
            outputs = interpreted_outputs if built.recipe.conversion else expected_answer
            yield built.job(scalar, base), outputs(built, scalar, base)
