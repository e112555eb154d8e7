"""Files in the formats of each release keep opening. They are never edited or regenerated."""

import csv
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import hwsw_explore as hx
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.design.space import make_space
from hwsw_explore.files.spelling import spell
from hwsw_explore.sweeps.store import Store
from tests.support.designs import UNPROTECTED

FIRST, SECOND = (Path(__file__).parent / "data" / version for version in ("0.1.0", "0.2.0"))


def test_a_design_with_its_curve_formulae_and_profile():
    result = hx.evaluate(FIRST / "design.toml", scalar=1)
    assert (result.result, result.verified) == ((4, 9), True)
    assert (result.multipliers, result.digit, result.mac) == (2, 3, True)
    assert (result.scalar_bits, result.clock_mhz, result.bus_cycles) == (7, 25, 4)


def test_every_cell_of_the_results_and_the_knobs_that_they_lack():
    with (FIRST / "results.csv").open() as file:
        saved = list(csv.DictReader(file))
    table = hx.load(FIRST / "results.csv")
    for cells, row in zip(saved, table.to_dict("records"), strict=True):
        assert {name: row[name] for name in UNPROTECTED} == UNPROTECTED
        # It stood for equal cycles at one bit length, and no design of 0.1.0 had more than that.
        cells["constant_time"] = cells["constant_time"] and "false"
        for name, text in cells.items():
            value = "" if pd.isna(row[name]) else spell(row[name])
            assert value == text or float(value) == float(text), name


@pytest.mark.parametrize("read", [hx.load, pd.read_csv])
def test_a_row_evaluates_to_the_design_that_it_measured(read):
    table = read(FIRST / "results.csv")
    for _, row in table[table["status"] == "ok"].iterrows():
        result = hx.evaluate(row)
        # The file is older than the ARM profile of 0.1.0, which gives these rows 48 cycles more.
        cycles = row.cycles + 48 * (row.partition != "full" and row.curve == "g2-f3f0-83")
        # Today's profile also charges the call of a multiplication, as the changelog says.
        cycles += (104 if row.partition == "full" else 63) * (row.host == "arm7tdmi")
        assert (result.cycles, result.method, result.verified) == (cycles, row.method, True)
        assert result.storage == (None if pd.isna(row.storage) else row.storage)
        assert {name: getattr(result, name) for name in UNPROTECTED} == UNPROTECTED


def test_old_rows_stay_apart_from_those_of_todays_defaults():
    old = hx.load(FIRST / "results.csv")
    row = old[(old["partition"] == "full") & (old["curve"] == "B-163")].iloc[0]
    new = hx.evaluate(row, validation=True, fixed_length=True, recoding="hardware")
    assert len(hx.load(FIRST / "results.csv", new)) == len(old) + 1


def test_old_cores_have_no_pipeline_and_a_new_row_replaces_its_old_one():
    first = hx.load(FIRST / "results.csv")
    assert list(first["pipeline"].isin([0])) == list(first["partition"] != "software")
    old = hx.load(SECOND / "results.csv")
    assert len(hx.load(old, hx.evaluate(old.iloc[0]))) == len(old)


@pytest.mark.parametrize("folder", [FIRST, SECOND])
def test_old_fpga_rows_have_no_dsp_blocks(folder):
    table = hx.load(folder / "results.csv")
    assert list(table["dsps"].isin([0])) == list(table["brams"].notna())
    assert table["dsps"].count() == table["brams"].count() > 0


def test_an_old_window_is_one_bit_wide():
    today = pd.DataFrame([hx.evaluate(curve="sect113r1", method="window", scalar_bits=8).row()])
    assert list(hx.load(today.drop(columns="window_bits"), today)["window_bits"]) == [1]


@pytest.mark.parametrize("folder", [FIRST, SECOND])
def test_an_old_naf_is_two_bits_wide(folder):
    table = hx.load(folder / "results.csv")
    assert list(table["window_bits"].isin([2])) == list(table["method"] == "naf")
    assert list(table["window_bits"].isna()) == list(table["method"] == "ladder")
    row = table[table["window_bits"].notna() & (table["status"] == "ok")].iloc[-1]
    same, wider = hx.evaluate(row), hx.evaluate(row, window_bits=3)
    assert [len(hx.load(table, each)) - len(table) for each in (same, wider)] == [0, 1]


def test_an_old_row_of_a_preset_keeps_the_ram_that_it_measured():
    today = hx.evaluate(preset="pontow2004/hecc-type3-1mul-d4", scalar_bits=4)
    assert (today.interconnect, today.host_port) == ("bus", True)
    old = pd.DataFrame([today.row()]).drop(columns=["interconnect", "host_port", "pipeline"])
    old = old.drop(columns=["clock_source", "route_seeds"]).assign(version="0.1.0")
    again = hx.evaluate(old.iloc[0])
    assert (again.interconnect, again.host_port) == ("multiplexers", False)


def test_a_space():
    assert make_space(FIRST / "space.toml").size == 2 * 3 * (1 + 2)


@pytest.mark.parametrize(("folder", "cycles"), [(FIRST, 535), (SECOND, 542)])
def test_a_store_keeps_its_rows_and_takes_more(tmp_path, folder, cycles):
    path = tmp_path / "store.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.executescript((folder / "store.sql").read_text())
    assert list(hx.sweep(folder / "design.toml", store=path, jobs=1).status) == ["ok"]
    with closing(Store(path)) as store:
        assert store.get("a key") == {"curve": "B-163", "status": "ok", "cycles": cycles}


def test_the_files_of_0_2_0():
    result = hx.evaluate(SECOND / "design.toml", scalar=1)
    assert (result.result, result.verified) == ((4, 9), True)
    assert (result.fixed_length, result.recoding, result.validation) == (True, "host", False)
    table, knobs = hx.load(SECOND / "results.csv"), ["method", "fixed_length", "validation"]
    assert table[knobs].to_dict("records") == [
        d.model_dump(include=knobs) for d in make_space(SECOND / "space.toml")
    ]
    assert table["constant_time"].sum() == 2


def test_a_target_of_0_2_0():
    target = load_target(str(SECOND / "target.toml"))
    assert (target.technology.lut_inputs, len(target.technology.lut_rams)) == (6, 4)
    assert (target.delays.register, target.delays.level) == (0.8, 0.55)
    assert target.dsp_bits is None
    assert hx.evaluate(SECOND / "design.toml", target=SECOND / "target.toml").verified
