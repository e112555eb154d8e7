import subprocess
import sys
from io import BytesIO
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import pandas as pd
import pytest

import hwsw_explore as hx
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.report.plots.figure import new_axes
from hwsw_explore.report.plots.published import comparable
from tests.support.cli import hwsw
from tests.support.plots import fronts, labels, legend, made_up, note


def test_each_curve_has_its_front_and_software_shows_at_area_0(results):
    axes = hx.plot(results)
    assert fronts(axes) == [
        front.sort_values("area")[["area", "time_us"]].to_numpy(dtype=float).tolist()
        for _, front in results[results["pareto"]].groupby("curve")
    ]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("area (LUTs)", "time (µs)")
    assert axes.get_yscale() == "log"
    assert "software, arm7tdmi, naf" in [text.get_text() for text in labels(axes)]
    assert "Labels: partition, host, method, digit, storage." in note(axes)


def test_a_logarithmic_axis_keeps_its_zero():
    axes = hx.plot(made_up(3, area=[0, 300, 40000]))
    assert axes.get_xscale() == "symlog"
    assert axes.get_xlim()[0] < 0 == axes.get_xticks()[0]


def test_a_higher_clock_is_the_better_one():
    table = made_up(3, fmax_mhz=[100, 90, 120])
    assert fronts(hx.plot(table, y="fmax_mhz")) == [[[1090, 100], [1270, 120]]]


