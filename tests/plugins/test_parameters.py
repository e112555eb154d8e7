"""A plug-in's parameter is a knob of spaces and a column of tables, which never run it."""

from inspect import getfullargspec, isfunction
from pathlib import Path

import pandas as pd
import pytest

import hwsw_explore as hx
from hwsw_explore.api.reserved import _TAKEN
from hwsw_explore.design.space import make_space
from hwsw_explore.report.tables.csv_file import results_csv
from tests.support.cli import hwsw
from tests.support.plugins import CURVE, SPLIT, edit, figures

OWN = {"curve": "tiny.toml", "multiplier_kind": SPLIT}
FIELD = "lanes: int = hx.parameter(4, range(1, 65))"
MORE = """
    fast: bool = False
    share: float = 1
    order: str = hx.parameter("up", ["up", "down"])
    radix: int = hx.parameter(2, [4, 2, 16])"""


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        ("lane=2", "unknown knob 'lane'. Did you mean 'lanes'?"),
        ("digti=2", "unknown knob 'digti'. Did you mean 'digit'?"),
        ("lanes=65", "lanes=65 is not accepted. Accepted: a whole number from 1 to 64"),
        ("radix=8", "radix=8 is not accepted. Accepted: 2, 4, 16"),
        ("order=dwon", "unknown order 'dwon'. Did you mean 'down'?"),
        ("fast=2", "fast=2 is not accepted. Accepted: true, false"),
    ],
)
def test_what_is_refused(pair, message):
    edit(FIELD, FIELD + MORE)
    assert message in hwsw("run", CURVE, f"multiplier_kind={SPLIT}", pair).err
    for function in (hx.Design, hx.evaluate):
        with pytest.raises(hx.DesignError) as error:
            function(**OWN, **dict([pair.split("=")]))
        assert message in str(error.value).replace("unknown keyword", "unknown knob")


def test_it_is_unknown_without_its_plug_in():
    assert "unknown knob 'lanes'" in hwsw("run", CURVE, "lanes=2").err


def test_a_misspelt_key_of_a_file_has_its_line():
    Path("space.toml").write_text(f'curve = "tiny.toml"\nmultiplier_kind = "{SPLIT}"\nlane = 2')
    assert "space.toml, line 3: unknown knob 'lane'. Did you" in hwsw("run", "space.toml").err


def test_a_parameter_without_effect_gets_a_note():
    err = hwsw("run", CURVE, "inverter_kind=fermat.py:Fermat", "factors=2").err
    assert "factors has no effect: it needs a plug-in that has it" in err


def test_a_field_that_is_named_after_a_knob_gets_its_value():
    edit(FIELD, "digit: int")
    edit("self.lanes", "self.digit")
    own = figures(CURVE, f"multiplier_kind={SPLIT}", "digit=1")
    assert (own["digit"], own["cycles"]) == (1, figures(CURVE, "digit=1")["cycles"])


def test_a_design_keeps_it_until_the_plug_in_is_replaced():
    design = hx.Design(**OWN, Lanes="2")
    assert repr(design) == f"Design(curve='tiny.toml', multiplier_kind='{SPLIT}', lanes=2)"
    assert design != hx.Design(**OWN, lanes=3)
    result = hx.evaluate(design)
    assert "lanes" in result._repr_html_()
    assert (hx.evaluate(result).lanes, hx.evaluate(result, lanes=3).lanes) == (2, 3)
    assert hx.evaluate(result, multiplier_kind="lsd").row() == hx.evaluate(curve="tiny.toml").row()


def test_alternatives_share_it():
    Path("space.toml").write_text(
        f'curve = "tiny.toml"\nlanes = "1..2"\n[[designs]]\nmultiplier_kind = "{SPLIT}"\n'
        "[[designs]]\ndigit = 3"
    )
    assert [design.knobs().get("lanes") for design in make_space("space.toml")] == [
        1,
        2,
        None,
        None,
    ]


def test_two_plug_ins_share_a_parameter_of_one_name_and_type():
    knobs = OWN | {"inverters": 1, "inverter_kind": "fermat.py:Fermat"}
    Path("fermat.py").write_text(Path("fermat.py").read_text().replace("factors", "lanes"))
    assert hx.evaluate(**knobs, lanes=2).verified
    with pytest.raises(hx.InfeasibleError, match=f"with {SPLIT}, lanes=70 is not accepted"):
        hx.evaluate(**knobs, lanes=70)
    line = edit("lanes: int = 1", "lanes: bool = True", "fermat.py")
    with pytest.raises(hx.PluginError, match=f"fermat.py, line {line}: .* typed unlike lanes"):
        hx.evaluate(**knobs)


