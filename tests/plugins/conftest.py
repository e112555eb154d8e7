from pathlib import Path
from shutil import copy

import pytest

from tests.support.plugins import EXAMPLES, INVERTER
from tests.support.sweeps import curve_file


@pytest.fixture(autouse=True)
def _in_a_users_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    curve_file(Path("tiny.toml"))
    Path("fermat.py").write_text(INVERTER)
    for example in EXAMPLES.glob("own_*.py"):
        copy(example, tmp_path)
