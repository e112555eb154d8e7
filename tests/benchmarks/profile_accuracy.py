"""Profiles against their firmware, in fields that they were not fitted on.

    python -m tests.benchmarks.profile_accuracy [binary] [prime] [methods] [protocols] [HOST ...]

It runs every partition with a short scalar, by a ladder of fixed length and by an unprotected NAF.
For `methods` it runs the other methods and widths, with scalars as long as the field.
For `protocols` it runs each with partition=group, where the work on integers weighs most.
It ends with status 1 if a profile is further off than the limit.
"""

import random
import sys
from itertools import product
from statistics import median

from hwsw_explore.algebra.curve_file import curve_from_table
from hwsw_explore.compile.partitions import PARTITIONS
from hwsw_explore.evaluation.inputs import choose_inputs, expected_answer
from hwsw_explore.host.profile import CPU_NAMES
from tests.benchmarks.harness import at_most, few, finish
from tests.support.curves import koblitz_curve, next_field, next_prime_field, random_curve
from tests.support.hosts import built, outcome_of, predicted

DEGREES = (5, 7, 9, 16, 19, 35, 41, 64, 97, 277)
PRIME_BITS = (9, 19, 35, 97, 192, 384)
# The 32-bit profiles do not hold for elements of a single word, nor the AVR's for primes of two.
SIZES = {
    ("binary", "avr"): DEGREES,
    ("binary", "8051"): DEGREES,
    ("binary", "picorv32"): [m for m in DEGREES if m > 32],
    ("prime", "arm7tdmi"): [bits for bits in PRIME_BITS if bits > 32],
    ("prime", "avr"): [bits for bits in PRIME_BITS if bits > 16],
    ("prime", "8051"): PRIME_BITS[:-2],  # its simulator is too slow for the others
    ("prime", "picorv32"): [bits for bits in PRIME_BITS if bits > 32],
    **{("methods", host): [41] for host in CPU_NAMES},
    **{("protocols", host): ["B-163", "P-192"] for host in CPU_NAMES},
}
METHODS = ({"method": "ladder"}, {"method": "naf", "validation": False})
WIDTHS = {"binary-rl": [None], "window": [2, 4], "naf": [4], "comb": [3, 5], "tnaf": [2, 4]}
WIDE_METHODS = [{"method": name, "window_bits": n} for name in WIDTHS for n in WIDTHS[name]]
LONG_SCALAR = 0x9E3779B97F
SCALAR = 0b1011001
MAX_ERROR_PCT = 10


def curve_of(kind, bits):
    if kind == "methods":
        return koblitz_curve(next_field(bits), 0)
    if kind == "binary":
        return random_curve("ec", next_field(bits), random.Random(2))
    return curve_from_table({"prime": next_prime_field(bits).prime, "a": -3, "b": 5}, "judged")


def error_pct(host, curve, partition, method, scalar):
    knobs = {"host": host, "partition": partition, **method}
    design = built(curve=curve, scalar_bits=scalar.bit_length(), **knobs)
    outcome = outcome_of(design, scalar)
    assert (outcome.outputs, outcome.on_time) == (curve.multiply(scalar, curve.base), True), knobs
    return 100 * (predicted(design, scalar).total / outcome.cycles - 1)


def protocol_errors(host, curves):
    print(f"{host}, protocols: the firmware's cycles, and the error in per cent")
    for curve, operation in few(product(curves, ("ecdh", "ecdsa-sign", "ecdsa-verify")), 1):
        knobs = {"operation": operation, "partition": "group", "blinding": 64, "random_z": True}
        design, scalar, point = choose_inputs(built(curve=curve, host=host, **knobs))
        outcome = outcome_of(design, scalar, point=point)
        assert (outcome.outputs, outcome.on_time) == (expected_answer(design, scalar, point), True)
        error = 100 * (predicted(design, scalar).total / outcome.cycles - 1)
        print(f"  {curve} {operation:12} {outcome.cycles:13,} {error:+6.1f}", flush=True)
        yield abs(error)


def main(names):
    verdicts = []
    kinds, hosts = (set(each).intersection(names) or each for each in zip(*SIZES, strict=True))
    for kind, host in few(
        [(kind, host) for kind, host in SIZES if kind in kinds and host in hosts], 1
    ):
        if kind == "protocols":
            worst = max(protocol_errors(host, SIZES[kind, host]))
            verdicts.append(at_most("worst error", worst, MAX_ERROR_PCT))
            continue
        print(f"{host}, {kind}: error in per cent, for {', '.join(PARTITIONS)}")
        sizes = []
        methods, scalar = (WIDE_METHODS, LONG_SCALAR) if kind == "methods" else (METHODS, SCALAR)
        for bits, method in few(product(SIZES[kind, host], methods), 1):
            curve = curve_of(kind, bits)
            errors = [error_pct(host, curve, each, method, scalar) for each in PARTITIONS]
            label = f"  {bits:3} bits {method['method']:9} {method.get('window_bits') or '':1}"
            print(label, *(f"{error:+6.1f}" for error in errors), flush=True)
            sizes += map(abs, errors)
        print(f"  median {median(sizes):.1f}")
        verdicts.append(at_most("worst error", max(sizes), MAX_ERROR_PCT))
    finish(verdicts)


if __name__ == "__main__":
    main(sys.argv[1:])
