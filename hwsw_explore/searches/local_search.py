"""Pareto local search: try the designs that differ in one knob from the best ones so far."""

import random
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from hwsw_explore.design.space import Grid
from hwsw_explore.sweeps.points import Place

T = TypeVar("T")

#: Of each round, the share for designs drawn at random, which keep the search out of a corner.
_RANDOM_SHARE = 1 / 16
#: The share for neighbours of designs that only just fail the condition.
_NEAR_MISS_SHARE = 1 / 4


class Score(NamedTuple):
    """Lower is better. Only designs of one `contest` are compared."""

    contest: Hashable
    objectives: tuple[float, ...]
    shortfall: float


@dataclass
class _Member:
    """`untried` is None until its neighbours are first needed."""

    place: Place
    shortfall: float
    untried: list[Place] | None = None


class _Contest:
    """Its members, and for each the number of others that dominate it."""

    def __init__(self, width: int) -> None:
        self.members: list[_Member] = []
        self.ranks: NDArray[np.int64] = np.empty(0, np.int64)
        self._figures: NDArray[np.float64] = np.empty((width, 0))

    def add(self, member: _Member, figures: Sequence[float]) -> None:
        new = np.array(figures)[:, None]
        no_better, no_worse = (self._figures >= new).all(axis=0), (self._figures <= new).all(axis=0)
        self.ranks = np.append(self.ranks + (no_better & ~no_worse), (no_worse & ~no_better).sum())
        self._figures = np.hstack([self._figures, new])
        self.members.append(member)


class LocalSearch:
    """Proposes places in rounds, and is told their scores. The same seed gives the same places.

    Args:
        grids: The space. It is never enumerated.
        seed: Seeds every random choice.
        admit: Says whether a place is worth evaluating. It is asked once about a place.
        looks: The most places to ask about.
    """

    def __init__(
        self, grids: Sequence[Grid], seed: int, admit: Callable[[Place], bool], looks: int
    ) -> None:
        self._grids, self._admit, self._looks = grids, admit, looks
        self._random = random.Random(seed)
        self._seen: set[Place] = set()
        self._contests: dict[Hashable, _Contest] = {}

    def tell(self, place: Place, score: Score) -> None:
        figures = (*score.objectives, score.shortfall)
        contest = self._contests.setdefault(score.contest, _Contest(len(figures)))
        contest.add(_Member(place, score.shortfall), figures)

    def propose(self, count: int) -> list[Place]:
        """Up to `count` new places. An empty list means that the search has run out."""
        ranked = [
            (rank, member)
            for contest in self._contests.values()
            for rank, member in zip(contest.ranks.tolist(), contest.members, strict=True)
            if member.untried != []
        ]
        ranked = sorted(self._shuffled(ranked), key=lambda pair: pair[0])
        passing = [(rank, member) for rank, member in ranked if not member.shortfall]
        failing = sorted(
            (pair for pair in ranked if pair[1].shortfall),
            key=lambda pair: (pair[0], pair[1].shortfall),
        )
        near_misses = self._around(list(enumerate(member for _, member in failing)))
        places: list[Place] = []
        for source, share in (
            (self._at_random(), _RANDOM_SHARE),
            (near_misses, _RANDOM_SHARE + _NEAR_MISS_SHARE),
            (self._around(passing), 1),
            (near_misses, 1),
            (self._at_random(), 1),
        ):
            while len(places) < int(share * count) and (place := next(source, None)):
                places.append(place)
        return places

    def _around(self, ranked: Sequence[tuple[int, _Member]]) -> Iterator[Place]:
        """Members of one rank give a neighbour each in turn, until the next rank's turn comes."""
        for _, equals in groupby(ranked, key=lambda pair: pair[0]):
            members = [member for _, member in equals]
            while members := [member for member in members if member.untried != []]:
                yield from filter(None, map(self._new_neighbour, members))

    def _new_neighbour(self, member: _Member) -> Place | None:
        if member.untried is None:
            member.untried = self._shuffled(list(self._neighbours(member.place)))
        while member.untried:
            if self._is_new(place := member.untried.pop()):
                return place
        return None

    def _neighbours(self, place: Place) -> Iterator[Place]:
        for knob, values in enumerate(self._grids[place.grid].values()):
            for other in _nearby(values, place.choices[knob]):
                yield Place(place.grid, (*place.choices[:knob], other, *place.choices[knob + 1 :]))

    def _at_random(self) -> Iterator[Place]:
        """Each grid is as likely as another, so that a small alternative is not overlooked."""
        while self._looks > 0:
            number = self._below(len(self._grids))
            choices = (self._below(len(values)) for values in self._grids[number].values())
            place = Place(number, tuple(choices))
            self._looks -= place in self._seen
            if self._is_new(place):
                yield place

    def _is_new(self, place: Place) -> bool:
        if place in self._seen or self._looks <= 0:
            return False
        self._looks -= 1
        self._seen.add(place)
        return self._admit(place)

    # Only random() is promised to give the same numbers in every Python version.

    def _below(self, limit: int) -> int:
        return int(self._random.random() * limit)

    def _shuffled(self, items: list[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random.random())


def _nearby(values: Sequence[Any], choice: int) -> Sequence[int]:
    """Of numbers, those 1, 2, 4, 8, .. places higher or lower. Of other values, all."""
    if not all(isinstance(value, int | float) for value in values):
        return range(len(values))
    order = sorted(range(len(values)), key=values.__getitem__)
    at = order.index(choice)
    steps = (sign << power for power in range(len(order).bit_length()) for sign in (1, -1))
    return [order[at + step] for step in steps if 0 <= at + step < len(order)]
