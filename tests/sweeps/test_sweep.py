import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import psutil
import pytest

import hwsw_explore as hx
from hwsw_explore.design.presets import presets
from hwsw_explore.report import files
from hwsw_explore.results.table import as_table
from tests.support.cli import hwsw
from tests.support.sweeps import TINY, Spy, curve_file, wait_until


@pytest.fixture
def spy(tmp_path, monkeypatch):
    return Spy(tmp_path, monkeypatch)


def test_rows_are_those_of_evaluate_in_the_order_of_the_space(spy, capfd):
    told = []
    table = hx.sweep(
        curve=TINY,
        bus_width=[32, 8],
        digit=[5, 2],
        read_ports=[1, 2],
        jobs=2,
        progress=lambda *counts: told.append(counts),
    )
    alone = [hx.evaluate(curve=TINY, bus_width=w, digit=d) for w in (32, 8) for d in (5, 2)]
    pd.testing.assert_frame_equal(table, as_table(result.row() for result in alone))
    assert spy.digits() == [2, 2, 5, 5], "read_ports has no effect without a RAM"
    assert len({process for process, *_ in spy.calls()}) == 2
    assert not any(heavy for *_, heavy in spy.calls())
    assert told == [(done, 8) for done in range(9)]
    assert capfd.readouterr() == ("", "")


def test_a_preset_and_its_knobs_are_computed_once_and_keep_their_rows(spy):
    name, knobs = next(each for each in presets().items() if "digit" in each[1])
    table = hx.sweep({**knobs, "preset": [name, None]}, verify="none")
    assert len(spy.calls()) == 1
    assert table["preset"].fillna("").tolist() == [name, ""]
    assert table["cycles"].nunique(dropna=False) == 1


@pytest.mark.slow
def test_an_exception_or_a_crash_costs_one_row_and_is_not_stored(spy, tmp_path):
    spy.reset(
        "print('noise')\n"
        "if design.digit == 2: raise KeyError('oops')\n"
        "if design.digit == 3: os.kill(os.getpid(), signal.SIGKILL)\n"
    )
    arguments = {"curve": TINY, "digit": "1..4", "jobs": 1, "store": tmp_path / "store"}
    table = hx.sweep(**arguments)
    assert table["status"].tolist() == ["ok", "error", "error", "ok"]
    assert table["reason"][1] == "KeyError: 'oops'"
    assert table["reason"][2].startswith("the worker process ended with signal 9")
    spy.reset()
    assert hx.sweep(**arguments)["verified"].tolist() == [True] * 4
    assert spy.digits() == [2, 3]


def test_a_worker_that_dies_between_points_costs_no_row(spy):
    def kill_the_worker(done, _):
        if done == 1:
            worker = spy.calls()[0][0]
            os.kill(worker, signal.SIGKILL)
            wait_until(lambda: not psutil.pid_exists(worker))

    table = hx.sweep(curve=TINY, digit=[1, 2], verify="none", jobs=1, progress=kill_the_worker)
    assert table["status"].tolist() == ["ok", "ok"]


def test_a_worker_that_cannot_start_is_one_message(spy):
    hook = "import os, sys\nif '--pipe' in sys.orig_argv: os._exit(3)"
    (spy.folder / "sitecustomize.py").write_text(hook)
    with pytest.raises(hx.HwswError, match="cannot start"):
        hx.sweep(curve=TINY, jobs=1)


def test_neighbouring_points_reach_the_same_worker(spy):
    hx.sweep(curve=TINY, bus_cycles="2..9", digit=[1, 2], verify="none", jobs=2)
    first_digits = {}
    for process, digit, *_ in spy.calls():
        first_digits.setdefault(process, digit)
    assert sorted(first_digits.values()) == [1, 2]


def test_a_hang_costs_one_row(spy):
    spy.reset("time.sleep(3600)")
    table = hx.sweep(curve=TINY, partition=["full", "field"], time_limit=0.2)
    assert table["status"].tolist() == ["error", "infeasible"]
    assert table["reason"][0] == "no answer within time_limit=0.2 seconds"


def test_a_front_point_that_fails_gives_way_to_verified_successors(spy):
    space = {"curve": TINY, "digit": [1, 4, 11], "bus_cycles": [2, 9], "jobs": 1}
    spy.reset(
        "if simulate and design.digit == 11 and design.bus_cycles == 2:\n"
        "    result = replace(result, status='error', verified=False, reason='wrong')"
    )
    table = hx.sweep(**space, verify="front", objectives="cycles").set_index(
        ["digit", "bus_cycles"]
    )
    assert table.index[table["status"] == "error"].tolist() == [(11, 2)]
    runner_up = table[table["status"] == "ok"]["cycles"].idxmin()
    assert table.index[table["pareto"]].tolist() == [runner_up]
    assert table["verified"].dropna().to_dict() == {(11, 2): False, runner_up: True}


def test_bad_input_at_the_end_of_a_space_shows_before_any_work(spy, tmp_path):
    wrong = tmp_path / "wrong.txt"
    wrong.write_text("extends: ec-affine\n\ndouble (x, y) -> (x3, y3)\n  x3 = x^2\n  y3 = y^2\n")
    with pytest.raises(hx.FormulaError, match="group law"):
        hx.sweep(curve=TINY, formulas=["ec-affine", wrong], digit="1..11")
    assert spy.calls() == []


