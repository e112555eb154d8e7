"""Files in the formats of each release keep opening. They are never edited or regenerated."""

import sqlite3
from contextlib import closing
from pathlib import Path

import hwsw_explore as hx
from hwsw_explore.explore.space import make_space
from hwsw_explore.explore.store import Store

FIRST = Path(__file__).parent / "data/0.1.0"


def test_a_design_with_its_curve_formulae_and_profile():
    result = hx.evaluate(FIRST / "design.toml", scalar=1)
    assert (result.result, result.verified) == ((4, 9), True)
    assert (result.multipliers, result.digit, result.mac) == (2, 3, True)
    assert (result.scalar_bits, result.clock_mhz, result.bus_cycles) == (7, 25, 4)


def test_a_space():
    assert make_space(FIRST / "space.toml").size == 2 * 3 * (1 + 2)


def test_a_store_keeps_its_rows_and_takes_more(tmp_path):
    path = tmp_path / "store.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.executescript((FIRST / "store.sql").read_text())
    assert list(hx.sweep(FIRST / "design.toml", store=path, jobs=1).status) == ["ok"]
    with closing(Store(path)) as store:
        assert store.get("a key") == {"curve": "B-163", "status": "ok", "cycles": 535}
