"""The one scalar multiplication that an export is checked with, and that its testbench runs."""

from dataclasses import dataclass

from hwsw_explore.algebra.curve import Element
from hwsw_explore.errors import CheckError
from hwsw_explore.evaluation.build import Build
from hwsw_explore.evaluation.evaluate import Options, evaluate_build
from hwsw_explore.evaluation.inputs import choose_point, expected_answer, interpreted_outputs
from hwsw_explore.evaluation.result import Result


@dataclass(frozen=True)
class Example:
    """A test vector: a scalar, a point, their product and the cycles that it takes at a clock.

    `outputs` are what the host must end up with, and `answer` is their affine form.
    """

    scalar: int
    point: Element
    answer: Element
    outputs: tuple[int, ...]
    cycles: int
    clock_mhz: float


def typical_result(built: Build) -> Result:
    """The design's figures for the default scalar. Those for the user's could tell of a key."""
    return evaluate_build(built, Options(), simulate=False, checks_clock=False)


def verified_example(built: Build, scalar: object, point: object) -> Example:
    """Simulate the design, and return the test vector. Raises `CheckError` if the design fails.

    The expected outputs come from the group law or the IR interpreter, not from the simulation.
    """
    # A routed or synthesised core may reach a clock that the estimate would refuse.
    result = evaluate_build(built, Options(), scalar=scalar, point=point, checks_clock=False)
    if not result.verified:
        raise CheckError(f"the design fails its check, so nothing was exported: {result.reason}")
    assert result.scalar is not None
    assert result.cycles is not None
    base = choose_point(built, point)
    outputs = answer = expected_answer(built, result.scalar, base)
    if built.recipe.conversion:
        outputs = interpreted_outputs(built, result.scalar, base)
    return Example(result.scalar, base, answer, outputs, result.cycles, result.clock_mhz)
