"""Holding a design's method to the group law, in the interpreter."""

import random
from dataclasses import replace

from hwsw_explore.algorithms.methods.base import recoder_of
from hwsw_explore.checks.recoding import has_signed_digits, least_wrong_scalar
from hwsw_explore.checks.report import MethodCheck, WrongMultiple
from hwsw_explore.errors import ExceptionalInputError
from hwsw_explore.evaluation.build import Build, build
from hwsw_explore.evaluation.inputs import choose_point, expected_answer, interpret

_SEEDED_SCALARS = 8


def check_method(built: Build) -> MethodCheck:
    """Multiply the base by edge and seeded scalars. Each must give its multiple, or a guard."""
    name = str(built.resolved.design.method)
    if wrong := wrong_digits(built):
        return MethodCheck(name, "failed", 0, "found by the proof", wrong)
    built = _multiplication_of(built)
    point, scalars, answered = choose_point(built, None), _scalars(built), 0
    for scalar in scalars:
        try:
            actual = interpret(built, scalar, point)
        except ExceptionalInputError:
            continue
        answered += 1
        if actual != (expected := expected_answer(built, scalar, point)):
            wrong = WrongMultiple(scalar, expected, actual)
            return MethodCheck(name, "failed", answered, "found by the interpreter", wrong)
    notes = ["its digits are proved for every scalar"] * has_signed_digits(built.method)
    notes += [f"a guard refused {len(scalars) - answered} more"] * (answered < len(scalars))
    return MethodCheck(name, "tested", answered, "; ".join(notes))


def wrong_digits(built: Build) -> WrongMultiple | None:
    """The least scalar that a method of signed digits recodes as another number."""
    recoder = recoder_of(built.method)
    if not has_signed_digits(built.method) or (scalar := least_wrong_scalar(recoder)) is None:
        return None
    built = _multiplication_of(built)
    digits, point = tuple(recoder.signed_digits(scalar)), choose_point(built, None)
    worth = sum(digit << place for place, digit in enumerate(reversed(digits)))
    curve = built.resolved.curve
    actual = expected_answer(built, abs(worth), curve.negate(point) if worth < 0 else point)
    return WrongMultiple(scalar, expected_answer(built, scalar, point), actual, digits, worth)


def _multiplication_of(built: Build) -> Build:
    """The design of kP by the same method, which takes a scalar as the method gets it."""
    design, output = built.resolved.design, built.operation.output
    if design.operation == "kp" and not design.blinding:
        return built
    plain = {"operation": "kp", "blinding": 0, "order_digit": None, "max_registers": None}
    plain |= {"output": output or design.output, "scalar_bits": built.method.scalar_bits}
    return build(replace(built.resolved, design=design.model_copy(update=plain)))


def _scalars(built: Build) -> list[int]:
    bits, order = built.method.scalar_bits, built.resolved.curve.order
    top, ones = 1 << bits - 1, (1 << bits) - 1
    edges = [0, 1, 2, 3, 7, top, top + 1, ones // 3, ones - ones // 3, ones - 1, ones]
    edges += [order - 2, order - 1, order, order + 1] if order else []
    rng = random.Random(0)
    seeded = [rng.getrandbits(bits) for _ in range(_SEEDED_SCALARS)]
    return [scalar for scalar in dict.fromkeys([*edges, *seeded]) if 0 <= scalar <= ones]
