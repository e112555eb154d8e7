"""The scalar methods against the ladder on K-163, and their estimated areas against Yosys.

    python -m tests.benchmarks.scalar_methods

An irregular method's cycles depend on the scalar, so each is also judged by its mean over seeded
random scalars below the order. Times are at the estimated clocks. The cost model was fitted to no
design with a table or a rewriter.
"""

import random
from statistics import mean

import hwsw_explore as hx
from hwsw_explore.cost.estimate import estimate
from hwsw_explore.cost.synthesis import synthesize
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.figures import scalar_timeline
from tests.benchmarks.cost_designs import LIBERTY
from tests.benchmarks.harness import TRIAL, at_least, at_most, few, finish

MACHINE = {"curve": "K-163", "digit": 8}
SCALARS = 500
#: The methods and widths, each with the least gain over the ladder if it has a target.
GAINS = {
    ("comb", 5): 1.8,
    ("tnaf", 2): 1.4,
    ("tnaf", 4): 1.4,
    ("comb", 4): None,
    ("window", 1): None,
    ("window", 4): None,
    ("naf", 2): None,
    ("naf", 4): None,
}
SYNTHESISED = [
    ("artix7", "comb", 5),
    ("artix7", "tnaf", 2),
    ("artix7", "window", 3),
    ("artix7", "naf", 4),
    ("asic", "comb", 5),
    ("asic", "tnaf", 2),
]
WORST_ERROR = 10


def timed(**knobs):
    """A verified result, and its mean cycles."""
    result, rng = hx.evaluate(**MACHINE, **knobs), random.Random(0)
    assert result.verified
    built = build(result.design)
    scalars = [rng.randrange(1, built.resolved.curve.order) for _ in few(range(SCALARS))]
    cycles = [scalar_timeline(built, scalar).total for scalar in scalars]
    print(
        f"{' '.join(f'{name}={value}' for name, value in knobs.items())}:"
        f" {result.cycles:,} cycles, mean {mean(cycles):,.0f},"
        f" {min(cycles):,} to {max(cycles):,}, bound {result.cycles_max:,};"
        f" {result.registers} registers, area {result.area:,}, {result.fmax_mhz} MHz"
    )
    return result, mean(cycles)


def speed_verdicts():
    ladder, _ = timed(method="ladder")
    for (method, width), least in few(GAINS.items()):
        result, mean_cycles = timed(method=method, window_bits=width)
        for scalar, cycles in (("default scalar", result.cycles), ("mean", mean_cycles)):
            gains = {
                "cycles": ladder.cycles / cycles,
                "time": ladder.time_us / (cycles / result.clock_mhz),
            }
            for what, gain in gains.items() if least else ():
                yield at_least(f"gain in {what}, {scalar}", gain, least)


def area_verdict(target, method, width):
    machine = MACHINE | {"curve": "sect113r1", "digit": 1} if TRIAL else MACHINE
    built = build(hx.Design(**machine, target=target, method=method, window_bits=width))
    core, technology = built.coprocessor, built.resolved.target
    costs = estimate(core, technology), synthesize(core, technology, LIBERTY)
    ours, found = (cost.luts or cost.area_ge for cost in costs)
    error = 100 * (ours / found - 1)
    print(
        f"{target} method={method} window_bits={width}:"
        f" estimated {ours:,}, Yosys {found:,} ({error:+.1f}%);"
        f" flip-flops {costs[0].ffs:,} and {costs[1].ffs:,};"
        f" block RAMs {costs[0].brams} and {costs[1].brams}"
    )
    return at_most("error in %", abs(error), WORST_ERROR)


def main():
    finish([*speed_verdicts(), *(area_verdict(*each) for each in few(SYNTHESISED, 1))])


if __name__ == "__main__":
    main()
