"""A knob is declared once, and everything that shows knobs follows."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hwsw_explore.design.design import KNOBS
from hwsw_explore.knobs import Switch, declare

ROOT = Path(__file__).parents[1]
NEW_KNOB = """
from hwsw_explore.knobs import Count, declare
declare("rest_cycles", "Idle cycles after a product", Count(0, 9), 0, after="stages")
"""


@pytest.mark.slow
def test_a_knob_that_is_added_to_one_module_shows_everywhere(tmp_path):
    for folder in ("hwsw_explore", "docs", "results"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "README.md", tmp_path)
    module = tmp_path / "hwsw_explore/units/karatsuba.py"
    text = module.read_text("utf-8").replace(
        "    stages: int\n", "    stages: int\n    rest_cycles: int\n"
    )
    text = text.replace("self.stages - 1\n", "self.stages - 1 + self.rest_cycles\n", 1)
    module.write_text(text + NEW_KNOB, "utf-8")

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    space = "curve=sect113r1 multiplier_kind=lsd,karatsuba rest_cycles=0..1 --verify none --jobs 1"
    assert python("-m", "hwsw_explore", "sweep", *space.split()).returncode == 0
    with (tmp_path / "out/results.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    columns = list(rows[0])
    assert columns[columns.index("stages") + 1] == "rest_cycles"
    assert [row["rest_cycles"] for row in rows] == ["", "0", "1"]
    assert int(rows[1]["cycles"]) < int(rows[2]["cycles"])

    run = python("-m", "hwsw_explore", "run", "curve=sect113r1", "rest_cycles=1", "--json")
    assert json.loads(run.stdout)["rest_cycles"] is None
    assert "rest_cycles has no effect: it needs multiplier_kind=karatsuba" in run.stderr
    refused = python("-c", "import hwsw_explore as hx; hx.Design(curve='B-163', rest_cycles=10)")
    assert "Accepted: a whole number from 0 to 9" in refused.stderr
    assert "Idle cycles" in python("-m", "hwsw_explore", "list", "knobs").stdout
    python("docs/generate.py")
    assert "| `rest_cycles` " in (tmp_path / "docs/reference.md").read_text("utf-8")


def test_the_columns_keep_the_order_of_the_stored_samples():
    for path in (ROOT / "tests/data").glob("*/**/results.csv"):
        stored = path.read_text("utf-8").partition("\n")[0].split(",")
        assert [name for name in stored if name in KNOBS] == [
            each for each in KNOBS if each in stored
        ]
    assert stored


def test_each_knob_follows_one_that_exists():
    assert [knob.name for knob in KNOBS.values() if knob.after not in KNOBS] == ["preset"]


@pytest.mark.parametrize(("name", "error"), [("digit", "twice"), ("late", "after Design")])
def test_a_knob_that_designs_could_not_have_is_refused(name, error):
    with pytest.raises(AssertionError, match=error):
        declare(name, "", Switch())