@pytest.mark.parametrize("size", [(8, 5), (4, 3)])
def test_labels_stay_apart_and_inside_at_any_size(size):
    axes = hx.plot(made_up(60, multiplier_kind=["lsd", "umi1"] * 30), by="digit")
    labels(axes)
    axes.figure.set_size_inches(size)
    boxes = [text.get_window_extent() for text in labels(axes)]
    assert len(boxes) >= 5
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(axes.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_many_groups_each_look_different():
    table = made_up(40, formulas=[f"set{n}" for n in range(20)] * 2)
    handles = hx.plot(table, by="formulas").get_legend().legend_handles[:20]
    assert len({(str(each._unscaled_dash_pattern), each.get_marker()) for each in handles}) == 20
    with pytest.raises(hx.DesignError, match="would need 60 colours"):
        hx.plot(made_up(60, formulas=[f"set{n}" for n in range(60)]), by="formulas")


@pytest.mark.parametrize("kind", ["pareto", "lines", "heatmap", "time"])
def test_one_row_and_no_row(results, kind):
    one = hx.plot(results.iloc[[9]], kind=kind)
    one.figure.canvas.draw()
    assert one.has_data()
    failed = results.assign(status="infeasible")
    for table, where, said in [
        (failed, None, "No design is ok"),
        (failed, "digit > 1", "No design that meets the condition digit > 1 is ok"),
        (results, "digit > 100", "No design meets the condition digit > 100"),
        (results[:0], None, "The table has no designs"),
    ]:
        assert note(hx.plot(table, kind=kind, where=where)) == said


def test_a_figure_that_no_design_has(results):
    assert note(hx.plot(results, y="power_uw")) == "No design has area and power_uw"
    software = hx.plot(results, y="fmax_mhz", where="partition == software")
    assert note(software) == "No design that meets the condition has area and fmax_mhz"


def test_lines_show_the_best_of_each_curve_and_say_so(results):
    axes = hx.plot(results, x="digit", y="cycles")
    assert list(legend(axes)) == ["B-163", "g2-f3f0-83", "without digit"]
    assert axes.lines[0].get_xydata().tolist() == [[4, 4652], [16, 1412]]
    assert list(axes.lines[1].get_ydata()) == [1627899, 1627899]  # software has no digit
    assert "lowest cycles over partition, host" in note(axes)


def test_a_heat_map_has_the_best_value_in_each_cell(results):
    axes = hx.plot(results, "digit", "partition", "cycles", kind="heatmap", where="curve == B-163")
    assert axes.collections[0].get_array().tolist() == [[11482, 8212], [4652, 1412]]
    assert [text.get_text() for text in axes.get_yticklabels()] == ["field", "full"]
    assert [text.get_text() for text in labels(axes)] == ["11,482", "8,212", "4,652", "1,412"]


def test_time_shares(results):
    axes = hx.plot(results.iloc[[2]], kind="time")
    cycles = [bar.get_width() * 11482 / 100 for bar in axes.patches]
    assert cycles == pytest.approx([1183, 5024, 11482 - 1183 - 5024])


def test_published_designs_need_the_same_field_target_and_unit():
    def names(curve, target, x):
        rows = pd.DataFrame({"curve": [curve], "target": [target]})
        return set(comparable(rows, x, "time_us").designs["citation"])

    assert names("g2-f3f0-83", "virtex2", "slices") == {"Clancy 2003", "Sakiyama et al. 2006"}
    assert names("B-163", "virtex-e", "luts") == {"Eberle et al. 2003"}
    assert not names("B-163", "virtex-e", "area")  # their block RAMs are not known
    assert not names("g2-f3f0-83", "virtex2", "area")
    assert not names("B-233", "virtex2", "area")
    assert not names("mine.toml", "virtex2", "area")


def test_a_plot_says_what_it_assumes_of_published_designs():
    axes = hx.plot(made_up(3, target="virtex2"), published=True)
    area = 8300 + 7 * load_target("virtex2").technology.block_ram.luts
    assert axes.collections[-1].get_offsets().tolist() == [[area, 41]]
    assert "block RAMs count as LUTs" in note(axes)
    assert "No published design" in note(hx.plot(made_up(3), published=True))


def svg_with_text(axes):
    svg = BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        axes.figure.savefig(svg, format="svg")
    return svg.getvalue().decode()


def test_text_stays_text():
    names = ["$\\nonsense{$", "_a$b$<c>"]
    axes = hx.plot(made_up(2, curve=names))
    svg = svg_with_text(axes)
    assert ">$\\nonsense{$</text>" in svg
    assert ">_a$b$&lt;c&gt;</text>" in svg


@pytest.mark.parametrize("unprintable", ["\udce9", "\ufffe", "\x07"])
def test_a_name_that_cannot_be_printed_gives_a_valid_file(unprintable):
    axes = hx.plot(made_up(2, curve=[f"a{unprintable}b", "c"]))
    svg = ElementTree.fromstring(svg_with_text(axes))
    assert "a b" in svg.itertext()


def test_plots_are_drawn_on_given_axes(results):
    axes = new_axes(6, 4)
    assert hx.plot(results, ax=axes) is axes
    assert len(fronts(axes)) == 2


@pytest.mark.slow
def test_another_process_writes_the_same_bytes_and_leaves_matplotlib_alone(sample, tmp_path):
    script = """
import sys, matplotlib, hwsw_explore as hx
before = matplotlib.rcParams.copy()
for kind in ("png", "svg", "pdf"):
    hx.plot(sys.argv[1], where="area > 5000", out=f"there.{kind}")
assert dict.__eq__(before, matplotlib.rcParams) and "matplotlib.pyplot" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, sample], cwd=tmp_path, check=True)
    for kind in ("png", "svg", "pdf"):
        here = tmp_path / f"here.{kind}"
        assert hwsw("plot", sample, "--where", "area > 5000", "--out", here).status == 0
        assert here.read_bytes() == (tmp_path / f"there.{kind}").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": "aera"}, "Did you mean 'area'?"),
        ({"y": "bottleneck"}, "bottleneck does not hold numbers"),
        ({"kind": "heat"}, "Did you mean 'heatmap'?"),
        ({"kind": "schedule"}, "kind=schedule is not for a table"),
        ({"kind": "heatmap", "x": "digit", "y": "host"}, "a heat map shows one curve"),
        ({"x": "digit", "published": True}, "published does not apply to kind=lines"),
        ({"kind": "heatmap", "by": "area,cycles"}, "a heat map shows one figure"),
        ({"by": "digit,hots"}, "Did you mean 'host'?"),
        ({"out": "plot.jpg"}, "Accepted: .png, .svg, .pdf"),
    ],
)
def test_bad_options(results, options, message):
    with pytest.raises(hx.DesignError, match=message):
        hx.plot(results, **options)


def test_colours_are_counted_before_the_rows_are_split(results, monkeypatch):
    rows = results.iloc[[9] * 100].assign(area=range(100))
    monkeypatch.delattr("hwsw_explore.report.plots.groups.parts_of")
    with pytest.raises(hx.DesignError, match="area would need 100 colours"):
        hx.plot(rows, x="digit", by="area")
