"""Batina, Hodjat, Hwang, Sakiyama and Verbauwhede 2006: three cuts on two 8-bit hosts."""

from collections.abc import Iterator
from dataclasses import replace

from hwsw_explore.papers.bench import Bench
from hwsw_explore.papers.figure import Basis, Figure, Fit, Rows, missing
from hwsw_explore.papers.paper import (
    Cause,
    Finding,
    Order,
    Paper,
    PrintedColumn,
    PrintedTable,
    Tolerance,
)

#: The 8051 core, which the paper's areas include and ours do not.
_CPU_LUTS = 3300
_BYTES_COLUMNS = {"ram_bytes": "ram_bytes", "rom_bytes": "code_bytes"}
_CASES = {"sw": "Software", "case-a": "Case A", "case-b": "Case B", "case-c": "Case C"}


def _figure(bench: Bench, design: str, metric: str) -> Figure:
    in_software = design.endswith("-sw")
    if metric == "luts":
        if in_software:
            return Figure(_CPU_LUTS, Basis.INPUT, "The 8051 core.")
        luts = bench.number(design, "luts")
        note = f"{luts} for the coprocessor, and the paper's {_CPU_LUTS} for the 8051 core."
        return Figure(luts + _CPU_LUTS, Basis.ESTIMATED, note)

    result = bench.result(design, firmware=bench.firmware)
    if metric in _BYTES_COLUMNS:
        if not bench.firmware:
            return missing("It needs --firmware.")
        return Figure(getattr(result, _BYTES_COLUMNS[metric]), Basis.FIRMWARE)
    origin, note = Basis.FIRMWARE, ""
    if not bench.firmware:
        origin = Basis.ESTIMATED if in_software else Basis.SIMULATED
        note = "The host's cycles are from the profile of our own firmware."
    if metric == "utilisation":
        return Figure(100 * (result.utilisation or 0), origin, note)
    if metric == "time":
        return replace(bench.time(design, result.cycles or 0, origin), note=note)
    return Figure(result.cycles, origin, note)


def _findings(bench: Bench) -> Iterator[Finding]:
    ratios = {
        _CASES[case]: bench.figure(f"hecc-8051-{case}", "time").number
        / bench.figure(f"ecc-8051-{case}", "time").number
        for case in ("case-a", "case-b")
    }
    hecc, ecc = (bench.number(f"{curve}-8051-case-a", "luts") for curve in ("hecc", "ecc"))
    listed = " and ".join(f"{ratio:.2f} in {case}" for case, ratio in ratios.items())
    yield Finding(
        "HECC beats ECC on the 8051",
        max(ratios.values()) < 1,
        f"HECC's time over ECC's is {listed}. Its coprocessor has {hecc:,} LUTs against {ecc:,}"
        " in Case A. With our formulae, HECC moves over three times as many operands as ECC, each"
        " half as long. The paper does not give its own.",
    )


def describe(design: str) -> tuple[str, str, str]:
    """The curve, the host and the case, as the paper spells them."""
    curve, host, case = design.split("-", 2)
    return curve.upper(), host.upper(), _CASES[case]


def _by_host(design: str, _: str) -> tuple[str, ...]:
    return describe(design)[1:]


def _by_curve(design: str, _: str) -> tuple[str, ...]:
    return describe(design)[::2]


_SECONDS = PrintedColumn("Time (s)", "time", 1e6)
_LAYOUTS = (
    PrintedTable(
        "1",
        "Table 1: HECC on the 8051 and the AVR",
        ("Host", "Design"),
        _by_host,
        (PrintedColumn("Cycles (millions)", "cycles", 1e6), _SECONDS),
    ),
    PrintedTable(
        "2",
        "Table 2: ECC and HECC on the 8051",
        ("Curve", "Design"),
        _by_curve,
        (
            PrintedColumn("LUTs", "luts"),
            PrintedColumn("RAM (bytes)", "ram_bytes"),
            PrintedColumn("ROM (bytes)", "rom_bytes"),
            _SECONDS,
        ),
    ),
    PrintedTable(
        "3",
        "Table 3: the paper's own rows",
        ("Curve", "Design"),
        _by_curve,
        (PrintedColumn("Clock (MHz)", "clock"), PrintedColumn("Time (ms)", "time", 1000)),
    ),
    PrintedTable(
        "text",
        "The coprocessor's usage, from the text",
        ("Host", "Design"),
        _by_host,
        (PrintedColumn("Usage (%)", "utilisation"),),
    ),
)

_RUNS = "time cycles utilisation"
_FITS = (
    Fit(
        "batina-digit",
        "digit = 1: usage times cycles is a multiple of 83 in all six HECC designs",
        Rows("hecc-*-case-?", _RUNS),
    ),
    Fit(
        "batina-case-c",
        "Two multipliers, and a command for each field operation, in Case C",
        Rows("*-case-c", _RUNS),
    ),
)

_CAUSES = (
    Cause(
        Rows("hecc-*-case-a hecc-*-case-b", _RUNS),
        "Transfers set the time, and the paper does not give its driver. Ours is compiled C that"
        " moves each operand and result byte by byte. We also have 8,601 products, squarings"
        " among them, where the published usage implies 7,292.",
    ),
    Cause(
        Rows("hecc-*-case-b", _RUNS),
        "Our mac sends its third operand too, and 2,320 of 5,191 additions stay with the host."
        " The paper rearranged its formulae for this datapath, and we did not.",
    ),
    Cause(
        Rows("*-case-c", _RUNS),
        "The host's commands set the time, and the paper does not give their format. Ours are"
        " constants in straight-line code.",
    ),
    Cause(
        Rows("*-sw", _RUNS),
        "The time is that of the field routines, and the paper's code is not available.",
    ),
    Cause(
        Rows("ecc-*", _RUNS),
        "The paper gives no formulae, and its ECC takes about as long as its HECC. Our ECC needs"
        " only 1,149 products and 1,194 squarings, against 7,248 and 1,353 for our HECC.",
    ),
    Cause(
        Rows(metrics="luts"),
        "Our multiplier has operand registers in front of its own, and with mac, multiplexers"
        " that feed the result back to any operand.",
    ),
    Cause(
        Rows(metrics="ram_bytes rom_bytes"),
        "Ours is our own generated C, and the paper's code is not available.",
    ),
)

PAPER = Paper(
    name="batina2006",
    title="Batina, Hodjat, Hwang, Sakiyama and Verbauwhede 2006: ECC and HECC on 8-bit hosts",
    figure=_figure,
    layouts=_LAYOUTS,
    fits=_FITS,
    tolerances=(Tolerance("Time, all 11 designs", Rows(metrics="time"), 40, median=20),),
    orders=(
        Order("Time on the AVR", Rows("*-avr-*", "time")),
        Order("Time on the 8051, HECC", Rows("hecc-8051-*", "time")),
        Order("Time on the 8051, ECC", Rows("ecc-8051-*", "time")),
        Order("Time on the 8051, both curves", Rows("*-8051-*", "time")),
    ),
    causes=_CAUSES,
    findings=_findings,
)
