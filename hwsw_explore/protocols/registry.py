"""The operations by their names, and the knobs of operations and countermeasures."""

from hwsw_explore.algebra import x25519
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.knobs import Count, Knobs, OneOf, Redoes, Requirement, Switch, declare
from hwsw_explore.protocols.base import CurveOperation
from hwsw_explore.protocols.ecdsa import Signing, Verification
from hwsw_explore.protocols.multiplication import DiffieHellman, ScalarMultiple, check_group
from hwsw_explore.protocols.random_z import coordinate_degrees

OPERATIONS: dict[str, type[CurveOperation]] = {
    "kp": ScalarMultiple,
    "ecdh": DiffieHellman,
    "ecdsa-sign": Signing,
    "ecdsa-verify": Verification,
}
MAX_BLINDING_BITS = 2048

_HAS_SECRET = Requirement(
    "an operation with a secret, which ecdsa-verify is not",
    ("operation",),
    lambda knobs: "scalar" in OPERATIONS[knobs["operation"]].takes,
)


def _is_x25519(knobs: Knobs) -> bool:
    return knobs["operation"] == "ecdh" and x25519.is_its_curve(knobs["curve"])


def _check_operation(knobs: Knobs) -> None:
    OPERATIONS[knobs["operation"]].check(knobs)
    if _is_x25519(knobs) and knobs["scalar_bits"] != (bits := knobs["curve"].field.bits):
        raise InfeasibleError(f"X25519 clamps its key to {bits} bits. scalar_bits={bits} works")


def _check_blinding(knobs: Knobs) -> None:
    if not (knobs["blinding"] and _HAS_SECRET.holds(knobs)):
        return
    check_group(knobs, f"blinding={knobs['blinding']}")
    if knobs["method"] == "tnaf":
        raise InfeasibleError(
            "method=tnaf reduces the scalar, which would take the blinding out again."
            " blinding=0 works"
        )
    x_alone = _is_x25519(knobs) or (knobs["operation"], knobs["output"]) == ("kp", "x")
    if x_alone and not knobs["validation"] and knobs["method"] == "ladder":
        raise InfeasibleError(
            "blinding gives a wrong result for an x of the curve's twist, so that must be turned"
            " down. validation=true works"
        )


def _check_random_z(knobs: Knobs) -> None:
    if knobs["random_z"] and _HAS_SECRET.holds(knobs):
        coordinate_degrees(knobs["formulas"])


declare(
    "operation",
    "What a run computes: a scalar multiple, a shared secret, a signature, or whether one is right",
    OneOf(OPERATIONS),
    "kp",
    after="scalar_weight",
    check=_check_operation,
    disables=lambda knobs: (
        {"output": "operation=kp"} if OPERATIONS[knobs["operation"]].output else {}
    ),
    redoes=Redoes.PROGRAM,
    tunable=False,
)
declare(
    "blinding",
    "Random bits by which a multiple of the order is added to the scalar",
    Count(0, MAX_BLINDING_BITS),
    0,
    after="operation",
    requires=_HAS_SECRET,
    check=_check_blinding,
    redoes=Redoes.PROGRAM,
    tunable=False,
)
declare(
    "random_z",
    "Projective coordinates start with a random factor",
    Switch(),
    False,
    after="blinding",
    requires=_HAS_SECRET,
    check=_check_random_z,
    redoes=Redoes.PROGRAM,
    tunable=False,
)
