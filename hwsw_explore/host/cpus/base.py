"""What every CPU offers: a build, and a run."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, NamedTuple

from hwsw_explore.errors import InfeasibleError
from hwsw_explore.host.cpus.lock_step import LockStep
from hwsw_explore.tools import Tool, call

#: The functions between whose first instructions a run is timed.
TIMED_FROM, TIMED_TO = "scalar_multiply", "halt"
#: Free memory is filled with this, and what is left of it shows how far the stack grew.
PAINT = b"\xa5"


class Image(NamedTuple):
    """A linked program. `static_bytes` is its RAM without the stack."""

    code: bytes
    symbols: Mapping[str, int]
    static_bytes: int


class Run(NamedTuple):
    """`memory` is the RAM at the end, from the address `origin` on."""

    cycles: int
    memory: bytes
    origin: int
    stack_bytes: int

    def number(self, address: int, size: int) -> int:
        return int.from_bytes(self.memory[address - self.origin :][:size], "little")


class Cpu(ABC):
    """Works in `folder`, which holds the C files."""

    name: ClassVar[str]
    word_bits: ClassVar[int]
    bus: ClassVar[str]
    bus_widths: ClassVar[tuple[int, ...]]
    has_wait_states: ClassVar[bool] = False
    needs: ClassVar[tuple[Tool, ...]]

    def __init__(self, folder: Path, wait_states: int) -> None:
        self.folder, self.wait_states = folder, wait_states

    @abstractmethod
    def build(self) -> Image:
        """Compile and link the C files. Raises `InfeasibleError` if they do not fit."""

    @abstractmethod
    def run(self, image: Image, link: LockStep | None) -> Run:
        """Simulate the program to its end. `link` is the coprocessor, if there is one."""

    def c_files(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("*.c"))


def does_not_fit(memory: str, other_host: bool = True) -> InfeasibleError:
    cure = "host=arm7tdmi works" if other_host else "A smaller field or shorter formulae work"
    return InfeasibleError(f"the firmware does not fit {memory}. {cure}")


def link_with_gcc(folder: Path, prefix: str, *arguments: str) -> tuple[bytes, dict[str, int]]:
    """The code memory's contents and the symbols. `prefix` is the start of each program's name."""
    call(folder, f"{prefix}gcc", "-std=gnu99", "-Wall", "-o", "firmware.elf", *arguments)
    sections = ("-j", ".text", "-j", ".rodata", "-j", ".data")
    call(folder, f"{prefix}objcopy", "-O", "binary", *sections, "firmware.elf", "firmware.bin")
    listing = call(folder, f"{prefix}nm", "--defined-only", "firmware.elf")
    symbols = {name: int(at, 16) for at, _, name in map(str.split, listing.splitlines())}
    return (folder / "firmware.bin").read_bytes(), symbols
