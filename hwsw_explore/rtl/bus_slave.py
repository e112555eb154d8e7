"""The bus slave: a protocol, and the decoders of the addresses that it brings."""

from dataclasses import dataclass

from pyrtl import WireVector, concat_list

from hwsw_explore.compile.address_map import STATUS, AddressMap, AddressWindow
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.rtl.buses.registry import BUSES
from hwsw_explore.rtl.component import Component, Composition, Instance, Outputs, Widths
from hwsw_explore.rtl.logic import equals, named
from hwsw_explore.units.wires import resize


@dataclass(frozen=True)
class BusSlave(Component):
    """A protocol's pins and logic, with the address decoders.

    The outputs are the write `data` and the `chunk`'s number. A readable window W has `at W`. A
    writable one has `strobes W`, with a bit for each chunk, and `completes W` for the last of them.
    The status has `writes status` instead. A slave that `serves_ram` has `at W` and `writes W` for
    every element, and the chunk's number decoded to `chunk lines`.
    """

    protocol: str
    cycles: int
    address_map: AddressMap
    serves_ram: bool

    def inputs(self) -> Widths:
        widest = max(window.bits for window in self.address_map.windows if window.readable)
        return {"busy": 1, "read_data": min(widest, self.address_map.width)}

    def build(self, name: str, busy: WireVector, read_data: WireVector) -> Outputs:
        layout = self.address_map
        read_data = named("bus_read_data", resize(read_data, layout.width))
        access = BUSES[self.protocol].slave(layout, self.cycles, busy, read_data)
        write = named("bus_write", access.write)
        most = max(layout.chunks(window.name) for window in layout.windows if window.writable)
        lines = [equals(access.chunk, number) for number in range(most)]
        outputs = {"data": access.data, "chunk": access.chunk}
        if self.serves_ram:
            outputs["chunk lines"] = concat_list(lines)
        for number, window in enumerate(layout.windows):
            addressed = equals(access.window, number)
            in_ram = self.serves_ram and window.register is not None
            if window.readable or in_ram:
                outputs[f"at {window.name}"] = addressed
            if not window.writable:
                continue
            writes = write & addressed
            if in_ram or window.name == STATUS:
                outputs[f"writes {window.name}"] = writes
            if window.name != STATUS:
                strobes = [writes & line for line in lines[: layout.chunks(window.name)]]
                outputs[f"strobes {window.name}"] = concat_list(strobes)
                outputs[f"completes {window.name}"] = strobes[-1]
        return outputs


def add_bus_slave(core: Composition, design: Coprocessor) -> Instance:
    """The slave, with its inputs yet to be connected."""
    bus = design.machine.bus
    # Which register a window leads to makes no difference to the slave.
    windows = tuple(
        AddressWindow(name, bits, readable, writable, register and 0)
        for name, bits, readable, writable, register, _ in design.address_map.windows
    )
    serves_ram = design.machine.timing.ram is not None
    slave = BusSlave(bus.kind, bus.cycles, AddressMap(bus.width, windows), serves_ram)
    return core.add("bus slave", slave)
