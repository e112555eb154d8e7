"""What is wired in: the program's constants, and its tables of them as ROMs."""

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.ir.graph import Literal
from hwsw_explore.machine.timing import DECODE_STAGES
from hwsw_explore.rtl.component import Composition, Driver
from hwsw_explore.rtl.primitives import delay, multiplex
from hwsw_explore.rtl.sequencer import Issue
from hwsw_explore.schedule.records import Constant


def add_constants(core: Composition, design: Coprocessor, issue: Issue) -> dict[Constant, Driver]:
    """What drives each constant. A table's ROM is addressed by the digit's entry."""
    machine, constants = design.machine, design.datapath.constants
    stages = machine.timing.control_stages * DECODE_STAGES
    entry = issue.entry
    if design.schedule.program.constant_tables():
        entry = delay(core, "table ROM", "rom_entry", entry, stages, issue.entry_bits)
    bits = machine.register_bits
    return {
        each: each.value
        if isinstance(each, Literal)
        else multiplex(core, "table ROM", bits, entry, each.values, f"table_rom{number}")
        for number, each in enumerate(constants)
    }
