"""Filling in a design's defaults, and loading what it names."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algebra.curve import Curve
from hwsw_explore.algorithms.catalog import default_formulas, is_builtin, load_formulas
from hwsw_explore.algorithms.formula_check import validate, validate_family
from hwsw_explore.algorithms.formula_set import FormulaSet, check_holds_for
from hwsw_explore.algorithms.methods import METHODS
from hwsw_explore.algorithms.methods.regular import RegularMethod
from hwsw_explore.design.design import Design, shown
from hwsw_explore.design.effect import without_effect
from hwsw_explore.design.presets import presets
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.host.profile import NO_HOST, Profile, load_profile

DEFAULTS = {
    "constants": "fixed",
    "validation": True,
    "output": "affine",
    "multipliers": 1,
    "multiplier_kind": "lsd",
    "latch_cycles": 0,
    "latch_overlap": False,
    "stages": 1,
    "mac": False,
    "chain": False,
    "adders": 1,
    "squarers": 1,
    "inverters": 0,
    "dividers": 0,
    "inverter_kind": "left-shift",
    "inverter_digit": 2,
    "storage": "registers",
    "read_ports": 2,
    "write_ports": 1,
    "access_cycles": 1,
    "control": "rom",
    "issue": "overlapped",
    "issue_cycles": 0,
    "scheduler": "list",
    "partition": "full",
    "target": "artix7",
}
_DEFAULT_DIGIT = 16
_FOLLOWERS = (
    *("scalar_weight", "scalar_bits", "fixed_length", "recoding"),
    *("bus", "bus_width", "bus_cycles", "clock_mhz"),
)


@dataclass(frozen=True)
class Resolved:
    """A design whose knobs all have their final values, with the contents of the files it names.

    Equal records give equal results. A `conflict` says why the knobs cannot be had together.
    """

    design: Design
    curve: Curve
    formulas: FormulaSet | None
    profile: Profile
    conflict: str | None = None


def resolve(design: Design) -> Resolved:
    """Raises `DesignError` for input that no design could accept, such as a wrong formula."""
    given = _over_preset(design.knobs())
    curve = as_curve(given["curve"])
    profile = load_profile(given.get("host", NO_HOST.name))
    knobs = _with_defaults(given, curve, profile)
    knobs |= dict.fromkeys(without_effect(knobs))

    formulas = conflict = None
    try:
        formulas = knobs["formulas"] = _choose_formulas(knobs, curve)
        _check_formulas(knobs, curve, formulas)
        knobs.setdefault("method", "window" if METHODS["ladder"].missing(formulas) else "ladder")
        knobs = _usual_scalar_knobs(knobs["method"]) | knobs
        if "fixed_length" not in given and not METHODS[knobs["method"]].missing(formulas):
            knobs["fixed_length"] = not METHODS[knobs["method"]].varies_because(formulas, curve)
        _check_combination(knobs, curve, formulas)
        _check_host(knobs["partition"], profile)
    except InfeasibleError as error:
        conflict = str(error)
    knobs |= {"curve": curve, "host": profile.name, "formulas": knobs.get("formulas")}
    final = Design.model_construct(**{name: shown(value) for name, value in knobs.items()})
    return Resolved(final, curve, formulas, profile, conflict)


def chosen_knobs(knobs: Mapping[str, Any], curve: Curve, profile: Profile) -> dict[str, Any]:
    """Resolved knobs, without those that only follow from the curve, the method or the host.

    They give the same design. With another of those three, they give what a user would expect.
    """

    def complete(some: Mapping[str, Any]) -> dict[str, Any]:
        return _with_defaults(_over_preset({**some, "curve": curve}), curve, profile)

    chosen, meant = dict(knobs), complete(knobs)
    for name in _FOLLOWERS:
        fewer = {key: value for key, value in chosen.items() if key != name}
        if complete(fewer) == meant:
            chosen = fewer
    return chosen


def as_curve(given: str | Curve) -> Curve:
    return given if isinstance(given, Curve) else load_curve(given)


def _over_preset(own: dict[str, Any]) -> dict[str, Any]:
    """The design's knobs, and its preset's for the rest. A preset's scalar is for its own curve."""
    preset = dict(presets()[own["preset"]] if "preset" in own else {})
    if "curve" in own and preset and as_curve(own["curve"]) != as_curve(preset["curve"]):
        preset = {name: value for name, value in preset.items() if not name.startswith("scalar_")}
    if own.get("scalar_bits", preset.get("scalar_bits")) != preset.get("scalar_bits"):
        preset.pop("scalar_weight", None)
    return preset | own


