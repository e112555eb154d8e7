"""The committed rivals, held to the manual's rules, which are restated here and not imported."""

import csv
import runpy
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from statistics import geometric_mean

import pytest

import hwsw_explore as hx
from examples.better.baseline import load_baseline
from hwsw_explore.design.presets import presets
from hwsw_explore.design.published import published_rows
from hwsw_explore.design.resolve import resolve
from hwsw_explore.evaluation.evaluate import Options, evaluate_resolved
from hwsw_explore.papers.catalog import PAPERS

ROOT = Path(__file__).parents[1]
EQUAL = (
    *("curve", "constants", "scalar_bits", "scalar", "output", "partition", "target"),
    *("validation", "fixed_length", "recoding", "host", "bus", "bus_width", "bus_cycles"),
)
TIMING = (
    ("latch_cycles", "latch_overlap"),
    ("storage", "read_ports", "write_ports", "access_cycles"),
    ("issue", "issue_cycles"),
    ("pipeline", "forwarding"),
)
FIGURES = ("area", "luts", "brams", "ffs", "cycles", "fmax_mhz", "time_us")


def read(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


ROWS = read(ROOT / "results/better.csv")


def rows_of(paper):
    return [row for row in ROWS if row["preset"].startswith(f"{paper}/")]


@cache
def scheduled(arguments):
    design = hx.Design(**dict(pair.split("=") for pair in arguments.split()))
    return evaluate_resolved(resolve(design), Options(), simulate=False)


def pairs(paper):
    """Each row that has a rival, with both sides evaluated afresh."""
    rows = [row for row in rows_of(paper) if row["gain"]]
    return [(row, scheduled(f"preset={row['preset']}"), scheduled(row["knobs"])) for row in rows]


def values(result, names):
    return {name: getattr(result, name) for name in names}


def cells(row, prefix):
    return {name: float(row[prefix + name]) if row[prefix + name] else None for name in FIGURES}


def test_every_published_design_with_hardware_has_its_rows():
    expected = [name for name, knobs in presets().items() if knobs.get("partition") != "software"]
    for freedom in ("same-formulas", "any-formulas"):
        assert [row["preset"] for row in ROWS if row["freedom"] == freedom] == expected
    assert all(row["gain"] or row["note"].startswith("none found: ") for row in ROWS)


@pytest.mark.slow
@pytest.mark.parametrize("paper", PAPERS)
def test_the_rivals_are_like_for_like(paper):
    assert pairs(paper)
    for row, baseline, rival in pairs(paper):
        preset = presets()[row["preset"]]
        kept = [*EQUAL, *(name for group in TIMING if preset.keys() & group for name in group)]
        kept += ["latch_cycles", "latch_overlap"] if baseline.latch_cycles else []
        kept += ["clock_mhz"] if baseline.host != "none" else []
        kept += ["formulas"] if row["freedom"] == "same-formulas" else []
        assert values(rival, kept) == values(baseline, kept), row["preset"]

        assert rival.method in (baseline.method, "binary", "binary-rl", "ladder")
        assert rival.method == "ladder" or baseline.method != "ladder"
        assert rival.method != "ladder" or rival.output != "projective"
        assert rival.interconnect != "bus" or baseline.interconnect == "bus"

        assert rival.area <= baseline.area
        assert (rival.luts or 0) <= (baseline.luts or 0)
        assert (rival.brams or 0) <= (baseline.brams or 0)
        assert rival.time_us < baseline.time_us


@pytest.mark.parametrize("paper", PAPERS)
def test_the_figures_are_current(paper):
    for row in rows_of(paper):
        assert cells(row, "") == values(scheduled(f"preset={row['preset']}"), FIGURES)
    for row, baseline, rival in pairs(paper):
        assert cells(row, "better_") == values(rival, FIGURES), row["preset"]
        gain = baseline.area * baseline.time_us / (rival.area * rival.time_us)
        assert float(row["gain"]) == pytest.approx(gain, abs=0.001)


@pytest.mark.parametrize("paper", PAPERS)
def test_no_rival_runs_above_the_papers_clock(paper):
    printed = {(each.design, each.metric): each.value for each in published_rows(paper)[::-1]}
    for row, _, rival in pairs(paper):
        design = row["preset"].split("/")[1]
        clocks = ((design, "clock"), ("platform", "clock"), (design, "fmax"))
        clock = next(printed[key] for key in clocks if key in printed)
        published_us = printed.get((design, "time")) or printed[design, "cycles"] / clock
        assert float(row["published_time_us"]) == pytest.approx(published_us, rel=1e-6)
        gain = published_us * min(clock, rival.fmax_mhz) / rival.cycles
        assert float(row["published_gain"]) == pytest.approx(gain, abs=0.001)


@pytest.mark.parametrize(
    ("preset", "change"),
    [
        ("pontow2004/ecc-type4-d4", {"storage": "registers", "access_cycles": None}),
        ("pontow2004/ecc-type4-d4", {"issue": "overlapped"}),
        ("pontow2004/ecc-type4-d4", {"method": "naf"}),
        ("pontow2004/ecc-type4-d4", {"method": "ladder", "formulas": "montgomery-ladder"}),
        ("wollinger2004/affine-type2", {"latch_overlap": True}),
        ("wollinger2004/affine-type2", {"pipeline": 0}),
        ("jiang2008/variant1-d16", {"method": "binary", "formulas": "lopez-dahab"}),
        ("batina2006/hecc-avr-case-c", {"interconnect": "bus"}),
    ],
)
def test_the_search_refuses_a_way_round_the_rules(preset, change):
    baseline = load_baseline(preset)
    faster = baseline.row | {"time_us": baseline.row["time_us"] / 2}
    assert baseline.is_beaten_by(faster)
    assert not baseline.is_beaten_by(faster | change)


@pytest.mark.parametrize("size", ["area", "luts", "brams"])
def test_each_size_is_a_limit_of_its_own(size):
    baseline = load_baseline("pontow2004/ecc-type4-d4")
    halved = {name: baseline.row[name] // 2 for name in ("area", "luts", "brams", "time_us")}
    assert not baseline.is_beaten_by(baseline.row | halved | {size: baseline.row[size] + 1})


def test_the_manual_has_the_gains_of_the_table(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    page = (ROOT / "docs/better.md").read_text("utf-8")
    assert runpy.run_path(str(ROOT / "examples/better_manual.py"))["current_page"]() == page

    def mean_gain(paper):
        rows = [row for row in rows_of(paper) if row["freedom"] == "any-formulas"]
        return geometric_mean(float(row["gain"] or 1) for row in rows)

    (line,) = (line for line in page.splitlines() if line.startswith("| Each paper once"))
    gain = geometric_mean(map(mean_gain, PAPERS))
    assert line.split("|")[5].strip() == f"{gain:.2f}"
    assert gain >= 2


@pytest.mark.slow
def test_one_presets_rows_are_renewed_and_the_others_stay(tmp_path):
    for path in (ROOT / "results").glob("better*"):
        shutil.copy(path, tmp_path)
    preset, script = "pontow2004/ecc-type2-d32", ROOT / "examples/better_designs.py"
    options = ["--budget", "4", "--jobs", "1", "--out", tmp_path]
    subprocess.run([sys.executable, script, preset, *options], check=True)

    rows = read(tmp_path / "better.csv")
    changed = [new for new, old in zip(rows, ROWS, strict=True) if new != old]
    assert {row["preset"] for row in changed} == {preset}
    assert all(float(row["gain"]) > 1 for row in changed if row["freedom"] == "any-formulas")
    plots = sorted(path.name for path in tmp_path.glob("*.png"))
    assert plots == sorted(f"better-{paper}.png" for paper in PAPERS)
