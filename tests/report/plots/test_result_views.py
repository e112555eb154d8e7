from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.collections import PolyCollection
from matplotlib.patches import FancyBboxPatch

import hwsw_explore as hx
from hwsw_explore.report.plots.layers import lay_out


def texts(axes):
    axes.figure.canvas.draw()
    return [text.get_text() for text in axes.texts if text.get_visible()]


def bars(axes):
    names = (label.get_text() for label in axes.get_yticklabels())
    return dict(zip(names, (bar.get_width() for bar in axes.patches), strict=True))


def test_the_gantt_chart_has_every_operation_at_its_time(result):
    axes = hx.plot(result)
    lanes = [label.get_text() for label in axes.get_yticklabels()]
    drawn = {
        (lanes[round(box.y0 + box.height / 2)], box.x0, box.x1)
        for bars in axes.collections
        if isinstance(bars, PolyCollection)
        for box in (path.get_extents() for path in bars.get_paths())
    }
    assert drawn == {
        (f"{run.unit[0]}{run.unit[1]}", run.start, run.start + run.part.write + 1)
        for run in result.schedule.block("step").executions()
    }


@pytest.mark.parametrize("kind", ["schedule", "dataflow"])
def test_a_run_of_squarings_is_one_box(result, kind):
    shown = texts(hx.plot(result, kind=kind, block="finish"))
    assert sum(text.endswith("sqr \N{MULTIPLICATION SIGN}81") for text in shown) == 1


def test_the_dataflow_graph_has_the_ladders_operations(result):
    axes = hx.plot(result, kind="dataflow")
    assert "step: 3 add, 6 mul, 5 sqr" in axes.get_title("left")
    assert sum(": " in text for text in texts(axes) if len(text) < 12) == 14
    boxes = [each.get_bbox() for each in axes.patches if isinstance(each, FancyBboxPatch)]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


@settings(max_examples=30)
@given(st.sets(st.tuples(st.integers(0, 11), st.integers(0, 11)).filter(lambda e: e[0] < e[1])))
def test_a_layout_leads_down_and_keeps_nodes_apart(edges):
    layout = lay_out(12, sorted(edges))
    for (source, target), route in zip(sorted(edges), layout.routes, strict=True):
        assert (route[0], route[-1]) == (layout.places[source], layout.places[target])
        assert [y for _, y in route] == list(range(route[0][1], route[-1][1] + 1))
    for (x, y), (other_x, other_y) in combinations(layout.places, 2):
        assert y != other_y or abs(x - other_x) > 0.999


def test_the_breakdowns_add_up(result):
    assert sum(bars(hx.plot(result, kind="area")).values()) == result.area
    time = bars(hx.plot(result, kind="time"))
    assert sum(time.values()) == result.cycles
    assert "step \N{MULTIPLICATION SIGN} 8" in time


@pytest.mark.parametrize(("partition", "starts"), [("full", 1), ("group", 6)])
def test_a_pipeline_has_a_bar_beside_the_blocks(partition, starts):
    knobs = {"curve": "sect113r1", "scalar_bits": 4, "partition": partition, "host": "arm7tdmi"}
    result = hx.evaluate(**knobs, pipeline=1)
    time = bars(hx.plot(result, kind="time"))
    assert time["pipeline"] == 10 * starts
    assert sum(time.values()) == result.cycles


@pytest.mark.parametrize(
    ("knobs", "lane"),
    [
        ({"storage": "ram", "partition": "group", "host": "avr", "method": "naf"}, "read port 1"),
        ({"multiplier_kind": "karatsuba", "stages": 2, "chain": True}, "multiplier0"),
        ({"dividers": 1, "formulas": "ec-affine", "mac": True, "latch_cycles": 2}, "divider0"),
    ],
)
def test_other_machines(knobs, lane):
    result = hx.evaluate(curve="sect113r1", scalar_bits=4, **knobs)
    assert lane in [label.get_text() for label in hx.plot(result).get_yticklabels()]
    assert hx.plot(result, kind="dataflow").patches
    assert sum(bars(hx.plot(result, kind="time")).values()) == result.cycles


def test_a_port_is_drawn_for_as_long_as_a_product_holds_it():
    knobs = {"curve": "sect113r1", "scalar_bits": 4, "digit": 8, "multiplier_kind": "umi2-alu"}
    result = hx.evaluate(**knobs, storage="ram", read_ports=1)
    axes = hx.plot(result, block="step")
    lane = [label.get_text() for label in axes.get_yticklabels()].index("read port 0")
    boxes = {
        tuple(path.get_extents().extents) for each in axes.collections for path in each.get_paths()
    }
    drawn = sum(right - left for left, low, right, high in boxes if low < lane < high)
    kinds = [op.kind for op in result.schedule.block("step").block.ops]
    # A cycle for each operand, and the second factor stays for the 15 digits.
    assert drawn == sum(kind.arity for kind in kinds) + 15 * kinds.count("mul")


def test_what_a_result_cannot_show(result):
    software = hx.evaluate(curve="sect113r1", scalar_bits=4, partition="software", host="avr")
    assert bars(hx.plot(software, kind="time")) == {"host": software.cycles}
    for source, options, message in [
        (software, {}, "the host sets the pace"),
        (software, {"kind": "area"}, "needs hardware"),
        (replace(result, cycle_shares=()), {"kind": "time"}, "firmware is measured as a whole"),
        (result, {"block": "stp"}, "Did you mean 'step'"),
        (result, {"x": "area"}, "x does not apply"),
    ]:
        with pytest.raises(hx.DesignError, match=message):
            hx.plot(source, **options)


def test_notebook_views(result):
    page = replace(result, reason="<script>$x$")._repr_html_()
    assert f">{result.cycles}<" in page
    assert f">{result.area} LUTs<" in page
    assert "&lt;script&gt;<span>$</span>x<span>$</span>" in page
    assert ">&lt;b&gt;.toml<" in hx.Design(curve="<b>.toml")._repr_html_()
