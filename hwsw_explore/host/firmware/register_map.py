"""The register map in `NAME.h`: what software must know about the hardware."""

from collections.abc import Sequence

from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.address_map import AddressMap, AddressWindow, DigitFormat
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.crossing import Crossing
from hwsw_explore.host.firmware.text import comment, identifiers
from hwsw_explore.ir.graph import IDENTITY
from hwsw_explore.rtl.buses.registry import BUSES

_OPENING = """\
/* The core's register map, for a driver of your own. A window is a value of _BITS_ bits. It crosses
 * the bus in _CHUNKS_ transfers, the low bits first. _ADDRESS_ is what the address pins carry.
 * {addressing} */"""
_MEANINGS = {
    names.STATUS: "the STATUS bits",
    names.SCALAR: "the scalar",
    names.DIGITS: "the recoded scalar",
    names.DIGIT_COUNT: "the number of digits",
    names.START: "the start of a multiplication",
    names.COMMAND: "an instruction word",
    names.BUNDLED: "the next instruction's bits above those of command",
    names.UPLOAD_ADDRESS: "where the next microcode word goes",
    names.UPLOAD_WORD: "a microcode word",
    names.ENTRIES: "the microcode's entry addresses",
    names.INTERRUPT_ENABLE: "1 lets a pending interrupt raise irq",
    names.INTERRUPT_PENDING: "set by the end of every run, and cleared by writing 1",
}


def register_map(system: System, coprocessor: Coprocessor, crossing: Crossing) -> str:
    """The macros that describe the core's bus and its windows."""
    bus, address_map = coprocessor.machine.bus, coprocessor.address_map
    protocol = BUSES[bus.kind]
    lines = [
        _OPENING.format(addressing=protocol.addressing(bus.width)),
        _define("BUS_WIDTH", bus.width),
        _define("BUS_CYCLES", bus.cycles, "of one transfer, in the core's clock"),
        _define("TRANSFER_CYCLES", crossing.transfer(bus), "the same, in the host's clock"),
        *(_define(name, f"{value:#x}") for name, value in protocol.c_constants.items()),
        _define("STATUS_BUSY", f"{1 << names.BUSY_BIT:#x}", "a run is under way"),
    ]
    if stride := protocol.stride(bus.width):
        address = f"((window) * {stride << address_map.chunk_bits:#x}ul + (chunk) * {stride}ul)"
        lines.append(_define("CHUNK_ADDRESS(window, chunk)", address))
    for window, name in zip(address_map.windows, window_names(address_map).values(), strict=True):
        access = " and ".join(["read"] * window.readable + ["write"] * window.writable)
        starts = ". Writing its last chunk starts a run" * bool(window.starts)
        lines += [
            "",
            comment(f"{window.name} ({access}): {_meaning(system, coprocessor, window)}{starts}."),
            _define(f"WINDOW_{name}", address_map.number(window.name)),
            _define(f"ADDRESS_{name}", f"{protocol.address(address_map, window.name):#x}"),
            _define(f"BITS_{name}", window.bits),
            _define(f"CHUNKS_{name}", address_map.chunks(window.name)),
        ]
    if coprocessor.digits and not coprocessor.digits.scalars.recoder:
        lines += ["", *_digits(coprocessor.digits)]
    return "\n".join([*lines, ""])


def window_names(address_map: AddressMap) -> dict[str, str]:
    return identifiers(window.name for window in address_map.windows)


def status_bits(causes: Sequence[str]) -> list[str]:
    """The `#define` line of each status bit but the busy bit."""
    meanings = (IDENTITY, "the input is out of range, incomplete or off the curve", *causes)
    return [
        f"#define {macro} {1 << bit:#x} {comment(text)}"
        for (bit, macro), text in zip(status_macros(causes).items(), meanings, strict=True)
    ]


def status_macros(causes: Sequence[str]) -> dict[int, str]:
    """The macro of each status bit but the busy bit. A guard's has its cause's first clause.

    >>> status_macros(["z is zero, as for the identity"])[3]
    '${NAME}_STATUS_GUARD_Z_IS_ZERO'
    """
    guards = identifiers(causes, lambda cause: cause.partition(",")[0].upper())
    suffixes = ("IDENTITY", "INVALID", *(f"GUARD_{name}" for name in guards.values()))
    numbered = enumerate(suffixes, names.IDENTITY_BIT)
    return {bit: f"${{NAME}}_STATUS_{suffix}" for bit, suffix in numbered}


def _define(suffix: str, value: object, remark: str = "") -> str:
    return f"#define ${{NAME}}_{suffix} {value}" + f" {comment(remark)}" * bool(remark)


def _meaning(system: System, coprocessor: Coprocessor, window: AddressWindow) -> str:
    schedule = coprocessor.schedule
    if window.name in _MEANINGS:
        return _MEANINGS[window.name]
    if window.register is None:
        return "the start of the routine that it names"
    if window.register >= schedule.registers:
        return f"the curve's constant {schedule.parameters[window.register - schedule.registers]}"
    if system.values_in_host:
        return "an operand" if window.writable else "a product"
    if window.writable:
        return "a coordinate of the point P"
    return f"{'an affine' if schedule.program.aliases else 'a projective'} coordinate of the result"


def _digits(form: DigitFormat) -> list[str]:
    return [
        "/* The first digit is in the lowest bits: its row, then its select bit if it has one. */",
        _define("MAX_DIGITS", form.scalars.max_digits),
        _define("DIGIT_BITS", form.bits),
        _define("DIGIT_ROW_BITS", form.row_bits),
        _define("DIGIT_HAS_SELECT", int(form.selects)),
    ]
