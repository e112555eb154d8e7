"""Expressions wherever a column may stand. Expected values are Python's own arithmetic."""

import json
import math

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hwsw_explore as hx
from hwsw_explore.results.columns import title
from hwsw_explore.results.expression import higher_is_better, parse_expression, with_columns

ROW = {"area": 1200.0, "time_us": 2.5, "digit": 8.0}
SPACE = {"curve": "sect113r1", "digit": [1, 8, 29, 113], "jobs": 1}

_LEAVES = st.sampled_from([*ROW, "2.0", "0.5", "1e-1"])
_SIGNS = st.sampled_from(["+", " - ", "*", "/", "**"])
TEXTS = st.recursive(
    _LEAVES,
    lambda inner: st.one_of(
        st.tuples(inner, _SIGNS, inner).map("".join),
        inner.map("({})".format),
        inner.map("-{}".format),
    ),
    max_leaves=6,
).map("area + {}".format)


@pytest.fixture(scope="module")
def rows():
    return hx.sweep(**SPACE, verify="none")


@given(TEXTS)
def test_precedence_and_values_are_pythons(text):
    expression = parse_expression(text)
    assert parse_expression(expression.name) == expression
    try:
        expected = eval(text, {}, ROW)
    except ArithmeticError:
        expected = None
    if not isinstance(expected, complex):
        assert expression.value(ROW) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    ["area*time_us^2", " Area * time-us ** 2", "area \N{MULTIPLICATION SIGN} time_us²"],
)
def test_spellings_are_one_expression(text):
    assert parse_expression(text).name == "area*time_us^2"


@pytest.mark.parametrize("text", ["area/(digit-8)", "(-area)^0.5", "area^area", "area*power_uw"])
def test_without_a_real_value_it_is_empty(text):
    assert parse_expression(text).value(ROW) is None


@pytest.mark.parametrize(
    ("text", "higher"),
    [
        *[(text, True) for text in ("clock_mhz", "1e6/time_us", "fmax_mhz/area", "digit/cycles")],
        *[(text, False) for text in ("area*time_us", "-fmax_mhz", "area/time_us", "1/digit")],
    ],
)
def test_which_way_is_better(text, higher):
    assert higher_is_better(text) is higher


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("area*tim_us", "tim_us.*time_us"),
        ("area*", "expression 'area\\*' cannot be read at its end"),
        ("area*curve", "curve is text, where a number is needed"),
        ("area*2 < 3", "true or false, where a number is needed"),
        ("2*3", "has no column"),
        ("1/time_us", r"a lower 1/time_us is worse. Minimise time_us or -\(1/time_us\)"),
        ("area" + "^2" * 40, "levels of nesting"),
        ("area+" * 500 + "1", "Accepted: 2,000"),
    ],
)
def test_a_bad_objective_is_refused_before_any_work(text, message):
    with pytest.raises(hx.DesignError, match=message):
        hx.search(**SPACE, minimize=text)


def test_a_search_is_doomed_by_a_figure_within_its_objective():
    with pytest.raises(hx.DesignError, match="power_uw, which needs target=asic"):
        hx.search(**SPACE, minimize="area*power_uw")


@pytest.mark.parametrize("budget", [3, 4])
def test_a_search_minimises_area_time(tmp_path, budget):
    best = hx.search(**SPACE, minimize="area * time_us", budget=budget, out=tmp_path)
    seen = pd.read_csv(tmp_path / "results.csv")
    assert best["digit"].tolist() == [seen["digit"][(seen["area"] * seen["time_us"]).idxmin()]]
    assert list(best.columns) == list(seen.columns)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert manifest["settings"]["minimize"] == ["area*time_us"]


def test_a_search_says_if_software_wins_for_want_of_an_area():
    space = {"curve": "sect113r1", "scalar_bits": 8, "host": "avr", "partition": "software,full"}
    with pytest.warns(hx.HwswWarning, match="host's area is not counted"):
        hx.search(**space, minimize="area*time_us", jobs=1)
    best = hx.search(**space, minimize="area*time_us", where="area > 0", jobs=1)
    assert best["partition"].tolist() == ["full"]


def test_the_lowest_clock_that_meets_a_deadline():
    space = {"curve": "sect113r1", "scalar_bits": 8, "clock_mhz": [1, 10, 50], "jobs": 1}
    cycles = hx.evaluate(curve="sect113r1", scalar_bits=8).cycles
    best = hx.search(**space, minimize="clock_mhz", where=f"time_us < {cycles / 2}")
    assert best["clock_mhz"].tolist() == [10]
    with pytest.raises(hx.DesignError, match="a lower clock_mhz is worse"):
        hx.explain(curve="sect113r1", minimize="clock_mhz")


def test_a_front_in_an_expression(rows):
    front = hx.load(rows, objectives="area,area^4*time_us")["pareto"]
    points = list(zip(rows["area"], rows["area"] ** 4 * rows["time_us"], strict=True))
    assert front.tolist() == [not any(a < x and b < y for a, b in points) for x, y in points]
    assert not front.all()


def test_tables_and_axes_take_one(rows):
    text = hx.table(rows, columns="digit,cycles/area")
    shown = [float(line.split("|")[2]) for line in text.splitlines()[2:]]
    assert shown == pytest.approx((rows["cycles"] / rows["area"]).tolist(), rel=1e-3)
    axes = hx.plot(rows, x="digit", y="area*time_us")
    assert list(axes.lines[0].get_ydata()) == (rows["area"] * rows["time_us"]).tolist()


def test_a_title_has_the_units(rows):
    assert title("area*time_us/1e-3", rows) == "area (LUTs) \u00d7 time (µs) / 1e-3"


def test_a_failed_design_shows_no_expression_of_its_figures(rows):
    failed = rows.assign(status="error", price=2)
    for column in ("area*time_us", "area*price"):
        assert hx.table(failed, columns=[column]).splitlines()[2].strip("| ") == ""


def test_a_users_own_columns_take_part_and_keep_their_names():
    table = pd.DataFrame({"area": [4, None], "price": [2, 3], "a/b": [7, 8]})
    table, names = with_columns(table, ["a/b", "price*area"])
    assert names == ["a/b", "price*area"]
    assert table["price*area"][0] == 8
    assert math.isnan(table["price*area"][1])
