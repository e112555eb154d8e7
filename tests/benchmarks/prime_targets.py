"""The three example designs over prime fields against their targets, and the time of a P-256 point.

    python -m tests.benchmarks.prime_targets [--route]

LUTs and DSP blocks are those of `synth_xilinx -flatten -noiopad`. `--route` adds the ECP5's clock.
"""

import argparse
import resource
import subprocess
import sys
from pathlib import Path
from statistics import median

import hwsw_explore as hx
from hwsw_explore.cost.target_verilog import verilog_for
from hwsw_explore.evaluation.build import build
from tests.benchmarks.default_flow import FLOWS, users_cells
from tests.benchmarks.harness import TRIAL, at_least, at_most, few, finish
from tests.benchmarks.prime_cost import COUNTED

EXAMPLES = Path(__file__).parents[2] / "examples"
#: The most cycles, LUTs and DSP blocks. A design with a limit on LUTs is also routed.
TARGETS = {
    "p256-compact": (234_801, 6_367, 35),
    "x25519-compact": (34_689, 12_094, 15),
    "x25519-fast": (10_000, None, 180),
}


def command_seconds():
    """The CPU time of the whole command for one verified P-256 point, with its start-up."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "hwsw_explore", "run", "curve=P-256"]
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(name, route):
    (most_cycles, most_luts, most_dsps), path = TARGETS[name], EXAMPLES / f"{name}.toml"
    result = hx.evaluate(path)
    print(
        f"{name}: {result.core_cycles:,} cycles;"
        f" estimated {result.luts:,} LUTs at {result.fmax_mhz} MHz"
    )
    verdicts = [at_most("cycles over the target's", result.core_cycles / most_cycles, 1)]
    if TRIAL:
        return verdicts
    built = build(result.design)
    cells = users_cells(verilog_for(built.coprocessor, built.resolved.target), FLOWS["flattened"])
    luts = sum(cells.get(cell, 0) * each for cell, each in COUNTED.items())
    flip_flops = sum(count for cell, count in cells.items() if cell.startswith("FD"))
    print(f"  Yosys: {luts:,} LUTs, {flip_flops:,} flip-flops; all cells: {cells}")
    verdicts.append(at_most("DSP blocks", cells["DSP48E1"], most_dsps))
    if most_luts is None:
        return [*verdicts, at_least("estimated MHz", result.fmax_mhz, 100)]
    verdicts.append(at_most("LUTs over the target's", luts / most_luts, 1))
    if route:
        routed = hx.evaluate(path, target="ecp5", route=True, route_seeds=3)
        print(f"  ECP5: {routed.luts:,} LUT4s, {routed.dsps} DSP blocks, {routed.fmax_mhz} MHz")
        verdicts.append(at_least("routed MHz", routed.fmax_mhz, 100))
    return verdicts


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--route", action="store_true")
    route = parser.parse_args().route
    seconds = median(command_seconds() for _ in few(range(5), 1))
    verdicts = [at_most("CPU seconds of hwsw run curve=P-256", seconds, 2)]
    finish([*verdicts, *(each for name in few(TARGETS, 1) for each in measure(name, route))])


if __name__ == "__main__":
    main()
