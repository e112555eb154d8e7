"""A plot names the sources on which its figures depend, and no others."""

import pytest

import hwsw_explore as hx
from tests.support.plots import grid, legend, made_up, note, three_origins

ESTIMATES = {"area_source": "estimated", "clock_source": "estimated"}
FIXED = {"clock_mhz": 12, "fmax_mhz": 150}
HOSTS_AREA = "A host's area is not counted"


def with_software(table):
    software = made_up(1, partition="software", digit=[None], area=0, time_us=9000, clock_mhz=12)
    return hx.load(table.assign(partition="full", host="avr"), software.assign(host="avr"))


def cells(axes):
    return axes.collections[0].get_array().ravel().tolist()


@pytest.mark.parametrize(
    ("synthesised", "areas", "said"),
    [
        (3, [2090, 2180, 2270], "Area is synthesised."),
        (1, [2090, 1180, 1270], "The cells mix sources: 2 estimated, 1 synthesised."),
    ],
)
def test_a_cell_prefers_a_measurement_to_a_better_estimate(synthesised, areas, said):
    table = made_up(3, multipliers=1, **ESTIMATES)
    larger = table.assign(area=table["area"] + 1000, area_source="synthesised")
    axes = hx.plot(hx.load(table, larger[:synthesised]), kind="heatmap", by="area")
    assert cells(axes) == areas
    assert note(axes) == f"Each cell has only its most certain source. {said}"


def test_a_cell_prefers_a_routed_clock_but_not_to_a_fixed_one():
    table = three_origins(made_up(2, multipliers=1, **ESTIMATES))
    axes = hx.plot(table, kind="heatmap")
    assert cells(axes) == [750, 375]
    assert note(axes).endswith("Clock is routed.")
    fixed = made_up(1, multipliers=1, time_us=600, **ESTIMATES, **FIXED)
    axes = hx.plot(hx.load(table, fixed), "digit", "multipliers", kind="heatmap")
    assert cells(axes) == [600, 375]
    assert note(axes).endswith("Clock is routed unless fixed.")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"x": "partition", "y": "time_us"}, ""),
        ({"kind": "heatmap", "x": "digit", "y": "partition"}, ""),
        ({"x": "digit", "y": "area*time_us"}, "Area is estimated."),
        ({"x": "digit", "y": "fmax_mhz"}, "Clock is estimated."),
    ],
)
def test_a_time_at_a_fixed_clock_has_no_source(options, said):
    table = made_up(1, partition="full", **ESTIMATES, **FIXED)
    assert note(hx.plot(table, **options)) == said


def test_only_some_clocks_are_fixed():
    table = made_up(2, clock_mhz=[12, 150], fmax_mhz=150, **ESTIMATES)
    assert note(hx.plot(table, x="digit")) == "Clock is estimated unless fixed."


@pytest.mark.parametrize(
    ("clocks", "y", "names"),
    [
        ({}, "cycles", []),
        ({}, "area", ["estimated", "synthesised"]),
        ({}, "time_us", ["estimated", "routed"]),
        ({}, "area*time_us", ["estimated", "synthesised area only", "routed"]),
        (FIXED, "time_us", []),
        (FIXED, "area*time_us", ["estimated", "synthesised"]),
    ],
)
def test_only_the_sources_of_the_plotted_figure_are_told_apart(clocks, y, names):
    axes = hx.plot(three_origins(grid([4, 16], **clocks)), x="digit", y=y, by="multipliers")
    assert list(legend(axes)) == ["1", "2", "3", *names]
    assert len(axes.lines) == 3 * max(1, len(names))


def test_the_hosts_source_is_no_matter_for_an_area():
    table = made_up(2, host_source=["profile", "firmware"])
    assert "differ in host_source" in note(hx.plot(table, x="digit"))
    assert note(hx.plot(table, x="digit", y="area")) == ""


def test_software_is_not_called_estimated():
    measured = three_origins(grid([4, 16])).query("area_source == 'synthesised'")
    names = list(legend(hx.plot(with_software(measured))))
    assert names[-3:] == ["no hardware", "synthesised area only", "routed"]


@pytest.mark.parametrize(
    ("options", "is_said"),
    [
        ({}, True),
        ({"x": "partition", "y": "area*time_us"}, True),
        ({"x": "digit", "y": "area"}, True),
        ({"kind": "heatmap", "x": "partition", "y": "host", "by": "area*time_us"}, True),
        ({"kind": "heatmap", "x": "digit", "y": "host", "by": "area"}, False),
        ({"x": "partition", "y": "time_us"}, False),
        ({"where": "partition == full"}, False),
    ],
)
def test_the_area_of_software_is_explained_where_it_is_drawn(options, is_said):
    axes = hx.plot(with_software(made_up(2)), size=(3.4, 2.6), **options)
    assert (HOSTS_AREA in note(axes)) == is_said


def test_the_interactive_plot_explains_it_too():
    [said] = hx.plot(with_software(made_up(2)), interactive=True).layout.annotations
    assert "area is not counted" in said.text.replace("<br>", " ")
