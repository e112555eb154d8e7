"""The one-page datasheet of an export."""

from collections.abc import Collection, Iterator
from pathlib import PurePath

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.cost.scripts import LIBERTY, SYNTHESIS, TIMING
from hwsw_explore.evaluation.build import Build
from hwsw_explore.evaluation.result import Result
from hwsw_explore.exporter.c_library import firmware_cpu
from hwsw_explore.exporter.diagram import block_diagram
from hwsw_explore.exporter.listing import LISTING
from hwsw_explore.exporter.markdown import bullets, code, paragraph
from hwsw_explore.exporter.naming import TESTBENCH, name_option
from hwsw_explore.exporter.portable import COPIES, CURVE, DESIGN
from hwsw_explore.exporter.protection import cautions, protections
from hwsw_explore.exporter.register_map import (
    REGISTER_MAP,
    base_sentence,
    field_sentence,
    operation_sentence,
)
from hwsw_explore.exporter.terms import TERMS
from hwsw_explore.files.markup import markdown_text, markup_table
from hwsw_explore.host.cpus.registry import CPUS
from hwsw_explore.host.firmware import EXAMPLE
from hwsw_explore.host.profile import NO_HOST
from hwsw_explore.rtl.buses.registry import BUSES
from hwsw_explore.rtl.interrupt import IRQ

_DIVISIONS = {
    "full": "The core runs the whole multiplication.",
    "group": "The host runs the scalar loop, and the core each group operation.",
    "field": "The host runs the formulae, and the core holds and computes their field elements.",
    "multiplier": "The host runs the formulae, and the core only multiplies field elements.",
    "software": "It all runs on the host, and there is no hardware.",
}
_TITLES = {
    "kp": "Scalar multiplication kP",
    "ecdh": "Diffie-Hellman",
    "ecdsa-sign": "ECDSA signing",
    "ecdsa-verify": "ECDSA verification",
}
_RESULTS = {
    "affine": "The result is affine.",
    "projective": "The result is projective.",
    "x": "The result is the x of kP alone.",
}
_NOT_CLEARED = "What a run leaves in registers or memory is open to scan chains and debuggers."


def datasheet(built: Build, result: Result, name: str, files: Collection[str]) -> str:
    """The text of `datasheet.md`, with the figures of `result`, for a folder with these files."""
    hardware, design = built.coprocessor, built.resolved.design
    rows = [
        *(_core_rows(built, hardware, result, name) if hardware else ()),
        *_time_rows(built, result),
    ]
    parts = [
        f"# {markdown_text(name)}",
        _summary(built),
        *([code(block_diagram(hardware, design, result))] if hardware else ()),
        markup_table(("Item", "Value"), rows),
        "## Protection",
        bullets(
            " ".join(["**Protected:**", *(list(protections(built)) or ["Nothing."])]),
            " ".join(["**Not protected:**", *cautions(built), _NOT_CLEARED]),
        ),
        "## Files",
        markup_table(
            ("File", "Content", "Command, in this folder"), _file_rows(built, name, files)
        ),
        paragraph(
            f"""You may use, change and ship the generated files under any terms, with no credit
            and no warranty: `{TERMS}` has the licence, MIT-0."""
        ),
    ]
    return "\n\n".join(parts) + "\n"


def _summary(built: Build) -> str:
    curve, design = built.resolved.curve, built.resolved.design
    kind = "elliptic curve" if curve.genus == 1 else f"genus-{curve.genus} hyperelliptic curve"
    return paragraph(
        f"""{_TITLES[str(design.operation)]} on the {kind} {"in" * (curve.name == CURVE)}
        {markdown_text(curve.name)}, for k of up to {design.scalar_bits} bits, by the method
        `{design.method}` with the formulae {markdown_text(str(design.formulas))}.""",
        base_sentence(built),
        operation_sentence(built) or _RESULTS[str(design.output)],
        field_sentence(built),
        _DIVISIONS[str(design.partition)],
        f"The {'host' if built.system.host.flow else 'core'} computes modulo the order."
        * bool(built.coprocessor and built.system.order),
    )


def _core_rows(
    built: Build, hardware: Coprocessor, result: Result, name: str
) -> Iterator[tuple[str, str]]:
    bus, target = hardware.machine.bus, built.resolved.target
    title = BUSES[bus.kind].title(bus.width)
    yield "Bus", f"{title}, {bus.width} bits, {bus.cycles} cycles of `clk` for each transfer"
    yield (
        "Interrupt",
        f"`{IRQ}`, active high, latched at the end of each run, with enable and clear",
    )
    yield "Target", markdown_text(f"{target.name}: {target.description}")
    yield f"Size, {result.area_source}", _size(result)
    yield f"Fastest clock, {result.clock_source}", f"{result.fmax_mhz:g} MHz"
    if result.power_uw is not None:
        yield "Power, roughly estimated", f"{_rounded(result.power_uw, 2)} µW"
    clock = f"`clk` at {result.clock_mhz:g} MHz"
    if result.clock_mhz > result.fmax_mhz:
        clock += ", **which is above the fastest clock**"
    yield "Clock and reset", f"{clock}; `rst` is synchronous and active high"
    host_clock = f"The host runs at {result.host_mhz:g} MHz. " if result.host_mhz else ""
    yield "Clock crossing", host_clock + built.resolved.profile.crossing.assumption(bus)
    if firmware_cpu(built) and not BUSES[bus.kind].is_mapped:
        yield "Driver", "It counts its delays for these clocks. **A slower core does not work**"
    elif firmware_cpu(built) and not hardware.digits:
        polling = f"`{name.upper()}_POLLING`"
        yield "Driver", f"It counts its waits for these clocks. **A slower core needs** {polling}"


