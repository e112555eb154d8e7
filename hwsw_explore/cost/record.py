"""What a design costs, and how its components add up to that."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from hwsw_explore.cost.target import Cells, Target

ESTIMATED, SYNTHESISED, ROUTED = "estimated", "synthesised", "routed"


class BreakdownEntry(NamedTuple):
    """One line of a breakdown. `luts` and `dsps` are None for an ASIC."""

    name: str
    group: str
    area: int
    luts: int | None
    ffs: int
    dsps: int | None = None


@dataclass(frozen=True)
class Cost:
    """A design's area and clock. A figure that does not apply to the target is None.

    `luts` includes LUT RAM. `source` says where the area is from, and `clock_source` the clock.
    """

    area: int
    luts: int | None
    ffs: int
    slices: int | None
    brams: int | None
    area_ge: int | None
    fmax_mhz: float
    critical_path: str
    source: str
    breakdown: tuple[BreakdownEntry, ...]
    clock_source: str = ESTIMATED
    dsps: int | None = None


class Item(NamedTuple):
    """A line of a breakdown before rounding. `logic` is in look-up tables or gate equivalents.

    `stored_bits` are those of its flip-flops that stand in for a memory. A RAM has its
    words in `ram_depth`.
    """

    name: str
    group: str
    logic: float
    flip_flops: int = 0
    ram_luts: int = 0
    block_rams: int = 0
    stored_bits: int = 0
    ram_depth: int = 0
    dsps: int = 0


class TimingPath(NamedTuple):
    """A path from one flip-flop to another: its delay, theirs included, and its route."""

    ns: float
    name: str


def add_up(items: Sequence[Item], path: TimingPath, target: Target, source: str) -> Cost:
    """Round the lines, and add them up to the totals."""
    technology = target.technology
    breakdown = tuple(each for item in items if (each := _component(item, target)).area or each.ffs)
    area, ffs = sum(each.area for each in breakdown), sum(each.ffs for each in breakdown)
    fmax_mhz = 1000 / path.ns
    fmax_mhz = round(fmax_mhz, 1) if fmax_mhz >= 10 else float(f"{fmax_mhz:.3g}")
    if isinstance(technology, Cells):
        return Cost(area, None, ffs, None, None, area, fmax_mhz, path.name, source, breakdown)
    luts = sum(each.luts or 0 for each in breakdown)
    slices = ceil(luts * technology.slices_per_lut + ffs * technology.slices_per_flip_flop)
    slices = max(slices, ceil(ffs / technology.flip_flops_per_slice))
    brams, dsps = sum(item.block_rams for item in items), sum(item.dsps for item in items)
    return Cost(
        area, luts, ffs, slices, brams, None, fmax_mhz, path.name, source, breakdown, dsps=dsps
    )


def _component(item: Item, target: Target) -> BreakdownEntry:
    technology = target.technology
    if isinstance(technology, Cells):
        area = round(item.logic + item.flip_flops * technology.flip_flop_ge)
        return BreakdownEntry(item.name, item.group, area, None, item.flip_flops)
    luts = round(item.logic) + item.ram_luts
    area = luts + item.block_rams * technology.block_ram.luts
    area += ceil(item.stored_bits * technology.stored_bit_luts)
    area += item.dsps * technology.dsp.luts if technology.dsp else 0
    return BreakdownEntry(item.name, item.group, area, luts, item.flip_flops, item.dsps)
