import csv
import json
import subprocess
import sys

import pytest

from tests.support.cli import hwsw
from tests.support.vectors import cavp_key_pairs

SMALL = ("curve=sect113r1", "scalar_bits=8")


def test_run_gives_a_nist_public_key():
    private, public = cavp_key_pairs("B-163")[0]
    status, out, _ = hwsw("run", "curve=B-163", "digit=42", "--scalar", f"{private:X}", "--json")
    answer = json.loads(out)
    assert (status, answer["verified"], answer["digit"]) == (0, True, 42)
    assert tuple(int(each, 16) for each in answer["result"]) == public


def test_run_prints_figures_and_the_identity():
    status, out, _ = hwsw("run", *SMALL, "--scalar", "0")
    figures = dict(line.split(maxsplit=1) for line in out.splitlines() if " " in line)
    assert (status, figures["result"], figures["verified"]) == (0, "identity", "true")


def test_an_exceptional_input_exits_with_3():
    status, _, err = hwsw("run", "curve=K-163", "--point", "0,1")
    assert status == 3
    assert "the point has order 2" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run"], "needs a curve or a preset"),
        (["run", "curve=B-164"], "unknown curve 'B-164'"),
        (["run", *SMALL, "digit=many"], "digit=many is not accepted. Accepted: a whole number"),
        (["run", *SMALL, "digit=200"], "digit=200 does not fit"),
        (["run", *SMALL, "digit=4,8"], "a space of 2 designs"),
        (["run", *SMALL, "digit"], "not a key=value pair"),
        (["run", *SMALL, "--scalar", "xyz"], "scalar"),
        (["run", "missing.toml"], "cannot read missing.toml"),
        (["run", *SMALL, "formulas=missing.txt"], "cannot read missing.txt"),
        (["sweep", *SMALL, "digit=8..4"], "is not a range"),
        (["sweep", *SMALL, "digit=0,8"], "digit=0 is not accepted"),
        (["sweep", *SMALL, "--objectives", "aera"], "Did you mean 'area'"),
        (["list", "curvs"], "Did you mean 'curves'"),
    ],
)
def test_bad_input_is_one_message_and_status_2(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, err = hwsw(*arguments)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert message in err


@pytest.mark.slow
def test_a_sweep_goes_on_past_an_infeasible_point(tmp_path):
    status, out, err = hwsw("sweep", *SMALL, "digit=200,8,57", "--out", tmp_path)
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert status == 0
    assert [(row["digit"], row["status"], row["verified"]) for row in rows] == [
        ("200", "infeasible", ""),
        ("8", "ok", "true"),
        ("57", "ok", "true"),
    ]
    assert "Accepted: 1 to 113" in rows[0]["reason"]
    assert "Pareto front" in out
    assert "3/3" in err
    assert (tmp_path / "pareto.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads((tmp_path / "manifest.json").read_text())["version"] == rows[0]["version"]


def test_a_sweep_without_a_feasible_point_exits_with_1(tmp_path):
    assert hwsw("sweep", *SMALL, "digit=200", "--out", tmp_path).status == 1


def test_paths_are_relative_to_the_file_that_names_them(tmp_path):
    (tmp_path / "tiny.toml").write_text('polynomial = [17, 3, 0]\na = "1"\nb = "1f"\n')
    (tmp_path / "mine.txt").write_text("extends: lopez-dahab\n")
    (tmp_path / "design.toml").write_text('curve = "tiny.toml"\nformulas = "mine.txt"\ndigit = 4\n')
    status, out, _ = hwsw("run", tmp_path / "design.toml", "digit=5", "--json")
    assert (status, json.loads(out)["digit"], json.loads(out)["verified"]) == (0, 5, True)


def test_show_prints_the_schedule_and_the_microcode():
    status, out, _ = hwsw("show", "preset=jiang2008/variant1-d42")
    assert status == 0
    assert "step: 32 cycles, repeated every 30" in out
    assert "A (jiang-variant1.txt:" in out
    assert "== Microcode ==" in out


@pytest.mark.parametrize(
    ("what", "line"),
    [
        ("curves", "g2-f3f0-83 binary 2 83 research curve, not vetted for security"),
        ("formulas", "lopez-dahab 1 mixed_add 0 10 4 8"),
        ("presets", "fan2011/umi1 curve=g2-f3f0-83"),
        ("targets", "artix7"),
        ("tools", "sdcc builds 8051 firmware"),
        ("knobs", "Accepted: registers, ram"),
    ],
)
def test_lists(what, line):
    status, out, _ = hwsw("list", what)
    assert status == 0
    assert line in " ".join(out.split())


def test_help_imports_nothing_heavy():
    script = "import sys, hwsw_explore.cli.main; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not {"pyrtl", "pandas", "pydantic", "numpy"} & set(loaded.stdout.split())
