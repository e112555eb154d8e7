"""The one run that an export is checked with, and that its testbench runs."""

from collections.abc import Mapping
from dataclasses import dataclass

from hwsw_explore.algebra.curve import Element
from hwsw_explore.errors import CheckError
from hwsw_explore.evaluation.build import Build
from hwsw_explore.evaluation.evaluate import Options, evaluate_build
from hwsw_explore.evaluation.inputs import choose_inputs, expected_answer, interpreted_outputs
from hwsw_explore.evaluation.result import Result
from hwsw_explore.protocols.base import Arguments


@dataclass(frozen=True)
class Example:
    """A test vector: the inputs of a run, its result and the cycles that it takes at a clock.

    `outputs` are what the host must end up with, and `answer` is their affine form. Both are
    empty for the identity, and for an input that a protocol turns down.
    """

    scalar: int
    point: Element
    arguments: Arguments
    answer: Element
    outputs: tuple[int, ...]
    cycles: int
    clock_mhz: float


def typical_result(built: Build) -> Result:
    """The design's figures for the default scalar. Those for the user's could tell of a key."""
    return evaluate_build(built, Options(), simulate=False, checks_clock=False)


def verified_example(built: Build, given: Mapping[str, object]) -> Example:
    """Simulate the design, and return the test vector. Raises `CheckError` if the design fails.

    `given` has the user's inputs, as for `choose_inputs`. The expected outputs come from the group
    law or the IR interpreter, not from the simulation.
    """
    # A routed or synthesised core may reach a clock that the estimate would refuse.
    result = evaluate_build(built, Options(), True, checks_clock=False, **given)
    if not result.verified:
        raise CheckError(f"the design fails its check, so nothing was exported: {result.reason}")
    assert result.cycles is not None
    built, scalar, base = choose_inputs(built, **given)
    outputs = answer = expected_answer(built, scalar, base)
    if built.recipe.conversion:
        outputs = interpreted_outputs(built, scalar, base)
    return Example(scalar, base, built.arguments, answer, outputs, result.cycles, result.clock_mhz)
