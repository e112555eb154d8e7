"""What a design protects and what it leaves open, in sentences that are true for its knobs."""

from collections.abc import Iterator

from hwsw_explore.algebra.curve import CurveForm
from hwsw_explore.evaluation.build import Build
from hwsw_explore.evaluation.figures import constant_time
from hwsw_explore.host.firmware.wording import x_test


def protections(built: Build) -> Iterator[str]:
    """What the design does to keep its key."""
    design = built.resolved.design
    in_core = design.partition == "full"
    if design.validation and built.recipe.program.inputs:
        refusal = "The core" if in_core else "The C library"
        yield f"{refusal} gives no result for a point that is not on the curve."
    if (regular := constant_time(built)) is None:
        yield "The scalar loop does not branch on the scalar. A compiler or a cache can undo that."
    elif regular:
        yield "Every scalar takes the same cycles."
    if in_core and design.control != "ram":
        yield "No address shows the scalar or an intermediate value."
    if in_core:
        yield "The end of a run and a reset clear the scalar's register."


def cautions(built: Build) -> Iterator[str]:
    """What the design does not protect against."""
    design, system = built.resolved.design, built.system
    subject = "core" if design.partition == "full" else "library"
    yield f"The {subject} computes kP only, and is not hardened against power analysis or faults."
    if built.recipe.program.inputs:
        yield from _point_cautions(built, subject)
    if not design.fixed_length:
        yield "With fixed_length=false, the time of a run tells of the key."
    tables = ["its recoder's table"] * bool(system.host.flow and system.scalars.recoder)
    tables += ["the table of multiples"] * (
        system.values_in_host and system.schedule.program.entries > 1
    )
    if tables:
        yield f"The host indexes {' and '.join(tables)} by the key, which a cache can give away."
    if built.recipe.conversion:
        yield "A projective result tells more of the key than the point does."
    if built.coprocessor and design.partition != "full":
        yield "The host runs the scalar loop, so the bus shows the key."
    elif design.control == "ram":
        yield "With control=ram, whoever can upload microcode can read the key."
    if built.coprocessor and built.system.host.setup and design.constants == "loadable":
        yield "Whoever can write the curve's constants can choose a weak curve."


def _point_cautions(built: Build, subject: str) -> Iterator[str]:
    """What a point that an attacker chooses can do."""
    design, curve = built.resolved.design, built.resolved.curve
    if design.validation and curve.cofactor != 1:
        yield "A point is checked to be on the curve, but not to be in a subgroup."
    if not design.validation:
        yield "With validation=false, input that is not valid can give away the key."
        if built.recipe.program.takes_x_alone:
            yield f"The host must check {x_test(curve.field)}."
            yield "Half of all x fail that test: they are on the curve's twist."
    if curve.form is CurveForm.MONTGOMERY:
        yield (
            f"The {subject} does not clamp the scalar. A point of small order gives away its lowest"
            " bits, unless it is a multiple of the cofactor, as RFC 7748 makes it."
        )
