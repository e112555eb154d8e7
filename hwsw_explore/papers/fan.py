"""Fan, Batina and Verbauwhede 2011: genus 2 on a unified multiplier and inverter (UMI)."""

from collections.abc import Iterator
from typing import Any

from hwsw_explore.algorithms.formula_set import Role
from hwsw_explore.ir.graph import Kind
from hwsw_explore.papers import fan_area, fan_comparison, fan_umi
from hwsw_explore.papers.bench import COST_COLUMNS, Bench
from hwsw_explore.papers.counts import count, operation_name
from hwsw_explore.papers.figure import Basis, Figure, Fit, Rows
from hwsw_explore.papers.paper import (
    Cause,
    Finding,
    Paper,
    PrintedColumn,
    PrintedTable,
    Study,
    Tolerance,
)

_FORMULAS = {
    "formula-affine": "g2-general-affine",
    "formula-inversion-free": "g2-f1f0-projective-general",
    "formula-lange-stevens": "g2-fan",
}


def _figure(bench: Bench, design: str, metric: str) -> Figure:
    if design in _FORMULAS:
        number = count(_FORMULAS[design], metric, Role.ADD, by_constants=False)
        note = f"Counted in {_FORMULAS[design]}, products by curve constants aside."
        # These are the paper's own listings, fed in.
        return Figure(number, Basis.INPUT if _FORMULAS[design] == "g2-fan" else Basis.DERIVED, note)
    if metric == "gates":
        return fan_area.gates(bench)
    if metric in COST_COLUMNS:
        return bench.cost(design, metric)
    match metric:
        case "inv_mul_ratio":
            return _inversion_in_products(bench, design)
        case "mul_time" | "inv_time":
            return bench.time(design, bench.operation(design, Kind(metric[:3]))[0])
        case "alu_slices":
            return Figure(fan_umi.umi_cost(bench).slices, Basis.ESTIMATED)
        case "ram_bits":
            built = bench.built(design)
            elements = built.system.schedule.registers + len(built.system.schedule.parameters)
            note = "The bits in use: registers and curve constants."
            return Figure(elements * built.resolved.curve.field.bits, Basis.DERIVED, note)
        case "power" | "energy":
            column = "power_uw" if metric == "power" else "energy_uj"
            value = bench.number(design, column, clock_mhz=bench.clocks_mhz[design])
            return Figure(value, Basis.ESTIMATED)
    cycles = bench.number(design, "core_cycles")
    return bench.time(design, cycles) if metric == "time" else Figure(cycles, Basis.SIMULATED)


def _inversion_in_products(bench: Bench, design: str) -> Figure:
    bit_serial: dict[str, Any] = {"digit": 1, "inverter_digit": 1} if design == "umi1" else {}
    inversion, product = (
        bench.operation(design, kind, **bit_serial)[0] for kind in (Kind.INV, Kind.MUL)
    )
    note = "For the bit-serial unit, as in the paper's table." if bit_serial else ""
    return Figure(inversion / product, Basis.DERIVED, note)


def _findings(bench: Bench) -> Iterator[Finding]:
    yield from fan_umi.findings(bench)
    yield from fan_comparison.findings(bench)


def _studies(bench: Bench) -> Iterator[Study]:
    yield fan_area.area_study(bench)
    yield from fan_umi.studies(bench)
    yield from fan_comparison.studies(bench)


def _processor(design: str, _: str) -> tuple[str, ...]:
    return ("Type I" if design == "umi1" else "Type II",)


_LAYOUTS = (
    PrintedTable(
        "1",
        "Table 1: field operations in a divisor operation",
        ("Formulae", "Operation"),
        lambda design, metric: (design.removeprefix("formula-").title(), operation_name(metric)),
        (PrintedColumn("I", "*_inv"), PrintedColumn("M", "*_mul"), PrintedColumn("S", "*_sqr")),
    ),
    PrintedTable(
        "3", "Table 3: the two UMIs", ("UMI",), _processor, (PrintedColumn("I/M", "inv_mul_ratio"),)
    ),
    PrintedTable(
        "5",
        "Table 5: the FPGA processor",
        ("Processor",),
        _processor,
        (
            PrintedColumn("Clock (MHz)", "fmax"),
            PrintedColumn("Slices", "slices"),
            PrintedColumn("RAM (bits)", "ram_bits"),
            PrintedColumn("Time (µs)", "time"),
        ),
    ),
    PrintedTable(
        "text",
        "The FPGA processor, from the text",
        ("Processor",),
        _processor,
        (
            PrintedColumn("Block RAMs", "brams"),
            PrintedColumn("UMI (slices)", "alu_slices"),
            PrintedColumn("Product (ns)", "mul_time", 0.001),
            PrintedColumn("Inversion (ns)", "inv_time", 0.001),
        ),
    ),
    PrintedTable(
        "6",
        "Table 6: the ASIC processor",
        ("Processor",),
        _processor,
        (
            PrintedColumn("Area (kGates)", "gates", 1000),
            PrintedColumn("Cycles", "cycles"),
            PrintedColumn("Clock (kHz)", "clock", 0.001),
            PrintedColumn("Power (µW)", "power"),
            PrintedColumn("Energy (µJ)", "energy"),
        ),
    ),
)

_FITS = (
    Fit(
        "fan-ram",
        "Two read ports, access_cycles = 1 and overlapped issue",
        Rows("umi1", "time"),
        settings=3,
    ),
    Fit("fan-pipeline", "pipeline = 1 for Type I", Rows("umi1", "fmax")),
    Fit(
        "fan-registers",
        "The binary method, access_cycles = 1, blocking issue and issue_cycles = 3",
        # The first two also set the size of the scalar's register and leave out a read register.
        Rows("umi2-d4", "cycles energy gates"),
        settings=4,
    ),
    Fit("asic-energy", "One scale for the target's energies", Rows("umi2-d4", "power energy")),
)


def _block_ram_cause(bench: Bench) -> str:
    blocks, slices, cycles = (
        bench.number("umi1", column, access_cycles=2)
        for column in ("brams", "slices", "core_cycles")
    )
    return (
        "Our elements are in LUT RAM, which is read within a cycle, and our program is logic. With"
        f" access_cycles = 2 ours has {blocks} block RAMs and {slices:,} slices, but takes"
        f" {cycles / bench.number('umi1', 'core_cycles') - 1:.0%} longer."
    )


_CAUSES = (
    Cause(
        Rows("formula-inversion-free"),
        "Ours are Pontow's formulae for h = x, and the paper quotes counts for a general curve.",
    ),
    Cause(Rows(metrics="fmax"), fan_umi.clock_cause),
    Cause(
        Rows(metrics="slices alu_slices"),
        "Ours is an estimate for our own netlist, at the packing of Wollinger's multiplier.",
    ),
    Cause(Rows(metrics="ram_bits"), "The paper's RAM has room for 24 elements of 84 bits."),
    Cause(Rows(metrics="brams"), _block_ram_cause),
    Cause(Rows(metrics="gates"), fan_area.area_cause),
)

PAPER = Paper(
    name="fan2011",
    title="Fan, Batina and Verbauwhede 2011: HECC on a unified multiplier and inverter",
    figure=_figure,
    layouts=_LAYOUTS,
    fits=_FITS,
    tolerances=(Tolerance("Time and cycles, both processors", Rows(metrics="time cycles"), 5),),
    causes=_CAUSES,
    findings=_findings,
    studies=_studies,
)
