"""A file that is wrong gets its name, the line and the cause, and any encoding is read rightly."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import hwsw_explore as hx
from hwsw_explore.design.space import make_space
from hwsw_explore.files.text import decode
from tests.support import samples
from tests.support.cli import hwsw

QUOTES = "names, ranges and hex numbers need quotes. Write"
needs_devices = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's devices")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("argument", ["f.toml", "curve=f.toml", "curve=B-163 host=f.toml"])
@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("curve = B-163", f'{QUOTES} curve = "B-163"'),
        ("digit = 8..32  # all", f'{QUOTES} digit = "8..32"'),
        ("storage = [ram, registers]", f'{QUOTES} storage = ["ram", "registers"]'),
        ("b = 20a601907b8c953ca1481eb1", f'{QUOTES} b = "..."'),
        ("mac = True", "true and false are in lower case. Write mac = true"),
        ("curve = \u201cB-163\u201d", 'quotes must be straight. Write curve = "B-163"'),
        ("digit: 8", "a key is followed by =. Write digit = 8"),
        ("digit = 8,16", "and a fraction a decimal point. Write digit = [8, 16]"),
        (r'host = "C:\hosts\m.toml"', r'must be doubled. Write host = "C:\\hosts\\m.toml"'),
        ('curve = "B-163', 'a quote is not closed. Write curve = "B-163"'),
        ("curve=B-163 digit=8", "each key needs a line of its own"),
        ("digit =", "digit has no value"),
        ("digit = [8, 1", "the file ends too soon (unclosed array)"),
        ("adders = 2", "this key is given twice"),
    ],
)
def test_a_line_that_is_not_toml(argument, line, advice):
    Path("f.toml").write_text(f"# Mine\nadders = 1\n{line}\n", encoding="utf-8")
    run = hwsw("show", *argument.split())
    assert run.status == 2
    assert run.err.startswith("hwsw: f.toml, line 3 is not valid TOML: ")
    assert run.err.endswith(f"{advice}\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('curve = "B-163"\n# digit = 1\nDigit = 0', "line 3: digit=0 is not accepted"),
        ('curve = "B-163"\ndigt = 8', "line 2: unknown knob 'digt'"),
        ('digit = 8\ncurve = "B-16"', "line 2: unknown curve 'B-16'"),
        ("digit = 8\nmac = true\nDigit = 8", "line 3: digit is given twice"),
        (
            "mac = true\n" + "[[designs]]\nmac = true\n" * 2 + "[[designs]]\nmac = 3",
            "line 7: mac=3",
        ),
    ],
)
def test_a_wrong_knob_has_its_line(text, message):
    Path("f.toml").write_text(text)
    with pytest.raises(hx.DesignError, match=f"^f.toml, {message}"):
        make_space("f.toml")


def test_a_name_that_is_overridden_is_not_looked_up():
    Path("f.toml").write_text('curve = "to-be-chosen"')
    assert make_space("f.toml", {"curve": "B-163"}).only_design().curve == "B-163"


@given(st.text().filter(lambda text: not set(text) & set("\0\r\ufeff")))
@example("X₁²←·")
@example("Ã©Ã©")
@example("+AGE- ~{ab~}")
@example("# coding: cp1252\né")
def test_valid_utf8_is_never_misread(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    "text", ["é", "# é\na=1", "x = a·b²", "note\nCafé", "a\n" * 200_000 + "µ"], ids=len
)
def test_a_few_accents_are_windows_1252(text):
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_comment_in_another_script(encoding):
    Path("f.toml").write_text(f"# Кривая из стандарта\n{samples.SPACE}", encoding=encoding)
    Path("plain.toml").write_text(samples.SPACE)
    assert make_space("f.toml") == make_space("plain.toml")


@pytest.mark.parametrize(
    "text",
    [
        "curve;status;a, b, c, d\nB-163;ok;1, 2, 3, 4",
        "Sorted by area, time, status, and so on\nstatus|curve\nok|B-163",
        "area, digit, status\ncurve;status\nB-163;ok",
        '"My\nnote"\t"curve"\t"status"\n\tB-163\tok',
    ],
)
def test_a_users_commas_do_not_decide_the_delimiter(text):
    Path("r.csv").write_text(text)
    assert hx.load("r.csv")[["curve", "status"]].to_numpy().tolist() == [["B-163", "ok"]]


@needs_devices
def test_a_device_that_never_ends():
    run = hwsw("table", "/dev/zero")
    assert run == (2, "", "hwsw: /dev/zero is larger than the limit of 4,000,000 bytes\n")


@needs_devices
def test_output_that_cannot_be_written():
    command = [sys.executable, "-m", "hwsw_explore", "--version"]
    with Path("/dev/full").open("w") as full:
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert run.returncode == 2
    assert run.stderr == "hwsw: cannot write the output: No space left on device\n"
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("start", ["# \x1b[0m \x01\x02\x03\x04\x05", "GIF89a", "%PDF-"])
def test_utf_8_that_looks_binary_keeps_its_accents(start):
    text = f"{start}\nA = X1²"
    assert decode(text.encode()) == text
