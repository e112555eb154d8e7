"""`hwsw search`."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from hwsw_explore.cli import options
from hwsw_explore.cli.findings import print_front, print_summary, watching


def search(
    minimize: Annotated[
        str, typer.Option(metavar="A[,B]", help="A column, or several for their Pareto front.")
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
    store: options.Store = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    time_limit: options.TimeLimit = None,
    simulator: options.Simulator = "auto",
    firmware: options.Firmware = False,
    synthesize: options.Synthesize = False,
    liberty: options.Liberty = None,
) -> None:
    """Find the best designs of a space that is too large to sweep."""
    from hwsw_explore.api.arguments import as_options
    from hwsw_explore.api.exploring import as_plan
    from hwsw_explore.api.search import as_goal, search_space, usual_verify, winners
    from hwsw_explore.explore.space import space_from_arguments

    measuring = as_options(simulator, firmware, synthesize, liberty)
    verify = usual_verify(verify, firmware)
    plan = as_plan(measuring, verify, store, jobs, cluster, None, time_limit)
    goal = as_goal(minimize, where, budget, seed, objectives)
    designs = space_from_arguments(space or [])
    with watching() as progress:
        findings = search_space(designs, plan, goal, out, progress)

    exhaustive, best = designs.size <= budget, winners(findings, goal)
    title = f"Best {'' if exhaustive else 'found '}in {' and '.join(goal.minimize)}"
    sought = [*goal.minimize, *(goal.where.columns if goal.where else ())]
    print_front(findings.table, best, sought, title + (f", where {where}" if where else ""))
    print_summary(findings, out)
    if not exhaustive:
        typer.echo(f"The space has {designs.size:,} points, so a better design may exist")
    needs = f"has {' and '.join(goal.minimize)}" + (f", and meets {where}" if where else "")
    if best.empty:
        typer.echo(f"hwsw: no design that was evaluated {needs}", err=True)
        raise typer.Exit(options.FAILED)
    tried, won = (set(zip(t["curve"], t["target"], strict=True)) for t in (findings.table, best))
    for curve, target in sorted(tried - won):
        typer.echo(f"No design of {curve} on {target} that was evaluated {needs}")
    named = list(dict.fromkeys(knob for grid in designs.grids for knob in grid))
    typer.echo()
    for row in best.astype(object).where(best.notna(), None).to_dict("records"):
        typer.echo(_pairs(row, named))
    if (findings.table["status"] == "error").any():
        raise typer.Exit(options.FAILED)


def _pairs(row: Mapping[Any, Any], knobs: Sequence[str]) -> str:
    """The arguments that make `hwsw run` build this design."""
    values = {knob: row[knob] for knob in knobs if row[knob] is not None}
    return shlex.join(
        f"{knob}={str(value).lower() if isinstance(value, bool) else value}"
        for knob, value in values.items()
    )
