"""What is proved is right, and what is wrong gets a true counterexample."""

import itertools
import random
from functools import cache

import pyrtl
import pytest

from hwsw_explore.checks import anf, proof
from hwsw_explore.checks.bench import Arrival, UnitBench
from hwsw_explore.checks.simulation import Vector, simulate
from hwsw_explore.checks.specification import SymbolicField, general_operands
from hwsw_explore.errors import CheckError
from hwsw_explore.ir.graph import ChainedProduct, Kind
from hwsw_explore.units.adder import Adder
from hwsw_explore.units.chained import ChainedMultiplier
from hwsw_explore.units.karatsuba import KaratsubaMultiplier
from hwsw_explore.units.left_shift import LeftShiftInverter
from hwsw_explore.units.lsd import LsdMultiplier
from hwsw_explore.units.msd import MsdMultiplier
from hwsw_explore.units.squarer import Squarer
from hwsw_explore.units.umi1 import Umi1
from hwsw_explore.units.umi2 import Umi2
from hwsw_explore.units.wires import delayed, hold, resize
from tests.checks.faults import RARE_BITS, faulty, one_changed_gate, rare_fault, verdicts
from tests.support.curves import next_field
from tests.units.bench import BARE, GF83, GF163, LATCHED, LATCHINGS

GF3, GF5, GF29 = next_field(3), next_field(5), next_field(29)
CHAINS = (
    Kind.MUL,
    ChainedProduct((True, True), (2, 1), adds=True, squares=True),
    ChainedProduct((True, False), (0, 2)),
)


@cache
def galois_field(field):
    galois = pytest.importorskip("galois")
    return galois.GF(2**field.m, irreducible_poly=field.modulus, compile="python-calculate")


def galois_product(field, a, b):
    poly = pytest.importorskip("galois").Poly.Int
    return int(poly(a) * poly(b) % poly(field.modulus))


def prove(unit, latching, kind):
    bench = UnitBench(unit, latching, (kind,))
    arrival = Arrival((0,) * kind.arity, int(latching.inputs))
    return proof.prove(bench, proof.transition_logic(bench), kind, arrival)


def replay(unit, kind, operands):
    """What a combinational unit makes of `operands` in PyRTL's own simulator."""
    simulation = pyrtl.Simulation(tracer=None, block=UnitBench(unit, BARE, (kind,)).block())
    inputs = {"run": 1, "last": 1}
    for n, operand in enumerate(operands):
        inputs |= {f"operand{n}": operand, f"load{n}": 1}
    simulation.step(inputs)
    return simulation.inspect("result")


@pytest.mark.parametrize("latching", LATCHINGS, ids=str)
@pytest.mark.parametrize(
    "unit",
    [
        LsdMultiplier(GF29, 29),
        LsdMultiplier(GF29, 4),
        MsdMultiplier(GF29, 1),
        KaratsubaMultiplier(GF29, 1),
        KaratsubaMultiplier(GF29, 5),
        Umi1(GF5, 2, 3),
        Umi2(GF5, 3),
    ],
    ids=lambda unit: type(unit).__name__,
)
def test_products_are_proved_and_inverses_only_tested(unit, latching):
    found = {check.operation: check.verdict for check in verdicts(unit, latching)}
    assert found == {kind: "tested" if kind is Kind.INV else "proved" for kind in unit.operations}


@pytest.mark.parametrize("latching", [BARE, LATCHED], ids=str)
@pytest.mark.parametrize("unit", [Adder, Squarer])
def test_linear_units_are_proved(unit, latching):
    assert [check.verdict for check in verdicts(unit(GF163), latching)] == ["proved"]


@pytest.mark.parametrize("latching", LATCHINGS, ids=str)
def test_chained_products_are_proved(latching):
    unit = ChainedMultiplier(GF29, KaratsubaMultiplier(GF29, 2))
    assert [check.verdict for check in verdicts(unit, latching, CHAINS)] == ["proved"] * 3


@pytest.mark.parametrize("form", CHAINS[1:], ids=str)
def test_the_change_of_variables_leaves_no_operands_out(form):
    field = next_field(2)
    primes = anf.variables(2 * form.arity)
    free = [[{primes[2 * n]}, {primes[2 * n + 1]}] for n in range(form.arity)]
    operands = general_operands(SymbolicField(field, anf.WorkLimit()), form, free)
    points = [1]
    for prime in primes:
        points += [point * prime for point in points]
    reached = {tuple(anf.value_at(operand, point) for operand in operands) for point in points}
    assert reached == set(itertools.product(range(4), repeat=form.arity))


@pytest.mark.parametrize(
    ("unit", "latching"),
    [(LsdMultiplier(GF3, 3), BARE), (MsdMultiplier(GF3, 1), LATCHED), (Umi2(GF3, 2), BARE)],
    ids=["full-width", "bit-serial", "digit-serial"],
)
def test_the_proof_agrees_with_exhaustive_simulation_on_changed_gates(unit, latching):
    vectors = [Vector(Kind.MUL, pair) for pair in itertools.product(range(8), repeat=2)] * 3
    gf, caught = galois_field(GF3), 0
    for seed in range(40):
        mutant = faulty(unit, one_changed_gate(seed))
        bench = UnitBench(mutant, latching, (Kind.MUL,))
        example = prove(mutant, latching, Kind.MUL)
        assert bool(example) == bool(simulate(bench, vectors, random.Random(seed))), seed
        if example:
            caught += 1
            assert example.actual != example.expected == gf(example.operands).prod()
    assert caught >= 20


