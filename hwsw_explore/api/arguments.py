"""What the public functions accept as a design, a space and options."""

from collections.abc import Callable, Collection, Mapping, Sequence
from inspect import getfullargspec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias
from warnings import warn

from hwsw_explore.algebra.curve import Curve
from hwsw_explore.api.options import MeasureOptions
from hwsw_explore.api.reserved import check_parameter_names
from hwsw_explore.design.design import KNOBS, PLUGIN_KNOBS, Design
from hwsw_explore.design.outline import notes
from hwsw_explore.design.parameters import parameters_in
from hwsw_explore.design.resolve import chosen_knobs, loaded
from hwsw_explore.design.space import Space, make_space, named_plugins
from hwsw_explore.errors import DesignError, HwswWarning, check_whole, unknown_name
from hwsw_explore.evaluation.evaluate import MAX_ROUTE_SEEDS, Options
from hwsw_explore.evaluation.result import PLUGIN_PARAMETERS, Result
from hwsw_explore.files.names import UnknownKeyError, known_keys, known_name, match_name
from hwsw_explore.host.profile import NO_HOST, load_profile
from hwsw_explore.plugins.plugin import IN_PYTHON, Plugin, parameters_of, split_reference
from hwsw_explore.sim.select import SIMULATORS

if TYPE_CHECKING:
    from pandas import DataFrame, Series

_Knobs: TypeAlias = "Design | Result | Mapping[str, Any] | Series[Any]"
Source: TypeAlias = "_Knobs | Sequence[_Knobs] | Space | DataFrame | str | Path | None"


def as_space(
    source: Source,
    knobs: Mapping[str, Any],
    caller: Callable[..., object] | None = None,
    own_scalar: bool = False,
) -> Space:
    """The space of a source, with `knobs` in place of its own values.

    A knob without effect gets a warning. `knobs` are the keywords that `caller` has left over, so a
    misspelt option is among them.
    """
    options = getfullargspec(caller).kwonlyargs if caller else []
    try:
        space = _space(source, knobs)
    except UnknownKeyError as error:
        if not caller or error.key not in knobs:
            raise
        raise DesignError(unknown_name("keyword", error.key, [*options, *error.accepted])) from None
    check_parameter_names(space.plugins())
    for note in notes(space, own_scalar):
        warn(note, HwswWarning, stacklevel=4 if hasattr(caller, "__wrapped__") else 3)
    return space


def _space(source: Source, knobs: Mapping[str, Any]) -> Space:
    if isinstance(source, Space) and not knobs:
        return source
    if source is None or isinstance(source, str | Path):
        return make_space(source, knobs)
    overrides = _spelt(knobs, KNOBS)
    grids = _grids(source, overrides)
    plugins = list(dict.fromkeys(each for grid in grids for each in named_plugins(grid)))
    names = [*KNOBS, *parameters_in([*named_plugins(overrides), *plugins])]
    overrides = known_keys("knob", overrides, names)
    spaces = [make_space(None, _spelt(grid, names) | overrides, plugins) for grid in grids]
    written = frozenset().union(*(space.given for space in spaces))
    given = written if _is_written(source) else frozenset(overrides)
    return Space(tuple(grid for space in spaces for grid in space.grids), given)


def _spelt(knobs: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    """The knobs under the usual spelling of these names. Other keys are left for later."""
    others = [key for key in knobs if isinstance(key, str) and not match_name(key, names)]
    return known_keys("knob", knobs, [*names, *others])


def _is_written(source: object) -> bool:
    """Whether these are a user's knobs, and not those of results."""
    if isinstance(source, list | tuple):
        return all(map(_is_written, source))
    return isinstance(source, Design) or (isinstance(source, Mapping) and "status" not in source)


def _grids(source: object, overrides: Mapping[str, Any]) -> list[dict[str, Any]]:
    if isinstance(source, list | tuple):
        if not source:
            raise DesignError("the list has no designs")
        return [grid for each in source for grid in _grids(each, overrides)]
    if isinstance(source, Result):
        source = source.design
    if isinstance(source, Design):
        return [_alone(source.knobs())]
    if isinstance(source, Mapping) and "status" not in source:
        return [_spelt(source, KNOBS)]

    import pandas as pd  # slow, and one design needs it no further

    from hwsw_explore.results.migration import migrated

    if not isinstance(source, pd.DataFrame | pd.Series | Mapping):
        raise DesignError(
            f"expected a Design, a Result, rows of results, a file, knobs or a list of designs,"
            f" not {type(source).__name__}"
        )
    table = source if isinstance(source, pd.DataFrame) else pd.DataFrame([dict(source)])
    if table.empty:
        raise DesignError("the table has no rows")
    table = migrated(table)
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    plugins = named_plugins(overrides)
    return [_alone(_asked_for(_with_plugins(row, overrides, plugins), overrides)) for row in rows]


def _with_plugins(
    row: Mapping[Any, Any], overrides: Mapping[str, Any], plugins: Sequence[Plugin]
) -> dict[str, Any]:
    """A row with the user's plug-ins in place of the names of its own, which it may not run."""
    row = _spelt(row, PLUGIN_KNOBS) if "status" not in row else dict(row)
    for knob in PLUGIN_KNOBS:
        if isinstance(name := row.get(knob), str) and split_reference(name.strip()):
            if knob not in overrides:
                again = (
                    name.replace(f"{IN_PYTHON}:", "")
                    if name.startswith(f"{IN_PYTHON}:")
                    else repr(name)
                )
                raise DesignError(
                    f"a row of results never runs a plug-in. If you trust {name},"
                    f" name it again: {knob}={again}"
                )
            offered = [each for each in plugins if each.knob == knob]
            row[knob] = next(
                (each for each in offered if each.name == name), next(iter(offered), None)
            )
    taken = parameters_of(row)
    gone = {PLUGIN_PARAMETERS, *str(row.get(PLUGIN_PARAMETERS) or "").split(",")} - taken.keys()
    return {name: value for name, value in row.items() if name not in gone}


def _asked_for(row: Mapping[Any, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The knobs that give a row of results again. Its other columns are not knobs."""
    known = {*KNOBS, *parameters_of(row)}
    names = [name for name in row if name in known or "status" not in row]
    given = {name: row[name] for name in names if row[name] is not None}
    own_clock = row.get("host") == NO_HOST.name or "host_mhz" in given
    if given.get("clock_mhz") == (row.get("fmax_mhz") or row.get("host_mhz")) and own_clock:
        given.pop("clock_mhz", None)
    knobs = Design(**given).knobs()
    if "curve" not in knobs:
        return knobs
    profile = load_profile(knobs.get("host", NO_HOST.name))
    # A row has only the name of a curve that was made in Python, so the user gives it again.
    curve = overrides.get("curve")
    offered = curve if isinstance(curve, list | tuple) else [curve]
    made = {each.name: each for each in offered if isinstance(each, Curve)}
    return chosen_knobs(knobs, loaded("curve", made.get(knobs["curve"], knobs["curve"])), profile)


def _alone(knobs: Mapping[str, Any]) -> dict[str, Any]:
    """Each value in a list of its own, so that a comma in a file's name does not split it."""
    return {name: [value] for name, value in knobs.items()}


def as_options(given: MeasureOptions) -> Options:
    simulator = known_name("simulator", given.simulator, SIMULATORS)
    liberty = None if given.liberty is None else Path(given.liberty)
    check_whole("route_seeds", given.route_seeds, 1, MAX_ROUTE_SEEDS)
    synthesize = given.synthesize or given.route
    seeds = int(given.route_seeds)
    return Options(simulator, given.firmware, synthesize, liberty, given.route, seeds)
