"""The plot of a leakage test: t over time, and below it the components that leak."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import StrMethodFormatter

from hwsw_explore.report.plots.figure import BLUE, GREY, INK, RED, new_axes, root_figure
from hwsw_explore.sidechannel.leakage import Leakage
from hwsw_explore.sidechannel.welch import Values

_INCHES = (9.0, 6.5)
#: About one for each pixel. Each shows the largest of its cycles, so that no peak is lost.
_BINS = 1000
_SHADE = "#F0F0F0"


def draw_leakage(found: Leakage) -> Axes:
    """Draw the largest |t| of each cycle, with a row for each component under it."""
    axes = new_axes(*_INCHES)
    grid = root_figure(axes).add_gridspec(2)
    axes.set_subplotspec(grid[0])
    rows = root_figure(axes).add_subplot(grid[1], sharex=axes)
    edges = np.unique(np.linspace(0, len(found.t), _BINS + 1).astype(int))
    # A peak just outside the loop must not be drawn into it.
    edges = np.union1d(edges, [found.loop.start, found.loop.stop])

    def binned(values: Values) -> Values:
        return np.maximum.reduceat(values, edges[:-1])

    sizes = binned(np.abs(found.t))
    axes.stairs(
        binned(found.control), edges, baseline=None, color=GREY, label="random against random"
    )
    axes.stairs(sizes.max(axis=1), edges, baseline=None, color=BLUE, label="fixed against random")
    axes.axhline(found.threshold, color=RED, ls="--", label=f"threshold {found.threshold:.1f}")
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.tick_params(which="minor", labelleft=False)
    top = 5 * max(sizes.max(), found.threshold, found.control_t)
    axes.set(ylim=(1, top), xlim=(0, edges[-1]), ylabel="largest |t|")
    axes.set_title(found.verdict, parse_math=False)
    axes.legend(loc="upper center", ncols=3, frameon=False)
    axes.tick_params(labelbottom=False)

    for row, leaks in enumerate((sizes > found.threshold).T):
        bars = zip(edges[:-1][leaks], np.diff(edges)[leaks], strict=True)
        rows.broken_barh(list(bars), (row - 0.35, 0.7), color=RED, linewidth=0.4)
    rows.set_yticks(range(len(found.names)), found.names, fontsize=7, color=INK, parse_math=False)
    rows.set_ylim(len(found.names) - 0.5, -0.5)
    rows.set_xlabel("cycle (red: above the threshold; shaded: before and after the scalar loop)")
    for each in (axes, rows):
        each.axvspan(0, found.loop.start, color=_SHADE, zorder=0)
        each.axvspan(found.loop.stop, edges[-1], color=_SHADE, zorder=0)
    return axes
