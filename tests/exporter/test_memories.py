"""Exported memories under other people's tools."""

import re

import pytest

import hwsw_explore as hx
from hwsw_explore.cost import synthesis
from hwsw_explore.cost.asic_flow import AsicReport
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.evaluation.build import build
from tests.exporter.exports import GENUS_2, export_small, icarus, run, small
from tests.support.tools import require

pytestmark = pytest.mark.slow


def code_of(verilog):
    return verilog[verilog.index("`default_nettype none") :].strip()


@pytest.mark.parametrize("access_cycles", [1, 2])
@pytest.mark.parametrize(
    "knobs",
    [
        {"read_ports": 1},
        {"control": "ram", "issue": "blocking"},
        {"partition": "field", "host": "avr", "multipliers": 2},
    ],
)
def test_reads_beyond_the_last_word_reach_no_result(tmp_path, knobs, access_cycles):
    """The constants' addresses follow the registers', and there Icarus reads X."""
    require("iverilog")
    knobs = knobs | {"storage": "ram", "access_cycles": access_cycles}
    folder, result = export_small(tmp_path, **knobs), hx.evaluate(**small(tmp_path, **knobs))
    (last,) = re.findall(r"elements \[0:(\d+)\]", (folder / "coprocessor.v").read_text())
    assert int(last) + 1 == result.registers
    assert result.registers & result.registers - 1, "a power of two leaves no address unused"
    assert icarus(folder) == f"PASS cycles={result.cycles}\n"


@pytest.mark.parametrize(
    "knobs", [{}, {"curve": GENUS_2, "storage": "ram"}, {"partition": "group", "host": "avr"}]
)
def test_asic_verilog_works_without_initial_blocks(tmp_path, knobs):
    require("iverilog", "verilator")
    knobs = knobs | {"target": "asic"}
    folder = export_small(tmp_path, **knobs)
    assert not re.search(r"\binitial\b", code_of((folder / "coprocessor.v").read_text()))
    assert icarus(folder) == f"PASS cycles={hx.evaluate(**small(tmp_path, **knobs)).cycles}\n"
    assert run(folder, "verilator", "--lint-only", "-Wall", "coprocessor.v") == ""


def test_asic_synthesis_reads_the_exported_text(tmp_path, monkeypatch):
    given = []
    monkeypatch.setattr(synthesis, "check_tools", lambda *_: None)
    monkeypatch.setattr(
        synthesis, "run_asic_flow", lambda text, *_: given.append(text) or AsicReport({}, 1, "a")
    )
    design = hx.Design(**small(tmp_path, target="asic"))
    synthesis.synthesize(build(design).coprocessor, load_target("asic"), tmp_path)
    exported = (export_small(tmp_path, target="asic") / "coprocessor.v").read_text()
    assert list(map(code_of, given)) == [code_of(exported)]


def test_an_fpga_gets_block_ram_for_a_large_rom(tmp_path):
    require("yosys")
    knobs = {"curve": "g3-general-61", "scalar_bits": 4, "digit": 1, "storage": "ram"}
    hx.export(knobs, tmp_path / "out")
    # The steps of synth_xilinx that decide this, without the seconds it takes to load its cells.
    script = "proc; opt; memory -nomap; memory_libmap -lib +/xilinx/brams_xc4v.txt -D HAS_SIZE_36"
    found = "select -assert-min 1 c:microcode* t:*BLOCKRAM* %i"
    command = f"read_verilog coprocessor.v; {script}; {found}"
    assert run(tmp_path / "out", "yosys", "-q", "-p", command) == ""
