"""The ARM7TDMI's cycle rules, for ARM state.

Every fetch costs the same, sequential or not, and so does every access to RAM: one cycle.
"""

from typing import NamedTuple

_PC = 15
ALWAYS = 14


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


def timing(instruction: int) -> InstructionTiming:
    """A load from a literal pool is timed as one from RAM; see `reads_literal`."""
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
    """The multiplier stops early when its remaining bytes are all zeros, or all ones if signed."""
    unsigned = instruction >> 22 & 3 == 0b10
    if multiplier >> 31 and not unsigned:
        multiplier ^= 0xFFFFFFFF
    return max(1, -(-multiplier.bit_length() // 8))


def condition_holds(condition: int, status_register: int) -> bool:
    n, z, c, v = (bool(status_register >> bit & 1) for bit in (31, 30, 29, 28))
    even = (z, c, n, v, c and not z, n == v, n == v and not z, True)
    return even[condition >> 1] != bool(condition & 1)
