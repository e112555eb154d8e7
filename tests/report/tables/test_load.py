import csv
import re
from io import StringIO
from operator import le

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import hwsw_explore as hx
from hwsw_explore.evaluation.result import COLUMNS
from hwsw_explore.report.tables.csv_file import results_csv
from hwsw_explore.results.expression import parse_objectives
from hwsw_explore.results.table import on_front


@pytest.fixture
def load_text(tmp_path):
    def load(text, encoding="utf-8"):
        path = tmp_path / "results.csv"
        path.write_bytes(text.encode(encoding))
        return hx.load(path)

    return load


def resave(text, delimiter=",", change=str, **more):
    saved = StringIO()
    rows = ([change(cell) for cell in row] for row in csv.reader(StringIO(text)))
    csv.writer(saved, delimiter=delimiter, **more).writerows(rows)
    return saved.getvalue()


def german(cell):
    if re.fullmatch(r"\d+(\.\d+)?", cell):
        whole, _, fraction = cell.partition(".")
        return f"{int(whole):,}".replace(",", ".") + f",{fraction}" * bool(fraction)
    return {"true": "WAHR", "false": "FALSCH"}.get(cell, cell)


def english(cell):
    if cell.isdigit():
        return f"{int(cell):,}"
    return cell.upper() if cell in ("true", "false") else cell


def test_a_file_of_the_first_release_loads(results):
    assert list(results.columns) == list(COLUMNS)
    assert results["status"].value_counts().to_dict() == {"ok": 14, "infeasible": 6}
    row = results.iloc[9]
    assert (row.curve, row.digit, row.cycles, row.time_us) == ("B-163", 16, 1412, 11.8655)
    assert (row.verified, row.pareto, row.version) == (True, True, "0.1.0")


def test_a_sweep_comes_back_from_its_folder(tmp_path):
    knobs = {"curve": "sect113r1", "digit": [8, 16], "host": "8051", "scalar_bits": 8}
    table = hx.sweep(**knobs, verify="none", jobs=1, out=tmp_path)
    assert_frame_equal(hx.load(tmp_path), table)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + resave(text),
        lambda text: resave(text, ";", german),
        lambda text: resave(text, ",", german),
        lambda text: resave(text, ",", english),
        lambda text: resave(text, "\t", quoting=csv.QUOTE_ALL),
        lambda text: "sep=;\nMy sweep;;\n;;\n" + resave(text, ";"),
        lambda text: text.replace("\n", "\n,,,\n\n") + "made on Friday\n",
        lambda text: text + "Total" + "," * 39 + ",12345\n",
        lambda text: text.replace("\n", ",,\r"),
        lambda text: text + text,
        lambda text: text.replace("time_us", "Time us").replace("B-163", "b163"),
        lambda text: text.replace("0.414823", "41.4823%"),
    ],
)
def test_a_file_that_a_spreadsheet_saved_again(sample, results, load_text, change):
    assert_frame_equal(load_text(change(sample.read_text())), results)


def test_utf16(sample, results, load_text):
    assert_frame_equal(load_text(sample.read_text(), "utf-16"), results)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("curve;status;time_us\nB-163;ok;1,234", "line 2: time_us '1,234' may mean 1234 or 1.234"),
        ("curve;status;time_us\nB-163;ok;1.234", "may mean 1.234 or 1234"),
        ('curve,status,area\nB-163,ok,"4,000"', "may mean 4000 or 4"),
        ("curve;status;time_us\nB-163;ok;1,5\nK-163;ok;2,5\nB-233;ok;3.5", "line 4: .*mark ','"),
        ("curve,status,cycles\nB-163,ok,1.63E+06", "may have lost its last digits"),
        ("curve,status,cycles\nB-163,ok,12.5", "is not a whole number"),
        ("curve,status,cycles\nB-163,ok," + "9" * 30, "is too large"),
        ("curve;status;time_us\nB-163;ok;12. Sep", "is not a number"),
        ("curve,status,verified\nB-163,ok,maybe", "neither true nor false"),
        ("curve,status\nB-163,fine", "is not one of ok, infeasible, error"),
        ("curve,status,area\n,ok,5", "curve '' is empty"),
        ("curve,status,time_us\nB-163,ok,12,5", "has 4 cells, and the header 3"),
        ("curve,status,area,cycles\nB-163,ok,12", "has 3 cells, and the header 4"),
        ("curve,status,area,Area\nB-163,ok,1,2", "two columns named area"),
        ("curve;status;cycles;clock_mhz;time_us\nB-163;ok;40932;122.9;333051", "is far from"),
        ("a,b\n1,2", "is not a table of results"),
        ("PK\x03\x04", "is a workbook"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused(load_text, text, message):
    with pytest.raises(hx.DesignError, match=message):
        load_text(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('H\nB-163,4,ok,\nB-163,8,ok,"5 inch\nB-163,16,ok,\n', "line 3: a quote opens"),
        ('H\nB-163,4,ok,"5 inch\nB-163,8,ok,6 inch"\nB-163,16,ok,', "line 2: .* up to line 3"),
        ('H\nB-163,4,ok,\n"my remark\nB-163,8,ok,', "line 3: a quote opens"),
        ('H\n"B-163,4,ok,\nB-163,8,ok,', "line 2: a quote opens"),
        ('curve,digit,status,"note\nB-163,4,ok,\nB-163,8,ok,', "line 1: a quote opens"),
        ('note,curve,status\n"5 inch,B-163,ok\n6 inch",K-163,ok', "line 2: a quote opens"),
        ('H\nB-163,4,ok,"5 inch\n' + "B-163,8,ok,\n" * 20_000, "line 2: .*quote left open"),
        ("B-163,4,ok,\nH\nB-163,8,ok,", "line 1: this looks like a design, but stands above"),
        ("H\nB-163,4,ok,\nB-163;8;ok;", "line 3: this looks like a design"),
        ('H\nB-163,4,ok,\n"B-163,8,ok,"', "line 3: this looks like a design"),
        ("H\nB-163,4,ok,\n,B-163,,ok", "line 3: this looks like a design"),
    ],
    ids=lambda value: value[:30],
)
def test_no_row_is_lost_in_silence(load_text, text, message):
    with pytest.raises(hx.DesignError, match=message):
        load_text(text.replace("H", "curve,digit,status,note"))


