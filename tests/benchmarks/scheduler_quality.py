"""How near the list scheduler comes to the exact one, and whether more hardware ever hurts it.

The pairs of formula set and machine are drawn from a seed. A pair's cycles are those of a whole
multiplication by the default scalar: the core's for the first question, and for the second those of
the whole system, over every partition and host.
"""

import argparse
import random
from itertools import cycle, islice
from statistics import mean

import hwsw_explore as hx
from hwsw_explore.design.scalars import default_scalar
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.figures import optimality
from tests.benchmarks.harness import at_least, at_most, few, finish
from tests.support.machines import HARDWARE_PARTITIONS, draw_system, slowdowns

ARITHMETIC = [
    ("B-163", "montgomery-ladder", "ladder"),
    ("K-163", "montgomery-ladder", "ladder"),
    ("sect163r1", "lopez-dahab", "binary"),
    ("B-163", "ec-affine", "binary-rl"),
    ("g2-f3f0-83", "g2-fan", "naf"),
    ("g2-f3f0-83", "g2-hx-affine", "binary-rl"),
    ("g2-f1f0-81", "g2-f1f0-affine-15", "binary"),
    ("g2-f1f0-81", "g2-f1f0-projective", "binary"),
    ("g2-f1f0-81", "g2-f1f0-projective-fast", "naf"),
    ("g3-h1-59", "g3-h1-affine", "naf"),
]


def draw_pair(number, rng):
    curve, formulas, method = ARITHMETIC[number % len(ARITHMETIC)]
    knobs = {
        "curve": curve,
        "formulas": formulas,
        "method": method,
        "multipliers": rng.choice([1, 2, 2, 3, 4]),
        "digit": rng.choice([8, 16, 28, 42, 59]),
        "latch_cycles": rng.choice([0, 0, 2]),
        "mac": rng.random() < 0.3,
        "adders": rng.choice([1, 1, 2]),
        "squarers": rng.choice([0, 1, 1]),
        "inverters": 1,
        "inverter_digit": rng.choice([2, 8]),
        "issue_cycles": rng.choice([0, 0, 1]),
    }
    if rng.random() < 0.5:
        ports = {"read_ports": rng.choice([1, 2]), "write_ports": 1}
        knobs |= {"storage": "ram", "access_cycles": rng.choice([1, 1, 2]), **ports}
    return knobs


def cycles(knobs):
    built = build(hx.Design(**knobs))
    design = built.resolved.design
    digits = built.method.recode(default_scalar(design.scalar_bits, design.scalar_weight))
    return built.system.schedule.cycles(digits), optimality(built, digits)


def against_exact(pairs, rng):
    excess, proven = [], 0
    for number in few(range(pairs)):
        knobs = draw_pair(number, rng)
        (listed, _), (exact, proof) = cycles(knobs), cycles(knobs | {"scheduler": "exact"})
        excess.append(listed / exact - 1)
        proven += proof == "optimal"
        print(f"{knobs['formulas']:24} list {listed:7} exact {exact:7} {excess[-1]:6.1%}  {proof}")
    if not excess:
        return []
    print(f"{len(excess)} pairs, {proven} proven optimal")
    return [
        at_most("mean excess, %", 100 * mean(excess), 3),
        at_most("worst excess, %", 100 * max(excess), 20),
        at_least("pairs within 10%, %", 100 * mean(each <= 0.1 for each in excess), 95),
    ]


def more_hardware(systems, rng):
    found = {partition: [] for partition in HARDWARE_PARTITIONS}
    for partition in few(islice(cycle(HARDWARE_PARTITIONS), systems)):
        curve, formulas, method = rng.choice(ARITHMETIC)
        knobs = {"curve": curve, "formulas": formulas, "method": method}
        knobs |= {"digit": rng.choice([2, 8, 16, 28, 59]), **draw_system(rng, partition)}
        found[partition] += slowdowns(knobs).values()
    verdicts = []
    for partition, steps in found.items():
        if steps:
            print(
                f"{partition}: {sum(each > 0 for each in steps)} of {len(steps)} steps are slower"
            )
            verdicts.append(at_most("worst step, %", 100 * max(steps), 1))
    return verdicts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=100, help="for list against exact")
    parser.add_argument("--systems", type=int, default=60, help="for more hardware")
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    finish(
        against_exact(arguments.pairs, random.Random(arguments.seed))
        + more_hardware(arguments.systems, random.Random(arguments.seed))
    )


if __name__ == "__main__":
    main()
