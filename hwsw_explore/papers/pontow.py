"""Pontow 2004: four cuts between an ARM7TDMI and an FPGA, for ECC and HECC."""

import re

from hwsw_explore.algorithms.formula_set import Role
from hwsw_explore.design.presets import presets
from hwsw_explore.host.profile import CycleModel, load_profile, sizes
from hwsw_explore.ir.graph import Kind
from hwsw_explore.papers import pontow_findings, pontow_sizes
from hwsw_explore.papers.bench import COST_COLUMNS, Bench
from hwsw_explore.papers.counts import count, operation_name
from hwsw_explore.papers.figure import Basis, Figure, Fit, Rows, missing, quotient
from hwsw_explore.papers.paper import Cause, Paper, PrintedColumn, PrintedTable, Tolerance

_UNIT = re.compile(r"(add|sqr|mul)(167|81)(?:-d(\d+))?")
_DESIGN = re.compile(r"h?ecc-type(\d)(?:-(\d)mul)?-(?:sw|d(\d+))")
_CYCLES_BEHIND = {"time": "cycles", "double_time": "double_cycles", "add_time": "add_cycles"}


def _figure(bench: Bench, design: str, metric: str) -> Figure:
    if unit := _UNIT.fullmatch(design):
        return _unit_cycles(bench, Kind(unit[1]), unit[2], unit[3] or "4")
    if "_n_" in metric:
        formulas = str(bench.result(f"{design}-type1-sw").formulas)
        return _operation_count(formulas, design, metric)
    if metric in pontow_sizes.METRICS:
        return pontow_sizes.size(bench, design, metric)
    in_software = design.endswith("-sw")
    if in_software and metric == "slices":
        return Figure(0, Basis.INPUT, "Type I has no hardware.")
    if in_software and metric == "speedup":
        return Figure(1, Basis.INPUT, "Type I against itself.")
    if metric in COST_COLUMNS:
        return bench.cost(design, metric)
    if metric == "code_size":
        return missing("His program, compiler and libraries are not available.")
    if metric == "speedup":
        software = f"{design.partition('-')[0]}-type1-sw"
        return quotient(bench.figure(software, "time"), bench.figure(design, "time"))
    if metric in _CYCLES_BEHIND:
        cycles = bench.number(design, _CYCLES_BEHIND[metric])
        return bench.time(design, cycles, Basis.DERIVED if in_software else Basis.SIMULATED)
    if in_software or ("type2" in design and metric == "add_cycles"):
        return _routine_cycles(bench, design, metric.removesuffix("_cycles"))
    return (_type2_cycles if "type2" in design else _ram_cycles)(bench, design, metric)


def _unit_cycles(bench: Bench, kind: Kind, m: str, digit: str) -> Figure:
    """The cycles of a unit alone, which has registers around it and no RAM."""
    design = f"{'ecc' if m == '167' else 'hecc'}-type4-d{digit}"
    return Figure(bench.operation(design, kind, storage="registers")[1], Basis.SIMULATED)


def _operation_count(formulas: str, design: str, metric: str) -> Figure:
    figure = count(formulas, metric, Role.MIXED_ADD)
    if design == "hecc" and metric.startswith("dbl"):
        return Figure(figure, Basis.DERIVED, "The thesis does not print its doubling.")
    return Figure(figure, Basis.INPUT, "A count of his own formulae, which are fed in.")


def _routine_cycles(bench: Bench, design: str, routine: str) -> Figure:
    resolved = bench.built(design).resolved
    cost: CycleModel = getattr(resolved.profile.costs, routine)
    cycles = cost.at(sizes(resolved.curve.field, resolved.profile.word_bits))
    return Figure(cycles, Basis.INPUT, "His measurement, through the host profile.")


