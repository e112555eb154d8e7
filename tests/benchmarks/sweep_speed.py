"""The time and the memory that sweeps take, against their targets.

Times are CPU seconds, child processes included, so that other work on the machine counts little.
A target in minutes on two cores is taken as twice as many CPU minutes.
"""

import argparse
import csv
import resource
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

HWSW = [sys.executable, "-c", "from hwsw_explore.cli.main import main; main()"]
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


class Usage(NamedTuple):
    cpu_s: float
    wall_s: float
    main_mb: float
    worker_mb: float


def cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(*arguments):
    cpu, wall, main, worker = cpu_of_children(), time.perf_counter(), 0, 0
    with psutil.Popen([*HWSW, *arguments], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                main = max(main, process.memory_info().rss)
                worker = max([worker, *(child.memory_info().rss for child in process.children())])
            time.sleep(0.1)
    assert process.returncode == 0, arguments
    return Usage(cpu_of_children() - cpu, time.perf_counter() - wall, main / 1e6, worker / 1e6)


def sweep(space, points, verify):
    with TemporaryDirectory() as out:
        usage = measure("sweep", *space, "--verify", verify, "--jobs", "2", "--out", out)
        rows = list(csv.DictReader(Path(out, "results.csv").read_text().splitlines()))
    expected = ("ok", "true" if verify == "all" else "")
    assert [(row["status"], row["verified"]) for row in rows] == [expected] * points
    print(
        f"{points:,} points, verify {verify}: {usage.cpu_s:.1f} CPU s, {usage.wall_s:.0f} s on the"
        f" clock, {usage.main_mb:.0f} MB in the main process, {usage.worker_mb:.0f} MB in a worker",
        flush=True,
    )
    return usage


def holds(what, figure, limit):
    verdict = "ok" if figure <= limit else "MISSED"
    print(f"  {what}: {figure:.3g}, at most {limit:g}: {verdict}", flush=True)
    return figure <= limit


def basic():
    usage = sweep(BASIC, 200, "all")
    help_s = statistics.median(measure("--help").cpu_s for _ in range(5))
    return [
        holds("CPU s a point", usage.cpu_s / 200, 0.6),
        holds("MB a process", max(usage.main_mb, usage.worker_mb), 500),
        holds("CPU s for hwsw --help", help_s, 0.5),
    ]


def simulated():
    usage = sweep(THOUSAND, 1000, "all")
    return [holds("CPU s", usage.cpu_s, 600), holds("MB a worker", usage.worker_mb, 500)]


def scheduled():
    small, large = sweep(THOUSAND, 1000, "none"), sweep(TEN_THOUSAND, 10_000, "none")
    return [
        holds("CPU s", large.cpu_s, 240),
        holds("growth in time", large.cpu_s / small.cpu_s, 11),
        holds("growth in a worker's memory", large.worker_mb / small.worker_mb, 1.25),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulated", action="store_true", help="also 1,000 simulated points")
    parser.add_argument("--scheduled", action="store_true", help="also 10,000 with --verify none")
    wanted = parser.parse_args()
    parts = [basic, *[scheduled] * wanted.scheduled, *[simulated] * wanted.simulated]
    verdicts = [verdict for part in parts for verdict in part()]
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
