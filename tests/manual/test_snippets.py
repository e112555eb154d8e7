"""Every page is followed as a reader would, in a copy of the repository."""

import os
import re
import shutil
import signal
import subprocess
import sysconfig
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import pytest

from tests.manual.pages import PAGES, ROOT, snippets
from tests.support.tools import require

pytestmark = pytest.mark.manual

SECONDS_FOR_A_SNIPPET = 600
#: Even a trial of these is mostly the time of Yosys. They run only with EVERY_BENCHMARK=1.
SYNTHESISING = ("cost_accuracy", "cost_fit", "default_flow", "prime_cost", "scalar_methods")


@pytest.fixture
def clone(tmp_path, monkeypatch):
    folder = tmp_path / "clone"
    # With its bytecode, but for what another process is still writing.
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "out", "*.pyc.*"))
    monkeypatch.chdir(folder)
    programs = [str(Path(__file__).with_name("slurm")), sysconfig.get_path("scripts")]
    monkeypatch.setenv("PATH", os.pathsep.join([*programs, *os.get_exec_path()]))
    monkeypatch.setenv("PYTHONPATH", str(folder))
    monkeypatch.setenv("BENCHMARK_TRIAL", "1")
    monkeypatch.setenv("DASK_CONFIG", str(Path(__file__).with_name("slurm") / "dask.yaml"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def run(*command):
    """What it prints. Whatever it leaves in the background is ended with it."""
    with TemporaryFile("w+", encoding="utf-8") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)
        try:
            status = process.wait(SECONDS_FOR_A_SNIPPET)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        log.seek(0)
        printed = log.read()
    assert status == 0, f"{command[-1]}\n{printed}"
    return printed


def without_make(script):
    """The Makefile's targets would start these tests again, so CI calls them itself."""
    called = re.findall(r"make ([\w-]+)", (ROOT / ".ci/run").read_text())
    assert set(re.findall(r"^make ([\w-]+)", script, re.M)) <= set(called)
    return re.sub(r"^make .*", "", script, flags=re.M)


def is_left_out(snippet):
    commands = [f"python -m tests.benchmarks.{name}" for name in SYNTHESISING]
    return snippet in commands and not os.environ.get("EVERY_BENCHMARK")


def patched(text, diff):
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != mark) for mark in "+-")
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize("page", list(filter(snippets, PAGES)), ids=lambda page: page.name)
def test_the_page_works(page, clone):
    require("yosys", "sta", "iverilog", "verilator", "openssl", "arm-none-eabi-gcc", "sdcc")
    require("riscv64-unknown-elf-gcc")
    printed = ""
    for kind, file, text in snippets(page):
        if is_left_out(text):
            printed = ""
        elif file:
            content = patched(Path(file).read_text("utf-8"), text) if kind == "diff" else text
            Path(file).write_text(content, encoding="utf-8")
        elif kind == "sh":
            printed = run("bash", "-euo", "pipefail", "-c", without_make(text))
        elif kind == "python":
            printed = run("python", "-c", text)
        elif kind == "text output":
            assert [line for line in text.splitlines() if line not in printed] == [], printed
