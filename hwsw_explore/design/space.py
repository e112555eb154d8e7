"""Spaces of designs: from files, from `key=value` pairs and from keywords."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice, product
from math import prod
from pathlib import Path
from typing import Any

from hwsw_explore.algorithms.efd import PREFIX as EFD_PREFIX
from hwsw_explore.algorithms.efd import names_folder
from hwsw_explore.design.design import (
    FILE_KNOBS,
    KNOBS,
    PLUGIN_KNOBS,
    Design,
    check_knob,
    design_from,
    plugin_knob,
)
from hwsw_explore.design.parameters import parameters_in, plugins_among
from hwsw_explore.errors import DesignError
from hwsw_explore.files.mark import has_mark
from hwsw_explore.files.names import known_keys, match_name, under
from hwsw_explore.files.text import is_path, read_text
from hwsw_explore.files.toml import in_file, parse_toml
from hwsw_explore.knobs import Knob
from hwsw_explore.plugins.plugin import IN_PYTHON, Plugin, split_reference

ALTERNATIVES = "designs"
MAX_VALUES = 100_000
MAX_ALTERNATIVES = 10_000
_NUMBER = r"\s*(\d{1,99}(?:\.\d{1,99})?)\s*"
# What a shell makes of an unquoted key. It may be private, so no message quotes it.
_PART_OF_A_KEY = re.compile(r"(0x)?[0-9a-f:]{8,}", re.IGNORECASE)
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?", re.ASCII)

Grid = Mapping[str, tuple[Any, ...]]
#: The declarations of the parameters that plug-ins add to the knobs.
Parameters = Mapping[str, Sequence[Knob]]


@dataclass(frozen=True)
class Space:
    """A set of designs. Each grid has values of some knobs, and stands for all their combinations.

    `given` has the knobs that the user wrote, as opposed to those of an export or of results.
    """

    grids: tuple[Grid, ...]
    given: frozenset[str] = field(default=frozenset(), compare=False)

    @property
    def size(self) -> int:
        return sum(prod(map(len, grid.values())) for grid in self.grids)

    def plugins(self) -> list[Plugin]:
        """The plug-ins that it names, loaded."""
        pairs = ((k, x) for grid in self.grids for k in PLUGIN_KNOBS for x in grid.get(k, ()))
        return plugins_among(dict.fromkeys(pairs))

    def __iter__(self) -> Iterator[Design]:
        for grid in self.grids:
            for values in product(*grid.values()):
                yield design_from(dict(zip(grid, values, strict=True)))

    def only_design(self) -> Design:
        if self.size != 1:
            raise DesignError(
                f"this is a space of {self.size} designs, and one design is needed here:"
                " give each knob one value, or use sweep"
            )
        return next(iter(self))


def make_space(
    file: str | Path | None = None,
    knobs: Mapping[str, Any] | None = None,
    replaced: Sequence[Plugin] = (),
) -> Space:
    """The space in a file, if there is one, with `knobs` in place of the file's own values.

    The parameters of the plug-ins that the knobs have `replaced` are accepted, to no effect.
    """
    knobs, plugins = knobs or {}, [*named_plugins(knobs or {}), *replaced]
    if file is None:
        text, overrides = "", _grid(knobs, parameters_in(plugins))
        grids = [overrides]
    else:
        text, folder = read_text(Path(file)), Path(file).parent
        raw = parse_toml(text, Path(file))
        with in_file(file, text):
            own = parameters_in([*plugins, *_file_plugins(raw, folder, knobs, plugins)])
        overrides = _grid(knobs, own)
        with in_file(file, text):
            grids = [grid | overrides for grid in _file_grids(raw, folder, overrides, own)]
    with nullcontext() if file is None else in_file(file, text):
        for grid in grids:
            Design(**{name: values[0] for name, values in grid.items() if name in KNOBS})
    written = [overrides] if has_mark(text.encode()) else grids
    return Space(tuple(grids), frozenset(name for grid in written for name in grid))


def space_from_arguments(arguments: Sequence[str]) -> Space:
    """The space of a command line: an optional file, then `key=value` pairs."""
    if any(_PART_OF_A_KEY.fullmatch(each) and not os.path.exists(each) for each in arguments):
        raise DesignError(
            "an argument is not a key=value pair, and looks like a part of a scalar or a point."
            ' Put the whole value in quotes, as in --scalar "$(openssl ec -in key.pem -text)"'
        )
    file = None
    first = arguments[0] if arguments else "="
    if "=" not in first or (first.endswith(".toml") and os.path.isfile(first)):
        file, *arguments = arguments
    knobs: dict[str, str] = {}
    for argument in arguments:
        key, equals, value = argument.partition("=")
        if not equals:
            raise DesignError(f"{argument!r} is not a key=value pair. Only one file may come first")
        if match_name(key, knobs):
            raise DesignError(f"{key} is given twice. For several values, write {key}=A,B")
        knobs[key] = value
    return make_space(file, knobs)


def named_plugins(knobs: Mapping[str, Any], folder: Path | None = None) -> list[Plugin]:
    """The plug-ins among a user's knobs. They are loaded first, since they add to the knobs."""
    found = []
    for key, given in knobs.items():
        if name := plugin_knob(key):
            with under(name):
                found += plugins_among((name, each) for each in _values(name, given, folder))
    return found


