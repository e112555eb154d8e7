"""Wollinger 2004: three types of genus-2 coprocessor, and their multiplier."""

from hwsw_explore.ir.graph import Kind
from hwsw_explore.papers.bench import COST_COLUMNS, Bench
from hwsw_explore.papers.figure import Basis, Figure, Fit, Rows
from hwsw_explore.papers.paper import Cause, Paper, PrintedColumn, PrintedTable, Tolerance

_WITH_MULTIPLIER = "affine-type2"


def _figure(bench: Bench, design: str, metric: str) -> Figure:
    if design.startswith("mul89"):
        return _multiplier_figure(bench, design, metric)
    if metric in COST_COLUMNS:
        return bench.cost(design, metric)
    cycles = bench.number(design, "core_cycles")
    return bench.time(design, cycles) if metric == "time" else Figure(cycles, Basis.SIMULATED)


def _multiplier_figure(bench: Bench, design: str, metric: str) -> Figure:
    digit = int(design.partition("-d")[2])
    if metric == "mul_time":
        return bench.time(design, bench.operation(_WITH_MULTIPLIER, Kind.MUL, digit=digit)[0])
    cost = bench.unit_cost(_WITH_MULTIPLIER, "multiplier", (Kind.MUL,), digit=digit)
    return Figure(getattr(cost, COST_COLUMNS[metric]), Basis.ESTIMATED)


def _coprocessor_label(design: str, _: str) -> tuple[str, ...]:
    coordinates, number = design.split("-type")
    return f"Type {number}", coordinates.removesuffix("81")


_STUB = ("Design", "Coordinates")
_SLICES, _CLOCK = PrintedColumn("Slices", "slices"), PrintedColumn("Fastest clock (MHz)", "fmax")
_TIME = PrintedColumn("Time (µs)", "time")
_LAYOUTS = (
    PrintedTable(
        "multiplier",
        "The multiplier over GF(2^89)",
        ("D",),
        lambda design, _: (design.partition("-d")[2],),
        (_SLICES, _CLOCK, PrintedColumn("Latency (ns)", "mul_time", 0.001)),
    ),
    PrintedTable(
        "coprocessor",
        "The coprocessors over GF(2^89), D = 32",
        _STUB,
        _coprocessor_label,
        (_SLICES, _CLOCK, _TIME),
    ),
    PrintedTable(
        "pontow2004:3.4",
        "The coprocessors over GF(2^81), D = 27, as quoted in Pontow's Table 3.4",
        _STUB,
        _coprocessor_label,
        (PrintedColumn("Cycles", "cycles"), _SLICES, _CLOCK, _TIME),
    ),
)

_FITS = (
    Fit(
        "wollinger-timing",
        "latch_cycles = 4 (Type 1) and 3 (Type 2); one read and one write port of one cycle"
        " (Type 3); an inversion in m cycles; a scalar of 2m bits",
        Rows("*-type?", "time cycles"),
    ),
    Fit(
        "wollinger-units",
        "The projective designs have 4, 2 and 2 multipliers, and no final conversion",
        Rows("projective-*", "time"),
    ),
    Fit(
        "wollinger-order",
        "Projective Type 3 runs its operations in the order of a list schedule. In the formulae's"
        " own order its one read port idles, and the time is about a quarter above the published",
        Rows("projective-type3", "time"),
    ),
    Fit("virtex2-clock", "Three delays of the target", Rows("mul89-*", "fmax")),
    Fit("virtex2-slices", "The target's slices for each LUT", Rows("mul89-*", "slices")),
)

_CAUSES = (
    Cause(
        Rows("mul89-*", "slices fmax"),
        "The same constants are fitted for all seven digit sizes.",
    ),
    Cause(
        Rows("*-type?", "slices"),
        "The slides give no datapath. Ours has one adder, one squarer and only the connections"
        " that its schedule uses.",
    ),
    Cause(
        Rows("*-type3", "slices"),
        "With RAM, little is left of ours besides the units.",
    ),
    Cause(
        Rows("*-type?", "fmax"),
        "The target's delays were fitted to the multiplier alone. Here the path runs through the"
        " storage and its multiplexers, which the slides do not describe.",
    ),
)

PAPER = Paper(
    name="wollinger2004",
    title="Wollinger 2004: genus-2 coprocessors on an FPGA",
    figure=_figure,
    layouts=_LAYOUTS,
    fits=_FITS,
    tolerances=(
        Tolerance("Time, affine", Rows("affine*", "time"), 10),
        Tolerance("Time, projective", Rows("projective*", "time"), 15),
    ),
    causes=_CAUSES,
)
