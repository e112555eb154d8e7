"""The page that tells a programmer how to use one coprocessor."""

from collections.abc import Iterator

from hwsw_explore.algorithms.formula_set import affine_names
from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.address_map import Window
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.explore.build import Build
from hwsw_explore.exporter.listing import LISTING, multiplication_lines, setup_lines
from hwsw_explore.exporter.markdown import code, escaped, paragraph, table
from hwsw_explore.exporter.protocols import bus_sections
from hwsw_explore.exporter.recoding import digit_section

REGISTER_MAP = "registers.md"
CAUTION = (
    "The core computes kP only, and validates no points.\n"
    "It is for research, and is not hardened against side channels."
)

_MOST_STEPS_SHOWN = 60
_MEANINGS = {
    names.STATUS: "See below",
    names.DIGITS: "The recoded scalar",
    names.DIGIT_COUNT: "The number of digits",
    names.COMMAND: f"An instruction word, in the format that `{LISTING}` gives",
    names.BUNDLED: "The next word's bits above those of `command`. They are 0 again after its run",
    names.UPLOAD_ADDRESS: "Where the next microcode word goes",
    names.UPLOAD_WORD: "A microcode word. Its last chunk stores it and steps the address",
    names.ENTRIES: "The microcode's entry addresses",
}


def register_map(built: Build) -> str:
    assert built.coprocessor is not None
    curve, design = built.resolved.curve, built.resolved.design
    parts = [
        "# Register map",
        paragraph(
            f"""Module `coprocessor`, for the curve {escaped(curve.name)}, with the formulae
            {escaped(str(design.formulas))} and partition `{design.partition}`. The field is
            GF(2^{curve.field.m}) modulo {curve.field.polynomial_text}. Bit i of an element is the
            coefficient of x^i."""
        ),
        f"**{CAUTION}**",
        *bus_sections(built.coprocessor),
        *_window_section(built, built.coprocessor),
        *_status_section(built, built.coprocessor),
        *digit_section(built),
        *_sequence_section(built, built.coprocessor),
    ]
    return "\n\n".join(parts) + "\n"


def _window_section(built: Build, hardware: Coprocessor) -> Iterator[str]:
    layout = hardware.address_map
    address = layout.number if hardware.machine.bus.kind == "ports" else layout.address
    rows = [
        (
            escaped(window.name),
            f"{address(window.name):#x}",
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
    yield table(("Window", "Address", "Bits", "Chunks", "Access", "Meaning"), rows)


def _meaning(built: Build, hardware: Coprocessor, window: Window) -> Iterator[str]:
    schedule = hardware.schedule
    if window.name in _MEANINGS:
        yield _MEANINGS[window.name]
    elif window.register is not None and window.register >= schedule.registers:
        name = schedule.parameters[window.register - schedule.registers]
        yield f"The curve's constant {escaped(name)}; here {built.constants[name]:#x}"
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
    causes = hardware.schedule.program.causes()
    identity = "The result is the identity: ignore its windows" if hardware.digits else "Always 0"
    rows = [(names.BUSY_BIT, "A run is under way"), (names.IDENTITY_BIT, identity)]
    rows += enumerate((f"Guard: {escaped(cause)}" for cause in causes), names.FIRST_GUARD_BIT)
    yield from ("## Status", table(("Bit", "Meaning"), rows))
    if causes:
        yield paragraph(
            """A set guard bit means that the input is an exceptional case of the formulae, and that
            **the result is wrong**. The bit stays set until a write to `status`""",
            "or the next start." if hardware.digits else "clears it.",
        )
    elif built.system.host.causes:
        yield "The host tests for the formulae's exceptional cases itself."


def _sequence_section(built: Build, hardware: Coprocessor) -> Iterator[str]:
    host = built.system.host
    yield "## Sequence"
    yield paragraph(
        f"""`host[n]` is a field element in the host's memory. To wait, watch `done` or `idle`, poll
        bit {names.BUSY_BIT} of `status`, or let the scheduled cycles pass. A run may overwrite its
        inputs, so write them again for each multiplication."""
    )
    if hardware.machine.control == "ram":
        yield "The microcode is in RAM. Upload it before the first run."
    for title, lines in (
        ("Once after reset", setup_lines(host)),
        ("For each multiplication", multiplication_lines(host)),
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
            If a guarded operand is zero, the input is an exceptional case. In order, the result's
            coordinates are""",
            f"{escaped(', '.join(built.recipe.program.outputs))}.",
        )
        yield code(str(conversion).splitlines())
