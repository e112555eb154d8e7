"""Scales, ticks and number formats for axes and colour bars."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from math import floor, log10
from typing import Literal

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.colorizer import ColorizingArtist
from matplotlib.colors import LogNorm, Normalize
from matplotlib.ticker import Formatter, FuncFormatter, Locator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from hwsw_explore.report.plots.page import Page
from hwsw_explore.report.plots.typeset import text_width

_LOG_FROM_RATIO = 8
_MAX_TICKS, _MAX_NAMED_TICKS = 10, 24
#: The least gap between labels, as a multiple of their size, and the most points that one juts out.
_LABEL_GAP, _JUT = 0.7, 2
#: An axis that ends outside this range is written in powers of ten.
_PLAIN = (1e-3, 1e7)
#: Safe for the colour-blind, and in order when printed in grey.
SHADES = colormaps["viridis"]

#: Gives sets of ticks for a range, from the finest to the coarsest.
TickChoices = Callable[[float, float], Iterable[Sequence[float]]]


class FittedTicks(Locator):
    """The first of some sets of ticks whose labels stay apart, at the axis's present length."""

    def __init__(self, choices: TickChoices) -> None:
        self._choices = choices

    def __call__(self) -> Sequence[float]:
        assert self.axis is not None
        return self.tick_values(*sorted(self.axis.get_view_interval()))

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        axis, fewest = self.axis, list[float]()
        assert isinstance(axis, Axis)
        level, font = isinstance(axis, XAxis), axis.majorTicks[0].label1.get_fontproperties()
        length = axis.axes.bbox.size[0 if level else 1] * 72 / axis.axes.figure.dpi
        for choice in self._choices(vmin, vmax):
            ticks = np.array([tick for tick in choice if vmin <= tick <= vmax], dtype=float)
            ends = axis.get_transform().transform(np.array([vmin, vmax, *ticks]))
            places = (ends[2:] - ends[0]) / (ends[1] - ends[0]) * length
            texts = map(axis.get_major_formatter(), ticks)
            halves = (
                np.array([text_width(t, font) if level else font.get_size() for t in texts]) / 2
            )
            # A label that juts out would shorten the axis, and could then change the choice.
            kept = (places + halves <= length + _JUT) | (ticks == vmax) | (not level)
            gaps = np.diff(places[kept]) - halves[kept][1:] - halves[kept][:-1]
            if len(gaps) and gaps.min() >= _LABEL_GAP * font.get_size():
                return list(ticks[kept])
            fewest = list(ticks[kept]) or fewest
        return fewest[:1]


class PlainNumbers(Formatter):
    """Numbers in full, or in powers of ten on an axis where they would be very long."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        assert self.axis is not None
        if x == 0 or _PLAIN[0] <= np.abs(self.axis.get_view_interval()).max() < _PLAIN[1]:
            return self.fix_minus(f"{x + 0:,.12g}")
        digits, power = f"{x:.9e}".split("e")
        factor = "" if float(digits) == 1 else rf"{float(digits):.10g}{{\times}}"
        return rf"$\mathdefault{{{factor}10^{{{int(power)}}}}}$"


def even_ticks(low: float, high: float, whole: bool = False) -> Iterator[Sequence[float]]:
    for bins in range(7, 1, -1):
        locator = MaxNLocator(bins, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1)
        yield list(locator.tick_values(low, high))


def round_ticks(low: float, high: float, smallest: float = 0) -> Iterator[Sequence[float]]:
    """Ticks at 1, 2 and 5 times the powers of ten, and then ever fewer."""
    start = max(low, smallest)
    if 0 < start < high:
        powers = range(floor(log10(start)), floor(log10(high)) + 1)
        choices = [
            [step * 10.0**n for n in powers for step in each] for each in ((1, 2, 5), (1, 3))
        ]
        choices += [[10.0**n for n in powers if n % stride == 0] for stride in (1, 2, 3, 6)]
        for choice in choices:
            ticks = [tick for tick in choice if start <= tick <= high]
            if 2 <= len(ticks) < _MAX_TICKS:
                yield from ([[0, *ticks], [0, *ticks[1:]]] if low <= 0 else [ticks])
    yield from even_ticks(low, high)


def wants_log(values: ArrayLike) -> bool:
    numbers = np.asarray(values, dtype=float)
    positive = numbers[numbers > 0]
    spread = len(positive) and positive.max() > positive.min() * _LOG_FROM_RATIO
    return bool(spread and not (numbers < 0).any())


def zero_stretch(values: ArrayLike) -> tuple[float, float]:
    """Where a logarithmic axis's linear stretch from zero ends, and its length in decades."""
    numbers = np.asarray(values, dtype=float)
    smallest = numbers[numbers > 0].min()
    power = 10 ** floor(log10(smallest))
    threshold = max(step * power for step in (1, 2, 5) if step * power <= smallest)
    return threshold, log10(numbers.max() / threshold) / 8


