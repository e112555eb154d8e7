"""What becomes of `pareto` and `winner` when tables are loaded, merged, filtered and edited."""

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import hwsw_explore as hx
from hwsw_explore.report.tables.csv_file import results_csv
from tests.support.cli import hwsw

SPACE = {"curve": "sect113r1", "scalar_bits": 8, "digit": [2, 4, 8], "verify": "none", "jobs": 1}


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    """The folder of a search in which the widest digit is fastest, and ruled out."""
    folder = tmp_path_factory.mktemp("search")
    hx.search(**SPACE, minimize="cycles", where="digit < 8 or area < 1", out=folder)
    return folder


def designs(*points, objectives=None):
    """A table from triples of digit, area and time. Cycles rise with the digit."""
    rows = pd.DataFrame(points, columns=["digit", "area", "time_us"])
    rows = rows.assign(curve="B-163", status="ok", cycles=rows["digit"] * 100)
    return hx.load(rows, objectives=objectives)


def marked(table, column="pareto"):
    return table["digit"][table[column].fillna(False)].tolist()


def saved(table, folder):
    (folder / "results.csv").write_text(results_csv(table))
    return folder


def shown(*files, where="pareto"):
    lines = hwsw("table", *files, "--where", where, "--columns", "digit").out.splitlines()
    return [int(line.strip("| ")) for line in lines[2:]]


def test_a_search_keeps_its_winner(search):
    table = hx.load(search)
    assert (len(table), marked(table), marked(table, "winner")) == (3, [4], [4])
    assert_frame_equal(hx.load(table), table)
    assert marked(hx.load(table[table["digit"] != 4])) == []


def test_objectives_give_a_front_beside_the_winner(search):
    table = hx.load(search, objectives="cycles")
    assert (marked(table), marked(table, "winner")) == ([8], [4])
    best = hx.search(**SPACE, minimize="area", objectives="cycles", store=search / "store.sqlite")
    assert (marked(best), marked(best, "winner")) == ([], [2])


def test_a_winner_survives_the_row_that_replaces_it(search, tmp_path):
    sweep = hx.sweep(**SPACE, store=search / "store.sqlite")
    assert sweep["winner"].isna().all()
    pasted = pd.concat([sweep, hx.load(search)])
    for merged in (hx.load(search, sweep), hx.load(sweep, search)):
        assert (len(merged), marked(merged), marked(merged, "winner")) == (3, marked(sweep), [4])
    assert marked(hx.load(pasted), "winner") == [4]
    assert shown(search, saved(sweep, tmp_path), where="winner") == [4]


def test_a_winner_that_failed_a_later_check_is_none(search):
    failed = hx.load(search).assign(status="error", verified=False)
    assert marked(hx.load(search, failed.assign(winner=None)), "winner") == []
    assert marked(hx.load(failed)) == []


def test_a_search_with_rows_of_another_origin_gets_the_usual_front(search, tmp_path):
    table = hx.load(search)
    added = table[:1].assign(digit=3, area=1, cycles=None, time_us=0.001, winner=None)
    for mark in (None, False):
        edited = hx.load(saved(pd.concat([table, added.assign(pareto=mark)]), tmp_path))
        assert (marked(edited), marked(edited, "winner")) == ([3], [4])


def test_a_sweep_records_its_objectives(search, tmp_path):
    store = search / "store.sqlite"
    table = hx.sweep(**SPACE, objectives="1 / digit", out=tmp_path, store=store)
    assert (marked(table), set(table["pareto_objectives"])) == ([8], {"1/digit"})
    assert_frame_equal(hx.load(tmp_path), table)


def test_a_front_follows_filters_and_edits_in_its_own_objectives():
    table = designs((1, 30, 1.0), (2, 20, 9.0), (3, 25, 0.5), objectives="area,cycles")
    assert marked(hx.load(table)) == [1, 2]
    assert marked(hx.load(table[table["digit"] != 2])) == [1, 3]
    assert marked(hx.load(table.assign(area=[10, 20, 25]))) == [1]
    assert marked(hx.load(table.drop(columns="pareto"))) == [1, 2]
    assert marked(hx.load(table.drop(columns="cycles"))) == [1, 2]
    assert marked(hx.load(table, table)) == [2, 3]


@pytest.mark.parametrize("objectives", [None, "cycles"])
def test_two_fronts_pasted_together_become_one(objectives, tmp_path):
    pasted = pd.concat([designs((1, 30, 9.0), objectives=objectives), designs((2, 20, 1.0))])
    assert marked(pasted) == [1, 2]
    assert marked(hx.load(pasted)) == shown(saved(pasted, tmp_path)) == [2]


def test_a_table_of_one_file_adds_no_marks_to_those_that_hold(tmp_path):
    table = designs((1, 10, 2.0), (2, 20, 1.0), (3, 15, 3.0))
    assert shown(saved(table[1:], tmp_path)) == [2]


def test_an_earlier_file_keeps_marks_that_cannot_be_checked(sample, tmp_path):
    old = pd.read_csv(sample)
    old.assign(pareto=old.index == 8).to_csv(tmp_path / "results.csv", index=False)
    table = hx.load(tmp_path)
    assert table.index[table["pareto"]].tolist() == [8]
    assert table[["pareto_objectives", "winner"]].isna().all(axis=None)
    assert hx.load(old.drop(columns="pareto"))["pareto"].tolist() == old["pareto"].tolist()


def test_objectives_that_cannot_be_read_are_refused():
    table = designs((1, 10, 2.0)).assign(pareto_objectives="aera")
    with pytest.raises(hx.DesignError, match="pareto_objectives: unknown objective 'aera'"):
        hx.load(table)
    assert marked(hx.load(table, objectives="area")) == [1]
