from pathlib import Path

import pytest

import hwsw_explore as hx


@pytest.fixture(scope="session")
def sample():
    """A file as version 0.1.0 wrote it. It must keep loading, so it is never regenerated."""
    return Path(__file__).parents[1] / "data/0.1.0/results.csv"


@pytest.fixture
def results(sample):
    return hx.load(sample)


@pytest.fixture(scope="session")
def result():
    return hx.evaluate(curve="B-163", multipliers=2, digit=41, scalar_bits=8)
