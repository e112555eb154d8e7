"""`hwsw plot`."""

from pathlib import Path
from typing import Annotated

import typer

from hwsw_explore.cli import options
from hwsw_explore.cli.table import source


def plot(
    files: options.Files,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .png, .svg or .pdf file.")],
    x: Annotated[str | None, typer.Option(metavar="COLUMN", help="Default: area.")] = None,
    y: Annotated[str | None, typer.Option(metavar="COLUMN", help="Default: time_us.")] = None,
    by: Annotated[str | None, typer.Option(metavar="COLUMN", help="What the colours show.")] = None,
    kind: Annotated[
        str | None,
        typer.Option(
            metavar="pareto|lines|heatmap|time",
            help="Default: lines if --x is a knob, else pareto.",
        ),
    ] = None,
    where: options.Where = None,
    published: Annotated[
        bool, typer.Option("--published", help="Add the published designs that compare.")
    ] = False,
) -> None:
    """Plot results."""
    from hwsw_explore.api.plot import plot as draw

    draw(source(files), x, y, by, kind=kind, where=where, published=published, out=out)
    typer.echo(f"Wrote {out}")
