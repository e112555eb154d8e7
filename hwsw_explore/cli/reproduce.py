"""`hwsw reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from hwsw_explore.cli import options
from hwsw_explore.cli.printing import print_table

Papers = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[PAPER]...",
        help="pontow2004, fan2011, wollinger2004, jiang2008, batina2006. Default: all.",
    ),
]
Firmware = Annotated[
    bool, typer.Option("--firmware", help="Run Batina's designs as compiled C on simulated CPUs.")
]


def reproduce(
    papers: Papers = None, out: options.Out = Path("out"), firmware: Firmware = False
) -> None:
    """Rebuild the papers' tables, each figure beside the published one."""
    from hwsw_explore.api.reproduce import reproduce_papers
    from hwsw_explore.papers.checks import checks
    from hwsw_explore.papers.files import TABLE

    for done in reproduce_papers(papers or [], firmware, out):
        typer.secho(f"{done.paper.title}\n", bold=True)
        print_table(
            ("figures", "wanted", "found", "verdict", "calibrated"),
            (
                (*check[:3], "met" if check.met else "MISSED", check.calibrated)
                for check in checks(done)
            ),
        )
        for finding in done.paper.findings(done.bench):
            typer.echo(f"{'Holds' if finding.holds else 'DOES NOT HOLD'}: {finding.claim}.")
        typer.echo()
    typer.echo(f"Wrote {TABLE}, and each paper's page and plots, to {out}")
