"""The storage of a pipelined core: every select and enable comes straight from a register.

An access passes the `DECODE_STAGES`. The first is its controller's. The second holds it decoded
to lines, or to the RAM's addresses. The third, beside the datapath, holds what is left once reads
and writes have been compared for forwarding.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from pyrtl import WireVector

from hwsw_explore.compile.bypasses import RegisterPort
from hwsw_explore.compile.word_format import OPERAND_LETTERS
from hwsw_explore.rtl.component import Component, Driver, Instance, Outputs, Widths
from hwsw_explore.rtl.controller import ControlledUnit
from hwsw_explore.rtl.host_access import Spread
from hwsw_explore.rtl.logic import any_of, equals, index_bits
from hwsw_explore.rtl.one_hot import StagedDecoder, select_ahead
from hwsw_explore.rtl.primitives import Delay, arbitrate, decode, delay
from hwsw_explore.rtl.storage import RamStorage, RegisterStorage, Writer
from hwsw_explore.schedule.records import Location

#: A line that is high a cycle ahead, and the value that it chooses.
Choice = tuple[Driver, Driver]


class _OperandChoice(NamedTuple):
    """An operand's multiplexer. The sources with the numbers `unwired` are only ever forwarded."""

    place: Driver | None
    sources: tuple[Location, ...]
    meetings: tuple[tuple[int, int], ...]
    unwired: frozenset[int]


class _WritePort(NamedTuple):
    enable: Driver
    address: Driver
    data: Driver


@dataclass(frozen=True)
class RegisterForwarding(Component):
    """The lines of one operand's multiplexer, from those of its `reads` and of the `writes`.

    Each of the `meetings` has the numbers of a read's line and of a unit that may write the same
    register, and has a line in `writes`. The outputs are `register N` and `unit N`.
    """

    sources: int
    meetings: tuple[tuple[int, int], ...]

    def inputs(self) -> Widths:
        return {"reads": [1] * self.sources, "writes": [1] * len(self.meetings)}

    def build(self, name: str, reads: list[WireVector], writes: list[WireVector]) -> Outputs:
        met = list(zip(self.meetings, writes, strict=True))
        lines = {
            f"register {number}": read & ~any_of(on for (n, _), on in met if n == number)
            for number, read in enumerate(reads)
        }
        for unit in sorted({unit for _, unit in self.meetings}):
            lines[f"unit {unit}"] = any_of(reads[n] & on for (n, by), on in met if by == unit)
        return lines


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


