"""The estimated area and clock of a coprocessor, or of one unit alone."""

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.datapath import UnitWiring
from hwsw_explore.cost.control import price_bus, price_control, price_guards
from hwsw_explore.cost.player import price_player
from hwsw_explore.cost.record import ESTIMATED, UNITS, Cost, Item, TimingPath, add_up
from hwsw_explore.cost.shapes import Shapes, shapes_for
from hwsw_explore.cost.storage import StoragePrice, price_storage
from hwsw_explore.cost.target import Target
from hwsw_explore.cost.unit import UnitPrice, price_unit
from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Latching, Unit

__all__ = ["Cost", "estimate", "estimate_unit", "itemize"]


def estimate(design: Coprocessor, target: Target) -> Cost:
    return add_up(*itemize(design, target), target, ESTIMATED)


def itemize(design: Coprocessor, target: Target) -> tuple[list[Item], TimingPath]:
    """The components before rounding, and the critical path."""
    shapes, machine, units = shapes_for(target), design.machine, design.datapath.units
    players = {unit.name: price_player(design, unit, shapes) for unit in units}
    storage = price_storage(design, players, shapes)
    items, paths = [], list(storage.paths)
    for unit in units:
        price = price_unit(machine.unit(unit.pool), machine.latching(unit.pool), unit.kinds, target)
        items.append(Item(unit.name, UNITS, price.logic * target.factors.units, price.flip_flops))
        paths += _paths_through(unit, price, players[unit.name].controls_ns, storage)
        if unit.guarded:
            paths.append(_path_to_guard(unit, machine.field.m, storage, shapes))
    items += [*storage.items, *(player.item for player in players.values())]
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
    item = Item("unit", UNITS, price.logic * target.factors.units, price.flip_flops)
    return add_up([item], TimingPath(ns, "unit"), target, ESTIMATED)


def _paths_through(
    unit: UnitWiring, price: UnitPrice, controls_ns: float, storage: StoragePrice
) -> list[TimingPath]:
    operands = storage.operands[unit.name]
    paths = []
    for start_ns, name, reach in (
        (operands.ns, f"{operands.name} > {unit.name}", price.from_operands),
        (controls_ns, f"{unit.name} control > {unit.name}", price.from_controls),
        (0.0, unit.name, price.from_state),
    ):
        stored_ns = start_ns + reach.result + storage.write_ns[unit.name]
        paths += [
            TimingPath(start_ns + reach.state, name),
            TimingPath(stored_ns, f"{name} > write-back"),
        ]
    return paths


def _path_to_guard(unit: UnitWiring, m: int, storage: StoragePrice, shapes: Shapes) -> TimingPath:
    ns, name = storage.operands[unit.name]
    return TimingPath(ns + shapes.gate(m).ns + shapes.gate(4).ns, f"{name} > zero test")
