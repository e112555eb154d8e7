"""Making a design independent of the user's files, and writing its design file."""

import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hwsw_explore.algebra.catalog import builtin_name, load_curve
from hwsw_explore.algebra.curve_file import curve_to_toml
from hwsw_explore.algorithms.catalog import is_builtin, load_formulas
from hwsw_explore.algorithms.formula_file import parse_formulas
from hwsw_explore.algorithms.formula_text import formulas_to_text
from hwsw_explore.algorithms.methods import method_class
from hwsw_explore.cost.target_file import target_names
from hwsw_explore.design.design import PLUGIN_KNOBS, shown
from hwsw_explore.design.resolve import Resolved, chosen_knobs
from hwsw_explore.errors import DesignError
from hwsw_explore.files.mark import marked, unmarked
from hwsw_explore.files.text import read_text
from hwsw_explore.host.profile import builtin_profile_name
from hwsw_explore.plugins.definitions import as_file
from hwsw_explore.plugins.plugin import Plugin, from_source
from hwsw_explore.plugins.source import SourceCode

DESIGN, CURVE, FORMULAS, PROFILE = "design.toml", "curve.toml", "formulas.txt", "host.toml"
TARGET = "target.toml"
COPIES = (CURVE, FORMULAS, PROFILE, TARGET, *(f"{knob}.py" for knob in PLUGIN_KNOBS))


class PortableDesign(NamedTuple):
    """A design that names its `copies` where the user's named files or Python objects."""

    resolved: Resolved
    copies: dict[str, str]


def make_portable(resolved: Resolved) -> PortableDesign:
    """Copy the design's files that are not built in, and point the design at the copies.

    Names and line numbers reach the exported text, so they must be those of the copies.
    """
    curve, formulas, profile = resolved.curve, resolved.formulas, resolved.profile
    assert formulas is not None
    copies = {}
    if not builtin_name(curve.name) or curve != load_curve(curve.name):
        if method_class(dict(resolved.design)).fixed_base:  # the copy must say which point that is
            curve = replace(curve, free_base=False)
        copies[CURVE] = curve_to_toml(curve)
        curve = replace(curve, name=CURVE)
    if not is_builtin(formulas):
        copies[FORMULAS] = formulas_to_text(formulas)
        text = marked(copies[FORMULAS], ".txt").decode()
        formulas = parse_formulas(text, FORMULAS, load_formulas)
    if not builtin_profile_name(profile.name):
        copies[PROFILE] = _copy(profile.name)
        profile = replace(profile, name=PROFILE)
    if (target := resolved.target).name not in target_names():
        copies[TARGET] = _copy(target.name)
        target = replace(target, name=TARGET)
    names: dict[str, object] = {
        "curve": curve.name,
        "formulas": formulas.name,
        "host": profile.name,
        "target": target.name,
    }
    for knob, plugin in resolved.design:
        if isinstance(plugin, Plugin):
            names[knob] = _copied_plugin(plugin, copies)
    design = resolved.design.model_copy(update=names)
    return PortableDesign(Resolved(design, curve, formulas, profile, target), copies)


def _copied_plugin(plugin: Plugin, copies: dict[str, str]) -> Plugin:
    """Add a plug-in's files to `copies`, the first under its knob's name, and load those."""
    code = plugin.code
    files = code.files if isinstance(code, SourceCode) else [("", as_file(plugin.cls, code.lines))]
    own = {}
    for number, (path, text) in enumerate(files):
        name = Path(path).name if number else f"{plugin.knob}.py"
        own[name] = unmarked(text.encode(), ".py").decode().removesuffix("\n") + "\n"
        if copies.setdefault(name, own[name]) != own[name]:
            raise DesignError(f"the design's plug-ins need two files called {name}. Rename one")
    return from_source(plugin.knob, SourceCode(plugin.class_name, tuple(own.items())))


def _copy(path: str) -> str:
    return unmarked(read_text(Path(path)).encode(), ".toml").decode()


def design_toml(resolved: Resolved, options: str) -> str:
    """The text of `design.toml`, with every default spelt out.

    A default that depends on the curve or the host is a comment, so that it goes on following them.
    """
    knobs = resolved.design.knobs()
    chosen = chosen_knobs(knobs, resolved.curve, resolved.profile)
    lines = ["# To generate this folder again:", f"#   hwsw export {DESIGN}{options} --out FOLDER"]
    for name, value in knobs.items():
        line = f"{name} = {json.dumps(shown(value))}"
        lines.append(line if name in chosen else f"# {line}, by default")
    return "\n".join(lines) + "\n"
