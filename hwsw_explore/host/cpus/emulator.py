"""What the 32-bit processors share: a memory map, a build by GCC, and a timed run on Unicorn.

Unicorn counts no cycles, so hooks add them by each processor's rules.
"""

import struct
from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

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
from hwsw_explore.interrupts import interruptible
from hwsw_explore.tools import ToolError, python_package

UNICORN = python_package("unicorn", "runs ARM7 and RISC-V firmware")

ROM, RAM, CORE = 0x10000, 0x40000000, 0x60000000
_ROM_BYTES, _RAM_BYTES, _STACK_BYTES, _CORE_BYTES = 0x400000, 0x100000, 0x1000, 0x1000000

_LINKER_SCRIPT = f"""\
MEMORY {{
    rom (rx) : ORIGIN = {ROM:#x}, LENGTH = {_ROM_BYTES:#x}
    ram (rw) : ORIGIN = {RAM:#x}, LENGTH = {_RAM_BYTES - _STACK_BYTES:#x}
}}
ENTRY(main)
SECTIONS {{
    .text : {{ *(.text*) text_end = .; }} > rom
    .rodata : {{ *(.rodata*) *(.srodata*) }} > rom
    .bss : {{ *(.bss*) *(.sbss*) *(COMMON) bss_end = .; }} > ram
}}
"""
# Loops stay loops in small fields too, so that one profile holds for all sizes.
_OPTIMISE = ("-O1", "--param=max-completely-peel-times=0")
_LINK = ("-nostdlib", "-Tfirmware.ld")


class BasicBlock(NamedTuple):
    """Straight-line code up to `end`, and the cycle at which each instruction in it starts.

    It costs `cycles`, and `jump` more unless it falls through.
    """

    end: int
    cycles: int
    jump: int
    offsets: dict[int, int]


