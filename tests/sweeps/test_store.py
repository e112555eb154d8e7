import json
import os
import random
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import pytest

import hwsw_explore as hx
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.design.space import make_space
from hwsw_explore.evaluation.evaluate import Options
from hwsw_explore.files.text import DATA
from hwsw_explore.report.tables.csv_file import results_csv
from hwsw_explore.sweeps import evaluator, provenance
from hwsw_explore.sweeps.points import Points
from hwsw_explore.sweeps.store import Store
from hwsw_explore.sweeps.task import RunContext
from tests.support.cli import hwsw
from tests.support.curves import random_curve
from tests.support.sweeps import TINY, Spy, curve_file
from tests.support.tools import require


@pytest.mark.slow
def test_only_what_is_new_is_computed_and_the_bytes_do_not_depend_on_the_store(
    tmp_path, monkeypatch
):
    spy = Spy(tmp_path, monkeypatch)

    def run(digits, verify, store=tmp_path / "store"):
        spy.reset()
        table = hx.sweep(curve=TINY, digit=digits, verify=verify, store=store, jobs=1)
        return results_csv(table), spy.digits()

    fresh, _ = run("1..3", "none", store=None)
    simulated, computed = run("1..2", "all")
    assert computed == [1, 2]
    assert run("1..2", "all") == (simulated, [])
    assert run("1..3", "none") == (fresh, [3])
    assert run("1..3", "all")[1] == [3], "a scheduled row cannot stand for a simulated one"


def key(**knobs):
    (point,) = Points(make_space(None, knobs))
    return point.key


def test_the_key_follows_the_contents_of_files(tmp_path):
    curve = curve_file(tmp_path / "curve.toml")
    formulas, host = tmp_path / "formulas.txt", tmp_path / "host.toml"
    formulas.write_text("extends: lopez-dahab\n")
    host.write_text((DATA / "profiles/avr.toml").read_text())
    knobs = {"curve": curve, "formulas": formulas, "host": host, "method": "naf"}
    keys = [key(**knobs)]
    formulas.write_text("# a comment\nextends: lopez-dahab\n")
    assert key(**knobs) == keys[0]

    formulas.write_text("extends: ec-affine\n")
    keys.append(key(**knobs))
    curve_file(curve, random_curve("ec", TINY.field, random.Random(2)))
    keys.append(key(**knobs))
    host.write_text(host.read_text().replace("\nmul = ", "\nmul = 7 #"))
    keys.append(key(**knobs))
    assert len(set(keys)) == 4


def test_rows_are_stored_under_everything_else_that_bears_on_them():
    (point,) = Points(make_space(None, {"curve": TINY, "target": "asic"}))
    usual = RunContext(Options(synthesize=True), 1, "code", liberty=b"library(a)")
    contexts = [
        usual,
        replace(usual, code="newer"),
        replace(usual, liberty=b"library(b)"),
        replace(usual, tools=(("yosys", "0.24"),)),
        replace(usual, options=Options()),
        replace(usual, options=Options(synthesize=True, firmware=True)),
        replace(usual, options=Options(synthesize=True, simulator="jit")),
    ]
    assert len({context.store_key(point, simulate=True) for context in contexts}) == len(contexts)


def test_a_routed_row_is_stored_under_its_seeds_and_its_router():
    space = make_space(None, {"curve": TINY, "target": ["ecp5", "artix7"]})
    routed, unrouted = Points(space)
    options = Options(synthesize=True, route=True)
    usual = RunContext(options, 1, "code", tools=(("yowasp-nextpnr-ecp5", "1"),))
    contexts = [
        usual,
        replace(usual, tools=(("yowasp-nextpnr-ecp5", "2"),)),
        replace(usual, options=replace(options, route_seeds=3)),
        replace(usual, options=Options(synthesize=True)),
    ]
    assert len({context.store_key(routed, simulate=True) for context in contexts}) == 4
    assert len({context.store_key(unrouted, simulate=True) for context in contexts}) == 1


DOUBLING = """extends: ec-affine
double (x1, y1) -> (x3, y3)
    {}
    x3 = lam^2 + lam + a
    y3 = (x1 + x3)*lam + x3 + y1
"""
FUSED, SPLIT = "lam = y1/x1 + x1", "i = 1/x1\n lam = y1*i + x1"


