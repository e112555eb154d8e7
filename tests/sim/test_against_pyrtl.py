"""Both simulators agree with `pyrtl.Simulation`, on every wire in every cycle."""

import random

import pyrtl
import pytest

from hwsw_explore.sim.interpreted import InterpretedSimulator
from hwsw_explore.sim.jit import JitSimulator
from tests.sim.random_netlist import random_block, random_value

SEEDS = range(40)


def names_of(block, kind):
    return sorted(wire.name for wire in block.wirevector_subset(kind))


def assert_agreement(block, simulators, rng, cycles):
    oracle = pyrtl.Simulation(tracer=None, block=block)
    inputs = dict.fromkeys(names_of(block, pyrtl.Input), 0)
    outputs = names_of(block, pyrtl.Output)
    while simulators[0].cycle < cycles:
        changed = {
            name: random_value(rng, len(block.wirevector_by_name[name]))
            for name in inputs
            if rng.random() < 0.8
        }
        inputs |= changed
        held_for = rng.choice([1, 1, 1, 3])
        for _ in range(held_for):
            oracle.step(dict(inputs))
        expected = {name: oracle.inspect(name) for name in outputs}
        for simulator in simulators:
            simulator.drive(**changed)
            simulator.step(held_for)
            assert {name: simulator.read(name) for name in outputs} == expected, simulator.name


@pytest.mark.parametrize("seed", SEEDS)
def test_random_netlist(seed):
    block = random_block(seed)
    simulators = [InterpretedSimulator(block), JitSimulator(block)]
    if seed % 4 == 0:
        simulators.append(JitSimulator(block, expected_cycles=10**9))
    assert_agreement(block, simulators, random.Random(seed), cycles=16)


def test_random_netlists_hold_every_net_type():
    seen = {net.op for seed in SEEDS[:8] for net in random_block(seed).logic}
    assert seen == set(pyrtl.Block().legal_ops)


@pytest.mark.parametrize("width", [1, 32, 63, 64, 65, 128, 163, 571])
def test_arithmetic_carries_across_words(width):
    block = pyrtl.Block()
    with pyrtl.set_working_block(block, no_sanity_check=True):
        a, b = pyrtl.Input(width, "a"), pyrtl.Input(width, "b")
        for number, result in enumerate([a + b, a - b, a * b, a < b, a > b, a == b]):
            output = pyrtl.Output(len(result), f"out{number}")
            output <<= result
    simulators = [InterpretedSimulator(block), JitSimulator(block)]
    assert_agreement(block, simulators, random.Random(width), cycles=400)
