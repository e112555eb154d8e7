"""What an export writes, what it leaves alone, and how it is made again."""

import os
import re
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.cli.main import main
from hwsw_explore.evaluation import verify
from hwsw_explore.files.output import write_file
from hwsw_explore.files.text import DATA
from hwsw_explore.host.firmware import C_FILES
from tests.exporter.exports import contents, export_small, icarus, run, small
from tests.support.tools import require

HARDWARE = {"coprocessor.v", "testbench.v", "registers.md", "listing.txt"}
CAUSE = "a | b */ `c` <b> \\"
DOUBLING = f"""extends: ec-affine
double (x, y) -> (u, v)
    fails when {CAUSE}
    slope = x + y * (1/x)
    u = slope^2 + slope + a
    v = x^2 + slope*u + u
"""
EFD = {
    "coordinates": "satisfying y^2 + x y = x^3 + a2 x^2 + a6\n",
    "xz/variables": "variable X\nvariable Z\nsatisfying x = X/Z\n",
    "xz/doubling/dbl": "compute X3 = X1^4 + a6 Z1^4\ncompute Z3 = (X1 Z1)^2\n",
    "xz/diffadd/dadd": "compute E = (X2 Z3 + X3 Z2)^2\n"
    "compute X5 = X1 E + Z1 X2 Z3 X3 Z2\ncompute Z5 = Z1 E\n",
}


def double(x, y, a):
    slope = x + y / x
    u = slope**2 + slope + a
    return u, x**2 + slope * u + u


def hwsw(*arguments):
    with pytest.raises(SystemExit) as stop:
        main([str(each) for each in arguments])
    return stop.value.code


def own_files(folder):
    """Knobs that name a formula file and a profile of the user's."""
    (folder / "mine é.txt").write_text(DOUBLING, encoding="utf-8")
    (folder / "board.toml").write_bytes((DATA / "profiles" / "arm7tdmi.toml").read_bytes())
    return {"formulas": str(folder / "mine é.txt"), "host": str(folder / "board.toml")}


def test_the_files_are_returned_and_the_function_stays_a_function(tmp_path):
    paths = hx.export(hx.Design(curve="b163", scalar_bits=3), tmp_path)
    assert set(paths) == set(tmp_path.iterdir())
    assert {path.name for path in paths} >= {*HARDWARE, "coprocessor.h", "design.toml"}
    assert 'curve = "B-163"' in (tmp_path / "design.toml").read_text()
    assert not (tmp_path / "curve.toml").exists()
    assert callable(hx.export)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["files", "function", "efd"])
def test_the_design_file_regenerates_everything_in_another_process(tmp_path, source):
    inputs = tmp_path / "inputs"
    inputs.mkdir()
    knobs = small(inputs, partition="group", **own_files(inputs))
    if source == "function":
        knobs["formulas"] = hx.formulas(extends="ec-affine", double=double)
    elif source == "efd":
        for name, text in EFD.items():
            (inputs / name).parent.mkdir(parents=True, exist_ok=True)
            (inputs / name).write_text(text)
        knobs["formulas"] = f"efd:{inputs / 'xz'}"
    curve = load_curve(knobs["curve"])
    hx.export(knobs, tmp_path / "out", scalar=0x53, point=curve.multiply(5, curve.base))
    first = contents(tmp_path / "out")
    assert first.keys() >= {"curve.toml", "formulas.txt", "host.toml"}
    assert not any(str(tmp_path).encode() in text for text in first.values())

    inputs.rename(tmp_path / "gone")
    (tmp_path / "out").rename(tmp_path / "moved")
    (options,) = re.findall(r"hwsw export design.toml(.*) --out", first["design.toml"].decode())
    command = [
        "export",
        "../moved/design.toml",
        *shlex.split(options.replace("HEX", "53")),
        "--out",
        "../again",
    ]
    subprocess.run(
        [sys.executable, "-m", "hwsw_explore", *command],
        cwd=tmp_path / "gone",
        env=os.environ | {"PYTHONHASHSEED": str(len(source))},
        check=True,
    )
    assert contents(tmp_path / "again") == first


def test_regenerating_in_place_changes_nothing(tmp_path):
    out = export_small(tmp_path, **own_files(tmp_path))
    first = contents(out)
    hx.export(out / "design.toml", out)
    assert contents(out) == first


def test_software_has_no_hardware_files_and_an_earlier_export_goes(tmp_path):
    out = export_small(tmp_path)
    (out / "notes.txt").write_text("mine")
    (out / "kept.v").write_bytes((out / "coprocessor.v").read_bytes())
    export_small(tmp_path, partition="software", host="avr")
    names = contents(out).keys()
    assert names >= {"notes.txt", "kept.v", "firmware.c", "design.toml"}
    assert not names & HARDWARE


