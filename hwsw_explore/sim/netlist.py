"""A PyRTL block, checked and put in an order that does not depend on how its sets iterate."""

from collections.abc import Iterable
from dataclasses import dataclass

import pyrtl

from hwsw_explore.errors import CheckError


@dataclass(frozen=True, eq=False)
class Netlist:
    """What the simulators need of a block. Wires are listed by name.

    Attributes:
        nets: Every net after those that drive its arguments. Memory writes come last, and those of
            one memory in the order in which their ports were built.
        memories: RAMs and ROMs, in the order of their first net.
    """

    block: pyrtl.Block
    inputs: tuple[pyrtl.Input, ...]
    outputs: tuple[pyrtl.Output, ...]
    registers: tuple[pyrtl.Register, ...]
    nets: tuple[pyrtl.LogicNet, ...]
    memories: tuple[pyrtl.MemBlock, ...]


def read_netlist(block: pyrtl.Block) -> Netlist:
    """Order a block's nets, and raise `CheckError` if they are not a circuit.

    PyRTL has checked each net as it was added. This checks the rest at a fraction of the cost of
    `Block.sanity_check`, which would take as long as a short simulation.
    """
    wires = sorted(block.wirevector_set, key=_name_order)
    _check_names(wires)
    inputs, outputs, registers, constants = (
        tuple(wire for wire in wires if isinstance(wire, kind))
        for kind in (pyrtl.Input, pyrtl.Output, pyrtl.Register, pyrtl.Const)
    )
    drivers = _drivers(block)
    for wire in wires:
        if id(wire) not in drivers and not isinstance(wire, pyrtl.Input | pyrtl.Const):
            raise CheckError(f"wire {wire.name!r} is never driven")

    # Going depth first from the state and the ports keeps each value close to its uses.
    roots = [drivers[id(wire)] for wire in (*registers, *outputs)]
    roots += [drivers[id(wire)] for wire in wires if id(wire) in drivers]
    roots += sorted((net for net in block.logic if net.op == "@"), key=_write_order)
    nets = _depth_first(roots, drivers, (*inputs, *registers, *constants))

    try:
        block.sanity_check_memory_sync()
    except pyrtl.PyrtlError as error:
        raise CheckError(str(error)) from error
    memories = {net.op_param[0]: net.op_param[1] for net in nets if net.op in "m@"}
    return Netlist(block, inputs, outputs, registers, nets, tuple(memories.values()))


def _name_order(wire: pyrtl.WireVector) -> tuple[int, str]:
    # Length first, so that tmp99 precedes tmp100: PyRTL's counters run on from block to block.
    name = wire.name
    return len(name), name


def _write_order(net: pyrtl.LogicNet) -> tuple[int, int, list[tuple[int, str]]]:
    memory_id, memory = net.op_param
    # PyRTL's passes replace nets, and then only the wires' names are left to go by.
    port = next((i for i, built in enumerate(memory.writeport_nets) if built is net), -1)
    return memory_id, port, [_name_order(wire) for wire in net.args]


def _check_names(sorted_wires: list[pyrtl.WireVector]) -> None:
    previous = None
    for wire in sorted_wires:
        if wire.name == previous:
            raise CheckError(f"two wires are named {previous!r}")
        previous = wire.name


def _drivers(block: pyrtl.Block) -> dict[int, pyrtl.LogicNet]:
    """The net that drives each wire, by `id`: wires hash slowly and `==` builds logic."""
    drivers = {}
    driven_twice = []
    for net in block.logic:
        for wire in net.dests:
            if id(wire) in drivers:
                driven_twice.append(wire.name)
            drivers[id(wire)] = net
    if driven_twice:
        raise CheckError(f"wire {min(driven_twice)!r} has more than one driver")
    return drivers


def _depth_first(
    roots: Iterable[pyrtl.LogicNet],
    drivers: dict[int, pyrtl.LogicNet],
    sources: Iterable[pyrtl.WireVector],
) -> tuple[pyrtl.LogicNet, ...]:
    ready = {id(wire) for wire in sources}
    entered = set()
    order = []
    for root in roots:
        if id(root) in entered:
            continue
        entered.add(id(root))
        stack = [(root, iter(root.args))]
        while stack:
            net, arguments = stack[-1]
            for wire in arguments:
                if id(wire) not in ready:
                    driver = drivers[id(wire)]
                    if id(driver) in entered:
                        raise CheckError(f"wire {wire.name!r} is on a combinational loop")
                    entered.add(id(driver))
                    stack.append((driver, iter(driver.args)))
                    break
            else:
                stack.pop()
                order.append(net)
                ready.update(map(id, net.dests))
    return tuple(order)
