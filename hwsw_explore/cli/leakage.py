"""`hwsw leakage`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hwsw_explore.api.options import LEAKAGE_PLOT, TRACES
from hwsw_explore.cli import options
from hwsw_explore.cli.arguments import read_space

if TYPE_CHECKING:
    from hwsw_explore.sidechannel.leakage import Leakage

_FIGURES = (
    *("leaks", "max_t", "threshold", "control_t", "control_passed", "verdict"),
    *("traces", "checked", "constant_time", "shortest", "longest"),
)


def leakage(
    design: options.DesignArguments = None,
    traces: Annotated[
        int, typer.Option(metavar="N", help="The runs: half with one key, half with random ones.")
    ] = TRACES,
    as_json: options.Json = False,
    out: options.Out = Path("out"),
) -> None:
    """Test whether one design's toggles depend on its key, and plot where."""
    from hwsw_explore.api.leakage import leakage as test_design

    found = test_design(read_space(design), traces=traces, out=out)
    if as_json:
        typer.echo(json.dumps(_as_json(found), indent=2, allow_nan=False))
    else:
        typer.echo(f"{found}\n\nWrote {out / LEAKAGE_PLOT}")
    if not found.control_passed:
        typer.echo(f"hwsw: {found.verdict}", err=True)
        raise typer.Exit(options.FAILED)


def _as_json(found: "Leakage") -> dict[str, Any]:
    phases = {
        name: phase._asdict() | {"components": [each._asdict() for each in phase.components]}
        for name, phase in found.phases.items()
    }
    figures = {name: getattr(found, name) for name in _FIGURES}
    return figures | {"components": [each._asdict() for each in found.components], "phases": phases}
