"""Designs share machine code, and what they share can hide no difference between them."""

import weakref

import pyrtl
import pytest

from hwsw_explore import Design
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.figures import scalar_timeline
from hwsw_explore.evaluation.verify import verify
from hwsw_explore.rtl.top import generate
from hwsw_explore.sim import code_cache as caching
from hwsw_explore.sim.code_cache import clear_code_caches, code_cache
from hwsw_explore.sim.jit import JitSimulator
from tests.sim.blocks import counter, new_block, output, replace_net

SCALAR = 0xB5A7


def design(digit=8, **knobs):
    return build(Design(curve="B-163", scalar_bits=16, digit=digit, **knobs))


def run(built, block, scalar=SCALAR, point=None):
    point = point or built.resolved.curve.base
    return verify(built, scalar, point, scalar_timeline(built, scalar), JitSimulator(block))


def compiled_bytes(built):
    before = code_cache(0).size_bytes
    assert run(built, generate(built.coprocessor))["verified"]
    return code_cache(0).size_bytes - before


def test_a_neighbour_compiles_only_what_differs():
    """With one digit, the multiplier is most of the design, and the bus does not change it."""
    clear_code_caches()
    first = compiled_bytes(design(digit=163, bus_width=32))
    assert compiled_bytes(design(digit=163, bus_width=32)) == 0
    assert 0 < compiled_bytes(design(digit=163, bus_width=8)) < first / 2


@pytest.mark.parametrize("component", ["multiplier0", "multiplier1", "adder0", "squarer0"])
def test_one_changed_gate_is_caught_after_the_sound_design(component):
    built = design(multipliers=2)
    assert run(built, generate(built.coprocessor))["verified"]
    block = generate(built.coprocessor)
    sums = [net for net, name in block.component_of.items() if (net.op, name) == ("^", component)]
    replace_net(block, sums[-1], op="|")
    assert not run(built, block)["verified"]
    assert run(built, generate(built.coprocessor))["verified"]


def test_another_scalar_or_point_has_its_own_answer():
    built = design()
    curve, block = built.resolved.curve, generate(built.coprocessor)
    double = curve.multiply(2, curve.base)
    for scalar, point, multiple in [(11, None, 11), (13, None, 13), (13, double, 26)]:
        found = run(built, block, scalar, point)
        assert found["verified"]
        assert found["result"] == curve.multiply(multiple, curve.base)


def small_circuit(constant=5, bits=slice(0, 4), swap=False, width=8, reset=0, word=3, invert=False):
    with new_block() as block:
        a, b = pyrtl.Input(8, "a"), pyrtl.Input(8, "b")
        register = pyrtl.Register(8, reset_value=reset)
        register.next <<= register
        with block.component("first"):
            x, y = ~a, ~b
            rom = pyrtl.RomBlock(8, 1, [word, 0], asynchronous=True)
        with block.component("second"):
            difference = (y - x if swap else x - y)[:width]
            total = difference + a[bits] + pyrtl.Const(constant, 8) + register + rom[a[0]]
            output("out", ~total if invert else total)
    return block


@pytest.mark.parametrize(
    "change",
    [
        {"constant": 6},
        {"bits": slice(1, 5)},
        {"swap": True},
        {"width": 7},
        {"reset": 1},
        {"word": 4},
        {"invert": True},
    ],
    ids=lambda change: next(iter(change)),
)
def test_circuits_that_differ_in_one_detail_give_their_own_values(change):
    seen = []
    for block in (small_circuit(), small_circuit(**change)):
        oracle, simulator = pyrtl.Simulation(tracer=None, block=block), JitSimulator(block)
        oracle.step({"a": 6, "b": 200})
        simulator.drive(a=6, b=200)
        simulator.step()
        assert simulator.read("out") == oracle.inspect("out")
        seen.append(simulator.read("out"))
    assert seen[0] != seen[1]


def test_a_full_cache_is_freed_after_its_last_simulator(monkeypatch):
    monkeypatch.setattr(caching, "_MAX_BYTES", 10)
    clear_code_caches()
    cache = weakref.ref(code_cache(0))
    old = JitSimulator(counter())
    JitSimulator(counter())
    assert code_cache(0) is not cache()
    old.drive(stride=1)
    old.step(5)
    assert old.read("count") == 6
    old.close()
    assert cache() is None
