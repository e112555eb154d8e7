"""`hwsw export`."""

from pathlib import Path

import typer

from hwsw_explore.cli import options


def export(
    design: options.DesignArguments = None,
    scalar: options.Scalar = None,
    point: options.Point = None,
    out: options.Out = Path("out"),
) -> None:
    """Check one design, and write its Verilog, testbench, register map and C."""
    from hwsw_explore.api.export import export as write_files
    from hwsw_explore.explore.space import space_from_arguments
    from hwsw_explore.exporter.files import TESTBENCH

    paths = write_files(space_from_arguments(design or []), out, scalar=scalar, point=point)
    typer.echo(f"Wrote {', '.join(path.name for path in paths)} to {out}")
    if scalar is not None and out / TESTBENCH in paths:
        typer.echo(f"Your scalar is in {TESTBENCH} in the clear, and in no other file")
