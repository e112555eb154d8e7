"""The units of prime fields against Python's integers, on the bench of `hwsw check`."""

import random
from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.checks.bench import UnitBench
from hwsw_explore.checks.simulation import Vector, edge_values, operand_bounds, simulate
from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.prime.adder import ModularAdder
from hwsw_explore.units.prime.solinas import has_special_form
from hwsw_explore.units.registry import make_unit
from tests.support.curves import next_prime_field
from tests.units.bench import BARE, LATCHINGS

KINDS = ["montgomery", "solinas"]
STANDARD = ["P-192", "P-224", "P-256", "P-384", "P-521", "secp256k1", "Curve25519"]
#: Just above a power of two and just below, of special form and not, in one segment and in several.
FIELDS = [
    *map(PrimeField, (257, 8191, 2**31 - 1, 2**62 + 135, 2**64 - 2**32 + 1, 2**96 - 17)),
    *map(next_prime_field, (11, 47, 100)),
]


def wrong(unit, vectors, latching=BARE, seed=0):
    kinds = tuple(kind for kind in unit.operations if any(each.kind is kind for each in vectors))
    rng = random.Random(seed)
    return simulate(UnitBench(unit, latching, kinds), rng.sample(vectors, len(vectors)), rng)


def every_vector(unit, kinds):
    ranges = {kind: map(range, operand_bounds(unit.representation, kind)) for kind in kinds}
    return [Vector(kind, operands) for kind in kinds for operands in product(*ranges[kind])]


@pytest.mark.parametrize("lazy", [False, True])
def test_the_models_are_the_integers_own(lazy):
    field, bound = PrimeField(11), 11 << lazy
    adder = ModularAdder(field, lazy, 1)
    montgomery, solinas = (make_unit(k, field, lazy=lazy, digit=3, limb=4, stages=1) for k in KINDS)
    for a, b in product(range(bound), repeat=2):
        assert adder.model(Kind.ADD, (a, b)) == (a + b) % bound
        assert adder.model(Kind.SUB, (a, b)) == (a - b) % bound
        assert adder.model(Kind.REDUCE, (a,)) == a % 11
        assert solinas.model(Kind.MUL, (a, b)) == a * b % 11
        assert montgomery.model(Kind.MUL, (a, b)) * 2**6 % 11 == a * b % 11


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("prime", [3, 5, 7, 11, 13, 17])
def test_the_adder_on_every_operand_of_a_tiny_prime(prime, lazy):
    adder = ModularAdder(PrimeField(prime), lazy, 1 + prime % 4)
    assert wrong(adder, every_vector(adder, adder.operations)) == {}


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "prime", [3, 5, 7, *(pytest.param(p, marks=pytest.mark.slow) for p in (11, 17))]
)
def test_the_multipliers_on_every_operand_of_a_tiny_prime(prime, kind, lazy):
    field = PrimeField(prime)
    sizes = sorted({1, 2, field.bits})
    for stages, (digit, limb) in enumerate(product(sizes, sizes), 1):
        unit = make_unit(kind, field, lazy=lazy, digit=digit, limb=limb, stages=stages, dsp=(5, 5))
        kinds = [Kind.MUL, *[Kind.MAC] * (prime < 7)]
        assert wrong(unit, every_vector(unit, kinds), LATCHINGS[stages % 4]) == {}, unit


@st.composite
def edge_vectors(draw, unit):
    """Operations whose operands are at their bounds, or next to a run of ones."""
    field = unit.representation

    def operand(bound):
        powers = st.integers(0, field.register_bits).map(lambda exponent: 1 << exponent)
        edges = st.sampled_from(edge_values(field, bound)) | powers
        return st.builds(lambda edge, step: (edge + step) % bound, edges, st.integers(-2, 2))

    def vector(kind):
        operands = st.tuples(*map(operand, operand_bounds(field, kind)))
        return operands.map(lambda values: Vector(kind, values))

    kinds = draw(st.lists(st.sampled_from(unit.operations), min_size=1, unique=True))
    largest = [Vector(k, tuple(n - 1 for n in operand_bounds(field, k))) for k in kinds]
    return largest + draw(st.lists(st.one_of(*map(vector, kinds)), min_size=8, max_size=16))


@pytest.mark.slow
@given(st.data(), st.sampled_from(FIELDS), st.sampled_from(KINDS), st.sampled_from(LATCHINGS))
def test_any_multiplier_at_the_edges_of_its_bounds(data, field, kind, latching):
    assume(kind != "solinas" or has_special_form(field))
    sizes = st.just(field.bits) | st.integers(1 + field.bits // 8, field.bits)
    knobs = {"digit": sizes, "limb": sizes, "stages": st.integers(1, 16), "lazy": st.booleans()}
    knobs["dsp"] = st.sampled_from([(24, 17), (18, 18), None])
    unit = make_unit(kind, field, **data.draw(st.fixed_dictionaries(knobs)))
    assert wrong(unit, data.draw(edge_vectors(unit)), latching) == {}


@settings(max_examples=settings.default.max_examples // 2)
@given(
    st.data(),
    st.sampled_from([*FIELDS, *(load_curve(name).field for name in STANDARD)]),
    st.sampled_from(LATCHINGS),
)
def test_any_adder_at_the_edges_of_its_bounds(data, field, latching):
    adder = ModularAdder(field, data.draw(st.booleans()), data.draw(st.integers(1, 4)))
    assert wrong(adder, data.draw(edge_vectors(adder)), latching) == {}


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("curve", STANDARD)
def test_the_standard_primes_at_the_edges_of_their_bounds(curve, kind):
    field = load_curve(curve).field
    for lazy, digit in ((True, 24), (False, 64)):
        unit = make_unit(kind, field, lazy=lazy, digit=digit, limb=128, stages=3, dsp=(24, 17))
        edges = edge_values(unit.representation, unit.representation.bound)
        assert wrong(unit, [Vector(Kind.MUL, pair) for pair in product(edges, edges)]) == {}


@pytest.mark.parametrize("lazy", [False, True])
def test_the_bench_finds_a_missing_last_subtraction(lazy, monkeypatch):
    from hwsw_explore.units.prime import montgomery

    whole = montgomery.bring_below
    monkeypatch.setattr(
        montgomery, "bring_below", lambda s, h, n, bound: whole(s, h, bound - 1, bound)
    )
    unit = make_unit("montgomery", PrimeField(13), lazy=lazy, digit=2, limb=4, stages=1)
    monkeypatch.setattr("hwsw_explore.units.prime.base._registers", lambda *_: ())
    # Lazy reduction is just the proof that it is not needed.
    assert bool(wrong(unit, every_vector(unit, [Kind.MUL]))) != lazy


def test_latency_and_issue_interval_are_apart():
    field = load_curve("P-256").field
    for stages in (1, 6):
        serial = make_unit("solinas", field, lazy=False, digit=64, limb=64, stages=stages)
        whole = make_unit("solinas", field, lazy=True, digit=256, limb=256, stages=stages)
        assert (serial.compute_cycles(Kind.MUL), serial.pipeline_cycles) == (16, 3 + stages)
        assert (whole.compute_cycles(Kind.MUL), whole.pipeline_cycles) == (1, stages - 1)
        assert serial.compute_cycles(Kind.SCALE) == 4


def test_which_primes_have_a_special_form():
    assert all(has_special_form(load_curve(name).field) for name in STANDARD)
    # The second prime is dense, but divides 2^128 - 3.
    assert not any(has_special_form(load_curve(n).field) for n in ("brainpoolP256r1", "secp112r1"))
