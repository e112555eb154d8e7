"""Whatever a user has named or written stays text, in every file and for every tool."""

import json
import re
import tempfile
from html import unescape
from io import BytesIO, TextIOWrapper
from xml.etree import ElementTree

import pytest

import hwsw_explore as hx
from hwsw_explore.cli.main import main
from hwsw_explore.files.text import DATA
from tests.exporter.exports import ELLIPTIC, contents, elaborate, icarus, run, table
from tests.support.hosts import require_cpu
from tests.support.tools import require

NAME = "-a b'c\"d`e`$\\frac$;%s é\n--\\ *"
TEXT = "*/ \"q\" 'r' `define $x; %d ??/ é --> <b> \\ <% die %> `include [b] a|b &lt; _u_"
KEYWORDS = {"X": "module", "Y": "int", "Z": "status"}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / NAME).mkdir()
    return tmp_path / NAME


@pytest.fixture
def knobs(folder):
    formulas = (DATA / "formulas/lopez-dahab.txt").read_text()
    formulas = re.sub(r"\b[XYZ]\b", lambda name: KEYWORDS[name[0]], formulas)
    formulas = re.sub(r"(source:|fails when) .*", lambda line: f"{line[1]} {TEXT}", formulas)
    profile = (DATA / "profiles/arm7tdmi.toml").read_text()
    profile = profile.replace('description = "', 'description = "*/ \\n `x` $y \\\\')
    texts = {"curve": ELLIPTIC, "formulas": formulas, "host": profile}
    for knob, text in texts.items():
        (folder / f"{NAME}{knob}.toml").write_text(text, encoding="utf-8")
    files = {knob: str(folder / f"{NAME}{knob}.toml") for knob in texts}
    return files | {"scalar_bits": 4, "digit": 2, "output": "projective"}


@pytest.mark.parametrize("partition", ["full", "field"])
def test_the_export_passes_compiles_and_regenerates(folder, knobs, partition):
    require("iverilog", "gcc")
    out = folder / NAME
    hx.export(knobs, out, partition=partition)
    assert icarus(out).startswith("PASS")
    assert elaborate(out / "coprocessor.rdl").find_by_path("Q_module") is not None
    sources = [path.name for path in out.iterdir() if path.suffix == ".c"]
    assert run(out, "gcc", "-std=c99", "-fsyntax-only", "-Wall", *sources) == ""
    hx.export(out / "design.toml", folder / "again")
    assert contents(folder / "again") == contents(out)


def test_the_descriptions_show_it_as_it_was_written(folder, knobs):
    target = (DATA / "targets/artix7.toml").read_text().replace('"AMD Artix-7"', json.dumps(TEXT))
    (folder / f"{NAME}target.toml").write_text(target)
    out = folder / "out"
    hx.export(knobs, out, target=str(folder / f"{NAME}target.toml"), output="affine")

    page = (out / "registers.md").read_text("utf-8")
    guard = [row for row in table(page, "Bit") if "define" in row["Meaning"]][-1]
    assert guard["Meaning"].endswith(TEXT)
    field = elaborate(out / "coprocessor.rdl").find_by_path(f"status.{guard['Name']}")
    assert unescape(field.get_property("desc")) == guard["Meaning"]
    html = ElementTree.fromstring(field.get_html_desc())
    assert (html.text, list(html)) == (guard["Meaning"], [])
    sheet = table((out / "datasheet.md").read_text("utf-8"), "Item")
    assert {"Item": "Target", "Value": f"target.toml: {TEXT}"} in sheet
    # The tools' own files have none of it, since the copies have fixed names.
    for suffix in (".core", ".sdc", ".xdc", ".ys"):
        (script,) = out.glob(f"*{suffix}")
        assert not re.search("frac|define", script.read_text("ascii"))


@pytest.mark.slow
def test_synthesis_firmware_waveform_and_plot(folder, knobs, monkeypatch):
    require("yosys")
    require_cpu("arm7tdmi")
    scratch = folder / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setattr(tempfile, "tempdir", None)
    vcd = folder / f"{NAME}.vcd"
    result = hx.evaluate(knobs, synthesize=True, firmware=True, vcd=vcd)
    assert (result.verified, result.area_source) == (True, "synthesised")
    assert result.host_source == "firmware"
    assert list(scratch.iterdir()) == []
    head = vcd.read_text(encoding="ascii").partition("$enddefinitions")[0]
    assert all(re.fullmatch(r"\$\w+ .*\$end", line) for line in head.splitlines())

    axes = hx.plot(result, kind="area", out=folder / f"{NAME}.svg")
    assert "curve.toml on artix7" in axes.get_title("left")
    assert ElementTree.parse(folder / f"{NAME}.svg").getroot().tag.endswith("svg")


def test_a_terminal_that_lacks_a_character_gets_its_escape(knobs, monkeypatch):
    terminal = TextIOWrapper(BytesIO(), encoding="cp1251")
    monkeypatch.setattr("sys.stdout", terminal)
    with pytest.raises(SystemExit) as stop:
        main(["run", *(f"{name}={value}" for name, value in knobs.items())])
    assert stop.value.code == 0
    assert rb"%s \xe9" in terminal.buffer.getvalue()
