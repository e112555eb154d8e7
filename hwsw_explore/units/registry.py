"""The kinds of multiplier and inverter, by the names that the knobs give them."""

from collections import defaultdict
from dataclasses import fields
from functools import cache
from pkgutil import resolve_name
from typing import Any

from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.graph import Kind
from hwsw_explore.knobs import (
    Derived,
    Hardware,
    Knobs,
    OneOf,
    Redoes,
    Requirement,
    Switch,
    declare,
    declared,
)
from hwsw_explore.units.base import Unit
from hwsw_explore.units.prime.multiplier import ModularMultiplier
from hwsw_explore.units.prime.solinas import has_special_form

# Each is "module:class" within this package. The class's fields are named after its knobs.
MULTIPLIER_KINDS = {
    "lsd": "lsd:LsdMultiplier",
    "msd": "msd:MsdMultiplier",
    "in-place": "in_place:InPlaceMultiplier",
    "karatsuba": "karatsuba:KaratsubaMultiplier",
    "umi1": "umi1:Umi1",
    "umi2": "umi2:Umi2",
    "umi2-alu": "umi2_alu:Umi2Alu",
    "montgomery": "prime.montgomery:MontgomeryMultiplier",
    "solinas": "prime.solinas:SolinasMultiplier",
}
INVERTER_KINDS = {
    "left-shift": "left_shift:LeftShiftInverter",
    "right-shift": "right_shift:RightShiftInverter",
    "two-step": "two_step:TwoStepInverter",
}

_CLASSES: dict[str, type[Unit]] = {
    kind: resolve_name(f"{__package__}.{where}")
    for kind, where in (MULTIPLIER_KINDS | INVERTER_KINDS).items()
}
_NOT_KNOBS = {"field", "divides", "dsp"}

#: The knobs that some kind takes, as a field of its class.
PARAMETERS = tuple(
    sorted({each.name for unit in _CLASSES.values() for each in fields(unit)} - _NOT_KNOBS)
)
HAS_INVERTERS = Requirement(
    "inverters or dividers above 0",
    ("inverters", "dividers"),
    lambda knobs: bool(knobs["inverters"] or knobs["dividers"]),
)


def make_unit(kind: str, field: Field, divides: bool = False, **knobs: Any) -> Unit:
    """A unit of this kind. It gets the knobs that it takes, and the others are ignored."""
    if kind not in kinds_for(field):
        if kind in INVERTER_KINDS:
            raise InfeasibleError(
                "inverters and dividers are for GF(2^m), and in a prime field the multiplier"
                " inverts. inverters=0 dividers=0 works"
            )
        accepted = ", ".join(_multipliers_for(field))
        raise InfeasibleError(
            f"multiplier_kind={kind} is for another kind of field than {field.label}."
            f" Accepted: {accepted}"
        )
    if divides and not takes(kind, "divides"):
        dividing = ", ".join(each for each in INVERTER_KINDS if takes(each, "divides"))
        raise InfeasibleError(
            f"inverter_kind={kind!r} cannot divide. Accepted for dividers: {dividing}"
        )
    offered = {"divides": divides, **knobs}
    return _CLASSES[kind](field, **{name: offered[name] for name in offered if takes(kind, name)})


def kinds_for(field: Field) -> list[str]:
    """The kinds of multiplier and inverter that can be built for a field."""
    return [kind for kind, unit in _CLASSES.items() if isinstance(field, unit.field_type)]


def _multipliers_for(field: Field) -> list[str]:
    return [kind for kind in kinds_for(field) if kind in MULTIPLIER_KINDS]


@cache
def takes(kind: str, parameter: str) -> bool:
    return any(each.name == parameter for each in fields(_CLASSES[kind]))


def adds(multiplier_kind: str) -> bool:
    """Whether these multipliers do the additions too, so that a machine has no adder."""
    operations = _CLASSES[multiplier_kind].operations
    return isinstance(operations, tuple) and Kind.ADD in operations


def _usual_multiplier(knobs: Knobs) -> str:
    if not isinstance(field := knobs["curve"].field, PrimeField):
        return "lsd"
    return "solinas" if has_special_form(field) else "montgomery"


def _usually_lazy(knobs: Knobs) -> bool:
    """Whether lazy reduction is free: it adds no digit, and no host works on the values."""
    unit, bits = _CLASSES[knobs["multiplier_kind"]], knobs["curve"].field.bits
    if not issubclass(unit, ModularMultiplier):
        return False
    needs = declared()["host_port"].requires
    has_port = knobs.get("host_port") and needs and needs.holds(defaultdict(int, knobs))
    if has_port or knobs["partition"] == "multiplier":
        return False
    return unit.digits_of(bits, knobs["digit"], True) == unit.digits_of(bits, knobs["digit"], False)


def _unused_parameters(knobs: Knobs) -> dict[str, str]:
    """The parameters that none of a design's units takes, with the kinds that would."""
    kinds = [knobs["multiplier_kind"], *[knobs["inverter_kind"]] * HAS_INVERTERS.holds(knobs)]
    unused = (name for name in PARAMETERS if not any(takes(kind, name) for kind in kinds))
    return {name: _kinds_that_take(name) for name in unused}


@cache
def _kinds_that_take(parameter: str) -> str:
    options = (
        (f"{HAS_INVERTERS.text} with inverter_kind", INVERTER_KINDS),
        ("multiplier_kind", MULTIPLIER_KINDS),
    )
    return ", or ".join(
        f"{knob}={' or '.join(names)}"
        for knob, kinds in options
        if (names := [kind for kind in kinds if takes(kind, parameter)])
    )


declare(
    "multiplier_kind",
    "Low or high digit first, without operand registers, full width, with an inverter (UMI);"
    " for any prime, or one of special form",
    OneOf(MULTIPLIER_KINDS),
    Derived(
        "lsd; for a prime solinas if it can, else montgomery",
        ("curve",),
        _usual_multiplier,
        pinned=True,
    ),
    after="limb",
    part=Hardware.UNITS,
    worth_trying=lambda knobs: _multipliers_for(knobs["curve"].field),
    disables=_unused_parameters,
    redoes=Redoes.UNIT,
)
declare(
    "lazy",
    "Values are kept below 2p, which saves a product's last subtraction",
    Switch(),
    Derived(
        "true if that takes no further digit",
        ("curve", "multiplier_kind", "digit", "partition"),
        _usually_lazy,
    ),
    after="multiplier_kind",
    part=Hardware.UNITS,
    redoes=Redoes.UNIT,
)
declare(
    "inverter_kind",
    "The inverters' and dividers' algorithm",
    OneOf(INVERTER_KINDS),
    "left-shift",
    after="dividers",
    part=Hardware.UNITS,
    requires=HAS_INVERTERS,
    disables=_unused_parameters,
    redoes=Redoes.UNIT,
)
