"""Fan's comparison with earlier processors, Tables 5 and 6, with our reproductions in it."""

import csv
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from hwsw_explore.design.published import published_rows
from hwsw_explore.files.text import DATA, read_text
from hwsw_explore.ir.graph import Kind
from hwsw_explore.papers import wollinger
from hwsw_explore.papers.bench import Bench
from hwsw_explore.papers.compare import compare
from hwsw_explore.papers.fan_umi import umi_cost
from hwsw_explore.papers.paper import Finding, Study

_PAPER = "Fan et al. 2011"
#: The most that a passive tag may draw, by section 5.
_TAG_MICROWATTS = 15
#: An elliptic curve of the same security, on the same ALU, register file and timing.
_ECC = {
    "curve": "B-163",
    "formulas": "montgomery-ladder",
    "method": "ladder",
    "scalar_bits": 163,
    "output": "x",
}
#: With the first it has the cells of the genus-2 ALU, and with the second its digit.
_ECC_DIGITS = (2, 4)
#: Two estimates of energy that are closer than this cannot be ranked; see docs/cost.md.
_ENERGY_RESOLUTION = 0.3


class _Processor(NamedTuple):
    """A line of Table 5 or 6. `figures` have the names of our columns, and may lack some."""

    name: str
    source: str
    genus: int
    m: int
    figures: Mapping[str, float]


_FPGA_COLUMNS = {"slices": "Slices", "clock_mhz": "Clock (MHz)", "time_us": "Time (µs)"}
_ASIC_COLUMNS = {
    "area_ge": "Gates",
    "cycles": "Cycles",
    "clock_mhz": "Clock (MHz)",
    "power_uw": "Power (µW)",
    "energy_uj": "Energy (µJ)",
}
#: The metrics of published.csv whose columns have other names.
_COLUMN_OF = {
    "fmax": "clock_mhz",
    "clock": "clock_mhz",
    "time": "time_us",
    "gates": "area_ge",
    "power": "power_uw",
    "energy": "energy_uj",
}


def _earlier(table: str) -> list[_Processor]:
    """The processors of others that one of the paper's tables quotes."""
    return [
        _Processor(
            f"{row['citation']}, {row['variant']}",
            "quoted" + f" ({row['caveat']})" * bool(row["caveat"]),
            int(row["genus"]),
            int(row["m"]),
            {name: float(row[name]) for name in _FPGA_COLUMNS | _ASIC_COLUMNS if row[name]},
        )
        for row in csv.DictReader(read_text(DATA / "related_work.csv").splitlines())
        if f"fan2011:{table}" in row["quoted_in"].split(";")
    ]


def _published(design: str) -> Mapping[str, float]:
    rows = (row for row in published_rows("fan2011") if row.design == design)
    return {_COLUMN_OF.get(row.metric, row.metric): row.value for row in rows}


def _ours(bench: Bench, name: str, source: str, design: str, **knobs: Any) -> _Processor:
    result, curve = bench.result(design, **knobs), bench.built(design, **knobs).resolved.curve
    figures = {column: getattr(result, column) for column in _FPGA_COLUMNS | _ASIC_COLUMNS}
    # The published times leave out the host's transfers.
    cycles = bench.number(design, "core_cycles", **knobs)
    figures |= {"cycles": cycles, "time_us": cycles / figures["clock_mhz"]}
    return _Processor(name, source, curve.genus, curve.field.bits, figures)


def _wollingers_bench() -> Bench:
    """The bench of Wollinger's designs. His own page simulates them."""
    return compare(wollinger.PAPER, (), simulate=False).bench


def _our_fpgas(bench: Bench) -> list[_Processor]:
    """Fan's Type I and then Wollinger's three, at the clocks that we estimate."""
    other, source = _wollingers_bench(), "ours, at our clock"
    return [
        _ours(bench, f"{_PAPER}, Type I", source, "umi1"),
        *(
            _ours(other, f"Wollinger 2004, Type {n}", source, f"affine81-type{n}")
            for n in (1, 2, 3)
        ),
    ]


def _our_asics(bench: Bench) -> list[_Processor]:
    """Fan's Type II, and then ECC on the same machine, all at the paper's clock."""
    clock = {"clock_mhz": bench.clocks_mhz["umi2-d4"]}
    name = "A ladder on Type II's machine, d="
    return [
        _ours(bench, f"{_PAPER}, Type II", "ours", "umi2-d4", **clock),
        *(
            _ours(bench, f"{name}{d}", "ours", "umi2-d4", **_ECC, **clock, digit=d)
            for d in _ECC_DIGITS
        ),
    ]


def _least(processors: list[_Processor], column: str) -> tuple[str, float]:
    best = min(processors, key=lambda each: each.figures[column])
    return best.name, best.figures[column]


def findings(bench: Bench) -> Iterator[Finding]:
    yield _faster(bench)
    yield _smaller(bench)
    yield _smaller_alu(bench)
    yield from _tags(bench)


def _faster(bench: Bench) -> Finding:
    fan, *wollingers = _our_fpgas(bench)
    (rival, quoted), (_, reproduced) = (
        _least(_earlier("5"), "time_us"),
        _least(wollingers, "time_us"),
    )
    cycles, clock = fan.figures["cycles"], bench.clocks_mhz["umi1"]
    verdicts = {cycles / clock < quoted, fan.figures["time_us"] < reproduced}
    return Finding(
        "Type I is faster than all earlier FPGA processors",
        verdicts.pop() if len(verdicts) == 1 else None,
        f"It depends on the clock. At the published {clock:g} MHz our calibrated cycles take"
        f" {cycles / clock:.0f} µs, against {quoted:.0f} µs for {rival}; any clock above"
        f" {cycles / quoted:.0f} MHz would do. With our own estimates of both clocks it takes"
        f" {fan.figures['time_us']:.0f} µs, against {reproduced:.0f} µs for Wollinger's fastest.",
    )


