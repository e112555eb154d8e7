"""Compilation as a whole: from a program and a machine to all that the generator needs."""

from dataclasses import dataclass
from functools import lru_cache, partial

from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.address_map import AddressMap, DigitFormat, Window
from hwsw_explore.compile.datapath import Datapath, wire_datapath
from hwsw_explore.compile.lower import lower, without_steps
from hwsw_explore.compile.microcode import Microcode, assemble
from hwsw_explore.ir.graph import Select
from hwsw_explore.ir.passes.merge import merge_independent_blocks
from hwsw_explore.ir.program import Program
from hwsw_explore.machine.machine import Machine
from hwsw_explore.machine.timing import Timing
from hwsw_explore.schedule.program import SCHEDULERS, TooFewRegistersError, schedule_program
from hwsw_explore.schedule.records import Schedule


@dataclass(frozen=True)
class Coprocessor:
    """The complete description of one piece of hardware."""

    machine: Machine
    schedule: Schedule
    datapath: Datapath
    microcode: Microcode
    digits: DigitFormat
    address_map: AddressMap


def compile_coprocessor(
    program: Program, machine: Machine, scheduler: str, max_registers: int | None, max_digits: int
) -> Coprocessor:
    schedule = lower_and_schedule(
        program, machine.timing, machine.field.m, scheduler, max_registers
    )
    uploaded = machine.control == "ram"
    datapath = wire_datapath(schedule, whole=uploaded)
    microcode = assemble(schedule, datapath)
    operands = (
        each for block in schedule.program.blocks for op in block.ops for each in op.operands
    )
    digits = DigitFormat(
        row_bits=(len(program.table) - 1).bit_length(),
        selects=any(isinstance(operand, Select) for operand in operands),
        capacity=max_digits,
    )
    windows = [
        Window(names.STATUS, names.FIRST_GUARD_BIT + len(schedule.program.causes()), readable=True),
        Window(names.START, 1, writable=True),
        Window(names.DIGIT_COUNT, max_digits.bit_length(), writable=True),
        Window(names.DIGITS, max_digits * digits.bits, writable=True),
        *_element_windows(schedule, machine.field.m),
    ]
    if uploaded:
        windows += [
            Window(names.UPLOAD_ADDRESS, microcode.address_bits, writable=True),
            Window(names.UPLOAD_WORD, microcode.format.bits, writable=True),
            Window(names.ENTRIES, len(microcode.entries) * microcode.address_bits, writable=True),
        ]
    address_map = AddressMap(machine.bus.width, tuple(windows))
    return Coprocessor(machine, schedule, datapath, microcode, digits, address_map)


@lru_cache(maxsize=128)
def lower_and_schedule(
    program: Program, timing: Timing, m: int, scheduler: str, max_registers: int | None
) -> Schedule:
    """Cached, because designs that differ only in bus, control or target share a schedule."""
    chosen = SCHEDULERS[scheduler]
    if not chosen.as_written:
        program = program.transform(without_steps)
    program = merge_independent_blocks(program)
    failures = []
    # A formula may compute a value twice to save a register, and sharing it would undo that.
    for share in (False,) if chosen.as_written else (True, False):
        lowered = program.transform(partial(lower, timing=timing, m=m, share=share))
        try:
            return schedule_program(lowered, timing, chosen, max_registers)
        except TooFewRegistersError as failure:
            failures.append(failure)
    raise min(failures, key=lambda failure: failure.needed)


def _element_windows(schedule: Schedule, m: int) -> list[Window]:
    program = schedule.program
    state = [
        Window(name, m, name in program.outputs, name in program.inputs, register)
        for register, name in enumerate(schedule.homes)
        if name in (*program.inputs, *program.outputs)
    ]
    return state + [
        Window(constant_window(name), m, writable=True, register=register)
        for register, name in enumerate(schedule.parameters, schedule.registers)
    ]


def constant_window(parameter: str) -> str:
    return f"curve_{parameter}"
