"""How much of the true Pareto front `search` finds with a tenth of a space as its budget."""

import argparse
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

import hwsw_explore as hx
from tests.benchmarks.harness import at_least, few, finish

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
