"""The name of an export: which names all its tools accept, and the files that bear it."""

import re
from collections.abc import Iterable
from pathlib import Path

from hwsw_explore.errors import DesignError, brief
from hwsw_explore.exporter.portable import DESIGN
from hwsw_explore.exporter.system_rdl import KEYWORDS
from hwsw_explore.host.firmware.naming import DEFAULT_NAME, RESERVED_C_NAMES
from hwsw_explore.netlist.verilog.names import RESERVED

DATASHEET, TESTBENCH = "datasheet.md", "testbench.v"
LONGEST_NAME = 32

# C reserves a leading underscore, and C++, to which Verilator translates, two in a row.
_IDENTIFIER = re.compile(r"[A-Za-z](_?[A-Za-z0-9])*")
_BUFFER_MODULE = "bus_buffer"
_PRIMITIVE = re.compile(
    r"LUT\d|FD[CPRS]\w?|[IO]?BUF[GT]?|INV|MUXF\d|CARRY\d|(RAM|RAMB|SRLC?)\d\w*|VCC|GND"
    r"|CCU2C|DP16KD|TRELLIS_\w+"
)
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_COMMAND = re.compile(rf"hwsw export {re.escape(DESIGN)}(?: --name (\w+))?", re.ASCII)
_MOST_BYTES_READ = 1 << 16


def check_name(name: object, other_files: Iterable[str]) -> str:
    """The name, or else a `DesignError`. No file that bears it may be one of the `other_files`.

    >>> check_name("ecc_b163", ["firmware.h"])
    'ecc_b163'
    """
    if not isinstance(name, str) or not _IDENTIFIER.fullmatch(name) or len(name) > LONGEST_NAME:
        raise DesignError(
            f"the name {brief(name)} is not accepted. Accepted: up to {LONGEST_NAME} ASCII letters"
            " and digits, a letter first, with single underscores between them, such as ecc_b163"
        )
    # Some file systems ignore case.
    taken = {file.lower(): file for file in other_files}
    clashes = [taken[file.lower()] for file in named_files(name) if file.lower() in taken]
    if name in RESERVED:
        fault = "is reserved in Verilog, SystemVerilog, C or C++"
    elif name in KEYWORDS:
        fault = "is a keyword of SystemRDL"
    elif clashes:
        fault = f"would collide with the export's own {clashes[0]}"
    elif name.lower() in RESERVED_C_NAMES:
        fault = f"would hide the C header <{name.lower()}.h>"
    elif name == _BUFFER_MODULE:
        fault = "is that of a module in the synthesis script"
    elif _PRIMITIVE.fullmatch(name):
        fault = "is that of a cell in an FPGA's library"
    elif _WINDOWS_DEVICE.fullmatch(name):
        fault = "cannot name a file on Windows"
    else:
        return name
    raise DesignError(f"the name {name!r} {fault}. Try {name.lower()}_core")


def named_files(name: str) -> tuple[str, ...]:
    """The Verilog, the C header, the SystemRDL and the FuseSoC core."""
    return tuple(name + suffix for suffix in (".v", ".h", ".rdl", ".core"))


def name_option(name: str) -> str:
    """What a command needs in order to export under this name."""
    return "" if name == DEFAULT_NAME else f" --name {name}"


def earlier_names(folder: Path) -> set[str]:
    """The name of the export that is in the folder, from the command that would repeat it.

    Two files give that command, since a user who has edited one must move it away.
    """
    found = set()
    for path in (folder / DESIGN, folder / DATASHEET):
        if path.is_file():
            with path.open(encoding="ascii", errors="replace") as file:
                if command := _COMMAND.search(file.read(_MOST_BYTES_READ)):
                    found.add(command[1] or DEFAULT_NAME)
    return found
