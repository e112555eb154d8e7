"""For each published design with hardware, search for one that is no larger and is faster.

Writes better.csv and better.png. Both sides are costed by the same model, and have the same curve,
constants, scalars, output, target, host, bus, partition and clock rule: the host's clock if there
is a host, and else the design's own fastest. Every design in the table is verified in simulation.
"""

import argparse
import csv
import shutil
from collections import defaultdict
from math import ceil
from pathlib import Path
from statistics import geometric_mean

from matplotlib.figure import Figure

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algorithms.catalog import builtin_formulas
from hwsw_explore.explore.design import KNOBS
from hwsw_explore.explore.presets import presets

SAME, ANY = "same-formulas", "any-formulas"
HELD = ("curve", "constants", "scalar_bits", "scalar_weight", "output", "target", "host", "bus")
HELD += ("bus_width", "bus_cycles", "partition")
COLUMNS = ("preset", "freedom", "area", "time_us", "better_area", "better_time_us", "gain", "knobs")


def formula_choices(held):
    """The built-in sets that hold for the curve and can give its output."""
    curve = load_curve(held["curve"])
    for formulas in builtin_formulas():
        holds = formulas.genus == curve.genus and all(
            curve.coefficients[name] == value for name, value in formulas.requires
        )
        if holds and not (formulas.is_affine and held["output"] == "projective"):
            yield formulas.name


def free_knobs(held, formulas):
    m = load_curve(held["curve"]).field.m
    # Only the narrowest digit for each number of cycles is worth having.
    digits = sorted({ceil(m / cycles) for cycles in (2, 3, 4, 5, 6, 8, 11, 14, 21, 28, 42, 84, m)})
    ladder = all("ladder" in name or "jiang" in name for name in formulas)
    methods = ["ladder"] if ladder else ["naf", "binary-rl"]
    return {
        "formulas": formulas,
        "method": methods + ["ladder"] * (not ladder and "montgomery-ladder" in formulas),
        "multipliers": [1, 2, 3, 4],
        "digit": digits,
        "multiplier_kind": ["lsd", "umi1"],
        "latch_cycles": [0, 1, 2],
        "latch_overlap": True,
        "mac": [False, True],
        "squarers": [0, 1],
        "inverters": [0, 1],
        "inverter_kind": "right-shift",
        "inverter_digit": [1, 2, 3, 4, 6],
        "storage": ["ram", "registers"],
        "read_ports": [1, 2],
    }


def search_front(held, formulas, largest, options):
    return hx.search(
        **held,
        **free_knobs(held, formulas),
        minimize=["area", "time_us"],
        where=f"area <= {largest}",
        budget=options.budget,
        store=options.store,
    )


def best_of(front, published):
    """The design with the least area times time among those no larger and faster."""
    better = [
        row
        for row in front
        if row["verified"] and row["area"] <= published.area and row["time_us"] < published.time_us
    ]
    return min(better, key=lambda row: row["area"] * row["time_us"], default=None)


def knobs_of(row):
    return {name: row[name] for name in KNOBS if row[name] is not None and row[name] == row[name]}


def table_row(published, freedom, found, budget):
    row = {"preset": published.preset, "freedom": freedom}
    row |= {"area": published.area, "time_us": published.time_us}
    if found is None:
        return row | {
            "note": f"none found: of {budget} designs tried, none is no larger and faster"
        }
    knobs = {name: value for name, value in knobs_of(found).items() if name != "clock_mhz"}
    spelt = {
        name: str(value).lower() if isinstance(value, bool) else value
        for name, value in knobs.items()
    }
    return row | {
        "better_area": found["area"],
        "better_time_us": found["time_us"],
        "gain": round(published.area * published.time_us / (found["area"] * found["time_us"]), 3),
        "knobs": " ".join(f"{name}={value}" for name, value in spelt.items()),
    }


