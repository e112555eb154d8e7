"""The limits on a design's size, which hold before it is priced or simulated."""

import pytest

import hwsw_explore as hx
from hwsw_explore.evaluation import size
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.figures import scalar_timeline
from hwsw_explore.evaluation.size import check_area, check_run
from tests.support.cli import hwsw

LARGE = {"curve": "B-571", "scalar_bits": 4}


@pytest.mark.parametrize(
    "knobs",
    [
        "inverters=1 inverter_digit=1141",
        "inverters=1 inverter_kind=right-shift inverter_digit=1141",
        "multiplier_kind=umi1 chain=true inverter_digit=1141",
    ],
)
def test_a_unit_that_is_too_large(knobs):
    run = hwsw("run", "curve=B-571", "scalar_bits=4", *knobs.split())
    assert run.status == 2
    assert "cells, and the limit for one unit is 3,000,000" in run.err
    assert run.err.endswith("inverter_digit=1141\n")


def test_full_width_multipliers_in_the_largest_field(tmp_path):
    (tmp_path / "c.toml").write_text('polynomial = [2048, 19, 14, 13, 0]\na = "1"\nb = "3"')
    with pytest.raises(hx.InfeasibleError, match="its multiplier has 4,194,304 cells"):
        hx.evaluate(curve=tmp_path / "c.toml", scalar_bits=4, multipliers=64, digit=2048)


def test_only_what_is_built_counts(monkeypatch):
    unused = {"inverters": 1, "inverter_digit": 1141, "output": "projective"}
    system = build(hx.Design(**LARGE, multipliers=64, digit=571, **unused)).system
    check_area(system)
    monkeypatch.setattr(size, "MAX_CELLS", 571**2)
    with pytest.raises(hx.InfeasibleError, match="Take fewer units"):
        check_area(system)


@pytest.mark.parametrize(
    ("bus_cycles", "digits", "message"),
    [
        (2, 16384, "bus transfers, and the limit is 100,000,000"),
        (1024, 571, r"limit in GF\(2\^571\)"),
    ],
)
def test_a_run_that_is_too_long(bus_cycles, digits, message):
    slow = {"host": "avr", "partition": "multiplier", "bus_width": 1, "bus_cycles": bus_cycles}
    built = build(hx.Design(**LARGE, **slow))
    digit, datapath = built.method.recode(15)[:1], scalar_timeline(built, 15).datapath
    check_run(built.system, digit * 4, datapath)
    with pytest.raises(hx.InfeasibleError, match=message):
        check_run(built.system, digit * digits, datapath)


def test_in_a_sweep_it_is_a_row_and_a_long_run_still_has_figures(tmp_path):
    knobs = {"host": "avr", "partition": "multiplier", "bus_width": 1, "bus_cycles": 1024}
    knobs |= {"curve": "B-571", "digit": 1, "jobs": 1, "store": tmp_path / "store"}
    (row,) = hx.sweep(**knobs).to_dict("records")
    assert (row["status"], row["reason"].partition(":")[0]) == ("infeasible", size.TOO_LONG)
    assert hx.sweep(**knobs, verify="none")["status"].tolist() == ["ok"]
