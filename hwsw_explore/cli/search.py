"""`hwsw search`."""

from pathlib import Path
from typing import Annotated

import typer

from hwsw_explore.api.options import ExploreOptions
from hwsw_explore.cli import options
from hwsw_explore.cli.arguments import read_space
from hwsw_explore.cli.findings import print_front, print_summary
from hwsw_explore.cli.progress import watching


@options.shared(ExploreOptions)
def search(
    given: ExploreOptions,
    /,
    minimize: Annotated[
        str,
        typer.Option(
            metavar="A[,B]",
            help="A column or an expression such as 'area*time_us', or several for their front.",
        ),
    ],
    space: options.SpaceArguments = None,
    where: Annotated[
        str | None, typer.Option(metavar="CONDITION", help="Such as 'area <= 10000'.")
    ] = None,
    budget: Annotated[int, typer.Option(metavar="N", help="The most designs to evaluate.")] = 1000,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed, the same answer.")] = 0,
    out: options.Out = Path("out"),
    objectives: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="For the pareto column. Default: it marks the winners."),
    ] = None,
    verify: Annotated[
        str | None,
        typer.Option(
            metavar="all|front|none", help="Which designs are simulated. Default: the winners."
        ),
    ] = None,
) -> None:
    """Find the best designs of a space that is too large to sweep."""
    from hwsw_explore.api.exploring import as_plan
    from hwsw_explore.api.search import as_goal, search_space, usual_verify, winners
    from hwsw_explore.results.expression import names_of
    from hwsw_explore.results.table import FRONT_KEYS
    from hwsw_explore.searches.near_miss import (
        as_pairs,
        as_rows,
        why_no_winner,
        won_without_hardware,
    )

    plan = as_plan(given, usual_verify(verify, given.firmware))
    designs = read_space(space)
    goal = as_goal(designs, minimize, where, budget, seed, objectives)
    with watching(given.route) as progress:
        findings = search_space(designs, plan, goal, out, progress)

    exhaustive, best = designs.size <= budget, winners(findings, goal)
    names = names_of(goal.minimize)
    title = f"Best {'' if exhaustive else 'found '}in {' and '.join(names)}"
    sought = [*names, *(goal.where.columns if goal.where else ())]
    print_front(findings.table, best, sought, title + (f", where {where}" if where else ""))
    print_summary(findings, out)
    if not exhaustive:
        typer.echo(f"The space has {designs.size:,} points, so a better design may exist")
    table = findings.table
    if best.empty:
        typer.echo(f"hwsw: {why_no_winner(table, goal, designs)}", err=True)
        raise typer.Exit(options.FAILED)
    if caution := won_without_hardware(best, goal):
        typer.echo(f"hwsw: note: {caution}", err=True)
    won = set(best[FRONT_KEYS].itertuples(index=False, name=None))
    for (curve, target, operation), rivals in table.groupby(FRONT_KEYS):
        if (curve, target, operation) not in won:
            job = f" of {curve} on {target}" + f" for {operation}" * (operation != "kp")
            why = why_no_winner(rivals, goal, designs, job)
            typer.echo(why[0].upper() + why[1:])
    typer.echo()
    for row in as_rows(best):
        typer.echo(as_pairs(row, designs))
    if (table["status"] == "error").any():
        raise typer.Exit(options.FAILED)
