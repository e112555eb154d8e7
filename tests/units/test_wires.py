"""The shared combinational logic."""

import pyrtl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwsw_explore.units import wires
from tests.support.curves import fields
from tests.units import bench


def circuit(function, width):
    block = pyrtl.Block()
    with pyrtl.set_working_block(block, no_sanity_check=True):
        result = pyrtl.Output(name="result")
        result <<= function(pyrtl.Input(width, "value"))
    return block


def images_of_basis(function, width):
    """What a linear circuit makes of each power of x, which determines it."""
    simulation = pyrtl.FastSimulation(tracer=None, block=circuit(function, width))
    images = []
    for i in range(width):
        simulation.step({"value": 1 << i})
        images.append(simulation.inspect("result"))
    return images


def xor_depth(block):
    depths = {}
    for net in block:
        depths[net.dests[0]] = max(depths.get(arg, 0) for arg in net.args) + (net.op == "^")
    return max(depths.values())


@settings(max_examples=50, deadline=None)
@given(field=fields(2, 40), width=st.integers(1, 120))
def test_reduce(field, width):
    images = images_of_basis(lambda value: wires.reduce(field, value), width)
    assert images == [field.reduce(1 << i) for i in range(width)]


@settings(max_examples=20, deadline=None)
@given(field=fields(2, 40))
def test_over_x(field):
    images = images_of_basis(lambda value: wires.over_x(field, value), field.m)
    assert images == [field.mul(1 << i, field.inv(0b10)) for i in range(field.m)]


@pytest.mark.parametrize(
    ("field", "most"),
    [(bench.GF233, 3), (bench.GF163, 5), (bench.HIGH_TAP_63, 6), (bench.ALL_ONES_82, 7)],
)
def test_reducing_a_product_is_shallow_for_any_polynomial(field, most):
    assert xor_depth(circuit(lambda value: wires.reduce(field, value), 2 * field.m - 1)) <= most


@pytest.mark.parametrize(("count", "depth"), [(1, 0), (2, 1), (5, 3), (32, 5), (33, 6)])
def test_xor_tree_is_balanced(count, depth):
    def parity(value):
        return wires.xor_tree([value[i] for i in range(count)])

    assert images_of_basis(parity, count) == [1] * count
    assert xor_depth(circuit(parity, count)) == depth
