import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import hwsw_explore as hx
from hwsw_explore.data import DATA
from hwsw_explore.explore import evaluator, provenance
from hwsw_explore.explore.evaluate import Options
from hwsw_explore.explore.points import Points
from hwsw_explore.explore.space import make_space
from hwsw_explore.explore.store import Store
from hwsw_explore.explore.task import Setup
from hwsw_explore.report.csv_file import results_csv
from tests.support.curves import random_curve
from tests.support.sweeps import TINY, Spy, curve_file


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
    (point,) = Points(make_space(None, {"curve": TINY}))
    usual = Setup(Options(), 1, "code", liberty=b"library(a)")
    setups = [
        usual,
        replace(usual, code="newer"),
        replace(usual, liberty=b"library(b)"),
        replace(usual, tools=(("yosys", "0.24"),)),
        *(replace(usual, options=Options(**{name: True})) for name in ("firmware", "synthesize")),
        replace(usual, options=Options(simulator="jit")),
    ]
    assert len({setup.store_key(point, simulate=True) for setup in setups}) == len(setups)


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
