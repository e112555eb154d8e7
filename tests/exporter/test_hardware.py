"""Exported Verilog under other people's tools."""

import json
import re

import pytest

import hwsw_explore as hx
from hwsw_explore.design.design import KNOBS
from hwsw_explore.netlist.verilog.writer import to_verilog
from hwsw_explore.rtl.component import build_alone
from hwsw_explore.rtl.one_hot import OneHotMultiplexer
from tests.exporter.exports import GENUS_2, KOBLITZ, export_small, icarus, run, small
from tests.support.designs import REGISTER_FILE
from tests.support.tools import require

pytestmark = pytest.mark.slow

DESIGNS = {
    "plain": {},
    "wide": {"multipliers": 3, "chain": True, "control": "hardwired", "output": "projective"},
    "uploaded": {
        "method": "naf",
        "storage": "ram",
        "control": "ram",
        "constants": "loadable",
        "issue": "blocking",
        "issue_cycles": 2,
        "access_cycles": 2,
        "multiplier_kind": "msd",
        "host": "8051",
    },
    "host-port": {
        "storage": "ram",
        "read_ports": 1,
        "access_cycles": 2,
        "issue": "blocking",
        "interconnect": "bus",
        "host_port": True,
        "bus_width": 3,
    },
    "any-length": {"fixed_length": False, "storage": "ram"},
    "x-only": {"output": "x", "multiplier_kind": "in-place", "squarers": 0},
    "spare-registers": REGISTER_FILE
    | {"curve": GENUS_2, "multiplier_kind": "umi2-alu", "squarers": 0, "constants": "loadable"},
    "recoded": {"recoding": "host", "method": "window"},
    "comb": {"method": "comb", "window_bits": 3},
    "tnaf": {"curve": KOBLITZ, "method": "tnaf", "window_bits": 3},
    "affine": {"formulas": "ec-affine", "method": "binary-rl", "dividers": 1, "bus": "ports"},
    "genus-2": {"curve": GENUS_2, "multiplier_kind": "umi1", "squarers": 0, "bus_width": 3},
    "group": {
        "partition": "group",
        "host": "arm7tdmi",
        "method": "binary",
        "inverters": 1,
        "inverter_kind": "right-shift",
        "latch_cycles": 2,
        "latch_overlap": True,
    },
    "group-ports": {"partition": "group", "host": "avr", "multiplier_kind": "umi2"},
    "field": {
        "partition": "field",
        "host": "arm7tdmi",
        "storage": "ram",
        "multipliers": 2,
        "inverters": 1,
        "inverter_kind": "two-step",
    },
    "field-ports": {
        "partition": "field",
        "host": "8051",
        "storage": "registers",
        "multiplier_kind": "karatsuba",
        "stages": 2,
    },
    "multiplier": {"partition": "multiplier", "host": "arm7tdmi", "multipliers": 2, "mac": True},
    "multiplier-ports": {"partition": "multiplier", "host": "avr", "method": "naf"},
}
PIPELINED = {
    "decoded-ahead": DESIGNS["uploaded"] | {"pipeline": 1},
    "forwarded": {"pipeline": 3, "forwarding": True, "digit": 1, "fixed_length": False},
    "forwarded-ram": {"pipeline": 2, "forwarding": True, "storage": "ram", "access_cycles": 2},
    "pipelined-field": DESIGNS["field"] | {"pipeline": 3},
    "pipelined-multiplier": DESIGNS["multiplier-ports"] | {"pipeline": 2},
}
DESIGNS |= PIPELINED
DESIGNS |= {
    "full-axi": {"bus": "axi-lite", "bus_width": 64, "storage": "ram", "pipeline": 1},
    "group-axi": {"partition": "group", "host": "arm7tdmi", "bus": "axi-lite", "host_mhz": 7.3},
    "field-axi": DESIGNS["field"] | {"bus": "axi-lite", "bus_cycles": 3},
    "multiplier-axi": DESIGNS["multiplier"] | {"bus": "axi-lite", "host_mhz": 99, "clock_mhz": 8},
}


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """Each design's folder, and its result from `evaluate`."""
    found = {}
    for name, knobs in DESIGNS.items():
        folder = tmp_path_factory.mktemp(name)
        found[name] = export_small(folder, **knobs), hx.evaluate(**small(folder, **knobs))
    return found


