"""The stored notebooks end with their answers. `make notebooks` runs them."""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def cells(path):
    return json.loads(path.read_text("utf-8"))["cells"]


def test_the_manual_lists_every_notebook():
    page = (ROOT / "docs" / "notebooks.md").read_text("utf-8")
    assert re.findall(r"\.\./notebooks/(\S+\.ipynb)", page) == [path.name for path in NOTEBOOKS]
    assert NOTEBOOKS


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_last_cell_computes_the_answer(path):
    last = cells(path)[-1]
    assert last["cell_type"] == "code"
    (output,) = last["outputs"]
    answer, source = "".join(output["data"]["text/markdown"]), "".join(last["source"])
    assert answer.strip().startswith("**")
    figures = re.findall(r"\d[\d,.]*\d", answer)
    assert len([figure for figure in figures if figure not in source]) >= 3
    assert not re.search(r"\b(nan|inf|None)\b|<NA>", answer)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_stored_outputs_are_those_of_one_whole_run(path):
    code = [cell for cell in cells(path) if cell["cell_type"] == "code"]
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    assert "error" not in {output["output_type"] for cell in code for output in cell["outputs"]}
    assert path.stat().st_size < 500_000
