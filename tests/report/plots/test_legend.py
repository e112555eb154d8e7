"""Each line in a legend is one that is drawn, and lines that differ in meaning look different."""

import pytest

import hwsw_explore as hx
from tests.support.plots import grid, legend, made_up, three_origins

MIXED = three_origins(grid([4, 16]))
ORIGINS = ["estimated", "synthesised area only", "routed"]
#: The group of two multipliers has one point.
LONE = made_up(3, multipliers=[1, 1, 2])
FRONTS = [
    (MIXED, {}),
    (MIXED, {"by": "multipliers"}),
    (grid([4, 8, 16]), {}),
    (grid([4, 16]), {"by": "multipliers"}),
    (LONE, {"by": "multipliers"}),
    (made_up(1), {}),
    (made_up(2, area=5, time_us=5), {}),
]
LINES = [
    (MIXED, {"x": "digit", "y": "area*time_us"}),
    (LONE, {"x": "digit", "by": "multipliers"}),
    (made_up(3, adders=[None, 1, 2], multipliers=[1, 2, 2]), {"x": "adders", "by": "multipliers"}),
]


def look(line):
    return line.get_color(), line.get_linewidth(), str(line._unscaled_dash_pattern)


@pytest.mark.parametrize(("table", "options"), FRONTS + LINES)
def test_each_line_in_the_legend_is_drawn(table, options):
    axes = hx.plot(table, **options)
    drawn = {look(line) for line in axes.lines if len(set(map(tuple, line.get_xydata()))) > 1}
    samples = legend(axes).values() if axes.get_legend() else []
    explained = {look(each) for each in samples if each.get_linestyle() != "None"}
    assert explained <= drawn
    assert bool(explained) == bool(drawn)


@pytest.mark.parametrize(("table", "options"), FRONTS)
def test_each_line_in_the_interactive_legend_is_drawn(table, options):
    lines = [t for t in hx.plot(table, interactive=True, **options).data if "lines" in t.mode]
    drawn = {str(t.line) for t in lines if len(set(zip(t.x, t.y, strict=True))) > 1}
    explained = {str(t.line) for t in lines if t.name}
    assert explained <= drawn
    assert bool(explained) == bool(drawn)


@pytest.mark.parametrize(("options", "count"), [({}, 3), (FRONTS[1][1], 9), (LINES[0][1], 9)])
def test_the_lines_of_origins_differ_in_grey(options, count):
    axes = hx.plot(MIXED, **options)
    lines = [line for line in axes.lines if line.get_in_layout()]  # not those to the labels
    assert len({look(line)[1:] for line in lines}) == len(lines) == count
    assert len({look(legend(axes)[name])[1:] for name in ORIGINS}) == 3


@pytest.mark.parametrize("by", [None, "multipliers"])
def test_the_interactive_lines_of_origins_differ(by):
    lines = {each.name: each.line for each in hx.plot(MIXED, by=by, interactive=True).data}
    assert len({(lines[name].width, lines[name].dash) for name in ORIGINS}) == 3


def test_a_part_of_the_time_that_no_design_has_is_not_listed():
    axes = hx.plot(grid([4], host_cycles=0), kind="time")
    assert list(legend(axes)) == ["bus", "coprocessor"]
