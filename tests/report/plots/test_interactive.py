import json
import subprocess
import sys
from importlib import metadata

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import hwsw_explore as hx
from tests.support.plots import fronts, grid, legend, made_up, note, three_origins


def designs(figure):
    """Each marker's place, symbol and lines of tooltip."""
    return [
        (x, y, trace.marker.symbol, text.split("<br>"))
        for trace in figure.data
        if trace.hovertext
        for x, y, text in zip(trace.x, trace.y, trace.hovertext, strict=True)
    ]


def tooltips(table, **options):
    return sorted(lines for *_, lines in designs(hx.plot(table, interactive=True, **options)))


def with_ram(table):
    slower = table.assign(storage="ram", time_us=table["time_us"] * 3)
    return hx.load(table.assign(storage="registers"), slower)


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (with_ram(grid([4, 8, 16])), {}),
        (with_ram(grid([4, 16])), {"by": "multipliers,storage", "where": "multipliers < 3"}),
        (three_origins(grid([4, 16])), {"y": "area*time_us"}),
        (grid(range(1, 12), target="virtex2"), {"by": "digit", "published": True}),
        (made_up(3, fmax_mhz=[90, 300, 200]), {"x": "fmax_mhz", "title": r"\$5", "ylabel": ""}),
    ],
)
def test_it_shows_what_the_printed_plot_shows(table, options):
    axes, figure = hx.plot(table, **options), hx.plot(table, interactive=True, **options)
    lines = [each for each in figure.data if each.mode == "lines" and each.x[0] is not None]
    assert [np.column_stack([each.x, each.y]).tolist() for each in lines] == fronts(axes)
    assert {each.line.shape for each in lines} == {"hv"}
    printed = {tuple(point) for marks in axes.collections for point in marks.get_offsets().tolist()}
    assert {(x, y) for x, y, *_ in designs(figure)} == printed
    names = [each.name for each in figure.data if each.name]
    assert names == [name for name in legend(axes) if name != "only digit differs"]
    layout = figure.layout
    assert (layout.xaxis.type, layout.yaxis.type) == (axes.get_xscale(), axes.get_yscale())
    heading = axes.get_title("left") + axes.get_title("center")
    assert layout.title.text == heading.replace(r"\$", "&#36;")
    assert layout.xaxis.title.text == axes.get_xlabel()
    assert layout.yaxis.title.text == axes.get_ylabel()
    labels, _, others = note(axes).partition(".")
    assert labels.startswith("Labels:")
    said = " ".join(each.text for each in layout.annotations).replace("<br>", " ")
    assert said == others.strip()


def test_a_tooltip_has_the_varying_knobs_and_the_figures_in_its_targets_units():
    table = made_up(2, target=["artix7", "asic"], adders=1, read_ports=[None, 2], cycles=7)
    table = table.assign(area_source="synthesised", clock_source=["routed", "estimated"])
    assert tooltips(table, y="cycles/digit") == [
        [
            *("target=artix7", "digit=1", "area (LUTs): 1090", "cycles / digit (bits): 7"),
            *("time (µs): 500", "cycles: 7", "area synthesised, clock routed"),
        ],
        [
            *("target=asic", "digit=2", "area (GE): 1180", "cycles / digit (bits): 3.5"),
            *("time (µs): 250", "cycles: 7", "area synthesised, clock estimated"),
        ],
    ]


def test_a_clock_that_only_follows_fmax_is_not_given_as_a_knob():
    first, second = tooltips(made_up(2, clock_mhz=[50, 170], fmax_mhz=[180, 170]))
    assert first[:2] == ["digit=1", "clock_mhz=50"]
    assert second[:2] == ["digit=2", "area (LUTs): 1180"]


def test_designs_at_one_point_name_each_other():
    first, *_, last = tooltips(made_up(6, area=100, time_us=5))
    assert first[3:] == [*(f"also here: digit={digit}" for digit in (2, 3, 4)), "and 2 more"]
    assert last[3:] == [*(f"also here: digit={digit}" for digit in (1, 2, 3)), "and 2 more"]


def test_origins_differ_in_their_symbols():
    table = three_origins(made_up(1, area_source="estimated", clock_source="estimated"))
    figure = hx.plot(table, interactive=True)
    samples = {each.name: each.marker.symbol for each in figure.data}
    assert {lines[-1]: symbol for _, _, symbol, lines in designs(figure)} == {
        "area estimated, clock estimated": samples["estimated"],
        "area synthesised, clock estimated": samples["synthesised area only"],
        "area synthesised, clock routed": samples["routed"],
    }
    assert len({symbol for _, _, symbol, _ in designs(figure)}) == 3


