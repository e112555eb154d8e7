"""The cost of a coprocessor as Yosys and OpenSTA find it."""

from collections.abc import Mapping
from itertools import accumulate, pairwise
from pathlib import Path

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.cost.estimate import itemize
from hwsw_explore.cost.flows import CellCounts, FpgaCounts, run_asic_flow, run_fpga_flow
from hwsw_explore.cost.record import SYNTHESISED, Cost, Item, TimingPath, add_up
from hwsw_explore.cost.target import Cells, Fabric, Target
from hwsw_explore.cost.target_verilog import verilog_for
from hwsw_explore.errors import DesignError
from hwsw_explore.netlist.order import natural_order
from hwsw_explore.netlist.verilog.origins import find_origins
from hwsw_explore.rtl.groups import GROUPS, group_of
from hwsw_explore.rtl.top import generate
from hwsw_explore.tools import OPENSTA, YOSYS

_REGISTER_FILE = "registers"


def synthesize(design: Coprocessor, target: Target, liberty: Path | None = None) -> Cost:
    """Synthesise the exported Verilog, and count the cells of each component.

    Yosys does not place or route, so on an FPGA the clock stays the estimate.

    Raises:
        DesignError: If a tool is missing, or `asic` has no readable Liberty file.
        CheckError: If a tool fails.
    """
    check_tools(target, liberty)
    verilog, origins = verilog_for(design, target), find_origins(generate(design))
    technology = target.technology
    if isinstance(technology, Fabric):
        counts = run_fpga_flow(verilog, origins, technology)
        items = [_fpga_item(name, each) for name, each in counts.items()]
        _, path = itemize(design, target)
    else:
        assert liberty is not None
        report = run_asic_flow(verilog, origins, liberty)
        items = _asic_items(report.components, technology)
        path = TimingPath(report.period_ns, report.path)
    items.sort(key=lambda item: (GROUPS.index(item.group), natural_order(item.name)))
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


def _fpga_item(name: str, counts: FpgaCounts) -> Item:
    return Item(
        name,
        group_of(name),
        logic=counts.logic_luts,
        flip_flops=counts.flip_flops,
        ram_luts=counts.ram_luts,
        block_rams=counts.block_rams,
        stored_bits=counts.flip_flops if name == _REGISTER_FILE else counts.memory_flip_flops,
    )


def _asic_items(components: Mapping[str, CellCounts], cells: Cells) -> list[Item]:
    # Rounding the running sum keeps each area within 1, and their total that of the whole core.
    sums = accumulate((each.gate_equivalents for each in components.values()), initial=0.0)
    areas = [round(high) - round(low) for low, high in pairwise(sums)]
    return [
        Item(name, group_of(name), area - each.flip_flops * cells.flip_flop_ge, each.flip_flops)
        for (name, each), area in zip(components.items(), areas, strict=True)
    ]
