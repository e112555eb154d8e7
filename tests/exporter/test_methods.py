"""Exports of the methods that have a table or a recoder of their own, with every partition."""

import re

import pytest

import hwsw_explore as hx
from hwsw_explore.compile.partitions import PARTITIONS
from hwsw_explore.host.profile import FOLDER
from tests.exporter.exports import KOBLITZ, elaborate, export_small, icarus, run, small, table
from tests.support.c_libraries import STRICT
from tests.support.tools import require

pytestmark = pytest.mark.slow

METHODS = {"window": 3, "naf": 4, "comb": 3, "tnaf": 3}
# A profile that names no cpu gets portable C.
PORTABLE = (
    (FOLDER / "pontow2004.toml").read_text().replace('cpu = "arm7tdmi"\nwait_states = 1\n', "")
)


def knobs_for(method, partition, **more):
    digit = None if partition == "software" else 4
    knobs = {"method": method, "window_bits": METHODS[method], "partition": partition}
    return {"curve": KOBLITZ, "host": "arm7tdmi", "digit": digit, **knobs, **more}


def text_of(path):
    return " ".join(path.read_text().split())


@pytest.mark.parametrize("partition", [each for each in PARTITIONS if each != "software"])
@pytest.mark.parametrize("method", METHODS)
def test_the_testbench_passes(method, partition, tmp_path):
    require("iverilog")
    knobs = knobs_for(method, partition, recoding="host" if partition == "full" else "hardware")
    out = export_small(tmp_path, **knobs)
    assert icarus(out) == f"PASS cycles={hx.evaluate(**small(tmp_path, **knobs)).cycles}\n"
    windows = {row["Window"] for row in table((out / "registers.md").read_text(), "Window")}
    described = {each.inst_name for each in elaborate(out / "coprocessor.rdl").children()}
    expected = partition in ("field", "group")
    assert ("table_entry" in windows, "table_entry" in described) == (expected, expected)


def test_a_complete_ending_takes_its_last_digits_after_the_loop(tmp_path):
    out = export_small(tmp_path, **knobs_for("window", "group"))
    assert "but the last 2:" in (out / "listing.txt").read_text()
    assert "digit = *++next;" in (out / "firmware.c").read_text()


@pytest.mark.parametrize("recoding", ["hardware", "host"])
@pytest.mark.parametrize("method", METHODS)
def test_the_example_runs(method, recoding, tmp_path):
    require("cc")
    profile = tmp_path / "portable.toml"
    profile.write_text(PORTABLE)
    out = export_small(tmp_path, **knobs_for(method, "software", host=profile, recoding=recoding))
    run(out, "cc", *STRICT, "-O0", *sorted(out.glob("*.c")), "-o", "../example")
    run(out, "../example")


def test_loops_stay_loops_and_routines_functions(tmp_path):
    out = export_small(tmp_path, **knobs_for("window", "group"))
    c, verilog, listing = (text_of(out / n) for n in ("firmware.c", "testbench.v", "listing.txt"))
    assert "rounds = 3; rounds; rounds--) { block_double(); }" in c
    assert "repeat (3) begin run_double; end" in verilog
    assert "3 times: double add" in listing
    assert c.count("routine_sum();") == listing.count("call sum") == 3
    assert c.count("block_next_entry();") == 1


@pytest.mark.parametrize("validation", [True, False])
def test_a_comb_says_nothing_of_a_given_point(validation, tmp_path):
    out = export_small(tmp_path, **knobs_for("comb", "full", validation=validation))
    for file in ("datasheet.md", "registers.md", "coprocessor.h", "coprocessor.rdl"):
        text = text_of(out / file)
        for words in (
            "on the curve,",
            "not on the curve",
            "off the curve",
            "validation",
            "the point was",
            "up the point",
            "INPUT",
        ):
            assert words not in text, file
        assert ("base point" in text) == (file != "coprocessor.rdl")


def test_a_comb_on_a_curve_without_a_base_names_the_point_that_it_multiplies(tmp_path):
    design = {"curve": hx.curve(polynomial=[11, 2, 0], a=1, b=1), "method": "comb"}
    hx.export(**design, out=tmp_path / "out")
    x, y = hx.evaluate(**design, scalar=1).result
    assert f'base = ["{x:x}", "{y:x}"]' in (tmp_path / "out" / "curve.toml").read_text()


def test_a_combs_table_stays_in_rom(tmp_path):
    def ram(window_bits):
        out = export_small(tmp_path, **knobs_for("comb", "software", window_bits=window_bits))
        return re.search(r"_element\[(\d+)\]", text_of(out / "coprocessor.h"))[1]

    assert ram(2) == ram(3)


@pytest.mark.parametrize(
    ("partition", "recoding", "tables"),
    [
        ("software", "hardware", "its recoder's table and the table of multiples"),
        ("multiplier", "host", "the table of multiples"),
        ("group", "hardware", "its recoder's table"),
        ("group", "host", None),
        ("full", "hardware", None),
    ],
)
def test_the_datasheet_names_the_tables_that_a_cache_can_show(
    partition, recoding, tables, tmp_path
):
    out = export_small(tmp_path, **knobs_for("window", partition, recoding=recoding))
    found = re.search(r"The host indexes (.*?) by the key", text_of(out / "datasheet.md"))
    assert (found and found[1]) == tables
