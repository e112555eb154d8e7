"""Seeded machines for every partition, and the steps that add hardware to one."""

import hwsw_explore as hx
from hwsw_explore.design.scalars import default_scalar
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.figures import scalar_timeline

COUNTS = ("multipliers", "adders", "squarers", "inverters", "dividers", "read_ports", "write_ports")
HARDWARE_PARTITIONS = ("full", "group", "field", "multiplier")


def draw_system(rng, partition):
    """Knobs of hardware and host. The digit and the arithmetic are left to the caller."""
    return {
        "partition": partition,
        "host": rng.choice(["arm7tdmi", "avr", "8051", *["none"] * 3 * (partition == "full")]),
        "multipliers": rng.choice([1, 2, 3, 4]),
        "multiplier_kind": rng.choice(["lsd", "lsd", "msd", "umi1"]),
        "latch_cycles": rng.choice([0, 0, 2]),
        "mac": rng.random() < 0.4,
        "adders": rng.choice([1, 1, 2]),
        "squarers": rng.choice([0, 1, 1, 2]),
        "inverters": rng.choice([0, 0, 1]),
        "dividers": rng.choice([0, 0, 0, 1]),
        "storage": rng.choice(["registers", "ram"]),
        "read_ports": rng.choice([1, 2, 3]),
        "write_ports": rng.choice([1, 1, 2]),
        "access_cycles": rng.choice([1, 1, 2]),
        "issue": rng.choice(["overlapped"] * 3 + ["blocking"]),
        "issue_cycles": rng.choice([0, 0, 1]),
    }


def default_cycles(built):
    """The `cycles` of the design's result."""
    design = built.resolved.design
    return scalar_timeline(built, default_scalar(design.scalar_bits, design.scalar_weight)).total


def slowdowns(knobs):
    """For each knob that can add a unit, a port or `mac`: the share of cycles that this adds."""
    built = build(hx.Design(**knobs))
    has, cycles = built.resolved.design.knobs(), default_cycles(built)
    more = {name: has[name] + 1 for name in COUNTS if name in has}
    more |= {} if has["mac"] else {"mac": True}
    return {
        name: default_cycles(build(hx.Design(**knobs | {name: value}))) / cycles - 1
        for name, value in more.items()
    }
