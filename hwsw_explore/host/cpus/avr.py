"""The ATmega128, with firmware built by avr-gcc and run on simavr's library."""

import ctypes
import os
import re
from ctypes import c_char_p, c_uint32, c_uint64, c_void_p
from ctypes.util import find_library
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from hwsw_explore.errors import CheckError
from hwsw_explore.host.cpus.base import (
    PAINT,
    TIMED_FROM,
    TIMED_TO,
    Cpu,
    FirmwareImage,
    FirmwareRun,
    does_not_fit,
    link_with_gcc,
)
from hwsw_explore.host.cpus.lock_step import LockStep
from hwsw_explore.tools import Tool, ToolError, call, printed_version

_DATA_SYMBOLS = 0x800000  # the linker's offset for addresses in RAM
_RAM_START, _RAM_BYTES, _FLASH_BYTES, _STACK_BYTES = 0x100, 4096, 128 * 1024, 128
# At -Os and -O2, GCC moves the loads of later constants into the loops of commands. Without
# -mstrict-X it indexes through the X register, which takes three instructions.
_FLAGS = ("-mmcu=atmega128", "-O1", "-mstrict-X")
_MEMORY = "the ATmega128's 128 kB of flash and 4 kB of RAM"

# As in simavr_link.c.
_ARRIVED, _READS, _PAUSED, _CRASHED = range(4)
_CYCLE, _INPUT, _WRITES, _LOG = range(4)
_MAX_WRITES = 256


def _header_version(compiler: str, header: str, macro: str) -> str:
    """A C library's version. Without its header no firmware is built, and the build says why."""
    try:
        macros = call(Path(), compiler, "-E", "-dM", "-include", header, "-x", "c", os.devnull)
    except ToolError:
        macros = ""
    return "".join(re.findall(rf'#define {macro} "(.*)"', macros)) or "unknown"


def _avr_gcc_version(program: str) -> str:
    libc = _header_version(program, "avr/version.h", "__AVR_LIBC_VERSION_STRING__")
    return f"{printed_version('--version', program)}, avr-libc {libc}"


def _simavr_version(_library: str) -> str:
    header = "simavr/sim_core_config.h"
    return _header_version(NATIVE_CC.require(), header, "CONFIG_SIMAVR_VERSION")


AVR_GCC = Tool(
    "avr-gcc",
    "builds AVR firmware",
    "apt-get install gcc-avr avr-libc",
    version_of=_avr_gcc_version,
)
SIMAVR = Tool(
    "simavr",
    "runs AVR firmware",
    "apt-get install simavr libsimavr-dev",
    find_library,
    _simavr_version,
)
NATIVE_CC = Tool("cc", "builds the link to simavr", "apt-get install gcc libc6-dev")


class Avr(Cpu):
    name = "avr"
    word_bits = 8
    driver, bus_widths = "ports", (8,)
    needs = (AVR_GCC, SIMAVR, NATIVE_CC)

    @classmethod
    def compile_command(cls, wait_states: int) -> str:
        return f"avr-gcc -std=gnu99 {' '.join(_FLAGS)} -c *.c"

    def build(self) -> FirmwareImage:
        try:
            code, symbols = link_with_gcc(self.folder, "avr-", *_FLAGS, *self.c_files())
        except ToolError as error:
            if "region" in str(error):
                raise does_not_fit(_MEMORY) from None
            if "avr/io.h" in str(error):
                raise AVR_GCC._replace(name="avr-libc").missing() from None
            raise
        static_bytes = symbols["_end"] - _DATA_SYMBOLS - _RAM_START
        if static_bytes + _STACK_BYTES > _RAM_BYTES or len(code) > _FLASH_BYTES:
            raise does_not_fit(_MEMORY)
        return FirmwareImage(code, symbols, static_bytes)

    def run(self, image: FirmwareImage, link: LockStep | None) -> FirmwareRun:
        library = _library()
        handle = library.link_open(image.code, len(image.code), link.hold_cycles if link else 0)
        try:
            ram = library.link_memory(handle) + _RAM_START
            ctypes.memset(ram, PAINT[0], _RAM_BYTES)
            begun = _run_until(handle, image.symbols[TIMED_FROM], link)
            ended = _run_until(handle, image.symbols[TIMED_TO], link)
            memory = ctypes.string_at(ram, _RAM_BYTES)
        finally:
            library.link_close(handle)
        stack_bytes = len(memory[image.static_bytes :].lstrip(PAINT))
        return FirmwareRun(ended - begun, memory, _DATA_SYMBOLS + _RAM_START, stack_bytes)


def _run_until(handle: int, address: int, link: LockStep | None) -> int:
    """Run the CPU up to an address, and return the cycle in which it gets there."""
    run = _library().link_run
    members = (c_uint64 * (_LOG + 4 * _MAX_WRITES)).from_address(handle)
    shared = memoryview(members).cast("B").cast("Q")
    while True:
        reason = run(handle, address)
        if link:
            for at in range(_LOG, _LOG + 4 * shared[_WRITES], 4):
                link.write_ports(shared[at], shared[at + 1], shared[at + 2], shared[at + 3])
            if reason == _READS:
                shared[_INPUT] = link.read_port(shared[_CYCLE])
        if reason == _ARRIVED:
            return shared[_CYCLE]
        if reason == _CRASHED:
            raise CheckError(f"the AVR firmware crashed in cycle {shared[_CYCLE]}")


@cache
def _library() -> ctypes.CDLL:
    """Compile and load `simavr_link.c`.

    This happens on first use, so that the package holds no code that is linked to simavr.
    """
    source = Path(__file__).with_name("simavr_link.c")
    with TemporaryDirectory(prefix="hwsw-") as name:
        arguments = ("-shared", "-fPIC", "-O2", "-o", "link.so", str(source), "-lsimavr")
        try:
            call(Path(name), NATIVE_CC.name, *arguments)
        except ToolError as error:
            if "sim_avr.h: No such file" in str(error):
                raise SIMAVR._replace(name="simavr's development package").missing() from None
            raise
        library = ctypes.CDLL(str(Path(name, "link.so")))
    library.link_open.argtypes = (c_char_p, c_uint32, c_uint32)
    library.link_run.argtypes = (c_void_p, c_uint32)
    library.link_memory.argtypes = library.link_close.argtypes = (c_void_p,)
    library.link_open.restype = library.link_memory.restype = c_void_p
    return library
