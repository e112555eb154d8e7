"""A schedule as a Gantt chart."""

from collections.abc import Iterator
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from hwsw_explore.errors import DesignError
from hwsw_explore.evaluation.cycle_shares import SELF_TIMED
from hwsw_explore.evaluation.result import Result
from hwsw_explore.files.markup import plot_text
from hwsw_explore.ir.graph import Block, Kind
from hwsw_explore.report.plots.blocks import (
    chosen_blocks,
    operation_legend,
    squaring_runs,
    value_name,
)
from hwsw_explore.report.plots.figure import GREY, INK, OPERATION_COLOURS, ink_on
from hwsw_explore.report.plots.labels import BoxLabels
from hwsw_explore.report.plots.page import Page, PageOptions
from hwsw_explore.report.plots.scales import count_ticks, name_ticks
from hwsw_explore.schedule.records import BlockSchedule, Execution, Schedule

_READ, _WRITE = "read port ", "write port "
_HEIGHT, _NARROW = 0.76, 0.24
_WIDTH = 10.0


class _LaneBar(NamedTuple):
    """A bar on the lane of a unit or a RAM port.

    It occupies the lane from cycle `first` up to `end`, and computes during `busy`.
    """

    lane: str
    kind: Kind
    first: int
    end: int
    busy: tuple[int, int]
    texts: tuple[str, ...] = ()


def draw_schedule(options: PageOptions, result: Result, subject: str, block: str | None) -> Page:
    if result.schedule is None or result.partition not in SELF_TIMED:
        raise DesignError(
            f"with partition={result.partition} the host sets the pace, and there is no schedule"
            f" to draw. Accepted: partition {', '.join(SELF_TIMED)}; or kind=time"
        )
    blocks, lanes = chosen_blocks(result.schedule, block), _lanes(result.schedule)
    page = Page(options, (_WIDTH, 1.5 + 0.4 * len(lanes)))
    axes, labels, offset, waits = page.axes, BoxLabels(page.axes, page.type.small), 0, False
    for scheduled in blocks:
        bars = list(_bars(scheduled, with_ports=result.schedule.timing.ram is not None))
        waits |= any(bar.busy != (bar.first, bar.end) for bar in bars)
        _draw_bars(axes, labels, bars, lanes, offset)
        _mark_block(axes, labels, scheduled, offset, len(lanes))
        offset += scheduled.length
    page.set_titles(subject, "cycle")
    name_ticks(axes.yaxis, [*map(plot_text, lanes)])
    axes.tick_params("y", labelsize=page.type.legend)
    axes.set(xlim=(0, max(offset, 1)), ylim=(len(lanes) - 0.4, -0.5 - _heading_height(len(lanes))))
    count_ticks(axes.xaxis)
    entries = operation_legend(each.block for each in blocks)
    if waits:
        narrow = Line2D([], [], color=GREY, linewidth=2, solid_capstyle="butt")
        entries.append((narrow, "operands in, result out"))
    if any(each.drain for each in blocks):
        entries.append((Line2D([], [], color=INK, linestyle="--", lw=0.8), "next iteration"))
    if len(blocks) > 1:
        entries.append((Line2D([], [], color=INK, lw=0.8), "next block"))
    page.set_legend(entries)
    return page


def _lanes(schedule: Schedule) -> list[str]:
    """The names of the lanes: all units, idle ones too, and the RAM's ports."""
    timing = schedule.timing
    counts = [(pool.name, pool.count) for pool in timing.pools]
    if timing.ram:
        counts += [(_READ, timing.ram.read_ports), (_WRITE, timing.ram.write_ports)]
    return [f"{name}{index}" for name, count in counts for index in range(count)]


def _bars(scheduled: BlockSchedule, with_ports: bool) -> Iterator[_LaneBar]:
    executions = {run.number: run for run in scheduled.executions()}
    for numbers in squaring_runs(scheduled.block):
        bars = [_unit_bar(scheduled.block, executions[number]) for number in numbers]
        yield from _joined(bars)
        if with_ports:
            ports = [bar for number in numbers for bar in _port_bars(executions[number])]
            yield from _joined(sorted(set(ports)))


