"""The core's Verilog as a designer takes it: its modules, its names, and other people's tools."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hwsw_explore as hx
from hwsw_explore.cost.estimate import estimate
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.cost.target_verilog import verilog_for
from hwsw_explore.evaluation.build import build
from hwsw_explore.rtl.groups import module_of
from tests.exporter.exports import run, small
from tests.support.designs import design_knobs
from tests.support.tools import require

pytestmark = pytest.mark.slow

# The others write the same text as one of these.
TARGETS = ("artix7", "asic", "virtex2", "ecp5")
LINT = ("verilator", "--lint-only", "-Wall")


def core(folder, **knobs):
    return build(hx.Design(**small(folder, **knobs))).coprocessor


def text_of(design, name="ecc", target="artix7"):
    return verilog_for(design, load_target(target), name=name)


def modules(text):
    """The code of each module, by its name."""
    code = re.sub(r"//.*", "", text)
    return dict(re.findall(r"^module (\w+) #?\((.*?)^endmodule", code, re.MULTILINE | re.DOTALL))


@settings(max_examples=settings.default.max_examples // 3)
@given(
    design_knobs(("full", "full", "multiplier", "field", "group")),
    st.sampled_from(TARGETS),
    st.sampled_from([(), ("--top-module", "ecc")]),
)
def test_any_core_is_clean_and_its_top_is_only_instances_and_named_wires(knobs, target, options):
    require("verilator")
    text = text_of(build(hx.Design(**knobs)).coprocessor, target=target)
    with TemporaryDirectory() as folder:
        Path(folder, "ecc.v").write_text(text)
        assert run(folder, *LINT, *options, "ecc.v") == ""

    top = modules(text)["ecc"]
    assert not re.search(r"\b(always|reg|assign|initial)\b", top)
    assert set(re.findall(r"(\w+) =", top)) <= {"unused"}
    assert re.findall(r"\w+_(?:and|or|xor|not|mux|eq|lt|gt|add|sub)\d+\b", top) == []


def test_the_only_waiver_is_that_of_one_line(tmp_path):
    lines = text_of(core(tmp_path)).splitlines()
    first, last = (number for number, line in enumerate(lines) if "verilator" in line)
    assert re.findall(r"verilator (.*?) \*/", lines[first]) == [
        "lint_save",
        "lint_off DECLFILENAME",
    ]
    assert re.fullmatch(r"module ecc_\w+ \(", lines[first + 1])
    assert (last, lines[last]) == (first + 2, "/* verilator lint_restore */")


@pytest.mark.parametrize("knobs", [{}, {"storage": "ram", "pipeline": 2}])
def test_each_line_of_the_breakdown_has_its_module(tmp_path, knobs):
    design = core(tmp_path, **knobs)
    lines = [part.name for part in estimate(design, load_target("artix7")).breakdown]
    found = set(modules(text_of(design)))
    assert found - {"ecc_boundary"} == {"ecc", *(f"ecc_{module_of(line)}" for line in lines)}
    assert found > {"ecc_multiplier0", "ecc_sequencer", "ecc_bus_slave"}


def test_ports_and_registers_say_what_they_hold(tmp_path):
    design = core(tmp_path)
    text = text_of(design)
    assert ".result(multiplier0_result)" in text
    assert "input wire [12:0] operand_a," in modules(text)["ecc_multiplier0"]
    for window in design.address_map.windows:
        if window.writable and window.register is not None:
            assert f"//   r{window.register}: {window.name}\n" in text


def test_two_cores_share_a_project(tmp_path):
    require("iverilog", "yosys")
    texts = {
        "left": text_of(core(tmp_path), "left"),
        "right": text_of(core(tmp_path, storage="ram", digit=2), "right"),
    }
    for name, text in texts.items():
        (tmp_path / f"{name}.v").write_text(text)
        assert all(re.fullmatch(rf"{name}(_\w+)?", each) for each in modules(text))
    # A file that comes later may rely on implicit nets.
    (tmp_path / "later.v").write_text("module later(input a); assign b = a; endmodule\n")
    files = ("left.v", "right.v", "later.v")
    assert run(tmp_path, "iverilog", "-g2001", "-o", "both", *files) == ""
    script = "read_verilog left.v right.v; hierarchy -check"
    assert run(tmp_path, "yosys", "-q", "-p", script) == ""


def test_the_name_changes_nothing_else(tmp_path):
    """Yosys names cells after their lines, and those names steer the router."""
    design, long = core(tmp_path, pipeline=1), "the_core_of_a_project_with_long_names"
    assert text_of(design, long, "ecp5").replace(long, "ecc") == text_of(design, "ecc", "ecp5")


@pytest.mark.parametrize("name", ["busy", "r0", "result", "u_sequencer"])
def test_a_name_that_is_also_used_inside(tmp_path, name):
    require("verilator")
    (tmp_path / f"{name}.v").write_text(text_of(core(tmp_path), name))
    assert run(tmp_path, *LINT, f"{name}.v") == ""


@pytest.mark.parametrize("name", ["clk", "done", "PSEL", "unused", "to_luts"])
def test_a_name_that_cannot_give_way_is_refused(tmp_path, name):
    with pytest.raises(hx.DesignError, match=f"'{name}' cannot name the Verilog module"):
        text_of(core(tmp_path), name)


@pytest.mark.parametrize(
    "knobs",
    [
        {"storage": "ram", "access_cycles": 2, "control": "ram"},
        {"storage": "ram", "pipeline": 1},
        {"storage": "ram", "pipeline": 3},
        {"storage": "ram", "pipeline": 2, "access_cycles": 2, "forwarding": True},
    ],
)
def test_a_memory_keeps_its_registers_without_flattening(tmp_path, knobs):
    """A block RAM needs read ports that Yosys has merged with a register."""
    require("yosys")
    (tmp_path / "ecc.v").write_text(text_of(core(tmp_path, **knobs)))

    def clocked_ports(first):
        script = f"read_verilog ecc.v; hierarchy -top ecc; proc; {first} opt; memory -nomap"
        run(tmp_path, "yosys", "-q", "-p", f"{script}; write_json cells.json")
        return {
            cell["parameters"]["MEMID"].split(".")[-1].strip("\\"): sorted(
                cell["parameters"]["RD_CLK_ENABLE"]
            )
            for module in json.loads((tmp_path / "cells.json").read_text())["modules"].values()
            for cell in module["cells"].values()
            if cell["type"].startswith("$mem")
        }

    flat = clocked_ports("setattr -mod -unset keep_hierarchy; flatten;")
    assert "1" in flat["elements"]
    assert clocked_ports("") == flat
