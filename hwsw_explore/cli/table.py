"""`hwsw table`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hwsw_explore.cli import options
from hwsw_explore.errors import DesignError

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
    heading: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=TEXT", help="A heading of your own. It may be repeated."),
    ] = None,
    latex_heading: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=LATEX", help="The same, and not escaped."),
    ] = None,
    precision: Annotated[
        str | None,
        typer.Option(
            metavar="[COLUMN=]N[s],..",
            help="Decimals, or with s significant digits: 2,area=3s. A bare one is for fractions.",
        ),
    ] = None,
    booktabs: Annotated[
        bool, typer.Option("--booktabs", help="Draw the rules with LaTeX's package booktabs.")
    ] = False,
    caption: Annotated[
        str | None, typer.Option(metavar="TEXT", help="In LaTeX it makes the table a float.")
    ] = None,
    latex_caption: Annotated[
        str | None, typer.Option(metavar="LATEX", help="The same, and not escaped.")
    ] = None,
    label: Annotated[
        str | None, typer.Option(metavar="NAME", help="For LaTeX's references: tab:designs.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="markdown|latex",
            help="Default: as --out ends, else latex with --booktabs or --label, else markdown.",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.md|FILE.tex", help="Default: standard output.")
    ] = None,
) -> None:
    """Set results as a Markdown or LaTeX table."""
    from hwsw_explore.api.table import table as set_table
    from hwsw_explore.files.markup import Latex

    if caption is not None and latex_caption is not None:
        raise DesignError("give --caption or --latex-caption, not both")
    text = set_table(
        source(files),
        columns=columns,
        where=where,
        headings=_headings({str: heading or [], Latex: latex_heading or []}),
        precision=precision,
        booktabs=booktabs,
        caption=caption if latex_caption is None else Latex(latex_caption),
        label=label,
        format=format,
        out=out,
    )
    typer.echo(text if out is None else f"Wrote {out}\n", nl=False)


def _headings(arguments: dict[type[str], list[str]]) -> dict[str, str]:
    """The heading of each column, from COLUMN=TEXT arguments for each kind of text."""
    headings: dict[str, str] = {}
    for kind, pairs in arguments.items():
        for column, equals, text in (pair.partition("=") for pair in pairs):
            if not equals:
                raise DesignError(f"a heading is COLUMN=TEXT, such as digit=D, not {column[:40]!r}")
            if column in headings:
                raise DesignError(f"headings: {column} is given twice")
            headings[column] = kind(text)
    return headings
