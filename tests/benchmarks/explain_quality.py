"""The CPU time of `hwsw explain`, and how near it comes to the best change of one or two knobs.

The best change is found by brute force: every choice of every tunable knob, the narrowest digit for
each number of cycles, and the counts in `COUNTS`, alone and in all pairs.
"""

import argparse
import statistics
from itertools import combinations

import hwsw_explore as hx
from hwsw_explore.design.design import KNOBS
from hwsw_explore.explanations.neighbours import Neighbours, meets_clock
from hwsw_explore.results.expression import parse_expression
from tests.benchmarks.harness import TRIAL, at_least, at_most, few, finish
from tests.benchmarks.sweep_speed import measure

TIMED = ["curve=B-163", "curve=B-163 multipliers=3 digit=42"]
OBJECTIVES = ["area*time_us", "time_us", "area", "cycles", "area^2*time_us"]
#: The search was tuned on all but the last.
DESIGNS = [
    "curve=sect113r1",
    "curve=sect113r1 multipliers=3 digit=29",
    "curve=sect113r1 target=asic storage=ram read_ports=1 digit=4 issue=blocking clock_mhz=10",
    "curve=sect113r1 host=arm7tdmi partition=group multipliers=3 digit=38 pipeline=2 method=naf",
    "curve=sect131r1 target=ecp5 output=x multiplier_kind=msd digit=6 pipeline=1 squarers=0",
]
COUNTS = {
    "multipliers": (1, 2, 3, 4, 6),
    "latch_cycles": (0, 1, 2, 3),
    "stages": (1, 2, 3, 4),
    "adders": (1, 2, 3),
    "squarers": (0, 1, 2),
    "inverters": (0, 1, 2),
    "dividers": (0, 1),
    "inverter_digit": (1, 2, 4, 8),
    "read_ports": (1, 2, 3, 4),
    "write_ports": (1, 2, 3),
    "access_cycles": (1, 2),
    "issue_cycles": (0, 1, 2),
}


def speed():
    seconds = []
    for design in few(TIMED, 1):
        for objective in few(OBJECTIVES, 1):
            seconds.append(measure("explain", *design.split(), "--minimize", objective).cpu_s)
            print(f"{design}, {objective}: {seconds[-1]:.1f} CPU s", flush=True)
    return [at_most("CPU s at worst", max(seconds), 10)]


def brute_force(design):
    """The rows of all the designs that one or two knobs lead to."""
    result = hx.evaluate(design)
    neighbours = Neighbours(design, result)
    values = {knob: COUNTS.get(knob) or neighbours.values(knob) for knob in KNOBS}
    values["max_registers"] = values["max_registers"][-2:]
    moves = [(k, value) for k in KNOBS for value in values[k] if value != getattr(result, k)]
    pairs = [(a, b) for a, b in combinations(moves, 2) if a[0] != b[0]]
    admitted = filter(None, map(neighbours.admit, [*zip(moves), *few(pairs)]))
    distinct = {each.design: each for each in admitted}
    results = map(neighbours.evaluate, few(distinct.values()))
    return [each.row() for each in [result, *results] if each and meets_clock(each)]


def quality():
    shares = []
    for arguments in few(DESIGNS, 1):
        design = hx.Design(**dict(pair.split("=") for pair in arguments.split()))
        rows = brute_force(design)
        print(f"{arguments}: {len(rows):,} designs", flush=True)
        for objective in few(OBJECTIVES, 1):
            best = min(map(parse_expression(objective).value, rows))
            found = hx.explain(design, minimize=objective)
            shares.append(best / min(each.objective for each in [found, *found.changes]))
            print(f"  {objective}: {shares[-1]:.1%} of the best gain", flush=True)
    shares = [min(share, 1) for share in shares]  # it may leave the grid of counts, and win
    print(f"The least share is {min(shares):.1%}")
    return [at_least("the mean share of the best gain", statistics.mean(shares), 0.95)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brute-force", action="store_true", help="about eight CPU minutes more")
    finish(speed() + (quality() if parser.parse_args().brute_force or TRIAL else []))
