"""The ARM7TDMI, with firmware built by GCC and run on Unicorn.

Unicorn counts no cycles, so hooks add them by the processor's rules for ARM state. Every fetch
costs the same, sequential or not, and every access to RAM takes one cycle.
"""

import struct
from typing import Any, NamedTuple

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
from hwsw_explore.tools import Tool, ToolError, python_package

ARM_GCC = Tool("arm-none-eabi-gcc", "builds ARM7 firmware", "apt-get install gcc-arm-none-eabi")
UNICORN = python_package("unicorn", "runs ARM7 firmware")

ROM, RAM, APB = 0x10000, 0x40000000, 0x60000000
_ROM_BYTES, _RAM_BYTES, _STACK_BYTES, _APB_BYTES = 0x400000, 0x100000, 0x1000, 0x1000000
_PC, _ALWAYS = 15, 14  # the program counter's register, and the condition that always holds

_LINKER_SCRIPT = f"""\
MEMORY {{
    rom (rx) : ORIGIN = {ROM:#x}, LENGTH = {_ROM_BYTES:#x}
    ram (rw) : ORIGIN = {RAM:#x}, LENGTH = {_RAM_BYTES - _STACK_BYTES:#x}
}}
ENTRY(main)
SECTIONS {{
    .text : {{ *(.text*) text_end = .; }} > rom
    .rodata : {{ *(.rodata*) }} > rom
    .bss : {{ *(.bss*) *(COMMON) bss_end = .; }} > ram
}}
"""
# Loops stay loops in small fields too, so that one profile holds for all sizes.
_OPTIMISE = ("-O1", "--param=max-completely-peel-times=0")
_FLAGS = ("-mcpu=arm7tdmi", "-marm", *_OPTIMISE, "-ffreestanding", "-nostdlib", "-Tfirmware.ld")


class Arm7tdmi(Cpu):
    name = "arm7tdmi"
    word_bits = 32
    driver, bus_widths = "mapped", (8, 16, 32)
    has_wait_states = True
    needs = (ARM_GCC, UNICORN)

    def build(self) -> FirmwareImage:
        (self.folder / "firmware.ld").write_text(_LINKER_SCRIPT)
        arguments = (*_FLAGS, f"-DWAIT_STATES={self.wait_states}", *self.c_files(), "-lgcc")
        try:
            code, symbols = link_with_gcc(self.folder, "arm-none-eabi-", *arguments)
        except ToolError as error:
            if "overflowed" in str(error):
                raise does_not_fit("4 MB of ROM and 1 MB of RAM", other_host=False) from None
            raise
        return FirmwareImage(code, symbols, symbols["bss_end"] - RAM)

    def run(self, image: FirmwareImage, link: LockStep | None) -> FirmwareRun:
        return _ArmEmulator(image, self.wait_states, link).run()


class _BasicBlock(NamedTuple):
    """Straight-line code up to `end`, and the cycle at which each instruction in it starts.

    It costs `cycles`, and `jump` more unless it falls through.
    """

    end: int
    cycles: int
    jump: int
    offsets: dict[int, int]


