"""`hwsw sweep`."""

from pathlib import Path
from typing import Annotated

import typer

from hwsw_explore.api.options import ExploreOptions
from hwsw_explore.cli import options
from hwsw_explore.cli.arguments import read_space
from hwsw_explore.cli.findings import print_front, print_summary
from hwsw_explore.cli.progress import watching


@options.shared(ExploreOptions)
def sweep(
    given: ExploreOptions,
    /,
    space: options.SpaceArguments = None,
    out: options.Out = Path("out"),
    objectives: Annotated[
        str, typer.Option(metavar="A,B", help="The columns that the Pareto front minimises.")
    ] = "area,time_us",
    verify: Annotated[
        str, typer.Option(metavar="all|front|none", help="Which designs are simulated.")
    ] = "all",
) -> None:
    """Evaluate every design of a space, and print its Pareto front."""
    from hwsw_explore.api.exploring import as_plan
    from hwsw_explore.api.sweep import sweep_space
    from hwsw_explore.results.expression import names_of, parse_objectives
    from hwsw_explore.results.table import best_first

    plan = as_plan(given, verify)
    with watching(given.route) as progress:
        findings = sweep_space(read_space(space), plan, objectives, out, progress)
    sought, table = parse_objectives(objectives), findings.table
    names, front = names_of(sought), best_first(table[table["pareto"]], sought)
    print_front(table, front, names, f"Pareto front in {' and '.join(names)}")
    print_summary(findings, out)
    statuses = set(table["status"])
    if "error" in statuses or "ok" not in statuses:
        raise typer.Exit(options.FAILED)