class PipelinedRegisters(RegisterStorage):
    """Registers behind one-hot multiplexers, with the operand and result registers around them."""

    def add_reads(self, units: Sequence[ControlledUnit], idle: Driver) -> list[list[Driver]]:
        self.units, self.idle = units, idle
        self._add_registers()
        self.write_lines = [self._decode_write(unit) for unit in units]
        # Operands that are chosen alike share their multiplexer, and their register.
        self.operands: dict[_OperandChoice, Instance] = {}
        values: dict[_OperandChoice, Driver] = {}
        choices = [[self._choice(unit, n) for n in range(len(unit.reads))] for unit in units]
        for unit, row in zip(units, choices, strict=True):
            for letter, choice in zip(OPERAND_LETTERS, row, strict=False):
                if choice in values:
                    continue
                line, name = f"{unit.wiring.name} operands", f"{unit.wiring.name}_read_{letter}"
                if self.timing.operand_stages:
                    register = self.core.add(line, Delay(self.m, 1), name)
                    self.operands[choice], values[choice] = register, register["out"]
                else:
                    values[choice] = self._add_operand(line, name, choice, ())
        return [[values[choice] for choice in row] for row in choices]

    def add_writes(self, units: Sequence[ControlledUnit], results: Sequence[Driver]) -> Driver:
        core, stages = self.core, self.timing.result_stages
        results = [
            delay(core, "write-back", f"{unit.wiring.name}_written", result, stages, self.m)
            for unit, result in zip(units, results, strict=True)
        ]
        for choice, register in self.operands.items():
            register.connect(value=self._add_operand(register.line, register.name, choice, results))

        spread = core.add("host access", Spread(self.m, self.bus_width), data=self.slave["data"])
        for number, register in self.registers.items():
            writers = [
                (lines[number], result)
                for unit, lines, result in zip(units, self.write_lines, results, strict=True)
                if number in self.design.datapath.stored_by(unit.wiring)
            ]
            writes, _ = arbitrate(core, "write decoders", [line for line, _ in writers])
            host = [(self.idle, spread["out"])] if self.strobes[number] else []
            register.connect(
                enable=delay(core, "write decoders", f"r{number}_enable", writes, 1, reset_value=0),
                value=select_ahead(core, "write-back", f"r{number}_source", self.m, host + writers),
            )
        return self._shown_element()

    def _decode_write(self, unit: ControlledUnit) -> dict[int, Driver]:
        """The line of each of a unit's targets."""
        targets, (active, place, _) = unit.wiring.targets, unit.write
        name, stages = f"{unit.wiring.name}_writes", 1 + self.timing.result_stages
        decoder = StagedDecoder(len(targets), stages, reset_value=0)
        lines = self.core.add("write decoders", decoder, name, enable=active, index=place)
        return {target: lines[str(number)] for number, target in enumerate(targets)}

    def _choice(self, unit: ControlledUnit, position: int) -> _OperandChoice:
        bypasses, sources = self.design.datapath.bypasses, unit.wiring.operands[position].sources
        reads = {
            number: RegisterPort(source, unit.wiring.key, position)
            for number, source in enumerate(sources)
            if isinstance(source, int)
        }
        meetings = tuple(
            (number, writer)
            for number, read in reads.items()
            for writer, other in enumerate(each.wiring for each in self.units)
            if read.register in other.targets
            and bypasses.joins(read, RegisterPort(read.register, other.key))
        )
        unwired = frozenset(n for n, read in reads.items() if read in bypasses.needless)
        return _OperandChoice(unit.reads[position].place, sources, meetings, unwired)

    def _add_operand(
        self, line: str, name: str, choice: _OperandChoice, results: Sequence[Driver]
    ) -> Driver:
        core, (place, sources, meetings, unwired) = self.core, choice
        lines: list[Driver] = [1]
        if len(sources) > 1:
            decoder = core.add(
                "read decoders", StagedDecoder(len(sources)), name, index=place, enable=1
            )
            lines = [decoder[str(number)] for number in range(len(sources))]
        options: list[Choice] = []
        if meetings:
            forwarding = core.add(
                "read decoders",
                RegisterForwarding(len(sources), meetings),
                reads=lines,
                writes=[
                    self.write_lines[unit][cast(int, sources[number])] for number, unit in meetings
                ],
            )
            lines = [forwarding[f"register {number}"] for number in range(len(sources))]
            writers = sorted({unit for _, unit in meetings})
            options = [(forwarding[f"unit {unit}"], results[unit]) for unit in writers]
        wired = [
            (lines[n], self.registers[source]["out"] if isinstance(source, int) else source.value)
            for n, source in enumerate(sources)
            if n not in unwired
        ]
        # Results come latest, and the last options have the shortest path.
        return select_ahead(core, line, name, self.m, wired + options)


class PipelinedRam(RamStorage):
    """A RAM with registered addresses, an operand register on each read port, and a result register
    on each write port. The host's address joins behind the registers, since it cannot wait.
    """

    def add_reads(self, units: Sequence[ControlledUnit], idle: Driver) -> list[list[Driver]]:
        core, timing, readers = self.core, self.timing, self._readers(units)
        self.idle, self.host_address = idle, self._host_address()
        self.addresses = {
            port: self._stage(f"read{port}_decoded", self._merge("read addresses", sharers))
            for port, sharers in readers.items()
        }
        addresses = {n: self._stage(f"read{n}_address", at) for n, at in self.addresses.items()}
        addresses[0] = self._merge(
            "read addresses", [(idle, self.host_address), (1, addresses.get(0, 0))]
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
        busy, idle = decode(core, "write addresses", 1, self.idle, 2)
        ports[0] = _WritePort(
            arbitrate(core, "write addresses", [host_writes, enable])[0],
            self._merge("write addresses", [(self.idle, self.host_address), (1, address)]),
            select_ahead(core, "write-back", "write_host", self.m, [(busy, data), (idle, patched)]),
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
        enable, _ = arbitrate(core, "write addresses", [line for line, _, _ in sharers])
        address = self._merge("write addresses", [(line, place) for line, place, _ in sharers])
        choices = [
            (self._stage(f"{name}_unit{number}", line, bits=1), result)
            for number, (line, _, result) in enumerate(sharers)
        ]
        data = select_ahead(core, "write-back", name, self.m, choices)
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
            address=self.addresses[port],
            written=[each.address for each in met.values()],
            enables=[each.enable for each in met.values()],
        )
        # A read register holds the word back by a cycle, and so must its rivals be.
        late = int(self.has_read_registers)
        options: dict[str, Driver] = {
            f"constant {n}": c.value for n, c in enumerate(datapath.constants)
        }
        for number, each in enumerate(met.values()):
            options[f"write {number}"] = delay(
                core, "operands", f"{name}_bypass{number}", each.data, late, self.m
            )
        choices = [
            (self._stage(f"{name}_from{number}", source[line], late, bits=1), value)
            for number, (line, value) in enumerate((options | {"ram": self.words[port]}).items())
        ]
        return select_ahead(core, "operands", name, self.m, choices)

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
