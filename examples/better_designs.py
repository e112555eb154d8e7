"""For each published design with hardware, search for one that is no larger and is faster.

Writes better.csv and better.png. Both sides are costed by the same model, and have the same curve,
constants, scalars, protections, output, target, host, bus, partition and clock rule: the host's
clock if there is a host, and else the design's own fastest. Every design in the table is verified
in simulation.
"""

import argparse
import csv
import shutil
from collections import defaultdict
from functools import cache
from io import BytesIO, StringIO
from math import ceil
from pathlib import Path
from statistics import geometric_mean

from matplotlib.figure import Figure

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algorithms.catalog import load_formulas
from hwsw_explore.algorithms.methods import METHODS
from hwsw_explore.design.design import KNOBS
from hwsw_explore.design.presets import presets
from hwsw_explore.files.mark import marked
from hwsw_explore.files.output import check_set, write_set

TABLE, PLOT = "better.csv", "better.png"
SAME, ANY = "same-formulas", "any-formulas"
HELD = ("curve", "constants", "scalar_bits", "scalar_weight", "output", "target", "host", "bus")
HELD += ("bus_width", "bus_cycles", "partition", "validation", "fixed_length", "recoding")
# The other built-in sets do the work of one of these with more products.
WORTH_TRYING = ("montgomery-ladder", "g2-fan", "g2-hx-affine", "g2-f1f0-projective-fast")
COLUMNS = ("preset", "freedom", "area", "time_us", "better_area", "better_time_us", "gain", "knobs")


def formula_choices(held):
    """The built-in sets that hold for the curve and can give its output."""
    curve = load_curve(held["curve"])
    for name in WORTH_TRYING:
        formulas = load_formulas(name)
        holds = formulas.genus == curve.genus and all(
            curve.coefficients[coefficient] == value for coefficient, value in formulas.requires
        )
        # A ladder's projective output has no y, so it would leave work to the host.
        whole_point = not formulas.is_affine and not METHODS["naf"].missing(formulas)
        if holds and (held["output"] == "affine" or whole_point):
            yield name


def free_knobs(designs, name):
    """A space around the published designs: much larger machines cannot be as small as they are."""
    formulas, m = load_formulas(name), load_curve(designs[0].curve).field.m
    # Only the narrowest digit for each number of cycles is worth having.
    digits = {ceil(m / cycles) for cycles in (1, 2, 3, 4, 6, 8, 14, 21, 28, 42, 84, m)}
    widest = max(each.digit * each.multipliers for each in designs)
    space = {
        "formulas": name,
        "method": [each for each in ("ladder", "naf") if not METHODS[each].missing(formulas)],
        "multipliers": range(1, max(each.multipliers for each in designs) + 2),
        "digit": sorted(digit for digit in digits if digit <= 2 * widest),
        "latch_cycles": [0, 1, 2],
        "latch_overlap": True,
        "mac": [False, True],
        "squarers": [0, 1],
        "storage": ["ram", "registers"],
        "read_ports": [1, 2],
    }
    if formulas.is_affine or any(each.dividers for each in designs):
        space |= {"inverters": [0, 1], "inverter_kind": "right-shift", "inverter_digit": [1, 2, 4]}
    if formulas.is_affine:
        space["multiplier_kind"] = sorted({"lsd", "umi1", *(d.multiplier_kind for d in designs)})
    if limits := {each.max_registers for each in designs} - {None}:
        space["max_registers"] = sorted(limits)
    return space


def search_front(held, designs, formulas, options):
    largest = max(each.area for each in designs)
    return hx.search(
        **held,
        **free_knobs(designs, formulas),
        minimize=["area", "time_us"],
        where=f"area <= {largest}",
        budget=options.budget,
        verify="none",  # only the designs that go into the table are simulated
        jobs=options.jobs,
        store=options.store,
    ).to_dict("records")


def best_of(front, published):
    """The design with the least area times time among those no larger and faster."""
    better = [
        row for row in front if row["area"] <= published.area and row["time_us"] < published.time_us
    ]
    return min(better, key=lambda row: row["area"] * row["time_us"], default=None)


def knobs_of(row):
    return {name: row[name] for name in KNOBS if row[name] is not None and row[name] == row[name]}


@cache
def simulate(knobs):
    return hx.evaluate(**dict(knobs))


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
    simulated = simulate(tuple(knobs.items()))
    if not simulated.verified or simulated.time_us != found["time_us"]:
        raise SystemExit(f"{knobs} failed in simulation: {simulated.reason}")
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


def plot(families, fronts):
    columns = 4
    figure = Figure(figsize=(13, 2.6 * ceil(len(families) / columns)), layout="constrained")
    panels = list(figure.subplots(ceil(len(families) / columns), columns, squeeze=False).flat)
    for axes, (key, designs) in zip(panels, families.items(), strict=False):
        points = [(each.area, each.time_us) for each in designs]
        axes.plot(
            *zip(*points, strict=True),
            "x",
            color="black",
            zorder=3,
            label="published architecture, in our model",
        )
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
        axes.locator_params(axis="x", nbins=4)
        axes.grid(alpha=0.25)
    for axes in panels[len(families) :]:
        axes.set_axis_off()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    png = BytesIO()
    figure.savefig(png, format="png", dpi=90, metadata={"Software": None})
    return png.getvalue()


def write(folder, rows, png):
    text = StringIO()
    writer = csv.DictWriter(text, (*COLUMNS, "note"), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    table = text.getvalue().encode()
    write_set(folder, {TABLE: table, PLOT: marked(png, ".png", table)})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", nargs="?", default="", help="only the presets that start so")
    parser.add_argument("--out", type=Path, default=Path("out"))
    parser.add_argument("--budget", type=int, default=100, help="designs for each search")
    parser.add_argument("--store", type=Path, help="a result store, to go on from an earlier run")
    parser.add_argument("--jobs", type=int, help="worker processes")
    options = parser.parse_args()
    try:
        check_set(options.out, (TABLE, PLOT))
    except hx.DesignError as error:
        parser.error(str(error))

    # Designs that are held to the same terms share their searches.
    families = defaultdict(list)
    for name, knobs in presets().items():
        if name.startswith(options.prefix) and knobs.get("partition") != "software":
            published = hx.evaluate(preset=name)
            families[tuple((knob, getattr(published, knob)) for knob in HELD)].append(published)

    rows, fronts = [], defaultdict(list)
    for key, designs in families.items():
        held, theirs = dict(key), dict.fromkeys(each.formulas for each in designs)
        found = {
            name: search_front(held, designs, name, options)
            for name in dict.fromkeys([*theirs, *formula_choices(held)])
        }
        fronts[key, SAME] = [row for name in theirs for row in found[name]]
        fronts[key, ANY] = [row for front in found.values() for row in front]
        for published in designs:
            for freedom, front in ((SAME, found[published.formulas]), (ANY, fronts[key, ANY])):
                rows.append(
                    table_row(published, freedom, best_of(front, published), options.budget)
                )
                print(
                    *(rows[-1].get(name, "-") for name in ("preset", "freedom", "gain")), flush=True
                )

    if shutil.which("yosys"):
        confirm_with_yosys(rows)
    write(options.out, rows, plot(families, fronts))
    for freedom in (SAME, ANY):
        # A design without a better one counts as a gain of 1.
        gains = [row.get("gain", 1) for row in rows if row["freedom"] == freedom]
        print(
            f"{freedom}: geometric mean gain {geometric_mean(gains):.2f} over {len(gains)} designs"
        )


if __name__ == "__main__":
    main()