def test_a_changed_gate_in_a_karatsuba_multiplier_gets_operands_that_show_it():
    caught = 0
    for seed in range(30):
        mutant = faulty(KaratsubaMultiplier(GF29, 1), one_changed_gate(seed))
        example = prove(mutant, BARE, Kind.MUL)
        (check,) = verdicts(mutant, BARE, [Kind.MUL])
        assert check.verdict == ("failed" if example else "proved"), seed
        if example:
            caught += 1
            assert example.expected == galois_product(GF29, *example.operands)
            assert example.actual == replay(mutant, Kind.MUL, example.operands) != example.expected
    assert caught >= 20


def test_a_changed_gate_in_a_chained_product_gets_operands_that_show_it():
    unit, form = ChainedMultiplier(GF5, LsdMultiplier(GF5, 5)), CHAINS[1]
    mutants = [faulty(unit, one_changed_gate(seed)) for seed in range(20)]
    caught = [(mutant, example) for mutant in mutants if (example := prove(mutant, BARE, form))]
    assert len(caught) >= 10
    for mutant, example in caught:
        a, b, c, a2, b2 = galois_field(GF5)(example.operands)
        assert example.expected == ((a + a2) ** 4 * (b + b2) ** 2 + c) ** 2
        assert example.actual == replay(mutant, form, example.operands) != example.expected


def test_changed_gates_in_an_inverter_are_caught_by_simulation():
    vectors = [Vector(Kind.INV, (a,)) for a in range(1, 128)] * 2
    caught = 0
    for seed in range(20):
        mutant = faulty(LeftShiftInverter(next_field(7), 2), one_changed_gate(seed))
        (check,) = verdicts(mutant, BARE)
        wrong = simulate(UnitBench(mutant, BARE, (Kind.INV,)), vectors, random.Random(seed))
        assert check.verdict == ("failed" if wrong else "tested"), seed
        caught += bool(wrong)
    assert caught >= 10


def test_only_the_proof_finds_a_rare_fault():
    mutant = faulty(KaratsubaMultiplier(GF83, 1), rare_fault)
    (check,) = verdicts(mutant, BARE, [Kind.MUL])
    assert (check.verdict, check.note) == ("failed", "found by the proof")
    example = check.counterexample
    assert all(example.operands[0] >> place & 1 for place in RARE_BITS)
    assert example.expected == galois_product(GF83, *example.operands)
    assert example.actual == replay(mutant, Kind.MUL, example.operands) == example.expected ^ 1


def test_the_proof_finds_a_rare_dependence_on_garbage():
    def fault(controls, result):
        stale = delayed("unit_stale", controls.operands[0], 1)
        return result ^ resize(pyrtl.and_all_bits(stale[:-1]) & ~stale[-1], len(result))

    (check,) = verdicts(faulty(Squarer(GF83), fault), BARE)
    assert (check.verdict, check.note) == ("failed", "found by the proof")


@pytest.mark.parametrize(
    ("trigger", "storing"),
    [
        (lambda controls: delayed("unit_late", controls.loads[0], 3), {"store": 3}),
        (lambda controls: controls.loads[0], {"overlap": 1}),
    ],
    ids=["while it waits", "under the next operation"],
)
def test_the_proof_follows_a_latched_result_until_it_is_stored(trigger, storing):
    def fault(controls, result):
        a = hold("unit_operand", controls.loads[0], controls.operands[0])
        rare = pyrtl.rtl_all(*(a[place] for place in RARE_BITS), ~a[4], a[6])
        return result ^ resize(trigger(controls) & rare, len(result))

    assert verdicts(Squarer(GF83), LATCHED, **storing)[0].verdict == "proved"
    (check,) = verdicts(faulty(Squarer(GF83), fault), LATCHED, **storing)
    assert (check.verdict, check.note) == ("failed", "found by the proof")


@pytest.mark.parametrize("port", ["operand", "register"])
def test_simulation_drives_garbage(port):
    def fault(controls, result):
        if port == "operand":  # valid only while it is loaded
            return result ^ pyrtl.select(controls.loads[0], 0, controls.operands[0])
        never_written = pyrtl.Register(len(result), "unit_garbage")
        never_written.next <<= never_written
        return result ^ never_written

    (check,) = verdicts(faulty(LsdMultiplier(GF29, 8), fault), BARE, [Kind.MUL])
    assert (check.verdict, check.note) == ("failed", "found by simulation")


def test_a_form_of_exponential_size_is_given_up(monkeypatch):
    def harmless(controls, result):
        a = controls.operands[0]
        return result ^ resize(~pyrtl.or_all_bits(a) & a[0], len(result))

    monkeypatch.setattr(anf, "MAX_HELD", 100_000)
    (check,) = verdicts(faulty(Squarer(GF83), harmless), BARE)
    assert (check.verdict, check.note) == ("tested", "the proof is too large")


@pytest.mark.parametrize(("module", "limit"), [(anf, "MAX_WORK"), (proof, "MAX_UNROLLED")])
def test_each_limit_ends_a_proof(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1000)
    (check,) = verdicts(LsdMultiplier(GF29, 4), BARE, [Kind.MUL])
    assert (check.verdict, check.note) == ("tested", "the proof is too large")


def test_a_unit_with_a_rom_is_only_tested():
    def table(controls, result):
        squares = [GF5.sqr(a) for a in range(32)]
        rom = pyrtl.RomBlock(5, 5, squares, asynchronous=True)
        return pyrtl.as_wires(rom[controls.operands[0]])

    (check,) = verdicts(faulty(Squarer(GF5), table), BARE)
    assert (check.verdict, check.note) == (
        "tested",
        "it has logic that cannot be expanded to gates",
    )


def test_a_result_of_the_wrong_width_is_refused():
    with pytest.raises(CheckError, match=r"Faulty\.build must return 5 bits, not 4"):
        verdicts(faulty(Squarer(GF5), lambda controls, result: result[:4]), BARE)
