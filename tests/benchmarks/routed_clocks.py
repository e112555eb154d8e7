"""The ECP5 estimate against place and route, in results/routed_clocks.csv.

    python -m tests.benchmarks.routed_clocks [--draw | --fit | --route [DESIGN ...]]

It rewrites the estimates of the routed designs, prints their errors, and ends with status 1 if the
held-out clocks miss a limit. --route first routes the named designs with seed 1, or all of them in
about two CPU hours. --draw only starts a new table. --fit only prints the constants of ecp5.toml,
from the routed designs of the fit set.
"""

import argparse
import sys
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from hwsw_explore.cost.estimate import estimate, itemize
from hwsw_explore.cost.synthesis import route
from hwsw_explore.cost.target import Delays
from hwsw_explore.cost.target_file import load_target
from tests.benchmarks.cost_fit import fit_factors, least_squares
from tests.benchmarks.harness import at_least, at_most, few, finish
from tests.benchmarks.routed_designs import FIT, HELD_OUT, TABLE, coprocessor_of, draw

ECP5 = load_target("ecp5")
# The limits on the held-out clocks. Errors are in per cent.
MOST_MEDIAN, MOST_WORST, LEAST_RANK_CORRELATION = 10, 20, 0.9


class Accuracy(NamedTuple):
    median: float
    worst: float
    rank_correlation: float


def accuracy(table, figure):
    """The errors of an estimated figure, in per cent of the routed one."""
    ours, routed = table[f"estimated_{figure}"], table[f"routed_{figure}"]
    errors = 100 * (ours / routed - 1)
    return Accuracy(errors.abs().median(), max(errors, key=abs), ours.rank().corr(routed.rank()))


def routed_columns(found):
    return {
        "routed_mhz": round(found.fmax_mhz, 1),
        "routed_luts": found.luts,
        "routed_wire_ns": round(found.wire_ns, 2),
        "routed_path": " > ".join(found.components),
    }


def with_routes(table, designs):
    rows = table.to_dict("records")
    for row in rows:
        if row["design"] in designs:
            print(row["design"], file=sys.stderr)
            row |= routed_columns(route(coprocessor_of(row["knobs"]), ECP5, seed=1))
    return pd.DataFrame(rows)


def routed_rows(table, name):
    """Those of one set's designs that have been routed."""
    rows = table[(table.set == name) & table.routed_mhz.notna()]
    return rows.loc[few(rows.index)]


def with_estimates(table):
    costs = [estimate(coprocessor_of(knobs), ECP5) for knobs in table.knobs]
    return table.assign(
        estimated_mhz=[cost.fmax_mhz for cost in costs],
        estimated_luts=[cost.luts for cost in costs],
        estimated_path=[cost.critical_path for cost in costs],
    )


def period_errors(designs, routed_mhz, target):
    return np.log([itemize(each, target)[1].ns for each in designs] * routed_mhz / 1000)


def fit_carry(designs, routed_mhz):
    """The carry chain's delay, with the other constants held."""

    def errors(carry_ns):
        trial = replace(ECP5, technology=replace(ECP5.technology, carry_ns=carry_ns))
        return period_errors(designs, routed_mhz, trial)

    return least_squares(errors, {"carry_ns": 0.3}, digits=2)


def fit_delays(designs, routed_mhz):
    """The five constants with the least squared error in the logarithm of the period."""

    def errors(register, level, fanout_doubling, wire_growth, read_ns):
        block_ram = replace(ECP5.technology.block_ram, read_ns=read_ns)
        trial = replace(
            ECP5,
            delays=Delays(register, level, fanout_doubling),
            technology=replace(
                ECP5.technology, wire_growth=wire_growth, block_ram=block_ram, carry_ns=0.0
            ),
        )
        return period_errors(designs, routed_mhz, trial)

    delays = {"register": 1.2, "level": 0.5, "fanout_doubling": 0.1}
    return least_squares(errors, delays | {"wire_growth": 0.008, "read_ns": 5.0}, digits=4)


def print_fit(table):
    """The first draw gives most constants. It has few inverters, so both give the carry's."""
    first = table[table.design.str.startswith("fit-")]
    designs = [coprocessor_of(knobs) for knobs in first.knobs]
    print("ecp5 [factors]", fit_factors(designs, ECP5, first.routed_luts.to_numpy()))
    print("ecp5 delays", fit_delays(designs, first.routed_mhz.to_numpy()))
    designs = [coprocessor_of(knobs) for knobs in table.knobs]
    print("ecp5 carry", fit_carry(designs, table.routed_mhz.to_numpy()))


def summarise(table):
    """Print the errors of both sets. Returns the verdicts on the held-out clocks."""
    print("| Set | Designs | Figure | Median error | Worst error | Rank correlation |")
    print("|---|--:|---|--:|--:|--:|")
    for name, rows in table.groupby("set"):
        for figure in ("mhz", "luts"):
            median, worst, rank = accuracy(rows, figure)
            print(
                f"| {name} | {len(rows)} | {figure} | {median:.1f}% | {worst:+.1f}% | {rank:.3f} |"
            )
    judged = accuracy(table[table.set == HELD_OUT], "mhz")
    return [
        at_least("held-out designs", sum(table.set == HELD_OUT), 20),
        at_most("median error of the held-out clocks, per cent", judged.median, MOST_MEDIAN),
        at_most("worst error", abs(judged.worst), MOST_WORST),
        at_least("rank correlation", judged.rank_correlation, LEAST_RANK_CORRELATION),
    ]


def main():
    parser = argparse.ArgumentParser()
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--draw", action="store_true")
    choice.add_argument("--fit", action="store_true")
    choice.add_argument("--route", nargs="*", metavar="DESIGN")
    options, table = parser.parse_args(), pd.read_csv(TABLE)
    if options.draw:
        draw().reindex(columns=table.columns).to_csv(TABLE, index=False)
        return
    if options.fit:
        print_fit(routed_rows(table, FIT))
        return
    if options.route is not None:
        if unknown := set(options.route) - set(table.design):
            parser.error(f"the table has no design {min(unknown)}")
        table = with_routes(table, options.route or list(table.design))
    routed = with_estimates(pd.concat([routed_rows(table, name) for name in (FIT, HELD_OUT)]))
    routed.combine_first(table)[routed.columns].to_csv(TABLE, index=False, float_format="%g")
    finish(summarise(routed))


if __name__ == "__main__":
    main()
