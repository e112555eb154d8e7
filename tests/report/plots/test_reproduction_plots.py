import pandas as pd
import pytest

import hwsw_explore as hx
from tests.support.cli import hwsw
from tests.support.plots import legend, note

FIGURES = pd.DataFrame(
    [
        ("one", "slices", "slices", 100.0, 110.0, 10.0, "estimated"),
        ("one", "slices", "slices", 200.0, 190.0, -5.0, "calibrated"),
        ("two", "cycles", "cycles", 50.0, 65.0, 30.0, "simulated"),
        ("two", "clock", "MHz", 12.0, 12.0, 0.0, "input"),
        ("two", "power", "uW", 7.0, None, None, "none"),
    ],
    columns=["paper", "metric", "unit", "published", "reproduced", "error_pct", "basis"],
)


def points(axes, filled):
    marks = (each for each in axes.collections if bool(len(each.get_facecolor())) == filled)
    return [point for each in marks for point in each.get_offsets().tolist()]


def test_errors_lie_in_their_papers_rows_and_an_input_is_no_success():
    axes = hx.plot(FIGURES)
    papers = [text.get_text() for text in axes.get_yticklabels()]
    assert [(x, papers[round(y)]) for x, y in points(axes, True)] == [(10, "one"), (30, "two")]
    assert [(x, papers[round(y)]) for x, y in points(axes, False)] == [(-5, "one")]
    assert list(legend(axes)) == ["predicted (2)", "calibrated (1)", "no error"]
    assert note(axes) == "Figures left out: 1 fed in and 1 without a value."


def test_ours_against_the_published():
    axes = hx.plot(FIGURES, x="published", where="metric == slices")
    assert (points(axes, True), points(axes, False)) == ([[100, 110]], [[200, 190]])
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("published (slices)", "reproduced (slices)")
    assert axes.get_xlim() == axes.get_ylim()


def test_groups_and_expressions():
    axes = hx.plot(FIGURES, y="reproduced/published", by="paper,metric")
    assert points(axes, True) == [[100, 1.1], [50, 1.3]]
    assert list(legend(axes))[:2] == ["one, slices", "two, cycles"]
    assert "equal" not in legend(axes)


def test_nothing_to_draw():
    assert "No figure is predicted" in note(hx.plot(FIGURES[3:]))
    assert "meets the condition is predicted" in note(hx.plot(FIGURES, where="basis == input"))


def test_the_command_takes_the_file(tmp_path):
    file, out = tmp_path / "reproduction.csv", tmp_path / "errors.svg"
    FIGURES.to_csv(file, index=False)
    assert hwsw("plot", file, "--by", "metric", "--size", "3.4x2", "--out", out).status == 0
    assert "<!-- predicted (2) -->" in out.read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "pareto"}, "not for a reproduction. Accepted: errors, scatter"),
        ({"published": True}, "published does not apply"),
        ({"x": "paper"}, "paper does not hold numbers"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(hx.DesignError, match=message):
        hx.plot(FIGURES, **options)


def test_a_condition_that_no_figure_meets():
    axes = hx.plot(FIGURES, kind="scatter", where="published > 900")
    assert note(axes) == "No figure meets the condition published > 900"
