"""The model's own algebra, against the textbook's formulae in LAPACK."""

import numpy as np
import pytest

from hwsw_explore.searches.features import encode, logarithms
from hwsw_explore.searches.gaussian_process import GaussianProcess, Posterior, _likelihood_slope

FEATURES = np.random.default_rng(0).random((3, 40))
VALUES = np.sin(3 * FEATURES[0]) + FEATURES[1]
HYPERPARAMETERS = np.array([2.0, 0.5, 0.1, 1.5, 0.01])
SQUARES = (FEATURES[:, :, None] - FEATURES[:, None, :]) ** 2


def covariance(hyperparameters):
    *weights, signal, noise = hyperparameters
    distance = np.sqrt(3 * np.tensordot(weights, SQUARES, 1))
    return signal * (1 + distance) * np.exp(-distance) + (noise + 1e-6) * np.eye(len(VALUES))


def test_the_posterior_is_the_conditional_normal():
    seen, prior = VALUES[:25], covariance(HYPERPARAMETERS)
    posterior = Posterior(FEATURES, HYPERPARAMETERS, range(25), seen, usual=0.3)
    solved = np.linalg.solve(prior[:25, :25], prior[:25, 25:])
    variance = np.diag(prior[25:, 25:] - prior[25:, :25] @ solved)
    assert posterior.mean[25:] == pytest.approx(0.3 + (seen - 0.3) @ solved)
    assert posterior.deviation[25:] == pytest.approx(seen.std() * np.sqrt(variance))


def test_the_slope_is_that_of_the_likelihood():
    def likelihood(change):
        matrix = covariance(HYPERPARAMETERS * np.exp(change))
        return -(VALUES @ np.linalg.solve(matrix, VALUES) + np.linalg.slogdet(matrix)[1]) / 2

    slopes = [(likelihood(step) - likelihood(-step)) / 2e-5 for step in 1e-5 * np.eye(5)]
    assert _likelihood_slope(HYPERPARAMETERS, SQUARES, VALUES) == pytest.approx(slopes, rel=1e-5)


def test_a_fit_finds_the_feature_that_does_not_matter():
    curved, straight, idle, *_ = GaussianProcess().fit("abc", FEATURES, VALUES)
    assert curved > straight > 10 * idle


def test_logarithms_keep_the_order_of_any_figures():
    logs = logarithms(np.array([-np.inf, -5, -1e-9, 0, 1e-9, 3, 1e200, np.inf]))
    assert np.isfinite(logs).all()
    assert (np.diff(logs) > 0).all()


def test_many_names_make_one_feature_and_a_few_make_one_each():
    designs = [{"curve": f"c{n}", "bus": "abc"[n % 3], "mac": True} for n in range(30)]
    assert encode(designs)[0] == ["curve", ("bus", "a"), ("bus", "b"), ("bus", "c")]
