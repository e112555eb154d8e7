"""The price of storage in a RAM, with the multiplexers between its ports and the units."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.cost.controller import SelectTiming
from hwsw_explore.cost.memory import MemoryPrice, price_ram
from hwsw_explore.cost.record import BUS, CONTROL, MULTIPLEXERS, STORAGE, Item, TimingPath
from hwsw_explore.cost.shapes import Shapes, index_bits
from hwsw_explore.cost.storage import PricedUnit, StoragePrice, encoder_size
from hwsw_explore.cost.target import Fabric

_HOST = SelectTiming(0.0, 0.0, direct=False)


def price_ram_storage(
    design: Coprocessor, units: Sequence[PricedUnit], shapes: Shapes
) -> StoragePrice:
    return _RamPricer(design, units, shapes).price


class _RamPricer:
    """The host borrows the first port of each kind."""

    def __init__(self, design: Coprocessor, units: Sequence[PricedUnit], shapes: Shapes) -> None:
        self.design, self.units, self.shapes = design, units, shapes
        self.m, self.depth = design.machine.field.m, design.datapath.registers
        self.bits = index_bits(self.depth)
        self.readers: dict[int, list[SelectTiming]] = defaultdict(list, {0: [_HOST]})
        for wiring, _, controller in units:
            for operand, steering in zip(wiring.operands, controller.reads, strict=True):
                for port in operand.ports:
                    self.readers[port].append(steering)
        self.writers = Counter([0, *(port for unit in units for port in unit.wiring.write_ports)])

        ram = design.machine.timing.ram
        self.registered = ram is not None and ram.access_cycles > 1
        ports = len(self.readers), len(self.writers)
        self.memory: MemoryPrice = price_ram(shapes, self.depth, self.m, *ports, self.registered)
        self.price = StoragePrice([self.memory.item("RAM", STORAGE)])
        self._price_reads()
        self._price_writes()

    def _address_ns(self, port: int) -> float:
        shapes, readers = self.shapes, self.readers[port]
        ns = max(
            max(each.active_ns + shapes.fanout_ns(self.bits), each.index_ns) for each in readers
        )
        return ns + shapes.gate(2 * len(readers)).ns

    def _stored(self, port: int) -> TimingPath:
        """When the addressed element leaves the RAM, or the register behind it."""
        technology = self.shapes.target.technology
        if isinstance(technology, Fabric) and self.memory.block_rams:
            return TimingPath(technology.block_ram.read_ns, "block RAM")
        return TimingPath(0.0, "RAM") if self.registered else self._read(port)

    def _read(self, port: int) -> TimingPath:
        return TimingPath(self._address_ns(port) + self.memory.read_ns, "RAM address > RAM")

    def _data(self, port: int) -> TimingPath:
        """When the port's readers have the element, or the constant that has its address."""
        shapes, data, constants = self.shapes, self._stored(port), self.design.datapath.constants
        if constants:
            decoded_ns = shapes.fanout_ns(2 * len(constants)) + shapes.gate(self.bits + 1).ns
            ns = self._address_ns(port) + decoded_ns + shapes.fanout_ns(self.m)
            data = max(data, TimingPath(ns, "RAM address > constants"))
        ns = shapes.gate(1 + len(constants)).ns + shapes.fanout_ns(len(self.readers[port]))
        return TimingPath(data.ns + ns, data.name)

    def _price_reads(self) -> None:
        shapes, price, factors = self.shapes, self.price, self.shapes.target.factors
        data = {port: self._data(port) for port in self.readers}
        price.paths += [self._read(port) for port in self.readers]
        size = len(data) * shapes.gate(1 + len(self.design.datapath.constants)).size
        for unit in self.units:
            price.operands[unit.wiring.name] = []
            for position, operand in enumerate(unit.wiring.operands):
                multiplexer = shapes.multiplexer(len(operand.ports))
                size += multiplexer.size - unit.saving(position, multiplexer)
                ns, name = max(data[port] for port in operand.ports)
                price.operands[unit.wiring.name].append(TimingPath(ns + multiplexer.ns, name))
        addresses = sum(shapes.gate(2 * len(each)).size for each in self.readers.values())
        price.items += [
            Item("operands", MULTIPLEXERS, self.m * size * factors.ports),
            Item("read addresses", CONTROL, self.bits * addresses * factors.control),
        ]

    def _price_writes(self) -> None:
        shapes, price, factors = self.shapes, self.price, self.shapes.target.factors
        most_writers = max(self.writers.values())
        choice = shapes.multiplexer(most_writers)
        storing_ns = choice.ns
        if self.memory.stored_bits:
            storing_ns += shapes.fanout_ns(self.depth) + shapes.enable.ns
            storing_ns += shapes.multiplexer(len(self.writers)).ns
        for wiring, _, controller in self.units:
            price.write_ns[wiring.name] = storing_ns
            ns = (
                max(controller.write.active_ns, controller.write.index_ns)
                + shapes.gate(most_writers).ns
            )
            ns += shapes.fanout_ns(self.m) + max(storing_ns, choice.ns + self.memory.write_ns)
            price.paths.append(TimingPath(ns, f"{wiring.name} control > write-back"))

        # The host writes a chunk by patching the element that it reads.
        patch = shapes.multiplexer(2 if self.m > self.design.address_map.width else 1)
        ns, name = self._stored(0)
        price.paths.append(
            TimingPath(ns + patch.ns + storing_ns, f"{name} > host access > write-back")
        )

        choices = sum(shapes.multiplexer(count).size for count in self.writers.values())
        encoders = sum(encoder_size(count, shapes) for count in self.writers.values())
        price.items += [
            Item("write-back", MULTIPLEXERS, self.m * choices * factors.ports),
            Item("write addresses", CONTROL, (self.bits * choices + encoders) * factors.control),
            Item("host access", BUS, self.m * patch.size * factors.ports),
        ]
