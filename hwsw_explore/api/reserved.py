"""The names that a plug-in's parameter cannot have, since a column or an option has them."""

from collections.abc import Iterable
from dataclasses import fields

from hwsw_explore.api.options import ExploreOptions
from hwsw_explore.design.design import Design
from hwsw_explore.design.space import ALTERNATIVES
from hwsw_explore.evaluation.result import COLUMNS, PLUGIN_PARAMETERS, Result
from hwsw_explore.files.names import match_name
from hwsw_explore.plugins.plugin import Plugin

#: The arguments of the functions that take knobs as keywords.
_ARGUMENTS = (
    *("space", "point", "vcd", "out", "name", "objectives", "verify", "minimize", "where"),
    *("budget", "seed", "traces", "digest", "nonce", "signature"),
    *(each.name for each in fields(ExploreOptions)),
)
_TAKEN = {
    "a column": (*COLUMNS, PLUGIN_PARAMETERS),
    "an option": _ARGUMENTS,
    "a part of a design or a result": (
        *(each.name for each in fields(Result)),
        *(name for name in dir(Design) if not name.startswith("_")),
        *("row", "divides", "dsp", ALTERNATIVES),
    ),
}


def check_parameter_names(plugins: Iterable[Plugin]) -> None:
    """Raise `PluginError` for a parameter whose name means something else already."""
    for plugin in plugins:
        for name in plugin.parameters:
            for what, names in _TAKEN.items():
                if taken := match_name(name, names):
                    raise plugin.fault(
                        name, f"the field {name} clashes with {what}, {taken}. Rename it"
                    )
