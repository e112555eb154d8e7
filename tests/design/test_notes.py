"""A knob that was given and has no effect gets one note."""

import json
import warnings

import pytest

import hwsw_explore as hx
from hwsw_explore.api.arguments import as_space
from hwsw_explore.design.outline import notes
from hwsw_explore.design.space import space_from_arguments
from tests.support.cli import hwsw
from tests.support.sweeps import TINY, curve_file

STAGES = "stages has no effect: it needs multiplier_kind=karatsuba or montgomery or solinas"
PORTS = "read_ports has no effect: it needs storage=ram"


def notes_of(arguments):
    return notes(space_from_arguments(arguments.split()))


def warned(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        call()
    return [str(each.message) for each in caught if each.category is hx.HwswWarning]


@pytest.mark.parametrize(
    "command",
    ["run", "show", "export --out o", "sweep --jobs 1", "search --jobs 1 --minimize area"],
)
def test_every_command_notes_each_knob_once(tmp_path, monkeypatch, recwarn, command):
    monkeypatch.chdir(tmp_path)
    curve = curve_file(tmp_path / "c.toml")
    run = hwsw(*command.split(), f"curve={curve}", "read_ports=4", "stages=3")
    lines = [line for line in run.err.splitlines() if "effect" in line]
    assert (run.status, lines) == (0, [f"hwsw: note: {STAGES}", f"hwsw: note: {PORTS}"])
    assert not [each for each in recwarn if each.category is hx.HwswWarning]


def test_json_stays_clean(tmp_path):
    run = hwsw("run", f"curve={curve_file(tmp_path / 'c.toml')}", "stages=3", "--json")
    assert json.loads(run.out)["stages"] is None


@pytest.mark.parametrize(
    ("arguments", "need"),
    [
        (
            "digit=8 multiplier_kind=karatsuba",
            "multiplier_kind=lsd or msd or in-place or umi1 or umi2 or umi2-alu"
            " or montgomery or solinas",
        ),
        ("chain=true storage=ram", "storage=registers"),
        ("latch_overlap=true latch_cycles=0,1", "issue=overlapped and latch_cycles of 2 or more"),
        ("inverter_kind=two-step", "inverters or dividers above 0"),
        ("control=ram partition=field,multiplier", "partition=group or full"),
        ("read_ports=3 partition=multiplier", "partition=field or group or full, and storage=ram"),
        ("read_ports=3 partition=multiplier,full", "storage=ram"),
    ],
)
def test_a_note_says_what_the_knob_needs(arguments, need):
    knob = arguments.partition("=")[0]
    assert notes_of(f"curve=B-163 {arguments}") == [f"{knob} has no effect: it needs {need}"]


@pytest.mark.parametrize(
    "arguments",
    [
        "read_ports=1..4 storage=registers,ram",
        "inverter_digit=4 inverters=0..3",
        "latch_overlap=true latch_cycles=0..64 issue=blocking,overlapped",
    ],
)
def test_one_design_that_uses_the_knob_is_enough(arguments):
    assert notes_of(f"curve=B-163 {arguments}") == []


def test_knobs_of_a_file_count_in_the_tables_that_have_them(tmp_path):
    space = tmp_path / "space.toml"
    space.write_text(
        'curve = "B-163"\nread_ports = 3\n[[designs]]\nstages = 2\n'
        '[[designs]]\nstorage = "ram"\nmultiplier_kind = "karatsuba"'
    )
    assert notes_of(str(space)) == [STAGES]


def test_python_warns_at_the_callers_line_and_prints_nothing(capsys):
    with pytest.warns(hx.HwswWarning, match=STAGES) as caught:
        hx.evaluate(hx.Design(curve=TINY, stages=3))
    assert [each.filename for each in caught] == [__file__]
    assert capsys.readouterr() == ("", "")
    assert warned(lambda: hx.evaluate(curve=TINY, scalar_weight=2, scalar=5)) == [
        "scalar_weight has no effect: it needs the default scalar, and you gave your own"
    ]


def test_knobs_that_the_user_did_not_write_get_no_note(tmp_path):
    result = hx.evaluate(curve="sect113r1", scalar_bits=4, storage="ram", read_ports=3)
    hx.export(result, tmp_path)
    for source in (result, result.row(), tmp_path / "design.toml"):
        changed = {"storage": "registers", "stages": 3}
        assert warned(lambda: as_space(source, changed)) == [STAGES]  # noqa: B023
    assert notes_of("preset=batina2006/hecc-8051-case-a partition=software") == []
    assert notes_of("preset=fan2011/umi2-d4 read_ports=2 adders=2") == []


@pytest.mark.parametrize(
    ("arguments", "idle"),
    [
        ("curve=B-163", True),
        ("curve=Curve25519", True),
        ("curve=P-256 formulas=weierstrass-ladder", True),
        ("curve=P-256", False),
        ("curve=B-163,P-256", False),
        ("curve=B-163 formulas=montgomery-ladder,lopez-dahab", False),
        ("curve=B-163 method=ladder,comb", False),
    ],
)
def test_a_width_has_no_effect_where_the_default_method_is_the_ladder(arguments, idle):
    note = "window_bits has no effect: it needs method=window, comb, naf or tnaf"
    assert notes_of(f"{arguments} window_bits=4") == [note] * idle
