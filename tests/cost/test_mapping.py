import random
from dataclasses import replace

import pyrtl
import pytest

from hwsw_explore.cost.mapping import NO_PATH, Mapped
from hwsw_explore.cost.shapes import choice, conjunction
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.netlist.expand import expand
from hwsw_explore.netlist.gates import AND, MUX, XOR

OPERATIONS = {
    "add": lambda a, b: a + b,
    "subtract": lambda a, b: a - b,
    "less": lambda a, b: a < b,
    "greater": lambda a, b: a > b,
    "equal": lambda a, b: a[:2] == b[:2],
    "logic": lambda a, b: (a & ~b | a.nand(b)) ^ b,
    "select": lambda a, b: pyrtl.select(~a[0], pyrtl.concat(a[1:], b[0]), b & 5),
}


def block_of(make, width):
    block = pyrtl.Block()
    with pyrtl.set_working_block(block, no_sanity_check=True):
        value = make(pyrtl.Input(width, "a"), pyrtl.Input(width, "b"))
        result = pyrtl.Output(len(value), "result")
        result <<= value
    return block


def run(circuit, inputs):
    values = [0] * len(circuit.nodes)
    for name, value in inputs.items():
        for place, signal in enumerate(circuit.inputs[name]):
            values[signal >> 1] = value >> place & 1
    for number, (gate, *signals) in enumerate(circuit.nodes):
        a, b, c = (values[signal >> 1] ^ signal & 1 for signal in signals)
        if gate:
            values[number] = {AND: a & b, XOR: a ^ b, MUX: b if a else c}[gate]
    return sum((values[s >> 1] ^ s & 1) << place for place, s in enumerate(circuit.outputs))


@pytest.mark.parametrize("width", [3, 4, 11])
@pytest.mark.parametrize("name", OPERATIONS)
def test_gates_compute_what_pyrtl_does(name, width):
    block = block_of(OPERATIONS[name], width)
    circuit, rng = expand(block, control_pins=True), random.Random(name)
    simulation = pyrtl.Simulation(tracer=None, block=block)
    for _ in range(40):
        inputs = {"a": rng.getrandbits(width), "b": rng.getrandbits(width)}
        simulation.step(inputs)
        assert run(circuit, inputs) == simulation.inspect("result")


def mapped(make, target):
    circuit = expand(block_of(make, 8), control_pins=target != "asic")
    roots = [signal for each in circuit.flip_flops for signal in (each.data, *each.pins)]
    return circuit, Mapped(circuit.nodes, [*roots, *circuit.outputs], load_target(target))


def register_that_takes(following):
    def make(a, b):
        register = pyrtl.Register(len(a))
        register.next <<= following(a, b, register)
        return register

    return make


def test_enable_and_reset_are_free_only_on_an_fpga():
    make = register_that_takes(lambda a, b, q: pyrtl.select(b[0], 0, pyrtl.select(b[1], a, q)))
    cells = load_target("asic").technology
    assert mapped(make, "virtex2")[1].size == 0
    assert mapped(make, "asic")[1].size == pytest.approx(8 * (cells.mux_ge + cells.and_ge))


def test_flip_flops_that_are_unused_or_constant_are_dropped():
    make = register_that_takes(lambda a, b, q: pyrtl.select(b[0], a & 0b00111111, q))
    circuit, _ = mapped(lambda a, b: make(a, b)[2:], "virtex2")
    assert len(circuit.flip_flops) == 4


def test_equal_gates_are_built_once():
    assert mapped(lambda a, b: pyrtl.concat(a ^ b, b ^ a), "virtex2")[1].size == 8


def test_an_unused_input_has_no_path():
    circuit, logic = mapped(lambda a, b: a[0] ^ a[1], "virtex2")
    paths = logic.longest_paths(circuit.outputs, circuit.inputs["a"], circuit.inputs["b"])
    assert paths == [load_target("virtex2").delays.level, NO_PATH]


def test_a_target_may_have_no_delay_for_fan_out():
    target = load_target("asic")
    target = replace(target, delays=replace(target.delays, fanout_doubling=0.0))
    circuit = expand(block_of(lambda a, b: a & b & a[::-1] & a[0].sign_extended(8) | a, 8), False)
    logic = Mapped(circuit.nodes, circuit.outputs, target)
    paths = logic.longest_paths(circuit.outputs, circuit.inputs["a"])
    assert paths == [pytest.approx(4 * target.delays.level)]


def test_shapes_fill_their_tables():
    four, six = map(load_target, ("virtex2", "artix7"))
    assert [conjunction(n, four).size for n in (1, 4, 16)] == [0, 1, 5]
    assert [choice(n, four).size for n in (1, 2, 8)] == [0, 1, 6]
    assert [choice(n, six).size for n in (2, 4, 16)] == [1, 1, 5]
