"""The kinds of multiplier and inverter, by the names that the knobs give them."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from hwsw_explore.algebra.field import Field
from hwsw_explore.errors import DesignError, unknown_name
from hwsw_explore.units.base import Unit
from hwsw_explore.units.karatsuba import KaratsubaMultiplier
from hwsw_explore.units.left_shift import LeftShiftInverter
from hwsw_explore.units.lsd import LsdMultiplier
from hwsw_explore.units.msd import MsdMultiplier
from hwsw_explore.units.right_shift import RightShiftInverter
from hwsw_explore.units.two_step import TwoStepInverter
from hwsw_explore.units.umi1 import Umi1
from hwsw_explore.units.umi2 import Umi2

MULTIPLIER_KINDS: Mapping[str, type[Unit]] = {
    "lsd": LsdMultiplier,
    "msd": MsdMultiplier,
    "karatsuba": KaratsubaMultiplier,
    "umi1": Umi1,
    "umi2": Umi2,
}

INVERTER_KINDS: Mapping[str, type[Unit]] = {
    "left-shift": LeftShiftInverter,
    "right-shift": RightShiftInverter,  # cannot divide: it has no reduction to scale a dividend
    "two-step": TwoStepInverter,
}


def make_multiplier(
    kind: str, field: Field, digit: int | None, inverter_digit: int | None, stages: int | None = 1
) -> Unit:
    """A multiplier. Each size is required by the kinds that take it, and else ignored."""
    unit = _look_up("multiplier_kind", kind, MULTIPLIER_KINDS)
    return _make(unit, field=field, digit=digit, inverter_digit=inverter_digit, stages=stages)


def make_inverter(kind: str, field: Field, inverter_digit: int | None, divides: bool) -> Unit:
    """An inverter. `inverter_digit` is required by the kinds that take it, and else ignored."""
    unit = _look_up("inverter_kind", kind, INVERTER_KINDS)
    return _make(unit, field=field, digit=inverter_digit, divides=divides)


def takes_inverter_digit(kind: str) -> bool:
    """Whether the knob `inverter_digit` applies to this kind of multiplier or inverter."""
    unit = _look_up("unit kind", kind, {**MULTIPLIER_KINDS, **INVERTER_KINDS})
    return ("digit" if kind in INVERTER_KINDS else "inverter_digit") in _parameters(unit)


def multiplier_takes(kind: str, knob: str) -> bool:
    return knob in _parameters(_look_up("multiplier_kind", kind, MULTIPLIER_KINDS))


def _look_up(what: str, kind: str, kinds: Mapping[str, type[Unit]]) -> type[Unit]:
    if kind not in kinds:
        raise DesignError(unknown_name(what, kind, kinds))
    return kinds[kind]


def _parameters(unit: type[Unit]) -> list[str]:
    return [parameter.name for parameter in fields(unit)]


def _make(unit: type[Unit], **offered: Any) -> Unit:
    return unit(**{name: offered[name] for name in _parameters(unit)})
