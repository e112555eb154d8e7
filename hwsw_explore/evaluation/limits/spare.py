"""The units and ports that a design allows, but that are not built."""

from collections import Counter

from hwsw_explore.compile.partitions.base import System
from hwsw_explore.ir.graph import Kind
from hwsw_explore.machine.assemble import ADDER
from hwsw_explore.machine.machine import MAC, Machine
from hwsw_explore.machine.timing import READ_PORT, WRITE_PORT


def spare_hardware(asked: Machine, system: System) -> list[str]:
    """The parts of the machine that are not built, such as "1 of 4 multipliers" and "mac"."""
    if system.coprocessor is None:
        return []
    units = system.coprocessor.datapath.units
    built = Counter(unit.pool for unit in units)
    built[READ_PORT] = len({port for unit in units for at in unit.operands for port in at.ports})
    built[WRITE_PORT] = len({port for unit in units for port in unit.write_ports})
    built[MAC] = any(Kind.MAC in unit.kinds for unit in units)
    counts = asked.counts()
    if system.values_in_host:
        counts.pop(ADDER, None)  # it stands for the host's own routine
    return [
        name if name == MAC else f"{count - built[name]} of {count} {name}{'s' * (count > 1)}"
        for name, count in counts.items()
        if count > built[name]
    ]
