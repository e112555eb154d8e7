"""Target files, the built-in ones and users'. Their tables are the records of `target`."""

import re
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields, is_dataclass
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from hwsw_explore.cost.target import Cells, Delays, Energy, Fabric, Factors, Target
from hwsw_explore.errors import DesignError, brief, unknown_name
from hwsw_explore.files.names import known_keys, known_name, match_name, under
from hwsw_explore.files.text import DATA, is_path, read_text
from hwsw_explore.files.toml import in_file, parse_toml, read_toml
from hwsw_explore.knobs import NameOrFile, Redoes, declare

FOLDER = DATA / "targets"
_MOST = 1_000_000
#: The keys whose range is narrower or wider than 0 to `_MOST`, or 1 to `_MOST` if they are whole.
_RANGES = {"lut_inputs": (4, 8)} | {delay.name: (0.001, _MOST) for delay in fields(Delays)}
_MOST_ENTRIES = 64
_FACTOR_BITS = 8, 64
# The family stands in a Yosys script.
_FAMILY = re.compile(r"[a-z0-9]{1,20}")


@dataclass(frozen=True)
class _TargetFile:
    """The keys of a target file. It has `fabric` for an FPGA, or else `cells`."""

    delays: Delays
    factors: Factors
    description: str = ""
    like: str = ""
    fabric: Fabric | None = None
    cells: Cells | None = None
    energy: Energy | None = None


@cache
def target_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))


def load_target(name_or_path: str) -> Target:
    """A built-in target, or else a file's, which is named by its path."""
    if name := match_name(name_or_path, target_names()):
        return _builtin(name)
    if not is_path(name_or_path):
        unknown = unknown_name("target", name_or_path, target_names())
        raise DesignError(f"{unknown}, or a target file")
    return _read(Path(name_or_path), name_or_path)


@cache
def _builtin(name: str) -> Target:
    return _read(FOLDER / f"{name}.toml", name)


def _read(path: Path, name: str) -> Target:
    text = read_text(path)
    table = parse_toml(text, path)
    with in_file(path, text):
        usual = {}
        if key := match_name("like", table):
            with under(key):
                like = known_name("target", table[key], target_names())
            usual = read_toml(FOLDER / f"{like}.toml") | {"description": ""}
        found = _record(_TargetFile, "a target", table, usual)
        if (found.fabric is None) == (found.cells is None):
            raise DesignError("a target has either [fabric], for an FPGA, or [cells]")
        if found.fabric and found.energy:
            with under("energy"):
                raise DesignError("[energy] is only for a target with [cells]")
    technology = found.fabric or found.cells
    return Target(name, found.description, technology, found.delays, found.factors, found.energy)


def _record(record: Any, title: str, table: object, usual: Mapping[str, Any]) -> Any:
    """A dataclass from a TOML table with its fields as keys. `usual` has those that it may omit."""
    if not isinstance(table, dict):
        raise DesignError(f"{title} must be a table, not {brief(table)}")
    kinds = get_type_hints(record)
    given = {**usual, **known_keys(f"key of {title}", table, kinds)}
    required = (each.name for each in fields(record) if each.default is MISSING)
    if missing := [key for key in required if key not in given]:
        raise DesignError(f"{title} lacks {', '.join(missing)}")
    values = {}
    for key, value in given.items():
        with under(key):
            values[key] = _value(key, kinds[key], value, usual.get(key, {}))
    return record(**values)


def _value(key: str, kind: Any, value: Any, usual: Any) -> Any:
    if get_origin(kind) is UnionType:
        kind = get_args(kind)[0]
    if is_dataclass(kind):
        return _record(kind, key, value, usual)
    if kind == tuple[int, int]:
        narrowest, widest = _FACTOR_BITS
        is_pair = isinstance(value, list) and [type(each) for each in value] == [int, int]
        if is_pair and narrowest <= min(value) and max(value) <= widest:
            return max(value), min(value)
        wanted = f"two whole numbers from {narrowest} to {widest}"
    elif get_origin(kind) is tuple:
        if isinstance(value, list) and len(value) <= _MOST_ENTRIES:
            return tuple(_record(get_args(kind)[0], key, each, {}) for each in value)
        wanted = f"a list of up to {_MOST_ENTRIES} tables"
    elif kind is bool:
        if isinstance(value, bool):
            return value
        wanted = "true or false"
    elif kind is str:
        if isinstance(value, str) and (key != "family" or _FAMILY.fullmatch(value)):
            return value
        wanted = 'Yosys\'s name for it, such as "xc7"' if key == "family" else "text"
    else:
        least, most = _RANGES.get(key, (int(kind is int), _MOST))
        if type(value) in (int, kind) and least <= value <= most:
            return kind(value)
        wanted = f"a {'whole ' * (kind is int)}number from {least} to {most:,}"
    raise DesignError(f"{key} must be {wanted}, not {brief(value)}")


declare(
    "target",
    "The technology",
    NameOrFile(f"{', '.join(target_names())}, or a target file", load_target, target_names),
    "artix7",
    after="bus_cycles",
    redoes=Redoes.NOTHING,
    tunable=False,
)
