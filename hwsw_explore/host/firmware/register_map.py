"""The register map in `NAME.h`: what software must know about the hardware."""

from collections.abc import Sequence

from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.address_map import AddressMap, DigitFormat
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.host.crossing import Crossing
from hwsw_explore.host.firmware.registers import RegisterMap, status_names
from hwsw_explore.host.firmware.text import comment, identifiers
from hwsw_explore.ir.graph import IDENTITY
from hwsw_explore.ir.program import Program
from hwsw_explore.rtl.buses.registry import BUSES

_OPENING = """\
/* The core's register map, for a driver of your own. A window is a value of _BITS_ bits. It crosses
 * the bus in _CHUNKS_ transfers, the low bits first. _ADDRESS_ is what the address pins carry.
 * {addressing} */"""


def register_map(registers: RegisterMap, coprocessor: Coprocessor, crossing: Crossing) -> str:
    """The macros that describe the core's bus and its windows."""
    bus = coprocessor.machine.bus
    protocol = BUSES[bus.kind]
    lines = [
        _OPENING.format(addressing=protocol.addressing(bus.width)),
        _define("BUS_WIDTH", bus.width),
        _define("BUS_CYCLES", bus.cycles, "of one transfer, in the core's clock"),
        _define("TRANSFER_CYCLES", crossing.transfer(bus), "the same, in the host's clock"),
        *(_define(name, f"{value:#x}") for name, value in protocol.c_constants.items()),
        _define("STATUS_BUSY", f"{1 << names.BUSY_BIT:#x}", "a run is under way"),
    ]
    if stride := registers.stride:
        address = f"((window) * {stride * registers.span:#x}ul + (chunk) * {stride}ul)"
        lines.append(_define("CHUNK_ADDRESS(window, chunk)", address))
    plain = window_names(coprocessor.address_map)
    for window in registers.windows:
        name = plain[window.name]
        lines += [
            "",
            comment(f"{window.name} ({window.access}). {window.meaning}."),
            _define(f"WINDOW_{name}", window.number),
            _define(f"ADDRESS_{name}", f"{window.address:#x}"),
            _define(f"BITS_{name}", window.bits),
            _define(f"CHUNKS_{name}", window.chunks),
        ]
    if coprocessor.digits and not coprocessor.digits.scalars.recoder:
        lines += ["", *_digits(coprocessor.digits)]
    return "\n".join([*lines, ""])


def window_names(address_map: AddressMap) -> dict[str, str]:
    return identifiers(window.name for window in address_map.windows)


def status_bits(causes: Sequence[str], program: Program) -> list[str]:
    """The `#define` line of each status bit but the busy bit."""
    fault = "the input is out of range, incomplete or off the curve"
    if not program.coordinates:
        fault = f"{'the key or the nonce' if program.order else 'the scalar'} is out of range"
    meanings = (IDENTITY, f"{fault}, or a transfer was lost", *causes)
    return [
        f"#define {macro} {1 << bit:#x} {comment(text)}"
        for (bit, macro), text in zip(status_macros(causes).items(), meanings, strict=True)
    ]


def status_macros(causes: Sequence[str]) -> dict[int, str]:
    """The macro of each status bit but the busy bit.

    >>> status_macros(["z is zero, as for the identity"])[3]
    '${NAME}_STATUS_GUARD_Z_IS_ZERO'
    """
    numbered = enumerate(status_names(causes))
    return {
        bit: f"${{NAME}}_STATUS_{name.upper()}" for bit, name in numbered if bit != names.BUSY_BIT
    }


def _define(suffix: str, value: object, remark: str = "") -> str:
    return f"#define ${{NAME}}_{suffix} {value}" + f" {comment(remark)}" * bool(remark)


def _digits(form: DigitFormat) -> list[str]:
    return [
        "/* The first digit is in the lowest bits: its row, then its select bit if it has one"
        + (",\n * then its entry. */" if form.entry_bits else ". */"),
        _define("MAX_DIGITS", form.scalars.max_digits),
        _define("DIGIT_BITS", form.bits),
        _define("DIGIT_ROW_BITS", form.row_bits),
        _define("DIGIT_HAS_SELECT", int(form.selects)),
        *[_define("DIGIT_ENTRY_BITS", form.entry_bits)] * bool(form.entry_bits),
    ]
