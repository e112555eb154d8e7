"""The interface of a CPU: build the firmware, and run it on a simulator."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, NamedTuple

from hwsw_explore.errors import InfeasibleError
from hwsw_explore.host.cpus.lock_step import LockStep
from hwsw_explore.tools import Tool, call

#: The functions between whose first instructions a run is timed.
TIMED_FROM, TIMED_TO = "coprocessor_scalar_multiply", "halt"
#: Free memory is filled with this, and what is left of it shows how far the stack grew.
PAINT = b"\xa5"


class FirmwareImage(NamedTuple):
    """A linked program. `static_bytes` is its RAM without the stack."""

    code: bytes
    symbols: Mapping[str, int]
    static_bytes: int


class FirmwareRun(NamedTuple):
    """The outcome of a simulation. `memory` is the RAM at the end, from the address `origin` on."""

    cycles: int
    memory: bytes
    origin: int
    stack_bytes: int

    def number(self, address: int, size: int) -> int:
        """The little-endian number of `size` bytes at an address."""
        return int.from_bytes(self.memory[address - self.origin :][:size], "little")


class Cpu(ABC):
    """A processor with its compiler and its simulator, which work on the C files in `folder`.

    Attributes:
        name: Its name in a profile's `cpu` key, and in the name of its C header's template.
        word_bits: The size of the words in which its firmware holds field elements.
        driver: How its firmware reaches the core, at any of the `bus_widths`: as memory that is
            "mapped", or through "ports".
        has_wait_states: Whether a profile may slow down its program memory.
        ram_qualifier: The C keyword for the memory that holds elements, if that needs one.
        stack_qualifier: The C keyword that keeps a function's variables on the stack, if they are
            not there anyway.
        word_product: How its firmware multiplies two words in a fixed time: "plain" for C's
            operator, or else the NAME of a template `word_product_NAME.c`.
        needs: The tools that build and run its firmware.
    """

    name: ClassVar[str]
    word_bits: ClassVar[int]
    driver: ClassVar[str]
    bus_widths: ClassVar[tuple[int, ...]]
    has_wait_states: ClassVar[bool] = False
    ram_qualifier: ClassVar[str] = ""
    stack_qualifier: ClassVar[str] = ""
    word_product: ClassVar[str] = "plain"
    needs: ClassVar[tuple[Tool, ...]]

    def __init__(self, folder: Path, wait_states: int) -> None:
        self.folder, self.wait_states = folder, wait_states

    @classmethod
    @abstractmethod
    def compile_command(cls, wait_states: int) -> str:
        """The shell command that compiles a folder's C files as `build` does."""

    @abstractmethod
    def build(self) -> FirmwareImage:
        """Compile and link the C files. Raises `InfeasibleError` if they do not fit."""

    @abstractmethod
    def run(self, image: FirmwareImage, link: LockStep | None) -> FirmwareRun:
        """Simulate the program to its end. `link` is the coprocessor, if there is one."""

    def c_files(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("*.c"))


def does_not_fit(memory: str, other_host: bool = True) -> InfeasibleError:
    """The error for firmware that is too large for a CPU's memory."""
    cure = "host=arm7tdmi works" if other_host else "A smaller field or shorter formulae work"
    return InfeasibleError(f"the firmware does not fit {memory}. {cure}")


def link_with_gcc(folder: Path, prefix: str, *arguments: str) -> tuple[bytes, dict[str, int]]:
    """Build with a cross GCC, and return the code memory's contents and the symbols.

    `prefix` starts the name of each program of the toolchain, as in `avr-gcc`.
    """
    call(folder, f"{prefix}gcc", "-std=gnu99", "-Wall", "-o", "firmware.elf", *arguments)
    sections = ("-j", ".text", "-j", ".rodata", "-j", ".data")
    call(folder, f"{prefix}objcopy", "-O", "binary", *sections, "firmware.elf", "firmware.bin")
    listing = call(folder, f"{prefix}nm", "--defined-only", "firmware.elf")
    symbols = {name: int(at, 16) for at, _, name in map(str.split, listing.splitlines())}
    return (folder / "firmware.bin").read_bytes(), symbols
