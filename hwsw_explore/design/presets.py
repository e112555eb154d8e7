"""Published designs as settings of the knobs."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from hwsw_explore.files.text import DATA
from hwsw_explore.files.toml import read_toml
from hwsw_explore.knobs import Knobs, OneOf, Redoes, declare

_FALLBACK = "fallback"


@cache
def presets() -> Mapping[str, Knobs]:
    """The knobs of each preset."""
    return {
        name: {knob: value for knob, value in table.items() if knob != _FALLBACK}
        for name, table in _tables().items()
    }


def preset_knobs(own: Knobs) -> Knobs:
    """The knobs that a design with these of its own starts from: its preset's, if it names one."""
    if "preset" not in own:
        return {}
    knobs, fallback = presets()[own["preset"]], _tables()[own["preset"]].get(_FALLBACK)
    if fallback and any(
        name in own and own[name] not in values for name, values in fallback["unless"].items()
    ):
        return {**knobs, **fallback["knobs"]}
    return knobs


@cache
def _tables() -> Mapping[str, Mapping[str, Any]]:
    """Each preset's table.

    A paper's file has a table for each design. Keys outside the tables hold for all of them, and
    `like` starts from an earlier design of the file. A design's `fallback` has `knobs` that replace
    its own, `unless` the user keeps to the listed values.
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
    tunable=False,
)
