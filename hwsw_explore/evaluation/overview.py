"""Where a design's cycles, area and clock go, in a few lines of words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from hwsw_explore.cost.record import BreakdownEntry
from hwsw_explore.evaluation.cycle_shares import CycleShare
from hwsw_explore.files.spelling import spell

_LARGEST_COMPONENTS = 4
#: A line's subject and its text.
Line = tuple[str, str]


def overview(
    row: Mapping[str, Any],
    shares: Sequence[CycleShare],
    breakdown: Sequence[BreakdownEntry],
    critical_path: str | None,
) -> list[Line]:
    """The lines for a result's row and its details. What the result lacks has no line."""
    return [
        *_cycle_lines(row, shares),
        *_area_lines(row, breakdown),
        *_clock_lines(row, critical_path),
    ]


def _cycle_lines(row: Mapping[str, Any], shares: Sequence[CycleShare]) -> Iterator[Line]:
    if not shares:
        return
    cycles = row["cycles"]
    phases = _percentages(((each.phase, each.cycles) for each in shares), cycles)
    yield "cycles", f"{cycles:,} in {spell(row['time_us'])} us: {phases}"
    if blocks := [each for each in shares if each.name != each.phase]:
        yield "blocks", ", ".join(map(_block, blocks))
    bound = f"no schedule on this machine beats {row['cycles_bound']:,} cycles"
    yield "bottleneck", f"{row['bottleneck']}; {bound}"


def _block(share: CycleShare) -> str:
    notes = [f"{share.runs:,} runs"] * (share.runs > 1)
    if share.inversions:
        each = " each" if share.runs > 1 else ""
        notes.append(f"{share.inversions} inversion{'s' * (share.inversions > 1)}{each}")
    return f"{share.name} {share.cycles:,}" + (f" ({', '.join(notes)})" if notes else "")


def _area_lines(row: Mapping[str, Any], breakdown: Sequence[BreakdownEntry]) -> Iterator[Line]:
    if not (area := row["area"]):
        return
    unit = "LUTs" if row["area_ge"] is None else "GE"
    groups = _percentages(((each.group, each.area) for each in breakdown), area)
    if dsps := sum(each.dsps or 0 for each in breakdown):
        unit += f" with {dsps:,} DSP block{'s' * (dsps > 1)} at their equivalent"
    yield "area", f"{area:,} {unit}, {row['area_source']}: {groups}"
    largest = sorted(breakdown, key=lambda each: -each.area)[:_LARGEST_COMPONENTS]
    yield "largest", ", ".join(f"{each.name} {each.area:,}" for each in largest)


def _clock_lines(row: Mapping[str, Any], critical_path: str | None) -> Iterator[Line]:
    clock, fmax = row["clock_mhz"], row["fmax_mhz"]
    if fmax is None:
        if row["cycles"] is not None:
            yield "clock", f"{spell(clock)} MHz, the host's; there is no coprocessor"
        return
    limit = f"{spell(fmax)} MHz, {row['clock_source']}"
    yield "clock", limit if clock == fmax else f"fixed at {spell(clock)} MHz; fmax is {limit}"
    yield "critical path", str(critical_path)


def _percentages(parts: Iterable[tuple[str, int]], total: int) -> str:
    """Each name's share of the total, the largest first.

    >>> _percentages([("bus", 1), ("loop", 2000), ("host", 999), ("loop", 1000)], 4000)
    'loop 75.0%, host 25.0%, bus <0.1%'
    """
    sums = Counter[str]()
    for name, size in parts:
        sums[name] += size
    return ", ".join(
        f"{name} {size / total:.1%}" if 1000 * size >= total else f"{name} <0.1%"
        for name, size in sums.most_common()
        if size
    )
