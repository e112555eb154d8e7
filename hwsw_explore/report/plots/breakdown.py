"""Bar charts of a design's area and time, by part."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from hwsw_explore.errors import DesignError
from hwsw_explore.evaluation.cycle_shares import COPROCESSOR, HOST
from hwsw_explore.evaluation.result import Result
from hwsw_explore.report.plots import groups
from hwsw_explore.report.plots.figure import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PINK,
    RED,
    SIZE,
    SKY,
    Canvas,
    add_legend,
    add_note,
    ink_on,
    say_empty,
    set_title,
)
from hwsw_explore.report.plots.labels import BoxLabels
from hwsw_explore.report.plots.scales import write_plainly
from hwsw_explore.results.columns import area_unit, column_name, varying_knobs
from hwsw_explore.rtl.groups import BUS, CONTROL, MULTIPLEXERS, STORAGE, UNITS

_COLOURS = {
    UNITS: BLUE,
    STORAGE: GREEN,
    MULTIPLEXERS: SKY,
    CONTROL: PINK,
    BUS: ORANGE,
    HOST: RED,
    COPROCESSOR: BLUE,
}
_MAX_COMPONENTS, _MAX_DESIGNS = 24, 60
_TIMES = ("cycles", "host_cycles", "bus_cycles_total")
_BUS_NOTE = "Bus includes the host's instructions that move the words."
_NOT_SPLIT = "firmware is measured as a whole, and its time has no parts"


class _Share(NamedTuple):
    name: str
    group: str
    size: int


def draw_area(canvas: Canvas, result: Result, subject: str) -> Axes:
    bars = [_Share(each.name, each.group, each.area) for each in result.breakdown if each.area]
    bars.sort(key=lambda bar: -bar.size)
    if not bars:
        raise DesignError("kind=area needs hardware, and this design has none")
    unit = area_unit(pd.DataFrame([result.row()]))
    axes = _draw_bars(canvas, bars, _MAX_COMPONENTS)
    set_title(axes, f"{subject}: {result.area:,} {unit}, {result.area_source}")
    axes.set_xlabel(f"area ({unit})")
    return axes


def draw_time(canvas: Canvas, result: Result, subject: str) -> Axes:
    if not result.cycle_shares:
        raise DesignError(f"kind=time needs a host's profile: {_NOT_SPLIT}")
    bars = [
        _Share(each.label, each.phase if each.phase in (HOST, BUS) else COPROCESSOR, each.cycles)
        for each in result.cycle_shares
    ]
    axes = _draw_bars(canvas, bars, len(bars))
    set_title(axes, f"{subject}: {result.cycles:,} cycles")
    axes.set_xlabel("cycles")
    add_note(axes, [_BUS_NOTE] if result.host_cycles else [])
    return axes


def _draw_bars(canvas: Canvas, bars: Sequence[_Share], most: int) -> Axes:
    """Draw at most `most` bars, the last of which sums the rest. The legend's shares count all."""
    total, sums = sum(bar.size for bar in bars), Counter[str]()
    for bar in bars:
        sums[bar.group] += bar.size
    if len(bars) > most:
        shown, rest = bars[: most - 1], bars[most - 1 :]
        bars = [*shown, _Share(f"{len(rest)} others", "", sum(bar.size for bar in rest))]
    axes = canvas(SIZE[0], 1.3 + 0.22 * max(len(bars), 4))
    colours = [_COLOURS.get(bar.group, GREY) for bar in bars]
    drawn = axes.barh(range(len(bars)), [bar.size for bar in bars], color=colours, height=0.75)
    axes.bar_label(drawn, [f"{bar.size:,}" for bar in bars], padding=3, fontsize=8)
    axes.set_yticks(range(len(bars)), [bar.name for bar in bars], fontsize=8)
    axes.set_ylim(len(bars) - 0.4, -0.6)
    axes.margins(x=0.12)
    axes.locator_params("x", nbins=6, integer=True)
    write_plainly(axes.xaxis)
    legend = [
        (Patch(color=_COLOURS.get(group, GREY)), f"{group}, {size / total:.1%}")
        for group, size in sums.most_common()
    ]
    add_legend(axes, legend)
    return axes


def draw_time_shares(canvas: Canvas, table: pd.DataFrame) -> Axes:
    """Draw a stacked bar for each design: the shares of host, bus and coprocessor in its time."""
    rows = table.dropna(subset=[column_name(table, name) for name in _TIMES])
    if len(rows) > _MAX_DESIGNS:
        raise DesignError(
            f"kind=time shows up to {_MAX_DESIGNS} designs, and the table has {len(rows)}."
            " Choose some with where, such as 'pareto'"
        )
    axes = canvas(SIZE[0], 1.6 + 0.24 * max(len(rows), 3))
    set_title(axes, groups.subject(rows))
    if rows.empty:
        say_empty(axes, f"No design: {_NOT_SPLIT}" if len(table) else "No design is ok")
        return axes
    total, host, bus = (rows[name].to_numpy(dtype=float) for name in _TIMES)
    labels, left = BoxLabels(axes), 0 * total
    parts = {HOST: host, BUS: bus, COPROCESSOR: total - host - bus}
    for name, cycles in parts.items():
        shares = 100 * cycles / total
        axes.barh(range(len(rows)), shares, left=left, color=_COLOURS[name], height=0.8)
        for place, (start, share) in enumerate(zip(left, shares, strict=True)):
            labels.add(start, place, share, 0.8, [f"{share:.0f}%"], ink_on(_COLOURS[name]))
        left = left + shares
    knobs = varying_knobs(rows) or ["curve"]
    names = [groups.values_text(row, knobs) for _, row in rows.iterrows()]
    axes.set_yticks(range(len(rows)), names, fontsize=8)
    for place, cycles in enumerate(total):
        axes.text(101, place, f"{cycles:,.0f}", va="center", fontsize=8)
    axes.set(xlim=(0, 118), ylim=(len(rows) - 0.4, -0.6), xticks=range(0, 101, 25))
    axes.spines["bottom"].set_bounds(0, 100)
    axes.set_xlabel("share of cycles (%), and their number")
    add_legend(axes, [(Patch(color=_COLOURS[name]), name) for name in parts])
    notes = [f"Rows: {', '.join(knobs)}.", _BUS_NOTE]
    if left_out := len(table) - len(rows):
        notes.append(f"{left_out} rows are left out: {_NOT_SPLIT}.")
    add_note(axes, notes)
    return axes
