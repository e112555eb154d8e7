"""Plug-ins in workers, on a cluster and in the store, from files and from a notebook's cells."""

import os
import subprocess
import sys
from pathlib import Path
from threading import Lock

import pytest
from distributed import Client, LocalCluster

import hwsw_explore as hx
from hwsw_explore.plugins.plugin import load_plugin
from tests.support.cli import hwsw
from tests.support.plugins import CURVE, CYCLES, MOF, SPLIT, UNIT, edit, figures
from tests.support.sweeps import TINY


@pytest.mark.slow
def test_a_sweep_keeps_its_other_rows_and_its_store_sees_an_edit():
    def sweep():
        run = hwsw("sweep", CURVE, f"multiplier_kind=lsd,{SPLIT}", "lanes=1,2,4", "--jobs=2")
        return run, hx.load("out")

    line = edit(CYCLES, "return -(-self.field.m // (self.lanes % 4))")
    run, table = sweep()
    assert table["status"].tolist() == ["ok", "ok", "ok", "error"]
    assert f"1 error: own_unit.py, line {line}: ZeroDivisionError" in run.out
    assert "Computed 1 points, and took 3" in sweep()[0].out

    before = os.stat("own_unit.py")
    edit("% 4", "* 2")
    os.utime("own_unit.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    run, edited = sweep()
    assert "Computed 3 points, and took 1" in run.out
    assert " lanes " in run.out
    assert edited["verified"].all()
    assert edited["cycles"][1] == table["cycles"][2]


@pytest.mark.slow
def test_the_same_holds_for_a_method():
    def sweep():
        run = hwsw("sweep", CURVE, f"method=naf,{MOF}", "window_bits=2,3", "--jobs=2")
        return run.out, hx.load("out")["status"].tolist()

    line = edit("= self.window_bits", "= {2: 2}[self.window_bits]", "own_method.py")
    out, statuses = sweep()
    assert statuses == ["ok", "ok", "ok", "error"]
    assert f"own_method.py, line {line}: KeyError: 3" in out
    edit("{2: 2}", "{3: 3}", "own_method.py")
    out, statuses = sweep()
    assert statuses == ["ok", "ok", "error", "ok"]
    assert "Computed 2 points, and took 2" in out


#: A notebook's cells: the example, with a helper and a constant from other cells.
CELLS = [
    "from functools import cache\nEXTRA = 0\nunused = open(__import__('os').devnull)",
    "@cache\ndef cycles(m, lanes):\n    return -(-m // lanes) + EXTRA",
    UNIT.replace(CYCLES, "return cycles(self.field.m, self.lanes)"),
    "@dataclass(frozen=True)\nclass Wide(SplitMultiplier):\n    lanes: int = 6",
]


@pytest.fixture
def notebook():
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    main = sys.modules["__main__"]
    shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))

    def run(*cells):
        for cell in cells:
            shell.run_cell(cell, store_history=True).raise_error()
        return shell.user_ns

    run(*CELLS)
    yield run
    shell.user_ns["unused"].close()
    sys.modules["__main__"] = main


def test_a_class_changes_with_what_it_refers_to(notebook):
    def digest(*cells):
        return load_plugin("multiplier_kind", notebook(*cells)["Wide"]).digest

    first = digest()
    assert digest("other = 1", *CELLS[1:]) == first
    assert digest("EXTRA = 1") != first
    assert digest("EXTRA = 0") == first
    assert digest(CELLS[1].replace("+", "-")) != first


def test_a_notebooks_class_is_exported_as_a_file(notebook):
    result = hx.evaluate(curve=TINY, multiplier_kind=notebook()["Wide"])
    hx.export(result, out="core")
    again = figures("core/design.toml")
    assert (again["cycles"], again["area"], again["lanes"]) == (result.cycles, result.area, 6)
    notebook(
        "import fractions; EXTRA = fractions.Fraction(0)", CELLS[1].replace("EXTRA", "int(EXTRA)")
    )
    with pytest.raises(hx.PluginError, match=r"it uses EXTRA = Fraction\(0, 1\). Put it in a file"):
        hx.export(result, out="core")


def test_a_fault_in_a_cell_has_its_line(notebook):
    wide = notebook("def cycles(m, lanes):\n    return m.bits")["Wide"]
    with pytest.raises(hx.PluginError, match=r"ipython.*, line 2: AttributeError"):
        hx.evaluate(curve=TINY, multiplier_kind=wide)
    notebook()["cycles"] = Lock()
    with pytest.raises(hx.PluginError, match="cannot be sent to a worker"):
        hx.evaluate(curve=TINY, multiplier_kind=wide)


@pytest.mark.slow
def test_a_clusters_workers_need_none_of_the_users_files(notebook, tmp_path, monkeypatch):
    (tmp_path / "far away").mkdir()
    monkeypatch.chdir(tmp_path / "far away")
    settings = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(**settings, host="127.0.0.1") as cluster, Client(cluster) as client:
        monkeypatch.chdir(tmp_path)
        assert not any(client.run(os.path.exists, "own_unit.py").values())

        def cycles():
            kinds = [SPLIT, notebook()["Wide"]]
            table = hx.sweep(curve=TINY, multiplier_kind=kinds, lanes=[2, 3], executor=client)
            assert table["verified"].all()
            assert table["multiplier_kind"].tolist() == [SPLIT] * 2 + ["python:Wide"] * 2
            return table["cycles"].tolist()

        methods = hx.sweep(curve=TINY, method=MOF, window_bits=[2, 3], executor=client)
        assert methods["verified"].tolist() == [True, True]
        here = [hx.evaluate(curve=TINY, multiplier_kind=SPLIT, lanes=n).cycles for n in (1, 2, 3)]
        assert cycles() == here[1:] * 2
        # The workers are still the same, with their caches.
        edit(CYCLES, "return self.field.m")
        notebook("def cycles(m, lanes):\n    return m")
        assert cycles() == here[:1] * 4


SCRIPT = """
import own_unit
from hwsw_explore.api.arguments import as_space
from hwsw_explore.api.sweep import sweep_space
from hwsw_explore.sweeps.evaluator import Plan
from pathlib import Path

kinds = [SplitMultiplier, own_unit.SplitMultiplier]
space = as_space(None, {"curve": "tiny.toml", "multiplier_kind": kinds})
Path("own_unit.py").rename("hidden")
found = sweep_space(space, Plan(jobs=1, store=Path("store")), "area,cycles", None, None)
Path("hidden").rename("own_unit.py")
print(found.computed, found.reused, found.table["verified"].all())
"""


@pytest.mark.slow
def test_a_scripts_classes_keep_their_rows_from_one_session_to_the_next():
    def session():
        return subprocess.check_output([sys.executable, "-B", "script.py"], text=True).split()

    Path("script.py").write_text(UNIT.replace("s ^ term", "term ^ s") + SCRIPT)
    assert session() == ["2", "0", "True"]
    edit(CYCLES, "return self.field.m", "script.py")
    assert session() == ["1", "1", "True"]
