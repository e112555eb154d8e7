"""What a design protects and what it leaves open, in sentences that are true for its knobs."""

from collections.abc import Iterator

from hwsw_explore.algebra.curve import CurveForm
from hwsw_explore.algorithms.point_validation import has_subgroup_test
from hwsw_explore.evaluation.build import Build
from hwsw_explore.evaluation.figures import constant_time
from hwsw_explore.host.firmware.wording import x_test


def protections(built: Build) -> Iterator[str]:
    """What the design does to keep its key, and what input it turns down."""
    design, operation = built.resolved.design, built.operation
    in_core = design.partition == "full"
    refusal = "The core" if in_core else "The C library"
    if _validates(built):
        where = "in the base's subgroup" if _tests_subgroup(built) else "on the curve"
        yield f"{refusal} gives no result for a point that is not {where}."
    if operation.computes_scalars:
        numbers = "a key or a nonce" if "nonce" in operation.takes else "an r or an s"
        yield f"{refusal} turns down {numbers} that is 0 or not below the order."
    elif operation.may_turn_down and built.resolved.curve.cofactor != 1:
        yield "The scalar is made a multiple of the cofactor, which defeats small subgroups."
    if "scalar" not in operation.takes:
        return
    if (regular := constant_time(built)) is None:
        yield "The scalar loop does not branch on the scalar. A compiler or a cache can undo that."
    elif regular:
        yield "Every scalar takes the same cycles."
    if design.blinding:
        yield f"The scalar is blinded with a random number below 2^{design.blinding}."
    if design.random_z:
        yield "The scalar loop starts from random projective coordinates."
    if in_core and design.control != "ram":
        secrets = "the key, the nonce" if operation.computes_scalars else "the scalar"
        yield f"No address shows {secrets} or an intermediate value."
    if in_core:
        yield "The end of a run and a reset clear the scalar's register."
    if operation.may_turn_down:
        yield "The C library clears its own copies of the secrets after each run."


def cautions(built: Build) -> Iterator[str]:
    """What the design does not protect against."""
    design, operation = built.resolved.design, built.operation
    subject = "core" if design.partition == "full" else "library"
    scope = "" if operation.may_turn_down else " computes kP only, and"
    if design.blinding or design.random_z:
        yield f"The {subject}{scope} is not hardened against faults."
        yield "Its countermeasures against power analysis were not measured on a device."
        yield "The random bits are yours to draw, new for each run. Nothing tests their quality."
    else:
        attacks = "power analysis or faults" if "scalar" in operation.takes else "faults"
        yield f"The {subject}{scope} is not hardened against {attacks}."
    if operation.computes_scalars:
        yield "Hashing the message is yours."
    elif operation.may_turn_down:
        yield "Deriving keys from the shared secret is yours."
    if "nonce" in operation.takes:
        yield "So is the nonce: one that is known, biased or used twice gives away the key."
        yield "The inversion of the nonce and the product with the key are not masked."
        if design.partition == "full":
            yield "The key and the nonce stay in data registers after a run."
    if built.recipe.program.coordinates:
        yield from _point_cautions(built, subject)
    if "scalar" in operation.takes:
        yield from _key_cautions(built)
    elif design.control == "ram":
        yield "With control=ram, whoever can upload microcode can make it accept any signature."


def _key_cautions(built: Build) -> Iterator[str]:
    design, system = built.resolved.design, built.system
    if not design.fixed_length:
        yield "With fixed_length=false, the time of a run tells of the key."
    elif constant_time(built) is False:
        yield "The method's digits run different operations, so the time of a run tells of the key."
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


def _validates(built: Build) -> bool:
    """X25519 takes any u, unless it is blinded."""
    design = built.resolved.design
    takes_any = built.operation.is_x25519 and not design.blinding
    return bool(design.validation and built.recipe.program.coordinates and not takes_any)


def _tests_subgroup(built: Build) -> bool:
    """Whether validation turns down a point of the curve that is outside the base's subgroup."""
    design, curve = built.resolved.design, built.resolved.curve
    if built.operation.may_turn_down:
        return curve.cofactor != 1 and "signature" in built.operation.takes
    return curve.cofactor != 1 and bool(design.blinding) and has_subgroup_test(curve)


def _point_cautions(built: Build, subject: str) -> Iterator[str]:
    """What a point that an attacker chooses can do."""
    design, curve, operation = built.resolved.design, built.resolved.curve, built.operation
    if operation.is_x25519:
        if design.blinding:
            yield "Unlike RFC 7748, it turns down a u of the twist or from p up, because it blinds."
        return
    if design.validation and curve.cofactor != 1 and not _tests_subgroup(built):
        yield "A point is checked to be on the curve, but not to be in a subgroup."
    if not design.validation and "scalar" not in operation.takes:
        yield "With validation=false, the public key is yours to validate."
    elif not design.validation:
        yield "With validation=false, input that is not valid can give away the key."
        if built.recipe.program.takes_x_alone:
            yield f"The host must check {x_test(curve.field)}."
            yield "Half of all x fail that test: they are on the curve's twist."
    if curve.form is CurveForm.MONTGOMERY and not operation.may_turn_down:
        yield (
            f"The {subject} does not clamp the scalar. A point of small order gives away its lowest"
            " bits, unless it is a multiple of the cofactor, as RFC 7748 makes it."
        )
