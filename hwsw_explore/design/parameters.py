"""The plug-ins that knobs name, and the parameters that those add to the knobs."""

from collections.abc import Iterable, Mapping
from typing import Any

from hwsw_explore.files.names import match_name
from hwsw_explore.knobs import Knob, NameOrPlugin, declared
from hwsw_explore.plugins.plugin import Plugin, load_plugin


def is_plugin(knob: str, value: object) -> bool:
    """Whether a knob's checked value stands for a user's class. This runs nothing."""
    values = declared()[knob].values if knob in declared() else None
    if not isinstance(values, NameOrPlugin):
        return False
    return isinstance(value, Plugin | type) or (
        isinstance(value, str) and value not in values.names
    )


def plugins_among(pairs: Iterable[tuple[str, Any]]) -> list[Plugin]:
    """The plug-ins that these knobs and values name, loaded."""
    return [
        value if isinstance(value, Plugin) else load_plugin(knob, value)
        for knob, value in pairs
        if is_plugin(knob, value)
    ]


def parameters_in(plugins: Iterable[Plugin]) -> Mapping[str, list[Knob]]:
    """Each parameter's declarations. Plug-ins that have one of the same name share that knob."""
    found: dict[str, list[Knob]] = {}
    for plugin in plugins:
        for name, knob in plugin.parameters.items():
            other = found.get(match_name(name, found) or name, [knob])[0]
            if (other.name, other.values.kind) != (name, knob.values.kind):
                raise plugin.fault(
                    name,
                    f"the field {name} is spelt or typed unlike {other.name}, which is"
                    f" {other.meaning[0].lower()}{other.meaning[1:]}. Rename one",
                )
            found.setdefault(name, []).append(knob)
    return found
