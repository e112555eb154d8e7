"""The windows and host steps of the partitions that keep all values in the coprocessor."""

from collections.abc import Callable

from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.address_map import AddressWindow
from hwsw_explore.compile.host_program import (
    Command,
    HostProgram,
    ReadStatus,
    Receive,
    Send,
    SendEntry,
    Steps,
    conclusion,
)
from hwsw_explore.compile.microcode import Microcode
from hwsw_explore.ir.graph import Parameter
from hwsw_explore.ir.program import Program
from hwsw_explore.machine.machine import Machine
from hwsw_explore.schedule.records import BlockSchedule, Schedule


def value_windows(schedule: Schedule, m: int) -> list[AddressWindow]:
    """The windows of the status, the base point, the result and the loadable constants."""
    program = schedule.program
    status = AddressWindow(names.STATUS, names.FIRST_GUARD_BIT + len(program.causes()), True, True)
    state = [
        AddressWindow(
            program.outer_name(name), m, name in program.outputs, name in program.inputs, register
        )
        for register, name in enumerate(schedule.homes)
        if name in (*program.inputs, *program.outputs)
    ]
    constants = [
        AddressWindow(_constant_window(name), m, writable=True, register=register)
        for register, name in enumerate(schedule.parameters, schedule.registers)
    ]
    return [status, *state, *constants]


def entry_windows(program: Program) -> list[AddressWindow]:
    """The window through which a host that runs the loop names the entry of a table."""
    bits = (program.entries - 1).bit_length()
    return [AddressWindow(names.TABLE_ENTRY, bits, writable=True)] if bits else []


def upload_windows(machine: Machine, microcode: Microcode) -> list[AddressWindow]:
    if machine.control != "ram":
        return []
    return [
        AddressWindow(names.UPLOAD_ADDRESS, microcode.address_bits, writable=True),
        AddressWindow(names.UPLOAD_WORD, microcode.format.bits, writable=True),
        AddressWindow(
            names.ENTRIES, len(microcode.entries) * microcode.address_bits, writable=True
        ),
    ]


def upload_steps(machine: Machine, microcode: Microcode) -> Steps:
    if machine.control != "ram":
        return ()
    entries = sum(at << n * microcode.address_bits for n, at in enumerate(microcode.entries))
    words = (Command(names.UPLOAD_WORD, word) for word in microcode.words)
    return (Command(names.UPLOAD_ADDRESS, 0), *words, Command(names.ENTRIES, entries))


def exchanging_program(
    schedule: Schedule, upload: Steps, start: Steps, run: Callable[[BlockSchedule], Steps] | None
) -> HostProgram:
    """The host's program: send the point, `start` the core or `run` a loop, fetch the result."""
    program = schedule.program
    # A host that runs the loop also works on the integers, and exchanges them when they are due.
    inputs, outputs = (
        [name for name in names if not (run and name in program.integers)]
        for names in (program.inputs, program.outputs)
    )
    parameters = list(enumerate(schedule.parameters, max(len(inputs), len(outputs))))
    prologue, *body, epilogue = (
        (*[SendEntry()] * scheduled.block.looks_up(), *run(scheduled)) if run else ()
        for scheduled in schedule.blocks
    )
    return HostProgram(
        cells=max(len(inputs), len(outputs)) + len(parameters),
        constants=tuple((cell, Parameter(name)) for cell, name in parameters),
        inputs=tuple(range(len(inputs))),
        outputs=tuple(range(len(outputs))),
        setup=(*upload, *(Send(_constant_window(name), cell) for cell, name in parameters)),
        prologue=(
            # First, so that it cannot erase the record of a lost transfer.
            *([Command(names.STATUS, 0)] if run else ()),
            *(Send(name, cell) for cell, name in enumerate(inputs)),
            *start,
            *prologue,
        ),
        body=tuple(zip((block.name for block in program.body), body, strict=True)) if run else (),
        flow=program.flow if run else (),
        epilogue=(
            *epilogue,
            ReadStatus(),
            *(Receive(program.outer_name(name), cell) for cell, name in enumerate(outputs)),
            *(conclusion(program, range(len(outputs))) if run else ()),
        ),
        causes=program.causes(),
    )


def _constant_window(parameter: str) -> str:
    return f"curve_{parameter}"
