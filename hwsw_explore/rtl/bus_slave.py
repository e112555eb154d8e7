"""The bus slave: a protocol, and the decoders of the addresses that it brings."""

from dataclasses import dataclass

from pyrtl import WireVector, concat_list

from hwsw_explore.compile.address_map import ALWAYS_SERVED, STATUS, AddressMap, AddressWindow, Start
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.rtl.buses.registry import BUSES
from hwsw_explore.rtl.component import Component, Composition, Instance, Outputs, Widths
from hwsw_explore.rtl.logic import any_of, equals, named
from hwsw_explore.units.wires import delayed, resize


@dataclass(frozen=True)
class BusSlave(Component):
    """A protocol's pins and logic, with the address decoders.

    The outputs are the write `data` and the `chunk`'s number. A window W that is read, or that
    starts a run, has `at W`. A writable one has `strobes W`, with a bit for each chunk, and
    `completes W` for the last of them. The status and the interrupt's windows have `writes W`
    instead. A slave that `serves_ram` has `at W` and `writes W` for every element, and the chunk's
    number decoded to `chunk lines`. `refused` and `lost` are those of `HostAccess`.

    A write comes `stages` cycles late, except to the RAM, which the next transfer may read, and to
    the status and the interrupt, where it would clear the flags of a run that has ended since. A
    run must also lock the next transfer out, so `starting` comes at once, as the `pin data` does.
    """

    protocol: str
    cycles: int
    address_map: AddressMap
    serves_ram: bool
    stages: int = 0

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
        outputs = {"data": delayed("write_data", access.data, self.stages), "chunk": access.chunk}
        outputs |= {"pin data": access.data, "refused": access.refused, "lost": access.lost}
        if self.serves_ram:
            outputs["chunk lines"] = concat_list(lines)
        if self.stages:
            outputs["starting"] = write & any_of(
                equals(access.window, number) & lines[layout.chunks(window.name) - 1]
                for number, window in enumerate(layout.windows)
                if window.starts
            )
        first_chunk = lines[0]
        lines = [delayed(f"bus_chunk{n}", line, self.stages) for n, line in enumerate(lines)]
        for number, window in enumerate(layout.windows):
            addressed = equals(access.window, number)
            in_ram = self.serves_ram and window.register is not None
            if window.readable or in_ram or window.starts:
                outputs[f"at {window.name}"] = addressed
            if not window.writable:
                continue
            writes = write & addressed
            if in_ram or window.name == STATUS:
                outputs[f"writes {window.name}"] = writes
            elif window.name in ALWAYS_SERVED:
                outputs[f"writes {window.name}"] = writes & first_chunk
            if window.name not in ALWAYS_SERVED:
                writes = delayed(f"writes_{window.name}", writes, self.stages, reset_value=0)
                strobes = [writes & line for line in lines[: layout.chunks(window.name)]]
                outputs[f"strobes {window.name}"] = concat_list(strobes)
                outputs[f"completes {window.name}"] = strobes[-1]
        return outputs


def add_bus_slave(core: Composition, design: Coprocessor) -> Instance:
    """The slave, with its inputs yet to be connected."""
    bus, timing = design.machine.bus, design.machine.timing
    # Which register or routine a window leads to makes no difference to the slave.
    windows = tuple(
        AddressWindow(name, bits, readable, writable, register and 0, starts and Start())
        for name, bits, readable, writable, register, starts in design.address_map.windows
    )
    serves_ram, stages = timing.ram is not None, timing.control_stages
    slave = BusSlave(bus.kind, bus.cycles, AddressMap(bus.width, windows), serves_ram, stages)
    instance = core.add("bus slave", slave)
    for port in ("data", "pin data"):
        core.label(instance[port], "write_data")
    return instance
