"""`hwsw table`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hwsw_explore.cli import options

if TYPE_CHECKING:
    from hwsw_explore.api.load import Table


def source(files: list[Path]) -> "Table":
    from hwsw_explore.api.load import load

    return files[0] if len(files) == 1 else load(*files)


def table(
    files: options.Files,
    columns: Annotated[
        str | None,
        typer.Option(metavar="A,B,..", help="Default: the knobs that vary, and the main figures."),
    ] = None,
    where: options.Where = None,
    format: Annotated[
        str | None,
        typer.Option(metavar="markdown|latex", help="Default: as --out ends, else markdown."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.md|FILE.tex", help="Default: standard output.")
    ] = None,
) -> None:
    """Set results as a Markdown or LaTeX table."""
    from hwsw_explore.api.table import table as set_table

    text = set_table(source(files), columns=columns, where=where, format=format, out=out)
    typer.echo(text if out is None else f"Wrote {out}\n", nl=False)