def _type2_cycles(bench: Bench, design: str, metric: str) -> Figure:
    """Cycles in Type II, where two operands and a result cross the bus, even for a squaring."""
    core, whole = bench.operation(design, Kind.MUL)
    built = bench.built(design)
    bus, costs = built.request.machine.bus, built.resolved.profile.costs
    words = -(-built.resolved.curve.field.bits // bus.width)
    per_word = 2 * costs.send.per_bus_word + costs.receive.per_bus_word + 3 * bus.cycles
    transfer = round(words * per_word)
    if metric == "mul_core_cycles":
        return Figure(core, Basis.SIMULATED)
    if metric == "mul_latch_cycles":
        return Figure(whole - core, Basis.INPUT, "The knob latch_cycles.")
    if metric == "mul_transfer_cycles":
        return Figure(transfer, Basis.INPUT, "His measurement, through the host profile.")
    note = "The sum of the three parts. The times also have the calling code (pontow-call)."
    return Figure(whole + transfer, Basis.INPUT, note)


def _ram_cycles(bench: Bench, design: str, metric: str) -> Figure:
    core, whole = bench.operation(design, Kind(metric[:3]))
    if metric == "mul_core_cycles":
        return Figure(core, Basis.SIMULATED)
    if metric == "mul_cycles":
        return Figure(whole, Basis.INPUT, "The sum of the two parts.")
    note = "The knob access_cycles (Section 6.3.1), for each operand and the result."
    return Figure(whole - core if metric == "mul_transfer_cycles" else whole, Basis.INPUT, note)


def _design_label(design: str, _: str) -> tuple[str, ...]:
    match = _DESIGN.fullmatch(design)
    assert match
    numeral = ("I", "II", "III", "IV")[int(match[1]) - 1]
    return f"Type {numeral}{', 2 multipliers' if match[2] == '2' else ''}", match[3] or ""


def _unit_label(design: str, _: str) -> tuple[str, ...]:
    names = {"add": "Addition", "sqr": "Squaring", "mul": "Multiplication"}
    return names[design[:3]], design.partition("-d")[2]


def _curve_layouts(curve: str, tables: tuple[str, str, str, str]) -> list[PrintedTable]:
    contents = {
        "cost and performance": (
            PrintedColumn("Code (kB)", "code_size"),
            PrintedColumn("Slices", "slices"),
            PrintedColumn("Time for kP (ms)", "time", 1000),
            PrintedColumn("Speed-up over Type I", "speedup"),
        ),
        "hardware in detail": (
            PrintedColumn("Slices", "slices"),
            PrintedColumn("Flip-flops", "ffs"),
            PrintedColumn("LUTs", "luts"),
            PrintedColumn("Fastest clock (MHz)", "fmax"),
            PrintedColumn("Block RAMs", "brams"),
        ),
        "group operations": (
            PrintedColumn("Doubling (µs)", "double_time"),
            PrintedColumn("Addition (µs)", "add_time"),
        ),
        "field operations, in cycles": (
            PrintedColumn("Product: core", "mul_core_cycles"),
            PrintedColumn("+ latches", "mul_latch_cycles"),
            PrintedColumn("+ transfers", "mul_transfer_cycles"),
            PrintedColumn("= product", "mul_cycles"),
            PrintedColumn("Squaring", "sqr_cycles"),
            PrintedColumn("Addition", "add_cycles"),
        ),
    }
    return [
        PrintedTable(
            table, f"Table {table}: {curve}, {title}", ("Design", "D"), _design_label, columns
        )
        for table, (title, columns) in zip(tables, contents.items(), strict=True)
    ]


_LAYOUTS = (
    PrintedTable(
        "5.4",
        "Table 5.4: the units alone, in cycles",
        ("Function", "D"),
        _unit_label,
        (
            PrintedColumn("m = 167", "*", designs="???167*"),
            PrintedColumn("m = 81", "*", designs="???81*"),
        ),
    ),
    *_curve_layouts("ECC", ("7.1", "7.2", "7.3", "7.4")),
    *_curve_layouts("HECC", ("7.5", "7.6", "7.7", "7.8")),
    PrintedTable(
        "7.9",
        "Table 7.9: field operations in a group operation",
        ("Curve", "Operation"),
        lambda design, metric: (design.upper(), operation_name(metric)),
        (
            PrintedColumn("Additions", "*_add"),
            PrintedColumn("Squarings", "*_sqr"),
            PrintedColumn("Products", "*_mul"),
        ),
    ),
    PrintedTable(
        "text",
        "From the text: the RAM of Types III and IV, and the program of Type IV",
        ("Curve",),
        lambda design, _: (design.partition("-")[0].upper(),),
        (
            PrintedColumn("Registers", "registers"),
            PrintedColumn("RAM (bits)", "ram_bits"),
            PrintedColumn("Instructions", "program_length"),
            PrintedColumn("Bits in an instruction", "instruction_bits"),
            PrintedColumn("Program (bits)", "program_bits"),
        ),
    ),
)

_TIMES = "time double_time add_time"
_ONE_MULTIPLIER = "ecc-type2-* hecc-type2-1mul-*"
_HOST = load_profile("pontow2004").costs
_ISSUE_CYCLES = presets()["pontow2004/ecc-type4-d4"]["issue_cycles"]
_FITS = (
    Fit(
        "pontow-call",
        f"{_HOST.send.fixed:g} host cycles of calling code for each element that crosses the bus",
        Rows("*-type2-*", _TIMES),
    ),
    Fit(
        "pontow-command",
        f"{_HOST.command.fixed:g} host cycles for each command word, beside the bus's, and"
        f" {_HOST.digit.fixed:g} for each scalar bit",
        Rows("*-type3-*", _TIMES),
        settings=2,
    ),
    Fit(
        "pontow-issue",
        f"issue_cycles = {_ISSUE_CYCLES} for the sequencer",
        Rows("*-type4-*", _TIMES),
    ),
    Fit(
        "pontow-doubling",
        "The genus-2 doubling is written to have his counts of products, squarings and additions",
        Rows("hecc hecc-type1-sw hecc-type4", "dbl_n_* double_time time program_length"),
        settings=3,
    ),
    Fit("virtex-e-clock", "One scale for all delays of the target", Rows(_ONE_MULTIPLIER, "fmax")),
    Fit(
        "virtex-e-slices",
        "The target's slices for each LUT and each flip-flop",
        Rows(_ONE_MULTIPLIER, "slices"),
        settings=2,
    ),
)


def _sequencers(bench: Bench) -> str:
    added = bench.number("ecc-type4-d4", "luts") - bench.number("ecc-type3-d4", "luts")
    return (
        f"Our sequencer and scalar register add {added} LUTs to ECC's Type III, far fewer than his"
        " interpreter of a whole instruction set does."
    )


_CAUSES = (
    Cause(
        Rows("*-type4-*", "luts slices"),
        _sequencers,
    ),
    Cause(
        Rows("*-type2-2mul-*", "luts slices"),
        "His two multipliers share two operand registers. Ours have two each, and the second has"
        " multiplexers that take an operand of the first.",
    ),
    Cause(
        Rows(metrics="ffs"),
        "Our multiplier has three registers of about m bits at any D, while his flip-flops grow"
        " with D, which his description does not explain.",
    ),
    Cause(
        Rows("*-type3-* *-type4-*", "ffs slices"),
        "His units have input and result registers around their own (Sections 6.3.2 to 6.3.4)."
        " Ours load from the bus into their own, and our adder and squarer have one each.",
    ),
    Cause(
        Rows(_ONE_MULTIPLIER, "fmax"),
        "The target's delays are fitted with our multiplier alone, which he says sets the clock."
        " In our design, the decoding of its controls is on the path too.",
    ),
    Cause(
        Rows("*-type2-2mul-*", "fmax"),
        "Our path runs from the bus's handshake, which starts a product, into the program.",
    ),
    Cause(
        Rows("hecc-type3-*", "fmax"),
        "Our path runs from the command through its decoding to the RAM's address. His clocks here"
        " mostly repeat those of Type II, though he says that the RAM limits Type III.",
    ),
    Cause(
        Rows("ecc-type3-* ecc-type4-*", "fmax"),
        "He puts this clock down to the long wires to the block RAMs, and we place nothing.",
    ),
    Cause(
        Rows("*-type3-*", "double_time add_time"),
        f"Our {_HOST.digit.fixed:g} cycles for each scalar bit are outside the group operations,"
        " and his times are printed to a whole microsecond.",
    ),
    Cause(
        Rows("ecc-type2-* ecc-type4-*", "double_time add_time"),
        "The fit is to the total times, and no model meets both.",
    ),
)

PAPER = Paper(
    name="pontow2004",
    title="Pontow 2004: ECC and HECC on an ARM7TDMI with an FPGA",
    figure=_figure,
    layouts=_LAYOUTS,
    fits=_FITS,
    tolerances=(
        Tolerance("Time, Types II to IV", Rows("*-type[234]-*", "time"), 10, median=5),
        Tolerance("Time, Type I", Rows("*-type1-*", "time"), 12),
        Tolerance("Cycles of field operations", Rows(metrics="*_cycles"), 0),
    ),
    causes=_CAUSES,
    findings=pontow_findings.findings,
    studies=pontow_findings.studies,
)
