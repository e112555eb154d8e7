"""The C routines of prime fields against Python's integers: natively, and on the four CPUs."""

import ctypes
import random
from dataclasses import replace
from itertools import product

import pytest

from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.compile.host_program import ADD, MUL, REDUCE, SQR, SUB, Compute
from hwsw_explore.host.cpus.registry import CPUS
from hwsw_explore.host.driver import Multiplication
from hwsw_explore.host.firmware.run import run_firmware
from hwsw_explore.ir.graph import Literal
from hwsw_explore.machine.assemble import in_software
from tests.support.c_libraries import field_library, load, store
from tests.support.hosts import built, require_cpu

pytestmark = pytest.mark.slow

P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
# Primes just below and just above the end of a word.
PRIMES = (3, 13, 251, 257, 2**32 - 5, 2**32 + 15, 2**64 - 59, P256, 2**521 - 1, 2**1024 - 105)


def held(prime):
    return in_software(PrimeField(prime))


def cases(prime, values):
    """Each routine with its operands and its result."""
    inverse = pow(2, -held(prime).radix_bits, prime)
    longest = (1 << prime.bit_length()) - 1
    for a, b in product(values, repeat=2):
        yield ADD, (a, b), (a + b) % prime
        yield SUB, (a, b), (a - b) % prime
        yield MUL, (a, b), a * b * inverse % prime
    for a in values:
        yield SQR, (a,), a * a * inverse % prime
        yield REDUCE, (a,), a
    for a in (prime, longest):
        yield REDUCE, (a,), a - prime
        yield SUB, (a, a - prime), prime
        yield SUB, (a, 0), a
        yield MUL, (a, prime - 1), -a * inverse % prime
        yield MUL, (prime - 1, a), -a * inverse % prime


@pytest.mark.parametrize("word_bits", [8, 32])
@pytest.mark.parametrize("prime", PRIMES, ids=int.bit_length)
def test_each_routine_gives_what_integers_do(prime, word_bits, tmp_path):
    library, rng = field_library(held(prime), word_bits, tmp_path), random.Random(prime)
    bits = prime.bit_length()
    size = -(-bits // word_bits) * word_bits // 8
    edges = [0, 1, 2, prime - 2, prime - 1, prime // 2, prime // 2 + 1, (1 << bits - 1) - 1]
    values = range(prime) if prime < 20 else edges + [rng.randrange(prime) for _ in range(4)]
    cells = [ctypes.create_string_buffer(size) for _ in range(3)]
    for (routine, operands, expected), target in product(cases(prime, values), cells):
        for cell, value in zip(cells, operands, strict=False):
            store(cell, value, size)
        getattr(library, f"my_field_{routine}")(target, *cells[: len(operands)])
        assert load(target, size) == expected, (routine, operands)


def run_steps(cpu, prime, steps, values):
    """Run the steps as firmware, on cells that hold the values. Cells 0 and 1 come out."""
    design = built(curve="sect113r1", host=cpu, partition="software", method="binary")
    host = replace(
        design.system.host,
        cells=len(values),
        constants=tuple(enumerate(map(Literal, values))),
        inputs=(0, 1),
        outputs=(0, 1),
        prologue=tuple(steps),
        body=tuple((name, ()) for name, _ in design.system.host.body),
        epilogue=(),
    )
    system = replace(design.system, host=host, field=held(prime))
    job = Multiplication(system.field, 1, design.method.recode(1), values[:2], {})
    return run_firmware(system, design.resolved.profile, job, None)


@pytest.mark.parametrize("prime", [251, 2**72 - 93], ids=int.bit_length)
@pytest.mark.parametrize("cpu", CPUS)
def test_a_cpu_takes_the_same_cycles_for_any_operands(cpu, prime):
    """Operands with short words would end the ARM's multiplier early."""
    require_cpu(cpu)
    inverse, cycles = pow(2, -held(prime).radix_bits, prime), set()
    steps = [
        Compute(MUL, 2, (0, 1)),
        Compute(SQR, 3, (1,)),
        Compute(SUB, 1, (3, 0)),
        Compute(ADD, 0, (0, 2)),
        Compute(REDUCE, 0, (0,)),
    ]
    for a, b in ((0, 1), (prime - 1, prime - 2), (prime // 3, prime // 7)):
        outcome = run_steps(cpu, prime, steps, [a, b, 0, 0])
        assert outcome.outputs == ((a + a * b * inverse) % prime, (b * b * inverse - a) % prime)
        cycles.add(outcome.cycles)
    assert len(cycles) == 1


def test_the_8051_takes_the_same_cycles_wherever_a_cell_lies():
    """A key chooses cells, and some cell holds the last byte of a 256-byte page."""
    require_cpu("8051")

    def cycles(cells):
        steps = [Compute(name, cell, (cell, cell)) for cell in cells for name in (MUL, ADD, SUB)]
        steps += [Compute(REDUCE, cell, (cell,)) for cell in cells]
        return run_steps("8051", 2**72 - 93, steps, [0] * 64).cycles

    assert cycles(range(60)) == cycles([0] * 60)
