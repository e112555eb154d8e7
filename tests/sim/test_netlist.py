import pyrtl
import pytest

from hwsw_explore.errors import CheckError
from hwsw_explore.sim.netlist import read_netlist
from tests.sim.blocks import new_block, output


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
