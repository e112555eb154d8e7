"""Jiang, Chen, Wang, Wong and Deng 2008: hardwired Montgomery ladders."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from hwsw_explore.ir.graph import Kind
from hwsw_explore.papers.bench import COST_COLUMNS, Bench
from hwsw_explore.papers.figure import Basis, Figure, Fit, Rows, missing, quotient
from hwsw_explore.papers.paper import Cause, Finding, Paper, PrintedColumn, PrintedTable, Tolerance

_ORIGINAL = "original-d42"
_DESIGNS = (_ORIGINAL, *(f"variant{n}-d{digit}" for n in (1, 2) for digit in (42, 32, 16)))
_POOLS = {
    "add163": "adder",
    "sqr163": "squarer",
    "mul163": "multiplier",
    "div163": "divider",
    "inv163": "inverter",
}


class Rival(NamedTuple):
    """Another group's design, as Table V quotes it. A block RAM counts as it does in Table VI."""

    name: str
    time_us: float
    luts: int | None


_RIVALS = {
    "ansari2006": Rival("Ansari and Hasan 2006", 41, 8300 + 7 * 1152),
    "orlando2000": Rival("Orlando and Paar 2000", 210, 3002 + 10 * 256),
    "eberle2003": Rival("Eberle et al. 2003", 144, 20068),
    "mentens2004": Rival("Mentens et al. 2004", 3801, None),
}


_NO_GATES = missing("It takes the FPGA tool's own gate count, which is not in gate equivalents.")


def _figure(bench: Bench, design: str, metric: str) -> Figure:
    if design in _POOLS:
        return _unit_figure(bench, design, metric)
    if metric == "time":
        return bench.time(design, bench.number(design, "core_cycles"))
    if metric == "gates":
        return _NO_GATES
    if metric == "fmax":
        return _clock(bench, design)
    if metric in COST_COLUMNS:
        return bench.cost(design, metric)
    return _against_rival(bench, design, metric)


def _clock(bench: Bench, design: str) -> Figure:
    figure = bench.cost(design, "fmax")
    path, fitted = (bench.result(each).critical_path for each in (design, _ORIGINAL))
    if design == _ORIGINAL or path != fitted:
        return figure
    note = (
        f"Our longest path is the original's ({path}), on which the target is fitted. So all that"
        " is predicted is that no other path is longer."
    )
    return replace(figure, note=note)


def _unit_figure(bench: Bench, design: str, metric: str) -> Figure:
    kind = Kind(design[:3])
    if metric in COST_COLUMNS:
        cost = bench.unit_cost(_ORIGINAL, _POOLS[design], (kind,))
        return Figure(getattr(cost, metric), Basis.ESTIMATED)
    core, whole = bench.operation(_ORIGINAL, kind)
    if metric == "mul_overhead_cycles":
        return Figure(whole - core, Basis.INPUT, "The knob latch_cycles.")
    note = f"Loading and unloading take {whole - core} more." if whole > core else ""
    return Figure(core, Basis.SIMULATED, note)


def _against_rival(bench: Bench, pair: str, metric: str) -> Figure:
    design, _, other = pair.partition("-vs-")
    rival = _RIVALS[other or "orlando2000"]
    note = f"Against {rival.name}, as quoted in Table V."
    speedup = quotient(Figure(rival.time_us, Basis.INPUT), bench.figure(design, "time"), note)
    if metric == "speedup":
        return speedup
    if rival.luts is None:
        return _NO_GATES
    area = quotient(bench.figure(design, "luts"), Figure(rival.luts, Basis.INPUT), note)
    return area if metric == "area_ratio" else quotient(speedup, area, note)


