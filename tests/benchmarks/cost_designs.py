"""Two sets of random designs: one to fit the cost model on, and one held out to judge it.

The sets share no field, so no unit or multiplexer of one occurs in the other.
"""

import random
from itertools import cycle
from pathlib import Path

from hwsw_explore.design.design import Design
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.evaluation.build import build
from tests.benchmarks.harness import few
from tests.support.curves import next_field, random_curve

LIBERTY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")

FIT_CURVES = [
    *[(family, m) for m in (19, 29, 41) for family in ("ec", "g2-f1f0", "ec", "g2-f3f0")],
    *[(family, m) for m in (25, 37) for family in ("ec", "g2-hx", "ec", "g2-f3f0", "ec")],
    *[("ec", m) for m in (19, 29, 41, 53, 67, 67)],
    "g2-f1f0-81",
    "sect113r1",
]
HELD_OUT_CURVES = [
    *[(family, m) for m in (17, 23, 31, 43) for family in ("ec", "g2-f1f0", "ec", "g2-f3f0", "ec")],
    *[(family, m) for m in (27, 35, 47) for family in ("ec", "g2-hx", "ec", "g2-f3f0")],
    ("g2-general", 23),
    ("g3-h1", 17),
    ("ec", 59),
    ("ec", 71),
    "g2-f3f0-83",
    "g2-f1f0-83",
    "B-163",
    "K-163",
]

# These get the partitions below `full` in turn, and either bus.
FIT_HOSTED_CURVES = [("ec", m) for m in (19, 29, 41, 53, 25)]
HELD_OUT_HOSTED_CURVES = [
    *[("ec", m) for m in (23, 31, 43)],
    "g2-f3f0-83",
    ("g2-f1f0", 35),
    ("g2-f3f0", 27),
]
# Kinds of hardware that the fit set lacks altogether.
HELD_OUT_EXTRAS = [
    (("ec", 23), {"multiplier_kind": "karatsuba", "digit": 23, "stages": 2, "control": "rom"}),
    (("ec", 31), {"multiplier_kind": "karatsuba", "digit": 16, "control": "hardwired"}),
    (("ec", 27), {"multiplier_kind": "lsd", "chain": True, "control": "rom"}),
    (("ec", 71), {"multiplier_kind": "lsd", "digit": 36, "multipliers": 1, "control": "rom"}),
]
PARTITIONS = ["multiplier", "field", "group"]

# Repeats make a value more likely.
CHOICES = {
    "constants": ["fixed", "fixed", "loadable"],
    "method": ["binary", "binary-rl", "naf", None, None],
    "multipliers": [1, 1, 2, 3],
    "digit": [1, 2, 3, 4, 6, 8, 12, 16],
    "multiplier_kind": ["lsd", "lsd", "msd", "umi1", "umi2"],
    "latch_cycles": [0, 0, 1, 2],
    "latch_overlap": [False, True],
    "mac": [False, True],
    "adders": [1, 1, 2],
    "squarers": [0, 1, 1, 2],
    "inverters": [0, 0, 1],
    "dividers": [0, 0, 0, 1],
    "inverter_kind": ["left-shift", "right-shift", "two-step"],
    "inverter_digit": [1, 2, 3, 4],
    "storage": ["registers", "ram"],
    "read_ports": [1, 2],
    "write_ports": [1, 1, 1, 1, 2],
    "access_cycles": [1, 2, 3],
    "control": ["hardwired", "hardwired", "rom", "rom", "ram"],
    "issue": ["overlapped", "overlapped", "blocking"],
    "issue_cycles": [0, 0, 1, 3],
    "bus_width": [8, 16, 32],
}


def fit_set():
    return _designs("fit", FIT_CURVES, FIT_HOSTED_CURVES)


def clock_fit_set():
    """Small designs in the fit set's fields. One clock is noisy, so their fit takes many."""
    degrees, families = (19, 25, 29, 37), ("ec", "g2-f1f0", "ec", "g2-f3f0", "ec")
    curves = [(family, m) for m in degrees for family in families]
    return _designs("more", curves * 4, [("ec", m) for m in degrees] * 3)


def held_out_set():
    return _designs("held", HELD_OUT_CURVES, HELD_OUT_HOSTED_CURVES, HELD_OUT_EXTRAS)


def _designs(prefix, curves, hosted_curves, extras=()):
    plans = [(curve, {}) for curve in curves]
    for curve, partition, bus in zip(hosted_curves, cycle(PARTITIONS), cycle(["apb", "ports"])):
        plans.append((curve, {"partition": partition, "host": "arm7tdmi", "bus": bus}))
    return [
        _draw(f"{prefix}-{number}", *plan) for number, plan in enumerate(few([*plans, *extras], 1))
    ]


def _draw(name, curve, fixed):
    """A name and the first feasible design that it seeds."""
    for attempt in range(50):
        rng = random.Random(f"{name}/{attempt}")
        knobs = {knob: rng.choice(values) for knob, values in CHOICES.items()}
        drawn = (
            curve if isinstance(curve, str) else random_curve(curve[0], next_field(curve[1]), rng)
        )
        try:
            return name, build(Design(curve=drawn, **knobs | fixed))
        except InfeasibleError:
            continue
    raise AssertionError(f"no feasible design on {curve}")
