"""The whole coprocessor: its composition, and the PyRTL block that is built from that."""

from collections.abc import Sequence

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.ir.graph import Kind
from hwsw_explore.netlist.tags import TaggedBlock
from hwsw_explore.rtl.bus_slave import add_bus_slave
from hwsw_explore.rtl.component import Composition, Driver
from hwsw_explore.rtl.constants import add_constants
from hwsw_explore.rtl.dual_port_ram import DualPortStorage
from hwsw_explore.rtl.extended_ram import ExtendedRam
from hwsw_explore.rtl.functional_unit import add_unit
from hwsw_explore.rtl.pipelined_ram import PipelinedRam
from hwsw_explore.rtl.pipelined_registers import PipelinedRegisters
from hwsw_explore.rtl.primitives import Decoder, delay
from hwsw_explore.rtl.readout import add_readout
from hwsw_explore.rtl.sequencer import Issue, add_sequencer
from hwsw_explore.rtl.storage import RamStorage, RegisterStorage, Storage
from hwsw_explore.rtl.unit_control import ControlledUnit, add_controllers
from hwsw_explore.rtl.word_timer import DONE as DONE
from hwsw_explore.rtl.word_timer import IDLE as IDLE

#: By whether it is a RAM, and whether the core has a pipeline.
_STORAGES: dict[tuple[bool, bool], type[Storage]] = {
    (False, False): RegisterStorage,
    (True, False): RamStorage,
    (False, True): PipelinedRegisters,
    (True, True): PipelinedRam,
}


def compose(design: Coprocessor) -> Composition:
    """The core's components and their connections, from which it is both built and priced."""
    core, machine = Composition(), design.machine
    slave = add_bus_slave(core, design)
    issue = add_sequencer(core, design, slave)
    units = add_controllers(core, design, issue)
    kind = _STORAGES[machine.timing.ram is not None, machine.timing.pipeline > 0]
    if machine.timing.has_host_port:
        kind = DualPortStorage
    elif design.datapath.spares:
        kind = ExtendedRam
    storage = kind(core, design, slave, add_constants(core, design, issue))
    operands = list(zip(units, storage.add_reads(units, issue.timer["idle"]), strict=True))
    results = [add_unit(core, machine, unit, values) for unit, values in operands]
    _connect_computed_scalar(core, design, issue, operands)
    element = storage.add_writes(units, results)
    tested = [(unit, values[0]) for unit, values in operands if unit.wiring.guarded]
    read_data = add_readout(core, design, slave, issue, tested, element)
    slave.connect(busy=issue.timer["busy"], read_data=read_data)
    return core


def _connect_computed_scalar(
    core: Composition,
    design: Coprocessor,
    issue: Issue,
    operands: Sequence[tuple[ControlledUnit, list[Driver]]],
) -> None:
    """Start the scalar loop as the comparator takes the operand of a `Kind.SCALAR`."""
    for unit, values in operands:
        if Kind.SCALAR in unit.wiring.kinds and issue.loop:
            mode = unit.strobes[f"mode {unit.wiring.kinds.index(Kind.SCALAR)}"]
            loads = core.add(issue.loop.line, Decoder(2), enable=unit.strobes["load 0"], index=mode)
            stages = design.machine.timing.control_stages
            start = delay(core, issue.loop.line, "scalar_loads", loads["1"], stages, reset_value=0)
            issue.loop.connect(start=start, computed=values[0])


def generate(design: Coprocessor) -> TaggedBlock:
    """The core as a PyRTL block, in which each net is tagged with its line in the breakdown.

    The pins are the bus slave's, `irq`, `idle`, and `done`, which is high in a run's last cycle.
    """
    return compose(design).elaborate()