def confirm_with_yosys(rows):
    """Synthesise both sides of each paper's smallest FPGA design that has a better one."""
    by_paper = defaultdict(list)
    for row in rows:
        if row["freedom"] == ANY and "gain" in row and "target=asic" not in row["knobs"]:
            by_paper[row["preset"].split("/")[0]].append(row)
    for row in (min(each, key=lambda row: row["area"]) for each in by_paper.values()):
        knobs = dict(pair.split("=") for pair in row["knobs"].split())
        theirs, ours = (
            hx.evaluate(**side, synthesize=True).area for side in ({"preset": row["preset"]}, knobs)
        )
        estimated = row["better_area"] / row["area"]
        synthesised = f"{ours / theirs:.2f} by Yosys ({ours} / {theirs})"
        row["note"] = f"area ratio {synthesised}, {estimated:.2f} estimated"


def plot(families, fronts, path):
    columns = 4
    figure = Figure(figsize=(13, 2.6 * ceil(len(families) / columns)), layout="constrained")
    panels = list(figure.subplots(ceil(len(families) / columns), columns, squeeze=False).flat)
    for axes, (key, designs) in zip(panels, families.items(), strict=False):
        points = [(each.area, each.time_us) for each in designs]
        axes.plot(*zip(*points, strict=True), "x", color="black", label="published design")
        for freedom, style, colour in ((SAME, "o", "#0072B2"), (ANY, ".", "#E69F00")):
            front, fastest = [], float("inf")
            for row in sorted(fronts[key, freedom], key=lambda row: (row["area"], row["time_us"])):
                if row["time_us"] < fastest:
                    front.append((row["area"], fastest := row["time_us"]))
            if front:
                label = f"our front, {freedom.replace('-', ' ')}"
                axes.step(
                    *zip(*front, strict=True), style + "-", where="post", color=colour, label=label
                )
        first = designs[0]
        host = "" if first.host in ("none", first.preset.split("/")[0]) else f", {first.host}"
        title = (
            f"{first.preset.split('/')[0]}: {first.curve}\n{first.partition}{host}, {first.output}"
        )
        axes.set_title(title, fontsize=9)
        axes.set(yscale="log", xlabel=f"area ({'GE' if first.target == 'asic' else 'LUTs'})")
        axes.set_ylabel("time (µs)")
        axes.tick_params(which="both", labelsize=7)
        axes.grid(alpha=0.25)
    for axes in panels[len(families) :]:
        axes.set_axis_off()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.savefig(path, dpi=90, metadata={"Software": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", nargs="?", default="", help="only the presets that start so")
    parser.add_argument("--out", type=Path, default=Path("out"))
    parser.add_argument("--budget", type=int, default=200, help="designs for each search")
    parser.add_argument("--store", type=Path, help="a result store, to go on from an earlier run")
    options = parser.parse_args()

    # Designs that are held to the same terms share their searches.
    families = defaultdict(list)
    for name, knobs in presets().items():
        if name.startswith(options.prefix) and knobs.get("partition") != "software":
            published = hx.evaluate(preset=name)
            families[tuple((knob, getattr(published, knob)) for knob in HELD)].append(published)

    rows, fronts = [], defaultdict(list)
    for key, designs in families.items():
        held, largest = dict(key), max(each.area for each in designs)
        same = {
            name: search_front(held, [name], largest, options).to_dict("records")
            for name in dict.fromkeys(each.formulas for each in designs)
        }
        others = [
            name for name in formula_choices(held) if name not in same and "jiang" not in name
        ]
        fronts[key, SAME] = [row for front in same.values() for row in front]
        fronts[key, ANY] = fronts[key, SAME] + search_front(held, others, largest, options).to_dict(
            "records"
        )
        for published in designs:
            for freedom, front in ((SAME, same[published.formulas]), (ANY, fronts[key, ANY])):
                rows.append(
                    table_row(published, freedom, best_of(front, published), options.budget)
                )
                print(
                    *(rows[-1].get(name, "-") for name in ("preset", "freedom", "gain")), flush=True
                )

    if shutil.which("yosys"):
        confirm_with_yosys(rows)
    options.out.mkdir(parents=True, exist_ok=True)
    with (options.out / "better.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, (*COLUMNS, "note"), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    plot(families, fronts, options.out / "better.png")
    for freedom in (SAME, ANY):
        # A design without a better one counts as a gain of 1.
        gains = [row.get("gain", 1) for row in rows if row["freedom"] == freedom]
        print(
            f"{freedom}: geometric mean gain {geometric_mean(gains):.2f} over {len(gains)} designs"
        )


if __name__ == "__main__":
    main()
