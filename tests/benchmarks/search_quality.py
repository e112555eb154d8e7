"""How much of the true Pareto front `search` finds with a tenth of a space as its budget."""

import argparse
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

import hwsw_explore as hx
from tests.benchmarks.harness import at_least, few, finish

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
}
HELD_OUT = {
    "genus 2 ASIC, RAM and inverters": (
        "curve=g2-f3f0-83 target=asic method=naf storage=ram digit=2,4,7,12,21,28 multipliers=1,2"
        " multiplier_kind=lsd,umi1,umi2 inverters=0,1 mac=false,true read_ports=1,2"
        " squarers=0,1 max_registers=8,32"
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
SPACE = {
    "curve": "B-163",
    "multipliers": "1..4",
    "digit": [2, 4, 6, 8, 12, 16, 21, 24, 28, 33, 41, 55, 82],
    "multiplier_kind": ["lsd", "msd", "umi1"],
    "adders": [1, 2],
    "squarers": [0, 1],
    "storage": ["registers", "ram"],
    "control": ["hardwired", "rom", "ram"],
    "bus_width": [8, 16, 32],
}
SPACE = dict(few(SPACE.items(), 3))
SEEDS = few(range(5))


def designs(table):
    return set(table[list(SPACE)].itertuples(index=False))


def median_share(label, front, found):
    shares = [len(front & designs(table)) / len(front) for table in found]
    each = ", ".join(f"{share:.0%}" for share in shares)
    print(f"{label}: median {statistics.median(shares):.0%} ({each})", flush=True)
    return statistics.median(shares)


def compare(store):
    # The store only saves time: a search sees no row that it has not paid for from its budget.
    shared = {"verify": "none", "store": store, **SPACE}
    everything = hx.sweep(**shared)
    front, budget = designs(everything[everything["pareto"]]), len(everything) // 10
    print(f"{len(everything):,} points, {len(front)} on the front, a budget of {budget:,}")

    def searches(budget):
        return (hx.search(minimize="area,time_us", budget=budget, seed=s, **shared) for s in SEEDS)

    share = median_share("search", front, searches(budget))
    samples = (everything.sample(budget, random_state=seed) for seed in SEEDS)
    median_share("random sampling", front, samples)
    median_share("search with half the budget", front, searches(budget // 2))
    return [at_least("points", len(everything), 10_000), at_least("found, %", 100 * share, 80)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, help="keep the exhaustive sweep for another run")
    with TemporaryDirectory() as folder:
        finish(compare(parser.parse_args().store or Path(folder, "store")))


if __name__ == "__main__":
    main()
