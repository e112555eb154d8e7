"""The price of storage in flip-flops, with the multiplexers between them and the units."""

from collections import Counter
from collections.abc import Hashable, Sequence

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.cost.record import BUS, CONTROL, MULTIPLEXERS, STORAGE, Item, TimingPath
from hwsw_explore.cost.shapes import Shapes, index_bits
from hwsw_explore.cost.storage import PricedUnit, StoragePrice, encoder_size
from hwsw_explore.ir.graph import Literal


def price_registers(
    design: Coprocessor, units: Sequence[PricedUnit], shapes: Shapes
) -> StoragePrice:
    price = StoragePrice()
    _price_reads(price, design.machine.field.m, units, shapes)
    _price_writes(price, design, units, shapes)
    return price


def _price_reads(price: StoragePrice, m: int, units: Sequence[PricedUnit], shapes: Shapes) -> None:
    # Units that take the same field of the word to the same sources share one multiplexer.
    sharing: Counter[Hashable] = Counter(
        _identity(unit, position) for unit in units for position in range(len(unit.wiring.operands))
    )
    for unit in units:
        name, size = unit.wiring.name, 0.0
        price.operands[name] = []
        for position, operand in enumerate(unit.wiring.operands):
            users, choices = sharing[_identity(unit, position)], len(operand.sources)
            constants = [each.value for each in operand.sources if isinstance(each, Literal)]
            ns = 0.0
            for bits, count in _columns(constants, m):
                multiplexer = shapes.multiplexer(choices - len(constants), bits)
                saving = unit.saving(position, multiplexer) if users == 1 else 0.0
                size += count * (multiplexer.size - saving) / users
                ns = max(ns, multiplexer.ns)
            arrival = TimingPath(0.0, "registers")
            if choices > 1:
                ns += unit.controller.reads[position].index_ns + shapes.fanout_ns(m * choices / 2)
                arrival = TimingPath(ns, f"registers > {choices}:1 multiplexer")
            price.operands[name].append(arrival)
        size *= shapes.target.factors.multiplexers
        price.items.append(Item(f"{name} operands", MULTIPLEXERS, size))


def _identity(unit: PricedUnit, position: int) -> Hashable:
    wiring = unit.wiring
    owner = wiring.slot if unit.controller.reads[position].direct else wiring.name
    return owner, position, wiring.operands[position]


def _price_writes(
    price: StoragePrice, design: Coprocessor, units: Sequence[PricedUnit], shapes: Shapes
) -> None:
    m, factors = design.machine.field.m, shapes.target.factors
    windows = [each for each in design.address_map.windows if each.register is not None]
    writers: Counter[int | None] = Counter(
        target for unit in units for target in unit.wiring.targets
    )
    writers.update({each.register for each in windows if each.writable})

    decoders = sum(encoder_size(count, shapes) for count in writers.values())
    for wiring, _, controller in units:
        targets = len(wiring.targets)
        most_writers = max(writers[target] for target in wiring.targets)
        storing_ns = shapes.multiplexer(most_writers).ns + shapes.enable.ns
        price.write_ns[wiring.name] = shapes.fanout_ns(targets) + storing_ns
        decoder = shapes.gate(index_bits(targets) + 1)
        decoders += targets * min(decoder.size, shapes.gate(3).size)
        ns = max(controller.write.active_ns, controller.write.index_ns) + decoder.ns
        ns += shapes.gate(most_writers).ns + shapes.fanout_ns(m * targets) + storing_ns
        price.paths.append(TimingPath(ns, f"{wiring.name} control > write-back"))

    stored = m * len(writers)
    write_back = m * sum(shapes.multiplexer(count).size for count in writers.values())
    to_host = m * shapes.multiplexer(sum(each.readable for each in windows)).size
    price.items += [
        Item("registers", STORAGE, stored * shapes.enable.size, stored, stored_bits=stored),
        Item("write-back", MULTIPLEXERS, write_back * factors.multiplexers),
        Item("write decoders", CONTROL, decoders * factors.control),
        Item("host access", BUS, to_host * factors.multiplexers),
    ]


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
