"""What the package returns or writes can be given to it again, and means what it meant."""

import pytest

import hwsw_explore as hx
from tests.support.cli import hwsw

GIVEN = {"curve": "sect113r1", "digit": 32, "multiplier_kind": "msd"}


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    result, folder = hx.evaluate(**GIVEN), tmp_path_factory.mktemp("core")
    table = hx.load(result).assign(remark="mine")
    hx.export(result, folder)
    return {
        "result": result,
        "design": result.design,
        "dict": result.row(),
        "series": table.iloc[0],
        "table": table,
        "file": folder / "design.toml",
    }


@pytest.mark.parametrize("form", ["result", "design", "dict", "series", "table", "file"])
def test_defaults_follow_a_changed_knob(forms, form):
    irregular = {"method": "naf", "formulas": "lopez-dahab"}
    for change in ({}, {"curve": "sect131r1", "digit": 8}, {"host": "avr"}, irregular):
        assert hx.evaluate(forms[form], **change).row() == hx.evaluate(**GIVEN | change).row()


def test_what_was_chosen_stays(tmp_path):
    chosen = {"curve": "sect113r1", "scalar_bits": 9, "bus_width": 16, "clock_mhz": 10}
    hx.export(chosen, tmp_path)
    for source in (hx.evaluate(**chosen).row(), tmp_path / "design.toml"):
        changed = hx.evaluate(source, curve="sect131r1", host="arm7tdmi")
        assert (changed.scalar_bits, changed.bus_width, changed.clock_mhz) == (9, 16, 10)


def test_a_result_keeps_formulae_that_were_made_in_python():
    mine = hx.formulas(extends="ec-affine", name="mine")
    result = hx.evaluate(curve="sect113r1", scalar_bits=6, formulas=mine)
    assert hx.evaluate(result).row() == result.row()


def test_rows_are_a_space():
    table = hx.sweep(curve="sect113r1", scalar_bits=6, digit=[8, 16], host=["none", "avr"], jobs=1)
    assert hx.sweep(table, jobs=1).equals(table)
    with pytest.raises(hx.DesignError, match="a space of 4 designs"):
        hx.evaluate(table)
    with pytest.raises(hx.DesignError, match="no rows"):
        hx.evaluate(table[:0])
    with pytest.raises(hx.DesignError, match="unknown knob 'digits'"):
        hx.evaluate(table[["curve", "digit"]].rename(columns={"digit": "digits"}).iloc[0])


def test_the_ladders_y_is_not_called_z(forms):
    header = forms["file"].with_name("coprocessor.h").read_text()
    assert "ADDRESS_Q_y" in header
    assert "Q_Z" not in header


def test_a_search_says_what_has_no_winner_and_takes_objectives(tmp_path):
    space = ["curve=sect113r1,sect233r1", "scalar_bits=6", "digit=4,8,16", "--jobs", 1]
    options = ["--minimize", "time_us", "--out", tmp_path]
    run = hwsw("search", *space, *options, "--where", "ffs < 2000", "--objectives", "area")
    assert run.status == 0
    assert "ffs" in run.out.splitlines()[2]
    assert "No design of B-233 on artix7" in run.out
    assert run.out.splitlines()[-1] == "curve=sect113r1 scalar_bits=6 digit=16"
    assert hx.table(tmp_path, where="pareto", columns="digit").split()[5::3] == ["4", "4"]

    run = hwsw("search", *space, *options, "--where", "power_uw < 15")
    assert run.status == 2
    assert "has power_uw, which needs target=asic" in run.err
