"""Where field elements are kept: flip-flops behind multiplexers, or a RAM behind ports."""

from abc import ABC, abstractmethod
from collections import defaultdict

from pyrtl import Const, MemBlock, Register, WireVector, as_wires, select

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.datapath import OperandWiring, UnitWiring
from hwsw_explore.netlist.ram import SizedRam
from hwsw_explore.rtl.controller import Access
from hwsw_explore.rtl.host_access import HostAccess
from hwsw_explore.rtl.logic import any_of, choose, choose_active, component, encode, equals
from hwsw_explore.rtl.ram import ELEMENTS
from hwsw_explore.units.wires import resize


class Storage(ABC):
    """Units connect one by one; `finish` then adds the host and builds the write side."""

    def __init__(self, design: Coprocessor) -> None:
        self.design = design
        self.m = design.machine.field.m
        self.windows = [each for each in design.address_map.windows if each.register is not None]

    @abstractmethod
    def read(self, wiring: OperandWiring, access: Access) -> WireVector: ...

    @abstractmethod
    def write(self, wiring: UnitWiring, access: Access, value: WireVector) -> None: ...

    @abstractmethod
    def finish(self, host: HostAccess, busy: WireVector) -> WireVector:
        """Returns the element that the host addresses."""


class RegisterStorage(Storage):
    def __init__(self, design: Coprocessor) -> None:
        super().__init__(design)
        self.registers = [Register(self.m, f"r{n}") for n in range(design.datapath.registers)]
        self.writers: dict[int, list[tuple[WireVector, WireVector]]] = defaultdict(list)

    def read(self, wiring: OperandWiring, access: Access) -> WireVector:
        sources = [
            self.registers[source] if isinstance(source, int) else Const(source.value, self.m)
            for source in wiring.sources
        ]
        return choose(access.place, sources)

    def write(self, wiring: UnitWiring, access: Access, value: WireVector) -> None:
        for index, register in enumerate(wiring.targets):
            self.writers[register].append((access.active & equals(access.place, index), value))

    def finish(self, host: HostAccess, busy: WireVector) -> WireVector:
        with component("host access"):
            from_host = (Const(0, 1), host.spread(self.m))
        for number, register in enumerate(self.registers):
            writers = self.writers[number]
            with component("write decoders"):
                enable = any_of(active for active, _ in writers)
            names = [
                each.name for each in self.windows if each.writable and each.register == number
            ]
            # The host comes first, which is the choice when no unit writes.
            writers = [from_host, *writers] if names else writers
            with component("write decoders"):
                index = encode([active for active, _ in writers]) if writers else None
            with component("write-back"):
                value = choose(index, [value for _, value in writers]) if writers else 0
            with component("registers"):
                register.next <<= (
                    host.update(names, register, enable, value)
                    if names
                    else select(enable, value, register)
                )
        with component("host access"):
            return choose_active(
                [
                    (host.addresses(window.name), self.registers[window.register])
                    for window in self.windows
                    if window.readable and window.register is not None
                ]
            )


class RamStorage(Storage):
    """The host borrows the first ports while the core is idle. It writes by patching."""

    def __init__(self, design: Coprocessor) -> None:
        super().__init__(design)
        self.data: dict[int, WireVector] = defaultdict(lambda: WireVector(self.m))
        self.readers: dict[int, list[tuple[WireVector, WireVector]]] = defaultdict(list)
        self.writers: dict[int, list[tuple[WireVector, WireVector, WireVector]]] = defaultdict(list)

    def read(self, wiring: OperandWiring, access: Access) -> WireVector:
        for index, port in enumerate(wiring.ports):
            with component("read addresses"):
                self.readers[port].append(
                    (access.active & equals(access.port, index), access.place)
                )
        return choose(access.port, [self.data[port] for port in wiring.ports])

    def write(self, wiring: UnitWiring, access: Access, value: WireVector) -> None:
        for index, port in enumerate(wiring.write_ports):
            active = access.active & equals(access.port, index)
            self.writers[port].append((active, access.place, value))

    def finish(self, host: HostAccess, busy: WireVector) -> WireVector:
        datapath, ram = self.design.datapath, self.design.machine.timing.ram
        assert ram is not None
        memory = SizedRam(self.m, datapath.registers, ELEMENTS)
        bits = memory.addrwidth
        with component("host access"):
            element = choose_active(
                [
                    (host.addresses(window.name), Const(window.register, bits))
                    for window in self.windows
                ]
            )

        stored = {}
        for port in sorted({0, *self.readers}):
            # Gated, so that an idle unit's address, unknown after power-up, has no effect.
            with component("read addresses"):
                readers = [(~busy, element)] * (port == 0) + self.readers[port]
                address = any_of(select(active, place, 0) for active, place in readers)
            with component("RAM"):
                stored[port] = as_wires(memory[resize(address, bits)])
                if ram.access_cycles > 1:
                    register = Register(self.m, f"read_data{port}")
                    register.next <<= stored[port]
                    stored[port] = register
            if self.readers[port]:
                with component("operands"):
                    value = stored[port]
                    for number, constant in enumerate(datapath.constants, datapath.registers):
                        value = select(
                            equals(address, number), Const(constant.value, self.m), value
                        )
                    self.data[port] <<= value

        with component("host access"):
            host_writes = any_of(host.writes(each.name) for each in self.windows if each.writable)
            self.writers[0].insert(0, (host_writes, element, host.patch(stored[0])))
        for _, writers in sorted(self.writers.items()):
            with component("write addresses"):
                index, enable = (
                    encode([each[0] for each in writers]),
                    any_of(each[0] for each in writers),
                )
                address = choose(index, [place for _, place, _ in writers])
            with component("write-back"):
                value = choose(index, [value for _, _, value in writers])
            with component("RAM"):
                memory[address] <<= MemBlock.EnabledWrite(value, enable)
        return stored[0]
