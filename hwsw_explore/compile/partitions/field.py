"""Field operations as commands: values stay in the coprocessor, and the host writes each word."""

from dataclasses import replace
from functools import partial

from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.address_map import AddressMap, AddressWindow, Start
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.datapath import wire_datapath
from hwsw_explore.compile.encode import Encoder
from hwsw_explore.compile.host_program import (
    Command,
    Step,
    Steps,
    Wait,
    for_both_selects,
    with_repeats,
)
from hwsw_explore.compile.microcode import Microcode
from hwsw_explore.compile.partitions.base import CompileRequest, System
from hwsw_explore.compile.partitions.order_on_host import with_order_on_host
from hwsw_explore.compile.partitions.remote_values import (
    entry_windows,
    exchanging_program,
    value_windows,
)
from hwsw_explore.compile.word_format import WAIT, Word, WordFormat, word_format
from hwsw_explore.schedule.records import BlockSchedule


def partition_field(request: CompileRequest) -> System:
    machine, schedule = request.machine, request.schedule()
    datapath = wire_datapath(schedule, crossbar=True, selects=False)
    encoder = Encoder(schedule, datapath)
    words = {
        scheduled.block.name: [encoder.commands(scheduled, select) for select in (0, 1)]
        for scheduled in schedule.blocks
    }
    layout = word_format(datapath, [word for both in words.values() for word in both[0]])
    # The later slots go last and have their own window, so that a lone operation is a short write.
    layout = replace(layout, fields=tuple(sorted(layout.fields, key=lambda f: bool(f[0].slot))))
    lone_bits = sum(width for key, width in layout.fields if not key.slot)
    windows = [
        *value_windows(schedule, machine.value_bits),
        *entry_windows(schedule.program),
        AddressWindow(names.COMMAND, lone_bits, writable=True, starts=Start()),
    ]
    if layout.bits > lone_bits:
        windows.append(AddressWindow(names.BUNDLED, layout.bits - lone_bits, writable=True))

    issue = partial(_issue, layout, lone_bits, machine.timing.run_latency(fetches=False))

    def run(scheduled: BlockSchedule) -> Steps:
        pairs = zip(*words[scheduled.block.name], strict=True)
        return with_repeats(for_both_selects(partial(issue, pair)) for pair in pairs)

    address_map = AddressMap.with_interrupt(machine.bus.width, windows)
    system = System(
        schedule,
        exchanging_program(schedule, (), (), run),
        Coprocessor(machine, schedule, datapath, Microcode(layout, (), (), ()), None, address_map),
        request.scalars,
        machine.field,
        machine.order,
    )
    return with_order_on_host(system, request)


def _issue(
    layout: WordFormat, lone_bits: int, latency: int, words: tuple[Word, ...], select: int
) -> list[Step]:
    bundled, command = divmod(layout.encode(words[select]), 1 << lone_bits)
    first: list[Step] = [Command(names.BUNDLED, bundled)] if bundled else []
    return [*first, Command(names.COMMAND, command), Wait(words[select][WAIT] + 1 + latency)]
