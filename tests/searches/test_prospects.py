"""A search that cannot succeed is refused first, and one without a winner says how near it came."""

import re

import pytest

import hwsw_explore as hx
from hwsw_explore.design.space import space_from_arguments
from hwsw_explore.evaluation.evaluate import Options
from hwsw_explore.evaluation.result import MEASURES
from hwsw_explore.results.condition import parse_condition
from hwsw_explore.searches.prospects import check_prospects
from tests.support.cli import hwsw
from tests.support.sweeps import TINY, curve_file


def refusal(knobs, minimize="area", where=None, firmware=False):
    space = space_from_arguments(["curve=B-163", *knobs.split()])
    try:
        check_prospects(
            space, minimize.split(","), where and parse_condition(where), Options(firmware=firmware)
        )
    except hx.DesignError as error:
        return str(error).removeprefix("the search cannot succeed: no design of this space ")
    return None


def test_nothing_is_evaluated_or_written(tmp_path):
    out = tmp_path / "out"
    run = hwsw("search", "curve=B-163", "digit=8,16", "--minimize", "energy_uj", "--out", out)
    assert (run.status, run.out, out.exists()) == (2, "", False)
    assert run.err.endswith("no design of this space has energy_uj, which needs target=asic\n")


@pytest.mark.parametrize(
    ("knobs", "minimize", "where", "message"),
    [
        ("", "area", "area < 9 and not power_uw > 1", "has power_uw, which needs target=asic"),
        ("host=avr", "code_bytes", None, "has code_bytes, which needs --firmware"),
        ("", "read_ports", None, "has read_ports, which needs storage=ram"),
        ("digit=8,16", "area", "area < 9 and digit > 100", "can meet digit > 100"),
        (
            "",
            "area",
            "curve == K-163 or storage == ram",
            "can meet curve == K-163 or storage == ram",
        ),
        ("", "area", "status == error", "can meet status == error"),
        ("target=asic,artix7", "luts,area_ge", None, "has luts and area_ge together"),
        (
            "target=asic,artix7",
            "luts",
            "ffs < area_ge",
            "has luts, and can also meet ffs < area_ge",
        ),
        ("target=asic,artix7", "energy_uj", None, None),
        ("", "area", "power_uw < 1 or area < 1", None),
        ("", "area", "not (power_uw < 1 and area < 1)", None),
        ("inverters=0..9", "area", "inverters == 7 and method == ladder and digit < 99", None),
    ],
)
def test_what_the_knobs_decide(knobs, minimize, where, message):
    assert refusal(knobs, minimize, where) == message


def test_firmware_has_its_own_figures():
    assert refusal("host=avr", "code_bytes", firmware=True) is None
    assert "without --firmware" in refusal("host=avr", "cycles_max", firmware=True)


@pytest.mark.parametrize(
    "knobs",
    [
        "",
        "target=asic",
        "host=avr partition=software target=asic",
        "host=avr partition=software",
        "host=avr partition=multiplier",
        "host=avr partition=group",
    ],
)
def test_the_figures_held_to_be_empty_are_those_that_are(knobs):
    row = hx.evaluate(curve=TINY, **dict(pair.split("=") for pair in knobs.split())).row()
    names = [name for name in MEASURES if name != "constant_time"]  # which the formulae decide
    assert [n for n in names if refusal(knobs, n)] == [n for n in names if row[n] is None]


@pytest.mark.slow
def test_the_nearest_miss(tmp_path):
    space = {"curve": curve_file(tmp_path / "c.toml"), "digit": "1,4"}
    where, store = "area < 1e6 and time_us < 0.001", tmp_path / "store.sqlite"
    pairs = (f"{knob}={value}" for knob, value in space.items())
    run = hwsw("search", *pairs, "--minimize", "area", "--where", where, "--out", tmp_path)
    message = (
        f"no design that was evaluated meets {where}. The nearest miss fails time_us < 0.001, with"
        f" time_us {hx.load(tmp_path)['time_us'].min()}: curve={space['curve']} digit=4"
    )
    assert (run.status, run.err.splitlines()[-1]) == (1, f"hwsw: {message}")
    with pytest.warns(hx.HwswWarning, match=re.escape(message)):
        assert hx.search(**space, minimize="area", where=where, store=store).empty
