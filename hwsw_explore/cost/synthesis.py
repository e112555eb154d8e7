"""The cost of a coprocessor as Yosys and OpenSTA find it."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.cost.estimate import itemize
from hwsw_explore.cost.flows import AsicCounts, FpgaCounts, run_asic_flow, run_fpga_flow
from hwsw_explore.cost.record import SYNTHESISED, Cost, Item, TimingPath, add_up
from hwsw_explore.cost.target import Cells, Fabric, Target
from hwsw_explore.cost.target_verilog import verilog_for
from hwsw_explore.errors import DesignError
from hwsw_explore.tools import OPENSTA, YOSYS


def synthesize(design: Coprocessor, target: Target, liberty: Path | None = None) -> Cost:
    """The totals are the tools'. The module is flat, so the breakdown is in the estimate's shares.

    Yosys does not place or route, so on an FPGA the clock stays the estimate.

    Raises:
        DesignError: If a tool is missing, or `asic` has no readable Liberty file.
        CheckError: If a tool fails.
    """
    check_tools(target, liberty)
    items, path = itemize(design, target)
    verilog = verilog_for(design, target)
    technology = target.technology
    if isinstance(technology, Fabric):
        items = _share_out_fabric(items, run_fpga_flow(verilog, technology))
    else:
        assert liberty is not None
        counts = run_asic_flow(verilog, liberty)
        items = _share_out_cells(items, counts, technology)
        path = TimingPath(counts.period_ns, counts.path)
    return add_up(items, path, target, SYNTHESISED)


def check_tools(target: Target, liberty: Path | None) -> None:
    """Raise `DesignError` unless all is there that synthesis for this target needs."""
    YOSYS.require()
    if isinstance(target.technology, Cells):
        if liberty is None:
            raise DesignError(
                f"synthesis for {target.name} needs a cell library: give --liberty FILE."
                " Debian's package qflow-tech-osu018 has one"
            )
        OPENSTA.require()


def _share_out_fabric(items: Sequence[Item], counts: FpgaCounts) -> list[Item]:
    memories = [item.ram_luts + item.block_rams + item.stored_bits for item in items]
    shares = zip(
        items,
        _split(counts.logic_luts, [item.logic for item in items]),
        _split(counts.flip_flops, [item.flip_flops for item in items]),
        _split(counts.ram_luts, [item.ram_luts for item in items], memories),
        _split(counts.block_rams, [item.block_rams for item in items], memories),
        strict=True,
    )
    return [
        item._replace(logic=logic, flip_flops=flip_flops, ram_luts=ram_luts, block_rams=blocks)
        for item, logic, flip_flops, ram_luts, blocks in shares
    ]


def _share_out_cells(items: Sequence[Item], counts: AsicCounts, cells: Cells) -> list[Item]:
    estimated = [item.logic + item.flip_flops * cells.flip_flop_ge for item in items]
    shares = zip(
        items,
        _split(round(counts.gate_equivalents), estimated),
        _split(counts.flip_flops, [item.flip_flops for item in items]),
        strict=True,
    )
    return [
        item._replace(logic=area - flip_flops * cells.flip_flop_ge, flip_flops=flip_flops)
        for item, area, flip_flops in shares
    ]


def _split(total: int, weights: Sequence[float], fallback: Sequence[float] = ()) -> list[int]:
    """Whole numbers that add up to `total`, in the proportions of the first weights to have any."""
    weights = next((each for each in (weights, fallback) if any(each)), [1.0] * len(weights))
    running = list(accumulate(weights, initial=0.0))
    bounds = [round(total * each / running[-1]) for each in running]
    return [high - low for low, high in pairwise(bounds)]
