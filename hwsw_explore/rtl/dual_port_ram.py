"""A true dual-port RAM: one port is as wide as an element, and the host has the other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pyrtl import MemBlock, WireVector, as_wires, concat, concat_list, select

from hwsw_explore.netlist.ram import SizedRam
from hwsw_explore.rtl.component import Driver, Outputs, Widths
from hwsw_explore.rtl.host_access import ChunkedComponent
from hwsw_explore.rtl.logic import equals, index_bits
from hwsw_explore.rtl.primitives import arbitrate
from hwsw_explore.rtl.ram import ELEMENTS
from hwsw_explore.rtl.storage import RamStorage, Readers
from hwsw_explore.rtl.unit_control import ControlledUnit
from hwsw_explore.units.wires import delayed, resize


@dataclass(frozen=True)
class DualPortRam(ChunkedComponent):
    """A RAM of `depth` elements, whose words are chunks. Each port reads or writes at one address.

    The core's port takes all of an element's chunks at once, and gives `element`. The host's takes
    one, and gives `chunk`. Both come a cycle after the address. What either reads in the cycle of
    a write is never used, so a block RAM needs no logic for collisions.
    """

    depth: int

    @property
    def lane_bits(self) -> int:
        """The address bits within an element, which has a power of two of words."""
        return index_bits(self.chunks)

    def inputs(self) -> Widths:
        address = max(1, index_bits(self.depth))
        core = {"address": address, "write": 1, "data": self.bits}
        host = {"host_address": address, "host_write": 1, "host_data": self.bus_width}
        return {**core, **host, "lane": self.lane_bits}

    def build(self, name: str, lane: WireVector | None, **ports: WireVector) -> Outputs:
        width, lanes = self.bus_width, 1 << self.lane_bits
        memory = SizedRam(width, max(2, self.depth) * lanes, name, in_blocks=True)
        data = resize(ports["data"], lanes * width)
        host_write = ports["host_write"]
        write = ports["write"] & ~host_write

        words = []
        for number in range(lanes):
            address = self._word(ports["address"], number)
            memory[address] <<= MemBlock.EnabledWrite(data[number * width :][:width], write)
            if number < self.chunks:
                words.append(delayed(f"read_data{number}", as_wires(memory[address]), 1))
        address = self._word(ports["host_address"], lane)
        memory[address] <<= MemBlock.EnabledWrite(ports["host_data"], host_write)
        chunk = delayed("host_read_data", as_wires(memory[address]), 1)
        return {"element": concat_list(words)[: self.bits], "chunk": chunk}

    def _word(self, element: WireVector, lane: WireVector | int | None) -> WireVector:
        return concat(element, as_wires(lane, self.lane_bits)) if self.lane_bits else element


@dataclass(frozen=True)
class HostPortAccess(ChunkedComponent):
    """Keeps the host within an element: it writes no chunk, and reads no bit, beyond the end."""

    chunk_bits: int

    def inputs(self) -> Widths:
        return {"chunk": self.chunk_bits, "writes": 1, "word": self.bus_width}

    def build(self, name: str, chunk: WireVector, writes: WireVector, word: WireVector) -> Outputs:
        if not self.chunks >> self.chunk_bits:
            writes = writes & (chunk < self.chunks)
        last = resize(word[: self.bits - (self.chunks - 1) * self.bus_width], self.bus_width)
        return {"write": writes, "word": select(equals(chunk, self.chunks - 1), last, word)}


class DualPortStorage(RamStorage):
    """A RAM with a port for the host. The units share the other, one access at a time."""

    def add_writes(self, units: Sequence[ControlledUnit], results: Sequence[Driver]) -> Driver:
        core, slave = self.core, self.slave
        write, _, data = self._write_port(0, self._writers(units, results)[0])
        strobes: list[Driver] = [slave[f"writes {w.name}"] for w in self.windows if w.writable]
        access = core.add(
            "host access",
            HostPortAccess(self.m, self.bus_width, self.design.address_map.chunk_bits),
            chunk=slave["chunk"],
            writes=arbitrate(core, "host access", strobes, "host_writes_element")[0],
            word=self.ram["chunk"],
        )
        self.ram.connect(
            write=write,
            data=data,
            host_address=self._host_address(),
            lane=slave["chunk"],
            host_write=access["write"],
            host_data=slave["pin data"],
        )
        return access["word"]

    def _read_addresses(
        self, units: Sequence[ControlledUnit], readers: Readers, idle: Driver
    ) -> dict[int, Driver]:
        writers = [(unit.write.active, unit.write.place or 0) for unit in units]
        return {0: self._merge("read addresses", [*readers[0], *writers], "core_address")}

    def _add_ram(
        self, units: Sequence[ControlledUnit], addresses: Mapping[int, Driver]
    ) -> dict[int, Driver]:
        ram = DualPortRam(self.m, self.bus_width, self.design.datapath.registers)
        self.ram = self.core.add("RAM", ram, ELEMENTS, address=addresses[0])
        return {0: self.ram["element"]}
