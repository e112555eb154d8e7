"""The page that tells a programmer how to use one coprocessor."""

from collections.abc import Iterator
from dataclasses import replace

from hwsw_explore.algebra.residues import Residues
from hwsw_explore.algorithms.formula_set import affine_names
from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.evaluation.build import Build
from hwsw_explore.exporter.listing import LISTING, multiplication_lines, setup_lines
from hwsw_explore.exporter.markdown import code, paragraph
from hwsw_explore.exporter.protection import cautions
from hwsw_explore.exporter.recoding import digit_section
from hwsw_explore.files.markup import markdown_text, markup_table
from hwsw_explore.host.firmware.registers import RegisterMap
from hwsw_explore.ir.graph import SCALE_BITS, Kind
from hwsw_explore.rtl.buses.protocol import Pin
from hwsw_explore.rtl.buses.registry import BUSES
from hwsw_explore.rtl.interrupt import IRQ
from hwsw_explore.rtl.top import DONE, IDLE

REGISTER_MAP = "registers.md"
_MOST_STEPS_SHOWN = 60
_OPERATIONS = {
    "ecdh": "The result is the x of the scalar times the cofactor times the point (SP 800-56A).",
    "x25519": "The result is X25519 of RFC 7748. The C library drops the top bits of the key and of"
    " u; a driver of your own must too.",
    "ecdsa-sign": "The result is the signature (r, s) of FIPS 186-5, from a key, a digest and a"
    " nonce.",
    "ecdsa-verify": "A signature is right only if the status is 0 **and** the result `verified` is"
    " 1. A core that has not run shows 0 for both.",
}


def register_page(built: Build, registers: RegisterMap, name: str) -> str:
    """The text of `registers.md`."""
    assert built.coprocessor is not None
    curve, design = built.resolved.curve, built.resolved.design
    parts = [
        "# Register map",
        paragraph(
            f"""Module `{name}`, for the curve {markdown_text(curve.name)}, with the formulae
            {markdown_text(str(design.formulas))} and partition `{design.partition}`.""",
            operation_sentence(built),
            base_sentence(built),
            field_sentence(built),
            f"""{_element_sentence(built)} `{name}.h` and `{name}.rdl` have the
            same map for C and in SystemRDL.""",
        ),
        "**{}**".format("\n".join(cautions(built))),
        *_bus_sections(built, built.coprocessor),
        *_window_section(built, built.coprocessor, registers),
        *_status_section(built, built.coprocessor, registers),
        *_interrupt_section(built.coprocessor),
        *digit_section(built),
        *_sequence_section(built, built.coprocessor),
    ]
    return "\n\n".join(parts) + "\n"


def operation_sentence(built: Build) -> str:
    """What a protocol takes and gives. For kP it is empty."""
    operation = "x25519" if built.operation.is_x25519 else str(built.resolved.design.operation)
    return _OPERATIONS.get(operation, "")


def base_sentence(built: Build) -> str:
    """What a design that takes no point multiplies. For any other it is empty."""
    is_fixed = not (built.recipe.program.coordinates or built.operation.may_turn_down)
    return "It takes no point: P is the curve's base point." * is_fixed


def field_sentence(built: Build) -> str:
    field = built.resolved.curve.field
    if field.characteristic == 2:
        return f"The field is {field.label} modulo {field.modulus_text}."
    return f"The field is GF(p), with the {field.bits}-bit prime p = {field.modulus_text}."


def _element_sentence(built: Build) -> str:
    field = built.system.field
    if not isinstance(field, Residues):
        return "Bit i of an element is the coefficient of x^i."
    if not field.radix_bits:
        return "An element is an integer below p."
    radix = f"2^{field.radix_bits}"
    if built.system.values_in_host:
        return (
            f"An element is an integer below p, and a product of a and b is a b / {radix} modulo p."
            " The host's steps convert to and from this Montgomery form."
        )
    return (
        "An element is a plain integer below p. The core's program converts to and from"
        f" Montgomery form, with the radix {radix}."
    )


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
    crossing = built.resolved.profile.crossing
    yield paragraph(
        "The host has its own clock." * (not crossing.is_direct), crossing.assumption(bus)
    )


def _window_section(built: Build, hardware: Coprocessor, registers: RegisterMap) -> Iterator[str]:
    rows = [
        (
            markdown_text(window.name),
            f"{window.address:#x}",
            window.bits,
            window.chunks,
            window.access,
            markdown_text(window.meaning),
        )
        for window in registers.windows
    ]
    yield "## Windows"
    yield paragraph(
        f"""A window is the place of one value. The value crosses the bus in chunks of
        {registers.width} bits, the least significant first. Transfer all its chunks, in order, and
        fill the last one up with zeros. A run lasts from a write that starts it until `{DONE}`."""
    )
    yield markup_table(("Window", "Address", "Bits", "Chunks", "Access", "Meaning"), rows)
    yield from _family_paragraph(built, hardware)
    if hardware.digits:
        yield paragraph(
            """A result can be read from the end of its run until the next start or reset, unless
            that run set a status bit. At other times its windows read as zero. So do, at all times,
            the windows that are only written and the unused addresses."""
        )
        yield paragraph(_used_up(built))
    elif built.system.values_in_host:
        scales = any(Kind.SCALE in unit.kinds for unit in hardware.datapath.units)
        yield paragraph(
            """The name of a window that starts a run lists that run's operations, each with its
            operands. `mul` is a times b, and `mac` is a times b plus c. The first operation's
            result goes to `out0`, the next one's to `out1`, and so on.""",
            f"`scale` is a quicker `mul`, for b of up to {SCALE_BITS} bits." * scales,
        )


