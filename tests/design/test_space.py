from contextlib import suppress
from itertools import count

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwsw_explore.design.space import make_space, space_from_arguments
from hwsw_explore.errors import DesignError
from hwsw_explore.sweeps.points import Points


@pytest.mark.parametrize(
    ("given", "values"),
    [
        ("4..16:4", (4, 8, 12, 16)),
        (" 1 .. 3 , 8,2", (1, 2, 3, 8)),
        (["1..2", 7], (1, 2, 7)),
        (range(5, 7), (5, 6)),
        (np.array([3, 9]), (3, 9)),
        (5, (5,)),
    ],
)
def test_ways_to_give_values(given, values):
    assert make_space(None, {"curve": "b163", "Digit": given}).grids[0]["digit"] == values


@pytest.mark.parametrize(
    ("knobs", "message"),
    [
        ({"digit": "8..4"}, "is not a range"),
        ({"digit": "1..8:0"}, "is not a range"),
        ({"digit": "1..999999999"}, "at most 100,000 values"),
        ({"clock_mhz": count(1)}, "too many values"),
        ({"digit": []}, "has no values"),
        ({"digit": "0..3"}, "digit=0 is not accepted"),
        ({"digits": 4}, "Did you mean 'digit'"),
    ],
)
def test_refusals(knobs, message):
    with pytest.raises(DesignError, match=message):
        make_space(None, {"curve": "B-163", **knobs})


def test_alternatives_override_shared_keys_and_arguments_override_both(tmp_path):
    file = tmp_path / "space.toml"
    file.write_text(
        'digit = [1, 2]\nadders = 3\n[[designs]]\ncurve = "B-163"\n'
        '[[designs]]\ncurve = "sub/mine.toml"\ndigit = 9\nadders = 4\n'
    )
    space = space_from_arguments([str(file), "adders=2"])
    mine = str(tmp_path / "sub/mine.toml")
    assert [(d.curve, d.digit, d.adders) for d in space] == [
        ("B-163", 1, 2),
        ("B-163", 2, 2),
        (mine, 9, 2),
    ]
    with pytest.raises(DesignError, match="a space of 3 designs"):
        space.only_design()


def test_points_that_share_a_schedule_come_together_and_sort_back_into_the_given_order():
    space = make_space(None, {"bus_width": [32, 8], "curve": "B-163", "digit": [9, 4]})
    points = list(Points(space))
    assert [point.knobs["digit"] for point in points] == [9, 9, 4, 4]
    points.sort(key=lambda point: point.place)
    assert [(p.knobs["bus_width"], p.knobs["digit"]) for p in points] == [
        (design.bus_width, design.digit) for design in space
    ]


def test_a_huge_space_is_expanded_only_as_far_as_it_is_read():
    wide = dict.fromkeys(("digit", "multipliers", "adders", "squarers", "inverters"), "1..64")
    points = Points(make_space(None, {"curve": "B-163", **wide}))
    assert points.size == 64**5
    assert next(iter(points)).knobs["digit"] == 1


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(["digit", "clock_mhz", "mac", "storage", "curve"]),
    st.text() | st.text("0123456789.:, -e", max_size=8),
)
def test_any_text_gives_values_or_our_error(knob, text):
    with suppress(DesignError):
        assert make_space(None, {"curve": "B-163", knob: text}).size >= 1


def test_a_range_of_fractions_reaches_its_end():
    (grid,) = make_space(None, {"curve": "B-163", "clock_mhz": "0.1..0.3:0.1"}).grids
    assert grid["clock_mhz"] == (0.1, 0.2, 0.3)
    with pytest.raises(DesignError, match=r"digit=1\.5 is not accepted"):
        make_space(None, {"curve": "B-163", "digit": "1..2:0.5"})
