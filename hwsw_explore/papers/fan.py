"""Fan, Batina and Verbauwhede 2011: genus 2 on a unified multiplier and inverter (UMI)."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from hwsw_explore.algorithms.formula_set import Role
from hwsw_explore.cost.record import Cost
from hwsw_explore.ir.graph import Kind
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
_UMI_KINDS = (Kind.MUL, Kind.MAC, Kind.INV)
_INVERTER_DIGITS = range(1, 9)
_CHOSEN_DIGIT = 3


def _figure(bench: Bench, design: str, metric: str) -> Figure:
    if design in _FORMULAS:
        number = count(_FORMULAS[design], metric, Role.ADD, by_constants=False)
        note = f"Counted in {_FORMULAS[design]}, products by curve constants aside."
        return Figure(number, Basis.DERIVED, note)
    if metric in COST_COLUMNS:
        return bench.cost(design, metric)
    match metric:
        case "inv_mul_ratio":
            return _inversion_in_products(bench, design)
        case "mul_time" | "inv_time":
            return bench.time(design, bench.operation(design, Kind(metric[:3]))[0])
        case "alu_slices":
            return Figure(_umi_cost(bench, design).slices, Basis.ESTIMATED)
        case "ram_bits":
            built = bench.built(design)
            elements = built.system.schedule.registers + len(built.system.schedule.parameters)
            note = "The bits in use: registers and curve constants."
            return Figure(elements * built.resolved.curve.field.m, Basis.DERIVED, note)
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


def _umi_cost(bench: Bench, design: str, **knobs: Any) -> Cost:
    return bench.unit_cost(design, "multiplier", _UMI_KINDS, **knobs)


class DigitPoint(NamedTuple):
    """One point of Fig. 9: the UMI alone, and the paper's equations for its delays."""

    inverter_digit: int
    slices: int
    fmax_mhz: float
    addition_us: float
    doubling_us: float
    scalar_us: float


def inverter_digit_sweep(bench: Bench) -> list[DigitPoint]:
    points = []
    for digit in _INVERTER_DIGITS:
        cost = _umi_cost(bench, "umi1", inverter_digit=digit)
        inversion, product = (
            bench.operation("umi1", kind, inverter_digit=digit)[0] / cost.fmax_mhz
            for kind in (Kind.INV, Kind.MUL)
        )
        addition, doubling = inversion + 24 * product, inversion + 11 * product
        scalar = 166 * doubling + 83 * addition
        points.append(
            DigitPoint(digit, cost.slices or 0, cost.fmax_mhz, addition, doubling, scalar)
        )
    return points


def _findings(bench: Bench) -> Iterator[Finding]:
    points = {point.inverter_digit: point for point in inverter_digit_sweep(bench)}
    fastest = min(points.values(), key=lambda point: point.scalar_us)
    leanest = min(points.values(), key=lambda point: point.scalar_us * point.slices)
    whole = min(points, key=lambda digit: bench.number("umi1", "time_us", inverter_digit=digit))
    yield Finding(
        f"An inverter digit of {_CHOSEN_DIGIT} is best for the Type I UMI",
        fastest.inverter_digit == _CHOSEN_DIGIT,
        "By the paper's measure, the time at the clock of the UMI alone, digit"
        f" {fastest.inverter_digit} is best, with {fastest.scalar_us:.0f} µs. Digit"
        f" {leanest.inverter_digit} has the least time x slices. Our whole processor, whose clock"
        f" is lower, is fastest with digit {whole} of the {len(points)} tried.",
    )
    # The separate units use the UMI's own algorithms, and take as many cycles.
    for design, name, unit, multiplier, inverter in (
        ("umi1", "Type I", "LUTs", "lsd", "right-shift"),
        ("umi2-d4", "Type II", "gate equivalents", "msd", "left-shift"),
    ):
        unified, separate = _unified_and_separate(
            bench, design, multiplier_kind=multiplier, inverter_kind=inverter
        )
        yield Finding(
            f"The {name} UMI is smaller than a multiplier plus an inverter",
            unified < separate,
            f"It has {unified:,} {unit}, against {separate:,} for an {multiplier} multiplier and a"
            f" {inverter} inverter of the same speed. Their wiring to the storage is not counted.",
        )


def _unified_and_separate(bench: Bench, design: str, **kinds: str) -> tuple[int, int]:
    multiplier = bench.unit_cost(design, "multiplier", (Kind.MUL, Kind.MAC), inverters=1, **kinds)
    inverter = bench.unit_cost(design, "inverter", (Kind.INV,), inverters=1, **kinds)
    return _umi_cost(bench, design).area, multiplier.area + inverter.area


def _studies(bench: Bench) -> Iterator[Study]:
    lines = []
    for point in inverter_digit_sweep(bench):
        whole = bench.result("umi1", inverter_digit=point.inverter_digit)
        lines.append(
            (
                str(point.inverter_digit),
                f"{point.slices:,}",
                f"{point.fmax_mhz:.1f}",
                f"{point.addition_us:.2f}",
                f"{point.doubling_us:.2f}",
                f"{point.scalar_us:.0f}",
                f"{whole.time_us:.0f}",
            )
        )
    yield Study(
        "The data of Fig. 9",
        "The paper's own data points were not available. As there, the multiplier's digit is 14,"
        " an addition is I + 24M, a doubling I + 11M, and a scalar multiplication 166 doublings"
        " and 83 additions. Area and clock are our estimates for the UMI alone. The last column"
        " is the whole processor, simulated, at its own estimated clock.",
        (
            *("Inverter digit", "Slices", "Clock (MHz)", "Addition (µs)", "Doubling (µs)"),
            *("Scalar multiplication (µs)", "Processor (µs)"),
        ),
        lines,
    )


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
    Fit("fan-ram", "Two read ports, access_cycles = 1 and overlapped issue", Rows("umi1", "time")),
    Fit(
        "fan-registers",
        "NAF, access_cycles = 3, blocking issue and issue_cycles = 1",
        Rows("umi2-d4", "cycles energy"),
    ),
    Fit("asic-energy", "One scale for the target's energies", Rows("umi2-d4", "power energy")),
)

_CAUSES = (
    Cause(
        Rows("formula-inversion-free"),
        "Ours are Pontow's formulae for h = x, and the paper quotes counts for a general curve.",
    ),
    Cause(
        Rows(metrics="fmax"),
        "The target's delays were fitted to Wollinger's multiplier, and with them even the UMI"
        " alone is far slower than published (the data of Fig. 9). Our RAM is also addressed and"
        " read in the cycle that tests the operand for zero.",
    ),
    Cause(
        Rows(metrics="slices alu_slices"),
        "Ours is an estimate for our own netlist, at the packing of Wollinger's multiplier.",
    ),
    Cause(Rows(metrics="ram_bits"), "The paper's RAM has room for 24 elements of 84 bits."),
    Cause(
        Rows(metrics="brams"),
        "Our elements are in LUT RAM, and only the program is in block RAM.",
    ),
    Cause(
        Rows(metrics="gates"),
        "Ours stores 12 registers, the curve constants and the scalar's digits in flip-flops, and"
        " has a bus slave. The paper's file has 10 registers, and two more are the UMI's own.",
    ),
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
