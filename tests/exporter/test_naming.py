"""The name of an export, and two exports in one project."""

import re

import pytest

import hwsw_explore as hx
from hwsw_explore.cli.main import main
from tests.exporter.exports import (
    GENUS_2,
    contents,
    elaborate,
    export_small,
    fusesoc,
    run,
    small,
)
from tests.support.tools import require

REFUSED = {
    "is not accepted": ["", "1a", "a-b", "a b", "a.v", "../a", "_a", "a_", "a__b", "é", "a\n"],
    "up to 32": ["a" * 33, 5, None],
    "reserved in Verilog": ["module", "logic", "register", "namespace"],
    "keyword of SystemRDL": ["addrmap", "sw", "field"],
    "export's own testbench.v": ["testbench", "TestBench"],
    r"export's own \w+\.h": ["firmware", "Bus", "FIELD", "platform"],
    "would hide the C header": ["stdint", "Math"],
    "in the synthesis script": ["bus_buffer"],
    "cell in an FPGA's library": ["LUT4", "FDRE", "BUFG", "RAM32M"],
    "on Windows": ["aux", "COM1"],
    "has a signal so named": ["clk", "irq", "PSEL"],
}
PAIR = {
    "left": {},
    "Right_2": {"curve": GENUS_2, "bus": "axi-lite", "scalar_bits": 3, "target": "asic"},
}


@pytest.mark.parametrize(("why", "name"), [(why, n) for why in REFUSED for n in REFUSED[why]])
def test_a_bad_name_gets_one_line_and_nothing_is_written(tmp_path, why, name):
    with pytest.raises(hx.DesignError, match=why) as refusal:
        export_small(tmp_path, name=name)
    assert "\n" not in str(refusal.value)
    assert not (tmp_path / "out").exists()


def test_the_comment_of_the_design_file_repeats_the_name(tmp_path, monkeypatch):
    first = contents(export_small(tmp_path, name="ecc"))
    assert first.keys() >= {"ecc.v", "ecc.h", "ecc.rdl", "ecc.core", "ecc.sdc", "ecc.xdc"}
    assert not any(re.search(rb"(?i)coprocessor[_.]\w", text) for text in first.values())
    (command,) = re.findall(r"#   hwsw (export .*)", first["design.toml"].decode())
    monkeypatch.chdir(tmp_path / "out")
    with pytest.raises(SystemExit) as stop:
        main(command.replace("FOLDER", "../again").split())
    assert stop.value.code == 0
    assert contents(tmp_path / "again") == first


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [("coprocessor", "ecc", None), ("ecc", "coprocessor", "design.toml"), ("ecc", "ECC", None)],
)
def test_a_new_name_leaves_nothing_of_the_old_one(tmp_path, old, new, lost):
    out = export_small(tmp_path, name=old, target="asic")
    if lost:
        (out / lost).unlink()
    export_small(tmp_path, name=new)
    hx.export(out / "design.toml", tmp_path / "fresh", name=new)
    assert contents(out) == contents(tmp_path / "fresh")


def test_a_new_name_spares_the_users_files(tmp_path):
    out = export_small(tmp_path, name="old")
    (out / "old.xdc").write_text((out / "old.xdc").read_text() + "# my pins\n")
    (out / "old.lpf").write_text("mine")
    (out / "copy.v").write_bytes((out / "old.v").read_bytes())
    (out / "LICENSE").write_text("mine")
    (out / "next.rdl").write_text("mine")
    before = contents(out)
    with pytest.raises(hx.DesignError, match=r"next\.rdl was not written by hwsw"):
        export_small(tmp_path, name="next")
    assert contents(out) == before
    after = contents(export_small(tmp_path, name="newer"))
    kept = {"old.xdc", "old.lpf", "copy.v", "LICENSE", "next.rdl"}
    assert {name: after[name] for name in kept} == {name: before[name] for name in kept}
    assert {name for name in after if name.startswith("old")} < kept


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A folder with two exports, and what the testbench of each must print."""
    folder, verdicts = tmp_path_factory.mktemp("pair") / "project", {}
    folder.mkdir()
    for name, knobs in PAIR.items():
        knobs = small(folder.parent, **knobs)
        hx.export(knobs, folder / name, name=name)
        verdicts[name] = f"PASS cycles={hx.evaluate(knobs).cycles}\n"
    assert len(set(verdicts.values())) == 2
    return folder, verdicts


SOURCES = [f"{name}/{file}.v" for name in PAIR for file in (name, "testbench")]


def test_two_exports_in_one_icarus_project(project):
    require("iverilog")
    folder, verdicts = project
    for name, verdict in verdicts.items():
        top = f"-s{name}_testbench"
        assert run(folder, "iverilog", "-g2001", top, "-o", "../both.vvp", *SOURCES) == ""
        assert run(folder, "vvp", "../both.vvp") == verdict


@pytest.mark.slow
def test_two_exports_in_one_verilator_project(project):
    require("verilator", "g++")
    folder, verdicts = project
    # A build takes long, so one testbench is only elaborated.
    run(
        folder,
        "verilator",
        "--lint-only",
        "--timing",
        "--top-module",
        "Right_2_testbench",
        *SOURCES,
    )
    build = ("verilator", "--binary", "-CFLAGS", "-O0", "--Mdir", "../verilated")
    run(folder, *build, "--top-module", "left_testbench", *SOURCES)
    assert run(folder, "../verilated/Vleft_testbench").startswith(verdicts["left"])


def test_two_exports_in_one_address_map(project):
    folder, _ = project
    (folder.parent / "soc.rdl").write_text("addrmap soc { left a @ 0; Right_2 b @ 0x1000; };")
    soc = elaborate(*(folder / name / f"{name}.rdl" for name in PAIR), folder.parent / "soc.rdl")
    assert soc.find_by_path("b.status").absolute_address == 0x1000


@pytest.mark.slow
def test_two_exports_in_one_fusesoc_library(project):
    require("iverilog", "verilator", "make")
    folder, verdicts = project
    for name, verdict in verdicts.items():
        assert verdict in fusesoc(folder, "run", "--target=sim", name)
    assert "Warning" not in fusesoc(folder, "run", "--target=lint", "left")

    (folder / "soc.v").write_text("module soc; left a (); Right_2 b (); endmodule\n")
    (folder / "soc.core").write_text(
        "CAPI=2:\nname: ::soc:0\n"
        "filesets: {rtl: {file_type: verilogSource, files: [soc.v], depend: [left, Right_2]}}\n"
        "targets: {sim: {filesets: [rtl], toplevel: soc, flow: sim, flow_options: {tool: icarus}}}"
    )
    fusesoc(folder, "run", "--target=sim", "soc")


def test_fusesoc_fails_if_the_testbench_does(tmp_path):
    require("iverilog", "make")
    out = export_small(tmp_path)
    text = (out / "testbench.v").read_text()
    (out / "testbench.v").write_text(text.replace("RESULT0 = ", "RESULT0 = 1 ^ "))
    assert "FAIL: coordinate 0" in fusesoc(out, "run", "--target=sim", "coprocessor", fails=True)
