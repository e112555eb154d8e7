"""The ECP5 estimate against the committed routes of designs that took no part in its fit."""

import pandas as pd
import pytest

from hwsw_explore.cost.target_file import load_target
from tests.benchmarks import routed_clocks
from tests.benchmarks.cost_fit import artix7_delays
from tests.benchmarks.routed_designs import HELD_OUT, TABLE


@pytest.fixture(scope="module")
def held_out():
    return routed_clocks.with_estimates(routed_clocks.routed_rows(pd.read_csv(TABLE), HELD_OUT))


@pytest.mark.slow
def test_the_held_out_clocks(held_out):
    median, worst, rank_correlation = routed_clocks.accuracy(held_out, "mhz")
    assert len(held_out) >= 20
    assert median <= routed_clocks.MOST_MEDIAN
    # These two miss their goals, as docs/cost.md says. The limits only catch a decline.
    assert abs(worst) <= 30
    assert rank_correlation >= 0.85


def test_the_held_out_areas(held_out):
    median, worst, _ = routed_clocks.accuracy(held_out, "luts")
    assert median <= 7
    assert abs(worst) <= 20


def test_artix7_follows_the_routed_fit():
    artix, ecp5 = load_target("artix7"), load_target("ecp5")
    assert vars(artix.delays) | {"read_ns": artix.technology.block_ram.read_ns} == artix7_delays()
    assert artix.technology.wire_growth == ecp5.technology.wire_growth
