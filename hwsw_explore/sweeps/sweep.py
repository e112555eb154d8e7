"""Evaluating every design of a space."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import pandas as pd

from hwsw_explore.design.space import Space
from hwsw_explore.errors import DesignError
from hwsw_explore.evaluation.result import PARETO
from hwsw_explore.results.expression import Expression
from hwsw_explore.results.table import as_table, on_front, with_front
from hwsw_explore.sweeps.evaluator import ALL, FRONT, Evaluator, Plan, Progress, open_evaluator
from hwsw_explore.sweeps.points import Points

MAX_POINTS = 1_000_000


@dataclass(frozen=True)
class Findings:
    """The outcome of a sweep or a search.

    Attributes:
        table: One row for each distinct design, in the space's order.
        code, tools: The versions of the package's code and of the outside tools.
        computed, reused: The numbers of points that workers evaluated, and that the store held.
    """

    table: pd.DataFrame
    code: str
    tools: Mapping[str, str]
    computed: int
    reused: int


def run_sweep(
    space: Space, plan: Plan, progress: Progress | None, objectives: Sequence[Expression]
) -> Findings:
    """Evaluate every design of the space, and mark the Pareto front in the objectives."""
    if space.size > MAX_POINTS:
        raise DesignError(
            f"the space has {space.size:,} points, and a sweep takes up to {MAX_POINTS:,}."
            " Use search for it"
        )
    with open_evaluator(Points(space), plan, progress) as evaluator:
        evaluate_all(evaluator, plan)
        findings = conclude(evaluator, plan, lambda table: on_front(table, objectives))
    return replace(findings, table=with_front(findings.table, objectives))


def evaluate_all(evaluator: Evaluator, plan: Plan) -> None:
    """Evaluate the pilot points, and then all others."""
    points = evaluator.points
    pilots = {point.place: point for point in points.pilots()}
    others = (point for point in points if point.place not in pilots)
    evaluator.expect(points.size)
    evaluator.evaluate(chain(pilots.values(), others), simulate=plan.verify == ALL)


def conclude(
    evaluator: Evaluator, plan: Plan, best: Callable[[pd.DataFrame], "pd.Series[bool]"]
) -> Findings:
    """Build the table and mark its `best` rows. With verify=front, simulate those.

    A row that fails becomes an error, and the rows that replace it are simulated in turn.
    """
    while True:
        entries = evaluator.entries()
        table = as_table(entry.row for entry in entries)
        table[PARETO] = best(table)
        marked = (entries[index] for index in table.index[table[PARETO]])
        untested = [entry.place for entry in marked if not entry.simulated]
        if plan.verify != FRONT or not untested:
            context = evaluator.context
            counts = evaluator.computed, evaluator.reused
            return Findings(table, context.code, dict(context.tools), *counts)
        evaluator.expect(len(untested))
        evaluator.evaluate(map(evaluator.points.at, untested), simulate=True)
