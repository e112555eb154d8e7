"""Everything in hardware: the host sends a point and a scalar, and fetches the result."""

from functools import lru_cache

from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.address_map import (
    AddressMap,
    AddressWindow,
    DigitFormat,
    ScalarFormat,
    Start,
)
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.datapath import Datapath, wire_datapath
from hwsw_explore.compile.host_program import Command, SendScalar, Wait
from hwsw_explore.compile.microcode import Microcode, assemble_loop
from hwsw_explore.compile.partitions.base import CompileRequest, System
from hwsw_explore.compile.partitions.remote_values import (
    exchanging_program,
    upload_steps,
    upload_windows,
    value_windows,
)
from hwsw_explore.schedule.records import Schedule


def partition_full(request: CompileRequest) -> System:
    machine, schedule = request.machine, request.schedule(overlap=True)
    datapath, microcode = _wire_and_assemble(schedule, machine.control == "ram", request.scalars)
    digits = DigitFormat.of(schedule.program, request.scalars)
    windows = (
        *value_windows(schedule, machine.value_bits),
        *digits.windows(),
        AddressWindow(names.START, 1, writable=True, starts=Start()),
        *upload_windows(machine, microcode),
    )
    send = SendScalar(tuple(window.name for window in digits.windows()))
    start = Command(names.START, 1), Wait(None)
    run = (send, *start) if send.windows else start
    address_map = AddressMap.with_interrupt(machine.bus.width, windows)
    return System(
        schedule,
        exchanging_program(schedule, upload_steps(machine, microcode), run, None),
        Coprocessor(machine, schedule, datapath, microcode, digits, address_map),
        request.scalars,
        machine.field,
        machine.order,
    )


@lru_cache(maxsize=32)
def _wire_and_assemble(
    schedule: Schedule, crossbar: bool, scalars: ScalarFormat
) -> tuple[Datapath, Microcode]:
    """The datapath and the microcode. They are cached for the designs that share a schedule."""
    datapath = wire_datapath(schedule, crossbar)
    return datapath, assemble_loop(schedule, datapath, scalars)
