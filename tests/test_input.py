"""What docs/input.md promises: forgiving files and names, and quick refusals beyond the limits."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algebra.curve_file import curve_to_toml
from hwsw_explore.algorithms.catalog import load_formulas
from hwsw_explore.algorithms.formula_text import fingerprint
from hwsw_explore.api.arguments import as_options, as_space
from hwsw_explore.api.options import MeasureOptions
from hwsw_explore.design.space import make_space
from hwsw_explore.host.profile import load_profile
from hwsw_explore.results.expression import names_of, parse_objectives
from tests.support import samples
from tests.support.cli import hwsw


@pytest.fixture(autouse=True)
def _in_a_folder_of_samples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in (samples.EFD | {"curve.toml": samples.CURVE}).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


FORMATS = {
    "space.toml": (samples.SPACE, lambda name: list(make_space(name))),
    "curve.toml": (samples.CURVE, lambda name: curve_to_toml(load_curve(name))),
    "host.toml": (samples.PROFILE, load_profile),
    "f.txt": (samples.DOUBLING, lambda name: fingerprint(load_formulas(name))),
    "ld/doubling/dbl": (
        samples.EFD["ld/doubling/dbl"],
        lambda _: fingerprint(load_formulas("efd:ld:DBL")),
    ),
}


def read(name, raw):
    Path(name).write_bytes(raw)
    return FORMATS[name][1](name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", FORMATS)
def test_a_file_means_the_same_from_any_editor(name, encoding):
    text = FORMATS[name][0]
    untidy = "# Müller, 5 µs\n" + re.sub(r" (?==)", "\t", text).replace("\n", " \t\r\n")
    assert read(name, untidy.encode(encoding)) == read(name, text.encode())


@pytest.mark.parametrize("name", FORMATS)
def test_keys_ignore_case_and_hyphens(name):
    text = FORMATS[name][0]
    key = r"(?m)^\[*[a-z_]+|per_\w+|fixed|(?<=requires: )a"
    shouted = re.sub(key, lambda match: match[0].upper().replace("_", "-"), text)
    assert read(name, shouted.encode()) == read(name, text.encode())


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("space.toml", "digit =", "Digit = 1\ndigit =", "Digit is given twice"),
        ("space.toml", "[[designs]]", "[[design]]", "Did you mean 'designs'?"),
        ("space.toml", "preset", "presets", "Did you mean 'preset'?"),
        ("space.toml", samples.SPACE, "curve = 'b163'\ndesigns = 0", "designs must be tables"),
        ("curve.toml", "order", "ORDER = 1\norder", "ORDER is given twice"),
        ("host.toml", "bus_width", "bus-width = 8\nbus_width", "bus-width is given twice"),
        ("host.toml", "sqr", "SQR = 1\nsqr", "SQR is given twice"),
        ("host.toml", "fixed", "Fixed = 1, fixed", "Fixed is given twice"),
        ("f.txt", "source", "Extends: ec-affine\nsource", "extends is declared twice"),
    ],
)
def test_no_key_is_ignored(name, old, new, message):
    with pytest.raises(hx.DesignError, match=re.escape(message)):
        read(name, FORMATS[name][0].replace(old, new).encode())


def test_a_formula_pasted_from_a_paper():
    pasted = samples.DOUBLING
    for plain, printed in [
        ("A = X1^2", "A ← X₁²"),
        ("B = Z1^2", "B := Z1**2"),
        ("c*B", "c·B"),
        ("A*B", "A \N{MULTIPLICATION SIGN} B;"),
        ("X3 =", "X3 ≔"),
        ("C*Z3", "C∙Z3"),
    ]:
        pasted = pasted.replace(plain, printed)
    assert read("f.txt", pasted.encode()) == read("f.txt", samples.DOUBLING.encode())


def test_names_in_python():
    design = hx.Design(Curve="B-163", MULTIPLIERKIND="MSD", target="Virtex_E", host=8051)
    assert design == hx.Design(curve="B-163", multiplier_kind="msd", target="virtex-e", host="8051")
    assert as_space(design, {"Target": "ASIC"}).only_design().target == "asic"
    assert load_curve("b\N{EN DASH}163").name == "B-163"
    assert names_of(parse_objectives("AREA, Time-Us")) == ("area", "time_us")
    assert as_options(MeasureOptions("PyRTL")).simulator == "pyrtl"
    with pytest.raises(hx.DesignError, match="digit is given twice, the second time as Digit"):
        hx.Design(curve="B-163", digit=1, Digit=2)


def test_a_misspelt_keyword_gets_a_suggestion():
    with pytest.raises(hx.DesignError, match="Did you mean 'objectives'"):
        hx.sweep(curve="B-163", objective="area")
    with pytest.raises(hx.DesignError, match="Did you mean 'extends'"):
        hx.formulas(extend="ec-affine")


def test_a_file_beside_a_design_may_have_a_comma_in_its_name():
    Path("ld/a,b.toml").write_text(samples.CURVE)
    Path("ld/design.toml").write_text('curve = "a,b.toml"')
    assert make_space("ld/design.toml").only_design().curve == "ld/a,b.toml"


def test_a_profiles_cpu_needs_no_quotes():
    plain = read("host.toml", samples.PROFILE.encode())
    text = samples.PROFILE.replace('"arm7tdmi"', "8051")
    assert read("host.toml", text.encode()) == replace(plain, cpu="8051")


HUGE = "0x" + "f" * 9000
TINY = 'curve = "curve.toml"\n'
BLOCK = "extends: ec-affine\ndouble (x, y) -> (x, y)\n"
BEYOND = {
    "multipliers": ("space", TINY + "multipliers = 65", "from 1 to 64"),
    "hex knob": ("space", TINY + f"multipliers = {HUGE}", "from 1 to 64"),
    "decimal knob": ("space", TINY + "digit = " + "9" * 5000, "thousands of digits"),
    "clock": ("space", TINY + "clock_mhz = 1e-320", "from 0.001 to 1000000"),
    "range": ("space", TINY + "digit = '1..100001'", "at most 100,000 values"),
    "far range": ("space", TINY + "digit = '1..1000000000000'", "at most 100,000 values"),
    "points": ("space", TINY + "digit = '1..1001'\nclock_mhz = '1..1000'", "up to 1,000,000"),
    "tables": ("space", TINY + "[[designs]]\n" * 10_001, "up to 10,000"),
    "values": ("space", TINY + "[[designs]]\nclock_mhz = '1..50001'\n" * 99, "100,000 in all"),
    "bytes": ("space", "#" * 4_000_001, "limit of 4,000,000 bytes"),
    "lists": ("space", "digit = " + "[" * 9999, "too deeply"),
    "key": ("space", "a." * 99_999 + "a = 1", "more than 32 dotted parts"),
    "m": ("curve", "polynomial = [2049, 1, 0]", "2 to 2048"),
    "far m": ("curve", "polynomial = 'x^1000000000000 + x + 1'", "2 to 2048"),
    "hex m": ("curve", f"polynomial = [{HUGE}, 0]", "2 to 2048"),
    "rate": ("host", samples.PROFILE.replace("70", "10000000001"), "0 to 10,000,000,000"),
    "hex rate": ("host", samples.PROFILE.replace("70", HUGE), "0 to 10,000,000,000"),
    "nesting": ("formulas", BLOCK + "x = " + "(" * 3000, "at most 32 deep"),
    "exponent": ("formulas", BLOCK + "x = x^1025", "-1024 to 1024"),
    "operations": ("formulas", BLOCK + "x = x^1024\n" * 501, "at most 5000 operations"),
}


@pytest.mark.parametrize("case", BEYOND)
def test_beyond_a_limit(case):
    kind, text, message = BEYOND[case]
    Path("file").write_text(text)
    pairs = {"curve": "curve.toml", kind: "file"}
    run = hwsw("sweep", *(["file"] if kind == "space" else map("=".join, pairs.items())))
    assert (run.status, message in run.err, len(run.err) < 500) == (2, True, True), run.err


def test_a_step_too_long_to_count_is_refused():
    Path("host.toml").write_text(samples.PROFILE.replace("2.5", "1e10"))
    run = hwsw("run", "curve=curve.toml", "host=host.toml", "partition=software")
    assert run.status == 2
    assert "gives one step 10,000,000,100 cycles" in run.err


def test_a_scalar_beyond_any_design_gets_no_advice_that_would_fail():
    with pytest.raises(hx.DesignError, match=r"16385 bits\. Accepted: up to 16384"):
        hx.evaluate(curve="curve.toml", scalar=1 << 16384)


def test_an_efd_constant_cannot_be_a_tower_of_roots():
    tower = samples.EFD["ld/doubling/dbl"].replace("r^4", "(" * 32 + "r" + "^1024)" * 32)
    with pytest.raises(hx.DesignError, match="cannot solve"):
        read("ld/doubling/dbl", tower.encode())