class _ArmEmulator:
    """One run on Unicorn, with a count of its cycles.

    For speed it charges whole basic blocks, and hooks only instructions whose cost depends on
    data.
    """

    def __init__(self, image: FirmwareImage, wait_states: int, link: LockStep | None) -> None:
        import unicorn  # an optional extra

        self.unicorn: Any = unicorn
        self.image, self.link, self.wait_states = image, link, wait_states
        self.fetch = 1 + wait_states
        text = image.code[: image.symbols["text_end"] - ROM]
        self.words = {ROM + 4 * n: each for n, (each,) in enumerate(struct.iter_unpack("<I", text))}
        self.blocks: dict[int, _BasicBlock] = {}
        self.block = _BasicBlock(0, 0, 0, {})
        self.now = self.timed_from = 0  # `now` leaves out the current block's fixed cost
        self.charged_early = (0, 0)  # the last hooked instruction, and its cycles in `now`
        self.arm = self.unicorn.arm_const
        self.cpu = self.unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_ARM)
        self.cpu.ctl_set_cpu_model(self.arm.UC_CPU_ARM_TI925T)  # ARMv4T, like the ARM7TDMI

    def run(self) -> FirmwareRun:
        cpu, symbols = self.cpu, self.image.symbols
        cpu.mem_map(ROM, _ROM_BYTES, self.unicorn.UC_PROT_READ | self.unicorn.UC_PROT_EXEC)
        cpu.mem_write(ROM, self.image.code)
        cpu.mem_map(RAM, _RAM_BYTES, self.unicorn.UC_PROT_READ | self.unicorn.UC_PROT_WRITE)
        cpu.mem_write(RAM + _RAM_BYTES - _STACK_BYTES, PAINT * _STACK_BYTES)
        cpu.reg_write(self.arm.UC_ARM_REG_SP, RAM + _RAM_BYTES)
        self._add_hooks()
        try:
            interruptible(lambda: cpu.emu_start(symbols["main"], symbols[TIMED_TO]), cpu.emu_stop)
        except self.unicorn.UcError as error:
            raise CheckError(f"the ARM firmware crashed: {error}") from None
        cycles = self.now + self.block.cycles + self.block.jump - self.timed_from
        memory = bytes(cpu.mem_read(RAM, _RAM_BYTES))
        return FirmwareRun(cycles, memory, RAM, len(memory[-_STACK_BYTES:].lstrip(PAINT)))

    def _add_hooks(self) -> None:
        unicorn, hook, symbols = self.unicorn, self.cpu.hook_add, self.image.symbols
        hook(unicorn.UC_HOOK_BLOCK, self._enter)
        hook(unicorn.UC_HOOK_CODE, self._start, None, symbols[TIMED_FROM], symbols[TIMED_FROM])
        for address, word in self.words.items():
            if self._depends_on_data(word):
                hook(unicorn.UC_HOOK_CODE, self._charge, None, address, address)
        if self.wait_states:
            hook(unicorn.UC_HOOK_MEM_READ, self._read_table, None, symbols["text_end"], RAM - 1)
        if self.link:
            self.cpu.mmio_map(APB, _APB_BYTES, self._read_bus, None, self._write_bus, None)
            # Without a memory hook on the range, Unicorn shows those two a stale program counter.
            accesses = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
            hook(accesses, lambda *_: None, None, APB, APB + _APB_BYTES - 1)

    def _cost(self, word: int) -> int:
        timing = instruction_timing(word)
        literal = self.wait_states if reads_literal(word) else 0
        return timing.fetches * self.fetch + timing.cycles + literal

    def _depends_on_data(self, word: int) -> bool:
        timing = instruction_timing(word)
        may_fail = word >> 28 < _ALWAYS and timing.cycles > 0
        return timing.multiplies or (may_fail and not timing.jumps)

    def _enter(self, _cpu: object, address: int, size: int, _data: object) -> None:
        end, cycles, jump, _ = self.block
        self.now += cycles if address == end else cycles + jump
        self.block = self.blocks.get(address) or self._price(address, address + size)

    def _price(self, start: int, end: int) -> _BasicBlock:
        cycles = jump = 0
        offsets = {}
        for address in range(start, end, 4):
            word, offsets[address] = self.words[address], cycles
            if self._depends_on_data(word):
                cycles += self.fetch
            elif instruction_timing(word).jumps and word >> 28 != _ALWAYS:
                cycles, jump = cycles + self.fetch, self._cost(word) - self.fetch
            else:
                cycles += self._cost(word)
        self.blocks[start] = _BasicBlock(end, cycles, jump, offsets)
        return self.blocks[start]

    def _charge(self, cpu: Any, address: int, _size: int, _data: object) -> None:
        word = self.words[address]
        if not condition_holds(word >> 28, cpu.reg_read(self.arm.UC_ARM_REG_CPSR)):
            return
        extra = self._cost(word) - self.fetch
        if instruction_timing(word).multiplies:
            register = getattr(self.arm, f"UC_ARM_REG_R{word >> 8 & 15}")
            extra += multiplier_cycles(word, cpu.reg_read(register))
        self.now += extra
        self.charged_early = (address, extra)

    def _start(self, *_: object) -> None:
        self.timed_from = self.now

    def _read_table(self, *_: object) -> None:
        self.now += self.wait_states

    def _read_bus(self, cpu: Any, offset: int, _size: int, _data: object) -> int:
        return self._transfer(cpu, offset, 0, 0)

    def _write_bus(self, cpu: Any, offset: int, _size: int, value: int, _data: object) -> None:
        self._transfer(cpu, offset, 1, value)

    def _transfer(self, cpu: Any, offset: int, writing: int, value: int) -> int:
        """Make one transfer, in place of the data cycle that follows the fetch."""
        assert self.link is not None
        address = cpu.reg_read(self.arm.UC_ARM_REG_PC)
        begins = self.now + self.block.offsets[address] + self.fetch
        if address == self.charged_early[0]:
            begins -= self.charged_early[1]
        value, cycles = self.link.transfer(begins, offset, writing, value)
        self.now += cycles - 1
        return value