class Emulator(ABC):
    """One run on Unicorn, with a count of its cycles. Every instruction has 32 bits.

    For speed it charges whole basic blocks, and hooks only instructions whose cost depends on
    data. A subclass gives the processor's rules.

    Attributes:
        memory_cycles: Those of a fetch.
        cpu: Unicorn's processor.
        stack_pointer, program_counter: Unicorn's numbers for these registers.
        data_phase: When a load or a store to RAM uses the bus, in cycles from its start.
    """

    cpu: Any
    stack_pointer: int
    program_counter: int
    data_phase: range

    def __init__(self, image: FirmwareImage, wait_states: int, link: LockStep | None) -> None:
        import unicorn  # an optional extra

        self.unicorn: Any = unicorn
        self.image, self.link, self.wait_states = image, link, wait_states
        self.memory_cycles = 1 + wait_states
        text = image.code[: image.symbols["text_end"] - ROM]
        self.words = {ROM + 4 * n: each for n, (each,) in enumerate(struct.iter_unpack("<I", text))}
        self.blocks: dict[int, BasicBlock] = {}
        self.block = BasicBlock(0, 0, 0, {})
        self.now = self.timed_from = 0  # `now` leaves out the current block's fixed cost
        self.charged_early = (0, 0)  # the last hooked instruction, and its cycles in `now`

    @abstractmethod
    def fixed_cycles(self, word: int) -> tuple[int, int]:
        """The cycles that an instruction always takes, and those that a taken branch adds."""

    @abstractmethod
    def depends_on_data(self, word: int) -> bool:
        """Whether an instruction has `variable_cycles`."""

    @abstractmethod
    def variable_cycles(self, word: int) -> int:
        """The cycles that the registers add to an instruction that is about to run."""

    def run(self) -> FirmwareRun:
        cpu, symbols = self.cpu, self.image.symbols
        cpu.mem_map(ROM, _ROM_BYTES, self.unicorn.UC_PROT_READ | self.unicorn.UC_PROT_EXEC)
        cpu.mem_write(ROM, self.image.code)
        cpu.mem_map(RAM, _RAM_BYTES, self.unicorn.UC_PROT_READ | self.unicorn.UC_PROT_WRITE)
        cpu.mem_write(RAM + _RAM_BYTES - _STACK_BYTES, PAINT * _STACK_BYTES)
        cpu.reg_write(self.stack_pointer, RAM + _RAM_BYTES)
        self.add_hooks()
        try:
            interruptible(lambda: cpu.emu_start(symbols["main"], symbols[TIMED_TO]), cpu.emu_stop)
        except self.unicorn.UcError as error:
            raise CheckError(f"the firmware crashed: {error}") from None
        cycles = self.now + self.block.cycles + self.block.jump - self.timed_from
        memory = bytes(cpu.mem_read(RAM, _RAM_BYTES))
        return FirmwareRun(cycles, memory, RAM, len(memory[-_STACK_BYTES:].lstrip(PAINT)))

    def add_hooks(self) -> None:
        unicorn, hook, symbols = self.unicorn, self.cpu.hook_add, self.image.symbols
        hook(unicorn.UC_HOOK_BLOCK, self._enter)
        hook(unicorn.UC_HOOK_CODE, self._start, None, symbols[TIMED_FROM], symbols[TIMED_FROM])
        for address, word in self.words.items():
            if self.depends_on_data(word):
                hook(unicorn.UC_HOOK_CODE, self._charge, None, address, address)
        if self.link:
            self.cpu.mmio_map(CORE, _CORE_BYTES, self._read_bus, None, self._write_bus, None)
            # Without a memory hook on the range, Unicorn shows those two a stale program counter.
            accesses = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
            hook(accesses, lambda *_: None, None, CORE, CORE + _CORE_BYTES - 1)

    def _enter(self, _cpu: object, address: int, size: int, _data: object) -> None:
        end, cycles, jump, _ = self.block
        self.now += cycles if address == end else cycles + jump
        self.block = self.blocks.get(address) or self._price(address, address + size)

    def _price(self, start: int, end: int) -> BasicBlock:
        cycles = jump = 0
        offsets = {}
        for address in range(start, end, 4):
            offsets[address] = cycles
            fixed, jump = self.fixed_cycles(self.words[address])
            cycles += fixed
        self.blocks[start] = BasicBlock(end, cycles, jump, offsets)
        return self.blocks[start]

    def _charge(self, _cpu: object, address: int, _size: int, _data: object) -> None:
        extra = self.variable_cycles(self.words[address])
        self.now += extra
        self.charged_early = (address, extra)

    def _start(self, *_: object) -> None:
        self.timed_from = self.now

    def _read_bus(self, _cpu: object, offset: int, _size: int, _data: object) -> int:
        return self._transfer(offset, 0, 0)

    def _write_bus(self, _cpu: object, offset: int, _size: int, value: int, _data: object) -> None:
        self._transfer(offset, 1, value)

    def _transfer(self, offset: int, writing: int, value: int) -> int:
        """Make one transfer, in place of the instruction's access to RAM."""
        assert self.link is not None
        address = self.cpu.reg_read(self.program_counter)
        begins = self.now + self.block.offsets[address] + self.data_phase.start
        if address == self.charged_early[0]:
            begins -= self.charged_early[1]
        value, cycles = self.link.transfer(begins, offset, writing, value)
        self.now += cycles - len(self.data_phase)
        return value


class EmulatedCpu(Cpu):
    """A 32-bit processor whose firmware GCC builds and Unicorn runs.

    Attributes:
        toolchain: What starts the name of each of its programs, as in `arm-none-eabi-gcc`.
        machine_flags: GCC's options that name the processor.
    """

    word_bits = 32
    driver = "mapped"
    has_wait_states = True
    toolchain: ClassVar[str]
    machine_flags: ClassVar[tuple[str, ...]]
    emulator: ClassVar[type[Emulator]]

    @classmethod
    def _flags(cls, wait_states: int) -> tuple[str, ...]:
        return *cls.machine_flags, *_OPTIMISE, "-ffreestanding", f"-DWAIT_STATES={wait_states}"

    @classmethod
    def compile_command(cls, wait_states: int) -> str:
        return f"{cls.toolchain}gcc {' '.join(cls._flags(wait_states))} -c *.c"

    def build(self) -> FirmwareImage:
        (self.folder / "firmware.ld").write_text(_LINKER_SCRIPT)
        flags = (*self._flags(self.wait_states), *_LINK)
        try:
            code, symbols = link_with_gcc(
                self.folder, self.toolchain, *flags, *self.c_files(), "-lgcc"
            )
        except ToolError as error:
            if "overflowed" in str(error):
                raise does_not_fit("4 MB of ROM and 1 MB of RAM", other_host=False) from None
            raise
        return FirmwareImage(code, symbols, symbols["bss_end"] - RAM)

    def run(self, image: FirmwareImage, link: LockStep | None) -> FirmwareRun:
        return self.emulator(image, self.wait_states, link).run()
