"""The datasheet: its figures, its diagram, its claims and its commands."""

import re
import shlex
import sys
from collections import Counter
from types import SimpleNamespace

import pytest
from markdown_it import MarkdownIt

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.exporter.markdown import paragraph
from hwsw_explore.host.cpus.registry import CPUS
from tests.exporter.exports import GENUS_2, contents, export_small, run, small, table
from tests.support.hosts import require_cpu
from tests.support.tools import require

DESIGNS = {
    "plain": {"multipliers": 2, "inverters": 1},
    "irregular": {"method": "naf", "target": "asic", "clock_mhz": 2.5, "dividers": 1},
    "uploaded": {"control": "ram", "storage": "ram", "constants": "loadable", "target": "ecp5"},
    "two-clocks": {"partition": "group", "host": "avr", "host_mhz": 8, "clock_mhz": 20},
    "field": {"curve": GENUS_2, "partition": "field", "host": "arm7tdmi", "target": "virtex4"},
    "multiplier": {"partition": "multiplier", "host": "8051", "mac": True},
    "comb": {"method": "comb", "partition": "multiplier", "host": "arm7tdmi"},
    "software": {"partition": "software", "host": "avr", "digit": None},
}
# What fits a sheet of A4 at 8 points.
PAGE_LINES, PAGE_COLUMNS = 75, 110


@pytest.fixture(scope="module", params=DESIGNS)
def sheet(request, tmp_path_factory):
    folder, knobs = tmp_path_factory.mktemp(request.param), DESIGNS[request.param]
    out = export_small(folder, name="ecc", **knobs)
    page = (out / "datasheet.md").read_text("utf-8")
    items = {row["Item"]: row["Value"] for row in table(page, "Item")}
    result = hx.evaluate(**small(folder, **knobs))
    diagram = [line for line in page.splitlines() if line.startswith("    ")]
    return SimpleNamespace(out=out, page=page, items=items, result=result, diagram=diagram)


def number_before(unit, text):
    return float(re.search(rf"([\d,.]+) {unit}", text)[1].replace(",", ""))


def test_the_figures_are_those_of_evaluate(sheet):
    result, items = sheet.result, sheet.items
    times = {"Latency": result.cycles, "Worst case": result.cycles_max}
    for item, cycles in (times | {"Start to done": result.core_cycles}).items():
        assert (item in items) == (cycles is not None)
        if cycles:
            assert number_before("cycles", items[item]) == cycles
            time_us = result.time_us * cycles / result.cycles
            assert number_before("µs", items[item]) == pytest.approx(time_us, rel=1e-3)
    clock = items["Clock" if result.partition == "software" else "Clock and reset"]
    assert number_before("MHz", clock) == result.clock_mhz
    if result.partition == "software":
        assert list(items) == ["Host", "Clock", "Latency", "Worst case"]
        return
    assert items["Target"].startswith(f"{result.target}: ")
    assert number_before("MHz", items["Fastest clock, estimated"]) == result.fmax_mhz
    sizes = {"flip-flops": result.ffs, "LUTs,": result.luts, "block": result.brams}
    for unit, count in (sizes | {"gate": result.area_ge}).items():
        assert count is None or number_before(unit, items["Size, estimated"]) == count
    if result.power_uw:
        power = number_before("µW", items["Power, roughly estimated"])
        assert power == pytest.approx(result.power_uw, rel=0.05)
    assert ("share one clock" in items["Clock crossing"]) == (result.host_mhz is None)
    period = re.search(r"-period (\S+)", (sheet.out / "ecc.sdc").read_text())[1]
    assert float(period) == pytest.approx(1000 / result.clock_mhz, abs=1e-3)


def test_the_diagram_has_the_units_and_the_area_of_the_design(sheet):
    result, drawing = sheet.result, "\n".join(sheet.diagram)
    built = Counter(line.name[:-1] for line in result.breakdown if line.group == "units")
    drawn = re.findall(r"│ (\d+) (\w+?)s?: ", drawing)
    assert {pool: int(count) for count, pool in drawn} == built
    areas = re.findall(r"([\d,]+) (?:LUT|GE)", drawing)
    assert sum(int(area.replace(",", "")) for area in areas) == result.area
    if result.partition != "software":
        assert number_before("(?:register|variable)", drawing) == result.registers
        assert ("│ RAM" in drawing) == any(line.name == "RAM" for line in result.breakdown)
        assert ("scalar loop" in drawing) == (result.partition == "full")
        assert f"{result.bus} <─>│ bus slave" in drawing
        assert len({len(line) for line in sheet.diagram if not line.endswith("v")}) == 1


def test_it_is_one_page_that_lists_every_file(sheet):
    assert len(sheet.page.splitlines()) <= PAGE_LINES
    assert all(len(line) <= PAGE_COLUMNS for line in sheet.diagram)
    listed = [file for row in table(sheet.page, "File") for file in row["File"].split()]
    assert sorted([*listed, "datasheet.md", "terms.txt"]) == sorted(contents(sheet.out))


def test_every_source_file_has_the_licences_tag(sheet):
    tagged = {name for name, text in contents(sheet.out).items() if b"Identifier: MIT-0" in text}
    sources = {name for name in contents(sheet.out) if re.search(r"\.(v|c|h|rdl|core)$", name)}
    assert tagged == {*sources, "terms.txt"}


