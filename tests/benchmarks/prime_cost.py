"""The estimate for prime fields against Yosys, on seeded random designs.

    python -m tests.benchmarks.prime_cost [--set NAME ...]

On artix7 the reference is a user's own `synth_xilinx -flatten -noiopad` of the exported Verilog. On
ecp5 and asic it is `--synthesize`. The model was developed on the fields of the fit set and on
P-256. Only the last two held-out designs share a prime with those. It renews the rows of the sets
that it measures in results/prime_cost.csv.
"""

import argparse
import random
from itertools import cycle
from pathlib import Path

import pandas as pd

from hwsw_explore.algebra.curve_file import curve_from_table
from hwsw_explore.cost.estimate import estimate
from hwsw_explore.cost.synthesis import synthesize
from hwsw_explore.cost.target_verilog import verilog_for
from hwsw_explore.design.design import Design
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.evaluation.build import build
from tests.benchmarks.cost_designs import LIBERTY
from tests.benchmarks.default_flow import LUTS, users_cells
from tests.benchmarks.harness import at_most, few, finish
from tests.support.curves import next_prime_field

RESULTS = Path(__file__).parents[2] / "results" / "prime_cost.csv"
MEDIAN_ERROR, WORST_ERROR = 10, 20
COUNTED = LUTS | {"SRL16E": 1, "SRLC32E": 1}

# A field is a built-in curve's name, a prime of special form, or the bits of a prime without one.
FIT_FIELDS = [2**61 - 1, 64, 2**80 - 65, 72, 2**96 - 2**32 + 1, 96, "secp112r1", 61, "Curve25519"]
HELD_OUT_FIELDS = [
    *[2**64 - 2**32 + 1, 62, 2**89 - 1, 67, 2**70 - 35, 83, 2**107 - 1, 101] * 2,
    *(2**127 - 1, 128, "secp128r1", "brainpoolP160r1", "secp160r1", "P-192", "P-256", "Curve25519"),
]
#: The targets and fields of each set.
SETS = {
    "fit": [("artix7", field) for field in FIT_FIELDS],
    "held-out": [("artix7", field) for field in HELD_OUT_FIELDS],
    "ecp5": [("ecp5", field) for field in HELD_OUT_FIELDS[:4]],
    "asic": [("asic", field) for field in HELD_OUT_FIELDS[:4]],
}
#: The designs take these in turn: the most bits of a digit, and whether a row is split into limbs.
WIDTHS = [(34, False), (34, True), (None, False), (17, False), (8, False)]
# Repeats make a value more likely.
CHOICES = {
    "stages": [1, 2, 3, 4, 6, 9],
    "adder_stages": [1, 2, 3, 4],
    "lazy": [False, True],
    "mac": [False, False, True],
    "storage": ["registers", "ram", "ram"],
    "pipeline": [0, 0, 1, 2, 3],
    "control": ["hardwired", "rom", "rom"],
}
# Yosys takes too long beyond this.
MOST_LUTS, MOST_GATES = 16_000, 60_000
KNOBS = ("multiplier_kind", "digit", "limb", *CHOICES)


def plans():
    return {
        f"{group}-{number}": (target, field, width)
        for group, members in SETS.items()
        for number, ((target, field), width) in enumerate(zip(members, cycle(WIDTHS)))
    }


def curve_over(field, rng):
    if isinstance(field, str):
        return field
    prime = field if field > 1000 else next_prime_field(field).prime
    shapes = {"weierstrass": (rng.randrange(prime), rng.randrange(prime)), "montgomery": (486, 1)}
    form = rng.choice(["weierstrass", "weierstrass", "montgomery"])
    a, b = shapes[form]
    return curve_from_table({"prime": prime, "form": form, "a": a, "b": b}, f"random-{form}")


def draw(name):
    """The first design that a name seeds and that is feasible and small enough."""
    target, field, (widest, has_limbs) = plans()[name]
    for attempt in range(100):
        rng = random.Random(f"{name}/{attempt}")
        curve = curve_over(field, rng)
        bits = build(Design(curve=curve)).resolved.curve.field.bits
        knobs = {knob: rng.choice(values) for knob, values in CHOICES.items()}
        knobs["multiplier_kind"] = rng.choice(["montgomery", "solinas", "solinas"])
        if widest or attempt >= 10:  # a long prime is too large at full width
            widest = widest or 34
            knobs["digit"] = rng.randint(widest // 2 if widest > 8 else 1, widest)
        knobs.setdefault("digit", bits)
        knobs["limb"] = rng.randint(12, min(64, bits // 2)) if has_limbs else bits
        try:
            built = build(Design(curve=curve, target=target, **knobs))
        except InfeasibleError:
            continue
        cost = estimate(built.coprocessor, built.resolved.target)
        if cost.area <= MOST_GATES if cost.luts is None else cost.luts <= MOST_LUTS:
            return built, cost
    raise AssertionError(f"found no design for {name}")


def reference(built):
    """The size, flip-flops and DSP blocks that Yosys finds."""
    core, target = built.coprocessor, built.resolved.target
    if target.name != "artix7":
        cost = synthesize(core, target, LIBERTY if target.name == "asic" else None)
        return cost.luts or cost.area_ge, cost.ffs, cost.dsps
    cells = users_cells(verilog_for(core, target), " -flatten -noiopad")
    luts = sum(cells.get(cell, 0) * each for cell, each in COUNTED.items())
    return luts, sum(n for cell, n in cells.items() if cell[:2] == "FD"), cells.get("DSP48E1", 0)


def measure(name):
    built, cost = draw(name)
    design, curve = built.resolved.design, built.resolved.curve
    row = {"design": name, "target": design.target, "curve": curve.name, "bits": curve.field.bits}
    row |= {knob: getattr(design, knob) for knob in KNOBS}
    ours = cost.luts or cost.area_ge, cost.ffs, cost.dsps
    for figure, estimated, found in zip(
        ("size", "ffs", "dsps"), ours, reference(built), strict=True
    ):
        row |= {f"{figure}_estimate": estimated, f"{figure}_yosys": found}
    row["size_error"] = round(100 * (row["size_estimate"] / row["size_yosys"] - 1), 1)
    print(*(f"{column}={value}" for column, value in row.items()), flush=True)
    return row


def store(rows):
    old = [pd.read_csv(RESULTS).convert_dtypes()] if RESULTS.exists() else []
    table = pd.concat([*old, rows]).drop_duplicates("design", keep="last").set_index("design")
    table.loc[[name for name in plans() if name in table.index]].to_csv(RESULTS)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--set", nargs="+", choices=SETS, default=SETS)
    verdicts = []
    for group in few(parser.parse_args().set, 1):
        names = [f"{group}-{number}" for number in range(len(SETS[group]))]
        measured = [measure(name) for name in few(names, 1)]
        rows = pd.DataFrame(measured).convert_dtypes()
        store(rows)
        errors = rows["size_error"].abs()
        wrong = [row["dsps_estimate"] != row["dsps_yosys"] for row in measured]
        verdicts += [
            at_most(f"{group}, median error in %", errors.median(), MEDIAN_ERROR),
            at_most(f"{group}, worst error in %", errors.max(), WORST_ERROR),
            at_most(f"{group}, designs with another count of DSP blocks", sum(wrong), 0),
        ]
    finish(verdicts)


if __name__ == "__main__":
    main()
