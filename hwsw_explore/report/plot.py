"""Scatter plots of results, with their Pareto fronts."""

from io import BytesIO
from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from hwsw_explore.errors import DesignError, unknown_name
from hwsw_explore.explore.design import KNOBS
from hwsw_explore.explore.result import OK
from hwsw_explore.explore.table import FRONT_KEYS, on_front

# Okabe and Ito's palette, which is safe for the colour-blind. The markers differ too.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#999999")
MARKERS = "os^Dv<>"
_UNITS = {
    "time_us": "time (µs)",
    "fmax_mhz": "fmax (MHz)",
    "power_uw": "power (µW)",
    "energy_uj": "energy (µJ)",
}
_LOG_FROM_RATIO = 8


def plot(
    table: pd.DataFrame,
    x: str = "area",
    y: str = "time_us",
    by: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the `ok` rows. `by` picks the colours; the default is the first knob with few values."""
    for name in filter(None, (x, y, by)):
        if name not in table.columns:
            raise DesignError(unknown_name("column", name, table.columns))
    rows = table[table["status"] == OK].dropna(subset=[x, y])
    axes = ax or Figure(figsize=(7.5, 4.8), layout="constrained").subplots()
    by = by or next((knob for knob in KNOBS if 1 < rows[knob].nunique() <= len(COLOURS)), None)
    groups = rows.groupby(by, dropna=False) if by else [(None, rows)]
    for (value, group), colour, marker in zip(groups, cycle(COLOURS), cycle(MARKERS)):
        axes.scatter(
            group[x], group[y], s=22, color=colour, marker=marker, alpha=0.8, label=str(value)
        )
    for _, front in rows[on_front(rows, (x, y))].sort_values(x).groupby(FRONT_KEYS):
        axes.step(front[x], front[y], where="post", color="0.25", linewidth=1, zorder=0)
    for axis, name, set_scale in (
        (axes.xaxis, x, axes.set_xscale),
        (axes.yaxis, y, axes.set_yscale),
    ):
        unit = "GE" if set(rows["target"]) == {"asic"} else "LUTs"
        axis.set_label_text(f"area ({unit})" if name == "area" else _UNITS.get(name, name))
        if len(rows) and 0 < rows[name].min() * _LOG_FROM_RATIO < rows[name].max():
            set_scale("log")
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
            axis.set_minor_formatter(NullFormatter())
    axes.set_title(", ".join(dict.fromkeys([*rows["curve"], *rows["target"]])))
    axes.grid(alpha=0.25)
    if by:
        axes.legend(title=by)
    return axes


def figure_bytes(axes: Axes, kind: str) -> bytes:
    figure, buffer = axes.get_figure(root=True), BytesIO()
    assert figure is not None
    figure.savefig(buffer, format=kind, dpi=130)
    return buffer.getvalue()
