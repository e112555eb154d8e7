"""Finding the best designs of a space that is too large to enumerate."""

from dataclasses import dataclass, replace

import pandas as pd

from hwsw_explore.design.space import Space
from hwsw_explore.errors import DesignError, check_whole
from hwsw_explore.evaluation.result import MARKS, OK
from hwsw_explore.results.condition import Condition
from hwsw_explore.results.expression import Expression
from hwsw_explore.results.table import FRONT_KEYS, OBJECTIVES, on_front, with_winners
from hwsw_explore.searches.guided_search import GuidedSearch
from hwsw_explore.searches.local_search import Score
from hwsw_explore.searches.prospects import check_prospects
from hwsw_explore.searches.surrogate import Candidate
from hwsw_explore.sweeps.evaluator import (
    ALL,
    Evaluator,
    Plan,
    Progress,
    open_evaluator,
)
from hwsw_explore.sweeps.points import Place, Point, Points, in_sharing_order
from hwsw_explore.sweeps.sweep import Findings, conclude, evaluate_all
from hwsw_explore.sweeps.task import Row

BUDGET, MAX_BUDGET = 1000, 100_000
_MOST_REJECTED = 16
_SET_AT_THE_END = (*MARKS, "verified", "simulator")


@dataclass(frozen=True)
class Goal:
    """What is sought, and how many designs may be evaluated on the way.

    With `objectives`, the `pareto` column marks their front as in a sweep, and else the winners.
    """

    minimize: tuple[Expression, ...]
    where: Condition | None = None
    budget: int = BUDGET
    seed: int = 0
    objectives: tuple[Expression, ...] | None = None

    def __post_init__(self) -> None:
        check_whole("budget", self.budget, 1, MAX_BUDGET)
        check_whole("seed", self.seed, 0, 2**64 - 1)
        for name in _SET_AT_THE_END:
            if self.where and name in self.where.columns:
                raise DesignError(f"where cannot use {name}, which is known only after the search")

    def winners(self, table: pd.DataFrame) -> "pd.Series[bool]":
        """The front of each curve, target and operation, or with one objective its one best row."""
        passing = table[self.where.mask(table)] if self.where else table
        front = passing[on_front(passing, self.minimize)]
        if len(self.minimize) == 1:
            front = front.sort_values(list(OBJECTIVES), kind="stable").drop_duplicates(FRONT_KEYS)
        return pd.Series(table.index.isin(front.index), index=table.index)

    def marks(self, table: pd.DataFrame) -> "pd.Series[bool]":
        """The `pareto` column."""
        return on_front(table, self.objectives) if self.objectives else self.winners(table)

    def score(self, row: Row) -> Score | None:
        """The row's score for the search, or None if it cannot win."""
        objectives = tuple(objective.value(row) for objective in self.minimize)
        figures = tuple(value for value in objectives if value is not None)
        if row["status"] != OK or len(figures) < len(objectives):
            return None
        group = tuple(row[name] for name in FRONT_KEYS)
        if self.where is None:
            return Score(group, figures, 0.0)
        excesses = tuple(part.excess(row) for part in self.where.parts())
        return Score(group, figures, self.where.shortfall(row), excesses)


def run_search(space: Space, plan: Plan, progress: Progress | None, goal: Goal) -> Findings:
    """Search the space, or enumerate it if it fits the budget. Every evaluated design is a row."""
    points = Points(space)
    needed = list(dict.fromkeys(name for each in goal.minimize for name in each.columns))
    check_prospects(space, needed, goal.where, plan.options)
    with open_evaluator(points, plan, progress) as evaluator:
        if space.size <= goal.budget:
            evaluate_all(evaluator, plan)
        else:
            _spend_budget(evaluator, goal, simulate=plan.verify == ALL)
        findings = conclude(evaluator, plan, lambda table: goal.winners(table) | goal.marks(table))
    winners_are_a_front = len(goal.minimize) > 1 and not goal.where
    front = goal.objectives or (goal.minimize if winners_are_a_front else None)
    table = with_winners(findings.table, goal.winners(findings.table), front)
    return replace(findings, table=table)


def _spend_budget(evaluator: Evaluator, goal: Goal, simulate: bool) -> None:
    candidates = _Candidates(evaluator.points, goal.where)
    search = GuidedSearch(evaluator.points.grids, int(goal.seed), candidates.look, goal.budget)
    left = goal.budget
    evaluator.expect(left)
    while points := [evaluator.points.at(place) for place in search.propose()]:
        evaluator.evaluate(in_sharing_order(points), simulate)
        for point in points:
            search.tell(point.place, goal.score(evaluator.entry(point).row))
        left -= len(points)
    if left == goal.budget:  # so that the table says why nothing was found
        examples = list(candidates.rejected.values())[:left]
        evaluator.evaluate(examples, simulate)
        left -= len(examples)
    evaluator.expect(-left)


class _Candidates:
    """Describes the designs that their knobs alone do not rule out, and keeps a few others."""

    def __init__(self, points: Points, where: Condition | None) -> None:
        self._points, self._where = points, where
        self._knobs = list(dict.fromkeys(name for grid in points.grids for name in grid))
        self.rejected: dict[Place, Point] = {}

    def look(self, place: Place) -> Candidate | None:
        point = self._points.at(place, assemble=True)
        if point.conflict or (self._where and self._where.rules_out(point.knobs)):
            if len(self.rejected) < _MOST_REJECTED:
                self.rejected[place] = point
            return None
        traits = {name: point.knobs.get(name) for name in self._knobs}
        traits |= {f"steps of {name}": count for name, count in point.steps.items()}
        return Candidate(point.key, tuple(point.knobs[name] for name in FRONT_KEYS), traits)
