"""A single-port RAM that is extended by the spare registers of a unit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pyrtl import WireVector, select

from hwsw_explore.rtl.component import Component, Driver, Instance, Outputs, Widths
from hwsw_explore.rtl.logic import any_of, equals, index_bits
from hwsw_explore.rtl.ram import ELEMENTS, RamArray
from hwsw_explore.rtl.storage import RamStorage
from hwsw_explore.rtl.unit_control import ControlledUnit


@dataclass(frozen=True)
class SpareAddresses(Component):
    """A decoder of the `count` addresses from `first` up, in an address of so many `bits`.

    While enabled, the output `N` is high at the Nth of them, and `ram` at any other address.
    """

    bits: int
    first: int
    count: int

    def inputs(self) -> Widths:
        return {"address": self.bits, "enable": 1}

    def build(self, name: str, address: WireVector, enable: WireVector) -> Outputs:
        hits = [equals(address, self.first + number) for number in range(self.count)]
        lines = {str(number): enable & hit for number, hit in enumerate(hits)}
        return {"ram": enable & ~any_of(hits), **lines}


@dataclass(frozen=True)
class SpareOverlay(Component):
    """The word that was read from the RAM, or the spare register whose line is high."""

    bits: int
    count: int

    def inputs(self) -> Widths:
        return {"word": self.bits, "lines": [1] * self.count, "spares": [self.bits] * self.count}

    def build(
        self, name: str, word: WireVector, lines: list[WireVector], spares: list[WireVector]
    ) -> Outputs:
        for line, spare in zip(lines, spares, strict=True):
            word = select(line, spare, word)
        return {"out": word}


class ExtendedRam(RamStorage):
    """A RAM of fewer words, after which come the addresses of a unit's spare registers.

    Those hold only temporaries, so no window of the host leads to them.
    """

    def add_writes(self, units: Sequence[ControlledUnit], results: Sequence[Driver]) -> Driver:
        element = super().add_writes(units, results)
        # The unit is known by its result, which is one of its outputs.
        (result,) = (net for unit, net in zip(units, results, strict=True) if unit.wiring.spares)
        assert isinstance(result, tuple)
        lender, numbers = self.core.instances[result[0]], range(self.design.datapath.spares)
        self.overlay.connect(spares=[lender[f"spare {number}"] for number in numbers])

        (enable,), (address,), (data,) = (
            self._port(name) for name in ("write_enables", "write_addresses", "write_data")
        )
        bits = index_bits(self.design.datapath.registers)
        lines = self._decode("write", bits, address, enable)
        self.ram.connect(write_enables=[lines["ram"]])
        lender.connect(spare_writes=[lines[str(number)] for number in numbers], spare_data=data)
        return element

    def _add_ram(
        self, units: Sequence[ControlledUnit], addresses: Mapping[int, Driver]
    ) -> dict[int, Driver]:
        core, datapath, address = self.core, self.design.datapath, addresses[0]
        registers = ("read_data0",) * self.has_read_registers
        ram = RamArray(datapath.registers - datapath.spares, self.m, 1, 1, registers)
        self.ram = core.add("RAM", ram, ELEMENTS, read_addresses=[address])
        lines = self._decode("read", self.address_bits, address, 1)
        self.overlay = core.add(
            "operands",
            SpareOverlay(self.m, datapath.spares),
            word=core.label(self.ram["0"], "read_data0"),
            lines=[lines[str(number)] for number in range(datapath.spares)],
        )
        return {0: core.label(self.overlay["out"], "read0_element")}

    def _decode(self, port: str, bits: int, address: Driver, enable: Driver) -> Instance:
        datapath = self.design.datapath
        decoder = SpareAddresses(bits, datapath.registers - datapath.spares, datapath.spares)
        lines = self.core.add(f"{port} addresses", decoder, address=address, enable=enable)
        self.core.label(lines["ram"], f"{port}s_ram")
        for number in range(datapath.spares):
            self.core.label(lines[str(number)], f"{port}s_spare{number}")
        return lines

    def _port(self, name: str) -> list[Driver]:
        drivers = self.ram.connections[name]
        assert isinstance(drivers, list)
        return drivers
