"""How much of the true Pareto front `search` finds with a tenth of a space as its budget."""

import argparse
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import hwsw_explore as hx
from tests.benchmarks.harness import at_least, few, finish

# A change to the search that is made for a held-out space moves that space to TUNING.
TUNING = {
    "genus 2, one long knob": (
        "curve=g2-f1f0-89 multipliers=1..4 digit=1..72 squarers=0..1 method=binary,naf"
        " storage=registers,ram"
    ),
    "hosts and partitions": (
        "curve=sect113r1 target=virtex2 host=avr,8051,arm7tdmi"
        " partition=multiplier,field,group,full digit=1,2,4,8,16,29 multipliers=1,2"
        " mac=false,true storage=registers,ram bus_width=8,16,32"
    ),
    "ASIC, many short knobs": (
        "curve=sect113r1 target=asic digit=4,15,38 multipliers=1,2 multiplier_kind=lsd,msd,in-place"
        " squarers=0,1 pipeline=0..3 forwarding=false,true storage=registers,ram"
        " control=hardwired,rom"
    ),
    "genus 2 ASIC, RAM and inverters": (
        "curve=g2-f3f0-83 target=asic method=naf storage=ram digit=2,4,7,12,21,28 multipliers=1,2"
        " multiplier_kind=lsd,umi1,umi2 inverters=0,1 mac=false,true read_ports=1,2"
        " squarers=0,1 max_registers=8,32"
    ),
}
HELD_OUT = {
    "genus 2 ASIC, ports and clocks": (
        "curve=g2-f1f0-83 target=asic method=binary storage=ram digit=3,6,14,28,42"
        " multipliers=1,2 multiplier_kind=msd,umi1 dividers=0,1 read_ports=1,3 write_ports=1,2"
        " issue=overlapped,blocking clock_mhz=100,200,300"
    ),
    "ECP5, pipelines and a long knob": (
        "curve=K-163 target=ecp5 digit=1..82 multipliers=1..3 pipeline=0..3"
    ),
    "two targets, methods and a host": (
        "curve=sect131r1 target=virtex4,artix7 host=picorv32 host_mhz=50 partition=group,full"
        " method=binary,naf,ladder digit=3..66:7 multipliers=1..3 dividers=0,1"
        " issue=overlapped,blocking"
    ),
}
SEEDS = few(range(10))
#: Designs that agree in these are one point of a front.
FIGURES = ["curve", "target", "area", "time_us"]


def distinct(table, columns):
    return set(table[columns].astype(str).fillna("").itertuples(index=False))


def shares(front, tables, columns):
    """For each table, the percentage of the front that it has."""
    wanted = distinct(front, columns)
    return [100 * len(wanted & distinct(table, columns)) / len(wanted) for table in tables]


def measure(name, text, store):
    """Print a space's row, and return the share of the front's points that each seed finds."""
    space = dict(pair.split("=") for pair in few(text.split(), 3))
    # The store only saves time: a search sees no row that it has not paid for from its budget.
    shared = {"verify": "none", "store": store, **space}
    everything = hx.sweep(**shared)
    front, budget = everything[everything["pareto"]], len(everything) // 10
    found = [hx.search(minimize="area,time_us", budget=budget, seed=s, **shared) for s in SEEDS]
    samples = [everything.sample(budget, random_state=seed) for seed in SEEDS]
    points, designs = shares(front, found, FIGURES), shares(front, found, list(space))
    cells = [
        *(name, f"{len(everything):,}", f"{len(distinct(front, FIGURES))} ({len(front)})"),
        *(f"{of(points):.0f}% ({of(designs):.0f}%)" for of in (mean, min)),
        f"{mean(shares(front, samples, FIGURES)):.0f}%",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    return points


def compare(store):
    print("In brackets, designs with equal figures count separately.")
    print("| Space | Designs | Front | Mean | Worst | Random sampling |")
    spaces = few((TUNING | HELD_OUT).items(), 1)
    found = {name: measure(name, text, store) for name, text in spaces}
    return [
        at_least(f"{name}, {what} %", of(points), target)
        for name, points in found.items()
        for what, of, target in (("mean", mean, 90), ("worst", min, 80))
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, help="keep the exhaustive sweeps for another run")
    with TemporaryDirectory() as folder:
        finish(compare(parser.parse_args().store or Path(folder, "store")))


if __name__ == "__main__":
    main()
