"""The fitted constants of hwsw_explore/data/targets/, printed for pasting into those files.

    python -m tests.benchmarks.cost_fit

It reads the fit set and published figures, and never the held-out set. The fits under
"published" build on the files' factors, so run it again after changing those.
"""

from dataclasses import asdict, fields, replace
from statistics import geometric_mean

import numpy as np

from hwsw_explore.cost.estimate import estimate, itemize
from hwsw_explore.cost.synthesis import synthesize
from hwsw_explore.cost.target import Factors
from hwsw_explore.cost.target_file import load_target
from tests.benchmarks import cost_published as published
from tests.benchmarks.cost_designs import LIBERTY, clock_fit_set, fit_set

FACTORS = [each.name for each in fields(Factors)]
# How strongly a factor that the data leave open is held near 1.
RIDGE = 0.1
# The ASIC flow is slow on the large designs that follow these.
ASIC_DESIGNS = 25


def fit_factors(designs, target):
    """Least squares on the relative error. The size is linear in the factors."""
    figure = "area_ge" if target.energy else "luts"
    truth = np.array([getattr(synthesize(each, target, LIBERTY), figure) for each in designs])

    def sizes(values):
        trial = replace(target, factors=Factors(*values))
        return np.array([getattr(estimate(each, trial), figure) for each in designs]) / truth

    identity = np.eye(len(FACTORS))
    plain = sizes([1.0] * len(FACTORS))
    slopes = np.array([sizes((1 + row).tolist()) - plain for row in identity]).T
    if not target.energy:
        # The mapper alone is close on large multipliers, which the fit set lacks.
        slopes[:, FACTORS.index("units")] = 0
    change = np.linalg.solve(slopes.T @ slopes + RIDGE**2 * identity, slopes.T @ (1 - plain))
    return dict(zip(FACTORS, (1 + change).round(2).tolist(), strict=True))


def fit_cell_delays(designs, target):
    """Least squares on the logarithm of the period, by Gauss and Newton."""
    truth = np.array([1000 / synthesize(each, target, LIBERTY).fmax_mhz for each in designs])
    delays = {"level": 0.07, "fanout_doubling": 0.07}
    cells = {"xor_levels": 2.0, "mux_levels": 2.0, "buffered_doubling": 0.03}

    def errors(logarithms):
        values = dict(zip(delays | cells, np.exp(logarithms).tolist(), strict=True))
        trial = replace(
            target,
            delays=replace(target.delays, **{key: values[key] for key in delays}),
            technology=replace(target.technology, **{key: values[key] for key in cells}),
        )
        return np.log([itemize(each, trial)[1].ns for each in designs] / truth)

    best, step = np.log(list((delays | cells).values())), 0.05
    for _ in range(6):
        here = errors(best)
        slopes = np.array([errors(best + row) - here for row in step * np.eye(len(best))]) / step
        best -= np.linalg.lstsq(slopes.T, here)[0]
    return dict(zip(delays | cells, np.exp(best).round(3).tolist(), strict=True))


def descend(misfit, best):
    """Coordinate descent, in ever smaller steps."""
    least = misfit(best)
    for step in (1.3, 1.1, 1.05):
        for key in list(best):
            for ratio in (step, 1 / step):
                while (tried := misfit(trial := best | {key: best[key] * ratio})) < least - 1e-4:
                    best, least = trial, tried
    return {key: round(value, 3) for key, value in best.items()}


def fit_wollinger_delays(target):
    """His clocks span a factor of two, which is enough to tell three delays apart."""

    def misfit(values):
        trial = replace(target, delays=replace(target.delays, **values))
        return sum(
            np.log(published.lone_multiplier(published.GF89, digit, trial).fmax_mhz / mhz) ** 2
            for digit, (_, mhz) in published.WOLLINGER.items()
        )

    return descend(misfit, {"register": 2.5, "level": 2.0, "fanout_doubling": 0.4})


def fit_fabric_delays(target, rows):
    """One scale for all delays. Rows are (field, digit, MHz)."""
    ratios = [published.lone_multiplier(f, d, target).fmax_mhz / mhz for f, d, mhz in rows]
    return {key: round(ns * geometric_mean(ratios), 3) for key, ns in asdict(target.delays).items()}


def fit_published():
    virtex2, virtex_e = load_target("virtex2"), load_target("virtex-e")
    wollinger = published.WOLLINGER.items()
    clocks = {
        "virtex-e": [(field, digit, mhz) for field, digit, *_, mhz in published.PONTOW],
        "virtex4": [published.JIANG],
    }
    print("virtex2 [delays]", fit_wollinger_delays(virtex2))
    for name, rows in clocks.items():
        print(name, "[delays]", fit_fabric_delays(load_target(name), rows))

    packing = geometric_mean(
        slices / published.lone_multiplier(published.GF89, digit, virtex2).luts
        for digit, (slices, _) in wollinger
    )
    print("virtex2 slices_per_lut", round(packing, 3))
    # Pontow's Type II is the partition `multiplier`, on a 32-bit bus.
    ours = [
        published.pontow_type_2(field, digit, virtex_e) for field, digit, *_ in published.PONTOW
    ]
    slices = np.array([[row[3]] for row in published.PONTOW])
    counts = np.array([(cost.luts, cost.ffs) for cost in ours]) / slices
    weights = np.linalg.lstsq(counts, np.ones(len(slices)))[0]
    print("virtex-e slices_per_lut, slices_per_flip_flop", weights.round(3))

    scale = published.FAN_MICROWATTS / published.predicted(published.FAN_TYPE_2).power_uw
    energy = asdict(load_target("asic").energy)
    print("asic [energy]", {key: round(value * scale, 3) for key, value in energy.items()})


def main():
    designs = [built.coprocessor for _, built in fit_set()]
    for name in ("virtex2", "artix7"):
        print(name, "[factors]", fit_factors(designs, load_target(name)))
    asic = load_target("asic")
    print("asic [factors]", fit_factors(designs[:ASIC_DESIGNS], asic))
    timed = [*designs[:ASIC_DESIGNS], *(built.coprocessor for _, built in clock_fit_set())]
    print("asic delays", fit_cell_delays(timed, asic))
    print("published:")
    fit_published()


if __name__ == "__main__":
    main()
