"""Rows that were measured in other ways, or changed from a preset, never pass for each other."""

import pytest

import hwsw_explore as hx
from hwsw_explore.searches.condition import parse_condition
from tests.support.samples import DOUBLING

SMALL = {"curve": "sect113r1", "scalar_bits": 12}


def test_a_synthesised_row_stays_beside_its_estimate():
    estimated = hx.load(hx.evaluate(**SMALL))
    synthesised = estimated.assign(
        area_source="synthesised", area=estimated["area"] + 1, verified=None
    )
    merged = hx.load(estimated, synthesised)
    assert list(merged["area_source"]) == ["estimated", "synthesised"]
    assert "area_source" in hx.table(merged).replace("\\", "")
    assert "differ in area_source" in " ".join(text.get_text() for text in texts(hx.plot(merged)))


def texts(axes):
    return axes.figure.findobj(lambda artist: hasattr(artist, "get_text"))


def test_a_short_scalar_of_ones_own_does_not_take_the_front():
    own = [hx.evaluate(**SMALL, digit=8, scalar=scalar) for scalar in (3, 5)]
    merged = hx.load(*own, hx.evaluate(**SMALL, digit=16))
    assert list(merged["pareto"]) == [False, False, True]
    assert "scalar_weight" in hx.table(merged).splitlines()[0]


def test_two_versions_of_a_formula_file_both_stay(tmp_path):
    file, tables = tmp_path / "mine.txt", []
    for square in ("X1^2", "X1*X1"):
        file.write_text(DOUBLING.replace("X1^2", square))
        tables.append(hx.load(hx.evaluate(curve="B-163", scalar_bits=12, formulas=str(file))))
    cycles = [table["cycles"][0] for table in tables]
    assert cycles[0] < cycles[1]
    assert list(hx.load(*tables, tables[0])["cycles"]) == cycles


def test_a_filtered_table_still_says_which_design_it_shows():
    table = hx.load(*(hx.evaluate(**SMALL, digit=digit) for digit in (8, 16)))
    heading, _, row = hx.table(table, where="digit > 8").splitlines()
    assert (heading.split()[1], row.split()[1]) == ("digit", "16")
    own = hx.table(table, columns={"Digit": "D & w", "cycles": "N"}, format="latex")
    assert own.splitlines()[2].split() == ["D", "\\&", "w", "&", "N", "\\\\"]


def test_a_table_shows_where_rows_depart_from_their_presets():
    presets = ["jiang2008/original-d42", "jiang2008/variant1-d42"]
    as_published, changed = (
        hx.table(hx.load(*(hx.evaluate(preset=name, **knobs) for name in presets))).splitlines()[0]
        for knobs in ({}, {"digit": 41})
    )
    assert "digit" in changed
    assert "digit" not in as_published


def test_a_table_shows_a_knob_that_is_not_its_hosts_default():
    rows = [hx.evaluate(**SMALL, host="avr", bus_cycles=40), hx.evaluate(**SMALL, host="arm7tdmi")]
    header = hx.table(hx.load(*rows)).replace("\\", "").splitlines()[0]
    assert "bus_cycles" in header
    assert "bus_width" not in header


@pytest.mark.parametrize("condition", ["area_source != synthesized", "host != arm7"])
def test_a_misspelt_word_in_a_condition_is_refused(condition):
    with pytest.raises(hx.DesignError, match="Did you mean"):
        parse_condition(condition)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"objectives": "area,fmax_mhz"}, "a lower fmax_mhz is worse"),
        ({"firmware": True}, "firmware needs a host"),
        ({"synthesize": True, "liberty": __file__}, "liberty needs target=asic"),
    ],
)
def test_options_that_would_mislead_are_refused(options, message):
    with pytest.raises(hx.DesignError, match=message):
        hx.sweep(**SMALL, **options)


def test_a_profile_never_claims_constant_time_for_a_hosts_loop():
    claims = [
        hx.evaluate(**SMALL, host="avr", partition=cut).constant_time for cut in ("full", "field")
    ]
    assert claims == [True, None]