@pytest.mark.parametrize(
    "knob",
    [
        "multiplier_kind",
        "inverter_kind",
        "storage",
        "control",
        "issue",
        "method",
        "constants",
        "interconnect",
    ],
)
def test_the_designs_cover_every_choice(exports, knob):
    used = {getattr(result, knob) for _, result in exports.values()}
    # test_prime_fields.py exports these.
    assert used >= set(KNOBS[knob].choices) - {"montgomery", "solinas"}


def test_every_partition_is_exported_with_every_bus(exports):
    pins = {"PSEL": "apb", "AWVALID": "axi-lite", "data_out": "ports"}
    built = {
        (result.partition, bus)
        for folder, result in exports.values()
        for pin, bus in pins.items()
        if pin in (folder / "coprocessor.v").read_text()
    }
    partitions = set(KNOBS["partition"].choices) - {"software"}
    assert built == {(each, bus) for each in partitions for bus in KNOBS["bus"].choices}


@pytest.mark.parametrize("name", DESIGNS)
def test_icarus_counts_the_reported_cycles(exports, name):
    require("iverilog")
    folder, result = exports[name]
    assert icarus(folder) == f"PASS cycles={result.cycles}\n"


@pytest.mark.parametrize("name", DESIGNS)
def test_verilator_has_no_warning(exports, name):
    require("verilator")
    assert run(exports[name][0], "verilator", "--lint-only", "-Wall", "coprocessor.v") == ""


@pytest.mark.parametrize("name", DESIGNS)
def test_yosys_makes_no_latch_and_no_loop(exports, name):
    require("yosys")
    folder, _ = exports[name]
    script = (
        "read_verilog coprocessor.v; hierarchy -top coprocessor;"
        " setattr -mod -unset keep_hierarchy; synth -flatten -noabc; check -assert"
    )
    assert run(folder, "yosys", "-q", "-p", f"{script}; write_json ../cells.json") == ""
    module = json.loads((folder.parent / "cells.json").read_text())["modules"]["coprocessor"]
    kinds = " ".join({cell["type"] for cell in module["cells"].values()})
    assert "DFF" in kinds
    assert not re.search(r"LATCH|\$_SR_", kinds, re.IGNORECASE)


@pytest.mark.parametrize("name", DESIGNS)
def test_the_register_map_has_the_ports_of_the_verilog(exports, name):
    folder, _ = exports[name]
    verilog, page = ((folder / file).read_text() for file in ("coprocessor.v", "registers.md"))
    top_ports = verilog.split("module coprocessor (")[1].split(");")[0]
    declared = re.findall(r"(in|out)put wire (?:\[(\d+):0\] )?(\w+)", top_ports)
    described = re.findall(r"^\| `(\w+)` \| (in|out) \| (\d+) ", page, re.MULTILINE)
    assert set(described) == {(port, way, str(int(top or 0) + 1)) for way, top, port in declared}


@pytest.mark.parametrize("scalar", [0, 1, 0x7F])
@pytest.mark.parametrize("name", ["plain", "any-length", "uploaded", "field", "multiplier"])
def test_the_extreme_scalars(tmp_path, name, scalar):
    require("iverilog")
    knobs = DESIGNS[name] | {"scalar": scalar}
    cycles = hx.evaluate(**small(tmp_path, **knobs)).cycles
    assert icarus(export_small(tmp_path, **knobs)) == f"PASS cycles={cycles}\n"


def test_numbers_beyond_one_line_and_cycles_beyond_32_bits(tmp_path):
    require("iverilog")
    costs = "".join(f"{name} = 1\n" for name in ("mul", "sqr", "send", "receive", "command"))
    (tmp_path / "slow.toml").write_text(
        'clock_mhz = 1\nbus = "apb"\nbus_width = 32\nbus_cycles = 2\n'
        f"[cycles]\n{costs}add = 5000000000\ndigit = 1\n"
    )
    knobs = {"curve": "B-283", "scalar_bits": 3, "digit": 64, "output": "projective"}
    knobs |= {"partition": "multiplier", "host": str(tmp_path / "slow.toml")}
    hx.export(knobs, tmp_path / "out")
    cycles = hx.evaluate(knobs).cycles
    assert cycles > 2**32
    assert icarus(tmp_path / "out") == f"PASS cycles={cycles}\n"


