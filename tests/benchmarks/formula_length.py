"""How the time of one evaluation grows with the length of a formula. Times are CPU seconds."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import hwsw_explore as hx
from tests.benchmarks.harness import TRIAL, at_most, few, finish

SHORT = 12 if TRIAL else 480
FACTOR = 10
DOUBLING = """extends: lopez-dahab
double (X1, Y1, Z1) -> (X3, Y3, Z3)
    ZZ = Z1^2;  Z3 = X1^2*ZZ;  T = b*ZZ^2;  X3 = X1^4 + T;  W = Y1
    {0}
    ---
    {0}
    Y3 = T*Z3 + X3*(a*Z3 + Y1^2 + T) + W + W
"""
# Each link is three operations, and each of them waits for the one before.
CASES = [
    ("W = (W*X1 + Z1)^2", {}),
    ("W = W*X1*Z1*Y1", {"multipliers": 2, "adders": 2}),
    ("W = W^8", {}),
    ("W = (W*X1 + Z1)^2", {"scheduler": "written", "multipliers": 3}),
    ("W = (W*X1 + Z1)^2", {"multipliers": 3, "issue": "blocking"}),
    ("W = (W*X1 + Z1)^2", {"storage": "ram", "max_registers": 9}),
    ("W = (W*X1 + Z1)^2", {"host": "arm7tdmi", "partition": "field"}),
]


def seconds(link, operations, knobs):
    with TemporaryDirectory() as folder:
        path = Path(folder, "long.txt")
        path.write_text(DOUBLING.format("\n".join([link] * (operations // 6))), encoding="utf-8")
        start = time.process_time()
        result = hx.evaluate(curve="sect113r1", scalar_bits=4, formulas=path, **knobs)
        assert result.verified
        return time.process_time() - start


def main():
    seconds(CASES[0][0], 6, {})  # so that no figure includes imports
    verdicts = []
    for link, knobs in few(CASES):
        short, long = (seconds(link, count, knobs) for count in (SHORT, FACTOR * SHORT))
        print(f"{link} {knobs}: {short:.2f} s for {SHORT}, {long:.2f} s for {FACTOR * SHORT}")
        verdicts.append(at_most("ratio", long / short, 1.5 * FACTOR))
    finish(verdicts)


if __name__ == "__main__":
    main()
