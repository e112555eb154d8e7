"""Choosing the candidates that models of the figures expect to push the front furthest."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hwsw_explore.searches.features import Traits, encode, logarithms
from hwsw_explore.searches.gaussian_process import Array, GaussianProcess, Posterior
from hwsw_explore.searches.local_search import Score

#: The gain, as a logarithm, of a design whose group has no winner yet. None gains more.
_FIRST_GAIN = 10.0
#: In the model of success, each feature has at least an equal share of this weight.
_LEAST_WEIGHTS = 3.0


class Candidate(NamedTuple):
    """A design before it is evaluated. Those with one `key` give the same figures."""

    key: Hashable
    group: Hashable
    traits: Traits


class Surrogate:
    """A Gaussian process for each objective, for each part of the condition, and for success."""

    def __init__(self) -> None:
        self._models: dict[Hashable, GaussianProcess] = defaultdict(GaussianProcess)

    def rank(
        self,
        designs: Sequence[Candidate],
        scores: Sequence[Score | None],
        count: int,
        optimism: float,
    ) -> list[int]:
        """The indices of the designs that have no score yet, the most promising first.

        Args:
            designs: Those that were evaluated, and then the candidates.
            scores: Those of the evaluated designs, with None for a failure. Not all have failed.
            count: How many will be evaluated together. Each of these is chosen as if the earlier
                ones had turned out as predicted, so that they do not all ask the same question.
            optimism: By how many standard deviations a figure is taken to beat its prediction.
        """
        names, features = encode([design.traits for design in designs])

        def predict(figure: Hashable, values: Mapping[int, float]) -> Posterior:
            known, seen = list(values), np.array(list(values.values()))
            fitted = self._models[figure].fit(names, features[:, known], seen)
            return Posterior(features, fitted, known, seen, seen.mean(), spare=count)

        scored = {index: score for index, score in enumerate(scores) if score}
        figures = np.array([score.objectives for score in scored.values()], float)
        logs = np.array([logarithms(column) for column in figures.T])
        objectives = [
            predict(("objective", number), dict(zip(scored, row, strict=True)))
            for number, row in enumerate(logs)
        ]
        # A part of the condition that no design has failed says nothing about where to look.
        limits = [
            predict(("condition", number), dict(zip(scored, row, strict=True)))
            for number, row in enumerate(np.array([each.excesses for each in scored.values()]).T)
            if row.max() > 0
        ]
        # Squared, since a design that fails also teaches the other models nothing.
        success = self._chance_of_success(names, features, scores) ** 2
        fronts = _Fronts([design.group for design in designs])
        for (index, score), column in zip(scored.items(), logs.T, strict=True):
            if not score.shortfall:
                fronts.add(index, column)

        chosen: list[int] = []
        waiting = np.arange(len(scores), len(designs))
        while len(waiting) and len(chosen) < count:
            hopes = np.array([each.mean - optimism * each.deviation for each in objectives])
            gains = fronts.gains(hopes)
            chance, excess = success, np.zeros(len(designs))
            for limit in limits:
                chance = chance * _chance_to_keep(limit, optimism)
                excess += np.maximum(limit.mean, 0)
            # Rounded, so that a tie goes to the earlier candidate on every machine.
            keys = np.array([excess, -np.minimum(gains, gains * chance)]).round(6)
            waiting = waiting[np.lexsort((waiting, *keys[:, waiting]))]
            best, waiting = int(waiting[0]), waiting[1:]
            chosen.append(best)
            if all(limit.mean[best] <= 0 for limit in limits):
                fronts.add(best, np.array([each.mean[best] for each in objectives]))
            for each in (*objectives, *limits):
                each.assume(best)
        return [*chosen, *waiting.tolist()]

    def _chance_of_success(
        self, names: Sequence[Hashable], features: Array, scores: Sequence[Score | None]
    ) -> Array:
        """For each design, the chance that it has figures at all."""
        succeeded, known = np.array([score is not None for score in scores], float), len(scores)
        if succeeded.all():
            return np.ones(features.shape[1])
        fitted = self._models["success"].fit(names, features[:, :known], succeeded)
        # A fit may blame one knob for what two do together, and that knob would get no second try.
        fitted[:-2] = np.maximum(fitted[:-2], _LEAST_WEIGHTS / max(len(names), 1))
        return Posterior(features, fitted, range(known), succeeded, usual=1.0).mean.clip(0, 1)


class _Fronts:
    """The Pareto front of each group. Designs are known by their index in `groups`."""

    def __init__(self, groups: Sequence[Hashable]) -> None:
        self._groups = groups
        members = defaultdict(list)
        for design, group in enumerate(groups):
            members[group].append(design)
        self._members = {group: np.array(designs) for group, designs in members.items()}
        self._fronts: dict[Hashable, Array] = {}

    def add(self, design: int, figures: Array) -> None:
        group = self._groups[design]
        front = self._fronts.get(group, np.empty((0, len(figures))))
        if not (front <= figures).all(axis=1).any():
            self._fronts[group] = np.vstack([front[(front < figures).any(axis=1)], figures])

    def gains(self, figures: Array) -> Array:
        """For each design, how much worse all its figures could be before the front beat it."""
        gains = np.full(len(self._groups), _FIRST_GAIN)
        for group, front in self._fronts.items():
            members = self._members[group]
            own, least = figures.take(members, axis=1), gains[members]
            for winner in front:
                np.minimum(least, (winner[:, None] - own).max(axis=0), out=least)
            gains[members] = least
        return gains


def _chance_to_keep(limit: Posterior, optimism: float) -> Array:
    """For each design, the chance that this figure is below 0. The tanh is close to a normal's."""
    return np.asarray((1 + np.tanh(0.85 * (optimism - limit.mean / limit.deviation))) / 2)
