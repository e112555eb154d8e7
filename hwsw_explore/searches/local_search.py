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

#: Of each round, the share for designs drawn at random, which lead out of a local optimum.
_RANDOM_SHARE = 1 / 16
#: The share for neighbours of designs that only just fail the condition.
_NEAR_MISS_SHARE = 1 / 4


class Score(NamedTuple):
    """How good a design is: its objectives, and its shortfall from the condition.

    Lower is better. Only designs of one `group`, such as a curve and a target, are compared.
    `excesses` say by how much it fails each part of the condition, or below 0 meets it.
    """

    group: Hashable
    objectives: tuple[float, ...]
    shortfall: float
    excesses: tuple[float, ...] = ()


@dataclass
class _Solution:
    """An evaluated design, and its untried neighbours: None until they are first needed."""

    place: Place
    shortfall: float
    untried: list[Place] | None = None


class _Archive:
    """The solutions of one group. The rank of each is the number of others that dominate it."""

    def __init__(self, width: int) -> None:
        self.solutions: list[_Solution] = []
        self.ranks: NDArray[np.int64] = np.empty(0, np.int64)
        self._figures: NDArray[np.float64] = np.empty((width, 0))

    def add(self, solution: _Solution, figures: Sequence[float]) -> None:
        new = np.array(figures)[:, None]
        no_better, no_worse = (self._figures >= new).all(axis=0), (self._figures <= new).all(axis=0)
        self.ranks = np.append(self.ranks + (no_better & ~no_worse), (no_worse & ~no_better).sum())
        self._figures = np.hstack([self._figures, new])
        self.solutions.append(solution)


class LocalSearch:
    """An ask-and-tell optimiser: it proposes places in rounds, and is told their scores.

    A place is a design's position in the grids. The same seed gives the same places.

    Args:
        grids: The space. It is never enumerated.
        seed: Seeds every random choice.
        admit: Says whether a place is worth evaluating. It is asked once about a place.
        max_visits: The most places to ask `admit` about.
    """

    def __init__(
        self, grids: Sequence[Grid], seed: int, admit: Callable[[Place], bool], max_visits: int
    ) -> None:
        self._grids, self._admit, self.visits_left = grids, admit, max_visits
        self._random = random.Random(seed)
        self._seen: set[Place] = set()
        self._archives: dict[Hashable, _Archive] = {}

    def tell(self, place: Place, score: Score) -> None:
        """Record the score of a place that was proposed."""
        figures = (*score.objectives, score.shortfall)
        archive = self._archives.setdefault(score.group, _Archive(len(figures)))
        archive.add(_Solution(place, score.shortfall), figures)

    def propose(self, count: int) -> list[Place]:
        """Up to `count` new places. An empty list means that the search has run out."""
        ranked = [
            (rank, solution)
            for archive in self._archives.values()
            for rank, solution in zip(archive.ranks.tolist(), archive.solutions, strict=True)
            if solution.untried != []
        ]
        ranked = sorted(self.shuffled(ranked), key=lambda pair: pair[0])
        passing = [(rank, solution) for rank, solution in ranked if not solution.shortfall]
        failing = sorted(
            (pair for pair in ranked if pair[1].shortfall),
            key=lambda pair: (pair[0], pair[1].shortfall),
        )
        near_misses = self._neighbours_by_rank(list(enumerate(solution for _, solution in failing)))
        places: list[Place] = []
        for source, share in (
            (self._at_random(), _RANDOM_SHARE),
            (near_misses, _RANDOM_SHARE + _NEAR_MISS_SHARE),
            (self._neighbours_by_rank(passing), 1),
            (near_misses, 1),
            (self._at_random(), 1),
        ):
            while len(places) < int(share * count) and (place := next(source, None)):
                places.append(place)
        return places

    def _neighbours_by_rank(self, ranked: Sequence[tuple[int, _Solution]]) -> Iterator[Place]:
        """New neighbours, the best rank first. Solutions of one rank take turns."""
        for _, equals in groupby(ranked, key=lambda pair: pair[0]):
            solutions = [solution for _, solution in equals]
            while solutions := [solution for solution in solutions if solution.untried != []]:
                yield from filter(None, map(self._new_neighbour, solutions))

    def _new_neighbour(self, solution: _Solution) -> Place | None:
        if solution.untried is None:
            solution.untried = self.shuffled(list(self._neighbours(solution.place)))
        while solution.untried:
            if self._is_new(place := solution.untried.pop()):
                return place
        return None

    def _neighbours(self, place: Place) -> Iterator[Place]:
        for knob, values in enumerate(self._grids[place.grid].values()):
            for other in _neighbouring_choices(values, place.choices[knob]):
                yield Place(place.grid, (*place.choices[:knob], other, *place.choices[knob + 1 :]))

    def _at_random(self) -> Iterator[Place]:
        """New places at random. Each grid is as likely, so that a small one is not overlooked."""
        while self.visits_left > 0:
            number = self._below(len(self._grids))
            choices = (self._below(len(values)) for values in self._grids[number].values())
            place = Place(number, tuple(choices))
            self.visits_left -= place in self._seen
            if self._is_new(place):
                yield place

    def _is_new(self, place: Place) -> bool:
        if place in self._seen or self.visits_left <= 0:
            return False
        self.visits_left -= 1
        self._seen.add(place)
        return self._admit(place)

    # Only random() is promised to give the same numbers in every Python version.

    def _below(self, limit: int) -> int:
        return int(self._random.random() * limit)

    def shuffled(self, items: list[T]) -> list[T]:
        """The items in a random order."""
        return sorted(items, key=lambda _: self._random.random())


def _neighbouring_choices(values: Sequence[Any], choice: int) -> Sequence[int]:
    """The indices of a knob's values that are one move from `choice`.

    For numbers they are 1, 2, 4, 8, .. places higher or lower. For other values, all are.

    >>> _neighbouring_choices(range(10), 0)
    [1, 2, 4, 8]
    """
    if not all(isinstance(value, int | float) for value in values):
        return range(len(values))
    order = sorted(range(len(values)), key=values.__getitem__)
    at = order.index(choice)
    steps = (sign << power for power in range(len(order).bit_length()) for sign in (1, -1))
    return [order[at + step] for step in steps if 0 <= at + step < len(order)]
