import csv
import runpy
from pathlib import Path

import pytest

import hwsw_explore as hx
from hwsw_explore.design.presets import presets
from hwsw_explore.design.resolve import resolve
from hwsw_explore.design.space import make_space
from hwsw_explore.evaluation.evaluate import Options, evaluate_resolved

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.parametrize("name", ["b163", "genus2"])
def test_the_example_spaces(name):
    (grid,) = make_space(EXAMPLES / f"{name}.toml").grids
    assert all(
        len(grid[knob]) > 1 for knob in ("multipliers", "digit", "multiplier_kind", "bus_width")
    )
    table = hx.sweep(EXAMPLES / f"{name}.toml", digit=28, multipliers=2, jobs=1)
    assert list(table["verified"]) == [True] * 4


@pytest.mark.parametrize(
    ("name", "multipliers", "most_cycles"),
    [("fewest-cycles", 3, 600), ("one-multiplier", 1, 1119), ("balanced", 2, 1658)],
)
def test_the_fast_designs(name, multipliers, most_cycles):
    result = hx.evaluate(EXAMPLES / f"{name}.toml")
    assert (result.curve, result.output, result.multipliers) == ("B-163", "affine", multipliers)
    assert result.inverter_digit <= 8
    assert result.core_cycles <= most_cycles
    assert result.verified


@pytest.mark.parametrize(("name", "rows"), [("own_formula", 4), ("rank_genera", 3)])
def test_the_example_scripts(name, rows, capsys):
    runpy.run_path(str(EXAMPLES / f"{name}.py"))
    lines = capsys.readouterr().out.splitlines()[1:]
    assert [line.split()[-1] for line in lines] == ["True"] * rows


with (EXAMPLES.parent / "results/better.csv").open(encoding="utf-8") as file:
    BETTER = list(csv.DictReader(file))


def test_every_published_design_with_hardware_has_its_rows():
    expected = {name for name, knobs in presets().items() if knobs.get("partition") != "software"}
    for freedom in ("same-formulas", "any-formulas"):
        assert {row["preset"] for row in BETTER if row["freedom"] == freedom} == expected
    assert all(row["gain"] or row["note"].startswith("none found: ") for row in BETTER)


@pytest.mark.parametrize(
    "row", [row for row in BETTER if "Yosys" in row["note"]], ids=lambda row: row["preset"]
)
def test_the_better_designs_are_current(row):
    knobs = dict(pair.split("=") for pair in row["knobs"].split())
    theirs, ours = (
        evaluate_resolved(resolve(hx.Design(**side)), Options(), simulate=False)
        for side in ({"preset": row["preset"]}, knobs)
    )
    figures = [float(row[name]) for name in ("area", "time_us", "better_area", "better_time_us")]
    assert [theirs.area, theirs.time_us, ours.area, ours.time_us] == figures
    assert ours.area <= theirs.area
    assert ours.time_us < theirs.time_us
