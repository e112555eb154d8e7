"""The search's strategy: models choose the first designs, and local search goes on from them."""

from collections.abc import Callable, Hashable, Sequence
from itertools import islice, product
from math import prod

from hwsw_explore.design.space import Grid
from hwsw_explore.searches.local_search import LocalSearch, Score
from hwsw_explore.searches.surrogate import Candidate, Surrogate
from hwsw_explore.sweeps.points import Place

#: The models take cubic time in the designs that they know, so they choose no more than these.
_MOST_GUIDED = 400
#: Standard deviations in a candidate's favour, in the models' first round and in their last.
_FIRST_OPTIMISM, _LAST_OPTIMISM = 1.5, 0.8

# The size of a round must not follow from the number of workers, or the answer would too.
_RANDOM_ROUND, _SMALLEST_GUIDED_ROUND, _GUIDED_GROWTH = 8, 4, 1 / 16
_LOCAL_ROUNDS, _SMALLEST_LOCAL_ROUND = 64, 16

#: Looking at a design takes a hundredth of the time of evaluating one, and is not charged.
_VISITS_PER_POINT = 100
#: A space is looked at whole if it is within this many points, and within half of the visits.
_MOST_LISTED = 6000
#: Of a larger space, the candidates to add for each design of a round, and the most to keep.
_SCOUTED_PER_POINT, _MOST_KEPT = 32, 1500


class GuidedSearch:
    """An ask-and-tell optimiser: it proposes places in rounds, and is told all their scores.

    Args:
        grids: The space, which may be far too large to enumerate.
        seed: The same seed gives the same places.
        look: What is known of the design at a place, or None if it is not worth evaluating.
        budget: The most places to propose.
    """

    def __init__(
        self,
        grids: Sequence[Grid],
        seed: int,
        look: Callable[[Place], Candidate | None],
        budget: int,
    ) -> None:
        self._look, self._budget = look, budget
        self._guided = min(budget, _MOST_GUIDED)
        self._surrogate = Surrogate()
        #: The candidates that wait, the most promising first, and the keys of all that ever did.
        self._pool: dict[Place, Candidate] = {}
        self._pooled: set[Hashable] = set()
        #: What the models learn from.
        self._tried: dict[Place, Candidate] = {}
        self._scores: dict[Place, Score | None] = {}
        self._proposed: set[Hashable] = set()

        visits = _VISITS_PER_POINT * max(budget, _SMALLEST_LOCAL_ROUND)
        self._local = LocalSearch(grids, seed, self._claim, visits)
        size = sum(prod(map(len, grid.values())) for grid in grids)
        self._listed = size <= min(_MOST_LISTED, visits // 2)
        #: A second local search finds the candidates of a space that is not listed.
        scouted = min(visits, _VISITS_PER_POINT * _MOST_GUIDED)
        self._scout = LocalSearch(grids, seed, self._add_to_pool, 0 if self._listed else scouted)
        if self._listed:
            for place in self._scout.shuffled(_all_places(grids)):
                self._add_to_pool(place)

    def propose(self) -> list[Place]:
        """The next round. It is empty when the budget or the space has run out."""
        done = len(self._proposed)
        if done < self._guided and (places := self._guided_round(done)):
            return places
        size = max(_SMALLEST_LOCAL_ROUND, self._budget // _LOCAL_ROUNDS)
        return self._local.propose(min(size, self._budget - done))

    def tell(self, place: Place, score: Score | None) -> None:
        """Record the score of a place that was proposed, or None if its design cannot win."""
        if place in self._tried:
            self._scores[place] = score
        if score:
            self._local.tell(place, score)
            if place in self._tried:
                self._scout.tell(place, score)

    def _guided_round(self, done: int) -> list[Place]:
        scores = [self._scores[place] for place in self._tried]
        # Until then, the pool's order is random.
        informed = sum(score is not None for score in scores) > 1
        size = max(_SMALLEST_GUIDED_ROUND, int(done * _GUIDED_GROWTH))
        size = min(size if informed else max(size, _RANDOM_ROUND), self._guided - done)
        self._fill_pool(size)
        if informed and self._pool:
            designs = list((self._tried | self._pool).items())
            optimism = _FIRST_OPTIMISM + (_LAST_OPTIMISM - _FIRST_OPTIMISM) * done / self._guided
            order = self._surrogate.rank([each for _, each in designs], scores, size, optimism)
            kept = order if self._listed else order[:_MOST_KEPT]
            self._pool = dict(designs[index] for index in kept)
        places = list(islice(self._pool, size))
        for place in places:
            self._tried[place] = self._pool.pop(place)
            self._proposed.add(self._tried[place].key)
        return places

    def _fill_pool(self, size: int) -> None:
        """Find candidates for a round. Where few are admitted, leave visits for later rounds."""
        reserve = self._scout.visits_left - _VISITS_PER_POINT * size
        for _ in range(_SCOUTED_PER_POINT * size // _SMALLEST_LOCAL_ROUND):
            if self._scout.visits_left > reserve or len(self._pool) < size:
                self._scout.propose(_SMALLEST_LOCAL_ROUND)

    def _add_to_pool(self, place: Place) -> bool:
        if candidate := self._first_of_its_key(place, self._pooled):
            self._pool[place] = candidate
        return candidate is not None

    def _claim(self, place: Place) -> bool:
        return self._first_of_its_key(place, self._proposed) is not None

    def _first_of_its_key(self, place: Place, keys: set[Hashable]) -> Candidate | None:
        candidate = self._look(place)
        if candidate is None or candidate.key in keys:
            return None
        keys.add(candidate.key)
        return candidate


def _all_places(grids: Sequence[Grid]) -> list[Place]:
    return [
        Place(number, choices)
        for number, grid in enumerate(grids)
        for choices in product(*(range(len(values)) for values in grid.values()))
    ]
