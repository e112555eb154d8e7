"""Verification: a design's simulated answer and cycles, compared with those expected."""

from contextlib import nullcontext
from typing import Any

from hwsw_explore.algebra import x25519
from hwsw_explore.algebra.curve import Element
from hwsw_explore.checks.replay import vectors_of_run
from hwsw_explore.checks.units import plugin_fault
from hwsw_explore.errors import CheckError, ExceptionalInputError
from hwsw_explore.evaluation.build import Build
from hwsw_explore.evaluation.inputs import (
    affine_form,
    expected_answer,
    interpret,
    interpreted_outputs,
)
from hwsw_explore.evaluation.method_check import check_method, wrong_digits
from hwsw_explore.host.driver import Multiplication, RunOutcome, drive
from hwsw_explore.host.timeline import Timeline
from hwsw_explore.plugins.plugin import Plugin
from hwsw_explore.rtl.top import generate
from hwsw_explore.sim.base import Simulator
from hwsw_explore.sim.select import make_simulator


def start_simulator(built: Build, choice: str, expected: Timeline) -> Simulator | None:
    """A simulator of the design's own netlist, or None if it is all software."""
    if built.coprocessor is None:
        return None
    cycles = expected.bus_cycles + expected.datapath
    return make_simulator(generate(built.coprocessor), choice, cycles)


def verify(
    built: Build,
    scalar: int,
    point: Element,
    expected: Timeline,
    simulator: Simulator | None,
    firmware: bool = False,
) -> dict[str, Any]:
    """Simulate one scalar multiplication, and return the fields of a `Result` that it gives.

    The answer must equal the group law's and the IR interpreter's, and the cycles the schedule's.
    Raises `ExceptionalInputError` with a guard's text if it fires, and the interpreter agrees.
    """
    profile = built.resolved.profile
    job = built.job(scalar, point)
    found: dict[str, Any] = {"simulator": simulator.name if simulator else None}
    try:
        with simulator or nullcontext():
            # A wrong recoding may spare this scalar, or pass for an exceptional case.
            if isinstance(built.resolved.design.method, Plugin) and wrong_digits(built):
                raise CheckError("the recoding is wrong")
            if firmware:
                # This needs the optional packages.
                from hwsw_explore.host.firmware.run import run_firmware

                ran = run_firmware(built.system, profile, job, simulator)
                found |= {
                    name: getattr(ran, name) for name in ("cycles", "code_bytes", "ram_bytes")
                }
                outcome: RunOutcome = ran
            else:
                outcome = drive(built.system, profile, job, simulator)
        check_outcome(built, outcome, scalar, point, found)
        if not outcome.on_time:
            raise CheckError("the coprocessor did not finish in the scheduled cycle")
        if not firmware and outcome.cycles != expected.total:
            raise CheckError(f"the simulation took {outcome.cycles} cycles, not {expected.total}")
    except CheckError as error:
        cause = _cause(built, job)
        return found | {"verified": False, "reason": f"{error}. {cause}" if cause else str(error)}
    return found | {"verified": True}


def check_outcome(
    built: Build, outcome: RunOutcome, scalar: int, point: Element, found: dict[str, Any]
) -> None:
    """Raise `CheckError` unless a run's answer, or its refusal to give one, is the reference's."""
    if built.operation.may_turn_down and (outcome.causes or not outcome.outputs):
        _check_refusal(built, outcome, scalar, point)
        found["accepted"] = False
    else:
        _check_answer(built, outcome, scalar, point, found)


def _check_answer(
    built: Build, outcome: RunOutcome, scalar: int, point: Element, found: dict[str, Any]
) -> None:
    """Put the answer into `found`, where it stays even if it is wrong."""
    answer, operation = _answer(built, outcome, scalar, point), built.operation
    if answer and "signature" not in operation.takes:
        found["result"] = tuple(map(x25519.encode, answer)) if operation.is_x25519 else answer
    found["raw"] = outcome.outputs or None if built.recipe.conversion else None
    found["accepted"] = operation.may_turn_down or None
    if answer != expected_answer(built, scalar, point):
        raise CheckError("the simulation's answer differs from the group law's")
    if outcome.outputs != _expected_outputs(built, scalar, point):
        raise CheckError("the simulation's outputs differ from the interpreter's")


def _check_refusal(built: Build, outcome: RunOutcome, scalar: int, point: Element) -> None:
    """A protocol gave no result. Unless the standard has none either, the input is exceptional."""
    if any(outcome.outputs):
        raise CheckError("an input was turned down, and yet there are outputs")
    if expected_answer(built, scalar, point):
        _answer(built, outcome, scalar, point)
        raise CheckError("the simulation turned down an input that the standard accepts")


def _cause(built: Build, job: Multiplication) -> str | None:
    """What a user's own class does wrong, if that explains a failed run."""
    method = built.resolved.design.method
    if isinstance(method, Plugin) and (wrong := check_method(built).counterexample):
        return f"{method} fails: {wrong}"
    if built.coprocessor is None:
        return None
    field, program = built.coprocessor.machine.field, built.system.schedule.program
    run = vectors_of_run(field, program, job.digits, job.inputs, job.constants)
    return plugin_fault(built.coprocessor, run)


def _expected_outputs(built: Build, scalar: int, point: Element) -> tuple[int, ...]:
    try:
        return interpreted_outputs(built, scalar, point)
    except ExceptionalInputError as error:
        raise CheckError(f"a guard did not fire: {error}") from None


def _answer(built: Build, outcome: RunOutcome, scalar: int, point: Element) -> Element:
    """The affine result. A guard that fired must also fire in the interpreter."""
    causes = outcome.causes
    if not causes:
        try:
            return affine_form(built, outcome.outputs, point)
        except ExceptionalInputError as error:
            causes = (str(error),)
    try:
        interpret(built, scalar, point)
    except ExceptionalInputError as error:
        if str(error) in causes:
            raise
    raise CheckError(f"a guard fired without reason: {causes[0]}")
