"""Rows that were measured in other ways never pass for each other."""

import pandas as pd

import hwsw_explore as hx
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
    legend = {text.get_text() for text in hx.plot(merged).get_legend().get_texts()}
    assert legend >= {"estimated", "synthesised area only"}


def test_an_estimate_takes_no_measurement_off_the_front_and_software_competes_with_both():
    estimated = hx.load(hx.evaluate(**SMALL))
    synthesised = estimated.assign(area_source="synthesised", area=estimated["area"] + 1)
    software = hx.load(hx.evaluate(**SMALL, host="avr", partition="software"))
    assert list(hx.load(estimated, synthesised, software)["pareto"]) == [True] * 3
    assert list(hx.load(estimated, synthesised, software.assign(time_us=0))["pareto"]) == [
        *(False, False, True)
    ]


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


def test_rows_from_before_clock_source_get_the_one_that_they_had():
    knobs = [
        {},
        {},
        {"target": "asic"},
        {"target": "asic"},
        {"partition": "software", "host": "avr"},
    ]
    rows = [hx.evaluate(curve="sect113r1", scalar_bits=8, **each).row() for each in knobs]
    old = pd.DataFrame(rows).drop(columns=["pipeline", "forwarding", "clock_source", "route_seeds"])
    old.loc[[1, 3], "area_source"] = "synthesised"
    sources = hx.load(old)["clock_source"].fillna("")
    assert list(sources) == ["estimated", "estimated", "estimated", "synthesised", ""]


def test_a_routed_row_without_its_clock_source_does_not_become_an_estimate():
    row = hx.evaluate(curve="sect113r1", scalar_bits=8, target="ecp5", pipeline=1).row()
    routed = pd.DataFrame([row | {"area_source": "synthesised", "route_seeds": 3}])
    for dropped in (["clock_source"], ["clock_source", "route_seeds", "pipeline"]):
        assert hx.load(routed.drop(columns=dropped))[dropped].isna().all(axis=None)
