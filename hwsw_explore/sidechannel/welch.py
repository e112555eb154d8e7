"""Welch's t-test of counts, from running sums, and its threshold for many tests."""

from math import exp, lgamma, log

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

#: The chance that any sample of a trace without a leak passes the threshold.
FALSE_ALARM = 1e-5
_THRESHOLDS = 4.0, 1e9
#: Enough for the continued fraction to converge between those.
_FRACTION_TERMS = 200


class Moments:
    """The sums and the sums of squares of one class of traces, sample by sample.

    They are whole numbers far below 2^53, and so exact.
    """

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.traces = 0
        self.sums, self.squares = np.zeros(shape), np.zeros(shape)

    def add(self, trace: NDArray[np.integer]) -> None:
        """Add a trace. It is cut to the length of the sums, or padded with zeros."""
        values = trace[: len(self.sums)].astype(np.float64)
        self.traces += 1
        self.sums[: len(values)] += values
        self.squares[: len(values)] += np.square(values, out=values)

    def variance_of_mean(self) -> Values:
        n = self.traces
        return (n * self.squares - np.square(self.sums)) / (n * n * (n - 1))


def welch_t(one: Moments, other: Moments) -> Values:
    """Welch's t for each sample.

    Where both classes are constant it has no value. It is then what it would be if one trace were
    off by one count: 0 for equal constants, and else at least the size of a class.

    >>> one, other = Moments((3,)), Moments((3,))
    >>> for n in range(50):
    ...     one.add(np.array([7, 7, n % 2]))
    ...     other.add(np.array([7, 5, 0]))
    >>> welch_t(one, other).round(6).tolist()
    [0.0, 100.0, 7.0]
    """
    variance = one.variance_of_mean() + other.variance_of_mean()
    least = 1 / max(one.traces, other.traces) ** 2
    difference = one.sums / one.traces - other.sums / other.traces
    return difference / np.sqrt(np.maximum(variance, least))


def threshold(tests: int, smaller_class: int) -> float:
    """The |t| that any of so many tests passes by chance at most `FALSE_ALARM` of the time.

    This is Bonferroni's correction. The degrees of freedom are the fewest that Welch's test can
    have, which it has wherever the fixed class is constant.

    >>> round(threshold(100_000, 1000), 2), round(threshold(100_000, 50), 2)
    (6.54, 8.18)
    """
    low, high = _THRESHOLDS
    while high - low > 1e-12 * high:
        middle = (low + high) / 2
        if _both_tails(middle, smaller_class - 1) > FALSE_ALARM / tests:
            low = middle
        else:
            high = middle
    return high


def _both_tails(t: float, freedom: int) -> float:
    """The chance that Student's t lies beyond ±t, which is an incomplete beta function."""
    a, x = freedom / 2, freedom / (freedom + t * t)
    fraction = 1.0
    for n in reversed(range(1, _FRACTION_TERMS)):
        m = n // 2
        numerator = -(a + m) * (a + m + 0.5) if n % 2 else m * (0.5 - m)
        fraction = 1 + numerator * x / ((a + n - 1) * (a + n) * fraction)
    front = a * log(x) + log(1 - x) / 2 + lgamma(a + 0.5) - lgamma(a + 1) - lgamma(0.5)
    return exp(front) / fraction
