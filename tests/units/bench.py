"""Fields, latchings and shorthands for testing units on the bench of `hwsw check`."""

import itertools
import random

import pyrtl

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.checks.bench import UnitBench
from hwsw_explore.checks.simulation import Vector, simulate
from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Latching

LATCHINGS = [Latching(*flags) for flags in itertools.product((False, True), repeat=2)]
BARE, LATCHED = LATCHINGS[0], LATCHINGS[-1]

GF83 = BinaryField((83, 7, 4, 2, 0))
GF163 = BinaryField((163, 7, 6, 3, 0))
GF233 = BinaryField((233, 74, 0))
GF571 = BinaryField((571, 10, 5, 2, 0))
ALL_ONES_82 = BinaryField(tuple(range(82, -1, -1)))
HIGH_TAP_63 = BinaryField((63, 62, 0))


def build(unit, latching, kinds=None):
    return UnitBench(unit, latching, tuple(kinds or unit.operations)).block()


def flip_flops(block):
    return sum(len(register) for register in block.wirevector_subset(pyrtl.Register))


def random_jobs(field, kinds, rng, each=3):
    """`each` jobs of every kind, shuffled. The first of a kind has no extreme operand."""
    extremes = (0, 1, 1 << (field.m - 1), (1 << field.m) - 1)

    def operands(kind, plain):
        values = [
            field.random(rng) if plain or rng.random() < 0.5 else rng.choice(extremes)
            for _ in range(kind.arity)
        ]
        if kind in (Kind.INV, Kind.DIV):
            values[0] = values[0] or 1
        return tuple(values)

    jobs = [Vector(kind, operands(kind, plain=i == 0)) for kind in kinds for i in range(each)]
    rng.shuffle(jobs)
    return jobs


def check(unit, latching, kinds=None, jobs=None, seed=0):
    """Assert that the unit agrees with its model, and that its registers keep the contract."""
    rng = random.Random(seed)
    latching = LATCHED if unit.streams_operands else latching  # as every unit of a RAM is
    bench = UnitBench(unit, latching, tuple(kinds or unit.operations))
    registers = bench.block().wirevector_subset(pyrtl.Register)
    assert all(wire.reset_value is None and wire.name.startswith("unit_") for wire in registers)
    vectors = [Vector(*job) for job in jobs or random_jobs(unit.field, bench.kinds, rng)]
    assert simulate(bench, vectors, rng) == {}, bench
