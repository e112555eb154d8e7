"""Every multiplier and inverter computes what the field does, however it is latched."""

import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Unit
from hwsw_explore.units.registry import INVERTER_KINDS, make_unit, takes
from tests.support.curves import fields, next_field
from tests.support.designs import BINARY_MULTIPLIERS
from tests.units import bench

pytestmark = pytest.mark.slow

each_kind = pytest.mark.parametrize("kind", [*BINARY_MULTIPLIERS, *INVERTER_KINDS])


def make(kind, field, digit, inverter_digit):
    divides = takes(kind, "divides")
    return make_unit(kind, field, divides, digit=digit, inverter_digit=inverter_digit, stages=1)


def every_size(kind, field):
    digits = range(1, field.m + 1) if takes(kind, "digit") else [None]
    inverter_digits = range(1, 2 * field.m) if takes(kind, "inverter_digit") else [None]
    return [make(kind, field, *sizes) for sizes in itertools.product(digits, inverter_digits)]


def mode_sets(unit):
    sizes = range(1, len(unit.operations) + 1)
    return [kinds for size in sizes for kinds in itertools.combinations(unit.operations, size)]


@each_kind
@pytest.mark.parametrize("latching", bench.LATCHINGS, ids=str)
def test_every_size_and_set_of_operations_in_a_tiny_field(kind, latching):
    for seed, unit in enumerate(every_size(kind, next_field(3))):
        for kinds in mode_sets(unit):
            bench.check(unit, latching, kinds, seed=seed)


@each_kind
@settings(max_examples=40, deadline=None)
@given(field=fields(2, 24), latching=st.sampled_from(bench.LATCHINGS), data=st.data())
def test_random_fields_and_sizes(kind, field, latching, data):
    digit = data.draw(st.integers(1, field.m), label="digit")
    inverter_digit = data.draw(st.integers(1, 2 * field.m - 1), label="inverter_digit")
    unit = make(kind, field, digit, inverter_digit)
    kinds = data.draw(st.sampled_from(mode_sets(unit)[::-1]), label="operations")
    bench.check(unit, latching, kinds, seed=data.draw(st.integers(), label="seed"))


@pytest.mark.parametrize("kind", ["umi1", "umi2", "umi2-alu", *INVERTER_KINDS])
@pytest.mark.parametrize("m", [2, 4, 7])
def test_inverts_every_element(kind, m):
    # The counters reach their limits only for a few operands.
    jobs = [(Kind.INV, (a,)) for a in range(1, 1 << m)]
    for size in range(1, min(m, 5) + 1):
        bench.check(make(kind, next_field(m), size, size), bench.BARE, jobs=jobs)


@each_kind
@pytest.mark.parametrize(
    ("field", "digit", "inverter_digit", "latching"),
    [
        (bench.HIGH_TAP_63, 63, 5, bench.LATCHINGS[1]),
        (bench.ALL_ONES_82, 9, 12, bench.LATCHINGS[2]),
        (bench.GF83, 1, 1, bench.BARE),
        (bench.GF83, 14, 3, bench.LATCHED),
        (bench.GF163, 42, 2, bench.LATCHED),
        (bench.GF571, 32, 8, bench.BARE),
    ],
    ids=["high-tap", "dense", "bit-serial", "83", "163", "571"],
)
def test_fields_of_cryptographic_size(kind, field, digit, inverter_digit, latching):
    unit = make(kind, field, digit, inverter_digit)
    extremes = (1, 1 << (field.m - 1), (1 << field.m) - 1)
    jobs = bench.random_jobs(field, unit.operations, random.Random(field.m), each=1)
    jobs += [(op, (value,) * op.arity) for value in extremes for op in unit.operations]
    bench.check(unit, latching, jobs=jobs)


