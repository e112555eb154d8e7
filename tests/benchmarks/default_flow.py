"""The estimate on artix7 against what a user's own Yosys command gives for the exported Verilog.

    python -m tests.benchmarks.default_flow [--yosys PROGRAM] [--only NAME ...]

It prints a table, and ends with status 1 if an estimate is more than 10% off. Without options it
writes results/default_flow.csv. None of the designs, and none of their fields, took part in a fit.
"""

import argparse
import random
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from hwsw_explore.cost.estimate import estimate
from hwsw_explore.cost.target_verilog import verilog_for
from hwsw_explore.design.design import Design
from hwsw_explore.evaluation.build import build
from tests.benchmarks.harness import at_most, few, finish
from tests.support.curves import next_field, random_curve

RESULTS = Path(__file__).parents[2] / "results" / "default_flow.csv"
FLOWS = {"default": "", "flattened": " -flatten -noiopad"}
LUTS = {f"LUT{inputs}": 1 for inputs in range(1, 7)} | {"RAM32M": 4, "RAM64M": 4}
MOST_ERROR = 10
# A curve is a name, or the family and the degree of a random one.
DESIGNS = {
    "field-partition": {"curve": ("ec", 47), "digit": 2, "partition": "field", "host": "arm7tdmi"},
    "B-163": {"curve": "B-163"},
    "B-233-ram": {"curve": "B-233", "storage": "ram"},
    "pipeline-1": {"curve": ("ec", 31), "digit": 8, "pipeline": 1},
    "pipeline-3-ram": {"curve": ("ec", 59), "digit": 30, "pipeline": 3, "storage": "ram"},
    "genus-2-ram": {"curve": "g2-f1f0-83", "digit": 1, "multipliers": 2, "storage": "ram"},
}


def cell_counts(log):
    """The cells in the last statistics that Yosys has printed, which are the whole design's.

    Newer releases print a cell's count before its type.
    """
    statistics = log.rpartition("\n=== ")[2]
    cells = re.findall(r"^ +([A-Z]\w+) +(\d+)$", statistics, re.MULTILINE)
    cells += [pair[::-1] for pair in re.findall(r"^ +(\d+) +([A-Z]\w+)$", statistics, re.MULTILINE)]
    return {cell: int(count) for cell, count in cells}


def users_cells(verilog, options="", yosys="yosys"):
    with TemporaryDirectory() as folder:
        Path(folder, "coprocessor.v").write_text(verilog)
        script = f"read_verilog coprocessor.v; synth_xilinx -top coprocessor{options}; stat"
        subprocess.run([yosys, "-q", "-l", "log", "-p", script], cwd=folder, check=True)
        return cell_counts(Path(folder, "log").read_text())


def luts_of(cells):
    return sum(cells.get(cell, 0) * luts for cell, luts in LUTS.items())


def measure(name, yosys):
    knobs = DESIGNS[name]
    if not isinstance(knobs["curve"], str):
        family, m = knobs["curve"]
        knobs = knobs | {"curve": random_curve(family, next_field(m), random.Random(name))}
    built = build(Design(**knobs))
    core, target = built.coprocessor, built.resolved.target
    row, verilog = (
        {"design": name, "estimate": estimate(core, target).luts},
        verilog_for(core, target),
    )
    for flow, options in FLOWS.items():
        cells = users_cells(verilog, options, yosys)
        row[flow] = luts_of(cells)
        row[f"{flow}_error"] = round(100 * (row["estimate"] / row[flow] - 1), 1)
    row |= {cell: cells.get(cell, 0) for cell in ("RAM32M", "MUXF7", "INV", "SRL16E")}
    print(*(f"{column}={value}" for column, value in row.items()), flush=True)
    return row


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--yosys", default="yosys")
    parser.add_argument("--only", nargs="+", choices=DESIGNS)
    options = parser.parse_args()
    table = pd.DataFrame(measure(name, options.yosys) for name in options.only or few(DESIGNS, 1))
    if options.yosys == "yosys" and not options.only:
        table.to_csv(RESULTS, index=False)
    errors = {flow: table[f"{flow}_error"].abs().max() for flow in FLOWS}
    finish(
        [at_most(f"{flow}, worst error in %", error, MOST_ERROR) for flow, error in errors.items()]
    )


if __name__ == "__main__":
    main()
