"""The RAM. A target builds it in a way of its own, which `cost.memory` prices."""

from dataclasses import dataclass

from pyrtl import MemBlock, Register, WireVector, as_wires, select

from hwsw_explore.netlist.ram import SizedRam
from hwsw_explore.rtl.component import Component, Outputs, Widths
from hwsw_explore.rtl.logic import index_bits

#: The names of the core's two memories.
ELEMENTS, MICROCODE = "elements", "microcode"


@dataclass(frozen=True)
class RamArray(Component):
    """A RAM with any number of ports. The outputs are named by the read ports' numbers.

    Attributes:
        read_registers: The name of the register behind each read port, if there are such.
        enabled: Whether those registers have a `read_enable`.
    """

    depth: int
    bits: int
    reads: int
    writes: int
    read_registers: tuple[str, ...] = ()
    enabled: bool = False

    @property
    def address_bits(self) -> int:
        return max(1, index_bits(self.depth))

    def inputs(self) -> Widths:
        return {
            "read_addresses": [self.address_bits] * self.reads,
            "read_enable": int(self.enabled),
            "write_addresses": [self.address_bits] * self.writes,
            "write_data": [self.bits] * self.writes,
            "write_enables": [1] * self.writes,
        }

    def build(
        self,
        name: str,
        read_addresses: list[WireVector],
        read_enable: WireVector | None,
        write_addresses: list[WireVector],
        write_data: list[WireVector],
        write_enables: list[WireVector],
    ) -> Outputs:
        memory = SizedRam(self.bits, self.depth, name)
        for address, data, enable in zip(write_addresses, write_data, write_enables, strict=True):
            memory[address] <<= MemBlock.EnabledWrite(data, enable)
        words = [as_wires(memory[address]) for address in read_addresses]
        for port, register_name in enumerate(self.read_registers):
            word, words[port] = words[port], Register(self.bits, register_name)
            words[port].next <<= select(read_enable, word, words[port]) if self.enabled else word
        return {str(port): word for port, word in enumerate(words)}