def test_zero_keeps_its_place_on_a_logarithmic_axis():
    figure = hx.plot(made_up(3, area=[0, 900, 40000]), interactive=True)
    (zero, _, _, lines), *others = sorted(designs(figure))
    axis = figure.layout.xaxis
    ticks = dict(zip(axis.ticktext, axis.tickvals, strict=True))
    assert (axis.type, [x for x, *_ in others]) == ("log", [900, 40000])
    assert 0 < zero == ticks.pop("0") < min(ticks.values())
    assert all(float(text.replace(",", "")) == place for text, place in ticks.items())
    assert "area (LUTs): 0" in lines


def test_a_design_has_the_shade_of_its_tick_on_the_colour_bar():
    figure = hx.plot(made_up(20), by="digit", interactive=True)
    bar, marks = figure.layout.coloraxis.colorbar, figure.data[-1]
    shades = {
        t.split("<br>")[0]: c for t, c in zip(marks.hovertext, marks.marker.color, strict=True)
    }
    assert bar.ticktext == ("1", "2", "5", "10", "20")
    assert [shades[f"digit={text}"] for text in bar.ticktext] == pytest.approx(bar.tickvals)


def test_the_most_groups_are_drawn_and_no_rows_are_explained():
    table = made_up(49, name=[f"design {number}" for number in range(49)])
    assert len(tooltips(table, by="name")) == 49
    empty = hx.plot(table, where="digit > 50", size=(8, 5), interactive=True)
    assert [each.text for each in empty.layout.annotations] == [
        "No design meets the condition digit &gt; 50"
    ]
    assert (empty.layout.width, empty.layout.height) == (768, 480)


@pytest.mark.slow
def test_the_command_writes_the_same_bytes_and_replaces_only_its_own_file(sample, tmp_path):
    out = tmp_path / "front.html"
    hx.plot(sample, out=out)
    first = out.read_bytes()
    command = [sys.executable, "-c", "from hwsw_explore.cli.main import main; main()"]
    done = subprocess.run([*command, "plot", sample, "--out", out], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (f"Wrote {out}\n", "")
    assert out.read_bytes() == first
    out.write_bytes(edited := first.replace(b"<body>", b"<body>Mine", 1))
    with pytest.raises(hx.DesignError, match="has been changed since"):
        hx.plot(sample, out=out)
    assert out.read_bytes() == edited


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "heatmap"}, "kind=heatmap has no interactive plot"),
        ({"x": "digit"}, "kind=lines has no interactive plot .* Accepted: kind=pareto"),
        ({"block": "loop"}, "block does not apply"),
        ({"ax": Figure().subplots()}, "ax does not apply to an interactive plot"),
        ({"size": "3.4x2.6"}, "size 3.4x2.6 is too small .* Accepted: 6x4 or more"),
        ({"xlabel": "$2^m$"}, "cannot set the mathematics in xlabel"),
        ({"out": "front.pdf", "interactive": True}, r"front.pdf. Accepted: \.html"),
    ],
)
def test_what_it_cannot_do_is_refused(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(hx.DesignError, match=message):
        hx.plot(made_up(2), **{"out": "front.html"} | options)
    assert not list(tmp_path.iterdir())


def test_a_result_and_a_reproduction_are_refused(result):
    figures = pd.DataFrame([{"metric": "a", "basis": "input", "published": 1, "reproduced": 1}])
    for source, name in (result, "a Result"), (figures, "a reproduction"):
        with pytest.raises(hx.DesignError, match=f"{name} has no interactive plot"):
            hx.plot(source, interactive=True)


def test_without_the_extra_the_error_names_it(monkeypatch):
    def missing(name):
        raise metadata.PackageNotFoundError(name)

    table = made_up(2)
    monkeypatch.setattr(metadata, "version", missing)
    with pytest.raises(hx.DesignError, match=r"the extra 'interactive'.*pip install plotly"):
        hx.plot(table, interactive=True)


@pytest.mark.slow
def test_a_notebook_stores_the_points_and_no_script(sample, monkeypatch):
    from nbclient import execute  # the quick tests' environment lacks it
    from nbformat.v4 import new_code_cell, new_notebook

    monkeypatch.delenv("PLOTLY_RENDERER", raising=False)
    code = f"import hwsw_explore as hx\nhx.plot({str(sample)!r}, interactive=True)"
    [output] = execute(new_notebook(cells=[new_code_cell(code)])).cells[0].outputs
    [(kind, stored)] = output.data.items()
    assert kind == "application/vnd.plotly.v1+json"
    count = sum(len(trace.get("hovertext", ())) for trace in stored["data"])
    assert count == (pd.read_csv(sample)["status"] == "ok").sum()
    assert len(json.dumps(stored)) < 50_000