def _file_plugins(
    raw: Mapping[str, Any], folder: Path, overrides: Mapping[str, Any], given: Sequence[Plugin]
) -> list[Plugin]:
    """A file's plug-ins. One that is overridden is loaded only if a key may be its parameter."""
    alternatives = raw.get(match_name(ALTERNATIVES, raw) or "", [])
    tables: list[tuple[tuple[str | int, ...], Mapping[str, Any]]] = [((), raw)]
    if _are_tables(alternatives):
        tables += [((ALTERNATIVES, n), table) for n, table in enumerate(alternatives)]

    def plugins_without(knobs: Collection[str | None]) -> list[Plugin]:
        found = []
        for keys, table in tables:
            with under(*keys):
                kept = {key: value for key, value in table.items() if plugin_knob(key) not in knobs}
                found += named_plugins(kept, folder)
        return found

    found = plugins_without({None, *map(plugin_knob, overrides)})
    names = [*KNOBS, ALTERNATIVES, *parameters_in([*given, *found])]
    all_known = all(match_name(key, names) for _, table in tables for key in table)
    return found if all_known else plugins_without({None})


def _file_grids(
    raw: Mapping[str, Any], folder: Path, overridden: Collection[str], parameters: Parameters
) -> list[dict[str, tuple[Any, ...]]]:
    content = known_keys("knob", raw, (*KNOBS, *parameters, ALTERNATIVES))
    alternatives = content.pop(ALTERNATIVES, [{}])
    with under(ALTERNATIVES):
        if not alternatives or not _are_tables(alternatives):
            raise DesignError(f"{ALTERNATIVES} must be tables that each begin with [[designs]]")
    if len(alternatives) > MAX_ALTERNATIVES:
        raise DesignError(f"too many [[designs]]. Accepted: up to {MAX_ALTERNATIVES:,}")
    shared, owns, listed = _grid(content, parameters, folder), [], 0
    for number, alternative in enumerate(alternatives):
        with under(ALTERNATIVES, number):
            owns.append(_grid(alternative, parameters, folder))
            _check_names(owns[-1], overridden)
        listed += sum(len(values) for values in owns[-1].values() if len(values) > 1)
        if listed > MAX_VALUES:
            raise DesignError(
                f"the [[designs]] list too many values. Accepted: up to {MAX_VALUES:,} in all"
            )
    _check_names(shared, [*overridden, *set(shared).intersection(*owns)])
    return [shared | own for own in owns]