def test_an_edit_that_only_moves_an_operation_to_another_line_gives_a_new_row(tmp_path):
    path, cycles = tmp_path / "f.txt", []
    knobs = {"curve": "sect113r1", "scheduler": "written", "dividers": 1, "formulas": path}
    for slope in (FUSED, SPLIT):
        path.write_text(DOUBLING.format(slope))
        (swept,) = hx.sweep(**knobs, scalar_bits=8, store=tmp_path / "store", jobs=1)["cycles"]
        assert swept == hx.evaluate(**knobs, scalar_bits=8).cycles
        cycles.append(swept)
    assert cycles[0] < cycles[1]


def test_the_key_follows_lines_order_and_steps_also_of_a_parent(tmp_path):
    slopes = [
        FUSED,
        SPLIT,
        "lam = 1/x1; lam = y1*lam; t = lam + x1; lam = t",
        "i = 1/x1\n---\n lam = y1*i + x1",
        "t = x1^2; i = 1/x1; lam = (y1 + t)*i",
        "i = 1/x1; t = x1^2; lam = (y1 + t)*i",
    ]
    (tmp_path / "child.txt").write_text("extends: parent.txt")
    keys = set()
    for slope in slopes:
        (tmp_path / "parent.txt").write_text(DOUBLING.format(slope))
        keys.add(key(curve=TINY, formulas=tmp_path / "child.txt"))
    assert len(keys) == len(slopes)


def test_the_key_follows_the_lines_of_python_functions():
    def fused(x, y, a):
        slope = y * (1 / x) + x
        x3 = slope**2 + slope + a
        return x3, (x + x3) * slope + x3 + y

    def split(x, y, a):
        inverse = 1 / x
        slope = y * inverse + x
        x3 = slope**2 + slope + a
        return x3, (x + x3) * slope + x3 + y

    one, other = (hx.formulas(extends="ec-affine", double=f, name="mine") for f in (fused, split))
    assert key(curve=TINY, formulas=one) != key(curve=TINY, formulas=other)


EVERY_TOOL = (
    "pyrtl llvmlite ortools yosys opensta arm-none-eabi-gcc unicorn avr-gcc simavr cc sdcc s51"
)


@pytest.mark.parametrize(
    ("knobs", "options", "simulate", "used"),
    [
        ("", {}, False, ""),
        ("host=avr", {}, True, "llvmlite"),
        ("", {"simulator": "pyrtl"}, True, ""),
        ("scheduler=exact", {}, False, "ortools"),
        ("scheduler=exact host=avr partition=software", {}, True, "ortools"),
        ("", {"synthesize": True}, False, "yosys"),
        ("target=asic", {"synthesize": True}, False, "yosys opensta"),
        ("", {"firmware": True}, True, "llvmlite"),
        ("host=avr", {"firmware": True}, True, "llvmlite avr-gcc simavr cc"),
        ("host=8051", {"firmware": True}, True, "llvmlite sdcc s51"),
        (
            "host=arm7tdmi partition=software",
            {"firmware": True, "synthesize": True},
            True,
            "arm-none-eabi-gcc unicorn",
        ),
    ],
)
def test_a_key_follows_the_tools_that_its_row_used_and_no_others(knobs, options, simulate, used):
    given = dict(pair.split("=") for pair in knobs.split())
    (point,) = Points(make_space(None, {"curve": TINY, **given}))

    def store_key(upgraded):
        tools = tuple((name, "2" if name == upgraded else "1") for name in EVERY_TOOL.split())
        return RunContext(Options(**options), 1, "code", tools=tools).store_key(point, simulate)

    telling = {name for name in EVERY_TOOL.split() if store_key(name) != store_key(None)}
    assert telling == {"pyrtl", *used.split()}


def pretend_installed(folder, version):
    """Metadata that hides OR-Tools' own, once the folder is at the front of the path."""
    (folder / "ortools-0.dist-info").mkdir(parents=True, exist_ok=True)
    (folder / "ortools-0.dist-info/METADATA").write_text(f"Name: ortools\nVersion: {version}\n")


@pytest.mark.slow
def test_another_ortools_computes_the_exact_rows_again(tmp_path, monkeypatch):
    command = ("sweep", f"curve={curve_file(tmp_path / 'c.toml')}", "scheduler=list,exact")

    def sweep():
        printed = hwsw(*command, "--jobs", 1, "--verify", "none", "--out", tmp_path).out
        return printed, json.loads((tmp_path / "manifest.json").read_text())["tools"]

    assert sweep()[1] == {name: metadata.version(name) for name in ("pyrtl", "llvmlite", "ortools")}
    pretend_installed(tmp_path / "site", "99")
    monkeypatch.syspath_prepend(tmp_path / "site")
    printed, tools = sweep()
    assert "Computed 1 points, and took 1 from the store" in printed
    assert tools["ortools"] == "99"


