"""Profiles against their firmware, in fields that they were not fitted on.

    python -m tests.benchmarks.profile_accuracy [avr] [8051] [picorv32]

It runs every partition with a short scalar, by a ladder of fixed length and by an unprotected NAF.
It ends with status 1 if a profile is further off than the limit.
"""

import random
import sys
from itertools import product
from statistics import median

from hwsw_explore.compile.partitions import PARTITIONS
from tests.benchmarks.harness import at_most, few, finish
from tests.support.curves import next_field, random_curve
from tests.support.hosts import built, outcome_of, predicted

DEGREES = (5, 7, 9, 16, 19, 35, 41, 64, 97, 277)
# PicoRV32's profile does not hold for elements of a single word.
HOSTS = {"avr": DEGREES, "8051": DEGREES, "picorv32": [m for m in DEGREES if m > 32]}
METHODS = {"ladder": {}, "naf": {"validation": False}}
SCALAR, SCALAR_BITS = 0b1011001, 7
MAX_ERROR_PCT = 10


def error_pct(host, m, partition, method):
    curve = random_curve("ec", next_field(m), random.Random(2))
    knobs = {"host": host, "partition": partition, "method": method, **METHODS[method]}
    design = built(curve=curve, scalar_bits=SCALAR_BITS, **knobs)
    outcome = outcome_of(design, SCALAR)
    assert (outcome.outputs, outcome.on_time) == (curve.multiply(SCALAR, curve.base), True), knobs
    return 100 * (predicted(design, SCALAR).total / outcome.cycles - 1)


def main(names):
    verdicts = []
    for host in few([host for host in HOSTS if host in names] or HOSTS, 1):
        print(f"{host}: error in per cent, for {', '.join(PARTITIONS)}")
        sizes = []
        for m, method in few(product(HOSTS[host], METHODS), 1):
            errors = [error_pct(host, m, partition, method) for partition in PARTITIONS]
            print(f"  m = {m:3} {method:6}", *(f"{error:+6.1f}" for error in errors), flush=True)
            sizes += map(abs, errors)
        print(f"  median {median(sizes):.1f}")
        verdicts.append(at_most("worst error", max(sizes), MAX_ERROR_PCT))
    finish(verdicts)


if __name__ == "__main__":
    main(sys.argv[1:])
