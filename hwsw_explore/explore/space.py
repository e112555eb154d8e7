"""Spaces of designs: from files, from `key=value` pairs and from keywords."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from math import prod
from pathlib import Path
from typing import Any

from hwsw_explore.algebra.catalog import builtin_name
from hwsw_explore.algorithms.catalog import builtin_names
from hwsw_explore.algorithms.efd import PREFIX as EFD_PREFIX
from hwsw_explore.data import match_name, read_toml
from hwsw_explore.errors import DesignError
from hwsw_explore.explore.design import Design, check_knob, knob_name, knob_type
from hwsw_explore.host.profile import profile_names

ALTERNATIVES = "designs"
MAX_VALUES = 100_000
_RANGE = re.compile(r"\s*(\d{1,9})\s*\.\.\s*(\d{1,9})\s*(?::\s*(\d{1,9})\s*)?", re.ASCII)
_NAMES_A_FILE = ("curve", "formulas", "host")

Grid = Mapping[str, tuple[Any, ...]]


@dataclass(frozen=True)
class Space:
    """Each grid has the values of some knobs, and stands for all their combinations."""

    grids: tuple[Grid, ...]

    @property
    def size(self) -> int:
        return sum(prod(map(len, grid.values())) for grid in self.grids)

    def __iter__(self) -> Iterator[Design]:
        for grid in self.grids:
            for values in product(*grid.values()):
                yield Design(**dict(zip(grid, values, strict=True)))

    def only_design(self) -> Design:
        if self.size != 1:
            raise DesignError(
                f"this is a space of {self.size} designs, and one design is needed here:"
                " give each knob one value, or use sweep"
            )
        return next(iter(self))


def make_space(file: str | Path | None = None, knobs: Mapping[str, Any] | None = None) -> Space:
    """The space in a file, if there is one, with `knobs` in place of the file's own values."""
    overrides = _grid(knobs or {})
    grids = [grid | overrides for grid in (_file_grids(Path(file)) if file is not None else [{}])]
    for grid in grids:
        Design(**{name: values[0] for name, values in grid.items()})
    return Space(tuple(grids))


def space_from_arguments(arguments: Sequence[str]) -> Space:
    """An optional file, then `key=value` pairs."""
    file = None
    if arguments and (
        "=" not in arguments[0] or (Path(arguments[0]).suffix == ".toml" and _is_file(arguments[0]))
    ):
        file, *arguments = arguments
    knobs: dict[str, str] = {}
    for argument in arguments:
        key, equals, value = argument.partition("=")
        if not equals:
            raise DesignError(f"{argument!r} is not a key=value pair. Only one file may come first")
        if knob_name(key.strip()) in knobs:
            raise DesignError(f"{key} is given twice. For several values, write {key}=A,B")
        knobs[knob_name(key.strip())] = value
    return make_space(file, knobs)


def _is_file(text: str) -> bool:
    try:
        return Path(text).is_file()
    except (OSError, ValueError):
        return False


def _file_grids(path: Path) -> list[dict[str, tuple[Any, ...]]]:
    content = read_toml(path)
    alternatives = content.pop(ALTERNATIVES, None) or [{}]
    if not isinstance(alternatives, list) or not all(isinstance(a, dict) for a in alternatives):
        raise DesignError(f"{path}: {ALTERNATIVES} must be tables that each begin with [[designs]]")
    try:
        grids = [_grid(content) | _grid(alternative) for alternative in alternatives]
    except DesignError as error:
        raise DesignError(f"{path}: {error}") from None
    for grid in grids:
        for name in grid.keys() & _NAMES_A_FILE:
            grid[name] = tuple(_beside(path.parent, name, value) for value in grid[name])
    return grids


def _beside(folder: Path, knob: str, value: str) -> str:
    """A value from a file in `folder`. If it is a path, it starts there."""
    names = builtin_names() if knob == "formulas" else profile_names()
    if builtin_name(value) if knob == "curve" else match_name(value, names):
        return value
    if value.lower().startswith(EFD_PREFIX):
        return f"{EFD_PREFIX}{folder / value[len(EFD_PREFIX) :]}"
    # A bare word that is no file is a misspelt name, and should be reported as one.
    is_path = Path(value).suffix or len(Path(value).parts) > 1 or _is_file(str(folder / value))
    return str(folder / value) if is_path else value


def _grid(knobs: Mapping[str, Any]) -> dict[str, tuple[Any, ...]]:
    grid = {}
    for key, given in knobs.items():
        name = knob_name(key)
        if name in grid:
            raise DesignError(f"{name} is given twice")
        values = list(islice(_expand(name, given), MAX_VALUES + 1))
        if not values:
            raise DesignError(f"{name} has no values")
        if len(values) > MAX_VALUES:
            raise DesignError(f"{name} has too many values. Accepted: up to {MAX_VALUES:,}")
        grid[name] = tuple(dict.fromkeys(check_knob(name, value) for value in values))
    return grid


def _expand(name: str, given: Any, nested: bool = False) -> Iterator[Any]:
    if isinstance(given, str):
        for text in (
            [given] if name in _NAMES_A_FILE and (nested or _is_file(given)) else given.split(",")
        ):
            yield from (
                _range(name, text) if ".." in text and knob_type(name) in (int, float) else [text]
            )
    elif isinstance(given, Iterable) and not isinstance(given, Mapping | bytes) and not nested:
        for value in given:
            yield from _expand(name, value, nested=True)
    else:
        yield given.item() if hasattr(given, "item") and not isinstance(given, Iterable) else given


def _range(name: str, text: str) -> range:
    match = _RANGE.fullmatch(text)
    low, high, step = (int(each or 1) for each in match.groups()) if match else (1, 0, 0)
    if low > high or not step or (high - low) // step >= MAX_VALUES:
        raise DesignError(
            f"{name}={text[:60]} is not a range. Accepted: LOW..HIGH or LOW..HIGH:STEP,"
            f" in whole numbers, with at most {MAX_VALUES:,} values"
        )
    return range(low, high + 1, step)
