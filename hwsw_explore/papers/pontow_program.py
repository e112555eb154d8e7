"""Pontow's Type IV instruction set (Section 6.4.2), with a translator and an interpreter.

Our microcode words also branch, so they cannot be counted against his instructions. The translator
writes our compiled program in his instructions, with the same operations and registers.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.errors import DesignError
from hwsw_explore.evaluation.build import Build
from hwsw_explore.ir.flow import block_names
from hwsw_explore.ir.graph import ONE, ZERO, Atom, Kind
from hwsw_explore.schedule.records import Schedule

#: The names of the registers that the translation adds. No instruction has an immediate element.
UNITY, SCALAR = "1", "k"


class Mnemonic(StrEnum):
    """His thirteen instructions."""

    MUL = "mul"
    ADD = "add"
    SQR = "sqr"
    MOVE_REG = "moveReg"
    SET_ZERO = "setZero"
    LD_SHIFTER = "ldshifter"
    SHIFT = "shift"
    SET_COUNTER = "setCounter"
    DEC_COUNTER = "decCounter"
    JMP = "Jmp"
    JMP_K_BIT_SET = "JmpKbitSet"
    JMP_COUNTER_ZERO = "JmpCounterZero"
    END = "End"


_ARITHMETIC = {Kind.MUL: Mnemonic.MUL, Kind.ADD: Mnemonic.ADD, Kind.SQR: Mnemonic.SQR}


class AssemblyLine(NamedTuple):
    """One instruction. Its operands are registers, target first, or a count or an address.

    >>> print(AssemblyLine(Mnemonic.MUL, (4, 2, 5)))
    mul(4,2,5)
    """

    mnemonic: Mnemonic
    operands: tuple[int, ...] = ()

    def __str__(self) -> str:
        operands = ",".join(map(str, self.operands))
        return f"{self.mnemonic}({operands})" if operands else str(self.mnemonic)


@dataclass(frozen=True)
class AssemblyProgram:
    """A scalar multiplication in his instructions. `named` has each register but temporaries."""

    lines: tuple[AssemblyLine, ...]
    named: Mapping[str, int]
    registers: int
    scalar_bits: int

    @property
    def field_operations(self) -> int:
        return sum(line.mnemonic in _ARITHMETIC.values() for line in self.lines)

    @property
    def instruction_bits(self) -> int:
        """The width of an opcode and the widest operands: three registers, or one number."""
        number = max(len(self.lines) - 1, self.scalar_bits).bit_length()
        operands = max(3 * (self.registers - 1).bit_length(), number)
        return (len(Mnemonic) - 1).bit_length() + operands

    @property
    def bits(self) -> int:
        return len(self.lines) * self.instruction_bits


def translate(built: Build) -> AssemblyProgram:
    """The design's left-to-right binary method in his instructions.

    As in Section 6.4.1, the shifter takes an elliptic curve's scalar from the RAM, and a longer one
    from the bus. Nothing can test Q for the identity, so Q starts as P at the scalar's leading one.
    """
    design = built.resolved.design
    if built.coprocessor is None or (design.method, design.issue) != ("binary", "blocking"):
        raise DesignError("Pontow's instructions need hardware, method=binary and issue=blocking")
    schedule, bits = built.coprocessor.schedule, int(str(design.scalar_bits))
    program = schedule.program
    extra = [*schedule.parameters, UNITY]
    if bits <= built.resolved.curve.field.bits:
        extra.append(SCALAR)
    numbered = (*enumerate(schedule.homes), *enumerate(extra, schedule.registers))
    named = {name: number for number, name in numbered}

    def block(name: str) -> list[AssemblyLine]:
        return list(_straight_line(schedule, name, named[UNITY]))

    double, add = block_names(program.rows[1])
    next_bit = [AssemblyLine(Mnemonic.SHIFT), AssemblyLine(Mnemonic.DEC_COUNTER)]
    sections: dict[str, list[AssemblyLine | tuple[Mnemonic, str]]] = {
        "entry": [
            AssemblyLine(Mnemonic.LD_SHIFTER, (named[SCALAR],) if SCALAR in named else ()),
            AssemblyLine(Mnemonic.SET_COUNTER, (bits,)),
        ],
        "leading zeros": [
            (Mnemonic.JMP_COUNTER_ZERO, "end"),
            *next_bit,
            (Mnemonic.JMP_K_BIT_SET, "start"),
            (Mnemonic.JMP, "leading zeros"),
        ],
        "start": [*block(program.prologue.name)],
        "loop": [
            (Mnemonic.JMP_COUNTER_ZERO, "finish"),
            *block(double),
            *next_bit,
            (Mnemonic.JMP_K_BIT_SET, "add"),
            (Mnemonic.JMP, "loop"),
        ],
        "add": [*block(add), (Mnemonic.JMP, "loop")],
        "finish": [*block(program.epilogue.name)],
        "end": [AssemblyLine(Mnemonic.END)],
    }
    starts = accumulate(map(len, sections.values()), initial=0)
    addresses = dict(zip(sections, starts, strict=False))
    lines = tuple(
        line if isinstance(line, AssemblyLine) else AssemblyLine(line[0], (addresses[line[1]],))
        for section in sections.values()
        for line in section
    )
    return AssemblyProgram(lines, named, schedule.registers + len(extra), bits)


def _straight_line(schedule: Schedule, name: str, unity: int) -> Iterator[AssemblyLine]:
    """One instruction for each operation of a block. Our sums with 0 are his moves."""
    scheduled = schedule.block(name)
    for run in scheduled.executions():
        kind, operands = run.op.kind, run.op.operands
        if kind is Kind.ADD:
            operands = tuple(each for each in operands if each != ZERO)
        sources = []
        for each in operands:
            place = schedule.location(scheduled, each) if isinstance(each, Atom) else None
            sources.append(unity if place == ONE else place)
        registers = [each for each in sources if isinstance(each, int)]
        if not isinstance(kind, Kind) or kind not in _ARITHMETIC or registers != sources:
            raise DesignError(f"Pontow has no instruction for {run.op}")
        mnemonic = _ARITHMETIC[kind]
        if len(registers) < kind.arity:
            mnemonic = Mnemonic.MOVE_REG if registers else Mnemonic.SET_ZERO
        yield AssemblyLine(mnemonic, (scheduled.registers[run.number], *registers))


def execute(
    program: AssemblyProgram, field: BinaryField, scalar: int, values: Mapping[str, int]
) -> dict[str, int]:
    """Run a program on the point and the constants in `values`, and return the named registers.

    Other registers start as zero (Section 6.3.6), so the scalar 0 leaves Z = 0: the identity.
    """
    ram = [0] * program.registers
    given = {**values, UNITY: 1, SCALAR: scalar}
    for name, register in program.named.items():
        ram[register] = given.get(name, 0)
    address = counter = shifter = 0
    while True:
        mnemonic, operands = program.lines[address]
        address += 1
        match mnemonic, operands:
            case Mnemonic.MUL, (target, first, second):
                ram[target] = field.mul(ram[first], ram[second])
            case Mnemonic.ADD, (target, first, second):
                ram[target] = field.add(ram[first], ram[second])
            case Mnemonic.SQR, (target, source):
                ram[target] = field.sqr(ram[source])
            case Mnemonic.MOVE_REG, (target, source):
                ram[target] = ram[source]
            case Mnemonic.SET_ZERO, (target,):
                ram[target] = 0
            case Mnemonic.LD_SHIFTER, _:
                shifter = ram[operands[0]] if operands else scalar
            case Mnemonic.SHIFT, ():
                # It rotates, so the top bit arrives in bit 0, which JmpKbitSet tests.
                top, rest = divmod(shifter << 1, 1 << program.scalar_bits)
                shifter = rest | top
            case Mnemonic.SET_COUNTER, (value,):
                counter = value
            case Mnemonic.DEC_COUNTER, ():
                counter -= 1
            case Mnemonic.JMP, (target,):
                address = target
            case Mnemonic.JMP_K_BIT_SET, (target,):
                address = target if shifter & 1 else address
            case Mnemonic.JMP_COUNTER_ZERO, (target,):
                address = address if counter else target
            case Mnemonic.END, ():
                return {name: ram[register] for name, register in program.named.items()}
            case _:
                raise DesignError(f"{program.lines[address - 1]} has the wrong operands")
