"""The 8051, with firmware built by SDCC and run on ucsim in a process of its own.

Stopping ucsim takes a tenth of a second, so it is never stopped. Scripts on breakpoints print what
the CPU writes, and load what it is about to read from a named pipe, for which they wait.
"""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from hwsw_explore.errors import CheckError
from hwsw_explore.host.cpus.base import (
    TIMED_FROM,
    TIMED_TO,
    Cpu,
    FirmwareImage,
    FirmwareRun,
    does_not_fit,
)
from hwsw_explore.host.cpus.lock_step import LockStep
from hwsw_explore.tools import Tool, ToolError, call, printed_version

SDCC = Tool("sdcc", "builds 8051 firmware", "apt-get install sdcc")
UCSIM = Tool(
    "s51",
    "runs 8051 firmware",
    "apt-get install sdcc-ucsim",
    version_of=partial(printed_version, "-v"),
)

_INSTRUCTION, _ADDRESS, _TO_COPROCESSOR = 0x90, 0x80, 0xA0  # P1, P0 and P2
_MACHINE_CYCLE = 12
_MAILBOX = 0xFFFF  # a byte of code memory, because that is where ucsim loads files
_FLAGS = ("-mmcs51", "--model-small", "--std-c99")

# A script first prints a number: the three output ports, or one of these.
_READS, _BEGINS, _ENDS = range(1 << 24, (1 << 24) + 3)
_END_OF_HEX = b":00000001FF"
_CLOCKS = re.compile(rb"timer #1.*\((\d+) clks\)")