@pytest.mark.parametrize("change", ["foreign", "binary", "edited", "link"])
def test_a_file_in_the_way_stops_the_export_before_any_change(tmp_path, monkeypatch, change):
    out = export_small(tmp_path)
    path = out / "registers.md"
    if change == "link":
        path.symlink_to(path.rename(tmp_path / path.name))
    else:
        texts = {"foreign": b"mine\n", "binary": b"\xff\0", "edited": path.read_bytes() + b"mine\n"}
        path.write_bytes(texts[change])
    before = contents(out)
    monkeypatch.setattr(verify, "drive", lambda *given: pytest.fail("the work began"))
    message = "registers.md " + ("is a symbolic link" if change == "link" else "was not written by")
    with pytest.raises(hx.DesignError, match=message):
        export_small(tmp_path, digit=5)
    assert contents(out) == before


def test_an_export_removes_neither_other_output_nor_what_was_edited_or_emptied(tmp_path):
    out = export_small(tmp_path, partition="multiplier", host="avr")
    of_kp = set(C_FILES) - {"operation.c", "order.c", "order.h"}
    assert {name for name in contents(out) if name.endswith((".c", ".h"))} == of_kp
    write_file(out / "table.md", "| a |\n", ".md")
    (out / "listing.txt").write_text("")
    (out / "bus.c").write_text((out / "bus.c").read_text() + "/* mine */\n")
    names = contents(export_small(tmp_path, partition="software", host="avr")).keys()
    assert names >= {"table.md", "listing.txt", "bus.c"}
    assert "bus.h" not in names


def test_converted_line_ends_are_no_edit(tmp_path):
    out = export_small(tmp_path)
    first = contents(out)
    for name, text in first.items():
        (out / name).write_bytes(text.replace(b"\n", b"\r\n"))
    assert contents(export_small(tmp_path)) == first


def test_a_design_that_fails_its_check_is_not_exported(tmp_path, monkeypatch):
    drive = verify.drive
    monkeypatch.setattr(verify, "drive", lambda *given: replace(drive(*given), outputs=(1, 2)))
    with pytest.raises(hx.CheckError, match=r"nothing was exported: .* differs from the group law"):
        export_small(tmp_path)
    assert not (tmp_path / "out").exists()


def test_the_command_and_its_exit_statuses(tmp_path, capsys):
    out = tmp_path / "out"
    assert hwsw("export", "curve=K-163", "--point", "0,1", "--out", out) == 3
    assert hwsw("export", "curve=sect113r1", "--point", "1,2", "--out", out) == 2
    assert hwsw("export", "curve=sect113r1", "digit=4,8", "--out", out) == 2
    assert not out.exists()
    assert hwsw("export", "curve=sect113r1", "--scalar", "0b", "--out", out) == 0
    closing = f"Wrote {len(contents(out))} files to {out}. Start with {out / 'datasheet.md'}, "
    assert capsys.readouterr().out.startswith(closing)


@pytest.mark.parametrize(
    "knobs", [[], ["method=naf"], ["recoding=host"], ["partition=group", "host=avr"]], ids=str
)
def test_a_key_stands_in_the_testbench_alone(tmp_path, capsys, knobs):
    keys = ("b3c5d7e9", "1f2e4d")
    for key in keys:
        design = ("curve=sect113r1", "scalar_bits=32", *knobs)
        assert hwsw("export", *design, "--scalar", key, "--out", tmp_path / key) == 0
        assert "Your scalar is in testbench.v in the clear" in capsys.readouterr().out
    first, second = (contents(tmp_path / key) for key in keys)
    assert [name for name in first if first[name] != second[name]] == ["testbench.v"]
    assert keys[0].encode() in first["testbench.v"]
    assert b"holds the scalar in the clear" in first["testbench.v"]


@pytest.mark.parametrize("knobs", [{}, {"partition": "multiplier", "bus_width": 5}])
def test_users_text_stays_text(tmp_path, knobs):
    require("iverilog", "gcc")
    out = export_small(tmp_path, **own_files(tmp_path), **knobs)
    assert icarus(out).startswith("PASS")
    sources = [path.name for path in out.glob("*.c")]
    assert run(out, "gcc", "-std=c99", "-fsyntax-only", "-Wcomment", *sources) == ""
    page = (out / "registers.md").read_text()
    assert CAUSE not in page
    assert (r"when a \| b \*/ \`c\` &lt;b&gt; \\ |" in page) == (not knobs)


def test_the_register_map_warns_and_gives_the_digits(tmp_path):
    page = (export_small(tmp_path, method="naf", recoding="host") / "registers.md").read_text()
    assert "not hardened against power analysis" in page
    assert "the time of a run tells of the key" in page
    assert "validation=false" not in page
    # 11 is 16 - 4 - 1, and its digits are 00 11 00 01 00 from the lowest bits up.
    assert "| 0xb | (0, 0) (1, 1) (0, 0) (1, 0) (0, 0) | 0x4c | 5 |" in page
