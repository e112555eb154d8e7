"""The ARM7TDMI, with firmware built by GCC and run on Unicorn.

Cycles follow the processor's rules for ARM state. Every fetch costs the same, sequential or not,
and every access to RAM takes one cycle.
"""

from typing import NamedTuple

from hwsw_explore.host.cpus.base import FirmwareImage
from hwsw_explore.host.cpus.emulator import RAM, UNICORN, EmulatedCpu, Emulator
from hwsw_explore.host.cpus.lock_step import LockStep
from hwsw_explore.tools import Tool

ARM_GCC = Tool("arm-none-eabi-gcc", "builds ARM7 firmware", "apt-get install gcc-arm-none-eabi")

_PC, _ALWAYS = 15, 14  # the program counter's register, and the condition that always holds


class _ArmEmulator(Emulator):
    def __init__(self, image: FirmwareImage, wait_states: int, link: LockStep | None) -> None:
        super().__init__(image, wait_states, link)
        self.arm = self.unicorn.arm_const
        self.cpu = self.unicorn.Uc(self.unicorn.UC_ARCH_ARM, self.unicorn.UC_MODE_ARM)
        self.cpu.ctl_set_cpu_model(self.arm.UC_CPU_ARM_TI925T)  # ARMv4T, like the ARM7TDMI
        self.stack_pointer, self.program_counter = self.arm.UC_ARM_REG_SP, self.arm.UC_ARM_REG_PC
        self.data_phase = range(self.memory_cycles, self.memory_cycles + 1)

    def fixed_cycles(self, word: int) -> tuple[int, int]:
        if self.depends_on_data(word):
            return self.memory_cycles, 0
        if instruction_timing(word).jumps and word >> 28 != _ALWAYS:
            return self.memory_cycles, self._cost(word) - self.memory_cycles
        return self._cost(word), 0

    def depends_on_data(self, word: int) -> bool:
        timing = instruction_timing(word)
        may_fail = word >> 28 < _ALWAYS and timing.cycles > 0
        return timing.multiplies or (may_fail and not timing.jumps)

    def variable_cycles(self, word: int) -> int:
        if not condition_holds(word >> 28, self.cpu.reg_read(self.arm.UC_ARM_REG_CPSR)):
            return 0
        extra = self._cost(word) - self.memory_cycles
        if instruction_timing(word).multiplies:
            register = getattr(self.arm, f"UC_ARM_REG_R{word >> 8 & 15}")
            extra += multiplier_cycles(word, self.cpu.reg_read(register))
        return extra

    def add_hooks(self) -> None:
        super().add_hooks()
        if self.wait_states:
            tables = self.image.symbols["text_end"], RAM - 1
            self.cpu.hook_add(self.unicorn.UC_HOOK_MEM_READ, self._read_table, None, *tables)

    def _cost(self, word: int) -> int:
        timing = instruction_timing(word)
        literal = self.wait_states if reads_literal(word) else 0
        return timing.fetches * self.memory_cycles + timing.cycles + literal

    def _read_table(self, *_: object) -> None:
        self.now += self.wait_states


class Arm7tdmi(EmulatedCpu):
    name = "arm7tdmi"
    bus_widths = (8, 16, 32)
    word_product = "arm7tdmi"
    needs = (ARM_GCC, UNICORN)
    toolchain, machine_flags = "arm-none-eabi-", ("-mcpu=arm7tdmi", "-marm")
    emulator = _ArmEmulator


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
