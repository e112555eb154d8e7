"""`hwsw export`."""

from pathlib import Path

import typer

from hwsw_explore.api.options import EXPORT_NAME
from hwsw_explore.cli import options
from hwsw_explore.cli.arguments import read_space


def export(
    design: options.DesignArguments = None,
    name: options.Name = EXPORT_NAME,
    scalar: options.Scalar = None,
    point: options.Point = None,
    digest: options.Digest = None,
    nonce: options.Nonce = None,
    signature: options.Signature = None,
    out: options.Out = Path("out"),
) -> None:
    """Check one design, and write its Verilog, testbench, register map, C and datasheet."""
    from hwsw_explore.api.export import export as write_files
    from hwsw_explore.exporter.naming import DATASHEET, TESTBENCH

    space = read_space(design, scalar is not None)
    paths = write_files(
        space,
        out,
        name=name,
        scalar=scalar,
        point=point,
        digest=digest,
        nonce=nonce,
        signature=signature,
    )
    typer.echo(f"Wrote {len(paths)} files to {out}. Start with {out / DATASHEET}, which lists them")
    for secret, value in (("scalar", scalar), ("nonce", nonce)):
        if value is not None and out / TESTBENCH in paths:
            typer.echo(f"Your {secret} is in {TESTBENCH} in the clear, and in no other file")
