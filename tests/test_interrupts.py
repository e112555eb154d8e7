"""Ctrl-C ends every command promptly with status 130, wherever it is, and leaves no result."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress

import pytest

from tests.support.hosts import require_cpu
from tests.support.sweeps import wait_until
from tests.support.tools import require

pytestmark = pytest.mark.slow

#: Generous, for a busy machine. Left alone, the runs with exact schedules and the JIT never end.
PATIENCE_SECONDS = 15

# Every process, workers too, imports this at its start. It marks when a function is entered.
HOOK = """
import functools, hashlib, pathlib, pkgutil, signal

signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
owner = pkgutil.resolve_name({owner!r})
real = getattr(owner, {name!r})

@functools.wraps(real)
def marking(*arguments, **keywords):
    {first}
    pathlib.Path("entered").touch()
    return real(*arguments, **keywords)

setattr(owner, {name!r}, marking)
"""
ENDLESS_SOLVER = (
    "ortools.sat.python.cp_model.CpSolver.solve",
    "arguments[0].parameters.max_deterministic_time = 1e9",
)
EXACT = "curve=g3-general-61 multipliers=3 digit=28 storage=ram scheduler=exact scalar_bits=16"
MAIN = "from hwsw_explore.cli.main import main; main()"


@contextmanager
def inside(folder, function, first, program, *arguments):
    """A process, in a group of its own like a terminal's job, that has entered the function."""
    owner, _, name = function.rpartition(".")
    (folder / "sitecustomize.py").write_text(HOOK.format(owner=owner, name=name, first=first))
    path = os.pathsep.join([str(folder), *map(os.path.abspath, sys.path)])
    with subprocess.Popen(
        [sys.executable, "-c", program, *arguments],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": path, "XDG_CACHE_HOME": str(folder / "cache")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            wait_until(lambda: (folder / "entered").exists() or process.poll() is not None)
            time.sleep(0.3)
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def interrupt(process):
    os.killpg(process.pid, signal.SIGINT)
    out, err = process.communicate(timeout=PATIENCE_SECONDS)
    assert "Traceback" not in err
    return process.returncode, out


@pytest.mark.parametrize("command", ["run", "export", "sweep", "search --minimize area"])
def test_in_the_solver(tmp_path, command):
    with inside(tmp_path, *ENDLESS_SOLVER, MAIN, *f"{command} {EXACT}".split()) as process:
        assert interrupt(process) == (130, "")
    left = {path.name for path in tmp_path.glob("out/*")}
    assert left == (set() if command in ("run", "export") else {"store.sqlite"})
    if left:
        with closing(sqlite3.connect(tmp_path / "out/store.sqlite")) as store:
            assert store.execute("SELECT * FROM rows").fetchall() == []


def test_a_kernel_gets_the_exception_and_survives_the_next_interrupt(tmp_path):
    program = f"""
import signal, hwsw_explore as hx
for work in (
    lambda: hx.evaluate(dict(pair.split("=") for pair in {EXACT!r}.split())),
    lambda: signal.raise_signal(signal.SIGINT),
):
    try:
        work()
    except KeyboardInterrupt:
        print("caught")
"""
    with inside(tmp_path, *ENDLESS_SOLVER, program) as process:
        assert interrupt(process) == (0, "caught\ncaught\n")


def test_a_thread_pool_is_not_left_with_a_batch(tmp_path):
    program = f"""
import concurrent.futures, hwsw_explore as hx
try:
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        hx.sweep(dict(pair.split("=") for pair in {EXACT!r}.split()), executor=pool)
except KeyboardInterrupt:
    print("caught")
"""
    with inside(tmp_path, *ENDLESS_SOLVER, program) as process:
        assert interrupt(process) == (0, "caught\n")


def test_while_a_worker_starts(tmp_path):
    function = "argparse.ArgumentParser.parse_args"  # loky's first step in a new process
    first = "pathlib.Path('entered').touch(); __import__('time').sleep(600)"
    with inside(tmp_path, function, first, MAIN, "sweep", "curve=B-163") as process:
        assert interrupt(process) == (130, "")


def test_in_the_import_of_a_compiled_module(tmp_path):
    """As pybind11 reports it."""
    first = "raise ImportError('initialization failed') from KeyboardInterrupt()"
    function = "hwsw_explore.evaluation.build.Build.__init__"
    with inside(tmp_path, function, first, MAIN, "run", "curve=B-163") as process:
        assert (process.wait(), process.stderr.read()) == (130, "")


def test_in_the_jit(tmp_path):
    function = "hwsw_explore.sim.jit.JitSimulator._run"
    first = "arguments = (arguments[0], 10**15, __import__('hwsw_explore').sim.state.NEVER_SLOT)"
    arguments = ("run", "curve=B-571", "digit=571", "scalar_bits=8", "--simulator", "jit")
    with inside(tmp_path, function, first, MAIN, *arguments) as process:
        assert interrupt(process) == (130, "")


def test_in_llvm(tmp_path):
    function = "llvmlite.binding.ExecutionEngine.finalize_object"
    # A stand-in for the long native call that compiles a large design.
    first = "pathlib.Path('entered').touch(); hashlib.pbkdf2_hmac('sha1', b'', b'', 2**31 - 1)"
    arguments = ("run", "curve=B-163", "--simulator", "jit")
    with inside(tmp_path, function, first, MAIN, *arguments) as process:
        assert interrupt(process) == (130, "")


@pytest.mark.parametrize(
    ("cpu", "function"),
    [("arm7tdmi", "arm7tdmi.Arm7tdmi"), ("avr", "avr.Avr"), ("8051", "mcs51.Mcs51")],
)
def test_in_a_cpu_simulator(tmp_path, cpu, function):
    require_cpu(cpu)
    arguments = f"run curve=B-409 host={cpu} partition=software scalar_bits=2000 --firmware".split()
    function = f"hwsw_explore.host.cpus.{function}.run"
    with inside(tmp_path, function, "", MAIN, *arguments) as process:
        assert interrupt(process) == (130, "")


def test_in_yosys(tmp_path):
    require("yosys")
    arguments = ("run", "curve=B-571", "--synthesize")
    with inside(tmp_path, "hwsw_explore.tools.Tool.run", "", MAIN, *arguments) as process:
        assert interrupt(process) == (130, "")
    assert not (tmp_path / "cache").exists()


def test_in_reproduce(tmp_path):
    function = "hwsw_explore.papers.bench.Bench.result"
    with inside(tmp_path, function, "", MAIN, "reproduce", "--out", "out") as process:
        assert interrupt(process) == (130, "")
    assert not (tmp_path / "out").exists()