def _check_names(grid: Grid, unused: Collection[str]) -> None:
    """Refuse a misspelt built-in name, here where its line is known."""
    for knob in (knob for knob in FILE_KNOBS if knob in grid and knob not in unused):
        for value in grid[knob]:
            if not FILE_KNOBS[knob].builtin_spelling(value) and not is_path(value):
                with under(knob):
                    FILE_KNOBS[knob].load(value)


def _are_tables(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _grid(
    knobs: Mapping[str, Any], parameters: Parameters, folder: Path | None = None
) -> dict[str, tuple[Any, ...]]:
    """The checked values of each knob. `folder` holds their file, if they come from one."""
    grid = {}
    for name, given in known_keys("knob", knobs, [*KNOBS, *parameters]).items():
        with under(name):
            grid[name] = _values(name, given, folder, parameters.get(name, ()))
    return grid


def _values(
    name: str, given: Any, folder: Path | None, declarations: Sequence[Knob] = ()
) -> tuple[Any, ...]:
    knob = declarations[0] if declarations else KNOBS[name]
    values = list(islice(_expand(knob, given, folder or Path()), MAX_VALUES + 1))
    if not values:
        raise DesignError(f"{name} has no values")
    if len(values) > MAX_VALUES:
        raise DesignError(f"{name} has too many values. Accepted: up to {MAX_VALUES:,}")
    values = [check_knob(name, value, declarations) for value in values]
    if folder and name in FILE_KNOBS:
        values = [_beside(folder, name, value) for value in values]
    if folder and name in PLUGIN_KNOBS:
        values = [_plugin_beside(folder, value) for value in values]
    return tuple(dict.fromkeys(values))


def _plugin_beside(folder: Path, value: str) -> str:
    path, name = split_reference(value) or (IN_PYTHON, "")
    return value if path == IN_PYTHON else f"{folder / path}:{name}"


def _beside(folder: Path, knob: str, value: str) -> str:
    """A value from a file in `folder`. If it is a path, it starts there."""
    if FILE_KNOBS[knob].builtin_spelling(value):
        return value
    if value.lower().startswith(EFD_PREFIX):
        return f"{EFD_PREFIX}{folder / value[len(EFD_PREFIX) :]}"
    efd_folder = knob == "formulas" and names_folder(value, folder)
    return str(folder / value) if efd_folder or is_path(value, folder) else value


def _expand(knob: Knob, given: Any, folder: Path, nested: bool = False) -> Iterator[Any]:
    name = knob.name
    if isinstance(given, str):
        # A file's name may have a comma in it.
        path = given if name in FILE_KNOBS else given.rpartition(":")[0] * (name in PLUGIN_KNOBS)
        whole = bool(path) and (nested or os.path.exists(folder / path))
        for text in [given] if whole else given.split(","):
            is_range = ".." in text and knob.values.kind in (int, float)
            yield from _range(name, text) if is_range else [text]
    elif isinstance(given, Iterable) and not isinstance(given, Mapping | bytes) and not nested:
        for value in given:
            yield from _expand(knob, value, folder, nested=True)
    else:
        yield given.item() if hasattr(given, "item") and not isinstance(given, Iterable) else given


def _range(name: str, text: str) -> list[int | float]:
    """The values of LOW..HIGH:STEP, counted in fractions so that 0.1..0.3:0.1 ends at 0.3."""
    match = _RANGE.fullmatch(text)
    low, high, step = map(Fraction, match.groups("1") if match else ("1", "0", "0"))
    if low > high or not step:
        raise DesignError(
            f"{name}={text[:60]} is not a range. Accepted: LOW..HIGH or LOW..HIGH:STEP"
        )
    if (high - low) // step >= MAX_VALUES:
        raise DesignError(
            f"{name}={text[:60]} is too long. Accepted: at most {MAX_VALUES:,} values"
        )
    values = (low + number * step for number in range((high - low) // step + 1))
    return [int(value) if value.denominator == 1 else float(value) for value in values]
