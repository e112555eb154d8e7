"""`hwsw plot`."""

from pathlib import Path
from typing import Annotated

import typer

from hwsw_explore.cli import options
from hwsw_explore.cli.table import source

_Words = Annotated[
    str | None, typer.Option(metavar="TEXT", help="Your own, with $mathematics$. Empty for none.")
]


def plot(
    files: options.Files,
    out: Annotated[
        Path,
        typer.Option(
            metavar="FILE",
            help="A .png, .svg or .pdf file, or .html for an interactive Pareto plot.",
        ),
    ],
    x: Annotated[str | None, typer.Option(metavar="COLUMN", help="Default: area.")] = None,
    y: Annotated[str | None, typer.Option(metavar="COLUMN", help="Default: time_us.")] = None,
    by: Annotated[
        str | None, typer.Option(metavar="A,B,..", help="The columns that make the groups.")
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option(
            metavar="pareto|lines|heatmap|time",
            help="Default: lines if --x is a knob, else pareto."
            " For a reproduction.csv: errors, or scatter.",
        ),
    ] = None,
    where: options.Where = None,
    published: Annotated[
        bool, typer.Option("--published", help="Add the published designs that compare.")
    ] = False,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="The page in inches, such as 3.4x2.6.")
    ] = None,
    title: _Words = None,
    xlabel: _Words = None,
    ylabel: _Words = None,
) -> None:
    """Plot results, or a reproduction."""
    from hwsw_explore.api.plot import plot as draw

    draw(
        source(files),
        x,
        y,
        by,
        kind=kind,
        where=where,
        published=published,
        size=size,
        title=title,
        xlabel=xlabel,
        ylabel=ylabel,
        out=out,
    )
    typer.echo(f"Wrote {out}")
