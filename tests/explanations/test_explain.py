"""`hwsw explain` and `hx.explain`, held to what `hwsw run` simulates."""

import json
import shlex
from dataclasses import replace
from html import escape

import pytest

import hwsw_explore as hx
from tests.support.cli import hwsw

CURVE = hx.curve(polynomial=[41, 3, 0], a=1, b=0x1B7, name="<small>")


def as_json(*arguments):
    status, out, err = hwsw(*arguments, "--json")
    assert status == 0, err
    return json.loads(out)


@pytest.fixture(scope="module")
def curve_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("own") / "my curve.toml"
    path.write_text('polynomial = [41, 3, 0]\na = "1"\nb = "1b7"\n')
    return path


@pytest.fixture(scope="module")
def plain():
    return hx.explain(curve=CURVE, digit=4)


@pytest.mark.slow
def test_each_change_is_what_a_simulated_run_gives(curve_file):
    design = [f"curve={curve_file}", "Digit=4", "multipliers=1"]
    found, own = as_json("explain", *design), as_json("run", *design)
    assert (found["minimize"], found["objective"]) == ("area*time_us", own["area"] * own["time_us"])
    objectives = [each["objective"] for each in found["changes"]]
    assert objectives == sorted(objectives)
    assert {len(each["knobs"].split()) for each in found["changes"]} == {1, 2}
    assert any("digit=" in each["knobs"] for each in found["changes"])
    for each in found["changes"]:
        ran = as_json("run", *shlex.split(each["arguments"]))
        assert set(each["knobs"].split()) <= set(shlex.split(each["arguments"]))
        assert ran["verified"]
        assert ran["constant_time"]
        assert (each["area"], each["time_us"]) == (ran["area"], ran["time_us"])
        assert each["objective"] == ran["area"] * ran["time_us"]
        assert each["gain"] == found["objective"] / each["objective"] > 1


@pytest.mark.slow
def test_knobs_are_appended_to_a_file_that_names_its_own_formulae(curve_file, tmp_path):
    (tmp_path / "own.txt").write_text("extends: lopez-dahab\n")
    file = tmp_path / "design.toml"
    file.write_text(
        f"curve = '{curve_file}'\nformulas = 'own.txt'\ntarget = 'asic'\ndigit = 2\n"
        "host = 'arm7tdmi'\npartition = 'group'\nhost_mhz = 20\n"
    )
    status, out, _ = hwsw("explain", file, "--minimize", "energy_uj")
    *lines, command = out.splitlines()
    best = lines[next(n for n, line in enumerate(lines) if line.startswith("change ")) + 1]
    knobs = [word for word in best.split() if "=" in word]
    assert (status, shlex.split(command)) == (0, ["hwsw", "run", str(file), *knobs])
    ran = as_json("run", file, *knobs)
    assert (ran["verified"], f"{ran['energy_uj']:.4g}") == (True, best.split()[len(knobs)])
    assert " GE, estimated" in out


@pytest.mark.slow
def test_it_is_as_good_as_a_sweep_of_the_usual_pairs(plain):
    spaces = [
        {"digit": [1, 2, 4, 7, 11, 14, 21, 41], "multipliers": [1, 2, 3]},
        {"digit": 4, "storage": "ram", "read_ports": [1, 2, 3]},
        {"multiplier_kind": "karatsuba", "stages": [1, 2, 3]},
    ]
    for space in spaces:
        table = hx.sweep(curve=CURVE, **space, verify="none", jobs=1)
        assert plain.changes[0].objective <= (table["area"] * table["time_us"]).min()


@pytest.mark.slow
def test_a_knob_is_tried_with_the_one_that_gives_it_an_effect():
    found = hx.explain(curve=CURVE, digit=4, minimize="area")
    one_port = hx.evaluate(curve=CURVE, digit=4, storage="ram", read_ports=1)
    assert {each.knobs: each.objective for each in found.changes}[
        "storage=ram read_ports=1"
    ] == one_port.area


