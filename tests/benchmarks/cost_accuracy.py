"""Estimates against Yosys and OpenSTA, on designs that took no part in any fit.

    python -m tests.benchmarks.cost_accuracy [--estimates-only] [--target NAME]

It writes results/cost_accuracy.csv and docs/images/cost_accuracy.png, prints the summary, and
ends with status 1 if a figure misses its limit. With --estimates-only it runs no tool, and keeps
the file's synthesised figures. That is right as long as the generated hardware is the same.
With --target it rewrites only that target's columns.
"""

import argparse
import sys
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from hwsw_explore.cost.estimate import estimate
from hwsw_explore.cost.synthesis import synthesize
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.tools import OPENSTA, YOSYS
from tests.benchmarks.cost_designs import LIBERTY, held_out_set
from tests.benchmarks.harness import finish

ROOT = Path(__file__).parents[2]
KNOBS = ["curve", "partition", "multiplier_kind", "multipliers", "digit", "storage", "control"]
FIGURES = {
    "virtex2": ["luts", "ffs", "brams"],
    "artix7": ["luts", "ffs", "brams"],
    "asic": ["area_ge", "ffs", "fmax_mhz"],
}
# The limits on the median and the worst error, in per cent.
LIMITS = {"luts": (7, 20), "ffs": (3, 3), "area_ge": (15, 15)}
LEAST_RANK_CORRELATION = 0.9
PANELS = [
    ("virtex2_luts", "4-input LUTs (virtex2)", "Yosys"),
    ("artix7_luts", "6-input LUTs (artix7)", "Yosys"),
    ("asic_area_ge", "Gate equivalents (asic)", "Yosys"),
    ("asic_fmax_mhz", "Clock in MHz (asic)", "OpenSTA"),
]


def measure(name, built, stored, targets):
    knobs = built.resolved.design
    row = {"design": name} | {knob: getattr(knobs, knob) for knob in KNOBS}
    for target_name in targets:
        target = load_target(target_name)
        estimated = estimate(built.coprocessor, target)
        synthesised = None if stored else synthesize(built.coprocessor, target, LIBERTY)
        for figure in FIGURES[target_name]:
            column = f"{target_name}_{figure}"
            row[column] = stored[name][column] if stored else getattr(synthesised, figure)
            row[f"{column}_estimate"] = getattr(estimated, figure)
    print(name, knobs.curve, file=sys.stderr)
    return row


def summarise(table):
    """Print one line for each figure. Returns whether all are within their limits."""
    passed = True
    print("| Target | Figure | Median error | Worst error | Rank correlation | |")
    print("|---|---|--:|--:|--:|---|")
    for target, figures in FIGURES.items():
        for figure in figures:
            tool, ours = (table[f"{target}_{figure}{end}"] for end in ("", "_estimate"))
            if figure == "brams":
                print(f"| {target} | brams | | | | equal in {sum(tool == ours)} of {len(tool)} |")
                continue
            errors = 100 * (ours / tool - 1)
            median, worst = errors.abs().median(), max(errors, key=abs)
            correlation = ours.rank().corr(tool.rank())
            if figure in LIMITS:
                met = median <= LIMITS[figure][0] and abs(worst) <= LIMITS[figure][1]
            else:
                met = correlation >= LEAST_RANK_CORRELATION
            passed &= met
            print(
                f"| {target} | {figure} | {median:.1f}% | {worst:+.1f}% | {correlation:.3f}"
                f" | {'met' if met else 'MISSED'} |"
            )
    return passed


def plot(table, path):
    figure = Figure(figsize=(8, 7.6), layout="constrained")
    in_ram = table.storage == "ram"
    for axes, (column, title, tool) in zip(figure.subplots(2, 2).flat, PANELS, strict=True):
        x, y = table[column], table[f"{column}_estimate"]
        ends = pd.Series([0.8 * min(x.min(), y.min()), 1.25 * max(x.max(), y.max())])
        axes.fill_between(ends, 0.9 * ends, 1.1 * ends, color="0.88", label="within 10%")
        axes.plot(ends, ends, color="0.4", linewidth=0.8)
        axes.scatter(x[~in_ram], y[~in_ram], 16, "#0072B2", label="registers", zorder=3)
        axes.scatter(x[in_ram], y[in_ram], 18, "#D55E00", marker="^", label="RAM", zorder=3)
        axes.set(title=title, xlabel=tool, ylabel="estimate", xscale="log", yscale="log")
        axes.set(xlim=ends, ylim=ends)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(LogLocator(subs=(1, 2, 3, 5) if tool == "OpenSTA" else (1, 3)))
            axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
            axis.set_minor_formatter(NullFormatter())
    figure.axes[0].legend(frameon=False)
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--estimates-only", action="store_true")
    parser.add_argument("--target", choices=FIGURES)
    options, results, images = parser.parse_args(), ROOT / "results", ROOT / "docs" / "images"
    kept = {}
    if options.estimates_only or options.target:
        kept = (
            pd.read_csv(results / "cost_accuracy.csv")
            .set_index("design", drop=False)
            .to_dict("index")
        )
    stored = kept if options.estimates_only else None
    targets = [options.target] if options.target else FIGURES
    table = pd.DataFrame(
        kept.get(name, {}) | measure(name, built, stored, targets) for name, built in held_out_set()
    )
    for folder in (results, images):
        folder.mkdir(exist_ok=True)
    table.to_csv(results / "cost_accuracy.csv", index=False)
    plot(table, images / "cost_accuracy.png")
    print(f"{len(table)} designs; {YOSYS.version()}; OpenSTA {OPENSTA.version()}\n")
    finish([summarise(table)])


if __name__ == "__main__":
    main()
