"""Resolving a design: loading what it names, filling in its defaults, and checking the whole."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hwsw_explore.algebra.curve import Curve
from hwsw_explore.algorithms.formula_set import FormulaSet
from hwsw_explore.cost.target import Target
from hwsw_explore.design.design import FILE_KNOBS, KNOBS, PLUGIN_KNOBS, Design, check_knob, shown
from hwsw_explore.design.effect import without_effect
from hwsw_explore.design.parameters import is_plugin, plugins_among
from hwsw_explore.design.presets import preset_knobs
from hwsw_explore.errors import DesignError, InfeasibleError
from hwsw_explore.host.profile import Profile
from hwsw_explore.knobs import Knob, Knobs
from hwsw_explore.plugins.plugin import Plugin, parameters_of

#: The defaults that depend on nothing.
DEFAULTS = {
    name: knob.default
    for name, knob in KNOBS.items()
    if knob.default is not None and not knob.derived
}


def _after_its_sources(knob: Knob) -> Iterator[str]:
    for source in knob.derived.sources if knob.derived else ():
        yield from _after_its_sources(KNOBS[source])
    yield knob.name


_IN_ORDER = {name: KNOBS[name] for knob in KNOBS.values() for name in _after_its_sources(knob)}
_DERIVED = {name: knob.derived for name, knob in _IN_ORDER.items() if knob.derived}


@dataclass(frozen=True)
class Resolved:
    """A design whose knobs all have their final values, with the contents of the files it names.

    Equal records give equal results. A `conflict` says why the knobs cannot be had together.
    A knob of `design` that names a user's class holds its `Plugin`.
    """

    design: Design
    curve: Curve
    formulas: FormulaSet | None
    profile: Profile
    target: Target
    conflict: str | None = None


def resolve(design: Design) -> Resolved:
    """The resolved design. Input that no design could accept raises `DesignError`."""
    knobs = DEFAULTS | _over_preset(design.knobs())
    knobs |= {
        name: loaded(name, knobs[name]) for name in (*FILE_KNOBS, *PLUGIN_KNOBS) if name in knobs
    }
    conflict, refused = None, {}
    for name, knob in _IN_ORDER.items():
        try:
            _derive(knobs, name)
            if knob.adapt and name in knobs:
                knobs[name] = knob.adapt(knobs)
            if knob.check and not conflict:
                knob.check(knobs)
        except InfeasibleError as error:
            # No other default may follow from a value that cannot be had.
            conflict, refused[name] = conflict or str(error), knobs.pop(name, None)
    knobs |= refused
    knobs |= dict.fromkeys(without_effect(knobs))
    values = {name: knobs[name] for name in KNOBS if name in knobs}
    values |= {name: shown(value) for name, value in values.items() if name not in PLUGIN_KNOBS}
    values |= {name: knobs.get(name, own.default) for name, own in parameters_of(knobs).items()}
    conflict = conflict or _parameter_conflict(values)
    final = Design.model_construct(**values)
    return Resolved(
        final, knobs["curve"], knobs.get("formulas"), knobs["host"], knobs["target"], conflict
    )


def _parameter_conflict(knobs: Knobs) -> str | None:
    """Why a plug-in cannot take a value that another, with which it shares the parameter, can."""
    for plugin in (each for each in map(knobs.get, PLUGIN_KNOBS) if isinstance(each, Plugin)):
        for name, parameter in plugin.parameters.items():
            try:
                check_knob(name, knobs[name], [parameter])
            except DesignError as error:
                return f"with {plugin}, {error}"
    return None


def chosen_knobs(knobs: Knobs, curve: Curve, profile: Profile) -> dict[str, Any]:
    """Resolved knobs, without those that only follow from the curve, the method or the host.

    They give the same design. With another of those three, they give what a user would expect.
    """
    following = [name for name, derived in _DERIVED.items() if not derived.pinned]

    def complete(some: Knobs) -> dict[str, Any]:
        given = _over_preset({**some, "curve": curve})
        # The other files may be gone, or have been made in Python.
        known = {name: value for name, value in given.items() if name not in FILE_KNOBS}
        known |= {"curve": curve, "host": profile}
        for name in following:
            _derive(known, name)
        return known

    chosen, meant = dict(knobs), complete(knobs)
    for name in reversed(following):
        fewer = {key: value for key, value in chosen.items() if key != name}
        if complete(fewer) == meant:
            chosen = fewer
    return chosen


def loaded(name: str, value: Any) -> Any:
    """What a knob's value names, if it is a file, a class or built in. Otherwise the value."""
    if is_plugin(name, value):
        return plugins_among([(name, value)])[0]
    return FILE_KNOBS[name].load(value) if name in FILE_KNOBS and isinstance(value, str) else value


def _derive(knobs: dict[str, Any], name: str) -> None:
    """Fill in a derived default, if the knob is empty and its sources are not."""
    derived = _DERIVED.get(name)
    if derived and name not in knobs and all(source in knobs for source in derived.sources):
        knobs[name] = derived.value(knobs)


def _over_preset(own: dict[str, Any]) -> dict[str, Any]:
    """The design's knobs, and its preset's for the rest, but for those tied to a changed knob."""
    if "preset" not in own:
        return own
    preset, dropped = preset_knobs(own), set()

    def is_changed(name: str) -> bool:
        if name in dropped:
            return True
        return name in own and loaded(name, own[name]) != loaded(name, preset.get(name))

    for name, derived in _DERIVED.items():
        if derived.tied and any(map(is_changed, derived.sources)):
            dropped.add(name)
    return {name: value for name, value in preset.items() if name not in dropped} | own
