"""Memories in the estimate, held against what Yosys finds in the Verilog."""

import json
import subprocess

import pytest

from hwsw_explore.cost.estimate import estimate
from hwsw_explore.cost.memory import _as_primitives
from hwsw_explore.cost.synthesis import synthesize
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.netlist.verilog.writer import to_verilog
from hwsw_explore.rtl.ram import RamArray
from hwsw_explore.rtl.top import generate
from tests.cost.support import coprocessor
from tests.support.tools import require

pytestmark = pytest.mark.slow


def yosys_cells(folder, verilog, script):
    require("yosys")
    (folder / "design.v").write_text(verilog)
    commands = f"read_verilog design.v; {script}; write_json cells.json"
    subprocess.run(["yosys", "-q", "-p", commands], cwd=folder, check=True, timeout=120)
    module = json.loads((folder / "cells.json").read_text())["modules"]["coprocessor"]
    return list(module["cells"].values())


@pytest.mark.parametrize(
    ("target", "knobs"),
    [
        ("asic", {"read_ports": 1}),
        ("asic", {"control": "ram", "issue": "blocking"}),
        ("artix7", {"write_ports": 2, "multipliers": 2, "constants": "loadable"}),
    ],
)
def test_a_ram_has_only_the_words_that_it_needs(tmp_path, target, knobs):
    design = coprocessor(storage="ram", **knobs)
    needed = {"\\elements": design.datapath.registers}
    if design.machine.control == "ram":
        needed["\\microcode"] = len(design.microcode.words)
    assert all(depth & depth - 1 for depth in needed.values()), "a power of two would show nothing"
    verilog = to_verilog(generate(design))

    memories = yosys_cells(tmp_path, verilog, "proc; opt; memory -nomap")
    found = [cell["parameters"] for cell in memories if cell["type"].startswith("$mem")]
    assert {each["MEMID"]: int(each["SIZE"], 2) for each in found}.items() >= needed.items()

    cells = yosys_cells(tmp_path, verilog, "synth -noabc")
    flip_flops = sum("DFF" in cell["type"] for cell in cells)
    assert estimate(design, load_target(target)).ffs == pytest.approx(flip_flops, rel=0.03)


def test_spare_words_keep_a_ram_out_of_flip_flops():
    require("yosys")
    design, target = coprocessor(storage="ram"), load_target("virtex-e")
    depth = design.datapath.registers
    assert _as_primitives(RamArray(depth, design.machine.field.m, 2, 1), depth, target) is None
    synthesised, estimated = synthesize(design, target), estimate(design, target)
    assert estimated.ffs == pytest.approx(synthesised.ffs, rel=0.03)
    assert next(part.ffs for part in estimated.breakdown if part.name == "RAM") == 0
