"""`hwsw list`."""

from collections.abc import Callable
from typing import Annotated

import typer

from hwsw_explore.cli.printing import print_table
from hwsw_explore.files.names import known_name
from hwsw_explore.files.spelling import spell


def _curves() -> None:
    from hwsw_explore.algebra.catalog import builtin_curves

    rows = [
        (
            curve.name,
            ", ".join(curve.aliases),
            curve.form.value,
            curve.genus,
            curve.field.bits,
            "standard" if curve.vetted else "research curve, not vetted for security",
        )
        for curve in builtin_curves()
    ]
    print_table(("curve", "also", "form", "genus", "bits", "status"), rows)


def _formulas() -> None:
    from hwsw_explore.algorithms.catalog import builtin_formulas
    from hwsw_explore.algorithms.summary import summarize

    rows = [
        (formulas.name, formulas.genus, str(role), *counts, str(path))
        for formulas in builtin_formulas()
        for role, counts, path in summarize(formulas)
    ]
    print_table(("formulas", "genus", "block", "I", "M", "S", "A", "critical path"), rows)


def _presets() -> None:
    from hwsw_explore.design.presets import presets

    rows = [
        (name, " ".join(f"{knob}={spell(value)}" for knob, value in knobs.items()))
        for name, knobs in presets().items()
    ]
    print_table(("preset", "knobs"), rows)


def _targets() -> None:
    from hwsw_explore.cost.target_file import load_target, target_names

    print_table(
        ("target", "what"), [(name, load_target(name).description) for name in target_names()]
    )


def _knobs() -> None:
    from hwsw_explore.design.design import KNOBS

    for name, knob in KNOBS.items():
        default = f" Default: {knob.usual}." if knob.usual else ""
        typer.secho(name, bold=True)
        typer.echo(f"    {knob.meaning}.\n    Accepted: {knob.values}.{default}")


def _tools() -> None:
    from hwsw_explore.host.cpus.registry import CPUS
    from hwsw_explore.tools import TOOLS

    for_firmware = dict.fromkeys(tool for cpu in CPUS.values() for tool in cpu.needs)
    rows = [
        (tool.name, tool.purpose, tool.find() or f"missing. Install it with: {tool.install}")
        for tool in (*TOOLS, *for_firmware)
    ]
    print_table(("tool", "purpose", "found"), rows)


_LISTS: dict[str, Callable[[], None]] = {
    "curves": _curves,
    "formulas": _formulas,
    "presets": _presets,
    "targets": _targets,
    "knobs": _knobs,
    "tools": _tools,
}


def listing(what: Annotated[str, typer.Argument(metavar="|".join(_LISTS))]) -> None:
    """List what is built in."""
    _LISTS[known_name("list", what, _LISTS)]()