def test_no_keyword_can_be_taken_for_a_parameter():
    functions = [each for name in hx.__all__ if isfunction(each := getattr(hx, name))]
    specs = [spec for spec in map(getfullargspec, functions) if spec.varkw == "knobs"]
    keywords = {name for spec in specs for name in (*spec.args, *spec.kwonlyargs)}
    assert keywords - set().union(*_TAKEN.values()) == set()


@pytest.fixture
def table():
    """Saved results, whose plug-in then leaves a trace if it is ever run."""
    edit(FIELD, FIELD + MORE)
    results = [hx.evaluate(**OWN, lanes=lanes) for lanes in (1, 2, 4)]
    table = hx.load(hx.evaluate(curve="tiny.toml"), *results, results[0])
    Path("results.csv").write_text(results_csv(table))
    edit("import hwsw_explore as hx", "import hwsw_explore as hx\nopen('ran', 'w').close()")
    return table


def test_a_table_comes_back_from_its_file(table):
    loaded = hx.load("results.csv", "results.csv")
    pd.testing.assert_frame_equal(loaded, table)
    assert loaded["lanes"].tolist() == [pd.NA, 1, 2, 4]
    types = loaded[["lanes", "fast", "share", "order"]].dtypes.astype(str).tolist()
    assert types == ["Int64", "boolean", "float64", "str"]
    assert hx.load("results.csv", objectives="lanes,cycles")["pareto"].sum() == 3
    assert not Path("ran").exists()


@pytest.mark.slow
def test_tables_and_plots_show_it_without_running_it(table):
    text = hx.table("results.csv", where=f"lanes >= 2 and multiplier_kind == {SPLIT}")
    head, _, *rows = ([x.strip() for x in line.split("|")] for line in text.splitlines())
    assert [row[head.index("lanes")] for row in rows] == ["2", "4"]
    axes = hx.plot("results.csv", x="lanes", y="cycles")
    assert [1, 2, 4] in [list(line.get_xdata()) for line in axes.lines]
    assert "lanes" in str([each.get_text() for each in hx.plot(table).figure.findobj(has_text)])
    table.loc[1, "latch_cycles"] = 5
    assert SPLIT in hx.table(table.drop(index=[2, 3]))  # is that the plug-in's default?
    assert not Path("ran").exists()


def has_text(artist):
    return hasattr(artist, "get_text")


@pytest.mark.parametrize("function", [hx.evaluate, hx.sweep, hx.check, hx.export, hx.explain])
def test_a_row_never_runs_it(table, function):
    row = table.iloc[2]
    bare = table.iloc[[2]][["curve", "multiplier_kind"]]
    for source in (row, row.to_dict(), bare, bare.rename(columns=str.upper)):
        with pytest.raises(hx.DesignError, match=f"name it again: multiplier_kind='{SPLIT}'"):
            function(source)
    assert not Path("ran").exists()


def test_a_row_runs_when_the_user_names_it_again(table):
    row = table.iloc[2]
    assert hx.evaluate(row, multiplier_kind="lsd").cycles == table["cycles"][0]
    assert hx.evaluate(table.iloc[0]).cycles == table["cycles"][0]
    assert not Path("ran").exists()
    for name in (SPLIT, f"./{SPLIT}"):
        again = hx.evaluate(row, multiplier_kind=name)
        assert (again.lanes, again.cycles, again.area) == (2, row["cycles"], row["area"])


@pytest.mark.slow
def test_a_search_over_it():
    arguments = ["--minimize=cycles*lanes", "--where=lanes >= 3", "--budget=6", "--jobs=1"]
    run = hwsw("search", CURVE, f"multiplier_kind=lsd,{SPLIT}", "lanes=1..11", *arguments)
    assert run.status == 0, run.err
    winner = figures(*run.out.splitlines()[-1].split())
    table = hx.load("out").query("lanes >= 3")
    assert winner["cycles"] * winner["lanes"] == (table["cycles"] * table["lanes"]).min()
