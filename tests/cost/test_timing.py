"""What place and route adds to the delays: trees that are balanced by arrival, and longer wires."""

from dataclasses import replace

import pytest

from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.cost.estimate import estimate_unit, price_list
from hwsw_explore.cost.mapping import NO_PATH
from hwsw_explore.cost.target import Delays
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.cost.timing import through_tree
from hwsw_explore.ir.graph import Kind
from hwsw_explore.rtl.primitives import Multiplexer
from hwsw_explore.rtl.ram import RamArray
from hwsw_explore.units.base import Latching
from hwsw_explore.units.registry import make_unit

ECP5 = replace(load_target("ecp5"), delays=Delays(register=1, level=1, fanout_doubling=0.1))


@pytest.mark.parametrize(
    ("arrivals", "steady"),
    [
        ([5] * 64, 8),
        # Three late inputs and a tree of 16 early ones fill the last table.
        ([5] * 3 + [3] * 16 + [NO_PATH] * 45, 6),
        # Fifteen take two levels, with the 16th place for the others.
        ([5] * 15 + [3] * 16 + [NO_PATH] * 33, 7),
        ([9] + [0] * 63, 10),
        ([NO_PATH] * 64, NO_PATH),
    ],
)
def test_late_inputs_pass_fewer_of_a_trees_three_levels(arrivals, steady):
    assert through_tree(arrivals, 3, ECP5) == pytest.approx(steady)


def test_a_tree_of_cells_keeps_its_depth():
    assert through_tree([9] + [0] * 63, 3, load_target("asic")) == 12


def with_growth(growth):
    return price_list(replace(ECP5, technology=replace(ECP5.technology, wire_growth=growth)))


@pytest.mark.parametrize(("bits", "ns"), [(100, 1.1), (400, 1.2)])
def test_wires_grow_with_the_side_of_a_component(bits, ns):
    (delays,) = with_growth(0.01)(Multiplexer(bits, (None, None))).outputs
    assert dict(delays.arcs)["wires"] == pytest.approx(ns)


def test_a_block_rams_delay_does_not_grow():
    ram = RamArray(512, 144, reads=1, writes=1, read_registers=("word",))
    (delays,) = with_growth(0.01)(ram).outputs
    assert delays.from_state == ECP5.technology.block_ram.read_ns


def test_a_carry_chain_slows_an_inverter_and_not_a_multiplier():
    field = load_curve("sect113r1").field
    no_chains = replace(ECP5, technology=replace(ECP5.technology, carry_ns=0.0))

    def clocks(kind, operation, **knobs):
        unit = make_unit(kind, field, **knobs), Latching(True, True), (operation,)
        return [estimate_unit(*unit, target).fmax_mhz for target in (ECP5, no_chains)]

    chained, plain = clocks("left-shift", Kind.INV, inverter_digit=1)
    assert chained < plain
    assert len(set(clocks("lsd", Kind.MUL, digit=4))) == 1
