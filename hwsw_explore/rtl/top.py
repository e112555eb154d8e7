"""The whole coprocessor as a PyRTL block."""

import pyrtl
from pyrtl import Output, Register, WireVector

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.datapath import UnitWiring
from hwsw_explore.compile.word_format import OPERAND_LETTERS
from hwsw_explore.netlist.tags import TaggedBlock
from hwsw_explore.rtl.bus import BUSES
from hwsw_explore.rtl.controller import build_controller
from hwsw_explore.rtl.logic import component, equals, named
from hwsw_explore.rtl.readout import ZeroTest, build_readout
from hwsw_explore.rtl.sequencer import Issue, build_sequencer
from hwsw_explore.rtl.storage import RamStorage, RegisterStorage, Storage
from hwsw_explore.units.base import Controls

DONE, IDLE = "done", "idle"


def generate(design: Coprocessor) -> TaggedBlock:
    """The ports are the bus slave's, `idle`, and `done`, which is high in a run's last cycle."""
    block = TaggedBlock()
    with pyrtl.set_working_block(block, no_sanity_check=True), component("sequencer"):
        busy = Register(1, "busy", reset_value=0)
        bus = design.machine.bus
        read_data = WireVector(bus.width, "bus_read_data")
        with component("bus slave"):
            host = BUSES[bus.kind](design.address_map, bus.cycles, busy, read_data)
        sequencer = build_sequencer(design, host, busy)
        storage = (RamStorage if design.machine.timing.ram else RegisterStorage)(design)
        tests = [
            _build_unit(design, unit, sequencer.issue, storage) for unit in design.datapath.units
        ]

        element = storage.finish(host, busy)
        with component("guards"):
            read_data <<= build_readout(
                design, host, sequencer, busy, [*filter(None, tests)], element
            )
        done, idle = Output(1, DONE), Output(1, IDLE)
        done <<= sequencer.done
        idle <<= ~busy
    return block


def _build_unit(
    design: Coprocessor, wiring: UnitWiring, issue: Issue, storage: Storage
) -> ZeroTest | None:
    """Connect one unit. Returns the test of its first operand, if it has guards."""
    machine = design.machine
    with component(f"{wiring.name} control"):
        played = build_controller(wiring, design.datapath, issue, machine.timing.issue_cycles)
    with component("operands" if machine.timing.ram else f"{wiring.name} operands"):
        operands = [
            named(f"{wiring.name}_operand_{letter}", storage.read(operand, access))
            for letter, operand, access in zip(
                OPERAND_LETTERS, wiring.operands, played.reads, strict=False
            )
        ]
    controls = Controls(operands, played.loads, played.run, played.last, played.modes)
    with component(wiring.name):
        unit, latching = machine.unit(wiring.pool), machine.latching(wiring.pool)
        result = named(f"{wiring.name}_result", unit.build(controls, latching, wiring.name))
    with component("write addresses" if machine.timing.ram else "write decoders"):
        storage.write(wiring, played.write, result)
    if played.guard is None:
        return None
    with component("guards"):
        return ZeroTest(played.loads[0], equals(operands[0], 0), played.guard)
