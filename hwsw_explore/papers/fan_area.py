"""The gates of Fan's Type II processor: ours by component, beside what the paper says of each."""

from typing import NamedTuple

from hwsw_explore.cost.estimate import estimate
from hwsw_explore.cost.record import BreakdownEntry
from hwsw_explore.cost.target import Cells
from hwsw_explore.design.published import published_rows
from hwsw_explore.papers.bench import Bench
from hwsw_explore.papers.figure import Basis, Figure
from hwsw_explore.papers.paper import Study

_DESIGN = "umi2-d4"


class _Subsystem(NamedTuple):
    """Some `lines` of our breakdown, whether section 5.2 has them `listed`, and what it says."""

    name: str
    lines: tuple[str, ...]
    listed: bool
    text: str


_CONTROLLER = _Subsystem("Controller", (), True, "Present; its form is unsaid")
_SUBSYSTEMS = (
    _Subsystem("UMI", ("multiplier0",), True, "Present: four registers, and no separate adder"),
    _Subsystem(
        "Register file", ("RAM",), True, "Present: ten registers, one port; its cells are unsaid"
    ),
    _Subsystem(
        "Reading the UMI's two registers and the constants",
        ("operands",),
        True,
        "Present: the appendix reads both. Where the constants are kept is unsaid",
    ),
    _Subsystem("Instruction ROM", ("program",), True, "Present; its format is unsaid"),
    _CONTROLLER,
    _Subsystem(
        "Input and output",
        ("bus slave", "host access", "write-back"),
        True,
        "Present; its width and protocol are unsaid",
    ),
    _Subsystem(
        "The scalar's register and counter",
        ("scalar loop",),
        False,
        "Absent from the list of parts and from the twelve registers",
    ),
    _Subsystem(
        "Tests for exceptional divisors", ("guards",), False, "Unsaid; the appendix has none"
    ),
)


def gates(bench: Bench) -> Figure:
    """Our area, with that of the other timings that would give the published cycles."""
    others = ({"method": "naf"}, {"method": "naf", "access_cycles": 3})
    return Figure(
        bench.number(_DESIGN, "area_ge"),
        Basis.ESTIMATED,
        "The paper gives neither the scalar's recoding nor the file's timing. NAF digits and a read"
        " register would both add gates.",
        readings=tuple(bench.number(_DESIGN, "area_ge", **knobs) for knobs in others),
    )


def _by_subsystem(bench: Bench) -> dict[_Subsystem, list[BreakdownEntry]]:
    built = bench.built(_DESIGN)
    assert built.coprocessor is not None
    found: dict[_Subsystem, list[BreakdownEntry]] = {part: [] for part in _SUBSYSTEMS}
    for line in estimate(built.coprocessor, built.resolved.target).breakdown:
        found[next((each for each in _SUBSYSTEMS if line.name in each.lines), _CONTROLLER)].append(
            line
        )
    return found


def _listed(bench: Bench) -> list[BreakdownEntry]:
    return [line for part, lines in _by_subsystem(bench).items() if part.listed for line in lines]


def _published_gates() -> float:
    return next(row.value for row in published_rows("fan2011") if row.metric == "gates")


def area_cause(bench: Bench) -> str:
    listed = sum(line.area for line in _listed(bench))
    return (
        f"The parts that the paper lists take {listed:,} of our gates. The other"
        f" {bench.number(_DESIGN, 'area_ge') - listed:,} hold the scalar and test for exceptional"
        " divisors, and the paper mentions neither."
    )


def area_study(bench: Bench) -> Study:
    parts, built, published = _by_subsystem(bench), bench.built(_DESIGN), _published_gates()
    cells = built.resolved.target.technology
    assert isinstance(cells, Cells)
    stored = built.system.schedule.registers * built.resolved.curve.field.bits

    def line(name: str, lines: list[BreakdownEntry], text: str = "") -> tuple[str, ...]:
        area = sum(each.area for each in lines)
        text = text or f"{area / published - 1:+.1%} against its {published:,.0f} gates"
        return name, f"{area:,}", f"{sum(each.ffs for each in lines):,}", text

    return Study(
        "The Type II processor's gates",
        "The paper gives only the total, and lists the parts in section 5.2. Ours are estimates in"
        f" the cells of another library, in which a flip-flop is {cells.flip_flop_ge:g} gates. No"
        " clock is gated, so each stored bit also has a multiplexer that holds it: about"
        f" {round(stored * cells.mux_ge, -2):,.0f} gates for the {built.system.schedule.registers}"
        " values alone. Whether the paper gates its clocks is unsaid.",
        ("Component", "Our gates", "Flip-flops", "In the paper"),
        [
            *(line(part.name, lines, part.text) for part, lines in parts.items()),
            line("**The parts that it lists**", _listed(bench)),
            line("**All**", [each for lines in parts.values() for each in lines]),
        ],
    )