def _used_up(built: Build) -> str:
    program = built.recipe.program
    if program.inputs != program.coordinates or built.system.scalars.random_bits:
        return "A run uses up its inputs, and a reset discards them: write all before each start."
    if program.inputs:
        return """A run uses up the point and the scalar, and a reset discards them: write both
            again before each start."""
    return "A run uses up the scalar, and a reset discards it: write it before each start."


def _family_paragraph(built: Build, hardware: Coprocessor) -> Iterator[str]:
    """What a host must know to load the constants of another curve."""
    formulas = built.resolved.formulas
    assert formulas is not None
    derived = [f"{name} = {definition}" for name, definition in formulas.constants]
    if hardware.schedule.parameters and (formulas.conditions or derived):
        conditions, definitions = (
            ", ".join(f"`{text}`" for text in each) for each in (formulas.conditions, derived)
        )
        yield paragraph(
            f"Another curve over this field must have {conditions}." * bool(conditions),
            f"From a curve's coefficients follow {definitions}." * bool(definitions),
        )


def _status_section(built: Build, hardware: Coprocessor, registers: RegisterMap) -> Iterator[str]:
    causes = hardware.schedule.program.causes()
    rows = [
        (flag.bit, markdown_text(flag.name), markdown_text(flag.meaning))
        for flag in registers.status
    ]
    yield from ("## Status", markup_table(("Bit", "Name", "Meaning"), rows))
    others = ", or a failure of the protocol" * built.operation.computes_scalars
    exceptional = f"A guard bit marks an exceptional case of the formulae{others}." * bool(causes)
    if hardware.digits:
        yield paragraph(
            """The bits after `busy` appear when the run is over, and with any of them set **there
            is no output**. The next start clears them, and a write of any value to `status` clears
            all but `identity`.""",
            exceptional,
        )
    else:
        yield paragraph(
            """With any bit but `busy` set, **the result's windows hold no result**: pass none of
            it on. The bits stay set until a write of any value to `status` clears them.""",
            exceptional,
            "It overrides `identity`, and `invalid` overrides both." * bool(causes),
        )
    if built.system.values_in_host and built.system.schedule.program.guards():
        yield "The host tests for bad input and for the formulae's exceptional cases itself."
    if built.system.host.flow and built.system.order:
        yield "The host tests the integers' ranges and the signature itself."


def _interrupt_section(hardware: Coprocessor) -> Iterator[str]:
    enable, pending = f"`{names.INTERRUPT_ENABLE}`", f"`{names.INTERRUPT_PENDING}`"
    yield "## Interrupt"
    yield paragraph(
        f"""The end of every run sets {pending}, whatever its status. `{IRQ}` is a level, and is
        high while that bit and {enable} are both 1. A reset makes both 0.""",
        "One scalar multiplication takes many runs here." * (not hardware.digits),
    )
    yield paragraph(
        f"""To use it, write 1 to {pending}, which clears what an earlier run left. Then write 1 to
        {enable}, and start the run. In the handler, write 1 to {pending} again, which lowers
        `{IRQ}`, before you start the next run. Writing 0 to it has no effect."""
    )


def _sequence_section(built: Build, hardware: Coprocessor) -> Iterator[str]:
    host = built.system.host
    yield "## Sequence"
    yield paragraph(
        f"""`host[n]` is a field element in the host's memory. To wait for `{DONE}`, take the
        interrupt, read `status` until its bit {names.BUSY_BIT} is 0, or let the run's cycles
        pass.""",
        f"`(cycle n)` says that `{DONE}` is high in the nth cycle after the starting write."
        * (not hardware.digits),
    )
    if host.flow and (order := built.system.order):
        yield paragraph(
            f"""Some cells hold integers instead. `order_mul a, b` is a b / 2^{order.radix_bits}
            modulo the order {order.size:#x}, and `order_mac` adds a third operand to that.
            `is_zero` gives 1 or 0."""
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
            affine coordinates. A name is a coordinate of the result or of the point as
            it was written, `%n` is an earlier line, and `$` marks a constant of the curve.
            If a guarded operand is zero, the input is an exceptional case. The inverse of an
            unguarded zero may be any value."""
        )
        affine = affine_names(built.resolved.curve.genus)
        values = (value for _, value in conversion.outputs)
        named = replace(conversion, outputs=tuple(zip(affine, values, strict=True)))
        yield code(str(named).splitlines())
