import pyrtl
import pytest

from hwsw_explore.errors import CheckError
from hwsw_explore.netlist.order import read_netlist
from tests.sim.blocks import new_block, output
from tests.sim.random_netlist import random_block


def structure(netlist):
    """Each net's operator and arguments, with wires numbered as they are met."""
    numbers = {}
    return [
        (net.op, [(numbers.setdefault(id(wire), len(numbers)), len(wire)) for wire in net.args])
        for net in netlist.nets
    ]


@pytest.mark.parametrize("seed", range(4))
def test_every_net_stands_once_and_after_its_drivers(seed):
    block = random_block(seed)
    netlist = read_netlist(block)
    assert sorted(map(id, netlist.nets)) == sorted(map(id, block.logic))
    ready = set(map(id, netlist.inputs + netlist.registers + netlist.constants))
    for net in netlist.nets:
        assert ready >= set(map(id, net.args))
        ready.update(map(id, net.dests))


def test_two_builds_are_read_alike():
    first, *others = (structure(read_netlist(random_block(0))) for _ in range(4))
    assert others == [first] * 3


def test_writes_come_last_in_the_order_of_their_ports():
    with new_block() as block:
        address, ram = pyrtl.Input(1), pyrtl.MemBlock(4, 1, max_write_ports=None)
        for value in range(12):
            ram[address] <<= pyrtl.Const(value, 4)
        output("out", ram[address])
    assert [net.args[1].val for net in read_netlist(block).nets[-12:]] == list(range(12))


def undriven(wire):
    output("out", wire)


def driven_twice(wire):
    wire <<= 0
    wire <<= 1


def loop(wire):
    wire <<= ~wire


def same_name(wire):
    wire <<= pyrtl.Input(1, "w")


def late_address(wire):
    wire <<= pyrtl.MemBlock(1, 1)[~pyrtl.Input(1)]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (undriven, "wire 'w' is never driven"),
        (driven_twice, "wire 'w' has more than one driver"),
        (loop, "wire 'w' is on a combinational loop"),
        (same_name, "two wires are named 'w'"),
        (late_address, "not specified as asynchronous"),
    ],
)
def test_malformed_block(build, message):
    with new_block() as block:
        build(pyrtl.WireVector(1, "w"))
    with pytest.raises(CheckError, match=message):
        read_netlist(block)
