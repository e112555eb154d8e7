"""The kinds of multiplier and inverter, by the names that the knobs give them."""

from dataclasses import fields
from functools import cache
from pkgutil import resolve_name

from hwsw_explore.algebra.field import Field
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.units.base import Unit

# Each is "module:class" within this package. The class's fields are named after its knobs.
MULTIPLIER_KINDS = {
    "lsd": "lsd:LsdMultiplier",
    "msd": "msd:MsdMultiplier",
    "karatsuba": "karatsuba:KaratsubaMultiplier",
    "umi1": "umi1:Umi1",
    "umi2": "umi2:Umi2",
}
INVERTER_KINDS = {
    "left-shift": "left_shift:LeftShiftInverter",
    "right-shift": "right_shift:RightShiftInverter",
    "two-step": "two_step:TwoStepInverter",
}

#: The knobs that a kind may take.
SIZES = ("digit", "inverter_digit", "stages")

_CLASSES: dict[str, type[Unit]] = {
    kind: resolve_name(f"{__package__}.{where}")
    for kind, where in (MULTIPLIER_KINDS | INVERTER_KINDS).items()
}


def make_unit(kind: str, field: Field, divides: bool = False, **sizes: int | None) -> Unit:
    """Each size is required by the kinds that take it, and ignored by the others."""
    if divides and not takes(kind, "divides"):
        dividing = ", ".join(each for each in INVERTER_KINDS if takes(each, "divides"))
        raise InfeasibleError(
            f"inverter_kind={kind!r} cannot divide. Accepted for dividers: {dividing}"
        )
    offered = {"divides": divides, **sizes}
    return _CLASSES[kind](field, **{name: offered[name] for name in offered if takes(kind, name)})


@cache
def takes(kind: str, parameter: str) -> bool:
    return any(each.name == parameter for each in fields(_CLASSES[kind]))
