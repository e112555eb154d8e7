"""The kinds of multiplier and inverter, by the names that the knobs give them."""

from collections import defaultdict
from contextlib import nullcontext
from dataclasses import fields
from functools import cache, lru_cache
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
    NameOrPlugin,
    Redoes,
    Requirement,
    Switch,
    declare,
    declared,
)
from hwsw_explore.plugins.plugin import Plugin
from hwsw_explore.units.base import Unit
from hwsw_explore.units.plugged import PluggedUnit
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


def unit_class(kind: str | Plugin) -> type[Unit]:
    """The class of a built-in kind, or of a user's."""
    return kind.cls if isinstance(kind, Plugin) else _CLASSES[kind]


def make_unit(kind: str | Plugin, field: Field, /, divides: bool = False, **knobs: Any) -> Unit:
    """A unit of this kind. It gets the knobs that it takes, and the others are ignored."""
    inverts = kind.knob == "inverter_kind" if isinstance(kind, Plugin) else kind in INVERTER_KINDS
    if not _suits(kind, field):
        if isinstance(kind, Plugin):
            raise InfeasibleError(f"{kind.knob}={kind} is not for {field.label}, by its field_type")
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
            f"inverter_kind={str(kind)!r} cannot divide. Accepted for dividers: {dividing}"
        )
    offered = {"divides": divides, **knobs}
    arguments = {name: offered[name] for name in _field_names(kind) if name in offered}
    if isinstance(kind, Plugin):
        duty = Kind.DIV if divides else Kind.INV if inverts else Kind.MUL
        return PluggedUnit(field, kind, tuple(arguments.items()), (duty,))
    return _CLASSES[kind](field, **arguments)


def _suits(kind: str | Plugin, field: Field) -> bool:
    with kind.running("field_type") if isinstance(kind, Plugin) else nullcontext():
        return isinstance(field, unit_class(kind).field_type)


def kinds_for(field: Field) -> list[str]:
    """The kinds of multiplier and inverter that can be built for a field."""
    return [kind for kind, unit in _CLASSES.items() if isinstance(field, unit.field_type)]


def _multipliers_for(field: Field) -> list[str]:
    return [kind for kind in kinds_for(field) if kind in MULTIPLIER_KINDS]


def takes(kind: str | Plugin, parameter: str) -> bool:
    return parameter in _field_names(kind)


@lru_cache(maxsize=256)
def _field_names(kind: str | Plugin) -> tuple[str, ...]:
    return tuple(each.name for each in fields(unit_class(kind)) if each.init)


def settings(kind: str | Plugin, knobs: Knobs) -> dict[str, Any]:
    """The knobs that a kind of unit takes, and a plug-in's own parameters, with their values."""
    return {name: knobs[name] for name in sorted(_field_names(kind)) if name not in _NOT_KNOBS}


def adds(multiplier_kind: str | Plugin) -> bool:
    """Whether these multipliers do the additions too, so that a machine has no adder."""
    operations = unit_class(multiplier_kind).operations
    return isinstance(operations, tuple) and Kind.ADD in operations


def _usual_multiplier(knobs: Knobs) -> str:
    if not isinstance(field := knobs["curve"].field, PrimeField):
        return "lsd"
    return "solinas" if has_special_form(field) else "montgomery"


def _usually_lazy(knobs: Knobs) -> bool:
    """Whether lazy reduction is free: it adds no digit, and no host works on the values."""
    unit, bits = unit_class(knobs["multiplier_kind"]), knobs["curve"].field.bits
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
    NameOrPlugin(MULTIPLIER_KINDS, base=Unit, supplied=_NOT_KNOBS),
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
    NameOrPlugin(INVERTER_KINDS, base=Unit, supplied=_NOT_KNOBS),
    "left-shift",
    after="dividers",
    part=Hardware.UNITS,
    requires=HAS_INVERTERS,
    disables=_unused_parameters,
    redoes=Redoes.UNIT,
)
