"""A tiny curve to sweep, and a way to watch worker processes and make them misbehave."""

import random
import time
from pathlib import Path

from hwsw_explore.algebra.curve_file import curve_to_toml
from tests.support.curves import next_field, random_curve

TINY = random_curve("ec", next_field(11), random.Random(1))

# Python imports this at its start, in every process that has the folder on its path.
_HOOK = """
import os, signal, sys, time

if "loky.backend.popen_loky_posix" in sys.orig_argv:
    from dataclasses import replace
    from hwsw_explore.sweeps import task

    real = task.evaluate_resolved

    def watched(resolved, options, simulate):
        design = resolved.design
        heavy = "pandas" in sys.modules or "matplotlib" in sys.modules
        with open({log!r}, "a") as log:
            print(os.getpid(), design.digit, int(simulate), int(heavy), file=log)
        result = real(resolved, options, simulate)
        with open({script!r}) as script:
            names = globals() | locals()
            exec(script.read(), names)
        return names["result"]

    task.evaluate_resolved = watched
"""


def curve_file(path, curve=TINY):
    path.write_text(curve_to_toml(curve))
    return path


class Spy:
    """Workers log each point, and then run a script that sees `design` and may change `result`."""

    def __init__(self, folder: Path, monkeypatch):
        self.folder = folder / "spy"
        self.folder.mkdir()
        self._log, self._script = self.folder / "log", self.folder / "script"
        hook = _HOOK.format(log=str(self._log), script=str(self._script))
        (self.folder / "sitecustomize.py").write_text(hook)
        monkeypatch.syspath_prepend(self.folder)
        self.reset()

    def reset(self, script=""):
        self._log.write_text("")
        self._script.write_text(script)

    def calls(self):
        """Process, digit, whether it was simulated, and whether pandas was loaded."""
        return [tuple(map(int, line.split())) for line in self._log.read_text().splitlines()]

    def digits(self):
        return sorted(call[1] for call in self.calls())


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
