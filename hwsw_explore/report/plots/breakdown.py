"""Bar charts of a design's area and time, by part."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.patches import Patch
from numpy.typing import NDArray

from hwsw_explore.errors import DesignError
from hwsw_explore.evaluation.cycle_shares import COPROCESSOR, HOST
from hwsw_explore.evaluation.result import Result
from hwsw_explore.files.markup import plot_text
from hwsw_explore.report.plots.captions import Note, cut_apart, subject, values_texts
from hwsw_explore.report.plots.figure import BLUE, GREEN, INK, ORANGE, PINK, SKY, ink_on
from hwsw_explore.report.plots.groups import count_groups
from hwsw_explore.report.plots.labels import BoxLabels
from hwsw_explore.report.plots.page import LEADING, USUAL_SIZE, Page, PageOptions
from hwsw_explore.report.plots.scales import count_ticks, name_ticks, number_ticks
from hwsw_explore.report.plots.selection import ok_rows, why_none_is_ok
from hwsw_explore.report.plots.typeset import text_width, wrap
from hwsw_explore.results.columns import area_unit, column_name, varying_knobs
from hwsw_explore.rtl.groups import BUS, CONTROL, MULTIPLEXERS, STORAGE, UNITS

#: The colour and the hatching of each group. Colours of a like grey differ in hatching.
_LOOKS = {
    UNITS: (BLUE, ""),
    STORAGE: (GREEN, "/////"),
    MULTIPLEXERS: (SKY, "\\\\\\\\\\"),
    CONTROL: (PINK, "xxxxx"),
    BUS: (ORANGE, ""),
    HOST: ("#F9F3B0", ""),
    COPROCESSOR: (BLUE, ""),
}
_MAX_COMPONENTS, _MAX_DESIGNS = 24, 60
#: The least that the bars of designs take of the page's width: in print, and else.
_BARS_SHARE = {True: 0.39, False: 0.52}
_TIMES = ("cycles", "host_cycles", "bus_cycles_total")
_BUS_NOTE = Note(
    "Bus includes the host's instructions that move the words.", "Bus includes the host's moves."
)
_NOT_SPLIT = "firmware is measured as a whole, and its time has no parts"


class _Share(NamedTuple):
    name: str
    group: str
    size: int


def draw_area(options: PageOptions, result: Result, subject: str) -> Page:
    bars = [_Share(each.name, each.group, each.area) for each in result.breakdown if each.area]
    bars.sort(key=lambda bar: -bar.size)
    if not bars:
        raise DesignError("kind=area needs hardware, and this design has none")
    unit = area_unit(pd.DataFrame([result.row()]))
    page = _page_for(options, min(len(bars), _MAX_COMPONENTS))
    page.set_titles(f"{subject}: {result.area:,} {unit}", f"area ({unit})")
    page.add_notes([Note(f"Area is {result.area_source}.")])
    _draw_bars(page, bars, _MAX_COMPONENTS)
    return page


def draw_time(options: PageOptions, result: Result, subject: str) -> Page:
    if not result.cycle_shares:
        raise DesignError(f"kind=time needs a host's profile: {_NOT_SPLIT}")
    bars = [
        _Share(each.label, each.phase if each.phase in (HOST, BUS) else COPROCESSOR, each.cycles)
        for each in result.cycle_shares
    ]
    page = _page_for(options, len(bars))
    page.set_titles(f"{subject}: {result.cycles:,} cycles", "cycles")
    page.add_notes([_BUS_NOTE] if result.host_cycles else [])
    _draw_bars(page, bars, len(bars))
    return page


def _page_for(options: PageOptions, bars: int) -> Page:
    return Page(options, (USUAL_SIZE[0], 1.5 + 0.24 * max(bars, 4)))


def _look(group: str) -> dict[str, Any]:
    colour, hatch = _LOOKS.get(group, ("white", ""))
    return {"facecolor": colour, "hatch": hatch, "edgecolor": INK, "linewidth": 0.4}


def _draw_bars(page: Page, bars: Sequence[_Share], most: int) -> None:
    """Draw at most `most` bars, the last of which sums the smallest. The legend counts all."""
    axes, total, sums = page.axes, sum(bar.size for bar in bars), Counter[str]()
    for bar in bars:
        sums[bar.group] += bar.size
    shares = [
        (Patch(**_look(group)), f"{group}, {size / total:.1%}")
        for group, size in sums.most_common()
    ]
    page.set_legend(shares, inside=True)
    axes.set_yticks([])
    count = page.rows_that_fit(min(len(bars), most), page.type.legend * LEADING)
    if len(bars) > count:
        ranked = sorted(range(len(bars)), key=lambda place: -bars[place].size)
        shown = [bars[place] for place in sorted(ranked[: count - 1])]
        rest = total - sum(bar.size for bar in shown)
        bars = [*shown, _Share(f"{len(bars) - len(shown)} others", "", rest)]
    drawn = axes.barh(range(len(bars)), [bar.size for bar in bars], height=0.75)
    for patch, bar in zip(drawn, bars, strict=True):
        patch.set(**_look(bar.group))
    axes.bar_label(drawn, [f"{bar.size:,}" for bar in bars], padding=3, fontsize=page.type.legend)
    name_ticks(axes.yaxis, [*map(plot_text, cut_apart([bar.name for bar in bars], 24))])
    axes.tick_params("y", labelsize=page.type.legend)
    axes.set_ylim(len(bars) - 0.5, -0.5)
    axes.margins(x=0.12)
    count_ticks(axes.xaxis)


def draw_time_shares(options: PageOptions, table: pd.DataFrame, where: str | None) -> Page:
    """Draw a stacked bar for each design: the shares of host, bus and coprocessor in its time."""
    ok = ok_rows(table)
    rows = ok.dropna(subset=[column_name(ok, name) for name in _TIMES])
    if len(rows) > _MAX_DESIGNS:
        raise DesignError(
            f"kind=time shows up to {_MAX_DESIGNS} designs, and the table has {len(rows)}."
            " Choose some with where, such as 'pareto'"
        )
    page = _page_for(options, len(rows))
    axes, size = page.axes, page.type.small if page.compact else page.type.legend
    if rows.empty:
        page.set_titles(subject(rows))
        page.say_empty(f"No design: {_NOT_SPLIT}" if len(ok) else why_none_is_ok(table, where))
        return page
    page.set_titles(subject(rows), "share of cycles (%)")
    _explain_parts(page, _parts_of_time(rows))
    knobs = varying_knobs(rows) or ["curve"]
    knobs = _telling(rows, knobs) if page.compact else knobs
    page.add_notes([Note(f"Left: {', '.join(knobs)}. Right: cycles."), _BUS_NOTE])
    if left_out := len(ok) - len(rows):
        page.add_notes([Note(f"{left_out} rows are left out: {_NOT_SPLIT}.")])
    page.advice = "fewer designs with where"
    width = (1 - _BARS_SHARE[page.compact]) * page.width
    width -= text_width(f"{rows['cycles'].max():,.0f}", size)
    names = [wrap(plot_text(name), width, size) for name in values_texts(rows, knobs)]
    places = _designs_that_fit(page, rows, (1 + max(each.count("\n") for each in names)) * size)

    parts = _parts_of_time(rows.iloc[places])
    _explain_parts(page, parts)  # again, since a part may be only in designs that did not fit
    total = rows["cycles"].to_numpy(dtype=float)[places]
    labels, left = BoxLabels(axes, page.type.small, upright=False), 0 * total
    for name, cycles in parts.items():
        shares = 100 * cycles / total
        axes.barh(range(len(total)), shares, left=left, height=0.85, **_look(name))
        for place, (start, share) in enumerate(zip(left, shares, strict=True)):
            labels.add(start, place, share, 1, [f"{share:.0f}%"], ink_on(_LOOKS[name][0]))
        left = left + shares
    axes.set_yticks(range(len(total)), [names[place] for place in places], fontsize=size)
    for place, cycles in enumerate(total):
        axes.annotate(
            f"{cycles:,.0f}", (100, place), (3, 0), textcoords="offset points", va="center"
        ).set(fontsize=size, annotation_clip=False)
    axes.set(xlim=(0, 100), ylim=(len(total) - 0.5, -0.5))
    number_ticks(axes.xaxis, lambda low, high: (range(0, 101, step) for step in (25, 50, 100)))
    return page


def _parts_of_time(rows: pd.DataFrame) -> dict[str, NDArray[np.float64]]:
    total, host, bus = (rows[name].to_numpy(dtype=float) for name in _TIMES)
    return {HOST: host, BUS: bus, COPROCESSOR: total - host - bus}


def _explain_parts(page: Page, parts: Mapping[str, NDArray[np.float64]]) -> None:
    page.set_legend([(Patch(**_look(name)), name) for name, each in parts.items() if each.any()])


def _telling(rows: pd.DataFrame, knobs: list[str]) -> list[str]:
    """The knobs without those that tell no more rows apart than the others do."""
    kept, distinct = knobs, count_groups(rows, knobs)
    for knob in reversed(knobs):
        fewer = [each for each in kept if each != knob]
        kept = fewer if fewer and count_groups(rows, fewer) == distinct else kept
    return kept


def _designs_that_fit(page: Page, rows: pd.DataFrame, height: float) -> list[int]:
    """The places of all rows, or of as many as fit, spread evenly over the order of cycles."""

    def note(count: int) -> Note:
        return Note(f"{count} of {len(rows)} designs, evenly from fewest to most cycles.")

    page.axes.set_yticks([])
    # Names of one design lie closer together than those of two.
    pitch = height * LEADING + (0.5 if height <= page.type.legend else 2)
    count = page.rows_that_fit(len(rows), pitch, note(len(rows)))
    if count == len(rows):
        return list(range(count))
    page.add_notes([note(count)])
    ranked = np.argsort(rows["cycles"].to_numpy(dtype=float), kind="stable")
    return list(ranked[np.linspace(0, len(rows) - 1, count).round().astype(int)])
