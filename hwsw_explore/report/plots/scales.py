"""Scales, ticks and number formats for axes and colour bars."""

from collections.abc import Sequence
from math import floor, log10
from typing import Literal

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colorizer import ColorizingArtist
from matplotlib.colors import LogNorm, Normalize
from matplotlib.ticker import FuncFormatter, Locator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike

_LOG_FROM_RATIO = 8
_MAX_TICKS = 10
#: Safe for the colour-blind, and in order when printed in grey.
SHADES = colormaps["viridis"].with_extremes(bad="#DDDDDD")


class RoundTicks(Locator):
    """Ticks at 1, 2 and 5 times the powers of ten, thinned out over a wide range."""

    def __init__(self, smallest: float = 0) -> None:
        self._smallest = smallest

    def __call__(self) -> Sequence[float]:
        assert self.axis is not None
        return self.tick_values(*sorted(self.axis.get_view_interval()))

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        low, ticks = max(vmin, self._smallest), []
        if 0 < low < vmax:
            powers = range(floor(log10(low)), floor(log10(vmax)) + 1)
            for steps in ((1, 2, 5), (1, 3), (1,)):
                ticks = [t for n in powers for step in steps if low <= (t := step * 10**n) <= vmax]
                if len(ticks) < _MAX_TICKS:
                    break
        if len(ticks) < 2:
            return list(MaxNLocator(5).tick_values(vmin, vmax))
        return [0, *ticks] if vmin <= 0 else ticks


def _wants_log(values: ArrayLike) -> bool:
    numbers = np.asarray(values, dtype=float)
    positive = numbers[numbers > 0]
    spread = len(positive) and positive.max() > positive.min() * _LOG_FROM_RATIO
    return bool(spread and not (numbers < 0).any())


def scale_axis(axes: Axes, which: Literal["x", "y"], values: ArrayLike) -> None:
    """Make the axis linear, or logarithmic for a wide range. Zero then gets a linear stretch."""
    numbers = np.asarray(values, dtype=float)
    axis, set_scale = (
        (axes.xaxis, axes.set_xscale) if which == "x" else (axes.yaxis, axes.set_yscale)
    )
    if not _wants_log(numbers):
        whole = bool((numbers == numbers.round()).all())
        axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1))
    elif numbers.min() > 0:
        set_scale("log")
        axis.set_major_locator(RoundTicks())
    else:
        smallest = numbers[numbers > 0].min()
        power = 10 ** floor(log10(smallest))
        threshold = max(step * power for step in (1, 2, 5) if step * power <= smallest)
        decades = log10(numbers.max() / threshold)
        set_scale("symlog", linthresh=threshold, linscale=decades / 8)
        axis.set_major_locator(RoundTicks(threshold))
    write_plainly(axis)


def write_plainly(axis: Axis) -> None:
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.12g}"))


def shade_scale(values: ArrayLike) -> Normalize:
    numbers = np.asarray(values, dtype=float)
    kind = LogNorm if _wants_log(numbers) and numbers.min() > 0 else Normalize
    return kind(numbers.min(), numbers.max())


def add_colour_bar(axes: Axes, shaded: ColorizingArtist, title: str) -> None:
    ticks = RoundTicks() if isinstance(shaded.norm, LogNorm) else None
    bar = axes.figure.colorbar(shaded, ax=axes, label=title, ticks=ticks, pad=0.02, shrink=0.8)
    write_plainly(bar.ax.yaxis)


def rounded(value: float) -> str:
    """The value with three significant digits, or with all of its whole part.

    >>> rounded(3.14159), rounded(12345.6)
    ('3.14', '12,346')
    """
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
