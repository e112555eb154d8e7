"""Every outside vector for ECDH and ECDSA, through the simulated bus. Arguments name curves."""

import sys
import time

from tests.benchmarks.harness import TRIAL, at_most, few, finish
from tests.support.cores import Core
from tests.support.protocol_vectors import ITERATED, SUITES, iterated_x25519, quick_knobs
from tests.support.vectors import NIST_NAMES

CURVES = (*NIST_NAMES, *(f"P-{bits}" for bits in (192, 224, 256, 384, 521)), "Curve25519")


def verdicts(curve):
    for operation, suites in SUITES.items():
        found = {suite.__name__: vectors for suite in suites if (vectors := few(suite(curve)))}
        core = found and Core(**quick_knobs(curve, operation))
        for name, vectors in found.items():
            wrong = sum(not vector.holds(core) for vector in vectors)
            yield at_most(f"{curve}, {name.replace('_', ' ')}: wrong of {len(vectors)}", wrong, 0)
        if core and curve == "Curve25519":
            count = min(ITERATED) if TRIAL else max(ITERATED)
            wrong = iterated_x25519(core, count) != ITERATED[count]
            yield at_most(f"{curve}, iterated {count:,} times: wrong", wrong, 0)


if __name__ == "__main__":
    met = [each for curve in few(sys.argv[1:] or CURVES, 1) for each in verdicts(curve)]
    print(f"{time.process_time():.0f} CPU seconds")
    finish(met or [False])
