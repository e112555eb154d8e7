import re
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import hwsw_explore as hx
from hwsw_explore.api.load import chosen_rows
from hwsw_explore.papers.compare import Row
from hwsw_explore.papers.figure import Basis
from hwsw_explore.results.layout import REPRODUCTION, is_reproduction
from tests.report.tables.test_load import resave
from tests.support.cli import hwsw

SHIPPED = Path(__file__).parents[3] / "results/reproduction.csv"
#: Figures as 0.1.0 wrote them.
TEXT = """\
paper,table,design,metric,unit,published,reproduced,error_pct,basis,note
pontow2004,5.4,mul167-d4,mul_cycles,cycles,42,42,0,simulated,
pontow2004,7.1,ecc-type2-d4,time,us,53900,53233.2,-1.24,calibrated,"Fitted, then simulated."
pontow2004,7.1,ecc-type3-d8,code_size,kB,24.38,,,none,
fan2011,6,umi2-d4,power,uW,13.4,13.4148,0.11,calibrated,
fan2011,6,umi2-d4,cycles,cycles,136838,137628,0.58,calibrated,
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "reproduction.csv"
    path.write_text(TEXT)
    return path


def test_the_layout_is_what_reproduce_writes():
    assert tuple(REPRODUCTION.types) == Row._fields
    assert set(REPRODUCTION.words) == set(Basis)


def test_the_shipped_file_is_read_as_pandas_reads_it(results):
    expected = pd.read_csv(SHIPPED, dtype={"table": "str"})
    assert_frame_equal(chosen_rows(SHIPPED, None), expected)
    assert is_reproduction(expected)
    assert not is_reproduction(results)


def test_a_folder_gives_its_results_before_its_reproduction(file, sample):
    assert hx.table(file.parent) == hx.table(file)
    (file.parent / "results.csv").write_bytes(sample.read_bytes())
    assert hx.table(file.parent) == hx.table(sample)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: re.sub(r"(?<=\d)\.(?=\d+;(?![a-z]+\d*-))", ",", resave(text, ";")),
        lambda text: "\ufeffOurs, by metric, and basis\n\n" + resave(text, "\t"),
        lambda text: text.replace("error_pct", "Error pct").replace(",none,", ",None,"),
        lambda text: text.replace(",-1.24", ",\N{MINUS SIGN}1.24"),
        lambda text: text + "Mean,,,,,,,-3.5,,\n",
    ],
)
def test_a_file_that_a_spreadsheet_saved_again(file, change):
    expected = hx.load(file)
    file.write_text(change(TEXT), encoding="utf-8")
    assert_frame_equal(hx.load(file), expected)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("fan2011,6,umi2-d4,power,uW,13.4,134009,0.01,calibrated,", "reproduced '134009' is far"),
        ("fan2011,6,umi2-d4,power,uW,13. Apr,13.4,0,calibrated,", "published .* is not a number"),
        ("fan2011,6,umi2-d4,power,uW,13.4,13.5,0.75%,input,", "error_pct '0.75%' may mean"),
        ("fan2011,6,umi2-d4,power,uW,13.4,13.4,0,guessed,", "basis 'guessed' is not one of"),
        ("fan2011;6;umi2-d4;power;uW;13.4;13.4;0;input;", "this looks like a figure"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused(file, row, message):
    file.write_text(TEXT + row)
    with pytest.raises(hx.DesignError, match=f"line 7: {message}"):
        hx.table(file)


@pytest.mark.parametrize(
    ("where", "lines"),
    [
        ("table == 7.1", [1, 2]),
        ("metric == cycles or unit == cycles", [0, 4]),
        ("paper == Fan2011 and design == umi2-d4", [3, 4]),
        ("basis != calibrated and reproduced/published > 0", [0]),
        ("paper == jiang2008 or basis == firmware", []),
        ("method == mine and area == small and status > 2", [3, 4]),
    ],
)
def test_conditions(file, where, lines):
    table = hx.load(file).assign(method="mine", area="small", status=range(5))
    assert chosen_rows(table, where).index.tolist() == lines


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("paper == fan2012", "Did you mean 'fan2011'"),
        ("basis == simulate", "Did you mean 'simulated'"),
        ("cycles < 5", "unknown column 'cycles'. Accepted: paper, table,"),
    ],
)
def test_a_condition_that_could_match_nothing_is_refused(file, where, message):
    with pytest.raises(hx.DesignError, match=message):
        hx.table(file, where=where)


def test_a_later_reproduction_replaces_the_figures_of_the_same_basis(file, sample):
    first = hx.load(file)
    later = first[3:].assign(reproduced=[13.0, 7.0], basis=["calibrated", "firmware"])
    merged = hx.load(file, later)
    assert merged["reproduced"].tolist()[3:] == [first["reproduced"][4], 13.0, 7.0]
    assert hwsw("table", file, file).out == hx.table(file)
    with pytest.raises(hx.DesignError, match="cannot be merged with results"):
        hx.load(file, sample)
