"""Which knobs have no effect in a design, and what they would need."""

from collections.abc import Callable, Mapping
from typing import Any

from hwsw_explore.compile.partitions import PARTITIONS
from hwsw_explore.units.registry import INVERTER_KINDS, MULTIPLIER_KINDS, SIZES, takes

#: The knobs that decide whether others have an effect.
DECIDING = (
    *("partition", "multiplier_kind", "inverters", "dividers", "inverter_kind"),
    *("issue", "latch_cycles", "storage"),
)
#: Latches overlap from this many cycles on. No rule here tells larger numbers apart.
MANY = 2

_CONTROL = ("control", "issue")
_DATAPATH = (*_CONTROL, "adders", "squarers", "storage", "max_registers", "issue_cycles")
_UNITS = ("multipliers", "digit", "multiplier_kind", "latch_cycles", "mac", "inverters", "dividers")
#: The knobs of hardware that a partition does not have.
_ABSENT = {
    "software": (*_DATAPATH, *_UNITS, "bus", "bus_width", "bus_cycles"),
    "multiplier": _DATAPATH,
    "field": _CONTROL,
}
_RAM = ("read_ports", "write_ports", "access_cycles")
#: A knob is absent if the one that it refines is.
_REFINES = {
    **dict.fromkeys((*_RAM, "chain"), "storage"),
    **dict.fromkeys(("stages", "inverter_digit"), "multiplier_kind"),
    "inverter_kind": "inverters",
    "latch_overlap": "issue",
}
_AN_INVERTER = "inverters or dividers above 0"


def without_effect(knobs: Mapping[str, Any]) -> dict[str, str]:
    """Each knob that would change nothing, with what it needs. `knobs` has all the `DECIDING`."""
    absent = _ABSENT.get(knobs["partition"], ())
    inverts = knobs["inverters"] or knobs["dividers"]
    kinds = [knobs["multiplier_kind"], *[knobs["inverter_kind"]] * bool(inverts)]
    needs = {size: _TAKERS[size] for size in SIZES if not any(takes(kind, size) for kind in kinds)}
    if not inverts:
        needs["inverter_kind"] = _AN_INVERTER
    if knobs["issue"] != "overlapped" or knobs["latch_cycles"] < MANY:
        needs["latch_overlap"] = f"issue=overlapped and latch_cycles of {MANY} or more"
    if knobs["storage"] != "registers":
        needs["chain"] = "storage=registers"
    if knobs["storage"] != "ram":
        needs |= dict.fromkeys(_RAM, "storage=ram")
    for name in (*absent, *(name for name in _REFINES if _REFINES[name] in absent)):
        needs[name] = ", and ".join(filter(None, (_PARTITIONS_WITH[name], needs.get(name))))
    return needs


def _one_of(knob: str, values: Mapping[str, object], suits: Callable[[str], bool]) -> str:
    names = list(filter(suits, values))
    return f"{knob}={' or '.join(names)}" if names else ""


def _takers(size: str) -> str:
    multiplier = _one_of("multiplier_kind", MULTIPLIER_KINDS, lambda kind: takes(kind, size))
    inverter = _one_of("inverter_kind", INVERTER_KINDS, lambda kind: takes(kind, size))
    return ", or ".join(filter(None, (inverter and f"{_AN_INVERTER} with {inverter}", multiplier)))


def _partitions_with(knob: str) -> str:
    part = _REFINES.get(knob, knob)
    return _one_of("partition", PARTITIONS, lambda name: part not in _ABSENT.get(name, ()))


_TAKERS = {size: _takers(size) for size in SIZES}
_PARTITIONS_WITH = {knob: _partitions_with(knob) for knob in (*_ABSENT["software"], *_REFINES)}
