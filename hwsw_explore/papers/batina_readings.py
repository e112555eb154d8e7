"""The designs that Batina et al.'s text leaves open, and their cycles under each other reading."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from hwsw_explore.compile.host_program import MUL, SQR, Compute, Send
from hwsw_explore.design.design import Design
from hwsw_explore.evaluation.build import Build, build
from hwsw_explore.evaluation.inputs import choose_point, choose_scalar
from hwsw_explore.host.timeline import action_timeline, timeline
from hwsw_explore.ir.flow import Digit
from hwsw_explore.ir.graph import Kind
from hwsw_explore.papers.figure import Rows


class Reading(NamedTuple):
    """Another way to read the text: knobs that override the preset's, and habits of the software.

    With `plain_squares` a square is a product like any other. With `tabled_commands` the host
    sends its commands from memory, as it does data, and not as constants in its code.
    """

    knobs: Mapping[str, object] = {}
    plain_squares: bool = False
    tabled_commands: bool = False


class OpenQuestion(NamedTuple):
    """What the text does not say about some designs, and the readings that answer it otherwise."""

    rows: Rows
    text: str
    readings: tuple[Reading, ...]


_PONTOWS = {"curve": "g2-f1f0-83", "formulas": "g2-f1f0-projective"}
_FASTEST = {"curve": "g2-f1f0-83", "formulas": "g2-f1f0-projective-fast"}
_LOPEZ_DAHAB = {"formulas": "lopez-dahab"}
#: Its coefficient a is not 1, as that of B-163 is, and so costs a product.
_GENERAL_CURVE = {"curve": "c2pnb163v1"}

#: Choices of ours that even the best described designs rest on, each with another answer.
OTHER_CHOICES = {
    "D = 2": Reading({"digit": 2}),
    "Pontow's curve and formulae": Reading(_PONTOWS),
    "His curve, and our fastest formulae for it": Reading(_FASTEST),
    "A faster doubling on the paper's curve": Reading({"formulas": "g2-f3f0-projective-fast"}),
    "Squares sent as plain products": Reading(plain_squares=True),
}

_QUESTIONS = (
    OpenQuestion(
        Rows("ecc-*"),
        "The text gives no curve, formulae or routines for ECC. The range covers Lopez-Dahab"
        " coordinates, and a curve with a general a whose squares are plain products.",
        (Reading(_LOPEZ_DAHAB), Reading(_GENERAL_CURVE, plain_squares=True)),
    ),
    OpenQuestion(
        Rows("hecc-*-sw"),
        "The text does not describe the field routines. The range covers squares as plain products"
        " and our other projective formulae, but only our own comb multiplication.",
        (Reading(plain_squares=True), Reading(_FASTEST), Reading(_PONTOWS, plain_squares=True)),
    ),
    OpenQuestion(
        Rows("hecc-8051-case-b"),
        "The formulae were rearranged for Case B, and the text does not say how. The range covers"
        " another order and our other projective formulae.",
        (Reading({"scheduler": "list"}), Reading(_FASTEST), Reading(_PONTOWS)),
    ),
    OpenQuestion(
        Rows("*-case-c"),
        "The text does not give the commands' format, and the datapath is only in Fig. 2, which we"
        " did not have. The range covers one or two multipliers, with or without ab + c, and"
        " commands sent from the code or from a table.",
        tuple(
            Reading({"multipliers": count, "mac": mac}, tabled_commands=tabled)
            for count in (1, 2)
            for mac in (False, True)
            for tabled in (False, True)
        ),
    ),
)


def open_question(design: str) -> OpenQuestion | None:
    return next((each for each in _QUESTIONS if each.rows.cover(design, "cycles")), None)


@cache
def other_cycles(design: str) -> tuple[int, ...]:
    """The design's cycles under each other reading, by its schedule and its host's profile."""
    question = open_question(design)
    return tuple(cycles_under(design, each) for each in question.readings) if question else ()


def operations(built: Build) -> Counter[Kind]:
    """The field operations of the default scalar multiplication, with ab + c as a product."""
    program = built.system.schedule.program
    counts = Counter[Kind]()
    for name, times in program.runs(_digits(built)).items():
        for op in program.block(name).ops:
            kind = op.kind.core
            if kind in (Kind.MUL, Kind.MAC):
                kind = Kind.SQR if op.operands[0] == op.operands[1] else Kind.MUL
            counts[kind] += times
    return counts


def cycles_under(design: str, reading: Reading) -> int:
    """The design's cycles under one reading."""
    built = _built(Design(preset=f"batina2006/{design}", **reading.knobs))
    profile, field = built.resolved.profile, built.resolved.curve.field
    if reading.tabled_commands:
        profile = replace(profile, costs=replace(profile.costs, command=profile.costs.send))
    cycles = timeline(built.system, profile, field, _digits(built)).total
    if reading.plain_squares:
        cycles += operations(built)[Kind.SQR] * _square_saves(built)
    return cycles


@cache
def _built(design: Design) -> Build:
    return build(design)


def _square_saves(built: Build) -> int:
    """The cycles by which a square beats a product: a shorter routine, or one operand to send."""
    host = built.system, built.resolved.profile, built.resolved.curve.field
    if built.coprocessor:
        return action_timeline(*host, Send("in1", 0)).total
    product, square = (action_timeline(*host, Compute(name, 0, ())).total for name in (MUL, SQR))
    return product - square


def _digits(built: Build) -> list[Digit]:
    return list(built.method.recode(choose_scalar(built, None, choose_point(built, None))))
