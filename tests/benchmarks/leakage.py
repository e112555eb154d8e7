"""The leakage test of B-163 at digit=16 with each protection: its verdict, time and memory.

python -m tests.benchmarks.leakage
"""

import json
import os
import subprocess
import sys
from tempfile import TemporaryDirectory

from tests.benchmarks.harness import TRIAL, at_least, at_most, few, finish

TRACES = 100 if TRIAL else 2000
PROTECTED = "blinding=163 random_z=true"
#: The knobs, and whether they must leak, where that is a target.
DESIGNS = {
    PROTECTED: False,
    "": True,
    "random_z=true": None,
    "blinding=163": None,
    "blinding=32 random_z=true": None,
    "blinding=96 random_z=true": None,
}


def run(knobs, traces):
    """The command's report, its CPU seconds and its peak memory."""
    design = ["curve=B-163", "digit=16", *knobs.split()]
    with TemporaryDirectory() as out:
        options = ["--traces", str(traces), "--json", "--out", out]
        command = [sys.executable, "-m", "hwsw_explore", "leakage", *design, *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            found = json.load(process.stdout)
            usage = os.wait4(process.pid, 0)[2]
    return found, usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def measure(knobs):
    found, seconds, memory = run(knobs, TRACES)
    leaking = [each["component"] for each in found["components"] if each["leaks"]]
    print(
        f"{knobs or 'plain'}: {found['longest']:,} cycles, largest |t| {found['max_t']:.1f},"
        f" threshold {found['threshold']:.1f}; leaking: {', '.join(leaking) or 'nothing'}"
    )
    verdicts = [
        at_most("CPU seconds", seconds, 120),
        at_most("the control over the threshold", found["control_t"] / found["threshold"], 1),
    ]
    if DESIGNS[knobs] is not None:
        holds = at_least if DESIGNS[knobs] else at_most
        verdicts.append(holds("|t| over the threshold", found["max_t"] / found["threshold"], 1))
    if knobs == PROTECTED:
        verdicts.append(at_most("memory over that of 100 traces", memory / run(knobs, 100)[2], 1.1))
    return verdicts


if __name__ == "__main__":
    finish([verdict for knobs in few(DESIGNS, 1) for verdict in measure(knobs)])
