"""A user's own chip, from a file."""

import pytest

import hwsw_explore as hx
from hwsw_explore.cost.target_file import FOLDER, target_names
from tests.support.cli import hwsw
from tests.support.sweeps import TINY, curve_file

SLOWER = 'like = "artix7"\n\n[delays]\nregister = {}\n'


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(tmp_path, text, name="chip.toml"):
    (tmp_path / name).write_text(text, "utf-8")
    return name


@pytest.mark.parametrize("name", target_names())
def test_a_copy_of_a_built_in_target_gives_its_figures(tmp_path, name):
    usual = hx.evaluate(curve=TINY, target=name).row()
    for text in ((FOLDER / f"{name}.toml").read_text("utf-8"), f'LIKE = "{name}"'):
        own = hx.evaluate(curve=TINY, target=write(tmp_path, text)).row()
        assert own == usual | {"target": "chip.toml"}


def test_a_slower_register_lengthens_the_period_by_as_much(tmp_path):
    periods = [
        1000 / hx.evaluate(curve=TINY, target=write(tmp_path, SLOWER.format(ns))).fmax_mhz
        for ns in (1, 3)
    ]
    assert periods[1] - periods[0] == pytest.approx(2, abs=0.02)


def test_a_very_slow_clock_keeps_three_digits(tmp_path):
    assert hx.evaluate(curve=TINY, target=write(tmp_path, SLOWER.format(50_000))).fmax_mhz == 0.02


def test_an_fpga_may_have_no_lut_ram(tmp_path):
    target = write(tmp_path, 'like = "artix7"\n[fabric]\nlut_rams = []')
    usual, own = (hx.evaluate(curve=TINY, storage="ram", target=t) for t in ("artix7", target))
    assert own.ffs >= usual.ffs + own.registers * TINY.field.m


@pytest.mark.slow
def test_the_store_sees_a_change_to_the_file_but_not_to_its_comments(tmp_path):
    def sweep(text):
        run = hwsw("sweep", f"curve={curve}", f"target={write(tmp_path, text)}", "--jobs", "1")
        return hx.load("out")["fmax_mhz"].item(), "1 from the store" in run.out + run.err

    curve = curve_file(tmp_path / "curve.toml")
    fast, slow, again = map(sweep, [SLOWER.format(1), SLOWER.format(3), SLOWER.format("3.0 # ns")])
    assert slow[0] < fast[0]
    assert (fast[1], slow[1], again) == (False, False, (slow[0], True))


def test_a_misspelt_name_is_refused_at_once():
    with pytest.raises(hx.DesignError, match=r"artix8.*artix7.*, or a target file"):
        hx.Design(curve="B-163", target="artix8")


def test_a_design_file_finds_the_target_beside_it(tmp_path):
    (tmp_path / "project").mkdir()
    write(tmp_path, 'like = "asic"', "project/chip.toml")
    design = write(tmp_path, 'curve = "sect113r1"\ntarget = "chip.toml"', "project/design.toml")
    assert hx.evaluate(design).area_ge == hx.evaluate(design, target="asic").area


def test_an_export_takes_the_file_along(tmp_path):
    expected = hx.evaluate(curve=TINY, target=write(tmp_path, SLOWER.format(9))).fmax_mhz
    hx.export(curve=TINY, target="chip.toml", out="core")
    (tmp_path / "chip.toml").unlink()
    assert hx.evaluate("core/design.toml").fmax_mhz == expected


def test_rows_keep_their_unit_when_the_file_is_gone(tmp_path):
    result = hx.evaluate(curve=TINY, target=write(tmp_path, 'like = "asic"', "$my_{chip$.toml"))
    (tmp_path / result.target).unlink()
    assert hx.plot(hx.load(result), out="front.png").get_xlabel() == "area (GE)"
    assert hx.plot(result, kind="area", out="area.png").get_xlabel() == "area (GE)"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "chip.toml: a target lacks delays, factors"),
        ('like = "artix8"', "line 1: unknown target 'artix8'"),
        (SLOWER.format(0), "line 4: register must be a number from 0.001 to 1,000,000, not 0"),
        (SLOWER.format("nan"), "line 4: register must be a number"),
        (SLOWER.format("true"), "line 4: register must be a number"),
        ('like = "artix7"\n[delays]\nlevl = 1', "line 3: unknown key of delays 'levl'.*level"),
        ('like = "asic"\n[delays]\nfanout_doubling = 0', "line 3: fanout_doubling must be a numb"),
        ('like = "artix7"\n[fabric]\nlut_rams = 1', "line 3: lut_rams must be a list of up to 64"),
        ('like = "artix7"\ndelays = 3', "line 2: delays must be a table, not 3"),
        ('like = "artix7"\n[fabric]\nlut_inputs = 4.5', "lut_inputs must be a whole number from 4"),
        ('like = "artix7"\n[fabric]\nfamily = "xc7; help"', "line 3: family must be Yosys's name"),
        ('like = "artix7"\n[fabric]\nlut_rams = [{depth = 4}]', "line 3: lut_rams lacks width"),
        ('like = "ecp5"\n[fabric]\ndsp = {bits = [18]}', "line 3: bits must be two whole numbers"),
        ('like = "ecp5"\n[fabric]\ndsp = {bits = [18, 2]}', "two whole numbers from 8 to 64"),
        ('like = "virtex-e"\n[fabric]\ndsp = {bits = [9, 9]}', "line 3: dsp lacks luts, ns"),
        ('like = "artix7"\n[cells]\nand_ge = 1', "line 2: cells lacks xor_ge"),
        ('like = "asic"\n' + (FOLDER / "artix7.toml").read_text("utf-8"), r"either \[fabric\]"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(hx.DesignError, match=message):
        hx.evaluate(curve=TINY, target=write(tmp_path, text))
