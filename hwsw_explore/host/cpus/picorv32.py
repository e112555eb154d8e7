"""PicoRV32 with its default parameters, with RV32I firmware built by GCC and run on Unicorn.

Cycles follow the state machine in `picorv32.v`. Code and data share one memory, so wait states
slow down both. An instruction counts from the cycle in which it is decoded.
"""

from hwsw_explore.host.cpus.base import FirmwareImage
from hwsw_explore.host.cpus.emulator import UNICORN, EmulatedCpu, Emulator
from hwsw_explore.host.cpus.lock_step import LockStep
from hwsw_explore.tools import Tool

RISCV_GCC = Tool(
    "riscv64-unknown-elf-gcc", "builds RISC-V firmware", "apt-get install gcc-riscv64-unknown-elf"
)

# Major opcodes, by their names in the RISC-V manual.
_LOAD, _STORE, _OP_IMM, _OP, _BRANCH, _JALR = 0x03, 0x23, 0x13, 0x33, 0x63, 0x67


class _PicoRv32Emulator(Emulator):
    def __init__(self, image: FirmwareImage, wait_states: int, link: LockStep | None) -> None:
        super().__init__(image, wait_states, link)
        self.riscv = self.unicorn.riscv_const
        self.cpu = self.unicorn.Uc(self.unicorn.UC_ARCH_RISCV, self.unicorn.UC_MODE_RISCV32)
        self.stack_pointer = self.riscv.UC_RISCV_REG_SP
        self.program_counter = self.riscv.UC_RISCV_REG_PC
        # Every access takes a cycle to set up. The first fetches the next instruction.
        self.access = 1 + self.memory_cycles
        self.plain = 1 + self.access
        self.data_phase = range(self.plain + 1, self.plain + self.access)

    def fixed_cycles(self, word: int) -> tuple[int, int]:
        opcode = word & 0x7F
        if opcode in (_LOAD, _STORE):
            return self.plain + self.access, 0
        if opcode == _BRANCH:  # taken, it fetches again
            return self.plain, self.access
        if opcode == _JALR:  # it fetches only when it has the address
            return self.plain + 3, 0
        if opcode == _OP_IMM and _is_shift(word):
            return self.plain + self._shifting(word >> 20), 0
        return self.plain, 0

    def depends_on_data(self, word: int) -> bool:
        return word & 0x7F == _OP and _is_shift(word)

    def variable_cycles(self, word: int) -> int:
        return self._shifting(self.cpu.reg_read(self.riscv.UC_RISCV_REG_X0 + (word >> 20 & 31)))

    def _shifting(self, distance: int) -> int:
        """The cycles by which a shift outlasts the fetch. It moves four bits a cycle, then one."""
        return max(0, 4 + sum(divmod(distance & 31, 4)) - self.plain)


class PicoRv32(EmulatedCpu):
    name = "picorv32"
    bus_widths = (32,)  # it reads whole words, whatever the load
    word_product = "rv32i"
    needs = (RISCV_GCC, UNICORN)
    toolchain, machine_flags = "riscv64-unknown-elf-", ("-march=rv32i", "-mabi=ilp32")
    emulator = _PicoRv32Emulator


def _is_shift(word: int) -> bool:
    """Whether an arithmetic instruction is a shift, by its field funct3."""
    return word >> 12 & 7 in (0b001, 0b101)
