"""The nets of a PyRTL block in topological order, checked to be a circuit.

PyRTL keeps wires and nets in sets, and numbers unnamed wires with a counter that runs on from
block to block. The order here depends on neither, so two builds of one circuit are read alike.
Wires are looked up by `id`, because they hash slowly and `==` on them builds logic.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import pyrtl

from hwsw_explore.errors import CheckError

_NUMBER = re.compile(r"(\d+)")


@dataclass(frozen=True, eq=False)
class Netlist:
    """A block's wires and nets in a fixed order. Ports and registers are sorted by name.

    Attributes:
        constants: In the order of their first use.
        nets: Every net, after those that drive its arguments. A register's net (`r`) follows the
            logic of its next value, and may follow the register's readers. Memory writes come
            last, those of one memory in the order in which their ports were built.
        memories: RAMs and ROMs, in the order of their first net.
    """

    block: pyrtl.Block
    inputs: tuple[pyrtl.Input, ...]
    outputs: tuple[pyrtl.Output, ...]
    registers: tuple[pyrtl.Register, ...]
    constants: tuple[pyrtl.Const, ...]
    nets: tuple[pyrtl.LogicNet, ...]
    memories: tuple[pyrtl.MemBlock, ...]


def read_netlist(block: pyrtl.Block) -> Netlist:
    """Sort a block's nets topologically.

    PyRTL has checked each net as it was added. This checks the whole at a fraction of the cost of
    `Block.sanity_check`, which takes as long as a short simulation.

    >>> with pyrtl.set_working_block(pyrtl.Block(), no_sanity_check=True):
    ...     out, middle = pyrtl.Output(1, "out"), pyrtl.WireVector(1)
    ...     out <<= ~middle
    ...     middle <<= pyrtl.Input(1, "a") & pyrtl.Input(1, "b")
    ...     [net.op for net in read_netlist(pyrtl.working_block()).nets]
    ['&', 'w', '~', 'w']

    Raises:
        CheckError: If two wires share a name, or a wire has no driver or several, or is on a
            combinational loop.
    """
    wires = block.wirevector_set
    if twice := _repeated([wire.name for wire in wires]):
        raise CheckError(f"two wires are named {twice!r}")
    special = [wire for wire in wires if type(wire) is not pyrtl.WireVector]
    inputs, outputs, registers = (
        tuple(sorted((wire for wire in special if isinstance(wire, kind)), key=_by_name))
        for kind in (pyrtl.Input, pyrtl.Output, pyrtl.Register)
    )
    constants = {id(wire): wire for wire in special if isinstance(wire, pyrtl.Const)}
    drivers = _drivers(block, {*map(id, inputs), *constants})

    # Going depth first from the registers and the ports keeps each value close to its uses.
    search = _DepthFirstSearch(drivers, {*map(id, inputs + registers), *constants})
    search.visit(drivers[id(wire)] for wire in registers + outputs)
    writes = sorted((net for net in block.logic if net.op == "@"), key=_write_order)
    search.visit(drivers[id(wire)] for net in writes for wire in net.args if id(wire) in drivers)
    unread = [net for net in drivers.values() if id(net) not in search.entered]
    # Named wires first, so that a loop is reported by a name that means something.
    unread.sort(key=lambda net: (net.dests[0].name.startswith("tmp"), _by_name(net.dests[0])))
    search.visit(unread)
    nets = (*search.order, *writes)

    memories = {net.op_param[0]: net.op_param[1] for net in nets if net.op in "m@"}
    if not all(memory.asynchronous for memory in memories.values()):
        try:
            block.sanity_check_memory_sync()
        except pyrtl.PyrtlError as error:
            raise CheckError(str(error)) from error
    used = {id(wire): wire for net in nets for wire in net.args if id(wire) in constants}
    return Netlist(
        block, inputs, outputs, registers, (*used.values(),), nets, (*memories.values(),)
    )


def natural_order(name: str) -> tuple[list[str], str]:
    """A sorting key that compares the numbers in names by value.

    >>> sorted(["r10", "r2"], key=natural_order)
    ['r2', 'r10']
    """
    return [part.zfill(20) if part.isdecimal() else part for part in _NUMBER.split(name)], name


def _by_name(wire: pyrtl.WireVector) -> tuple[list[str], str]:
    return natural_order(wire.name)


def _write_order(net: pyrtl.LogicNet) -> tuple[int, int, list[tuple[list[str], str]]]:
    memory_id, memory = net.op_param
    # PyRTL's passes replace nets, and then only the wires' names are left to go by.
    port = next((i for i, built in enumerate(memory.writeport_nets) if built is net), -1)
    return memory_id, port, [_by_name(wire) for wire in net.args]


def _repeated(names: list[str]) -> str | None:
    """The first in the alphabet of the names that occur more than once."""
    return min((name for name, count in Counter(names).items() if count > 1), default=None)


def _drivers(block: pyrtl.Block, sources: set[int]) -> dict[int, pyrtl.LogicNet]:
    """The one net that drives each wire, except the `sources`, which need none."""
    nets = [net for net in block.logic if net.dests]
    drivers = {id(net.dests[0]): net for net in nets}
    if len(drivers) < len(nets):
        twice = _repeated([net.dests[0].name for net in nets])
        raise CheckError(f"wire {twice!r} has more than one driver")
    if len(drivers) + len(sources) < len(block.wirevector_set):
        driven = sources.union(drivers)
        name = min(wire.name for wire in block.wirevector_set if id(wire) not in driven)
        raise CheckError(f"wire {name!r} is never driven")
    return drivers


class _DepthFirstSearch:
    """Lists nets after their drivers. It keeps its own stack, since chains can be long."""

    def __init__(self, drivers: dict[int, pyrtl.LogicNet], sources: set[int]) -> None:
        self.drivers, self.ready = drivers, sources
        self.entered: set[int] = set()
        self.order: list[pyrtl.LogicNet] = []

    def visit(self, roots: Iterable[pyrtl.LogicNet]) -> None:
        drivers, ready, entered, order = self.drivers, self.ready, self.entered, self.order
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
                    ready.add(id(net.dests[0]))
