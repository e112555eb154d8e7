"""The kinds of design in a space, found without resolving any, and the knobs that none uses."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from itertools import product
from typing import Any

from hwsw_explore.design.design import KNOBS, PLUGIN_KNOBS
from hwsw_explore.design.effect import DECIDING, THRESHOLD, without_effect
from hwsw_explore.design.presets import preset_knobs
from hwsw_explore.design.resolve import DEFAULTS, loaded
from hwsw_explore.design.space import Grid, Space
from hwsw_explore.errors import DesignError
from hwsw_explore.plugins.plugin import parameters_of
from hwsw_explore.protocols.registry import OPERATIONS

#: A preset's value for one of these may not hold in the design.
_TIED = {name for name, knob in KNOBS.items() if knob.derived and knob.derived.tied}
_SOURCES = ("curve", "formulas")
#: The knobs that decide others' effect, and whose default follows from the curve and its formulae.
_BY_CURVE = {
    name: derived
    for name in DECIDING
    if (derived := KNOBS[name].derived) and set(derived.sources) <= set(_SOURCES)
}


def outlines(grid: Grid, exact: Collection[str] = ()) -> Iterator[dict[str, Any]]:
    """Each combination of the preset, the `exact` knobs and those that decide others' effect.

    An outline has only these knobs, and lacks those whose default follows from other knobs than
    the curve and the formulae.
    """
    names = list(dict.fromkeys(("preset", *DECIDING, *PLUGIN_KNOBS, *exact)))
    varied = {name: grid[name] for name in names if name in grid}
    for name, values in varied.items():
        if name in PLUGIN_KNOBS:
            varied[name] = tuple(loaded(name, value) for value in values)
        if name not in exact and KNOBS[name].values.kind is int:
            varied[name] = tuple(dict.fromkeys(value and min(value, THRESHOLD) for value in values))
    by_curve = cache(_by_curve)
    for values in product(*varied.values()):
        own = {name: value for name, value in zip(varied, values, strict=True) if value is not None}
        knobs = {**DEFAULTS, **preset_knobs(own), **own}
        known = (name for name in names if name in own or name not in _TIED)
        outline = {name: knobs[name] for name in known if name in knobs}
        open_ = tuple(name for name in _BY_CURVE if name not in outline)
        curves, sets = (
            [own[name]] if name in own else grid.get(name, (None,)) for name in _SOURCES
        )
        defaults = (
            by_curve(open_, curve or knobs["curve"], formulas or knobs.get("formulas"))
            for curve, formulas in product(curves, sets)
        )
        for each in dict.fromkeys(defaults):
            yield outline | dict(each)


def _by_curve(
    names: tuple[str, ...], curve: object, formulas: object
) -> tuple[tuple[str, Any], ...]:
    """The defaults of these knobs on a curve, with these formulae or else its usual ones."""
    known = {"curve": loaded("curve", curve)}
    if any("formulas" in _BY_CURVE[name].sources for name in names):
        usual = KNOBS["formulas"].derived
        assert usual is not None
        with suppress(DesignError):  # the design's own row reports it
            known["formulas"] = loaded("formulas", formulas) if formulas else usual.value(known)
    ready = (name for name in names if known.keys() >= set(_BY_CURVE[name].sources))
    return tuple((name, _BY_CURVE[name].value(known)) for name in ready)


def notes(space: Space, own_scalar: bool = False) -> list[str]:
    """One sentence for each knob that the user gave, and that has no effect in any design."""
    idle, used = dict[str, str](), set[str]()
    for grid in space.grids:
        open_ = {name for name in space.given - used if grid.get(name, (None,)) != (None,)}
        for outline in outlines(grid):
            needs = without_effect(outline)
            if OPERATIONS[outline["operation"]].computes_scalars:
                needs["scalar_weight"] = "operation=kp or ecdh"
            taken = parameters_of({name: outline[name] for name in outline if name not in needs})
            needs |= dict.fromkeys(open_ - KNOBS.keys() - taken.keys(), "a plug-in that has it")
            used |= open_ - needs.keys()
            if not (open_ := open_ - used):
                break
            # The shortest need is that of the design which comes nearest to using the knob.
            idle |= {name: min(needs[name], idle.get(name, needs[name]), key=len) for name in open_}
    if own_scalar and "scalar_weight" in used:
        used.remove("scalar_weight")
        idle["scalar_weight"] = "the default scalar, and you gave your own"
    order = (*KNOBS, *sorted(idle.keys() - KNOBS.keys()))
    names = (name for name in order if name in idle and name not in used)
    return [f"{name} has no effect: it needs {idle[name]}" for name in names]