@pytest.mark.slow
def test_no_change_misses_a_fixed_clock(plain):
    clock = int(plain.result.fmax_mhz)
    found = hx.explain(plain.result, clock_mhz=clock, minimize="cycles")
    assert all(hx.evaluate(each.result).clock_mhz == clock for each in found.changes[:3])
    assert all(each.result.fmax_mhz >= clock for each in found.changes)
    assert found.changes[0].gain > 1
    assert f" that cannot run at clock_mhz={clock}." in str(found)


@pytest.mark.slow
def test_a_design_that_nothing_improves():
    found = hx.explain(curve=CURVE, host="avr", partition="software", minimize="area")
    assert (found.objective, found.changes) == (0, ())
    assert str(found).endswith("changes that were evaluated, none lowers it.")
    assert "there is no coprocessor" in found._repr_html_()


@pytest.mark.slow
def test_an_objective_that_falls_to_zero_has_no_gain():
    found = hx.explain(
        preset="pontow2004/ecc-type3-d8", curve=CURVE, formulas="lopez-dahab", minimize="brams"
    )
    assert found.objective > 0
    assert (found.changes[0].objective, found.changes[0].gain) == (0, None)
    assert hx.evaluate(found.changes[0].result).brams == 0


@pytest.mark.slow
def test_the_same_design_gives_the_same_text_from_a_result(plain):
    result = replace(hx.evaluate(curve=CURVE, digit=4), area=1, area_source="synthesised")
    with pytest.warns(hx.HwswWarning, match="explain compares estimates"):
        assert str(hx.explain(result)) == str(plain)


@pytest.mark.slow
def test_a_row_that_was_measured_otherwise_gets_the_warning_too(tmp_path):
    (curve := tmp_path / "small.toml").write_text('polynomial = [11, 2, 0]\na = "1"\nb = "3"\n')
    rows = hx.load(hx.evaluate(curve=str(curve))).assign(area=1, area_source="synthesised")
    with pytest.warns(hx.HwswWarning, match="explain compares estimates"):
        assert hx.explain(rows).result.area > 1


def test_a_notebook_shows_the_same_lines(plain):
    own, whole = hx.evaluate(plain.result)._repr_html_(), plain._repr_html_()
    assert len(plain.overview()) == 7
    for _, text in plain.overview():
        assert text in str(plain)
        assert escape(text) in own
        assert escape(text) in whole
    assert all(f">{each.knobs}<" in whole for each in plain.changes)
    assert "hx.explain" in own


@pytest.mark.parametrize(
    ("objective", "message"),
    [
        ("energy_uj*area", "this design has no energy_uj, which needs target=asic"),
        ("read_ports", "this design has no read_ports, which needs storage=ram"),
        ("area/host_cycles", "has no value for this design, as after a division by zero"),
        ("area,time_us", "explain takes one objective, not 2"),
        ("aera", "Did you mean 'area'"),
        ("fmax_mhz", "a lower fmax_mhz is worse"),
    ],
)
def test_an_objective_that_cannot_be_minimised(curve_file, objective, message):
    status, out, err = hwsw("explain", f"curve={curve_file}", "--minimize", objective)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize(
    ("knobs", "reason", "repair"),
    [
        ({"max_registers": 7}, "max_registers=7 is too few", "max_registers=8"),
        ({"method": "naf", "fixed_length": True}, "cannot be had with method=naf", "method=window"),
        ({"digit": 42}, "digit", "digit=41"),
    ],
)
@pytest.mark.filterwarnings("ignore:digit has no effect")
def test_an_infeasible_design_gets_its_reason_and_repairs_that_work(knobs, reason, repair):
    with pytest.raises(hx.InfeasibleError, match=reason) as error:
        hx.explain(curve=CURVE, **knobs)
    repairs = str(error.value).partition("make it feasible: ")[2].split(", ")
    assert repairs[0] == repair
    for knob, value in (each.split("=") for each in repairs):
        assert hx.evaluate(curve=CURVE, **knobs | {knob: value}).constant_time
