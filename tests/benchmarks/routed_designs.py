"""The designs that are routed on an ECP5: a set to fit the estimate on, and one to judge it.

Each draw is made once, and `TABLE` then holds its knobs, so that a later change to the estimate or
to what is feasible cannot change them. A draw whose errors have guided the model joins the fit set.
"""

import random
from pathlib import Path

import pandas as pd

from hwsw_explore.cost.estimate import estimate
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.design.design import Design
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.evaluation.build import build
from tests.support.curves import next_field, random_curve

TABLE = Path(__file__).parents[2] / "results" / "routed_clocks.csv"
FIT, HELD_OUT = "fit", "held-out"
# A larger core takes the router several minutes. Only the full-width multipliers may exceed it.
MOST_LUTS = 9000

# The draws, whose names are their seeds, and the set of each.
SETS = {"fit": FIT, "held-out": FIT, "final": HELD_OUT}
_JUDGED_CURVES = ["sect131r1", "B-163", "K-163"], ["g2-f1f0-83", "g2-f3f0-83", "g2-f3f0-89"]
# For each draw: its digit-serial designs, and their curves of genus 1 and of genus 2.
SERIAL = {
    "fit": (32, ["sect113r1", "sect113r2", "ec-167"], ["g2-f1f0-81", "g2-f3f0-81"]),
    "held-out": (20, *_JUDGED_CURVES),
    "final": (20, *_JUDGED_CURVES),
}
# For each draw: the degree and the depth of each design with a full-width multiplier.
KARATSUBAS = {
    "fit": [(41, 0), (67, 1), (53, 2), (67, 3), (113, 0), (113, 2)],
    "held-out": [(47, 1), (59, 3)],
    "final": [(43, 2), (61, 3)],
}

# Repeats make a value more likely.
CHOICES = {
    "multipliers": [1, 1, 1, 2],
    "digit": [1, 2, 4, 4, 8, 8, 16, 24],
    "multiplier_kind": ["lsd", "lsd", "lsd", "msd", "msd", "umi1"],
    "latch_cycles": [None, None, None, 1, 2],
    "mac": [False, False, True],
    "squarers": [0, 1, 1],
    "inverters": [0, 0, 0, 0, 1],
    "control": ["hardwired", "rom", "rom"],
    "issue": ["overlapped", "overlapped", "blocking"],
    "partition": ["full"] * 6 + ["group", "field"],
}
RAM_CHOICES = {"read_ports": [1, 2, 2], "access_cycles": [1, 1, 2]}


def draw():
    """Both sets, as rows of `set`, `design` and `knobs`."""
    rows = []
    for name, (count, *curves) in SERIAL.items():
        plans = [_serial_plan(number, curves) for number in range(count)]
        plans += [_karatsuba_plan(m, depth) for m, depth in KARATSUBAS[name]]
        for number, plan in enumerate(plans):
            design = f"{name}-{number}"
            rows.append(
                {"set": SETS[name], "design": design, "knobs": _first_feasible(design, plan)}
            )
    return pd.DataFrame(rows)


def _serial_plan(number, curves):
    """The choices of one design. Depth, storage, genus and forwarding take turns."""
    turn, depth = divmod(number, 4)
    plan = {"curve": curves[(turn // 2 + depth) % 2], "pipeline": [depth]}
    if depth >= 2:
        plan["forwarding"] = [(turn + turn // 2 + turn // 4 + depth) % 2 == 1]
    if turn % 2:
        plan |= {"storage": ["ram"]} | RAM_CHOICES
    return plan | CHOICES


def _karatsuba_plan(m, depth):
    return {
        "curve": [f"random-{m}"],
        "pipeline": [depth],
        "forwarding": [depth >= 2 or None],
        "multiplier_kind": ["karatsuba"],
        "digit": [m],
        "stages": [1, 2, 3],
        "mac": [False, True],
    }


def _first_feasible(seed, plan):
    for attempt in range(50):
        rng = random.Random(f"{seed}/{attempt}")
        knobs = {knob: rng.choice(values) for knob, values in plan.items()}
        if knobs.get("partition", "full") != "full":
            knobs["host"] = "arm7tdmi"
        text = " ".join(f"{knob}={value}" for knob, value in knobs.items() if value is not None)
        text = text.replace("True", "true").replace("False", "false")
        try:
            luts = estimate(coprocessor_of(text), load_target("ecp5")).luts
        except InfeasibleError:
            continue
        if luts <= MOST_LUTS or knobs["multiplier_kind"] == "karatsuba":
            return text
    raise AssertionError(f"no feasible design for {seed}")


def coprocessor_of(text):
    """The core with these knobs. The curve `random-M` is a seeded elliptic one over GF(2^M)."""
    knobs = dict(pair.split("=") for pair in text.split())
    if knobs["curve"].startswith("random-"):
        m = int(knobs["curve"].removeprefix("random-"))
        knobs["curve"] = random_curve("ec", next_field(m), random.Random(m))
    return build(Design(**knobs)).coprocessor
