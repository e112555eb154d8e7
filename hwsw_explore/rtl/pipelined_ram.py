"""The RAM of a pipelined core: its addresses and selects come from registers.

An access passes the `DECODE_STAGES`. The first is its controller's. The second holds each port's
address, which is compared for constants and for forwarding. The third drives the RAM.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyrtl import WireVector

from hwsw_explore.compile.word_format import OPERAND_LETTERS
from hwsw_explore.rtl.component import Component, Driver, Instance, Outputs, Widths
from hwsw_explore.rtl.logic import any_of, equals, index_bits
from hwsw_explore.rtl.one_hot import StagedDecoder, select_ahead
from hwsw_explore.rtl.primitives import Delay, arbitrate, decode, delay
from hwsw_explore.rtl.storage import RamStorage, Writer
from hwsw_explore.rtl.unit_control import ControlledUnit


class _WritePort(NamedTuple):
    enable: Driver
    address: Driver
    data: Driver


@dataclass(frozen=True)
class PortSource(Component):
    """Where a read port's word comes from: the `ram`, a `constant N`, or a `write N` to it.

    The constants have the addresses from `first` up.
    """

    first: int
    constants: int
    writes: int

    def inputs(self) -> Widths:
        bits = max(1, index_bits(self.first + self.constants))
        return {"address": bits, "written": [bits] * self.writes, "enables": [1] * self.writes}

    def build(
        self, name: str, address: WireVector, written: list[WireVector], enables: list[WireVector]
    ) -> Outputs:
        lines = {f"constant {n}": equals(address, self.first + n) for n in range(self.constants)}
        for number, (other, enable) in enumerate(zip(written, enables, strict=True)):
            lines[f"write {number}"] = enable & (other == address)
        return {"ram": ~any_of(lines.values()), **lines}


class PipelinedRam(RamStorage):
    """A RAM with an operand register on each read port, and a result register on each write port.

    The host's address joins behind the address registers, since it cannot wait for them.
    """

    def add_reads(self, units: Sequence[ControlledUnit], idle: Driver) -> list[list[Driver]]:
        core, timing, readers = self.core, self.timing, self._readers(units)
        self.idle, self.host_address = idle, self._host_address()
        self.addresses = {
            port: self._stage(
                f"read{port}_decoded", self._merge("read addresses", sharers, f"read{port}_decoded")
            )
            for port, sharers in readers.items()
        }
        addresses = {n: self._stage(f"read{n}_address", at) for n, at in self.addresses.items()}
        addresses[0] = self._merge(
            "read addresses", [(idle, self.host_address), (1, addresses.get(0, 0))], "read0_address"
        )
        self.words = self._add_ram(units, dict(sorted(addresses.items())))

        self.operands: dict[int, Instance] = {}
        words = dict(self.words)
        for port in words:
            if timing.operand_stages:
                self.operands[port] = core.add("operands", Delay(self.m, 1), f"read{port}_operand")
                words[port] = self.operands[port]["out"]
            else:
                words[port] = self._add_port(port, {})
        # The host's address comes a cycle before its data is due, which one register may take.
        registered = timing.operand_stages and not self.has_read_registers
        self.element = words[0] if registered else self.words[0]
        return [
            [self._add_operand(unit, position, words) for position in range(len(unit.reads))]
            for unit in units
        ]

    def add_writes(self, units: Sequence[ControlledUnit], results: Sequence[Driver]) -> Driver:
        core = self.core
        writes = {
            port: self._add_write_port(port, sharers)
            for port, sharers in self._writers(units, results).items()
        }
        for port, register in self.operands.items():
            register.connect(value=self._add_port(port, writes))

        ports = {
            port: _WritePort(
                self._stage(f"write{port}_enable", enable, bits=1),
                self._stage(f"write{port}_address", address),
                data,
            )
            for port, (enable, address, data) in writes.items()
        }
        host_writes, patched = self._add_host_write(self.element)
        enable, address, data = ports.get(0, (0, 0, 0))
        busy, idle = decode(
            core, "write addresses", 1, self.idle, ["core_owns_ram", "host_owns_ram"]
        )
        ports[0] = _WritePort(
            arbitrate(core, "write addresses", [host_writes, enable], "write0_enable")[0],
            self._merge(
                "write addresses", [(self.idle, self.host_address), (1, address)], "write0_address"
            ),
            select_ahead(
                core, "write-back", "write0_data", self.m, [(busy, data), (idle, patched)]
            ),
        )
        enables, addresses, values = map(list, zip(*(ports[n] for n in sorted(ports)), strict=True))
        self.ram.connect(write_enables=enables, write_addresses=addresses, write_data=values)
        return self.element

    def _stage(self, name: str, value: Driver, cycles: int = 1, bits: int = 0) -> Driver:
        """A register for an address, or for so many `bits`. All are 0 in an idle core."""
        line = "read addresses" if name.startswith("read") else "write addresses"
        return delay(self.core, line, name, value, cycles, bits or self.address_bits, reset_value=0)

    def _add_write_port(self, port: int, sharers: Sequence[Writer]) -> _WritePort:
        """The port's data, with its enable and address a cycle before."""
        core, name, stages = self.core, f"write{port}", self.timing.result_stages
        enable, _ = arbitrate(
            core, "write addresses", [line for line, _, _ in sharers], f"{name}_pending"
        )
        address = self._merge(
            "write addresses", [(line, place) for line, place, _ in sharers], f"{name}_decoded"
        )
        choices = [
            (self._stage(f"{name}_unit{number}", line, bits=1), result)
            for number, (line, _, result) in enumerate(sharers)
        ]
        data = select_ahead(core, "write-back", f"{name}_result", self.m, choices)
        return _WritePort(
            self._stage(f"{name}_pending", enable, 1 + stages, bits=1),
            self._stage(f"{name}_decoded", address, 1 + stages),
            delay(core, "write-back", f"{name}_result", data, stages, self.m),
        )

    def _add_port(self, port: int, writes: Mapping[int, _WritePort]) -> Driver:
        """A read port's word: the RAM's, a constant, or one that is being written."""
        core, datapath, name = self.core, self.design.datapath, f"read{port}"
        met = {n: each for n, each in writes.items() if datapath.bypasses.joins_ports(port, n)}
        if port not in self.addresses or not (met or datapath.constants):
            return self.words[port]
        source = core.add(
            "read addresses",
            PortSource(datapath.registers, len(datapath.constants), len(met)),
            f"{name}_from",
            address=self.addresses[port],
            written=[each.address for each in met.values()],
            enables=[each.enable for each in met.values()],
        )
        # A read register holds the word back by a cycle, and so must its rivals be.
        late = int(self.has_read_registers)
        options: dict[str, Driver] = {
            f"constant {n}": value for n, value in enumerate(self.constants.values())
        }
        for number, each in enumerate(met.values()):
            options[f"write {number}"] = delay(
                core, "operands", f"{name}_bypass{number}", each.data, late, self.m
            )
        choices = [
            (self._stage(f"{name}_from{number}", source[line], late, bits=1), value)
            for number, (line, value) in enumerate((options | {"ram": self.words[port]}).items())
        ]
        return select_ahead(core, "operands", f"{name}_value", self.m, choices)

    def _add_operand(
        self, unit: ControlledUnit, position: int, words: Mapping[int, Driver]
    ) -> Driver:
        ports, index = unit.wiring.operands[position].ports, unit.reads[position].port
        if len(ports) == 1:
            return words[ports[0]]
        name = f"{unit.wiring.name}_read_{OPERAND_LETTERS[position]}"
        decoder = StagedDecoder(len(ports), 1 + self.timing.operand_stages)
        lines = self.core.add("read addresses", decoder, name, index=index, enable=1)
        choices = [(lines[str(number)], words[port]) for number, port in enumerate(ports)]
        return select_ahead(self.core, "operands", name, self.m, choices)
