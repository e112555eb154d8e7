import os

import pytest

from hwsw_explore import tools
from hwsw_explore.cost import cache
from hwsw_explore.cost.estimate import estimate
from hwsw_explore.cost.fpga_flow import run_fpga_flow
from hwsw_explore.cost.synthesis import synthesize
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.cost.target_verilog import verilog_for
from hwsw_explore.errors import CheckError, DesignError
from hwsw_explore.netlist.verilog.origins import Origins
from tests.benchmarks.cost_designs import LIBERTY
from tests.benchmarks.default_flow import luts_of, users_cells
from tests.cost.support import coprocessor
from tests.support.tools import require

pytestmark = pytest.mark.slow

ARTIX, ASIC = load_target("artix7"), load_target("asic")


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def test_yosys_agrees_with_the_estimate_and_runs_once(monkeypatch):
    require("yosys")
    design = coprocessor(storage="ram")
    cost, estimated = synthesize(design, ARTIX), estimate(design, ARTIX)
    assert (cost.source, cost.fmax_mhz) == ("synthesised", estimated.fmax_mhz)
    assert estimated.luts == pytest.approx(cost.luts, rel=0.1)
    assert estimated.ffs == pytest.approx(cost.ffs, rel=0.03)
    assert cost.luts == sum(part.luts for part in cost.breakdown)
    assert tools.YOSYS.version().startswith("Yosys")

    monkeypatch.setattr(tools.Tool, "run", lambda *_: pytest.fail("Yosys ran again"))
    assert synthesize(design, ARTIX) == cost


def test_a_users_own_command_gives_the_estimate():
    """Without its kept modules and boundaries, such a core takes half as many LUTs again."""
    require("yosys")
    design = coprocessor(23, digit=12)
    cells = users_cells(verilog_for(design, ARTIX), " -flatten -noiopad")
    assert estimate(design, ARTIX).luts == pytest.approx(luts_of(cells), rel=0.1)


def test_the_asic_flow_takes_a_library_with_an_awkward_name(tmp_path, monkeypatch):
    require("yosys", "sta")
    if not LIBERTY.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("qflow-tech-osu018 is not installed")
    liberty = tmp_path / 'my "cells"; [exit] $x.lib'
    liberty.write_bytes(LIBERTY.read_bytes())
    scratch = tmp_path / "Ann's files; $x"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setattr("tempfile.tempdir", None)
    design = coprocessor()
    cost, estimated = synthesize(design, ASIC, liberty), estimate(design, ASIC)
    assert estimated.area_ge == pytest.approx(cost.area_ge, rel=0.15)
    assert estimated.fmax_mhz == pytest.approx(cost.fmax_mhz, rel=0.25)
    assert len(cost.critical_path.split(" > ")) == 2


def test_asic_needs_a_liberty_file(tmp_path):
    require("yosys", "sta")
    (tmp_path / "notes.txt").write_text("no cells here")
    for liberty, message in [
        (None, "needs a cell library: give --liberty FILE"),
        (tmp_path / "absent.lib", "cannot read .*absent.lib: No such file"),
        (tmp_path / "notes.txt", "notes.txt is not a Liberty file"),
    ]:
        with pytest.raises(DesignError, match=message):
            synthesize(coprocessor(), ASIC, liberty)


def test_a_missing_tool_comes_with_its_install_command(monkeypatch):
    monkeypatch.setattr(tools.shutil, "which", lambda *_, **__: None)
    with pytest.raises(DesignError, match=r"yosys, .* Install it with: apt-get install yosys"):
        synthesize(coprocessor(), ARTIX)


def test_a_failing_tool_is_quoted_and_not_cached():
    require("yosys")
    with pytest.raises(CheckError, match=r"(?s)yosys ended with status 1.*syntax error"):
        run_fpga_flow("module broken(", Origins({}, {}), ARTIX.technology)
    assert not cache.cache_folder().exists()


def test_the_cache_tells_keys_apart_and_survives_damage():
    assert cache.cached([b"a", b"bc"], lambda: {"n": 1}) == {"n": 1}
    assert cache.cached([b"ab", b"c"], lambda: {"n": 2}) == {"n": 2}
    assert cache.cached([b"a", b"bc"], lambda: {"n": 3}) == {"n": 1}
    for path in cache.cache_folder().iterdir():
        path.write_text('{"cut')
    assert cache.cached([b"a", b"bc"], lambda: {"n": 4}) == {"n": 4}
    for path in cache.cache_folder().iterdir():
        path.write_text(path.read_text().replace('"n": 4', '"n": 7'))
    assert cache.cached([b"a", b"bc"], lambda: {"n": 5}) == {"n": 5}


def test_an_unwritable_cache_only_costs_time(tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert cache.cached([b"key"], lambda: {"n": 1}) == {"n": 1}
