"""Where field elements are kept: flip-flops behind multiplexers, or a RAM behind ports."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from pyrtl import Const, Register, WireVector, concat, select

from hwsw_explore.compile.address_map import AddressWindow
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.datapath import OperandWiring
from hwsw_explore.compile.word_format import OPERAND_LETTERS
from hwsw_explore.rtl.component import Component, Composition, Driver, Instance, Outputs, Widths
from hwsw_explore.rtl.host_access import ChunkedComponent, Patch, Spread, chunks, update
from hwsw_explore.rtl.logic import any_of, equals, index_bits
from hwsw_explore.rtl.primitives import AndOrMultiplexer, Multiplexer, arbitrate, decode, multiplex
from hwsw_explore.rtl.ram import ELEMENTS, RamArray
from hwsw_explore.rtl.shared_bus import ReadGrants, share_bus
from hwsw_explore.rtl.unit_control import Access, ControlledUnit
from hwsw_explore.schedule.records import Constant

#: One who writes to a RAM's port: a line that says when, the address, and the data.
Writer = tuple[Driver, Driver, Driver]
#: For each read port, the line and the address of each operand that uses it.
Readers = Mapping[int, list[tuple[Driver, Driver]]]


@dataclass(frozen=True)
class ElementRegister(ChunkedComponent):
    """A register that takes `value`: a chunk through one of its `windows`, or all if enabled.

    It has an enable only if a unit has it as a target. Its `headroom` is further bits that no
    window has. They go with the last chunk.
    """

    windows: int
    is_target: bool
    headroom: int = 0

    def inputs(self) -> Widths:
        strobes = [self.chunks] * self.windows
        return {
            "value": self.bits + self.headroom,
            "enable": int(self.is_target),
            "strobes": strobes,
        }

    def build(
        self, name: str, value: WireVector, enable: WireVector | None, strobes: list[WireVector]
    ) -> Outputs:
        register = Register(len(value), name)
        if strobes:
            lines = any_of(strobes)
            if chunks(len(value), self.bus_width) > self.chunks:
                lines = concat(lines[-1], lines)
            register.next <<= update(register, value, enable, lines, self.bus_width)
        else:
            register.next <<= register if enable is None else select(enable, value, register)
        return {"out": register}


@dataclass(frozen=True)
class AddressMerge(Component):
    """The address of the one reader that is active, or 0.

    Each is gated, so that an idle unit's address, unknown after power-up, has no effect.
    """

    bits: int
    readers: int

    def inputs(self) -> Widths:
        return {"active": [1] * self.readers, "addresses": [self.bits] * self.readers}

    def build(self, name: str, active: list[WireVector], addresses: list[WireVector]) -> Outputs:
        return {"out": any_of(select(*pair, 0) for pair in zip(active, addresses, strict=True))}


@dataclass(frozen=True)
class ConstantOverlay(Component):
    """The word that was read, or one of the constants, which have the addresses from `first` up.

    One that is None comes from a ROM, at the next of `wires`.
    """

    bits: int
    first: int
    constants: tuple[int | None, ...]

    def inputs(self) -> Widths:
        address, roms = index_bits(self.first + len(self.constants)), self.constants.count(None)
        return {"address": address, "word": self.bits, "wires": [self.bits] * roms}

    def build(
        self, name: str, address: WireVector, word: WireVector, wires: list[WireVector]
    ) -> Outputs:
        waiting = iter(wires)
        for number, constant in enumerate(self.constants, self.first):
            value = next(waiting) if constant is None else Const(constant, self.bits)
            word = select(equals(address, number), value, word)
        return {"out": word}


class Storage(ABC):
    """Adds a storage to the core in two steps, between which come the units."""

    def __init__(
        self,
        core: Composition,
        design: Coprocessor,
        slave: Instance,
        constants: Mapping[Constant, Driver],
    ) -> None:
        self.core, self.design, self.slave, self.constants = core, design, slave, constants
        self.timing = design.machine.timing
        self.m, self.window_bits = design.machine.register_bits, design.machine.value_bits
        self.bus_width = design.address_map.width
        self.windows = [each for each in design.address_map.windows if each.register is not None]

    @abstractmethod
    def add_reads(self, units: Sequence[ControlledUnit], idle: Driver) -> list[list[Driver]]:
        """Returns the operands of each unit."""

    @abstractmethod
    def add_writes(self, units: Sequence[ControlledUnit], results: Sequence[Driver]) -> Driver:
        """Returns the element that the host addresses."""

    def _addressed(
        self, windows: list[AddressWindow], bits: int, options: list[Driver], label: str
    ) -> Driver:
        """The option of the window that the host addresses."""
        lines: list[Driver] = [self.slave[f"at {window.name}"] for window in windows]
        _, index = arbitrate(self.core, "host access", lines, "at_element")
        return multiplex(self.core, "host access", bits, index, options, label)


class RegisterStorage(Storage):
    """Registers, with a multiplexer in front of each operand and of each register."""

    def add_reads(self, units: Sequence[ControlledUnit], idle: Driver) -> list[list[Driver]]:
        self._add_registers()
        # Units that take the same index to the same sources share one multiplexer.
        shared: dict[Hashable, Driver] = {}
        outputs, operands = [register["out"] for register in self.registers.values()], []
        for unit in units:
            line, keys = f"{unit.wiring.name} operands", []
            # A unit that reads in place is chosen for its area, most of which is these.
            in_place = self.design.machine.unit(unit.wiring.pool).reads_in_place
            form = AndOrMultiplexer if in_place else Multiplexer
            for label, operand, access in _operands(unit):
                sources = tuple(
                    [
                        outputs[n] if isinstance(n, int) else self.constants[n]
                        for n in operand.sources
                    ]
                )
                keys.append((access.place, sources))
                if keys[-1] not in shared:
                    shared[keys[-1]] = multiplex(
                        self.core, line, self.m, access.place, sources, label, form
                    )
            operands.append([shared[key] for key in keys])
        return operands

    def add_writes(self, units: Sequence[ControlledUnit], results: Sequence[Driver]) -> Driver:
        core = self.core
        spread = core.add(
            "host access", Spread(self.window_bits, self.bus_width), data=self.slave["data"]
        )
        lines: dict[int, list[Driver]] = {number: [] for number in self.registers}
        # The host comes first, which is the choice when no unit writes.
        values: dict[int, list[Driver]] = {
            number: [spread["out"]] if self.strobes[number] else [] for number in self.registers
        }
        for unit, result in zip(units, results, strict=True):
            targets, (active, place, _) = unit.wiring.targets, unit.write
            labels = [f"{unit.wiring.name}_writes_r{target}" for target in targets]
            decoded = decode(core, "write decoders", active, place, labels)
            for target, line in zip(targets, decoded, strict=True):
                lines[target].append(line)
                values[target].append(result)
        for number, register in self.registers.items():
            first = len(values[number]) - len(lines[number])
            enable, index = arbitrate(
                core, "write decoders", lines[number], f"r{number}_write", first
            )
            value = multiplex(
                core, "write-back", self.m, index, values[number] or [0], f"r{number}_next"
            )
            register.connect(enable=enable, value=value)
        return self._shown_element()

    def _add_registers(self) -> None:
        datapath = self.design.datapath
        self.strobes: dict[int | None, list[Driver]] = defaultdict(list)
        for window in self.windows:
            if window.writable:
                self.strobes[window.register].append(self.slave[f"strobes {window.name}"])
        targets = set().union(*map(datapath.stored_by, datapath.units))
        self.registers = {
            number: self.core.add(
                "registers",
                ElementRegister(
                    self.window_bits,
                    self.bus_width,
                    len(self.strobes[number]),
                    number in targets,
                    self.m - self.window_bits,
                ),
                f"r{number}",
                strobes=self.strobes[number],
            )
            for number in range(datapath.registers)
            if number not in datapath.bypasses.unbuilt
        }

    def _shown_element(self) -> Driver:
        shown = {each: each.register for each in self.windows if each.readable}
        elements: list[Driver] = [self.registers[n]["out"] for n in shown.values() if n is not None]
        return self._addressed(list(shown), self.m, elements, "host_element")


class RamStorage(Storage):
    """A RAM, whose first ports the host borrows while the core is idle.

    The host writes a chunk by patching the element that it reads.
    """

    def add_reads(self, units: Sequence[ControlledUnit], idle: Driver) -> list[list[Driver]]:
        core, readers = self.core, self._readers(units)
        addresses = self._read_addresses(units, readers, idle)
        words = self._add_ram(units, addresses)
        if self.design.datapath.constants:
            for port in readers:
                words[port] = self._with_constants(port, addresses[port], words[port])
        return [
            [
                multiplex(
                    core, "operands", self.m, access.port, [words[n] for n in operand.ports], label
                )
                for label, operand, access in _operands(unit)
            ]
            for unit in units
        ]

    def add_writes(self, units: Sequence[ControlledUnit], results: Sequence[Driver]) -> Driver:
        element = self.ram["0"]
        host_writes, patched = self._add_host_write(element)
        writers = self._writers(units, results)
        writers[0] = [(host_writes, self.host_address, patched), *writers.get(0, ())]

        bits = max(1, index_bits(self.design.datapath.registers))
        enables, addresses, data = [], [], []
        for port, sharers in sorted(writers.items()):
            enable, index, value = self._write_port(port, sharers)
            places = [place for _, place, _ in sharers]
            enables.append(enable)
            label = f"write{port}_address"
            addresses.append(multiplex(self.core, "write addresses", bits, index, places, label))
            data.append(value)
        self.ram.connect(write_enables=enables, write_addresses=addresses, write_data=data)
        return element

    @property
    def address_bits(self) -> int:
        datapath = self.design.datapath
        return max(1, index_bits(datapath.registers + len(datapath.constants)))

    @property
    def has_read_registers(self) -> bool:
        assert self.timing.ram is not None
        return self.timing.ram.access_cycles > 1

    @property
    def has_buses(self) -> bool:
        assert self.timing.ram is not None
        return self.timing.ram.buses

    def _read_addresses(
        self, units: Sequence[ControlledUnit], readers: Readers, idle: Driver
    ) -> dict[int, Driver]:
        self.host_address = self._host_address()
        sharers = {**readers, 0: [(idle, self.host_address), *readers.get(0, ())]}
        return {
            port: self._merge("read addresses", sharers[port], f"read{port}_address")
            for port in sorted(sharers)
        }

    def _with_constants(self, port: int, address: Driver, word: Driver) -> Driver:
        """What a read port delivers: the RAM's word, or the constant that has the address."""
        core, datapath = self.core, self.design.datapath
        constants = list(self.constants.values())
        if not self.has_buses:
            values = tuple(each if isinstance(each, int) else None for each in constants)
            wires: list[Driver] = [each for each in constants if not isinstance(each, int)]
            overlay = ConstantOverlay(self.m, datapath.registers, values)
            chosen = core.add("operands", overlay, address=address, word=word, wires=wires)
            return core.label(chosen["out"], f"read{port}_value")
        grants = ReadGrants(datapath.registers, len(constants), int(self.has_read_registers))
        lines = core.add("read addresses", grants, f"read_address{port}", address=address)
        drivers = [(lines[str(n)], value) for n, value in enumerate((word, *constants))]
        return share_bus(core, "operands", f"read_bus{port}", self.m, drivers)

    def _write_port(self, port: int, sharers: Sequence[Writer]) -> tuple[Driver, Driver, Driver]:
        """Whether one of the writers writes, which, and its data."""
        core = self.core
        lines, _, values = map(list, zip(*sharers, strict=True))
        enable, index = arbitrate(core, "write addresses", lines, f"write{port}_enable")
        if self.has_buses:
            drivers = list(zip(lines, values, strict=True))
            return enable, index, share_bus(core, "write-back", f"write_bus{port}", self.m, drivers)
        return (
            enable,
            index,
            multiplex(core, "write-back", self.m, index, values, f"write{port}_data"),
        )

    def _host_address(self) -> Driver:
        address = self.design.datapath.address
        places: list[Driver] = [address(window.register or 0) for window in self.windows]
        bits = max(1, index_bits(self.design.datapath.registers))
        return self._addressed(self.windows, bits, places, "host_address")

    def _readers(self, units: Sequence[ControlledUnit]) -> Readers:
        readers: dict[int, list[tuple[Driver, Driver]]] = defaultdict(list)
        for unit in units:
            for label, operand, (active, place, index) in _operands(unit):
                labels = [f"{label}_on_port{port}" for port in operand.ports]
                lines = decode(self.core, "read addresses", active, index, labels)
                for port, line in zip(operand.ports, lines, strict=True):
                    readers[port].append((line, place or 0))
        return dict(sorted(readers.items()))

    def _writers(
        self, units: Sequence[ControlledUnit], results: Sequence[Driver]
    ) -> dict[int, list[Writer]]:
        writers: dict[int, list[Writer]] = defaultdict(list)
        for unit, result in zip(units, results, strict=True):
            ports, (active, place, index) = unit.wiring.write_ports, unit.write
            labels = [f"{unit.wiring.name}_writes_port{port}" for port in ports]
            lines = decode(self.core, "write addresses", active, index, labels)
            for port, line in zip(ports, lines, strict=True):
                writers[port].append((line, place or 0, result))
        return dict(writers)

    def _merge(self, line: str, sharers: Sequence[tuple[Driver, Driver]], label: str) -> Driver:
        active, addresses = map(list, zip(*sharers, strict=True))
        merge = AddressMerge(self.address_bits, len(sharers))
        merged = self.core.add(line, merge, active=active, addresses=addresses)
        return self.core.label(merged["out"], label)

    def _add_ram(
        self, units: Sequence[ControlledUnit], addresses: Mapping[int, Driver]
    ) -> dict[int, Driver]:
        """Returns the word of each read port."""
        writes = len({0, *(port for unit in units for port in unit.wiring.write_ports)})
        registers = tuple(f"read_data{port}" for port in addresses if self.has_read_registers)
        ram = RamArray(self.design.datapath.registers, self.m, len(addresses), writes, registers)
        self.ram = self.core.add("RAM", ram, ELEMENTS, read_addresses=list(addresses.values()))
        ports = enumerate(addresses)
        return {port: self.core.label(self.ram[str(n)], f"read_data{port}") for n, port in ports}

    def _add_host_write(self, element: Driver) -> tuple[Driver, Driver]:
        """Whether the host writes, and the element with its chunk."""
        core, slave = self.core, self.slave
        strobes: list[Driver] = [slave[f"writes {w.name}"] for w in self.windows if w.writable]
        writes, _ = arbitrate(core, "host access", strobes, "host_writes_element")
        patch = Patch(self.window_bits, self.bus_width)
        patched = core.add(
            "host access", patch, old=element, lines=slave["chunk lines"], data=slave["pin data"]
        )
        return writes, core.label(patched["out"], "patched_element")


def _operands(unit: ControlledUnit) -> Iterator[tuple[str, OperandWiring, Access]]:
    """The label, the wiring and the read of each of a unit's operands."""
    labels = (f"{unit.wiring.name}_operand_{letter}" for letter in OPERAND_LETTERS)
    return zip(labels, unit.wiring.operands, unit.reads, strict=False)
