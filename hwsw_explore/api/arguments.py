"""What the public functions accept as a design, a space and options."""

from collections.abc import Callable, Mapping, Sequence
from inspect import getfullargspec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias
from warnings import warn

from hwsw_explore.algebra.curve import Curve
from hwsw_explore.api.options import MeasureOptions
from hwsw_explore.design.design import KNOBS, Design
from hwsw_explore.design.outline import notes
from hwsw_explore.design.resolve import chosen_knobs, loaded
from hwsw_explore.design.space import Space, make_space
from hwsw_explore.errors import DesignError, HwswWarning, check_whole, unknown_name
from hwsw_explore.evaluation.evaluate import MAX_ROUTE_SEEDS, Options
from hwsw_explore.evaluation.result import Result
from hwsw_explore.files.names import known_keys, known_name, match_name
from hwsw_explore.host.profile import NO_HOST, load_profile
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
    if caller and (unknown := [key for key in knobs if not match_name(key, KNOBS)]):
        options = getfullargspec(caller).kwonlyargs
        raise DesignError(unknown_name("keyword", unknown[0], [*options, *KNOBS]))
    space = _space(source, knobs)
    for note in notes(space, own_scalar):
        warn(note, HwswWarning, stacklevel=4 if hasattr(caller, "__wrapped__") else 3)
    return space


def _space(source: Source, knobs: Mapping[str, Any]) -> Space:
    if isinstance(source, Space) and not knobs:
        return source
    if source is None or isinstance(source, str | Path):
        return make_space(source, knobs)
    overrides = known_keys("knob", knobs, KNOBS)
    spaces = [make_space(None, grid | overrides) for grid in _grids(source, overrides.get("curve"))]
    written = frozenset().union(*(space.given for space in spaces))
    given = written if _is_written(source) else frozenset(overrides)
    return Space(tuple(grid for space in spaces for grid in space.grids), given)


def _is_written(source: object) -> bool:
    """Whether these are a user's knobs, and not those of results."""
    if isinstance(source, list | tuple):
        return all(map(_is_written, source))
    return isinstance(source, Design) or (isinstance(source, Mapping) and "status" not in source)


def _grids(source: object, curve: object) -> list[dict[str, Any]]:
    if isinstance(source, list | tuple):
        if not source:
            raise DesignError("the list has no designs")
        return [grid for each in source for grid in _grids(each, curve)]
    if isinstance(source, Result):
        source = source.design
    if isinstance(source, Design):
        return [_alone(source.knobs())]
    if isinstance(source, Mapping) and "status" not in source:
        return [known_keys("knob", source, KNOBS)]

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
    return [_alone(_asked_for(row, curve)) for row in rows]


def _asked_for(row: Mapping[Any, Any], curve: object) -> dict[str, Any]:
    """The knobs that give a row of results again. Its other columns are not knobs."""
    names = [name for name in row if name in KNOBS or "status" not in row]
    given = {name: row[name] for name in names if row[name] is not None}
    own_clock = row.get("host") == NO_HOST.name or "host_mhz" in given
    if given.get("clock_mhz") == (row.get("fmax_mhz") or row.get("host_mhz")) and own_clock:
        given.pop("clock_mhz", None)
    knobs = Design(**given).knobs()
    if "curve" not in knobs:
        return knobs
    profile = load_profile(knobs.get("host", NO_HOST.name))
    # A row has only the name of a curve that was made in Python, so the user gives it again.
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