def _with_defaults(given: dict[str, Any], curve: Curve, profile: Profile) -> dict[str, Any]:
    usual_bits = curve.order.bit_length() if curve.order else curve.genus * curve.field.m
    bits = given.get("scalar_bits", usual_bits)
    usual = {
        "scalar_bits": bits,
        "scalar_weight": (bits + 1) // 2,
        "digit": min(_DEFAULT_DIGIT, curve.field.m),
        "bus": profile.bus.kind,
        "bus_width": profile.bus.width,
        "bus_cycles": profile.bus.cycles,
        "clock_mhz": profile.clock_mhz,
    }
    if "method" in given:
        usual |= _usual_scalar_knobs(given["method"])
    return DEFAULTS | usual | given


def _usual_scalar_knobs(method: str) -> dict[str, Any]:
    regular = isinstance(METHODS[method], RegularMethod)
    return {"fixed_length": regular, "recoding": "hardware" if regular else "host"}


def _choose_formulas(knobs: dict[str, Any], curve: Curve) -> FormulaSet:
    if "formulas" in knobs:
        return load_formulas(knobs["formulas"])

    def suits(formulas: FormulaSet) -> bool:
        return "method" not in knobs or not METHODS[knobs["method"]].missing(formulas)

    try:
        return default_formulas(curve, suits)
    except InfeasibleError:
        usual = default_formulas(curve)
        raise InfeasibleError(
            f"no built-in formulae for this curve allow method={knobs['method']}."
            f" Accepted: {_methods_for(usual)}"
        ) from None


def _methods_for(formulas: FormulaSet) -> str:
    return ", ".join(name for name, method in METHODS.items() if not method.missing(formulas))


def _check_host(partition: str, profile: Profile) -> None:
    if profile == NO_HOST and partition != "full":
        raise InfeasibleError(
            f"partition={partition} needs a host, such as host=arm7tdmi."
            " With host=none, only partition=full works"
        )


def _check_formulas(knobs: dict[str, Any], curve: Curve, formulas: FormulaSet) -> None:
    check_holds_for(formulas, curve)
    if not is_builtin(formulas):
        validate(formulas, curve)
        if knobs["constants"] == "loadable":
            validate_family(formulas, curve.field)


def _check_combination(knobs: dict[str, Any], curve: Curve, formulas: FormulaSet) -> None:
    method = knobs["method"]
    if missing := METHODS[knobs["method"]].missing(formulas):
        raise InfeasibleError(
            f"method={knobs['method']} needs {', '.join(missing)}, which the formulae"
            f" {formulas.name!r} lack. Accepted with them: {_methods_for(formulas) or 'none'}"
        )
    if knobs["fixed_length"] and (cause := METHODS[method].varies_because(formulas, curve)):
        raise InfeasibleError(
            f"fixed_length=true cannot be had with method={method}: {cause}."
            " fixed_length=false works"
        )
    if knobs["recoding"] == "hardware" and not isinstance(METHODS[method], RegularMethod):
        raise InfeasibleError(
            f"recoding=hardware needs a recoder, and method={method} has none. recoding=host works"
        )
    if knobs["output"] == "projective" and formulas.is_affine:
        raise InfeasibleError(
            f"output=projective needs projective formulae, and {formulas.name!r} are affine."
            " output=affine works"
        )
    if knobs["scalar_weight"] > knobs["scalar_bits"]:
        raise InfeasibleError(
            f"scalar_weight={knobs['scalar_weight']} is more than scalar_bits."
            f" Accepted: 1 to {knobs['scalar_bits']}"
        )