@pytest.mark.parametrize(
    ("cell", "note"),
    [('"5" inch', "5 inch"), ('5"', '5"'), ('"open', "open"), ('"a\nok, b, c"', "a\nok, b, c")],
)
def test_a_quote_that_loses_no_row_is_accepted(load_text, cell, note):
    table = load_text(f"curve,digit,status,note\nB-163,4,ok,x\nB-163,8,ok,{cell}\n")
    assert table["note"].tolist() == ["x", note]


def test_another_number_decides_the_decimal_mark(load_text):
    assert load_text("curve;status;time_us;fmax_mhz\nB-163;ok;1,234;9,5").time_us[0] == 1.234
    assert load_text("curve;status;time_us;area\nB-163;ok;1,234;5,973").time_us[0] == 1234


def test_unknown_columns_are_kept_and_missing_ones_are_empty(load_text):
    table = load_text("curve;status;area;price;id;remark\nB-163;ok;5;1,5;007;nice\nK-163;ok;6\n")
    assert list(table.columns) == [*COLUMNS, "price", "id", "remark"]
    assert table.loc[0, ["price", "id", "remark"]].tolist() == [1.5, "007", "nice"]
    assert table["cycles"].isna().all()


@pytest.mark.parametrize("text", ["=1+1", "+a", "-a", "@SUM(A1)", "'=a", "'a", 'a,"b"\nc', "λ"])
def test_text_stays_text(results, load_text, text):
    table = results.assign(formulas=text, **{f"{text} too": text, "gain": -1})
    written = results_csv(table)
    cells = {cell for row in csv.reader(StringIO(written)) for cell in row}
    assert {cell for cell in cells if cell.startswith(tuple("=+-@"))} == {"-1"}
    row = load_text(written).iloc[0]
    assert (row["formulas"], row[f"{text} too"], row["gain"]) == (text, text, -1)


@settings(max_examples=40)
@given(st.lists(st.text('0123456789.,;e%- "\nx', max_size=8), min_size=2, max_size=2))
def test_any_cells_give_a_table_or_our_own_error(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(f"curve;status;area;time_us\nB-163;ok;{';'.join(cells)}")
    try:
        outcome = list(hx.load(path).columns)
    except hx.DesignError as error:
        outcome = str(error)
    assert outcome == list(COLUMNS) or str(path) in outcome


def test_merging_drops_duplicates_and_finds_the_front_anew(results):
    slow = hx.load(results[results["host"] != "none"], objectives="area,time_us")
    assert slow["pareto"].sum() > results["pareto"][results["host"] != "none"].sum()
    merged = hx.load(slow, results)
    assert len(merged) == len(results)
    assert sorted(merged["cycles"][merged["pareto"]]) == sorted(results["cycles"][results.pareto])


def test_a_later_row_wins_although_its_clock_followed_a_new_fmax(results):
    old = results.iloc[[9]]
    new = old.assign(clock_mhz=100.0, fmax_mhz=100.0, time_us=14.12)
    assert hx.load(old, new)["time_us"].tolist() == [14.12]
    assert len(hx.load(old, new.assign(fmax_mhz=119.0))) == 2


def test_a_failed_check_is_not_hidden_by_a_row_that_was_not_simulated(results):
    failed = results.iloc[[9]].assign(status="error", verified=False)
    unchecked = results.iloc[[9]].assign(verified=pd.NA)
    assert hx.load(failed, unchecked)["status"].tolist() == ["error"]
    assert hx.load(failed, unchecked.assign(version="0.2.0"))["status"].tolist() == ["ok"]


def test_designs_survive_the_loss_of_the_knob_that_told_them_apart(results):
    assert len(hx.load(results.iloc[8:10].drop(columns="digit"))) == 2


def test_other_objectives(sample):
    table = hx.load(sample, objectives="cycles")
    assert table["cycles"][table["pareto"]].tolist() == [1412, 3936]


@pytest.mark.parametrize(
    ("files", "message"),
    [((), "needs a results.csv"), (("no.csv",), "cannot read no.csv"), ((3,), "not int")],
)
def test_bad_arguments(files, message):
    with pytest.raises(hx.DesignError, match=message):
        hx.load(*files)


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.integers(0, 3)] * 3), min_size=1, max_size=12))
def test_the_front_is_what_its_definition_says(points):
    names = ["area", "cycles", "ffs"]
    table = pd.DataFrame(points, columns=names).assign(curve="c", target="t", status="ok")
    assert on_front(table, parse_objectives(names)).tolist() == [
        not any(other != point and all(map(le, other, point)) for other in points)
        for point in points
    ]


@pytest.mark.parametrize("place", [0, 1, 2, 3])
@pytest.mark.parametrize(
    "remark",
    [
        "curve, status;;",
        "sorted by area, curve, status, cycles;;",
        "By m, curve, status, area, luts, ffs",
    ],
)
def test_a_remark_that_names_columns_does_not_decide_the_delimiter(load_text, remark, place):
    lines = ["curve;status;cycles", "B-163;ok;5", "B-233;ok;6"]
    lines.insert(place, remark)
    assert load_text("\n".join(lines)).cycles.tolist() == [5, 6]
