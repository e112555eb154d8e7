"""The group law, the interpreter and the simulated hardware agree, and so do the cycle counts."""

import random
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hwsw_explore as hx
from hwsw_explore.algebra.elliptic import decompress
from hwsw_explore.algebra.prime_curve import PrimeCurve
from hwsw_explore.compile.word_format import REPEAT, WAIT, FieldKey
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.clocks import at_clock
from hwsw_explore.evaluation.evaluate import Options, evaluate_build
from hwsw_explore.evaluation.figures import scalar_timeline
from hwsw_explore.evaluation.inputs import affine_form, interpret
from hwsw_explore.host.driver import drive
from hwsw_explore.ir.graph import INVALID
from hwsw_explore.rtl.top import generate
from hwsw_explore.sim.select import make_simulator
from tests.support.curves import prime_curve
from tests.support.designs import design_knobs, prime_design_knobs

pytestmark = pytest.mark.slow


def check_design(knobs, seed):
    """Run several multiplications in a row on one simulated coprocessor."""
    built = build(hx.Design(**knobs))
    built = at_clock(built, 1 if built.coprocessor else knobs.get("host_mhz") or 1)
    assert not built.coprocessor or built.coprocessor.machine.bus.kind == knobs["bus"]
    curve, rng = knobs["curve"], random.Random(seed)
    simulator = built.coprocessor and make_simulator(generate(built.coprocessor), "jit")
    bits = knobs["scalar_bits"]

    def run(scalar, point):
        outcome = drive(built.system, built.resolved.profile, built.job(scalar, point), simulator)
        if simulator and knobs["bus"] == "ports":
            # The next run's master starts with its strobe low. At worst this reads the status.
            simulator.drive(instruction=0, address=0)
            simulator.step(knobs["bus_cycles"])
        return outcome

    def is_valid(point):
        if built.recipe.program.takes_x_alone and isinstance(curve, PrimeCurve):
            return curve.decompress(point[0], 0) is not None
        if built.recipe.program.takes_x_alone:
            return decompress(curve.field, curve.f[2], curve.f[0], point[0], 0) is not None
        return curve.contains(tuple(point))

    if knobs["validation"] and not built.method.fixed_base:
        bad = list(curve.random_element(rng))
        while is_valid(bad):
            bad[rng.randrange(len(bad))] = curve.field.random(rng)
        outcome = run(rng.getrandbits(bits) | 1, bad)
        assert (outcome.causes, outcome.outputs) == ((INVALID,), (0,) * len(outcome.outputs))
    for scalar in (rng.getrandbits(bits) | 1 << bits - 1, rng.getrandbits(bits), 0, 1):
        point = curve.base if built.method.fixed_base else curve.random_element(rng)
        outcome = run(scalar, point)
        assert outcome.on_time
        assert not knobs["fixed_length"] or outcome.cycles == scalar_timeline(built, 1).total
        assert outcome.cycles == scalar_timeline(built, scalar).total
        try:
            interpreted = interpret(built, scalar, point)
        except hx.ExceptionalInputError:
            if outcome.causes and (knobs["validation"] or knobs["partition"] == "full"):
                assert not any(outcome.outputs)
            if not outcome.causes:
                with pytest.raises(hx.ExceptionalInputError):
                    affine_form(built, outcome.outputs, point)
            continue
        assert interpreted == curve.multiply(scalar, point)[: 1 if knobs["output"] == "x" else None]
        assert not outcome.causes
        assert affine_form(built, outcome.outputs, point) == interpreted
        if scalar > 1:
            figures = evaluate_build(built, Options(), simulate=False, scalar=scalar, point=point)
            assert figures.cycles_bound <= figures.cycles == outcome.cycles <= figures.cycles_max


@given(design_knobs(), st.integers(0, 999))
def test_full_hardware(knobs, seed):
    check_design(knobs, seed)


@settings(max_examples=settings.default.max_examples * 2 // 3)
@given(design_knobs(("multiplier", "field", "group", "software")), st.integers(0, 999))
def test_partitions(knobs, seed):
    check_design(knobs, seed)


@settings(max_examples=settings.default.max_examples // 2)
@given(prime_design_knobs(), st.integers(0, 999))
def test_full_hardware_in_a_prime_field(knobs, seed):
    check_design(knobs, seed)


@settings(max_examples=settings.default.max_examples // 3)
@given(prime_design_knobs(("multiplier", "field", "group", "software")), st.integers(0, 999))
def test_partitions_in_a_prime_field(knobs, seed):
    check_design(knobs, seed)


@settings(max_examples=settings.default.max_examples // 3)
@given(design_knobs(), st.integers(0, 999), st.integers(1, 12))
def test_a_register_limit_is_kept_or_a_working_one_is_named(knobs, seed, fewer):
    check_register_limit(knobs, seed, fewer)


@settings(max_examples=settings.default.max_examples // 12)
@given(prime_design_knobs(curves=["a3-5", "montgomery-8"]), st.integers(0, 999), st.integers(1, 4))
def test_a_register_limit_in_a_prime_field(knobs, seed, fewer):
    check_register_limit(knobs, seed, fewer)


def test_the_exact_scheduler_in_a_prime_field():
    knobs = {"curve": prime_curve("montgomery-8"), "output": "x", "digit": 3, "stages": 2}
    exact, listed = (hx.evaluate(**knobs, scheduler=name) for name in ("exact", "list"))
    assert (exact.verified, exact.optimality) == (True, "optimal")
    assert exact.cycles <= listed.cycles


def check_register_limit(knobs, seed, fewer):
    limit = max(1, build(hx.Design(**knobs)).system.schedule.registers - fewer)
    try:
        build(hx.Design(**knobs, max_registers=limit))
    except hx.InfeasibleError as error:
        limit = int(re.search(r"max_registers=(\d+) works", str(error))[1])
    schedule = build(hx.Design(**knobs, max_registers=limit)).system.schedule
    assert schedule.registers - len(schedule.spares) <= limit
    check_design(knobs | {"max_registers": limit}, seed)


@settings(max_examples=settings.default.max_examples // 8)
@given(design_knobs(), st.integers(0, 999))
def test_the_exact_scheduler(knobs, seed):
    knobs |= {"inverters": knobs["inverters"] or 1, "scheduler": "exact"}
    check_design(knobs, seed)
    exact, listed = (build(hx.Design(**knobs | {"scheduler": s})) for s in ("exact", "list"))
    for ours, theirs in zip(
        exact.system.schedule.blocks, listed.system.schedule.blocks, strict=True
    ):
        assert ours.proven <= ours.interval <= theirs.interval


def damaged(built, key):
    """The design with one bit flipped in a field of the loop's first word."""
    microcode = built.coprocessor.microcode
    position = next(low for field, low, _ in microcode.format.layout() if field == key)
    words = list(microcode.words)
    words[microcode.entries[0]] ^= 1 << position
    hardware = replace(built.coprocessor, microcode=replace(microcode, words=tuple(words)))
    return replace(built, system=replace(built.system, coprocessor=hardware))


@pytest.mark.parametrize("simulator", ["pyrtl", "jit"])
@pytest.mark.parametrize("key", [FieldKey("from", 0, 0), FieldKey("op", 0), WAIT, REPEAT], ids=str)
def test_a_damaged_word_is_not_verified(key, simulator):
    built = build(hx.Design(curve="sect113r1", digit=57, scalar_bits=12, issue="blocking"))
    assert evaluate_build(built, Options(simulator)).verified
    result = evaluate_build(damaged(built, key), Options(simulator))
    assert (result.verified, result.status) == (False, "error")
    assert result.reason
