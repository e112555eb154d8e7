"""PicoRV32's own Verilog in a small system, beside an exported core."""

import re
import struct
from pathlib import Path

from hwsw_explore.host.cpus.base import TIMED_FROM, TIMED_TO, FirmwareRun
from hwsw_explore.host.cpus.emulator import RAM, ROM
from hwsw_explore.host.cpus.picorv32 import PicoRv32
from hwsw_explore.tools import call
from tests.support.tools import require

SYSTEM = Path(__file__).with_name("picorv32_system.v")
START_UP = '__asm__(".global reset; reset: call main; ebreak");\n'


def icarus(folder, sources):
    """Compile the system, and return the command that runs it."""
    require("iverilog")
    call(folder, "iverilog", "-s", "system", "-o", "system.vvp", *sources)
    return "vvp", "system.vvp"


def verilator(folder, sources):
    """The same for long runs. It takes seconds to compile, and is then far faster than Icarus."""
    require("verilator", "g++", "make")
    options = ("--binary", "--top-module", "system", "-Wno-lint", "-MAKEFLAGS", "OPT_GLOBAL=-O0")
    call(folder, "verilator", *options, *sources)
    return (str(folder / "obj_dir" / "Vsystem"),)


class VerilogPicoRv32(PicoRv32):
    """It builds the C files in `folder` as `--firmware` would, and runs them on the Verilog.

    With a `bus`, the core is the `coprocessor.v` in that folder.
    """

    def __init__(self, folder, wait_states, bus=None, simulator=icarus):
        from pythondata_cpu_picorv32 import data_file  # only the dev extra has it

        super().__init__(folder, wait_states)
        sources = [f"-DWAIT_STATES={wait_states}", str(SYSTEM), data_file("picorv32.v")]
        if bus:
            sources = [f"-D{bus.upper().replace('-', '_')}", *sources, "coprocessor.v"]
        self.command = simulator(folder, sources)
        (folder / "_start.c").write_text(START_UP)  # by its name, it is linked first

    def run(self, image, link=None):
        assert image.symbols["reset"] == ROM
        words = struct.iter_unpack("<I", image.code + bytes(-len(image.code) % 4))
        (self.folder / "rom.hex").write_text("".join(f"{word:08x}\n" for (word,) in words))
        marks = f"+from={image.symbols[TIMED_FROM]}", f"+to={image.symbols[TIMED_TO]}"
        cycles = int(re.search(r"cycles=(\d+)", call(self.folder, *self.command, *marks))[1])
        # The stack holds registers that were saved before anything was written to them.
        saved = (self.folder / "ram.hex").read_text().replace("x" * 8, "f" * 8)
        ram = b"".join(bytes.fromhex(word)[::-1] for word in re.findall(r"(?m)^\w{8}$", saved))
        return FirmwareRun(cycles, ram, RAM, 0)
