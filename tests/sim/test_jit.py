import pyrtl
import pytest

from hwsw_explore.netlist.order import read_netlist
from hwsw_explore.sim import jit
from hwsw_explore.sim.jit import JitSimulator
from hwsw_explore.sim.lowering import lower
from hwsw_explore.sim.segments import cut
from hwsw_explore.sim.state import State
from tests.sim.blocks import counter, new_block, output
from tests.sim.random_netlist import random_block


def llvm_ir(block):
    netlist = read_netlist(block)
    return "".join(lower("f", each.body) for each in cut(netlist, State(netlist), True))


@pytest.mark.parametrize("cycles", [65_535, 65_536, 65_537, 300_000])
def test_long_runs_count_exactly(cycles, monkeypatch):
    monkeypatch.setattr(jit, "_INSTRUCTIONS_PER_CALL", 65_536 * llvm_ir(counter()).count("\n"))
    with JitSimulator(counter(), cycles) as sim:
        sim.drive(stride=1, target=cycles + 1)
        assert sim.run_until("hit", 10**6)
        assert sim.cycle == cycles
        sim.step(cycles)
        assert not sim.run_until("hit", cycles)
        assert (sim.cycle, sim.read("count")) == (3 * cycles, 3 * cycles + 1)


def test_simulators_of_one_block_are_independent():
    block = counter()
    first, second = JitSimulator(block), JitSimulator(block)
    first.drive(stride=1)
    first.step(5)
    first.close()
    second.drive(stride=2)
    second.step(5)
    assert (first.read("count"), second.read("count")) == (6, 10)


def test_two_builds_give_the_same_code():
    assert llvm_ir(random_block(1)) == llvm_ir(random_block(1))


@pytest.mark.parametrize(
    "wiring",
    [
        lambda a: a[5].sign_extended(571),
        lambda a: pyrtl.concat(a[:500], pyrtl.Const(0, 71)),
        lambda a: pyrtl.concat_list([a[i] for i in range(571)]),
    ],
)
def test_wiring_costs_by_the_word_not_by_the_bit(wiring):
    with new_block() as block:
        output("b", wiring(pyrtl.Input(571, "a")))
    assert len(llvm_ir(block).splitlines()) < 100