def test_a_row_from_a_tool_that_changed_during_the_run_is_not_stored(tmp_path, monkeypatch):
    spy = Spy(tmp_path, monkeypatch)
    pretend_installed(spy.folder, "98")
    record = str(spy.folder / "ortools-0.dist-info/METADATA")
    spy.reset(f"import pathlib; pathlib.Path({record!r}).write_text('Name: ortools\\nVersion: 99')")
    table = hx.sweep(curve=TINY, scheduler="exact", verify="none", store=tmp_path / "store")
    assert table["status"].tolist() == ["ok"]
    with closing(sqlite3.connect(tmp_path / "store")) as connection:
        assert connection.execute("SELECT * FROM rows").fetchall() == []


def test_a_program_that_is_upgraded_under_a_running_process_shows(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    needs = [provenance.Needs(False, load_target("artix7"), None)]
    for version in ("Yosys 1", "Yosys 2"):
        (tmp_path / "yosys").write_text(f"#!/bin/sh\necho {version}\n")
        (tmp_path / "yosys").chmod(0o755)
        assert provenance.tool_versions(needs, Options(synthesize=True))["yosys"] == version


def test_each_firmware_tool_tells_its_version():
    require("arm-none-eabi-gcc", "avr-gcc", "simavr", "cc", "sdcc", "s51")
    needs = [provenance.Needs(False, None, cpu) for cpu in ("arm7tdmi", "avr", "8051")]
    versions = provenance.tool_versions(needs, Options(firmware=True))
    assert len(versions) == 8
    for version in versions.values():
        assert re.search(r"\d\.\d", version)
        assert not re.search(r"unknown|^/", version)


def test_the_code_version_follows_source_and_data_but_not_caches(tmp_path, monkeypatch):
    monkeypatch.setattr(provenance, "_PACKAGE", tmp_path)
    versions = []
    for name in ("a.py", "data/b.toml", "__pycache__/a.pyc", ".a.py.swp"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
        versions.append(provenance.code_version())
    assert versions[0] != versions[1] == versions[2] == versions[3]
    (tmp_path / "a.py").write_text("y")
    assert provenance.code_version() not in versions


def test_a_row_from_code_that_changed_during_the_run_is_not_stored(tmp_path, monkeypatch):
    monkeypatch.setattr(evaluator, "code_version", lambda: "0+before")
    table = hx.sweep(curve=TINY, verify="none", store=tmp_path / "store")
    assert table["status"].tolist() == ["ok"]
    with closing(sqlite3.connect(tmp_path / "store")) as connection:
        assert connection.execute("SELECT * FROM rows").fetchall() == []


def database(path, *statements):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(";".join(statements))


def later_format(path):
    Store(path).close()
    database(path, "PRAGMA user_version = 2")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("\n"), "is not a result store"),
        (lambda path: path.write_text("my thesis\n" * 999), "is not a result store"),
        (lambda path: database(path, "CREATE TABLE rows (key, row)"), "is not a result store"),
        (later_format, "has format 2, and this version reads format 1"),
    ],
)
def test_a_file_that_is_not_our_store_is_left_alone(tmp_path, make, message):
    path = tmp_path / "file"
    make(path)
    before = path.read_bytes()
    with pytest.raises(hx.DesignError, match=message):
        hx.sweep(curve=TINY, store=path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_folder_or_a_result_file_is_no_store(tmp_path):
    with pytest.raises(hx.DesignError, match="cannot use the store"):
        Store(tmp_path)
    with pytest.raises(hx.DesignError, match="one of the result files"):
        hx.sweep(curve=TINY, out=tmp_path, store=Path(tmp_path, "results.csv"))


def test_many_can_create_one_store_at_the_same_moment(tmp_path):
    def add(number):
        with closing(Store(tmp_path / "store")) as store:
            store.put({str(number): {"area": number / 3, "reason": None}})

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(add, range(8)))
    with closing(Store(tmp_path / "store")) as store:
        assert [store.get(str(n)) for n in range(9)] == [*({"area": n / 3} for n in range(8)), None]