class InstructionTiming(NamedTuple):
    """An executed instruction's cost. One whose condition fails costs a single fetch.

    `cycles` are internal and data cycles. A multiplication adds `multiplier_cycles`.
    """

    fetches: int = 1
    cycles: int = 0
    multiplies: bool = False

    @property
    def jumps(self) -> bool:
        return self.fetches > 1


def instruction_timing(instruction: int) -> InstructionTiming:
    """The cost of an instruction, from its encoding.

    A load from a literal pool is timed as one from RAM; see `reads_literal`.

    >>> instruction_timing(0xE5910000)  # LDR r0, [r1]
    InstructionTiming(fetches=1, cycles=2, multiplies=False)
    """
    group, loads = instruction >> 25 & 7, instruction >> 20 & 1
    fetches = 3 if instruction >> 12 & 15 == _PC else 1
    if group == 0b101 or instruction & 0x0FFFFFF0 == 0x012FFF10:  # B, BL, BX
        return InstructionTiming(3)
    if group == 0b100:  # LDM, STM
        registers = (instruction & 0xFFFF).bit_count()
        return InstructionTiming(3 if loads and instruction >> _PC & 1 else 1, registers + loads)
    if instruction & 0x0F0000F0 == 0x00000090:  # MUL, MLA and their long forms
        return InstructionTiming(
            1, (instruction >> 21 & 1) + (instruction >> 23 & 1), multiplies=True
        )
    if instruction & 0x0FB00FF0 == 0x01000090:  # SWP
        return InstructionTiming(1, 3)
    if group in (0b010, 0b011) or (group == 0 and instruction & 0x90 == 0x90):  # LDR, STR
        return InstructionTiming(fetches, 2) if loads else InstructionTiming(1, 1)
    if instruction >> 23 & 3 == 0b10:  # comparisons and status transfers write no register
        fetches = 1
    return InstructionTiming(fetches, int(group == 0 and instruction & 0x10 != 0))


def reads_literal(instruction: int) -> bool:
    """Whether it is an LDR relative to the program counter."""
    return instruction & 0x0E1F0000 == 0x041F0000


def multiplier_cycles(instruction: int, multiplier: int) -> int:
    """The cycles of the multiplier array, from 1 to 4.

    It stops early when the remaining bytes are all zeros, or all ones if it is signed.
    """
    unsigned = instruction >> 22 & 3 == 0b10
    if multiplier >> 31 and not unsigned:
        multiplier ^= 0xFFFFFFFF
    return max(1, -(-multiplier.bit_length() // 8))


def condition_holds(condition: int, status_register: int) -> bool:
    """Whether an instruction with this condition code executes, given the flags."""
    n, z, c, v = (bool(status_register >> bit & 1) for bit in (31, 30, 29, 28))
    even = (z, c, n, v, c and not z, n == v, n == v and not z, True)
    return even[condition >> 1] != bool(condition & 1)
