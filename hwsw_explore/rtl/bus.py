"""The bus slave: a protocol, and the decoders of the addresses that it brings."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from pyrtl import Const, Input, Register, WireVector, concat_list, select

from hwsw_explore.compile.address_map import STATUS, AddressMap, AddressWindow
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.rtl.component import Component, Composition, Instance, Outputs, Widths
from hwsw_explore.rtl.logic import equals, named, output, plus
from hwsw_explore.units.wires import resize

# The bits of the instruction port. A transfer is asked for by toggling the strobe.
STROBE_BIT, WRITE_BIT, FIRST_CHUNK_BIT = 0, 1, 2
PORT_BITS = 8


class HostAccess(NamedTuple):
    """A bus transfer as the inside of the core sees it, whatever the protocol.

    `write` is high in a write's last cycle. The other wires are steady a cycle before that.
    """

    window: WireVector
    chunk: WireVector
    data: WireVector
    write: WireVector


def build_apb(
    address_map: AddressMap, cycles: int, busy: WireVector, read_data: WireVector
) -> HostAccess:
    """AMBA APB, with addresses that count bus words. PREADY makes the master wait for the core."""
    selected, enabled, writing = (Input(1, name) for name in ("PSEL", "PENABLE", "PWRITE"))
    address = Input(address_map.window_bits + address_map.chunk_bits, "PADDR")
    data = Input(address_map.width, "PWDATA")
    window = address[address_map.chunk_bits :]
    ready = _last_cycle(address_map, cycles, selected, window, busy)
    output("PREADY", ready)
    output("PRDATA", read_data)
    write = selected & enabled & writing & ready
    return HostAccess(window, address[: address_map.chunk_bits], data, write)


def build_ports(
    address_map: AddressMap, cycles: int, busy: WireVector, read_data: WireVector
) -> HostAccess:
    """Four ports with a one-way handshake, as in Batina et al. 2006.

    The address port names a window, whose chunks follow one another. Nothing makes the host wait:
    if it goes on too early, it reads old data.
    """
    instruction = Input(PORT_BITS, "instruction")
    window = Input(max(PORT_BITS, address_map.window_bits), "address")
    data = Input(address_map.width, "data_in")
    strobe = instruction[STROBE_BIT]
    served = Register(1, "bus_strobe", reset_value=0)
    ready = _last_cycle(address_map, cycles, strobe ^ served, window, busy)
    served.next <<= select(ready, strobe, served)

    following = Register(address_map.chunk_bits, "bus_chunk", reset_value=0)
    chunk = select(instruction[FIRST_CHUNK_BIT], 0, following)
    following.next <<= select(ready, plus(chunk, 1), following)
    held = Register(address_map.width, "bus_data", reset_value=0)  # it may be part of a secret
    offered = select(ready, read_data, held)
    held.next <<= offered
    output("data_out", offered)
    return HostAccess(window, chunk, data, ready & instruction[WRITE_BIT])


BUSES: dict[str, Callable[[AddressMap, int, WireVector, WireVector], HostAccess]] = {
    "apb": build_apb,
    "ports": build_ports,
}


def _last_cycle(
    address_map: AddressMap, cycles: int, asked: WireVector, window: WireVector, busy: WireVector
) -> WireVector:
    """High in a transfer's last cycle. While the core is busy, only the status is served."""
    served = asked & (~busy | equals(window, address_map.number(STATUS)))
    age = Register((cycles - 1).bit_length(), "bus_age", reset_value=0)
    # Served to the end, or a master could write to a working core by changing the address late.
    ready = served & equals(age, cycles - 1)
    age.next <<= select(served & ~ready, plus(age, 1), Const(0, len(age)))
    return ready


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
        access = BUSES[self.protocol](layout, self.cycles, busy, read_data)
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