def _size(result: Result) -> str:
    if result.area_ge is not None:
        return f"{result.area_ge:,} gate equivalents (GE), with {result.ffs:,} flip-flops"
    size = f"{result.luts:,} LUTs, {result.ffs:,} flip-flops, {result.brams:,} block RAMs"
    if result.area == result.luts:
        return size
    blocks = "memories"
    if result.dsps:
        size, blocks = f"{size}, {result.dsps:,} DSP blocks", "memories and DSP blocks"
    return f"{size}; {result.area:,} LUTs with {blocks} at their equivalent, as in the diagram"


def _time_rows(built: Build, result: Result) -> Iterator[tuple[str, str]]:
    def lasting(cycles: int | None) -> str:
        assert cycles is not None
        unit = "cycles of `clk`" if built.coprocessor and result.host_mhz else "cycles"
        return f"{cycles:,} {unit}, {_rounded(cycles / result.clock_mhz, 4)} µs"

    profile = built.resolved.profile
    if profile == NO_HOST:
        yield "Host", "None is named, so the latency has the transfers but none of its instructions"
    else:
        yield "Host", f"{markdown_text(profile.name)}, whose time is estimated from its profile"
    if not built.coprocessor:
        yield "Clock", f"{result.clock_mhz:g} MHz"
    span = "from the first write to the last read" if built.coprocessor else "for one call"
    span += ", set-up aside" * bool(built.system.host.setup)
    scalar = ", with a typical k" * (not built.resolved.design.fixed_length)
    yield "Latency", f"{lasting(result.cycles)} {span}{scalar}"
    yield "Worst case", lasting(result.cycles_max)
    if result.core_cycles is not None:
        yield "Start to `done`", lasting(result.core_cycles) + scalar


def _rounded(value: float, digits: int) -> str:
    """A number with so many significant digits, and no exponent.

    >>> _rounded(26.3352, 4), _rounded(1234567.0, 4)
    ('26.34', '1,235,000')
    """
    return f"{float(f'{value:.{digits}g}'):,.9f}".rstrip("0").rstrip(".")


def _file_rows(built: Build, name: str, files: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """A row for each group of files that the folder has."""

    def ending(*suffixes: str) -> list[str]:
        return [file for file in files if PurePath(file).suffix in suffixes]

    verilog, rdl = f"{name}.v", f"{name}.rdl"
    library = [file for file in ending(".h", ".c") if file not in (f"{name}.h", EXAMPLE)]
    compiling = "The C library, in C99", "cc -c *.c"
    if cpu := firmware_cpu(built):
        profile = built.resolved.profile
        claim = "The latency is the profile's, and was not measured on this code"
        if profile.name == cpu:  # a CPU's own profile is fitted to this firmware
            claim = "The latency assumes these options"
        compiling = f"The C library. {claim}", CPUS[cpu].compile_command(profile.wait_states)
    groups = (
        ([verilog], "The core", f"verilator --lint-only -Wall {verilog}"),
        (
            [TESTBENCH],
            f"A test, with its {'inputs' if built.system.order else 'scalar'} in the clear",
            f"iverilog -o test.vvp {TESTBENCH} {verilog} && vvp test.vvp",
        ),
        ([REGISTER_MAP, LISTING], "How to drive it; its program", ""),
        ([rdl], "SystemRDL", f"peakrdl dump {rdl}"),
        ([f"{name}.core"], "FuseSoC core", f"fusesoc --cores-root . run --target=sim {name}"),
        (ending(".sdc", ".xdc", ".lpf", ".ucf"), "Clock constraint, to add to your project", ""),
        ([SYNTHESIS], "Synthesis" + f" with your `{LIBERTY}`" * (TIMING in files), "yosys {}"),
        ([TIMING], "Timing, after synthesis", "sta -exit {}"),
        ([f"{name}.h", EXAMPLE], "The C interface, and an example", ""),
        (library, *compiling),
        ([DESIGN, *COPIES], "The design", f"hwsw export {DESIGN}{name_option(name)} --out again"),
    )
    for group, content, command in groups:
        if present := [file for file in group if file in files]:
            listed = " ".join(f"`{file}`" for file in present)
            yield listed, content, command and f"`{command.format(present[0])}`"
