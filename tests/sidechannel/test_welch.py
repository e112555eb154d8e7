"""The statistics, against SciPy's."""

import numpy as np
import pytest
from scipy import stats

from hwsw_explore.sidechannel.assessment import FEWEST_TRACES
from hwsw_explore.sidechannel.welch import FALSE_ALARM, Moments, threshold, welch_t


def moments(traces):
    found = Moments(np.shape(traces)[1:])
    for trace in np.asarray(traces, np.uint32):
        found.add(trace)
    return found


@pytest.mark.filterwarnings("ignore:Precision loss")
@pytest.mark.parametrize("offset", [0, 100_000])
def test_t_is_welchs(offset):
    rng = np.random.default_rng(1)
    one = offset + rng.binomial(160, 0.5, (70, 40, 3))
    other = offset + rng.binomial(20, 0.4, (91, 40, 3)) * 10
    one[:, 0] = offset + 75
    expected = stats.ttest_ind(one, other, equal_var=False).statistic
    assert welch_t(moments(one), moments(other)) == pytest.approx(expected, rel=1e-7, abs=1e-9)


@pytest.mark.filterwarnings("ignore:Precision loss")
def test_two_different_constants_leak_and_equal_ones_do_not():
    size = FEWEST_TRACES // 2
    t = welch_t(moments([[0, 99_999, 99_999]] * size), moments([[0, 99_999, 99_998]] * size))
    assert t[:2].tolist() == [0, 0]
    assert t[2] > threshold(10**8, size)
    one_off = stats.ttest_ind([2] + [1] * (size - 1), [0] * size, equal_var=False).statistic
    assert t[2] == pytest.approx(one_off - 1)


@pytest.mark.parametrize("size", [50, 51, 1000, 5_000_000])
@pytest.mark.parametrize("tests", [1, 1000, 50_000_000])
def test_the_threshold_is_bonferronis_for_students_t(tests, size):
    expected = stats.t.isf(FALSE_ALARM / tests / 2, size - 1)
    assert threshold(tests, size) == pytest.approx(expected, rel=1e-6)


def test_a_long_trace_of_noise_passes_four_and_a_half_but_not_the_threshold():
    rng = np.random.default_rng(2)
    one, other = (moments(rng.integers(0, 100, (50, 200_000), np.uint8)) for _ in range(2))
    assert 4.5 < np.abs(welch_t(one, other)).max() < threshold(200_000, 50)


def test_a_trace_of_another_length_is_cut_or_padded():
    found = Moments((2,))
    found.add(np.array([3]))
    found.add(np.array([1, 2, 9]))
    assert (found.sums.tolist(), found.squares.tolist()) == ([4, 2], [10, 4])
