"""Full-size multiplications as firmware, beside what the profiles predict.

    python -m tests.benchmarks.firmware_runs [HOST ...] [CURVE ...] [PARTITION ...]

It replaces the rows of those runs, or of all, in results/firmware.csv, and ends with status 1 if a
figure misses its limit. CPU seconds cover the whole of `evaluate`, in a fresh process, with the
compilers and ucsim but without Python's imports.
"""

import csv
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path

import hwsw_explore as hx
from hwsw_explore.compile.partitions import PARTITIONS
from hwsw_explore.host.profile import CPU_NAMES
from tests.benchmarks.harness import few, finish

RESULTS = Path(__file__).parents[2] / "results" / "firmware.csv"
CURVES = ("B-163", "g2-f3f0-83")
AXES = (CPU_NAMES, CURVES, tuple(PARTITIONS))
RUNS = tuple(product(*AXES))
MAX_ERROR_PCT, MAX_PROFILE_SECONDS, MAX_FIRMWARE_SECONDS = 5, 3, 15


def timed(knobs, firmware):
    evaluate, design = hx.evaluate, hx.Design(**knobs)
    before = sum(os.times()[:4])
    result = evaluate(design, firmware=firmware)
    seconds = round(sum(os.times()[:4]) - before, 1)
    return result.verified, result.cycles, result.code_bytes, result.ram_bytes, seconds


def measure(knobs):
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        played, predicted, _, _, profile_seconds = pool.submit(timed, knobs, False).result()
        ran, cycles, code_bytes, ram_bytes, seconds = pool.submit(timed, knobs, True).result()
    return knobs | {
        "verified": played and ran,
        "firmware_cycles": cycles,
        "profile_cycles": predicted,
        "error_pct": round(100 * (predicted / cycles - 1), 2),
        "code_bytes": code_bytes,
        "ram_bytes": ram_bytes,
        "firmware_seconds": seconds,
        "profile_seconds": profile_seconds,
    }


def misses(row):
    checks = {
        "error_pct": abs(row["error_pct"]) <= MAX_ERROR_PCT,
        "profile_seconds": row["profile_seconds"] <= MAX_PROFILE_SECONDS,
        "firmware_seconds": row["host"] == "8051"
        or row["firmware_seconds"] <= MAX_FIRMWARE_SECONDS,
    }
    return [f"MISSED:{name}" for name, holds in checks.items() if not holds]


def key(row):
    return row["host"], row["curve"], row["partition"]


def save(row):
    old = csv.DictReader(RESULTS.read_text().splitlines()) if RESULTS.exists() else ()
    rows = {key(each): each for each in (*old, row)}
    RESULTS.parent.mkdir(exist_ok=True)
    with RESULTS.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(row), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows[run] for run in RUNS if run in rows)


def main(names):
    missed = []
    chosen = ([name for name in axis if name in names] or axis for axis in AXES)
    for host, curve, partition in few(product(*chosen), 1):
        row = measure({"host": host, "curve": curve, "partition": partition})
        assert row["verified"], row
        save(row)
        missed += misses(row)
        print(*row.values(), *misses(row), flush=True)
    finish([not missed])


if __name__ == "__main__":
    main(sys.argv[1:])
