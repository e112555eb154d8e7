"""`hx.search`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any
from warnings import warn

import pandas as pd

from hwsw_explore.api.arguments import Source, as_space
from hwsw_explore.api.exploring import as_plan, run_and_write
from hwsw_explore.api.options import ExploreOptions, with_options
from hwsw_explore.design.space import Space
from hwsw_explore.errors import HwswWarning
from hwsw_explore.results.condition import parse_condition
from hwsw_explore.results.expression import names_of, parse_objectives
from hwsw_explore.results.parameters import empty_table
from hwsw_explore.results.table import best_first
from hwsw_explore.searches.near_miss import why_no_winner, won_without_hardware
from hwsw_explore.searches.search import BUDGET, Goal, run_search
from hwsw_explore.sweeps.evaluator import ALL, FRONT, Plan, Progress
from hwsw_explore.sweeps.sweep import Findings


@with_options(ExploreOptions)
def search(
    options: ExploreOptions,
    /,
    space: Source = None,
    *,
    minimize: str | Sequence[str],
    where: str | None = None,
    budget: int = BUDGET,
    seed: int = 0,
    objectives: str | Sequence[str] | None = None,
    verify: str | None = None,
    out: str | Path | None = None,
    **knobs: Any,
) -> pd.DataFrame:
    """Find the best designs of a space without evaluating all of it.

    Args:
        space: As for `sweep`, and so are the keywords.
        minimize: A column or an expression such as "area*time_us", or several for their Pareto
            front.
        where: A condition that a winner must meet, such as "area <= 10000 and power_uw < 15".
        budget: The most designs to evaluate. A space within it is enumerated. In a larger one,
            a better design than those returned may exist.
        seed: The same seed gives the same answer.
        objectives: As for `sweep`. Without them, the `pareto` column marks the winners.
        verify: The default, "front", simulates the winners. With `firmware` it is "all".
        out: As for `sweep`. Its results.csv has every design that was evaluated.

    Returns:
        The winners of each curve, target and operation: the best row, or the front. There are no
        rows if no design that was evaluated meets the condition, and a warning then names the
        nearest miss.

    Raises:
        DesignError: As for `sweep`, and if the knobs alone show that no design can win.

    Examples:
        >>> import hwsw_explore as hx
        >>> best = hx.search(curve="sect113r1", digit=[1, 8, 32], minimize="cycles", jobs=1)
        >>> best["digit"].tolist()
        [32]
    """
    plan = as_plan(options, usual_verify(verify, options.firmware))
    designs = as_space(space, knobs, search)
    goal = as_goal(designs, minimize, where, budget, seed, objectives)
    findings = search_space(designs, plan, goal, out, options.progress)
    best = winners(findings, goal)
    if best.empty:
        warn(why_no_winner(findings.table, goal, designs), HwswWarning, stacklevel=3)
    if caution := won_without_hardware(best, goal):
        warn(caution, HwswWarning, stacklevel=3)
    return best


def usual_verify(verify: str | None, firmware: bool) -> str:
    return verify if verify is not None else ALL if firmware else FRONT


def as_goal(
    space: Space,
    minimize: str | Sequence[str],
    where: str | None,
    budget: int,
    seed: int,
    objectives: str | Sequence[str] | None,
) -> Goal:
    own = empty_table(space)
    condition = None if where is None else parse_condition(where, own)
    front = None if objectives is None else parse_objectives(objectives, own)
    return Goal(parse_objectives(minimize, own), condition, budget, seed, front)


def search_space(
    space: Space, plan: Plan, goal: Goal, out: str | Path | None, progress: Progress | None
) -> Findings:
    settings = {
        "minimize": names_of(goal.minimize),
        "objectives": names_of(goal.objectives or goal.minimize),
        "where": goal.where and goal.where.text,
        "budget": int(goal.budget),
        "seed": int(goal.seed),
    }
    return run_and_write(partial(run_search, goal=goal), space, plan, settings, out, progress)


def winners(findings: Findings, goal: Goal) -> pd.DataFrame:
    return best_first(findings.table[goal.winners(findings.table)], goal.minimize)
