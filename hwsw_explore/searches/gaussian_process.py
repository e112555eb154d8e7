"""Gaussian process regression, with a Matérn 3/2 kernel and a weight for each feature.

The algebra is `einsum` and never BLAS, whose threads would spin on the workers' cores and whose
results differ between builds. Features are the rows of an array, and designs its columns.
"""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

#: Normal priors, as mean and deviation, on the logarithms of the hyperparameters. They expect
#: that few features matter, and that there is next to no noise.
_WEIGHT_PRIOR, _SIGNAL_PRIOR, _NOISE_PRIOR = (-3.0, 3.0), (1.0, 1.5), (-12.0, 2.0)
_LEAST_NOISE = 1e-6
_FIRST_STEPS, _LATER_STEPS, _STEP_SIZE = 20, 10, 0.6
#: A step of the fit takes cubic time, so it looks at no more designs than this.
_MOST_FITTED = 128


class Posterior:
    """The `mean` and `deviation` of a figure for each design, given its `values` for the `known`.

    `hyperparameters` are the features' weights, then the variances of the signal and the noise.
    Far from the known designs, the mean is `usual`. `spare` is the number of times that
    `assume` may be called.
    """

    def __init__(
        self,
        features: Array,
        hyperparameters: Array,
        known: Sequence[int],
        values: Array,
        usual: float,
        spare: int = 0,
    ) -> None:
        self._features, self._weights = features, hyperparameters[:-2]
        self._signal, self._noise = hyperparameters[-2], hyperparameters[-1] + _LEAST_NOISE
        self._scale = _spread(values)
        count = features.shape[1]
        #: The Cholesky factor of the covariance, with a row for each design that is known.
        self._factor, self._rows = np.empty((len(known) + spare, count)), 0
        self._variance = np.full(count, self._signal)
        self.mean: Array = np.full(count, usual)
        for design, value in zip(known, values, strict=True):
            self.mean += self.assume(design) * (value - self.mean[design])

    @property
    def deviation(self) -> Array:
        return np.asarray(self._scale * np.sqrt(np.maximum(self._variance, 0) + self._noise))

    def assume(self, design: int) -> Array:
        """Take a design's figure as known, and return how each mean would move with it."""
        squares = _squared_distances(self._features, self._features[:, design, None])
        covariance = self._signal * _matern(np.einsum("f,fd->d", self._weights, squares))[0]
        earlier = self._factor[: self._rows]
        covariance -= np.einsum("k,kd->d", earlier[:, design], earlier)
        pivot = np.sqrt(max(covariance[design], 0) + self._noise)
        row = self._factor[self._rows] = covariance / pivot
        self._rows += 1
        self._variance -= row**2
        return np.asarray(row / pivot)


class GaussianProcess:
    """A model of one figure. Each fit starts from the hyperparameters of the last."""

    def __init__(self) -> None:
        self._log_weights: Mapping[Hashable, float] = {}
        self._log_variances = [_SIGNAL_PRIOR[0], _NOISE_PRIOR[0]]

    def fit(self, names: Sequence[Hashable], features: Array, values: Array) -> Array:
        """The most probable hyperparameters, found by Adam. `names` are those of the features."""
        count = min(len(values), _MOST_FITTED)
        chosen = np.arange(count) * len(values) // count
        features, values = features[:, chosen], ((values - values.mean()) / _spread(values))[chosen]
        squares = _squared_distances(features[:, :, None], features[:, None, :])
        usual, latitude = np.array([*[_WEIGHT_PRIOR] * len(names), _SIGNAL_PRIOR, _NOISE_PRIOR]).T
        weights = [self._log_weights.get(name, _WEIGHT_PRIOR[0]) for name in names]
        logs = np.array([*weights, *self._log_variances])
        momentum, energy = np.zeros((2, len(logs)))
        for step in range(1, 1 + (_LATER_STEPS if self._log_weights else _FIRST_STEPS)):
            slope = _likelihood_slope(np.exp(logs), squares, values) - (logs - usual) / latitude**2
            momentum, energy = 0.6 * momentum + 0.4 * slope, 0.9 * energy + 0.1 * slope**2
            damping = np.sqrt(energy / (1 - 0.9**step)) + 0.3
            logs += _STEP_SIZE * momentum / (1 - 0.6**step) / damping
        # Rounded, so that one machine's last bits do not grow from fit to fit.
        logs = logs.round(1)
        self._log_weights = dict(zip(names, logs[:-2], strict=True))
        self._log_variances = list(logs[-2:])
        return np.asarray(np.exp(logs))


def _spread(values: Array) -> float:
    return max(float(values.std()), 1e-9)


def _squared_distances(some: Array, others: Array) -> Array:
    """No two values are more than 1 apart, so that whole numbers can stand for names."""
    return np.asarray(np.minimum((some - others) ** 2, 1))


def _matern(squares: Array) -> tuple[Array, Array]:
    """The correlation at these squared distances, and its derivative by them."""
    distance = np.sqrt(3 * squares)
    decay = np.exp(-distance)
    return (1 + distance) * decay, -1.5 * decay


def _likelihood_slope(hyperparameters: Array, squares: Array, values: Array) -> Array:
    """The gradient of the log marginal likelihood, by the hyperparameters' logarithms."""
    weights, (signal, noise) = hyperparameters[:-2], hyperparameters[-2:]
    correlation, derivative = _matern(np.einsum("f,fij->ij", weights, squares))
    inverse = _inverse(signal * correlation + (noise + _LEAST_NOISE) * np.eye(len(values)))
    solved = np.einsum("ij,j->i", inverse, values)
    by_entry = (np.outer(solved, solved) - inverse) / 2
    by_weight = signal * weights * np.einsum("fij,ij->f", squares, by_entry * derivative)
    return np.array([*by_weight, signal * (by_entry * correlation).sum(), noise * by_entry.trace()])


def _inverse(matrix: Array) -> Array:
    """The inverse of a positive definite matrix, from that of its Cholesky factor."""
    size = len(matrix)
    # Eliminating in [matrix | identity] leaves the factor on the left and its inverse on the right.
    rows = np.hstack([matrix, np.eye(size)])
    for at in range(size):
        live = rows[:, at : size + at + 1]
        live[at] -= np.einsum("k,kj->j", live[:at, 0], live[:at])
        live[at] /= np.sqrt(live[at, 0])
    return np.asarray(np.einsum("ki,kj->ij", rows[:, size:], rows[:, size:]))