@each_kind
def test_agrees_with_galois(kind, monkeypatch):
    galois = pytest.importorskip("galois")
    aes = galois.GF(2**8, irreducible_poly=0x11B, compile="python-calculate")

    def model(unit, operation, operands):
        a, b, c = (aes(value) for value in (*operands, 1, 1)[:3])
        if operation in (Kind.INV, Kind.DIV):
            return int(b / a)
        return int({Kind.ADD: a + b, Kind.MUL: a * b, Kind.MAC: a * b + c}[operation])

    monkeypatch.setattr(Unit, "model", model)
    bench.check(make(kind, BinaryField((8, 4, 3, 1, 0)), 3, 2), bench.LATCHED)


@pytest.mark.parametrize(
    ("kind", "field", "digit", "inverter_digit", "cycles"),
    [
        # Fan et al. (2011), sections 4.1.1, 4.2 and 5.1
        ("umi1", bench.GF83, 14, 3, {Kind.MUL: 6, Kind.MAC: 6, Kind.INV: 55}),
        ("umi1", bench.GF83, 4, 2, {Kind.MUL: 21, Kind.MAC: 21, Kind.INV: 83}),
        ("umi2", bench.GF83, 4, None, {Kind.MUL: 21, Kind.MAC: 21, Kind.INV: 83}),
        ("umi2", bench.GF83, 1, None, {Kind.MUL: 83, Kind.MAC: 83, Kind.INV: 332}),
        # Its two pairs take whole turns, where the paper has ceil(4m / digit) = 83.
        ("umi2-alu", bench.GF83, 4, None, {Kind.MUL: 21, Kind.MAC: 21, Kind.ADD: 0, Kind.INV: 84}),
        ("msd", bench.GF83, 1, None, {Kind.MUL: 83, Kind.MAC: 83}),
        ("left-shift", bench.GF83, None, 1, {Kind.INV: 166, Kind.DIV: 166}),
        ("right-shift", bench.GF83, None, 1, {Kind.INV: 165}),
        # Jiang et al. (2008)
        ("lsd", bench.GF163, 42, None, {Kind.MUL: 4, Kind.MAC: 4}),
        ("two-step", bench.GF163, None, None, {Kind.INV: 163, Kind.DIV: 163}),
    ],
)
def test_cycles_are_the_published_ones(kind, field, digit, inverter_digit, cycles):
    unit = make(kind, field, digit, inverter_digit)
    assert {op: unit.compute_cycles(op) for op in unit.operations} == cycles


@pytest.mark.parametrize("kind", [kind for kind in BINARY_MULTIPLIERS if kind != "umi2-alu"])
def test_a_one_cycle_multiplier_has_only_the_registers_that_latching_asks_for(kind):
    unit = make(kind, next_field(9), 9, 2)
    counts = [bench.flip_flops(bench.build(unit, each, [Kind.MUL])) for each in bench.LATCHINGS]
    assert counts == ([0, 9, 0, 9] if unit.reads_in_place else [0, 9, 18, 27])


@pytest.mark.parametrize(("umi", "plain"), [("umi1", "lsd"), ("umi2", "msd")])
def test_a_umi_that_never_inverts_is_a_plain_multiplier(umi, plain):
    first, second = (
        bench.build(make(kind, bench.GF83, 14, 3), bench.LATCHED, [Kind.MUL, Kind.MAC])
        for kind in (umi, plain)
    )
    assert len(first.logic) == len(second.logic)
    assert bench.flip_flops(first) == bench.flip_flops(second)


@pytest.mark.parametrize(("kind", "words"), [("umi1", 5), ("umi2", 4), ("umi2-alu", 4)])
def test_a_umi_multiplies_in_its_inverters_registers(kind, words):
    block = bench.build(make(kind, bench.GF83, 4, 3), bench.LATCHED)
    assert bench.flip_flops(block) // 83 == words  # Type I's fifth is its ring counter


@pytest.mark.parametrize("kind", ["lsd", "msd"])
def test_a_multiplier_is_built_from_words(kind):
    assert len(bench.build(make(kind, bench.GF163, 42, None), bench.LATCHED).logic) < 350