def test_a_missing_tool_shows_before_any_work(spy, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(hx.DesignError, match="sdcc"):
        hx.sweep(curve=TINY, host=["none", "8051"], firmware=True)
    assert spy.calls() == []


def test_bad_input_that_only_a_worker_sees_ends_the_sweep_early(spy, tmp_path):
    spy.reset("if design.scheduler == 'written': raise task.DesignError('install it')")
    curve = curve_file(tmp_path / "curve.toml")
    space = (f"curve={curve}", "adders=1..9", "digit=1..9", "scheduler=list,written")
    run = hwsw("sweep", *space, "--jobs", 1, "--out", tmp_path)
    assert (run.status, run.err) == (2, "hwsw: install it\n")
    assert len(spy.calls()) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"verify": "fornt"}, "Did you mean 'front'"),
        ({"jobs": 0}, "jobs=0 is not accepted"),
        ({"jobs": 1.5}, "jobs=1.5 is not accepted"),
        ({"time_limit": float("nan")}, "time_limit=nan is not accepted"),
        ({"firmware": True, "verify": "none"}, "needs verify=all"),
        ({"executor": 4}, "executor of type int is not accepted"),
        ({"executor": 4, "cluster": "x"}, "not both"),
        ({"synthesize": True, "liberty": "missing.lib"}, "cannot read missing.lib"),
        (dict.fromkeys(("digit", "adders", "squarers", "inverters"), "1..40"), "2,560,000 points"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(hx.DesignError, match=message):
        hx.sweep(curve=TINY, **arguments)


@pytest.mark.slow
def test_a_script_without_a_main_guard_runs_once_and_writes_nothing(tmp_path):
    script = tmp_path / "script.py"
    curve_file(tmp_path / "curve.toml")
    script.write_text(
        "import hwsw_explore as hx\n"
        "print(hx.sweep(curve='curve.toml', digit=[1, 2], jobs=2)['verified'].sum())"
    )
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("2\n", "")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["curve.toml", "script.py"]


def test_a_notebook_shows_a_bar_and_then_clears_it(monkeypatch):
    shown = []
    handle = SimpleNamespace(update=lambda bundle, raw: shown.append(bundle))
    shell = SimpleNamespace(kernel=object())
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setitem(
        sys.modules, "IPython.display", SimpleNamespace(display=lambda *_, **__: handle)
    )
    hx.sweep(curve=TINY, partition="field")
    assert '<progress value="0" max="1">' in shown[0]["text/html"]
    assert shown[-1] == {"text/plain": ""}


# Designs that their knobs rule out need no worker, which keeps the tests of files quick.
NO_WORK = {"curve": TINY, "partition": "field"}


@pytest.mark.parametrize("name", [files.RESULTS, files.PLOT, files.MANIFEST])
def test_files_of_others_are_refused_before_the_work(spy, tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(hx.DesignError, match=f"{name} was not written by hwsw"):
        hx.sweep(curve=TINY, out=tmp_path)
    assert (tmp_path / name).read_text() == "{}"
    assert spy.calls() == []


def test_a_rerun_replaces_its_own_files_even_after_half_a_write_but_not_edited_ones(
    tmp_path, monkeypatch
):
    hx.sweep(**NO_WORK, out=tmp_path)
    replace = Path.replace

    def stop_at_the_plot(draft, path):
        if path.name == files.PLOT:
            raise KeyboardInterrupt
        replace(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", stop_at_the_plot)
        with pytest.raises(KeyboardInterrupt):
            hx.sweep(**NO_WORK, digit=[1, 2], objectives="ffs,cycles", out=tmp_path)
    hx.sweep(**NO_WORK, digit=[1, 2, 3], out=tmp_path)
    assert json.loads((tmp_path / files.MANIFEST).read_text())["rows"] == {"infeasible": 3}

    with (tmp_path / files.RESULTS).open("a") as results:
        results.write("my notes\n")
    with pytest.raises(hx.DesignError, match="has been changed since"):
        hx.sweep(**NO_WORK, out=tmp_path)


@pytest.mark.slow
def test_a_list_of_designs_is_a_space():
    small = hx.Design(curve="sect113r1", digit=4)
    result = hx.evaluate(curve="sect113r1", digit=8, multipliers=2)
    rows = hx.sweep([small, result, {"curve": "sect113r2", "digit": [1, 2]}, small], jobs=1)
    assert rows[["curve", "digit", "multipliers"]].to_numpy().tolist() == [
        ["sect113r1", 4, 1],
        ["sect113r1", 8, 2],
        ["sect113r2", 1, 1],
        ["sect113r2", 2, 1],
    ]
    assert rows["cycles"][1] == result.cycles
    assert hx.sweep((small, result), storage="ram", jobs=1)["storage"].tolist() == ["ram"] * 2


@pytest.mark.parametrize(("designs", "message"), [([], "has no designs"), ([3], "not int")])
def test_a_list_of_anything_else_is_refused(designs, message):
    with pytest.raises(hx.DesignError, match=message):
        hx.sweep(designs)
