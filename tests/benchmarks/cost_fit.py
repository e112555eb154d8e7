"""The fitted constants of hwsw_explore/data/targets/, printed for pasting into those files.

    python -m tests.benchmarks.cost_fit

It reads the fit set and published figures, and never the held-out set. The fits under
"published" build on the files' factors, so run it again after changing those. The constants of
ecp5 come from `routed_clocks`, and the delays of artix7, virtex-e and virtex4 build on them.
"""

from dataclasses import asdict, fields, replace
from statistics import geometric_mean

import numpy as np

from hwsw_explore.cost.estimate import estimate, itemize
from hwsw_explore.cost.synthesis import synthesize
from hwsw_explore.cost.target import Factors
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.rtl.groups import CONTROL
from tests.benchmarks import cost_published as published
from tests.benchmarks.cost_designs import LIBERTY, clock_fit_set, fit_set

FACTORS = [each.name for each in fields(Factors)]
# How strongly a factor that the data leave open is held near 1.
RIDGE = 0.1
# The ASIC flow is slow on the large designs that follow these.
ASIC_DESIGNS = 25
# Nanoseconds from the clock to the output of a flip-flop and of a block RAM, and through the
# fastest pin of a look-up table: in nextpnr's paths, and in Yosys's xilinx/cells_sim.v.
ECP5_CELLS = {"flip-flop": 0.395, "block": 4.26, "table": 0.18}
XC7_CELLS = {"flip-flop": 0.303, "block": 2.454, "table": 0.127}


def fit_factors(designs, target, truth, held=()):
    """Least squares on the relative error. The size is linear in the factors, and `held` stay 1."""
    figure = "area_ge" if target.energy else "luts"

    def sizes(values):
        trial = replace(target, factors=Factors(*values))
        return np.array([getattr(estimate(each, trial), figure) for each in designs]) / truth

    identity = np.eye(len(FACTORS))
    plain = sizes([1.0] * len(FACTORS))
    slopes = np.array([sizes((1 + row).tolist()) - plain for row in identity]).T
    slopes[:, [FACTORS.index(name) for name in held]] = 0
    change = np.linalg.solve(slopes.T @ slopes + RIDGE**2 * identity, slopes.T @ (1 - plain))
    return dict(zip(FACTORS, (1 + change).round(2).tolist(), strict=True))


def fit_control(designs, target):
    """The control's synthesised LUTs over our own mapping's, where the hierarchy is kept."""

    def total(cost_of, target):
        parts = (part for each in designs for part in cost_of(each, target).breakdown)
        return sum(part.luts for part in parts if part.group == CONTROL and part.name != "program")

    plain = replace(target, factors=replace(target.factors, control=1.0))
    return round(total(synthesize, target) / total(estimate, plain), 1)


def least_squares(errors, start, digits=3):
    """The positive keywords with the least sum of squared `errors`, by Gauss and Newton."""

    def at(logarithms):
        return errors(**dict(zip(start, np.exp(logarithms).tolist(), strict=True)))

    best, step = np.log(list(start.values())), 0.05
    for _ in range(6):
        here = at(best)
        slopes = np.array([at(best + row) - here for row in step * np.eye(len(best))]) / step
        best -= np.linalg.lstsq(slopes.T, here)[0]
    return dict(zip(start, np.exp(best).round(digits).tolist(), strict=True))


def fit_cell_delays(designs, target):
    """Least squares on the logarithm of the period."""
    truth = np.array([1000 / synthesize(each, target, LIBERTY).fmax_mhz for each in designs])

    def errors(level, fanout_doubling, **cells):
        trial = replace(
            target,
            delays=replace(target.delays, level=level, fanout_doubling=fanout_doubling),
            technology=replace(target.technology, **cells),
        )
        return np.log([itemize(each, trial)[1].ns for each in designs] / truth)

    cells = {"xor_levels": 2.0, "mux_levels": 2.0, "buffered_doubling": 0.03}
    return least_squares(errors, {"level": 0.07, "fanout_doubling": 0.07} | cells)


def artix7_delays():
    """Each cell's delay from Yosys's models, with the share of wiring that it has on the ECP5."""
    ecp5 = load_target("ecp5")
    scale = {cell: XC7_CELLS[cell] / ns for cell, ns in ECP5_CELLS.items()}
    block_wire = ecp5.technology.block_ram.read_ns - (ECP5_CELLS["block"] - ECP5_CELLS["flip-flop"])
    delays = {
        "register": ecp5.delays.register * scale["flip-flop"],
        "level": ecp5.delays.level * scale["table"],
        "fanout_doubling": ecp5.delays.fanout_doubling * scale["table"],
        "read_ns": XC7_CELLS["block"] - XC7_CELLS["flip-flop"] + block_wire * scale["table"],
    }
    return {key: round(ns, 3) for key, ns in delays.items()}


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


def fit_fabric_delays(target, ratios):
    """One scale for the delays of the ECP5. `ratios` gives our clocks over the published ones."""
    target = replace(target, delays=load_target("ecp5").delays)
    scale = geometric_mean(ratios(target))
    return {key: round(ns * scale, 3) for key, ns in asdict(target.delays).items()}


def pontow_clocks(target):
    """He says that the multiplier sets the clock of Type II."""
    for field, digit, *_, mhz in published.PONTOW:
        yield published.lone_multiplier(field, digit, target).fmax_mhz / mhz


def jiang_clock(target):
    yield published.jiang_original(target).fmax_mhz / published.JIANG_MHZ


def fit_published():
    virtex2, virtex_e = load_target("virtex2"), load_target("virtex-e")
    wollinger = published.WOLLINGER.items()
    print("virtex2 [delays]", fit_wollinger_delays(virtex2))
    for name, ratios in (("virtex-e", pontow_clocks), ("virtex4", jiang_clock)):
        print(name, "[delays]", fit_fabric_delays(load_target(name), ratios))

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
    print("asic [energy]", {key: float(f"{value * scale:.4g}") for key, value in energy.items()})


def main():
    designs = [built.coprocessor for _, built in fit_set()]
    virtex2 = load_target("virtex2")
    luts = [synthesize(each, virtex2).luts for each in designs]
    # The mapper alone is close on large multipliers, which the fit set lacks.
    print("virtex2 [factors]", fit_factors(designs, virtex2, luts, held=["units"]))
    print("artix7 [factors] control", fit_control(designs, load_target("artix7")))
    print("artix7 delays", artix7_delays())
    asic = load_target("asic")
    areas = [synthesize(each, asic, LIBERTY).area_ge for each in designs[:ASIC_DESIGNS]]
    print("asic [factors]", fit_factors(designs[:ASIC_DESIGNS], asic, areas))
    timed = [*designs[:ASIC_DESIGNS], *(built.coprocessor for _, built in clock_fit_set())]
    print("asic delays", fit_cell_delays(timed, asic))
    print("published:")
    fit_published()


if __name__ == "__main__":
    main()
