"""`hwsw run`."""

import json
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hwsw_explore.api.options import MeasureOptions
from hwsw_explore.cli import options
from hwsw_explore.cli.arguments import read_space
from hwsw_explore.cli.printing import print_table
from hwsw_explore.cli.progress import showing_steps
from hwsw_explore.files.spelling import spell

if TYPE_CHECKING:
    from hwsw_explore.evaluation.result import Result


@options.shared(MeasureOptions)
def run(
    given: MeasureOptions,
    /,
    design: options.DesignArguments = None,
    scalar: options.Scalar = None,
    point: options.Point = None,
    digest: options.Digest = None,
    nonce: options.Nonce = None,
    signature: options.Signature = None,
    vcd: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a waveform.")] = None,
    as_json: options.Json = False,
) -> None:
    """Simulate one design, check its answer, and print its figures."""
    from hwsw_explore.api.evaluate import evaluate
    from hwsw_explore.evaluation.result import in_hex

    space = read_space(design, scalar is not None)
    with showing_steps() if given.route else nullcontext():
        result = evaluate(
            space,
            scalar=scalar,
            point=point,
            digest=digest,
            nonce=nonce,
            signature=signature,
            vcd=vcd,
            **vars(given),
        )
    if as_json:
        answer = dict(zip(("scalar", "result"), in_hex(result), strict=True)) | {
            "accepted": result.accepted,
            "raw": _hex(result.raw),
            "not_built": result.not_built,
        }
        typer.echo(
            json.dumps(result.row() | answer | {"critical_path": result.critical_path}, indent=2)
        )
    else:
        _print_result(result)
    if result.reason:
        typer.echo(f"hwsw: {result.reason}", err=True)
        raise typer.Exit(options.FAILED)


def _hex(values: Sequence[int] | None) -> list[str] | None:
    return None if values is None else [f"{value:x}" for value in values]


def _print_result(result: "Result") -> None:
    from hwsw_explore.evaluation.result import MEASURES, PLUGIN_PARAMETERS, in_hex

    row, others = result.row(), {*MEASURES, PLUGIN_PARAMETERS}
    knobs = {name: value for name, value in row.items() if name not in others and value is not None}
    typer.echo(" ".join(f"{name}={spell(value)}" for name, value in knobs.items()))
    if result.breakdown:
        typer.echo()
        heads = ("component", "group", "area", "luts", "ffs", *["dsps"] * bool(result.dsps))
        print_table(heads, [line[: len(heads)] for line in result.breakdown])
    figures = {name: getattr(result, name) for name in (*MEASURES, "critical_path")}
    figures["not_built"] = ", ".join(result.not_built) or None
    figures["scalar"], answer = in_hex(result)
    figures["accepted"] = result.accepted
    figures["raw"] = result.raw and ",".join(_hex(result.raw) or ())
    if answer or (result.verified and result.accepted is None):
        figures["result"] = ",".join(answer or ["identity"])
    typer.echo()
    print_table(("figure", "value"), [(k, spell(v)) for k, v in figures.items() if v is not None])
