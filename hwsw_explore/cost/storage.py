"""The price of the storage and of the multiplexers between it and the units."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.datapath import OperandWiring
from hwsw_explore.cost.memory import price_ram
from hwsw_explore.cost.player import Player
from hwsw_explore.cost.record import BUS, CONTROL, MULTIPLEXERS, STORAGE, Item, TimingPath
from hwsw_explore.cost.shapes import Logic, Shapes, index_bits
from hwsw_explore.cost.target import Fabric
from hwsw_explore.ir.graph import Literal


@dataclass
class StoragePrice:
    """By unit: when its operands arrive, and how long its result then takes to be stored."""

    items: list[Item] = field(default_factory=list)
    paths: list[TimingPath] = field(default_factory=list)
    operands: dict[str, TimingPath] = field(default_factory=dict)
    write_ns: dict[str, float] = field(default_factory=dict)


def price_storage(
    design: Coprocessor, players: Mapping[str, Player], shapes: Shapes
) -> StoragePrice:
    price, pricer = StoragePrice(), _price_ram if design.machine.timing.ram else _price_registers
    pricer(design, players, shapes, price)
    return price


def _price_registers(
    design: Coprocessor, players: Mapping[str, Player], shapes: Shapes, price: StoragePrice
) -> None:
    m, datapath, factors = design.machine.field.m, design.datapath, shapes.target.factors
    windows = [window for window in design.address_map.windows if window.register is not None]
    writers = Counter(target for unit in datapath.units for target in unit.targets)
    writers.update(
        {window.register for window in windows if window.register is not None and window.writable}
    )

    built = set()
    decoders = 0.0
    for unit in datapath.units:
        player, size, arrivals = players[unit.name], 0.0, []
        for position, (operand, steering) in enumerate(
            zip(unit.operands, player.reads, strict=True)
        ):
            multiplexer = _operand_multiplexer(operand, m, shapes)
            identity = (unit.slot if steering.direct else unit.name, position, operand)
            size += multiplexer.size * (identity not in built)
            built.add(identity)
            choices = len(operand.sources)
            select_ns = (
                steering.index_ns + shapes.fanout_ns(m * choices / 2) if choices > 1 else 0.0
            )
            name = f"registers > {choices}:1 multiplexer" if choices > 1 else "registers"
            arrivals.append(TimingPath(select_ns + multiplexer.ns, name))
        price.items.append(Item(f"{unit.name} operands", MULTIPLEXERS, size * factors.multiplexers))
        price.operands[unit.name] = max(arrivals)

        choice = shapes.multiplexer(max(writers[target] for target in unit.targets))
        storing_ns = choice.ns + shapes.enable.ns
        price.write_ns[unit.name] = shapes.fanout_ns(len(unit.targets)) + storing_ns
        decoder = shapes.gate(index_bits(len(unit.targets)) + 1)
        decoders += len(unit.targets) * min(decoder.size, shapes.gate(3).size)
        decoded_ns = max(player.write.active_ns, player.write.index_ns) + decoder.ns
        enable_ns = decoded_ns + shapes.gate(4).ns + shapes.fanout_ns(m * len(unit.targets))
        price.paths.append(TimingPath(enable_ns + storing_ns, f"{unit.name} control > write-back"))

    stored = m * len(writers)
    choices_size = m * sum(shapes.multiplexer(count).size for count in writers.values())
    decoders += sum(_encoder_size(count, shapes) for count in writers.values())
    readable = sum(window.readable for window in windows)
    price.items += [
        Item("registers", STORAGE, stored * shapes.enable.size, stored, stored_bits=stored),
        Item("write-back", MULTIPLEXERS, choices_size * factors.multiplexers),
        Item("write decoders", CONTROL, decoders * factors.control),
        Item("host access", BUS, m * shapes.multiplexer(readable).size * factors.multiplexers),
    ]


def _price_ram(
    design: Coprocessor, players: Mapping[str, Player], shapes: Shapes, price: StoragePrice
) -> None:
    m, datapath, factors = design.machine.field.m, design.datapath, shapes.target.factors
    ram, technology = design.machine.timing.ram, shapes.target.technology
    assert ram is not None
    readers = Counter(
        port for unit in datapath.units for each in unit.operands for port in each.ports
    )
    writers = Counter(port for unit in datapath.units for port in unit.write_ports)
    constant = shapes.gate(1 + len(datapath.constants))
    operands_size = m * len(readers) * constant.size
    # The host borrows the first port of each kind.
    readers[0] += 1
    writers[0] += 1
    bits, registered = index_bits(datapath.registers), ram.access_cycles > 1
    memory = price_ram(shapes, bits, m, len(readers), len(writers), registered)

    steerings = [steering for player in players.values() for steering in player.reads]
    address_ns = max(max(each.active_ns, each.index_ns) for each in steerings)
    address_ns += shapes.fanout_ns(bits) + shapes.gate(2 * max(readers.values())).ns
    data = TimingPath(address_ns + memory.read_ns, "RAM address > RAM")
    if registered:
        price.paths.append(data)
        data = TimingPath(0.0, "RAM")
        if isinstance(technology, Fabric) and memory.block_rams:
            data = TimingPath(technology.block_ram.read_ns, "block RAM")
    stored_ns = data.ns
    if datapath.constants:
        chosen_ns = address_ns + shapes.gate(bits + 1).ns + shapes.fanout_ns(m)
        data = max(data, TimingPath(chosen_ns, "RAM address > constants"))

    write_choice = shapes.multiplexer(max(writers.values()))
    storing_ns = write_choice.ns
    if memory.stored_bits:
        storing_ns += (
            shapes.fanout_ns(1 << bits) + shapes.multiplexer(len(writers)).ns + shapes.enable.ns
        )
    for unit in datapath.units:
        ports = [shapes.multiplexer(len(operand.ports)) for operand in unit.operands]
        operands_size += m * sum(port.size for port in ports)
        ns = (
            data.ns
            + constant.ns
            + shapes.fanout_ns(max(readers.values()))
            + max(p.ns for p in ports)
        )
        price.operands[unit.name] = TimingPath(ns, data.name)
        price.write_ns[unit.name] = storing_ns
        write = players[unit.name].write
        selected_ns = max(write.active_ns, write.index_ns) + shapes.gate(max(writers.values())).ns
        ns = selected_ns + shapes.fanout_ns(m) + max(storing_ns, write_choice.ns + memory.write_ns)
        price.paths.append(TimingPath(ns, f"{unit.name} control > write-back"))
    patch = shapes.multiplexer(2)
    price.paths.append(
        TimingPath(stored_ns + patch.ns + storing_ns, "RAM > host access > write-back")
    )

    choices = sum(shapes.multiplexer(count).size for count in writers.values())
    addresses = bits * (choices + sum(shapes.gate(2 * count).size for count in readers.values()))
    addresses += sum(_encoder_size(count, shapes) for count in writers.values())
    patched = m if m > design.address_map.width else 0
    price.items += [
        memory.item("RAM", STORAGE),
        Item("operands", MULTIPLEXERS, operands_size * factors.multiplexers),
        Item("write-back", MULTIPLEXERS, m * choices * factors.multiplexers),
        Item("RAM addresses", CONTROL, addresses * factors.control),
        Item("host access", BUS, patched * patch.size * factors.multiplexers),
    ]


def _operand_multiplexer(operand: OperandWiring, m: int, shapes: Shapes) -> Logic:
    constants = [source.value for source in operand.sources if isinstance(source, Literal)]
    wires = len(operand.sources) - len(constants)
    columns = [(shapes.multiplexer(wires, bits), count) for bits, count in _columns(constants, m)]
    return Logic(sum(each.size * n for each, n in columns), max(each.ns for each, _ in columns))


def _columns(constants: Sequence[int], m: int) -> list[tuple[tuple[int, ...], int]]:
    """Each combination of the constants' bits, and in how many of the m places it occurs."""
    places: dict[tuple[int, ...], int] = {(): (1 << m) - 1}
    for value in constants:
        places = {
            (*bits, bit): chosen
            for bits, mask in places.items()
            for bit, chosen in enumerate((mask & ~value, mask & value))
            if chosen
        }
    return [(bits, mask.bit_count()) for bits, mask in places.items()]


def _encoder_size(writers: int, shapes: Shapes) -> float:
    """From one line for each writer to an enable and a multiplexer's index."""
    return shapes.gate(writers).size + index_bits(writers) * shapes.gate(writers // 2).size