@pytest.mark.parametrize(
    ("knobs", "lost", "warning"),
    [
        ({"validation": False}, "no result for a point", "validation=false"),
        ({"fixed_length": False}, "the same cycles", "time of a run tells"),
        ({"control": "ram"}, "No address shows", "upload microcode"),
        ({"partition": "group", "host": "avr"}, "No address|the same cycles|reset", "bus shows"),
        ({"constants": "loadable", "control": "ram"}, "No address shows", "weak curve"),
        ({"output": "projective"}, None, "projective result"),
    ],
    ids=str,
)
def test_a_knob_that_opens_something_says_so(tmp_path, knobs, lost, warning):
    def claims(**knobs):
        page = " ".join((export_small(tmp_path, **knobs) / "datasheet.md").read_text().split())
        return re.search(r"Protected:(.*)Not protected:(.*?)##", page).groups()

    (safe, left_open), (protected, not_protected) = claims(), claims(**knobs)
    assert warning in not_protected
    assert warning not in left_open
    if lost:
        assert re.search(lost, safe)
        assert not re.search(lost, protected)


def test_it_tells_nothing_of_the_users_scalar_or_point(tmp_path):
    knobs = small(tmp_path, method="naf")
    curve = load_curve(knobs["curve"])
    hx.export(knobs, tmp_path / "default")
    hx.export(knobs, tmp_path / "key", scalar=3, point=curve.multiply(5, curve.base))
    default, key = contents(tmp_path / "default"), contents(tmp_path / "key")
    assert {name for name in key if key[name] != default[name]} == {"testbench.v", "design.toml"}


def test_no_line_of_a_paragraph_starts_a_list():
    for words in range(40, 52):
        text = paragraph("a " * words + "x^7 + x^6 - x + 1. And so on")
        assert [token.tag for token in MarkdownIt().parse(text)] == ["p", "", "p"]


def test_a_clock_beyond_the_estimate_is_pointed_out(tmp_path):
    page = (export_small(tmp_path, clock_mhz=5000) / "datasheet.md").read_text("utf-8")
    assert "`clk` at 5000 MHz, **which is above the fastest clock**" in page


@pytest.mark.slow
@pytest.mark.parametrize("cpu", CPUS)
def test_its_command_compiles_the_c_for_each_cpu(cpu, tmp_path):
    require_cpu(cpu)
    out = export_small(tmp_path, host=cpu, partition="group")
    rows = table((out / "datasheet.md").read_text("utf-8"), "File")
    (command,) = (row["Command, in this folder"] for row in rows if "bus.c" in row["File"])
    assert run(out, "sh", "-c", command) == ""
    objects = {path.stem for path in out.iterdir() if path.suffix in (".o", ".rel")}
    assert objects == {"bus", "firmware", "main"}


@pytest.mark.slow
def test_its_commands_run(tmp_path):
    require("iverilog", "verilator", "yosys", "make", "cc")
    out = export_small(tmp_path, name="ecc")
    rows = table((out / "datasheet.md").read_text("utf-8"), "File")
    python = f"XDG_CACHE_HOME=$PWD {shlex.quote(sys.executable)} -m"
    modules = {"hwsw": f"{python} hwsw_explore", "fusesoc": f"{python} fusesoc.main"}
    printed = {}
    for command in filter(None, (row["Command, in this folder"] for row in rows)):
        program, arguments = command.split(maxsplit=1)
        if program != "peakrdl":  # a front end of the compiler that the other tests use
            printed[program] = run(out, "sh", "-c", f"{modules.get(program, program)} {arguments}")
    assert "PASS" in printed["iverilog"]
    assert "PASS" in printed["fusesoc"]
    assert printed["verilator"] == printed["cc"] == ""
    assert "=== ecc ===" in printed["yosys"]
    assert (out / "again/ecc.v").read_bytes() == (out / "ecc.v").read_bytes()


def test_a_driver_that_counts_says_that_it_needs_its_clocks(sheet):
    counts = sheet.result.partition not in ("full", "software")
    assert ("A slower core" in sheet.items.get("Driver", "")) == counts
    assert ("ECC_POLLING" in sheet.page) == (counts and sheet.result.bus == "apb")


@pytest.mark.parametrize(("host", "fitted"), [("arm7tdmi", True), ("pontow2004", False)])
def test_the_latency_is_that_of_the_code_only_for_its_own_profile(tmp_path, host, fitted):
    page = (export_small(tmp_path, host=host) / "datasheet.md").read_text("utf-8")
    assert ("The latency assumes these options" in page) == fitted


@pytest.mark.parametrize(
    ("knobs", "names"),
    [({}, "x y"), ({"curve": "g2-f3f0-83", "formulas": "g2-f3f0-projective"}, "u0 u1 v0 v1")],
)
def test_a_projective_results_conversion_ends_in_the_affine_names(tmp_path, knobs, names):
    knobs = small(tmp_path) | knobs
    hx.export(out=tmp_path / "out", output="projective", **knobs)
    page = (tmp_path / "out/registers.md").read_text("utf-8")
    assert re.findall(r"(\w+) <- %", page) == names.split()
