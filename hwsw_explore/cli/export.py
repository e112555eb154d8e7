"""`hwsw export`."""

from pathlib import Path

import typer

from hwsw_explore.cli import options
from hwsw_explore.cli.arguments import read_space


def export(
    design: options.DesignArguments = None,
    scalar: options.Scalar = None,
    point: options.Point = None,
    out: options.Out = Path("out"),
) -> None:
    """Check one design, and write its Verilog, testbench, register map and C."""
    from hwsw_explore.api.export import export as write_files
    from hwsw_explore.exporter.files import TESTBENCH

    paths = write_files(read_space(design, scalar is not None), out, scalar=scalar, point=point)
    typer.echo(f"Wrote {', '.join(path.name for path in paths)} to {out}")
    if scalar is not None and out / TESTBENCH in paths:
        typer.echo(f"Your scalar is in {TESTBENCH} in the clear, and in no other file")
