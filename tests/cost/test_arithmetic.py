"""Carry chains and DSP blocks: their values, their price, and what Yosys makes of them."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import pyrtl
import pytest
from pyrtl import Const, Input, Output, Register, concat, select

import hwsw_explore as hx
from hwsw_explore.algebra.curve_file import curve_from_table
from hwsw_explore.cost.estimate import price_list
from hwsw_explore.cost.fpga_flow import run_fpga_flow
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.netlist.arithmetic import CarryChain, carry_chain, dsp_product
from hwsw_explore.netlist.tags import TaggedBlock
from hwsw_explore.netlist.verilog.origins import find_origins
from hwsw_explore.netlist.verilog.writer import to_verilog
from hwsw_explore.rtl.component import Component, Composition, build_alone
from hwsw_explore.rtl.groups import module_of
from hwsw_explore.sim.select import make_simulator
from hwsw_explore.units.wires import gate
from tests.benchmarks.default_flow import luts_of, users_cells
from tests.netlist.test_verilog import icarus, lint
from tests.support.tools import require

BITS = 40
CONSTANT = 0xB7_1234_5679


def held(value):
    register = Register(len(value))
    register.next <<= value
    return register


def carry_save(a, b, c):
    return a ^ b ^ c, concat(a & b | c & (a | b), Const(0, 1))


def ones(word):
    return (1 << BITS) - 1 if word & 1 else 0


#: Each circuit, and the same on integers.
CIRCUITS = {
    "sum": (lambda a, b, c: carry_chain(a, b, c[0]), lambda a, b, c: a + b + c % 2),
    "uneven": (lambda a, b, c: carry_chain(a[:9], b), lambda a, b, c: a % 512 + b),
    "incrementer": (lambda a, b, c: carry_chain(a, None, c[0]), lambda a, b, c: a + c % 2),
    "constant": (lambda a, b, c: carry_chain(a, Const(CONSTANT)), lambda a, b, c: a + CONSTANT),
    "logic_first": (lambda a, b, c: carry_chain(a ^ b, c), lambda a, b, c: (a ^ b) + c),
    "logic_second": (
        lambda a, b, c: carry_chain(a, b ^ c[0].sign_extended(BITS), c[0]),
        lambda a, b, c: a + (b ^ ones(c)) + c % 2,
    ),
    "three_terms": (lambda a, b, c: carry_chain(*carry_save(a, b, c)), lambda a, b, c: a + b + c),
    "choice": (
        lambda a, b, c: select(c[0], carry_chain(a, b), carry_chain(c, Const(CONSTANT))),
        lambda a, b, c: a + b if c % 2 else c + CONSTANT,
    ),
    "gated_terms": (
        lambda a, b, c: carry_chain(*carry_save(*carry_save(a, gate(c[0], b), c), b)),
        lambda a, b, c: a + (b & ones(c)) + c + b,
    ),
    "written_twice": (
        lambda a, b, c: concat(carry_chain(a ^ b, b & c), carry_chain(c & b, a ^ b ^ c)),
        lambda a, b, c: (a ^ b) + (b & c) << BITS + 1 | (c & b) + (a ^ b ^ c),
    ),
    "equalities": (
        lambda a, b, c: concat(carry_chain(a, b) == c, a == (1 << BITS) - 1, b == 0, c[:30] == 1),
        lambda a, b, c: (a + b == c) << 3 | (a == ones(1)) << 2 | (b == 0) << 1 | (c % 2**30 == 1),
    ),
    "products": (
        lambda a, b, c: dsp_product(a[:17], b[:12]) ^ dsp_product(Const(0x1_2345), c[:17]),
        lambda a, b, c: (a % 2**17) * (b % 2**12) ^ 0x1_2345 * (c % 2**17),
    ),
    "equal_products": (
        lambda a, b, c: concat(dsp_product(a[20:30], b[:8]), dsp_product(a[20:30], b[:8]) & c[:18]),
        lambda a, b, c: (p := (a >> 20) % 2**10 * (b % 2**8)) << 18 | p & c,
    ),
}


@dataclass(frozen=True)
class Lone(Component):
    function: Callable

    def inputs(self):
        return dict.fromkeys("abc", BITS)

    def build(self, name, a, b, c):
        return {"out": held(self.function(a, b, c))}


def price(function, target):
    return price_list(load_target(target))(Lone(function))


def all_circuits():
    block = TaggedBlock()
    with pyrtl.set_working_block(block, no_sanity_check=True):
        for name, (function, _) in CIRCUITS.items():
            words = [Input(BITS, f"{name}_{letter}") for letter in "abc"]
            with block.component(name):
                result = Lone(function).build(name, *words)["out"]
                out = Output(len(result), f"{name}_out")
                out <<= result
    return block


def operands():
    rng, top = random.Random(1), (1 << BITS) - 1
    return [(top, top, top), (top, 0, 1), (0, 0, 0), (5, 7, 12)] + [
        tuple(rng.getrandbits(BITS) for _ in "abc") for _ in range(20)
    ]


@pytest.mark.parametrize("simulator", ["pyrtl", "jit"])
def test_values(simulator):
    with make_simulator(all_circuits(), simulator) as running:
        for words in operands():
            for name in CIRCUITS:
                running.drive(**{f"{name}_{x}": n for x, n in zip("abc", words, strict=True)})
            running.step(2)
            for name, (_, model) in CIRCUITS.items():
                assert running.read(f"{name}_out") == model(*words), name


def test_a_chain_stays_one_in_a_copy_of_its_component():
    core = Composition()
    for name in ("first", "first"):
        core.add("sums", Lone(CIRCUITS["sum"][0]), name, a=1, b=2, c=3)
    sums = core.elaborate().logic_subset("+")
    assert [type(net.dests[0]) for net in sums] == [CarryChain] * 2


@pytest.mark.parametrize("lut_inputs", [0, 6])
def test_the_verilog_for_xilinx_gives_the_same_values(tmp_path, lut_inputs):
    require("iverilog", "verilator")
    block, mapping = all_circuits(), {"lut_inputs": lut_inputs, "open_chains": True}
    steps = [
        {f"{name}_{x}": n for name in CIRCUITS for x, n in zip("abc", words, strict=True)}
        for words in operands()
    ]
    shown = icarus(tmp_path, block, steps, module_of=module_of, **mapping)
    for words, outputs in zip(operands(), shown[1:], strict=False):
        for name, (_, model) in CIRCUITS.items():
            assert int(outputs[f"{name}_out"], 2) == model(*words), name
    assert lint(tmp_path, to_verilog(block, module_of=module_of, **mapping)) == ""


@cache
def synthesised(name):
    require("yosys")
    target, block = load_target(name), all_circuits()
    verilog = to_verilog(
        block,
        module_of=module_of,
        lut_inputs=target.kept_lut_inputs,
        open_chains=target.has_open_chains,
    )
    origins = find_origins(block, module_of)
    return run_fpga_flow(verilog, origins, target.technology, dsps=True).components


@pytest.mark.slow
@pytest.mark.parametrize("circuit", CIRCUITS)
@pytest.mark.parametrize("target", ["artix7", "ecp5", "virtex2", "virtex4"])
def test_the_price_is_that_of_yosys(target, circuit):
    ours, theirs = price(CIRCUITS[circuit][0], target), synthesised(target)[circuit]
    assert ours.dsps == theirs.dsps
    assert ours.logic == pytest.approx(theirs.logic_luts, abs=3)


@pytest.mark.slow
def test_registers_go_into_dsp_blocks_and_shift_registers():
    require("yosys")

    def pipeline(a, b, c):
        product = held(dsp_product(held(a[:23]), held(b[:17])))
        return concat(product ^ held(c), held(held(held(carry_chain(a, b)))))

    ours, cells = price(pipeline, "artix7"), users_cells(to_verilog(build_alone(Lone(pipeline))[0]))
    assert (cells["SRL16E"], cells["DSP48E1"]) == (BITS + 1, 1)
    assert ours.logic == luts_of(cells) + cells["SRL16E"]
    assert ours.flip_flops == cells["FDRE"]


@pytest.mark.parametrize("target", ["artix7", "ecp5"])
def test_a_chain_takes_time_for_each_place(target):
    def ns(places):
        found = price(lambda a, b, c: carry_chain(a[:places], b[:places]), target)
        return dict(found.state.arcs)["a"]

    fabric, level = load_target(target).technology, load_target(target).delays.level
    assert ns(40) - ns(8) == pytest.approx(32 * fabric.chain_bit_levels * level, rel=0.15)


def test_in_cells_a_chain_is_a_sum_like_any_other():
    assert price(lambda a, b, c: carry_chain(a, b), "asic") == price(lambda a, b, c: a + b, "asic")


# Two tiles of 24 by 17 bits cover a row of this product, and three of 17 or 18 bits do.
SOLINAS = {"multiplier_kind": "solinas", "digit": 17, "limb": 48, "lazy": False, "scalar_bits": 4}
CURVE = curve_from_table({"prime": 2**48 - 59, "a": 1, "b": 7}, "p48")


@pytest.mark.parametrize(
    ("target", "dsps", "block_luts"),
    [("artix7", 2, 182), ("ecp5", 3, 536), ("virtex2", 3, 384), ("virtex-e", 0, 0)],
)
def test_dsp_blocks_are_counted_and_add_to_the_area(target, dsps, block_luts):
    result = hx.evaluate(curve=CURVE, target=target, **SOLINAS)
    (unit,) = (line for line in result.breakdown if line.name == "multiplier0")
    assert result.dsps == unit.dsps == dsps
    assert unit.area == unit.luts + dsps * block_luts


def test_without_products_there_are_no_dsp_blocks():
    assert hx.evaluate(curve=CURVE, target="asic", **SOLINAS).dsps is None
    assert hx.evaluate(curve="sect113r1", scalar_bits=4).dsps == 0


@pytest.mark.slow
def test_synthesis_finds_the_dsp_blocks_in_the_multiplier():
    require("yosys")
    knobs = {"curve": CURVE, "target": "virtex2", "partition": "multiplier", "host": "arm7tdmi"}
    result = hx.evaluate(**knobs, **SOLINAS, synthesize=True)
    assert {line.name: line.dsps for line in result.breakdown if line.dsps} == {"multiplier0": 3}
    assert (result.dsps, result.area_source) == (3, "synthesised")