def scale_axis(
    axes: Axes, which: Literal["x", "y"], values: ArrayLike, tick_each: bool = False
) -> None:
    """Make the axis linear, or logarithmic for a wide range. Zero then gets a linear stretch.

    With `tick_each`, the ticks are the values themselves if there is room for all.
    """
    numbers = np.asarray(values, dtype=float)
    axis, set_scale = (
        (axes.xaxis, axes.set_xscale) if which == "x" else (axes.yaxis, axes.set_yscale)
    )
    choices: TickChoices = round_ticks
    if not wants_log(numbers):
        choices = partial(even_ticks, whole=bool((numbers == numbers.round()).all()))
    elif numbers.min() > 0:
        set_scale("log")
    else:
        threshold, decades = zero_stretch(numbers)
        set_scale("symlog", linthresh=threshold, linscale=decades)
        choices = partial(round_ticks, smallest=threshold)
    each = np.unique(numbers).tolist() if tick_each else []
    first = [each] if len(each) <= _MAX_NAMED_TICKS else []
    number_ticks(axis, lambda low, high: (*first, *choices(low, high)))


def number_ticks(axis: Axis, choices: TickChoices = even_ticks) -> None:
    axis.set_major_locator(FittedTicks(choices))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(PlainNumbers())


def count_ticks(axis: Axis) -> None:
    number_ticks(axis, partial(even_ticks, whole=True))


def name_ticks(axis: Axis, names: Sequence[str], thin: bool = False) -> None:
    """Put escaped names at 0, 1, 2 and so on. Rising numbers may be thinned out, words not."""
    texts, places = dict(enumerate(names)), range(len(names))
    if thin:
        steps = range(1 + (len(names) - 1) // _MAX_NAMED_TICKS, len(names) + 1)
        axis.set_major_locator(FittedTicks(lambda low, high: (places[::step] for step in steps)))
        axis.set_major_formatter(FuncFormatter(lambda place, _: texts.get(round(place), "")))
    else:
        axis.set_ticks(places, list(texts.values()))


def shade_scale(values: ArrayLike) -> Normalize:
    numbers = np.asarray(values, dtype=float)
    kind = LogNorm if wants_log(numbers) and numbers.min() > 0 else Normalize
    return kind(numbers.min(), numbers.max())


def add_colour_bar(page: Page, shaded: ColorizingArtist, title: str) -> None:
    # As a part of the axes, it moves with them in any figure.
    bar = page.axes.inset_axes((1.025, 0, 0.035, 1))
    page.axes.figure.colorbar(shaded, cax=bar)
    number_ticks(bar.yaxis, round_ticks if isinstance(shaded.norm, LogNorm) else even_ticks)
    page.style_ticks(bar)
    page.set_bar_title(bar, title)


def rounded(value: float) -> str:
    """The value with three significant digits, or with all of its whole part.

    >>> rounded(3.14159), rounded(12345.6)
    ('3.14', '12,346')
    """
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def abridged(value: float) -> str:
    """The value with three significant digits, in thousands, millions or billions.

    >>> abridged(3.14159), abridged(12345.6), abridged(999_999)
    ('3.14', '12.3k', '1M')
    """
    value = float(f"{value:.3g}")
    power = sum(abs(value) >= 1000**n for n in (1, 2, 3))
    return f"{value / 1000**power:.3g}{' kMG'[power]}".strip()
