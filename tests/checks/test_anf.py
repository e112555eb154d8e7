"""Normal forms of gate networks, against truth tables."""

import random
from math import prod

import pytest

from hwsw_explore.checks import anf
from hwsw_explore.netlist.gates import HIGH, LOW, Gates

PRIMES = [2, 3, 5, 7, 11]
ROWS = range(1 << len(PRIMES))
ALL = (1 << len(ROWS)) - 1


def test_variables_are_the_first_primes():
    assert [anf.variables(count) for count in range(6)] == [PRIMES[:count] for count in range(6)]
    assert anf.variables(10_000)[-1] == 104_729  # OEIS A006988


@pytest.mark.parametrize("seed", range(30))
def test_a_random_network_has_the_form_of_its_truth_table(seed):
    rng, gates = random.Random(seed), Gates()
    sources = gates.sources(len(PRIMES))
    pool = [(s, sum((row >> i & 1) << row for row in ROWS)) for i, s in enumerate(sources)]
    pool += [(LOW, 0), (HIGH, ALL)]
    for _ in range(40):
        (a, x), (b, y), (c, z) = (rng.choice(pool) for _ in range(3))
        options = [
            (gates.both(a, b), x & y),
            (gates.differ(a, b), x ^ y),
            (gates.choose(a, b, c), x & y | ~x & z),
            (a ^ 1, x ^ ALL),
        ]
        pool.append(rng.choice(options))
    outputs, tables = zip(*rng.choices(pool, k=8), strict=True)
    given = {source: {prime} for source, prime in zip(sources, PRIMES, strict=True)}
    forms = anf.normal_forms(gates.finish(), outputs, given, anf.WorkLimit())
    for row in ROWS:
        point = prod(prime for i, prime in enumerate(PRIMES) if row >> i & 1)
        expected = sum((table >> row & 1) << place for place, table in enumerate(tables))
        assert anf.value_at(forms, point) == expected
