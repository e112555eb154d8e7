"""The estimated area and clock of a coprocessor, or of one unit alone."""

from collections.abc import Iterator

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.cost.control import price_bus, price_control, price_guards
from hwsw_explore.cost.controller import price_controller
from hwsw_explore.cost.record import ESTIMATED, UNITS, Cost, Item, TimingPath, add_up
from hwsw_explore.cost.shapes import shapes_for
from hwsw_explore.cost.storage import PricedUnit, StoragePrice
from hwsw_explore.cost.storage_ram import price_ram_storage
from hwsw_explore.cost.storage_registers import price_registers
from hwsw_explore.cost.target import Target
from hwsw_explore.cost.unit import UnitPrice, price_unit
from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Latching, Unit


def estimate(design: Coprocessor, target: Target) -> Cost:
    return add_up(*itemize(design, target), target, ESTIMATED)


def itemize(design: Coprocessor, target: Target) -> tuple[list[Item], TimingPath]:
    """The components before rounding, and the critical path."""
    shapes, machine = shapes_for(target), design.machine
    units = [
        PricedUnit(
            wiring,
            price_unit(
                machine.unit(wiring.pool), machine.latching(wiring.pool), wiring.kinds, target
            ),
            price_controller(design, wiring, shapes),
        )
        for wiring in design.datapath.units
    ]
    storage = (price_ram_storage if machine.timing.ram else price_registers)(design, units, shapes)
    items = [_unit_item(unit.wiring.name, unit.price, target) for unit in units]
    items += [*storage.items, *(unit.controller.item for unit in units)]
    paths = list(storage.paths)
    for unit in units:
        paths += _paths_through(unit, storage)
        if unit.wiring.guarded:
            ns, name = storage.operands[unit.wiring.name][0]
            ns += shapes.gate(machine.field.m).ns + shapes.gate(4).ns
            paths.append(TimingPath(ns, f"{name} > zero test"))
    for each in price_control(design, shapes):
        if isinstance(each, Item):
            items.append(each)
        else:
            paths.append(each)
    items += [price_guards(design, shapes), price_bus(design, shapes)]
    ns, name = max(paths)
    return items, TimingPath(target.delays.register + ns, name)


def estimate_unit(unit: Unit, latching: Latching, kinds: tuple[Kind, ...], target: Target) -> Cost:
    """A unit with nothing around it. Its clock assumes registers just outside its ports."""
    price = price_unit(unit, latching, kinds, target)
    ns = target.delays.register + max(*price.from_operands, *price.from_controls, *price.from_state)
    item = _unit_item("unit", price, target)
    return add_up([item], TimingPath(ns, "unit"), target, ESTIMATED)


def _unit_item(name: str, price: UnitPrice, target: Target) -> Item:
    return Item(name, UNITS, price.logic * target.factors.units, price.flip_flops)


def _paths_through(unit: PricedUnit, storage: StoragePrice) -> Iterator[TimingPath]:
    """From operands, controls and the unit's own state, to that state and to the storage."""
    name, price = unit.wiring.name, unit.price
    operands = max(storage.operands[name])
    for start_ns, route, reach in (
        (operands.ns, f"{operands.name} > {name}", price.from_operands),
        (unit.controller.controls_ns, f"{name} control > {name}", price.from_controls),
        (0.0, name, price.from_state),
    ):
        yield TimingPath(start_ns + reach.state, route)
        yield TimingPath(start_ns + reach.result + storage.write_ns[name], f"{route} > write-back")