def _smaller(bench: Bench) -> Finding:
    fan, *wollingers = _our_fpgas(bench)
    (rival, quoted), (_, reproduced) = _least(_earlier("5"), "slices"), _least(wollingers, "slices")
    ours, published = fan.figures["slices"], _published("umi1")["slices"]
    margin, error = quoted / published - 1, ours / published - 1
    return Finding(
        "Type I has fewer slices than all earlier FPGA processors",
        ours < min(quoted, reproduced) if abs(error) < margin else None,
        f"Ours has {ours:,}, against {reproduced:,} for our smallest of Wollinger's and"
        f" {quoted:,.0f} for {rival}. The paper's margin over that one is {margin:.0%}, and our"
        f" error {error:+.0%}.",
    )


def _smaller_alu(bench: Bench) -> Finding:
    other = _wollingers_bench()
    multiplier, inverter = (
        other.unit_cost("affine81-type3", pool, (kind,)).slices or 0
        for pool, kind in (("multiplier", Kind.MUL), ("inverter", Kind.INV))
    )
    umi, theirs = umi_cost(bench).slices or 0, 2 * multiplier + inverter
    return Finding(
        "The Type I UMI is smaller than Wollinger's two multipliers and inverter",
        umi < theirs,
        f"Ours have {umi:,} and {theirs:,} slices, where the paper has"
        f" {_published('umi1')['alu_slices']:,.0f} and 2,427.",
    )


def _tags(bench: Bench) -> Iterator[Finding]:
    fan, *ladders = _our_asics(bench)
    earlier, published = _earlier("6"), _published("umi2-d4")
    rival, quoted = _least([each for each in earlier if each.genus == 1], "energy_uj")
    energies = [each.figures["energy_uj"] / fan.figures["energy_uj"] for each in ladders]
    shares = (
        f"{energy:.0%} with digit {digit} ({each.figures['area_ge']:,} gates)"
        for digit, energy, each in zip(_ECC_DIGITS, energies, ladders, strict=True)
    )
    too_close = abs(min(energies) - 1) < _ENERGY_RESOLUTION
    caveat = f" A gap below {_ENERGY_RESOLUTION:.0%} is within the estimate's error." * too_close
    yield Finding(
        "ECC still leads in energy",
        None if too_close else min(energies) < 1,
        f"On the same machine and timing, a ladder over GF(2^163) takes {' and '.join(shares)}"
        f" of Type II's energy.{caveat} These ratios do not depend on the fitted scale. Type II's"
        f" {fan.figures['energy_uj']:.2f} µJ, against {quoted:g} µJ for {rival}, is calibrated.",
    )
    yield Finding(
        f"Type II draws less than the {_TAG_MICROWATTS} µW of a passive tag",
        None,
        f"Ours draws {fan.figures['power_uw']:.1f} µW, but is fitted on this figure.",
    )
    (sakiyama,) = (each for each in earlier if each.genus == 2)
    power, energy = (1 - published[n] / sakiyama.figures[n] for n in ("power_uw", "energy_uj"))
    yield Finding(
        "Its power and energy are 65% lower than those of Sakiyama's HECC processor",
        min(power, energy) >= 0.65,
        f"By the paper's own table they are {power:.0%} and {energy:.0%} lower. Sakiyama's figures"
        " are for a smaller field and leave out the storage.",
    )


def studies(bench: Bench) -> Iterator[Study]:
    fan, *wollingers = _our_fpgas(bench)
    clock = bench.clocks_mhz["umi1"]
    faster = {**fan.figures, "clock_mhz": clock, "time_us": fan.figures["cycles"] / clock}
    at_published = fan._replace(source="ours, at the published clock", figures=faster)
    printed = fan._replace(source="published", figures=_published("umi1"))
    yield _table(
        "Table 5 with our processors",
        "Our lines share one cost model, and the cycles and pipelines of all are calibrated."
        " Wollinger's field and scalar are a little shorter, and he does not use NAF. Slices leave"
        " out block RAM, which the published Type I has and ours has not.",
        _FPGA_COLUMNS,
        [*_earlier("5"), printed, at_published, fan, *wollingers],
    )
    fan, *ladders = _our_asics(bench)
    printed = fan._replace(source="published", figures=_published("umi2-d4"))
    yield _table(
        "Table 6 with our processors",
        "Our cycles for Type II are calibrated, and so is the scale of every power and energy of"
        " ours. The ladders are not in the paper: they keep Type II's ALU, storage and timing,"
        " and give the x of a multiple on B-163.",
        _ASIC_COLUMNS,
        [*_earlier("6"), printed, fan, *ladders],
    )


def _table(title: str, text: str, columns: Mapping[str, str], lines: list[_Processor]) -> Study:
    def cell(value: float | None) -> str:
        return "" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

    return Study(
        title,
        text,
        ("Processor", "Figures", "Genus", "m", *columns.values()),
        [
            (name, source, str(genus), str(m), *(cell(figures.get(each)) for each in columns))
            for name, source, genus, m, figures in lines
        ],
    )
