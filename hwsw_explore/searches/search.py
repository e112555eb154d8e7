"""Finding the best designs of a space that is too large to enumerate."""

from dataclasses import dataclass, replace

import pandas as pd

from hwsw_explore.design.space import Space
from hwsw_explore.errors import DesignError, check_whole
from hwsw_explore.evaluation.result import MARKS, OK
from hwsw_explore.results.condition import Condition
from hwsw_explore.results.expression import Expression
from hwsw_explore.results.table import FRONT_KEYS, OBJECTIVES, on_front, with_winners
from hwsw_explore.searches.local_search import LocalSearch, Score
from hwsw_explore.searches.prospects import check_prospects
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
#: The size of a round must not follow from the number of workers, or the answer would too.
_ROUNDS, _SMALLEST_ROUND = 64, 16
#: Passing over a design takes a hundredth of the time of evaluating one, and is not charged.
_VISITS_PER_POINT = 100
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
        """The front of each curve and target, or with one objective its one best row."""
        passing = table[self.where.mask(table)] if self.where else table
        front = passing[on_front(passing, self.minimize)]
        if len(self.minimize) == 1:
            front = front.sort_values(list(OBJECTIVES), kind="stable").drop_duplicates(FRONT_KEYS)
        return pd.Series(table.index.isin(front.index), index=table.index)

    def marks(self, table: pd.DataFrame) -> "pd.Series[bool]":
        """The `pareto` column."""
        return on_front(table, self.objectives) if self.objectives else self.winners(table)

    def score(self, row: Row) -> Score | None:
        """The row's score for the local search, or None if it cannot win."""
        objectives = tuple(objective.value(row) for objective in self.minimize)
        figures = tuple(value for value in objectives if value is not None)
        if row["status"] != OK or len(figures) < len(objectives):
            return None
        group = tuple(row[name] for name in FRONT_KEYS)
        return Score(group, figures, self.where.shortfall(row) if self.where else 0.0)


def run_search(space: Space, plan: Plan, progress: Progress | None, goal: Goal) -> Findings:
    """Search the space, or enumerate it if it fits the budget. Every evaluated design is a row."""
    points = Points(space)
    needed = list(dict.fromkeys(name for each in goal.minimize for name in each.columns))
    check_prospects(space, needed, goal.where, plan.options)
    with open_evaluator(points, plan, progress) as evaluator:
        if space.size <= goal.budget:
            evaluate_all(evaluator, plan)
        else:
            _search_locally(evaluator, goal, simulate=plan.verify == ALL)
        findings = conclude(evaluator, plan, lambda table: goal.winners(table) | goal.marks(table))
    winners_are_a_front = len(goal.minimize) > 1 and not goal.where
    front = goal.objectives or (goal.minimize if winners_are_a_front else None)
    table = with_winners(findings.table, goal.winners(findings.table), front)
    return replace(findings, table=table)


def _search_locally(evaluator: Evaluator, goal: Goal, simulate: bool) -> None:
    candidates = _CandidateFilter(evaluator.points, goal.where)
    max_visits = _VISITS_PER_POINT * max(goal.budget, _SMALLEST_ROUND)
    search = LocalSearch(evaluator.points.grids, int(goal.seed), candidates.admit, max_visits)
    size, left = max(_SMALLEST_ROUND, goal.budget // _ROUNDS), goal.budget
    evaluator.expect(left)
    while places := search.propose(min(size, left)):
        points = [candidates.admitted.pop(place) for place in places]
        evaluator.evaluate(in_sharing_order(points), simulate)
        for point in points:
            if score := goal.score(evaluator.entry(point).row):
                search.tell(point.place, score)
        left -= len(points)
    if left == goal.budget:  # so that the table says why nothing was found
        evaluator.evaluate(candidates.rejected[:left], simulate)
        left -= len(candidates.rejected[:left])
    evaluator.expect(-left)


class _CandidateFilter:
    """Admits the designs that are new, and that their knobs alone do not rule out."""

    def __init__(self, points: Points, where: Condition | None) -> None:
        self._points, self._where = points, where
        self._keys: set[str] = set()
        self.admitted: dict[Place, Point] = {}
        self.rejected: list[Point] = []

    def admit(self, place: Place) -> bool:
        point = self._points.at(place)
        if point.conflict or (self._where and self._where.rules_out(point.knobs)):
            if len(self.rejected) < _SMALLEST_ROUND:
                self.rejected.append(point)
            return False
        if point.key in self._keys:
            return False
        self._keys.add(point.key)
        self.admitted[place] = point
        return True