class Mcs51(Cpu):
    name = "8051"
    word_bits = 8
    driver, bus_widths = "ports", (8,)
    ram_qualifier = "__xdata"
    stack_qualifier = "__reentrant"
    needs = (SDCC, UCSIM)

    @classmethod
    def compile_command(cls, wait_states: int) -> str:
        return f"for c in *.c; do {SDCC.name} {' '.join(_FLAGS)} -c $c; done"

    def build(self) -> FirmwareImage:
        objects = [name.removesuffix(".c") + ".rel" for name in self.c_files()]
        objects.sort(key=lambda name: name != "main.rel")  # the linker wants it first
        for name in self.c_files():
            call(self.folder, SDCC.name, *_FLAGS, "-c", name)
        try:
            limit = ("--code-size", str(_MAILBOX))
            call(self.folder, SDCC.name, *_FLAGS, *limit, "-o", "firmware.ihx", *objects)
        except ToolError as error:
            if "Insufficient" in str(error):
                raise does_not_fit("the 8051's 64 kB each of ROM and XRAM") from None
            raise
        found = re.findall(r"^[CD]: +(\w+) +_(\w+)", self._text("firmware.map"), re.MULTILINE)
        layout = "".join(re.findall(r"^0x.0:(.*)", self._text("firmware.mem"), re.MULTILINE))
        internal = sum(byte not in "| S" for byte in layout)
        external = self._figure(r"EXTERNAL RAM +\w+ +\w+ +(\d+)")
        code = _hex_data(self._text("firmware.ihx"))
        return FirmwareImage(code, {name: int(at, 16) for at, name in found}, internal + external)

    def run(self, image: FirmwareImage, link: LockStep | None) -> FirmwareRun:
        (self.folder / "commands").write_text("\n".join(self._commands(image, link)) + "\n")
        with self._simulation() as (lines, pipe):
            begun = event = 0
            for line in lines:
                if line.rstrip().isdigit():
                    event = int(line)
                elif clocks := _CLOCKS.match(line):
                    cycle = int(clocks[1])
                    if event == _ENDS:
                        return self._final_state(cycle - begun, lines)
                    if event == _BEGINS:
                        begun = cycle
                    elif link and event == _READS:
                        os.write(pipe, _hex_file(link.read_port(cycle)))
                    elif link:
                        link.write_ports(cycle, *event.to_bytes(3, "little"))
                elif line.startswith(b"Stop at") and b"reak" not in line:
                    raise CheckError(f"the 8051 firmware crashed: {line.decode().strip()}")
        raise CheckError("ucsim ended before the 8051 firmware did")

    def _commands(self, image: FirmwareImage, link: LockStep | None) -> Iterator[str]:
        last_byte = self._figure(r"EXTERNAL RAM +\w+ +(\w+)")
        ports = f"sfr[{_INSTRUCTION}]+256*sfr[{_ADDRESS}]+65536*sfr[{_TO_COPROCESSOR}]"
        load_pins = f'file "input.ihx";expr pin3=rom[{_MAILBOX}];run'
        watched = [_INSTRUCTION]
        if link and link.hold_cycles > _MACHINE_CYCLE:  # or no instruction can come too soon
            watched += [_ADDRESS, _TO_COPROCESSOR]
        breakpoints = [
            *((f"sfr w {port}", ports, "run") for port in watched),
            (f"bits w {_INSTRUCTION}", ports, "run"),  # the strobe's bit, written alone
            (image.symbols[TIMED_FROM], _BEGINS, "run"),
            (image.symbols[TIMED_TO], _ENDS, f"state;dump /i xram 0 {last_byte}"),
            # A breakpoint on reading the port would fire too late.
            *((address, _READS, load_pins) for address in self._input_instructions()),
        ]
        yield "set option analyzer false"  # or every answer would start it anew
        yield 'file "firmware.ihx"'
        for number, (place, event, then) in enumerate(breakpoints, 1):
            yield f"break {place}"
            yield f"commands {number} expr {event};timer get 1;{then}"

    def _input_instructions(self) -> Iterator[int]:
        """The address of each instruction that names P3 as a source."""
        pattern = re.compile(r"^ +([0-9A-F]{6}) .*\[\d+\].*\t\w+\t(?:.*,_P3\b|_P3\.)", re.MULTILINE)
        for listing in sorted(self.folder.glob("*.rst")):
            yield from (int(address, 16) for address in pattern.findall(self._text(listing.name)))

    @contextmanager
    def _simulation(self) -> Iterator[tuple[Iterator[bytes], int]]:
        """The lines that ucsim prints, and the pipe to its input port."""
        # It stays open throughout. If it were closed, ucsim could take that for an empty answer.
        os.mkfifo(self.folder / "input.ihx")
        with (
            open(self.folder / "input.ihx", "r+b", buffering=0) as pipe,
            subprocess.Popen(
                [UCSIM.name, "-b", "-t", "8052", "-X", "12M", "-c", "-", "-C", "commands"],
                cwd=self.folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            ) as process,
        ):
            assert process.stdin is not None
            assert process.stdout is not None
            try:
                os.write(process.stdin.fileno(), b"run\n")
                yield iter(process.stdout), pipe.fileno()
            finally:
                process.kill()

    def _final_state(self, cycles: int, lines: Iterator[bytes]) -> FirmwareRun:
        text = ""
        for line in lines:
            text += line.decode(errors="replace")
            if line.startswith(_END_OF_HEX):
                break
        highest = re.search(r"stack pointer= (\w+)", text)
        if highest is None:
            raise CheckError(f"ucsim did not print the 8051's state:\n{text[-2000:]}")
        stack_bytes = int(highest[1], 16) - self._figure(r"sp set to (\w+)")
        return FirmwareRun(cycles, _hex_data(text), 0, stack_bytes)

    def _text(self, name: str) -> str:
        return (self.folder / name).read_text(errors="replace")

    def _figure(self, pattern: str) -> int:
        """A number from the linker's summary of memory."""
        if (found := re.search(pattern, self._text("firmware.mem"))) is None:
            raise CheckError(f"SDCC's summary of memory has nothing like {pattern!r}")
        return int(found[1], 0)


def _hex_data(text: str) -> bytes:
    """The memory, from address 0, that the data records of an Intel HEX file describe."""
    memory = bytearray()
    for address, digits in re.findall(r"^:\w\w(\w{4})00(\w*)\w\w\s*$", text, re.MULTILINE):
        at, data = int(address, 16), bytes.fromhex(digits)
        memory += bytes(max(0, at - len(memory)))
        memory[at : at + len(data)] = data
    return bytes(memory)


def _hex_file(value: int) -> bytes:
    record = bytes([1, *_MAILBOX.to_bytes(2, "big"), 0, value])
    return b":%s%02X\n%s\n" % (record.hex().upper().encode(), -sum(record) & 0xFF, _END_OF_HEX)
