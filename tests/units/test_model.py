"""A unit's model is the field's own operation, as galois computes it."""

import itertools
import random

import pytest

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.ir.graph import ChainedProduct, Kind
from hwsw_explore.units.adder import Adder

galois = pytest.importorskip("galois")
FIELD = BinaryField((8, 4, 3, 1, 0))


@pytest.fixture(scope="module")
def samples():
    aes = galois.GF(2**8, irreducible_poly=0x11B, compile="python-calculate")
    rng = random.Random(0)
    return [[aes(rng.randrange(1, 256)) for _ in range(5)] for _ in range(8)]


def model(kind, operands):
    return Adder(FIELD).model(kind, [int(each) for each in operands[: kind.arity]])


def test_plain_operations(samples):
    for a, b, c, *_ in samples:
        expected = {
            Kind.ADD: a + b,
            Kind.SUB: a - b,
            Kind.REDUCE: a,
            Kind.MUL: a * b,
            Kind.SCALE: a * b,
            Kind.SQR: a**2,
            Kind.INV: a**-1,
            Kind.MAC: a * b + c,
            Kind.DIV: b / a,
            # The order's units are given another field, and do the same in it.
            Kind.ORDER_MUL: a * b,
            Kind.ORDER_MAC: a * b + c,
            Kind.ORDER_INV: a**-1,
            Kind.XOR: int(a) ^ int(b),
            Kind.IS_ZERO: 0,
            Kind.SCALAR: a,
        }
        assert {kind: model(kind, (a, b, c)) for kind in Kind} == expected


def test_chained_products(samples):
    sums = [(False, False), (True, False), (True, True)]
    squarings = itertools.product(range(3), repeat=2)
    forms = itertools.product(sums, squarings, (False, True), (False, True))
    for form, operands in zip(itertools.starmap(ChainedProduct, forms), itertools.cycle(samples)):
        a, b, c, a2, b2 = operands
        left = (a + a2 if form.sums[0] else a) ** 2 ** form.squarings[0]
        right = (b + b2 if form.sums[1] else b) ** 2 ** form.squarings[1]
        total = left * right + c if form.adds else left * right
        assert model(form, operands) == (total**2 if form.squares else total)
