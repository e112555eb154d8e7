"""The time and the memory that sweeps take, against their targets.

Times are CPU seconds, child processes included, so that other work on the machine counts little.
A target in minutes on two cores is taken as twice as many CPU minutes.
"""

import argparse
import compileall
import csv
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from hwsw_explore.design.space import space_from_arguments
from tests.benchmarks.harness import at_least, at_most, few, finish

ROOT = Path(__file__).resolve().parents[2]
RELEASE = "395a499"
HWSW = [sys.executable, "-m", "hwsw_explore"]
BASIC = [
    "curve=B-163",
    "multipliers=1..5",
    "digit=2,4,8,12,16,21,28,33,41,55",
    "multiplier_kind=lsd,umi1",
    "bus_width=8,32",
]
#: 200 points for each digit.
MIXED = [
    "curve=B-163,g2-f3f0-83",
    "multipliers=1..5",
    "multiplier_kind=lsd,umi1",
    "storage=registers,ram",
    "bus_width=8,16,32,64,128",
]
THOUSAND, TEN_THOUSAND = [*MIXED, "digit=5..45:10"], [*MIXED, "digit=1..50"]
#: Few of these points share a schedule.
UNSHARED = [
    "curve=g2-f1f0-89",
    "multipliers=1..6",
    "digit=1..72:8",
    "squarers=0..2",
    "method=binary,naf",
]


class Usage(NamedTuple):
    cpu_s: float
    wall_s: float
    main_mb: float
    worker_mb: float


def cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(*arguments, checkout=ROOT):
    """Run the command with the package of a checkout."""
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    cpu, wall, main, worker = cpu_of_children(), time.perf_counter(), 0, 0
    with psutil.Popen(
        [*HWSW, *arguments], stdout=subprocess.DEVNULL, cwd=checkout, env=environment
    ) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                main = max(main, process.memory_info().rss)
                worker = max([worker, *(child.memory_info().rss for child in process.children())])
            time.sleep(0.1)
    assert process.returncode == 0, arguments
    return Usage(cpu_of_children() - cpu, time.perf_counter() - wall, main / 1e6, worker / 1e6)


def sweep(space, verify, checkout=ROOT):
    space = few(space)
    points = space_from_arguments(space).size
    with TemporaryDirectory() as out:
        usage = measure(
            "sweep", *space, "--verify", verify, "--jobs", "2", "--out", out, checkout=checkout
        )
        rows = list(csv.DictReader(Path(out, "results.csv").read_text().splitlines()))
    expected = ("ok", "true" if verify == "all" else "")
    assert [(row["status"], row["verified"]) for row in rows] == [expected] * points
    print(
        f"{points:,} points, verify {verify}: {usage.cpu_s:.1f} CPU s, {usage.wall_s:.0f} s on the"
        f" clock, {usage.main_mb:.0f} MB in the main process, {usage.worker_mb:.0f} MB in a worker",
        flush=True,
    )
    return usage


def basic():
    usage = sweep(BASIC, "all")
    help_s = statistics.median(measure("--help").cpu_s for _ in range(5))
    return [
        at_most("CPU s a point", usage.cpu_s / 200, 0.1),
        at_most("MB a process", max(usage.main_mb, usage.worker_mb), 500),
        at_most("CPU s for hwsw --help", help_s, 0.5),
    ]


def simulated():
    usage = sweep(THOUSAND, "all")
    return [at_most("CPU s", usage.cpu_s, 600), at_most("MB a worker", usage.worker_mb, 500)]


def scheduled():
    small, large = sweep(THOUSAND, "none"), sweep(TEN_THOUSAND, "none")
    return [
        at_most("CPU s", large.cpu_s, 240),
        at_most("growth in time", large.cpu_s / small.cpu_s, 11),
        at_most("growth in a worker's memory", large.worker_mb / small.worker_mb, 1.25),
    ]


def against_release():
    with TemporaryDirectory() as folder:
        archive, release = Path(folder, "release.tar"), Path(folder, "release")
        subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, release)
        for checkout in (release, ROOT):  # so that neither sweep pays for compiling its source
            compileall.compile_dir(checkout / "hwsw_explore", quiet=1)
        print(f"Commit {RELEASE}, then this checkout:", flush=True)
        then, now = (sweep(UNSHARED, "none", checkout) for checkout in (release, ROOT))
    return [at_least(f"times as fast as commit {RELEASE}", then.cpu_s / now.cpu_s, 2.5)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulated", action="store_true", help="also 1,000 simulated points")
    parser.add_argument("--scheduled", action="store_true", help="also 10,000 with --verify none")
    parser.add_argument("--release", action="store_true", help=f"also against commit {RELEASE}")
    wanted = parser.parse_args()
    parts = [
        basic,
        *[against_release] * wanted.release,
        *[scheduled] * wanted.scheduled,
        *[simulated] * wanted.simulated,
    ]
    finish([verdict for part in parts for verdict in part()])


if __name__ == "__main__":
    main()