def _unit_bar(block: Block, run: Execution) -> _LaneBar:
    at_unit = run.start + run.part.operand_stages
    first, end = at_unit + min(run.part.reads).first, at_unit + run.part.without_stages().write + 1
    compute = run.part.compute
    # Plain logic behind a RAM has no cycle of its own.
    busy = (first, end)
    if compute.end > compute.first:
        busy = (run.start + compute.first, run.start + compute.end)
    name = value_name(block, run.op)
    return _LaneBar(f"{run.unit[0]}{run.unit[1]}", run.op.kind.core, first, end, busy, (name,))


def _port_bars(run: Execution) -> Iterator[_LaneBar]:
    access = run.part.reads[0].end - run.part.reads[0].first
    reads = zip((f"{_READ}{port}" for port in run.read_ports), run.part.reads, strict=True)
    write = (run.part.write + 1 - access, run.part.write + 1)
    for lane, (first, end) in (*reads, (f"{_WRITE}{run.write_port}", write)):
        span = (run.start + first, run.start + end)
        yield _LaneBar(lane, run.op.kind.core, *span, span)


def _joined(bars: list[_LaneBar]) -> Iterator[_LaneBar]:
    """The bars, with each gapless run on a lane merged into one that gives their number."""
    runs: list[list[_LaneBar]] = []
    for bar in bars:
        if runs and bar.lane == runs[-1][-1].lane and bar.first <= runs[-1][-1].end:
            runs[-1].append(bar)
        else:
            runs.append([bar])
    for run in runs:
        last, times = run[-1], f"\N{MULTIPLICATION SIGN}{len(run)}"
        span = (run[0].first, last.end)
        texts = (f"{last.kind} {times}", times) if last.texts else ()
        yield _LaneBar(last.lane, last.kind, *span, span, texts) if len(run) > 1 else last


def _draw_bars(
    axes: Axes, labels: BoxLabels, bars: list[_LaneBar], lanes: list[str], offset: int
) -> None:
    for place, lane in enumerate(lanes):
        own = [bar for bar in bars if bar.lane == lane]
        colours = [OPERATION_COLOURS[bar.kind] for bar in own]
        rise = (place - _HEIGHT / 2, _HEIGHT)
        busy = [(offset + bar.busy[0], bar.busy[1] - bar.busy[0]) for bar in own]
        waiting = [bar for bar in own if bar.busy != (bar.first, bar.end)]
        axes.broken_barh(
            [(offset + bar.first, bar.end - bar.first) for bar in waiting],
            (place - _NARROW / 2, _NARROW),
            facecolors=[OPERATION_COLOURS[bar.kind] for bar in waiting],
            linewidth=0,
        )
        # An edge parts bars that touch, and keeps a short one from vanishing.
        edges = [colour if ink_on(colour) == "white" else INK for colour in colours]
        axes.broken_barh(busy, rise, facecolors=colours, edgecolors=edges, linewidth=0.3)
        dark = [span for span, edge in zip(busy, edges, strict=True) if edge != INK]
        axes.vlines(sorted(_seams(dark)), rise[0], sum(rise), color="white", linewidth=0.3)
        for bar, (start, length), colour in zip(own, busy, colours, strict=True):
            if bar.texts:
                labels.add(start, place, length, _HEIGHT, bar.texts, ink_on(colour))


def _seams(spans: list[tuple[int, int]]) -> set[int]:
    """The cycles at which one (start, length) span ends and another starts."""
    return {start for start, _ in spans} & {start + length for start, length in spans}


def _mark_block(
    axes: Axes, labels: BoxLabels, scheduled: BlockSchedule, offset: int, lanes: int
) -> None:
    name = plot_text(scheduled.block.name)
    headings = [f"{name}: {scheduled.length:,} cycles", f"{name}: {scheduled.length:,}", name]
    if scheduled.drain:
        every = (f", repeated every {scheduled.interval:,}", f", every {scheduled.interval:,}")
        headings[:0] = (headings[0] + each for each in every)
        # It ends under the heading, which it would strike through.
        axes.vlines(offset + scheduled.interval, -0.5, lanes - 0.4, INK, "--", linewidth=0.8)
    if offset:
        axes.axvline(offset, color=INK, linewidth=0.8)
    height = _heading_height(lanes)
    labels.add(offset, -0.5 - height / 2, scheduled.length, height, headings, INK)


def _heading_height(lanes: int) -> float:
    """The height of the blocks' headings, in lanes."""
    return 0.2 + 0.1 * lanes
