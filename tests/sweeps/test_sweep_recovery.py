"""However a sweep is stopped, the same command finishes it, and repeats no finished point."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from tests.support.cli import hwsw
from tests.support.sweeps import Spy, curve_file, wait_until

pytestmark = pytest.mark.slow

DIGITS = list(range(1, 9))


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    curve = curve_file(tmp_path_factory.mktemp("curve") / "curve.toml")
    return ["sweep", f"curve={curve}", "digit=1..8"]


@pytest.fixture(scope="module")
def undisturbed(command, tmp_path_factory):
    out = tmp_path_factory.mktemp("undisturbed")
    assert hwsw(*command, "--jobs", 1, "--out", out).status == 0
    return (out / "results.csv").read_bytes()


@pytest.fixture
def spy(tmp_path, monkeypatch):
    return Spy(tmp_path, monkeypatch)


@contextmanager
def started(*arguments, first=""):
    # A shell starts background jobs with Ctrl-C ignored, and these tests may be one.
    program = (
        f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{first}\n"
        "from hwsw_explore.cli.main import main; main()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program, *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_after_a_signal(command, undisturbed, spy, tmp_path, stop, status):
    arguments = (*command, "--jobs", 1, "--out", tmp_path / "out")
    spy.reset("if design.digit == 5: time.sleep(3600)")
    with started(*arguments) as process:
        wait_until(lambda: 5 in spy.digits())
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
        assert process.returncode == status
    wait_until(lambda: is_gone(spy.calls()[0][0]))
    assert not (tmp_path / "out/results.csv").exists()

    spy.reset()
    assert hwsw(*arguments).status == 0
    assert spy.digits() == [5, 6, 7, 8]
    assert (tmp_path / "out/results.csv").read_bytes() == undisturbed


START_A_TOOL = """
import pathlib, subprocess
tool = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
pathlib.Path({path!r}).write_text(str(tool.pid))
time.sleep(600)
"""


@pytest.mark.parametrize("ending", ["parent killed", "worker killed", "time limit"])
def test_a_workers_tools_end_with_it(command, spy, tmp_path, ending):
    tool = tmp_path / "tool"
    tool.touch()
    spy.reset(START_A_TOOL.format(path=str(tool)))
    limit = 5 if ending == "time limit" else 600
    with started(*command[:2], "--time-limit", limit, "--out", tmp_path / "out") as process:
        wait_until(tool.read_text)
        if ending != "time limit":
            os.kill(process.pid if ending == "parent killed" else spy.calls()[0][0], signal.SIGKILL)
        wait_until(lambda: is_gone(int(tool.read_text())))


def test_workers_start_under_a_low_limit_on_open_files(command, tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (24, 1024))"
    with started(*command, "--jobs", 3, "--out", tmp_path, first=limit) as process:
        errors = process.communicate()[1]
        assert process.returncode == 0, errors


def test_after_a_full_disk(command, undisturbed, spy, tmp_path):
    arguments = (*command, "--jobs", 1, "--out", tmp_path / "out")
    # With a limit on the size of files, writes fail as they do on a full disk.
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))"
    with started(*arguments, first=limit) as process:
        assert "If the disk is full" in process.communicate()[1].splitlines()[-1]
        assert process.returncode == 2
    *stored, unsaved = spy.digits()
    assert stored

    spy.reset()
    assert hwsw(*arguments).status == 0
    assert spy.digits() == DIGITS[DIGITS.index(unsaved) :]
    assert (tmp_path / "out/results.csv").read_bytes() == undisturbed


def test_two_sweeps_share_a_store_at_once(command, undisturbed, spy, tmp_path):
    go = tmp_path / "go"
    spy.reset(f"while not os.path.exists({str(go)!r}): time.sleep(0.01)")
    shared = (*command, "--store", tmp_path / "store", "--out")
    with (
        started(*shared, tmp_path / "a", "--jobs", 1) as one,
        started(*shared, tmp_path / "b", "--jobs", 2) as other,
    ):
        wait_until(lambda: len(spy.calls()) == 3)
        go.touch()
        assert (one.wait(), other.wait()) == (0, 0)
    assert "Computed 0 points, and took 8 from the store" in hwsw(*shared, tmp_path / "c").out
    assert {(tmp_path / out / "results.csv").read_bytes() for out in "abc"} == {undisturbed}


def test_no_file_of_the_current_folder_is_imported(command, tmp_path):
    for module in ("signal", "loky"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit('a file of the user was run')")
    # A script elsewhere, like the command `hwsw`, does not have the current folder on its path.
    (script := tmp_path / "bin" / "hwsw").parent.mkdir()
    script.write_text("from hwsw_explore.cli.main import main; main()")
    run = subprocess.run(
        [sys.executable, script, *command, "--jobs", "2", "--verify", "none"],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert "a file of the user" not in run.stderr
