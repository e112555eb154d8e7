"""The choice of the few edits that are evaluated, among the thousands of one or two knobs.

It is a best-first search. Each knob is first moved alone. Two such moves give a hopeful forecast
for the pair, which may so rank high though neither move helps. When its turn comes it is scheduled,
which is cheap, and ranked again by its true cycles. At its second turn it is priced.

A number that has helped is moved further, and a knob without effect is tried with each move that
gives it one. Forecasts only set the order.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from math import inf, log2
from typing import Any, NamedTuple

from hwsw_explore.design.design import KNOBS, Design
from hwsw_explore.evaluation.result import Result
from hwsw_explore.explanations.forecast import combined, with_cycles
from hwsw_explore.explanations.neighbours import Edit, Neighbours, edit_of, meets_clock
from hwsw_explore.results.expression import Expression
from hwsw_explore.results.terms import Row

#: The `Effort` that follows the moves of each knob alone.
BUDGET = 120
#: A number with no more values than this is tried at all of them, as a choice is.
_FEW_VALUES = 4
#: The gain hoped for from doubling or halving a number, and from a knob that has gained an effect.
_HOPE = 0.2
#: How much worse a pair ranks for each earlier one of its family, and with its better half.
_SAME_FAMILY, _SAME_HALF = 0.1, 0.03
#: How much worse a design scores for each share by which it misses its clock.
_CLOCK_PENALTY = 4


class Trial(NamedTuple):
    """An edit, its figures, and its objective if it has one and meets its clock."""

    edit: Edit
    result: Result
    objective: float | None


class EditSearch:
    """The search around one feasible design."""

    def __init__(self, neighbours: Neighbours, objective: Expression) -> None:
        assert neighbours.result is not None
        self._neighbours, self._objective = neighbours, objective
        self._base = neighbours.result.row()
        self._designs: dict[Design, Result | None] = {neighbours.resolved.design: neighbours.result}
        self._queue: list[tuple[float, int, Edit]] = []
        self._order = count()
        self._singles: dict[Edit, Row] = {}
        #: The first forecast for each pair that is not yet scheduled.
        self._hopes: dict[Edit, float] = {}
        #: How many pairs were scheduled, by their family and by their better half.
        self._scheduled = Counter[Edit]()
        #: The score of each edit that was tried, by its family.
        self._scores: defaultdict[Edit, dict[Edit, float]] = defaultdict(dict)

    @property
    def evaluated(self) -> int:
        return len(self._designs) - 1

    @property
    def too_slow(self) -> int:
        """How many of the evaluated designs miss their clock."""
        _, *changed = self._designs.values()
        return sum(not meets_clock(result) for result in changed if result)

    def run(self, budget: int = BUDGET) -> list[Trial]:
        """The edits that gave a design. Several may give the same one, and so the same `Result`."""
        for edit in first_edits(self._neighbours):
            self._propose(edit, -inf)
        trials, effort, limit = [], self._neighbours.effort, inf
        while self._queue and effort.spent < limit:
            priority, _, edit = heappop(self._queue)
            if priority > -inf:
                limit = min(limit, effort.spent + budget)
            if edit in self._scores[_family(edit)]:
                continue
            if edit in self._hopes:
                self._schedule(edit, priority)
            elif trial := self._try(edit):
                trials.append(trial)
        return trials

    def _try(self, edit: Edit) -> Trial | None:
        """Evaluate an edit, and propose those that follow from it. None if it gives no design."""
        resolved = self._neighbours.admit(edit)
        if resolved and resolved.design not in self._designs:
            self._designs[resolved.design] = self._neighbours.evaluate(resolved)
        result = self._designs[resolved.design] if resolved else None
        row = result.row() if result else None
        if len(edit) == 1:
            self._propose_pairs(edit, row)
        if row:
            self._propose_steps(edit, row)
        self._scores[_family(edit)][edit] = self._score(row) if row else inf
        if not (result and row):
            return None
        return Trial(edit, result, self._objective.value(row) if meets_clock(result) else None)

    def _propose(self, edit: Edit, priority: float) -> None:
        if priority < inf:
            heappush(self._queue, (priority, next(self._order), edit))

    def _score(self, row: Row, hope: float = 0) -> float:
        """The objective, less the share `hope` of it, and more if the core misses its clock."""
        if (value := self._objective.value(row)) is None:
            return inf
        miss = 0.0
        if self._neighbours.resolved.design.clock_mhz and row["fmax_mhz"]:
            miss = max(0, row["clock_mhz"] / row["fmax_mhz"] - 1)
        return value + abs(value) * (_CLOCK_PENALTY * miss - hope)

    def _propose_pairs(self, single: Edit, row: Row | None) -> None:
        """Pair a move with the earlier ones, and with the knobs that it gives an effect."""
        # What cannot be had alone may be had with another move, as a ladder with other formulae.
        row = row or self._base
        for other, other_row in self._singles.items():
            if other[0][0] != single[0][0]:
                pair = edit_of(dict(single + other))
                self._hopes[pair] = self._score(combined(self._base, row, other_row, hopeful=True))
                self._propose(pair, self._hopes[pair])
        self._singles[single] = row
        for knob in KNOBS:
            if self._base[knob] is None and row[knob] is not None and knob != single[0][0]:
                for value in first_values(self._neighbours.values(knob), row[knob]):
                    self._propose(edit_of({**dict(single), knob: value}), self._score(row, _HOPE))

    def _schedule(self, pair: Edit, priority: float) -> None:
        """Rank a pair anew by its true cycles. One strong move must not take the whole budget."""
        halves, hope = [(half,) for half in pair], self._hopes[pair]
        family, lead = _family(pair), min(halves, key=lambda half: self._score(self._singles[half]))
        repeats = _SAME_FAMILY * self._scheduled[family] + _SAME_HALF * self._scheduled[lead]
        if (later := hope + abs(hope) * repeats) > priority:
            self._propose(pair, later)
            return
        del self._hopes[pair]
        forecast = combined(self._base, *(self._singles[half] for half in halves))
        if resolved := self._neighbours.admit(pair):
            self._scheduled.update([family, lead])
            if cycles := self._neighbours.cycles(resolved, forecast["clock_mhz"]):
                self._propose(pair, self._score(with_cycles(forecast, cycles)))

    def _propose_steps(self, edit: Edit, row: Row) -> None:
        """Move the numbers of an edit that beats its halves, and all its family so far."""
        is_single = len(edit) == 1
        halves = (self._singles.get((half,), self._base) for half in edit)
        rivals = map(self._score, [self._base] if is_single else halves)
        if self._score(row) >= min([*rivals, *self._scores[_family(edit)].values()]):
            return
        for knob, value in (pair for pair in edit if _is_number(pair[1])):
            for other in _steps(self._neighbours.values(knob), value):
                if other != self._base[knob]:
                    step = edit_of({**dict(edit), knob: other})
                    stride = min(1, _octaves(edit, step))
                    # The forecasts need to know how far each number helps by itself.
                    at_once = is_single and stride > 0.5
                    self._hopes.pop(step, None)
                    self._propose(step, -inf if at_once else self._score(row, _HOPE * stride))


def _family(edit: Edit) -> Edit:
    """The knobs and the choices of an edit, without its numbers."""
    return tuple((knob, None if _is_number(value) else value) for knob, value in edit)


def _octaves(edit: Edit, other: Edit) -> float:
    """The distance between two edits of a family, in doublings of their numbers."""
    pairs = ((a, b) for (_, a), (_, b) in zip(edit, other, strict=True) if _is_number(a))
    return sum(abs(log2(max(a, 0.5) / max(b, 0.5))) for a, b in pairs)


def first_edits(neighbours: Neighbours) -> Iterator[Edit]:
    """Each other choice of each knob that has an effect, and the first steps of each number."""
    for knob, now in neighbours.resolved.design:
        if now is not None or neighbours.knobs[knob].optional:
            for value in first_values(neighbours.values(knob), now):
                yield ((knob, value),)


def first_values(values: Sequence[Any], now: Any) -> Sequence[Any]:
    if len(values) <= _FEW_VALUES or not _is_number(values[0]):
        return [value for value in values if value != now]
    return values[-1:] if now is None else _steps(values, now)


def _is_number(value: object) -> bool:
    return type(value) is int


def _steps(values: Sequence[int], now: int) -> list[int]:
    """The next values above and below `now`, and those nearest to its double and its half.

    >>> _steps(range(1, 65), 8), _steps(range(0, 65), 0)
    ([9, 7, 16, 4], [1])
    """
    above, below = [each for each in values if each > now], [each for each in values if each < now]
    far = [
        min(side, key=lambda each: abs(each - aim))
        for side, aim in ((above, 2 * now), (below, now / 2))
        if side
    ]
    return list(dict.fromkeys([*above[:1], *below[-1:], *far]))
