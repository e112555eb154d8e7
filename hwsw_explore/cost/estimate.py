"""The estimated area and clock of a coprocessor, or of one unit alone."""

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.cost.record import (
    CONTROL,
    ESTIMATED,
    MULTIPLEXERS,
    STORAGE,
    UNITS,
    Cost,
    Item,
    TimingPath,
    add_up,
)
from hwsw_explore.cost.shapes import shapes_for
from hwsw_explore.cost.target import Target
from hwsw_explore.cost.unit import price_unit
from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Latching, Unit


def estimate(design: Coprocessor, target: Target) -> Cost:
    shapes, machine, m = shapes_for(target), design.machine, design.machine.field.m
    stored = design.datapath.registers * m
    items = [Item("registers", STORAGE, stored * shapes.enable.size, stored, stored_bits=stored)]
    paths = []
    for wiring in design.datapath.units:
        pool = wiring.pool
        price = price_unit(machine.unit(pool), machine.latching(pool), wiring.kinds, target)
        reads = [shapes.multiplexer(len(each.sources)) for each in wiring.operands]
        items.append(Item(wiring.name, UNITS, price.logic, price.flip_flops))
        items.append(Item(f"{wiring.name} operands", MULTIPLEXERS, m * sum(r.size for r in reads)))
        ns = max(max(r.ns for r in reads) + max(price.from_operands), *price.from_state)
        paths.append(TimingPath(target.delays.register + ns, f"storage > {wiring.name} > storage"))
    bits = design.microcode.format.bits
    items.append(Item("sequencer", CONTROL, bits * shapes.multiplexer(8).size, bits))
    return add_up(items, max(paths), target, ESTIMATED)


def estimate_unit(unit: Unit, latching: Latching, kinds: tuple[Kind, ...], target: Target) -> Cost:
    """A unit with nothing around it. Its clock assumes registers just outside its ports."""
    price = price_unit(unit, latching, kinds, target)
    ns = target.delays.register + max(*price.from_operands, *price.from_controls, *price.from_state)
    item = Item("unit", UNITS, price.logic, price.flip_flops)
    return add_up([item], TimingPath(ns, "unit"), target, ESTIMATED)
