"""The routed clock of a pipelined B-163 core, and the routed area-time of the best one.

Each clock is the median of three seeds. All of it takes about 35 CPU minutes.
"""

from pathlib import Path

import hwsw_explore as hx
from tests.benchmarks.harness import TRIAL, at_least, at_most, finish

BEST = Path(__file__).parents[2] / "examples/best-area-time.toml"
SERIAL = {"curve": "B-163", "target": "ecp5", "digit": 4}


def routed(name, design):
    result = hx.evaluate(design) if TRIAL else hx.evaluate(design, route=True, route_seeds=3)
    print(
        f"{name}: {result.cycles:,} cycles, {result.luts:,} LUT4s, {result.ffs:,} flip-flops,"
        f" {result.fmax_mhz} MHz {result.clock_source}, {result.luts * result.time_us:,.0f} LUT4-us"
    )
    return result


def main():
    best = routed(BEST.name, BEST)
    verdicts = [at_most("thousands of LUT4-us", best.luts * best.time_us / 1000, 170)]
    deep = routed("digit=4 pipeline=3", SERIAL | {"pipeline": 3, "forwarding": True})
    plain = routed("digit=4 pipeline=0", SERIAL)
    verdicts += [
        at_least("MHz with pipeline=3", deep.fmax_mhz, 220),
        at_most("its cycles over those of pipeline=0", deep.cycles / plain.cycles, 1.1),
    ]
    finish(verdicts)


if __name__ == "__main__":
    main()
