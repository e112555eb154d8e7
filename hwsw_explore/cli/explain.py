"""`hwsw explain`."""

import json
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hwsw_explore.cli import options
from hwsw_explore.cli.arguments import read_space
from hwsw_explore.files.names import match_name

if TYPE_CHECKING:
    from hwsw_explore.evaluation.result import Result
    from hwsw_explore.explanations.explanation import Change, Explanation

_FIGURES = ("area", "time_us", "cycles", "fmax_mhz")


def explain(
    design: options.DesignArguments = None,
    minimize: Annotated[
        str | None,
        typer.Option(
            metavar="OBJECTIVE",
            help="A column or an expression. Default: area*time_us, or time_us without hardware.",
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Say where one design's cycles, area and clock go, and which changes help most."""
    from hwsw_explore.api.explain import explain as explain_design

    found = explain_design(read_space(design), minimize=minimize)
    if as_json:
        typer.echo(json.dumps(_as_json(found, design or []), indent=2))
        return
    typer.echo(found)
    if found.changes:
        typer.echo(f"\nhwsw run {_with_knobs(design or [], found.changes[0])}")


def _with_knobs(arguments: Sequence[str], change: "Change") -> str:
    """The arguments after a change, without the knobs that it replaces or leaves idle."""
    pairs = change.knobs.split()
    idle = [name for name, value in change.result.row().items() if value is None]
    gone = [*(pair.partition("=")[0] for pair in pairs), *idle]
    kept = (
        each for each in arguments if "=" not in each or not match_name(each.split("=")[0], gone)
    )
    return shlex.join([*kept, *pairs])


def _as_json(found: "Explanation", arguments: Sequence[str]) -> dict[str, Any]:
    own = found.result
    changes = [
        {
            "knobs": each.knobs,
            "objective": each.objective,
            "gain": each.gain,
            **_figures(each.result),
            "arguments": _with_knobs(arguments, each),
        }
        for each in found.changes
    ]
    return {
        "minimize": found.minimize,
        "objective": found.objective,
        **_figures(own),
        "bottleneck": own.bottleneck,
        "critical_path": own.critical_path,
        "cycle_shares": [share._asdict() for share in own.cycle_shares],
        "breakdown": [line._asdict() for line in own.breakdown],
        "evaluated": found.evaluated,
        "changes": changes,
    }


def _figures(result: "Result") -> dict[str, Any]:
    return {name: getattr(result, name) for name in _FIGURES}
