import subprocess
import sys
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwsw_explore.errors import DesignError
from hwsw_explore.results.condition import parse_condition
from hwsw_explore.results.table import as_table

ROW = {
    "curve": "B-163",
    "host": "8051",
    "storage": "registers",
    "status": "ok",
    "reason": "it is (not) so",
    "digit": 16,
    "mac": False,
    "area": 4000,
    "time_us": 125.5,
    "power_uw": None,
    "verified": True,
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("area <= 4000", True),
        ("area<4000", False),
        ("AREA ≤ 4_000 AND time_us > 1.2e2", True),
        ("area * time_us < 1e6", True),
        ("area - 1000 * 2 - 1000 == 1000", True),
        ("(area - 1000) / -2 = -1500", True),
        ("4 <= digit < 16", False),
        ("4 <= digit <= 16", True),
        ("digit == 16 or digit == 1 and area < 1", True),
        ("(digit == 16 or digit == 1) and area < 1", False),
        ("verified and not mac", True),
        ("mac == false and verified != False", True),
        ("curve == B-163 and host == 8051", True),
        ("(curve == sect163r2)", True),
        ("curve != b163", False),
        ("storage == registers", True),
        ("((storage)) == registers == 'Registers'", True),
        ("reason != time-us and time-us-1e-1 > 125", True),
        ("'Registers' == storage", True),
        ('reason == "it is (not) so"', True),
        ("power_uw < 15", False),
        ("power_uw != 15", False),
        ("not power_uw < 15", False),
        ("power_uw < 15 or area > 0", True),
        ("not (power_uw < 15 and area < 0)", True),
        ("bus != apb", False),
        ("area / 0 > 1", False),
    ],
)
def test_meaning_on_a_row_and_on_a_table(text, expected):
    condition = parse_condition(text)
    assert condition.holds(ROW) is expected
    assert condition.mask(as_table([ROW])).tolist() == [expected]


def test_columns_and_index():
    condition = parse_condition("Area * time_us < 10 or area < 2")
    assert condition.columns == ("area", "time_us")
    table = pd.DataFrame({"area": [1, 5], "time_us": [50, 50]}, index=[7, 3])
    assert condition.mask(table).to_dict() == {7: True, 3: False}
    with pytest.raises(DesignError, match="needs the column time_us"):
        condition.mask(table[["area"]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("aera < 5", "unknown column 'aera'. Did you mean 'area'"),
        ("storage == registres", "Did you mean 'registers'"),
        ("curve == B-136", "Did you mean 'B-163'"),
        ("preset == jiang2008/original", "Did you mean 'jiang2008/original-d42'"),
        ("area_source != synthesized", "Did you mean"),
        ("host != arm7", "Did you mean"),
        ("status == fine", "Accepted: ok, infeasible, error"),
        ("", "at its end: expected a column or a number"),
        ("area", "area is a number, where true or false is needed"),
        ("curve < 5", "curve is text, where a number is needed"),
        ("area < 10,000", "at ',000'"),
        ("area < 10k", "at '10k'"),
        ("(area < 5", "expected '\\)'"),
        ("curve ==", "at its end: expected a value of curve"),
        ("area < 5)", "at '\\)': expected an operator"),
        ("mac and area + mac > 1", "at 'mac > 1': mac is true or false, where a number"),
        ("open('x')", "unknown column 'open'"),
        ("(" * 31 + "mac" + ")" * 31, "more than 30 levels"),
        ("-" * 1990 + "1 < 2", "more than 30 levels"),
        ("not " * 400 + "mac", "more than 30 levels"),
        ("mac or " * 400 + "mac", "2,803 characters. Accepted: 2,000"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(DesignError, match=message):
        parse_condition(text)


def test_a_hyphen_joins_a_name_where_that_gives_a_column():
    condition = parse_condition("Time-Us-area + bus-cycles-total-cycles > area-1")
    assert condition.columns == ("time_us", "area", "bus_cycles_total", "cycles")


def test_a_tables_own_columns_and_names():
    table = pd.DataFrame({"formulas": ["mine", "g2-fan"], "Größe": [1, 2], "my note": ["a", "b"]})
    condition = parse_condition("formulas == Mine and größe < 2 and my-note == a", table)
    assert condition.mask(table).tolist() == [True, False]
    with pytest.raises(DesignError, match="Did you mean 'mine'"):
        parse_condition("formulas == mien", table)


@pytest.mark.parametrize("text", ["AND-gates < 2", "2 > NOT-gates", "not-gates < 2", "not-area<-3"])
def test_a_hyphenated_name_may_begin_like_a_keyword(text):
    table = pd.DataFrame({"AND gates": [1, 2], "NOT gates": [1, 2], "area": [3, 4]})
    assert parse_condition(text, table).mask(table).tolist() == [True, False]


def test_the_parts_keep_the_users_words():
    parts = parse_condition("(time-us < 5 and not mac) and (area < 1 or digit > 2)").parts()
    assert [(part.text, part.columns) for part in parts] == [
        ("time-us < 5", ("time_us",)),
        ("not mac", ("mac",)),
        ("(area < 1 or digit > 2)", ("area", "digit")),
    ]


def test_lark_is_imported_only_for_a_condition():
    code = "import sys, hwsw_explore.api.search; print('lark' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_long_sum_needs_no_deep_stack():
    assert parse_condition("1+" * 990 + "1 == 991").holds({})


PIECES = [*ROW, *"()+-*/<>='\"", "and", "or", "not", "==", "!=", "true", "0", "1e999", ".5", "ram"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join))
def test_any_text_gives_a_condition_or_our_error(text):
    with suppress(DesignError):
        assert parse_condition(text).holds(ROW) in (True, False)