_PRODUCT = r"(?s)(module coprocessor_multiplier0 .*?assign result =)"
DAMAGE = {
    "wrong arithmetic": (_PRODUCT, r"\1 13'd4 ^", "FAIL"),
    "unknown data": (_PRODUCT + "[^;]*", r"\1 13'bx", "unknown"),
    "hang": (r"((?:wire|assign) advance =)[^;]*", r"\1 1'b0", "timeout"),
    "early done": (r"(assign done =)[^;]*", r"\1 busy", "a run took 1 cycles"),
    "no reset": (r"if \(rst\) busy", "if (0) busy", "idle is wrong or unknown"),
    "deaf bus": (r"(assign PREADY =)[^;]*", r"\1 1'b0", "PREADY"),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", ["plain", "multiplier"])
def test_a_damaged_design_fails(exports, tmp_path, name, damage):
    require("iverilog")
    pattern, replacement, reason = DAMAGE[damage]
    sound, damaged = exports[name][0], tmp_path / "damaged"
    verilog, changes = re.subn(pattern, replacement, (sound / "coprocessor.v").read_text())
    assert changes == 1
    damaged.mkdir()
    (damaged / "coprocessor.v").write_text(verilog)
    (damaged / "testbench.v").write_text((sound / "testbench.v").read_text())
    line, *_ = icarus(damaged, fails=True).splitlines()
    assert line.startswith("FAIL")
    assert reason in line


def test_verilator_counts_the_reported_cycles_of_a_pipelined_core(exports):
    require("verilator", "g++")
    folder, result = exports["forwarded"]
    build = ("verilator", "--binary", "-CFLAGS", "-O0", "--Mdir", "../verilated")
    run(folder, *build, "testbench.v", "coprocessor.v")
    assert run(folder, "../verilated/Vtestbench").startswith(f"PASS cycles={result.cycles}\n")


@pytest.mark.parametrize("synthesis", ["synth -noabc", "synth_ecp5", "synth_xilinx"])
def test_the_copies_of_a_select_line_survive_synthesis(tmp_path, synthesis):
    require("yosys")
    module = OneHotMultiplexer(bits=100, options=(None, None, None))
    verilog = to_verilog(build_alone(module)[0])

    def flip_flops(text):
        (tmp_path / "lanes.v").write_text(text)
        script = f"read_verilog lanes.v; {synthesis} -top coprocessor; write_json cells.json"
        run(tmp_path, "yosys", "-q", "-p", script)
        cells = json.loads((tmp_path / "cells.json").read_text())["modules"]["coprocessor"]["cells"]
        return sum(bool(re.search("FF|FD", cell["type"])) for cell in cells.values())

    assert flip_flops(verilog) == 3 * len(module.lanes()) > 3
    if synthesis == "synth -noabc":
        assert flip_flops(re.sub(r"\(\*.*?\*\)", "", verilog)) == 3


def test_the_exit_status_in_verilator(exports, tmp_path):
    require("verilator", "g++")
    sound, result = exports["plain"]
    (tmp_path / "testbench.v").write_text((sound / "testbench.v").read_text())
    # One build serves both runs, since the damage is switched on from the command line.
    pattern, _, _ = DAMAGE["wrong arithmetic"]
    switch = r"""\1 ($test$plusargs("damage") != 0 ? 13'd4 : 13'd0) ^"""
    verilog = re.sub(pattern, switch, (sound / "coprocessor.v").read_text())
    (tmp_path / "coprocessor.v").write_text(verilog)
    run(tmp_path, "verilator", "--binary", "-CFLAGS", "-O0", "testbench.v", "coprocessor.v")
    assert run(tmp_path, "obj_dir/Vtestbench").startswith(f"PASS cycles={result.cycles}\n")
    assert run(tmp_path, "obj_dir/Vtestbench", "+damage", fails=True).startswith("FAIL")
