"""A schedule as a Gantt chart."""

from collections.abc import Iterator
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from hwsw_explore.errors import DesignError
from hwsw_explore.evaluation.cycle_shares import SELF_TIMED
from hwsw_explore.evaluation.result import Result
from hwsw_explore.ir.graph import Block, Kind
from hwsw_explore.report.plots.blocks import (
    chosen_blocks,
    operation_legend,
    squaring_runs,
    value_name,
)
from hwsw_explore.report.plots.figure import (
    GREY,
    INK,
    OPERATION_COLOURS,
    Canvas,
    add_legend,
    ink_on,
    set_title,
)
from hwsw_explore.report.plots.labels import BoxLabels
from hwsw_explore.schedule.records import BlockSchedule, Execution, Schedule

_READ, _WRITE = "read port ", "write port "
_HEIGHT, _PALE = 0.72, 0.35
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


def draw_schedule(canvas: Canvas, result: Result, subject: str, block: str | None) -> Axes:
    if result.schedule is None or result.partition not in SELF_TIMED:
        raise DesignError(
            f"with partition={result.partition} the host sets the pace, and there is no schedule"
            f" to draw. Accepted: partition {', '.join(SELF_TIMED)}; or kind=time"
        )
    blocks, lanes = chosen_blocks(result.schedule, block), _lanes(result.schedule)
    axes = canvas(_WIDTH, 1.5 + 0.4 * len(lanes))
    labels, offset, pale = BoxLabels(axes), 0, False
    for scheduled in blocks:
        bars = list(_bars(scheduled, with_ports=result.schedule.timing.ram is not None))
        pale |= any(bar.busy != (bar.first, bar.end) for bar in bars)
        _draw_bars(axes, labels, bars, lanes, offset)
        _mark_block(axes, labels, scheduled, offset)
        offset += scheduled.length
    set_title(axes, subject)
    axes.set_yticks(range(len(lanes)), lanes, fontsize=8)
    axes.set(xlim=(0, max(offset, 1)), ylim=(len(lanes) - 0.4, -1.3), xlabel="cycle")
    axes.locator_params("x", integer=True)
    entries = operation_legend(each.block for each in blocks)
    if pale:
        entries.append((Patch(color=GREY, alpha=_PALE), "pale: operands in,\nresult out"))
    if any(each.drain for each in blocks):
        entries.append((Line2D([], [], color=INK, linestyle="--", lw=0.8), "next iteration"))
    add_legend(axes, entries)
    return axes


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
        held = [(offset + bar.first, bar.end - bar.first) for bar in own]
        busy = [(offset + bar.busy[0], bar.busy[1] - bar.busy[0]) for bar in own]
        axes.broken_barh(held, rise, facecolors=colours, alpha=_PALE, linewidth=0)
        axes.broken_barh(busy, rise, facecolors=colours, linewidth=0)
        # Bars are parted only where they touch, since an edge would swallow a thin one.
        seams = _seams(held) | _seams(busy)
        axes.vlines(sorted(seams), rise[0], sum(rise), color="white", linewidth=0.5)
        for bar, (start, length), colour in zip(own, busy, colours, strict=True):
            if bar.texts:
                labels.add(start, place, length, _HEIGHT, bar.texts, ink_on(colour))


def _seams(spans: list[tuple[int, int]]) -> set[int]:
    """The cycles at which one (start, length) span ends and another starts."""
    return {start for start, _ in spans} & {start + length for start, length in spans}


def _mark_block(axes: Axes, labels: BoxLabels, scheduled: BlockSchedule, offset: int) -> None:
    name = scheduled.block.name
    heading = f"{name}: {scheduled.length:,} cycles"
    if scheduled.drain:
        heading += f", repeated every {scheduled.interval:,}"
        axes.axvline(offset + scheduled.interval, color=INK, linestyle="--", linewidth=0.8)
    if offset:
        axes.axvline(offset, color=INK, linewidth=0.8)
    labels.add(offset, -0.9, scheduled.length, 0.8, (heading, name), INK)
