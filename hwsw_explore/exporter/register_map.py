"""The page that tells a programmer how to use one coprocessor."""

from collections.abc import Iterator

from hwsw_explore.algorithms.formula_set import affine_names
from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.address_map import AddressWindow
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.evaluation.build import Build
from hwsw_explore.exporter.listing import LISTING, multiplication_lines, setup_lines
from hwsw_explore.exporter.markdown import code, paragraph
from hwsw_explore.exporter.recoding import digit_section
from hwsw_explore.files.markup import markdown_text, markup_table
from hwsw_explore.ir.graph import IDENTITY, INVALID
from hwsw_explore.rtl.buses.protocol import Pin
from hwsw_explore.rtl.buses.registry import BUSES
from hwsw_explore.rtl.interrupt import IRQ
from hwsw_explore.rtl.top import DONE, IDLE

REGISTER_MAP = "registers.md"
_MOST_STEPS_SHOWN = 60
_MEANINGS = {
    names.STATUS: "See below",
    names.SCALAR: "The scalar",
    names.DIGITS: "The recoded scalar",
    names.DIGIT_COUNT: "The number of digits",
    names.COMMAND: f"An instruction word, in the format that `{LISTING}` gives",
    names.BUNDLED: "The next word's bits above those of `command`. They are 0 again after its run",
    names.UPLOAD_ADDRESS: "Where the next microcode word goes",
    names.UPLOAD_WORD: "A microcode word. Its last chunk stores it and steps the address",
    names.ENTRIES: "The microcode's entry addresses",
    names.INTERRUPT_ENABLE: f"1 lets a pending interrupt raise `{IRQ}`. A reset makes it 0",
    names.INTERRUPT_PENDING: "Set by the end of every run, until a 1 is written to it or a reset",
}


def caution(built: Build) -> str:
    """What this core does not protect against, one sentence to a line."""
    design = built.resolved.design
    lines = ["The core computes kP only, and is not hardened against power analysis or faults."]
    if design.validation:
        lines.append("A point is checked to be on the curve, but not to be in a subgroup.")
    else:
        lines.append("With validation=false, input that is not valid can give away the key.")
        if built.recipe.program.takes_x_alone:
            lines.append("The host must check that 0 < x < 2^m and that Tr(x + a + b/x^2) = 0.")
            lines.append("Half of all x fail that test: they are on the curve's twist.")
    if not design.fixed_length:
        lines.append("With fixed_length=false, the time of a run tells of the key.")
    if design.partition != "full":
        lines.append("The host runs the scalar loop, so the bus shows the key.")
    elif design.control == "ram":
        lines.append("With control=ram, whoever can upload microcode can read the key.")
    elif design.constants == "loadable":
        lines.append("Whoever can write the curve's constants can choose a weak curve.")
    return "\n".join(lines)


def register_map(built: Build) -> str:
    """The text of `registers.md`."""
    assert built.coprocessor is not None
    curve, design = built.resolved.curve, built.resolved.design
    parts = [
        "# Register map",
        paragraph(
            f"""Module `coprocessor`, for the curve {markdown_text(curve.name)}, with the formulae
            {markdown_text(str(design.formulas))} and partition `{design.partition}`. The field is
            GF(2^{curve.field.m}) modulo {curve.field.polynomial_text}. Bit i of an element is the
            coefficient of x^i."""
        ),
        f"**{caution(built)}**",
        *_bus_sections(built, built.coprocessor),
        *_window_section(built, built.coprocessor),
        *_status_section(built, built.coprocessor),
        *digit_section(built),
        *_sequence_section(built, built.coprocessor),
    ]
    return "\n\n".join(parts) + "\n"


def _bus_sections(built: Build, hardware: Coprocessor) -> Iterator[str]:
    bus = hardware.machine.bus
    protocol = BUSES[bus.kind]
    pins = [
        Pin("clk", "in", 1, "The clock. Everything happens at its rising edge"),
        Pin("rst", "in", 1, "Synchronous reset, active high, for a cycle or more. It ends any run"),
        Pin(DONE, "out", 1, "High in the last cycle of a run"),
        Pin(IDLE, "out", 1, "High when no run is under way"),
        Pin(IRQ, "out", 1, "The interrupt: high while it is both pending and enabled"),
        *protocol.pins(hardware.address_map),
    ]
    rows = [(f"`{name}`", *rest) for name, *rest in pins]
    yield from ("## Ports", markup_table(("Port", "Direction", "Bits", "Meaning"), rows))
    yield "## Protocol"
    for text in protocol.description:
        yield paragraph(text.format(title=protocol.title(bus.width), cycles=bus.cycles))
    yield paragraph(protocol.addressing(bus.width))
    yield paragraph(built.resolved.profile.crossing.assumption(bus))


