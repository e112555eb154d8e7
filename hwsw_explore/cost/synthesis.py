"""The cost of a coprocessor as Yosys, OpenSTA and nextpnr find it."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.cost.asic_flow import CellCounts, run_asic_flow
from hwsw_explore.cost.estimate import estimate, itemize
from hwsw_explore.cost.fpga_flow import FpgaCounts, FpgaReport, run_fpga_flow
from hwsw_explore.cost.record import ESTIMATED, ROUTED, SYNTHESISED, Cost, Item, TimingPath, add_up
from hwsw_explore.cost.router import Route, place_and_route
from hwsw_explore.cost.target import Cells, Fabric, Target
from hwsw_explore.cost.target_verilog import origins_for, verilog_for
from hwsw_explore.errors import CheckError, DesignError
from hwsw_explore.netlist.order import natural_order
from hwsw_explore.rtl.groups import GROUPS, group_of
from hwsw_explore.tools import NEXTPNR, OPENSTA, YOSYS

_REGISTER_FILE = "registers"

_log = logging.getLogger(__name__)


def synthesize(design: Coprocessor, target: Target, liberty: Path | None = None) -> Cost:
    """Synthesise the exported Verilog, and count the cells of each component.

    Yosys does not place or route, so on an FPGA the clock stays the estimate.

    Raises:
        DesignError: If a tool is missing, or `asic` has no readable Liberty file.
        CheckError: If a tool fails.
    """
    check_tools(target, liberty)
    technology = target.technology
    if isinstance(technology, Fabric):
        _, path = itemize(design, target)
        return _total(_fpga_items(_map_to_fpga(design, target)), path, target, ESTIMATED)
    assert liberty is not None
    report = run_asic_flow(verilog_for(design, target), origins_for(design), liberty)
    path = TimingPath(report.period_ns, report.path)
    return _total(_asic_items(report.components, technology), path, target, SYNTHESISED)


def route(design: Coprocessor, target: Target, seed: int = 1) -> Route:
    """Synthesise, place and route with one seed, and return nextpnr's figures and critical path.

    Raises:
        DesignError: If a tool is missing, or the target has no router.
        InfeasibleError: If the design does not fit the device.
        CheckError: If a tool fails.
    """
    check_router([target])
    NEXTPNR.require()
    return place_and_route(_map_to_fpga(design, target), seed)


def routed_cost(design: Coprocessor, target: Target, seeds: int = 1) -> Cost:
    """The synthesised area, and the median clock of the routes with the seeds 1 to `seeds`.

    Of two middle routes it takes the slower, so the clock and its path are always one real
    route's. It raises what `route` raises.
    """
    check_router([target])
    NEXTPNR.require()
    report = _map_to_fpga(design, target)
    routes = []
    for seed in range(1, seeds + 1):
        routes.append(place_and_route(report, seed))
        _log.info("Seed %d: %.1f MHz", seed, routes[-1].fmax_mhz)
    median = sorted(routes, key=lambda each: each.fmax_mhz)[(seeds - 1) // 2]
    path = TimingPath(1000 / median.fmax_mhz, " > ".join(median.components))
    cost = _total(_fpga_items(report), path, target, ROUTED)
    ours, theirs = (
        (cost.luts, cost.ffs, cost.brams, cost.dsps),
        (median.luts, median.flip_flops, median.block_rams, median.dsps),
    )
    if ours != theirs:
        raise CheckError(
            f"the breakdown has {ours} LUTs, flip-flops, RAMs and DSPs, and nextpnr {theirs}"
        )
    return cost


def check_router(targets: Iterable[Target]) -> None:
    """Raise `DesignError` unless one of the targets can be routed."""
    routable = {target.name: target.has_router for target in targets}
    if not any(routable.values()):
        raise DesignError(
            f"route needs target=ecp5: there is no router for {' or '.join(sorted(routable))}"
        )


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


def _map_to_fpga(design: Coprocessor, target: Target) -> FpgaReport:
    assert isinstance(target.technology, Fabric)
    _log.info("Synthesising")
    verilog, origins = verilog_for(design, target), origins_for(design)
    return run_fpga_flow(verilog, origins, target.technology, bool(estimate(design, target).dsps))


def _total(items: list[Item], path: TimingPath, target: Target, clock_source: str) -> Cost:
    items = sorted(items, key=lambda item: (GROUPS.index(item.group), natural_order(item.name)))
    return replace(add_up(items, path, target, SYNTHESISED), clock_source=clock_source)


def _fpga_items(report: FpgaReport) -> list[Item]:
    return [_fpga_item(name, counts) for name, counts in report.components.items()]


def _fpga_item(name: str, counts: FpgaCounts) -> Item:
    return Item(
        name,
        group_of(name),
        logic=counts.logic_luts,
        flip_flops=counts.flip_flops,
        ram_luts=counts.ram_luts,
        block_rams=counts.block_rams,
        dsps=counts.dsps,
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
