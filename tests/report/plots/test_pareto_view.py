import subprocess
import sys

import pytest

import hwsw_explore as hx
from hwsw_explore.report.plots.pareto_view import pareto_view
from hwsw_explore.report.plots.selection import select
from tests.support.plots import fronts, grid, legend, made_up, note, three_origins


def undominated(rows):
    points = rows[["area", "time_us"]].to_numpy(dtype=float).tolist()
    return sorted(
        [x, y]
        for x, y in points
        if not any(a <= x and b <= y and (a, b) != (x, y) for a, b in points)
    )


@pytest.fixture(scope="module")
def table():
    good = grid([4, 8, 16], storage="registers", bus_width=32)
    worse = good.assign(bus_width=8, area=good["area"] + 1)
    return hx.load(good, worse, good.assign(storage="ram", time_us=good["time_us"] * 3))


@pytest.mark.parametrize("by", ["multipliers, storage", ["multipliers", "storage"]])
def test_each_group_has_its_own_front_marker_and_dashes(table, by):
    axes = hx.plot(table, by=by)
    groups = table.groupby(["multipliers", "storage"])
    assert sorted(fronts(axes)) == sorted(undominated(rows) for _, rows in groups)
    entries = legend(axes)
    samples = [entries.pop(f"{count}, {storage}") for (count, storage), _ in groups]
    assert len({each.get_marker() for each in samples}) == 6
    assert len({str(each._unscaled_dash_pattern) for each in samples}) == 6
    assert list(entries) == ["not on a front", "only digit differs"]
    assert "Steps are Pareto fronts." in note(axes)


def test_no_line_joins_designs_that_differ_in_a_deleted_column(table):
    axes = hx.plot(table.drop(columns="bus_width"), by="multipliers", where="storage == registers")
    assert list(legend(axes)) == ["1", "2", "3", "not on a front"]


def test_without_by_one_front_runs_through_the_colours(table):
    axes = hx.plot(table)
    assert fronts(axes) == [undominated(table)]
    assert "Pareto front" in legend(axes)


def test_a_group_never_competes_across_curves():
    table = made_up(4, curve=["B-163", "B-233"] * 2, multipliers=1, time_us=[9, 1, 8, 2])
    assert fronts(hx.plot(table, by="multipliers")) == [[[1090, 9], [1270, 8]], [[1180, 1]]]


def test_an_estimate_does_not_beat_a_routed_design():
    table = three_origins(grid([4, 16]))
    origins = table.groupby(["area_source", "clock_source"])
    assert sorted(fronts(hx.plot(table))) == sorted(undominated(rows) for _, rows in origins)


def test_origins_differ_in_their_fill():
    table = three_origins(made_up(1, area_source="estimated", clock_source="estimated"))
    names = {"estimated": "none", "synthesised area only": "left", "routed": "full"}
    pareto, lines = hx.plot(table), hx.plot(table, x="digit", y="area*time_us")
    for axes in (pareto, lines):
        assert {name: legend(axes)[name].get_fillstyle() for name in names} == names
    drawn = {line.get_fillstyle(): line.get_ydata()[0] for line in lines.lines}
    assert drawn == {"none": 1090 * 500, "left": 590 * 500, "full": 590 * 750}
    filled = {
        tuple(each.get_offsets()[0]) for each in pareto.collections if len(each.get_facecolor())
    }
    assert filled == {(590, 500), (590, 750)}


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({}, "Area is synthesised, clock is routed."),
        ({"y": "cycles"}, "Area is synthesised."),
        ({"x": "digit", "y": "1/time_us"}, "Clock is routed."),
        ({"kind": "heatmap", "by": "area"}, "Area is synthesised."),
    ],
)
def test_one_origin_is_stated_for_the_plotted_figures(options, said):
    table = grid([4, 16], area_source="synthesised", clock_source="routed")
    assert note(hx.plot(table, **options)).endswith(said)


def test_the_view_has_plain_text_and_needs_no_matplotlib():
    selection = select(made_up(2, curve=["$a$", "b"], price=3), "pareto", y="price*area^2")
    assert selection.titles == ("$a$, b on artix7", "area (LUTs)", "price \u00d7 area (LUTs)²")
    assert [front.name for front in pareto_view(selection).fronts] == ["$a$", "b"]
    script = "import sys, hwsw_explore.report.plots.pareto_view; exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