def _window_section(built: Build, hardware: Coprocessor) -> Iterator[str]:
    layout = hardware.address_map
    protocol = BUSES[hardware.machine.bus.kind]
    rows = [
        (
            markdown_text(window.name),
            f"{protocol.address(layout, window.name):#x}",
            window.bits,
            layout.chunks(window.name),
            ", ".join(["read"] * window.readable + ["write"] * window.writable),
            ". ".join(_meaning(built, hardware, window)),
        )
        for window in layout.windows
    ]
    yield "## Windows"
    yield paragraph(
        f"""A window is a value that crosses the bus in chunks of {layout.width} bits, the least
        significant first. Transfer all its chunks, in order."""
    )
    if hardware.digits:
        yield paragraph(
            """The result's windows read as zero, except from the end of a run that sets no status
            bit until the next start or reset. The point, the scalar and unused addresses always
            read as zero. A run uses up the scalar and the point, and so does a reset."""
        )
    yield markup_table(("Window", "Address", "Bits", "Chunks", "Access", "Meaning"), rows)


def _meaning(built: Build, hardware: Coprocessor, window: AddressWindow) -> Iterator[str]:
    """The sentences that describe a window."""
    schedule = hardware.schedule
    if window.name in _MEANINGS:
        yield _MEANINGS[window.name]
    elif window.register is not None and window.register >= schedule.registers:
        name = schedule.parameters[window.register - schedule.registers]
        yield f"The curve's constant {markdown_text(name)}; here {built.constants[name]:#x}"
    elif window.register is not None and built.system.values_in_host:
        yield f"{'Operand' if window.writable else 'Product'} {schedule.homes[window.register]}"
    elif window.register is not None:
        program, affine = schedule.program, affine_names(built.resolved.curve.genus)
        for what, state in (("point", program.inputs), ("result", program.outputs)):
            if schedule.homes[window.register] in state:
                place = state.index(schedule.homes[window.register])
                projective = what == "result" and built.recipe.conversion
                name = f"coordinate {place}" if projective else affine[place]
                yield f"The {what}'s {name}"
    if window.starts is not None:
        yield "Writing the last chunk starts a run"


def _status_section(built: Build, hardware: Coprocessor) -> Iterator[str]:
    guards, causes = hardware.schedule.program.guards(), hardware.schedule.program.causes()
    invalid = ["the point is not on the curve"] * (INVALID in guards)
    if invalid and hardware.schedule.program.takes_x_alone:
        invalid = ["x is 0", "no point of the curve has this x"]
    if hardware.digits:
        invalid.append("the point was not written whole since the last start or reset")
        invalid += ["a coordinate is too long"] * (INVALID in guards)
        invalid += ["the scalar is too long"] * bool(hardware.digits.scalars.recoder)
        invalid += ["the digits never set the result"] * bool(hardware.digits.setting_rows)
    identity = "The result is the identity" if hardware.digits or IDENTITY in guards else "Always 0"
    if built.recipe.conversion and hardware.digits:
        identity = "The scalar is 0. Any other identity shows only in the conversion below"
    rows = [
        (names.BUSY_BIT, "A run is under way"),
        (names.IDENTITY_BIT, identity),
        (names.INVALID_BIT, f"Invalid input: {', or '.join(invalid)}" if invalid else "Always 0"),
        *enumerate((f"Guard: {markdown_text(cause)}" for cause in causes), names.FIRST_GUARD_BIT),
    ]
    yield from ("## Status", markup_table(("Bit", "Meaning"), rows))
    exceptional = "A guard bit marks an exceptional case of the formulae." * bool(causes)
    if hardware.digits:
        yield paragraph(
            """The other bits appear when the run is over, and with any of them set **there is no
            output**. The next start clears them, and a write to `status` clears all but the
            identity's.""",
            exceptional,
        )
    elif guards:
        yield paragraph(
            """With any bit but the first set, **the result's windows hold no result**: pass none
            of it on. The bits stay set until a write to `status` clears them.""",
            exceptional,
            "It overrides the identity's bit, and the invalid bit overrides both." * bool(causes),
        )
    elif built.system.schedule.program.guards():
        yield "The host tests for bad input and for the formulae's exceptional cases itself."


def _sequence_section(built: Build, hardware: Coprocessor) -> Iterator[str]:
    host = built.system.host
    yield "## Sequence"
    yield paragraph(
        f"""`host[n]` is a field element in the host's memory. To wait, take the interrupt, poll
        bit {names.BUSY_BIT} of `status`, or let the scheduled cycles pass. Write the point and the
        scalar again for each multiplication."""
    )
    if hardware.machine.control == "ram":
        yield "The microcode is in RAM. Upload it before the first run."
    for title, lines in (
        ("Once after reset", setup_lines(host)),
        ("For each multiplication", multiplication_lines(built.system)),
    ):
        if len(lines) > _MOST_STEPS_SHOWN:
            yield f"{title}, take the steps that `{LISTING}` has under this title."
        elif lines:
            yield from (f"{title}:", code(lines))
    if conversion := built.recipe.conversion:
        yield paragraph(
            """The result is projective. These operations make it affine: the last lines give the
            affine coordinates, in order. A name is a coordinate of the result or of the point as
            it was written, `%n` is an earlier line, and `$` marks a constant of the curve.
            If a guarded operand is zero, the input is an exceptional case. The inverse of an
            unguarded zero may be any value. In order, the result's
            coordinates are""",
            f"{markdown_text(', '.join(built.recipe.program.outputs))}.",
        )
        yield code(str(conversion).splitlines())
