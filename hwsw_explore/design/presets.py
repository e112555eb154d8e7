"""Published designs as settings of the knobs."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from hwsw_explore.files.text import DATA
from hwsw_explore.files.toml import read_toml
from hwsw_explore.knobs import OneOf, Redoes, declare


@cache
def presets() -> Mapping[str, Mapping[str, Any]]:
    """The knobs of each preset.

    A paper's file has a table for each design. Keys outside the tables hold for all of them, and
    `like` starts from an earlier design of the file.
    """
    found: dict[str, dict[str, Any]] = {}
    for path in sorted((DATA / "presets").glob("*.toml")):
        content = read_toml(path)
        shared = {key: value for key, value in content.items() if not isinstance(value, dict)}
        for name, knobs in content.items():
            if name not in shared:
                start = found[f"{path.stem}/{knobs.pop('like')}"] if "like" in knobs else shared
                found[f"{path.stem}/{name}"] = start | knobs
    return found


declare(
    "preset",
    "A published design to start from",
    OneOf(presets(), "PAPER/DESIGN"),
    default_text="none",
    redoes=Redoes.PROGRAM,
    optional=True,
)
