"""Group operations as microcode: the host runs the scalar loop and starts each block."""

from hwsw_explore.compile.address_map import AddressMap, AddressWindow, Start
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.datapath import wire_datapath
from hwsw_explore.compile.host_program import Command, Steps, Wait, for_both_selects
from hwsw_explore.compile.microcode import assemble_routines
from hwsw_explore.compile.partitions.base import CompileRequest, System
from hwsw_explore.compile.partitions.order_on_host import with_order_on_host
from hwsw_explore.compile.partitions.remote_values import (
    entry_windows,
    exchanging_program,
    upload_steps,
    upload_windows,
    value_windows,
)
from hwsw_explore.ir.graph import Block
from hwsw_explore.schedule.records import BlockSchedule


def partition_group(request: CompileRequest) -> System:
    machine, schedule = request.machine, request.schedule()
    datapath = wire_datapath(schedule, crossbar=machine.control == "ram")
    routines = [scheduled for scheduled in schedule.blocks if scheduled.instructions]
    microcode = assemble_routines(schedule, datapath, routines)
    starts = [
        AddressWindow(
            _start_window(routine.block, select), 1, writable=True, starts=Start(entry, select)
        )
        for entry, routine in enumerate(routines)
        for select in range(1 + routine.block.selects())
    ]
    windows = (
        *value_windows(schedule, machine.value_bits),
        *entry_windows(schedule.program),
        *starts,
        *upload_windows(machine, microcode),
    )

    def run(scheduled: BlockSchedule) -> Steps:
        if not scheduled.instructions:
            return ()
        return for_both_selects(
            lambda select: [
                Command(_start_window(scheduled.block, select), 1),
                Wait(scheduled.length + machine.timing.run_latency()),
            ]
        )

    address_map = AddressMap.with_interrupt(machine.bus.width, windows)
    system = System(
        schedule,
        exchanging_program(schedule, upload_steps(machine, microcode), (), run),
        Coprocessor(machine, schedule, datapath, microcode, None, address_map),
        request.scalars,
        machine.field,
        machine.order,
    )
    return with_order_on_host(system, request)


def _start_window(block: Block, select: int) -> str:
    return f"run_{block.name}{'_selected' if select and block.selects() else ''}"
