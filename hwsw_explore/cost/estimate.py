"""The estimated area and clock of a coprocessor, or of one unit alone."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import product
from operator import add
from typing import Any

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.cost.memory import price_dual_port_ram, price_ram, price_rom
from hwsw_explore.cost.price import Macros, Price, price_netlist, with_wire_growth
from hwsw_explore.cost.record import ESTIMATED, Cost, Item, TimingPath, add_up
from hwsw_explore.cost.shapes import (
    price_and_or,
    price_bus,
    price_multiplexer,
    price_one_hot,
    price_split,
)
from hwsw_explore.cost.target import Target
from hwsw_explore.cost.timing import count_readers, longest_path
from hwsw_explore.ir.graph import Kind
from hwsw_explore.rtl.component import Component, Composition, Driver, Instance
from hwsw_explore.rtl.dual_port_ram import DualPortRam
from hwsw_explore.rtl.functional_unit import FunctionalUnit
from hwsw_explore.rtl.groups import BUS, CONTROL, GROUPS, MULTIPLEXERS, STORAGE, UNITS, group_of
from hwsw_explore.rtl.one_hot import OneHotMultiplexer
from hwsw_explore.rtl.primitives import AndOrMultiplexer, Multiplexer, Split
from hwsw_explore.rtl.ram import RamArray
from hwsw_explore.rtl.rom import Rom, RomBank
from hwsw_explore.rtl.shared_bus import SharedBus
from hwsw_explore.rtl.top import compose
from hwsw_explore.units.base import Latching, Unit

#: The components that are priced by shape. Any other, even a subclass, is priced by its netlist.
SHAPES: Mapping[type[Component], Callable[[Any, Target], Price]] = {
    Multiplexer: price_multiplexer,
    AndOrMultiplexer: price_and_or,
    OneHotMultiplexer: price_one_hot,
    SharedBus: price_bus,
    Split: price_split,
    DualPortRam: price_dual_port_ram,
    RamArray: price_ram,
    Rom: price_rom,
    RomBank: price_rom,
}


def estimate(design: Coprocessor, target: Target) -> Cost:
    """A coprocessor's area and clock, from the components that it is composed of."""
    return add_up(*itemize(design, target), target, ESTIMATED)


def itemize(design: Coprocessor, target: Target) -> tuple[list[Item], TimingPath]:
    """The lines of the breakdown before rounding, and the critical path."""
    return itemize_core(compose(design), target, ported=design.machine.timing.ram is not None)


def itemize_core(
    core: Composition, target: Target, ported: bool = False
) -> tuple[list[Item], TimingPath]:
    """The same for any composition. `ported` says that its multiplexers serve a RAM's ports."""
    instances, price_of = core.instances, price_list(target)
    prices = [price_of(instance.component) for instance in instances]
    readers = count_readers(instances)
    merged = _merged_tables(instances, prices, readers, across_lines=not target.kept_lut_inputs)
    items = _add_lines(instances, prices, merged, target, ported)
    return items, longest_path(instances, prices, readers, target)


def estimate_unit(unit: Unit, latching: Latching, kinds: tuple[Kind, ...], target: Target) -> Cost:
    """A unit with nothing around it. Its clock assumes registers just outside its ports."""
    price = price_list(target)(FunctionalUnit(unit, latching, kinds))
    ends = [price.state, *price.outputs]
    ns = max(ns for end in ends for ns in (end.from_state, *dict(end.arcs).values()))
    logic = price.logic * target.factors.units
    item = Item("unit", UNITS, logic, price.flip_flops, dsps=price.dsps)
    return add_up([item], TimingPath(target.delays.register + ns, "unit"), target, ESTIMATED)


@lru_cache(maxsize=16)
def price_list(target: Target) -> Callable[[Component], Price]:
    """The function that gives a component's price on a target, and remembers it."""

    @lru_cache(maxsize=8192)
    def price(component: Component) -> Price:
        pricing = SHAPES.get(type(component), price_netlist)
        return with_wire_growth(pricing(component, target), target)

    return price


def _merged_tables(
    instances: Sequence[Instance],
    prices: Sequence[Price],
    readers: Counter[Driver | None],
    across_lines: bool,
) -> dict[int, float]:
    """By multiplexer, the last look-up tables that fit into the first ones of its only reader."""
    merged = {}
    for instance, price in zip(instances, prices, strict=True):
        for port, rooms in price.room.items():
            connection = instance.connections[port]
            drivers = connection if isinstance(connection, list) else [connection]
            for driver, room in zip(drivers, rooms, strict=True):
                if not isinstance(driver, tuple) or readers[driver] > 1:
                    continue
                if not across_lines and instances[driver[0]].line != instance.line:
                    continue
                if tables := prices[driver[0]].last_tables:
                    pairs = product(tables, room)
                    fitting = sum(n * k for (used, n), (spare, k) in pairs if 1 < used <= spare + 1)
                    merged[driver[0]] = fitting / sum(count for _, count in tables)
    return merged


def _add_lines(
    instances: Sequence[Instance],
    prices: Sequence[Price],
    merged: Mapping[int, float],
    target: Target,
    ported: bool,
) -> list[Item]:
    """The sum of each line's instances, with the logic scaled by its group's factor."""
    logic = dict.fromkeys([instance.line for instance in instances], 0.0)
    flip_flops, memories = logic.copy(), dict[str, tuple[float, Macros]]()
    dsps = Counter[str]()
    for instance, price in zip(instances, prices, strict=True):
        dsps[instance.line] += price.dsps
        flip_flops[instance.line] += price.flip_flops * instance.share
        if price.macros:
            size, macros = memories.get(instance.line, (0.0, Macros()))
            memories[instance.line] = size + price.logic, Macros(*map(add, macros, price.macros))
        else:
            logic[instance.line] += price.logic * instance.share
    for number, tables in merged.items():
        logic[instances[number].line] -= tables

    factors = target.factors
    choosing = factors.ports if ported else factors.multiplexers
    scales = {UNITS: factors.units, MULTIPLEXERS: choosing, BUS: choosing, CONTROL: factors.control}
    items = []
    for line, size in logic.items():
        group, stored = group_of(line), round(flip_flops[line])
        size *= factors.control if line == "bus slave" else scales.get(group, 1.0)
        if line in memories:
            items.append(Item(line, group, size + memories[line][0], stored, *memories[line][1]))
        else:
            stored_bits = stored * (group == STORAGE)
            items.append(Item(line, group, size, stored, stored_bits=stored_bits, dsps=dsps[line]))
    return sorted(items, key=lambda item: GROUPS.index(item.group))