def _findings(bench: Bench) -> Iterator[Finding]:
    def time_by_area(design: str, own_clock: bool) -> float:
        mhz = bench.number(design, "fmax_mhz") if own_clock else bench.clocks_mhz[design]
        return bench.number(design, "core_cycles") / mhz * bench.number(design, "luts")

    theirs = min(_DESIGNS, key=lambda design: time_by_area(design, own_clock=False))
    ours = min(_DESIGNS, key=lambda design: time_by_area(design, own_clock=True))
    gain = time_by_area(_ORIGINAL, own_clock=False) / time_by_area(theirs, own_clock=False)
    yield Finding(
        "Variant 2 has the best performance per area",
        theirs.startswith("variant2") and ours.startswith("variant2"),
        f"Of the {len(_DESIGNS)} designs, {theirs} is best at the paper's clocks, with"
        f" {gain:.2f} times the original's performance per LUT. At our estimated clocks it is"
        f" {ours}.",
    )


def _design_label(design: str, _: str) -> tuple[str, ...]:
    name, digit = design.split("-d")
    return name.capitalize().replace("Variant", "Variant "), digit


_STUB = ("Design", "D")
_RATIOS = (
    PrintedColumn("Speed", "speedup"),
    PrintedColumn("Area", "area_ratio"),
    PrintedColumn("Performance per area", "perf_area_ratio"),
)
_LUTS, _FFS, _GATES = (
    PrintedColumn("LUTs", "luts"),
    PrintedColumn("Flip-flops", "ffs"),
    PrintedColumn("Gates", "gates"),
)
_CLOCK, _TIME = PrintedColumn("Fastest clock (MHz)", "fmax"), PrintedColumn("Time (µs)", "time")
_LAYOUTS = (
    PrintedTable(
        "II",
        "Table II: the units",
        ("Unit",),
        lambda design, _: (_POOLS[design].capitalize(),),
        (_LUTS, _FFS, PrintedColumn("Cycles (multiplier: beyond m/D)", "*_cycles")),
    ),
    PrintedTable(
        "V", "Table V: the original", _STUB, _design_label, (_TIME, _CLOCK, _LUTS, _GATES)
    ),
    PrintedTable("text", "The original, from the text", _STUB, _design_label, (_FFS,)),
    PrintedTable(
        "VI",
        "Table VI: the original against other designs",
        ("Against",),
        lambda design, _: (_RIVALS[design.partition("-vs-")[2]].name,),
        _RATIOS,
    ),
    PrintedTable(
        "VII", "Table VII: the variants", _STUB, _design_label, (_LUTS, _FFS, _GATES, _CLOCK, _TIME)
    ),
    PrintedTable(
        "VIII", "Table VIII: the variants against Orlando and Paar", _STUB, _design_label, _RATIOS
    ),
)

_FITS = (Fit("virtex4-clock", "One scale for all delays of the target", Rows(_ORIGINAL, "fmax")),)


def _unit_registers(bench: Bench) -> str:
    m = bench.built(_ORIGINAL).resolved.curve.field.bits
    multiplier, divider = (bench.figure(unit, "ffs").number / m for unit in ("mul163", "div163"))
    return (
        f"Our multiplier has about {multiplier:.0f}m flip-flops and our divider {divider:.0f}m,"
        " against their 12m and 9m. The paper does not say what the other registers and their"
        " logic do."
    )


_CAUSES = (
    Cause(
        Rows("mul163 div163 inv163", "luts ffs"),
        _unit_registers,
    ),
    Cause(
        Rows("original* variant*", "luts ffs area_ratio perf_area_ratio"),
        "Our multipliers and dividers are smaller than theirs (Table II), which is most of the"
        " difference.",
    ),
)

PAPER = Paper(
    name="jiang2008",
    title="Jiang, Chen, Wang, Wong and Deng 2008: hardwired ladders over GF(2^163)",
    figure=_figure,
    layouts=_LAYOUTS,
    fits=_FITS,
    tolerances=(Tolerance("Time, all seven designs", Rows(metrics="time"), 1),),
    causes=_CAUSES,
    findings=_findings,
)
