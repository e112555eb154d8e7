"""The standard, the interpreter and the simulated system agree on every operation."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hwsw_explore as hx
from hwsw_explore.algorithms.methods import METHODS
from hwsw_explore.algorithms.methods.regular import RegularMethod
from hwsw_explore.evaluation.arguments import with_random_bits
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.clocks import at_clock
from hwsw_explore.evaluation.figures import digits_timeline
from hwsw_explore.evaluation.inputs import interpret
from hwsw_explore.host.driver import drive
from hwsw_explore.protocols.base import Arguments
from hwsw_explore.protocols.registry import OPERATIONS
from hwsw_explore.rtl.top import generate
from hwsw_explore.sim.select import make_simulator
from tests.support.curves import TINY_GROUPS, tiny_group
from tests.support.designs import (
    REGISTER_FILE,
    machine_knobs,
    methods_on,
    prime_machine_knobs,
    sets_for,
    widths,
    with_host,
)
from tests.support.ecdsa import sign, verifies

pytestmark = pytest.mark.slow


@st.composite
def protocol_knobs(draw, partitions):
    def one_of(values):
        return draw(st.sampled_from(list(values)))

    curve, operation = tiny_group(one_of(TINY_GROUPS)), one_of(OPERATIONS)
    formulas = one_of(each for each in sets_for(curve) if not each.name.startswith("jiang"))
    has_point = operation in ("ecdh", "ecdsa-verify")
    method = one_of(m for m in methods_on(curve, formulas) if m != "comb" or not has_point)
    regular = issubclass(METHODS[method], RegularMethod) and not formulas.shared
    knobs = {
        "curve": curve,
        "operation": operation,
        "formulas": formulas.name,
        "method": method,
        "window_bits": one_of(widths(method, 3)),
        "fixed_length": regular and one_of([True, True, False]),
        "blinding": 0 if method == "tnaf" else one_of([0, 1, 5, 18]),
        "random_z": not formulas.is_affine and draw(st.booleans()),
        "order_digit": one_of([1, 3, 64]),
        "partition": one_of(partitions),
    }
    field = curve.field
    knobs |= draw(
        machine_knobs(field.m) if field.characteristic == 2 else prime_machine_knobs(field)
    )
    knobs |= {"scheduler": "list"}
    if knobs["multiplier_kind"] == "umi2-alu":
        knobs |= REGISTER_FILE | {"partition": knobs["partition"].replace("multiplier", "field")}
    if knobs["partition"] == "multiplier":
        knobs["lazy"] = False
    return draw(with_host(knobs))


class System:
    """A built design that stays up for many runs."""

    def __init__(self, **knobs):
        built = build(hx.Design(**knobs))
        self.built = built = at_clock(built, 1 if built.coprocessor else knobs.get("host_mhz") or 1)
        self.simulator = built.coprocessor and make_simulator(generate(built.coprocessor), "jit")
        self.curve, self.rng = built.resolved.curve, random.Random(0)

    def run(self, scalar=1, point=None, **given):
        """The outputs, or () if there are none. A guard must also fire in the interpreter."""
        design, point = self.built.resolved.design, point or self.curve.base
        arguments = with_random_bits(Arguments(**given), self.curve, design.blinding or 0, self.rng)
        built = replace(self.built, arguments=arguments)
        job = built.job(scalar, point)
        outcome = drive(built.system, built.resolved.profile, job, self.simulator)
        if self.simulator and design.bus == "ports":
            self.simulator.drive(instruction=0, address=0)
            self.simulator.step(design.bus_cycles)
        assert outcome.on_time
        assert outcome.cycles == digits_timeline(built, job.digits).total
        assert outcome.cycles <= digits_timeline(built, built.slowest_digits()).total
        try:
            expected = interpret(built, scalar, point)
        except hx.ExceptionalInputError:
            expected = ()
        assert not outcome.causes or not any(outcome.outputs)
        assert (() if outcome.causes else outcome.outputs) == expected
        return expected


def check_protocol(knobs, seed):
    system, rng, curve = System(**knobs), random.Random(seed), knobs["curve"]
    n, operation = curve.order, knobs["operation"]
    for _ in range(3):
        key, nonce, digest = (
            rng.randrange(1, n),
            rng.randrange(1, n),
            rng.getrandbits(n.bit_length()),
        )
        public, signature = curve.multiply(key, curve.base), sign(curve, key, digest, nonce)
        if operation == "kp":
            assert system.run(key) in (public, ())
        elif operation == "ecdh":
            point = curve.random_element(rng)
            assert system.run(key, point) in (curve.multiply(key * curve.cofactor, point)[:1], ())
        elif operation == "ecdsa-sign":
            assert system.run(key, digest=digest, nonce=nonce) in (signature, ())
        elif signature:
            system.run(point=public, digest=digest, signature=signature)
            wrong = signature[0], rng.randrange(1, n)
            accepted = system.run(point=public, digest=digest, signature=wrong)
            assert not accepted or verifies(curve, public, digest, wrong)
    if operation == "ecdsa-sign":
        assert system.run(key, digest=digest, nonce=rng.choice([0, n])) == ()


@settings(max_examples=settings.default.max_examples * 2 // 3)
@given(protocol_knobs(["full"]), st.integers(0, 999))
def test_full_hardware(knobs, seed):
    check_protocol(knobs, seed)


@settings(max_examples=settings.default.max_examples // 3)
@given(protocol_knobs(["group", "field", "multiplier", "software"]), st.integers(0, 999))
def test_partitions(knobs, seed):
    check_protocol(knobs, seed)


FAST = {"order_digit": 64}


@pytest.mark.parametrize("name", TINY_GROUPS)
def test_every_nonce_signs_as_the_standard_says(name):
    """Those from the order up too, and with each digest that makes s zero."""
    curve = tiny_group(name)
    system, n, key = System(curve=curve, operation="ecdsa-sign", **FAST), curve.order, 5
    for nonce in range(1 << n.bit_length()):
        r = (curve.multiply(nonce, curve.base) or (0,))[0]
        for digest in (3, -r * key % n):
            assert system.run(key, digest=digest, nonce=nonce) == sign(curve, key, digest, nonce)
    assert not any(system.run(bad, digest=3, nonce=2) for bad in (0, n, (1 << n.bit_length()) - 1))


@pytest.mark.parametrize("name", TINY_GROUPS)
def test_verification_where_the_two_multiples_are_equal_or_opposite_or_one_is_missing(name):
    curve = tiny_group(name)
    system, n, key = System(curve=curve, operation="ecdsa-verify", **FAST), curve.order, 5
    public, accepted = curve.multiply(key, curve.base), {"equal": 0, "opposite": 0, "missing": 0}
    for nonce in range(1, min(n, 40)):
        r = curve.multiply(nonce, curve.base)[0] % n
        for case, digest in (("equal", r * key % n), ("opposite", -r * key % n), ("missing", 0)):
            signature = sign(curve, key, digest, nonce) or (r, nonce)
            verdict = system.run(point=public, digest=digest, signature=signature)
            assert bool(verdict) == verifies(curve, public, digest, signature)
            accepted[case] += bool(verdict)
    assert accepted["opposite"] == 0 < min(accepted["equal"], accepted["missing"])
    r, s = next(filter(None, (sign(curve, key, 3, nonce) for nonce in range(1, n))))
    for signature in ((0, s), (r, 0), (0, 0), (r + n, s), (r, s + n), (n, s), (r, s << 200)):
        assert not system.run(point=public, digest=3, signature=signature)
    assert system.run(point=public, digest=3, signature=(r, s)) == (1,)


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("bus_width", [8, 32])
def test_a_coordinate_as_long_as_the_order_is_turned_down(lazy, bus_width):
    curve = tiny_group("long-8")
    system = System(curve=curve, operation="ecdsa-verify", lazy=lazy, bus_width=bus_width, **FAST)
    (x, y), signature = curve.multiply(5, curve.base), sign(curve, 5, 3, 2)
    assert system.run(point=(x, y), digest=3, signature=signature)
    for point in ((x + 256, y), (x, y + 256), (x + 251, y), (x, y + 251)):
        assert not system.run(point=point, digest=3, signature=signature)


@pytest.mark.parametrize("name", [name for name in TINY_GROUPS if tiny_group(name).cofactor > 1])
def test_a_public_key_outside_the_subgroup(name):
    """Each is given a signature that would pass without the test."""
    curve = tiny_group(name)
    n, verifier = curve.order, System(curve=curve, operation="ecdsa-verify", **FAST)
    agreement = System(curve=curve, operation="ecdh", blinding=6, random_z=True)
    blinded, refused = System(curve=curve, blinding=6), 0
    for point in curve.seeded_elements(40):
        inside = not curve.multiply(n, point)
        r = (curve.multiply(3, point) or (0,))[0] % n
        signature = r, r * pow(3, -1, n) % n
        assert bool(verifier.run(point=point, digest=0, signature=signature)) == (inside and r > 0)
        assert agreement.run(7, point) in (curve.multiply(7 * curve.cofactor, point)[:1], ())
        assert blinded.run(7, point) in (curve.multiply(7, point), *[()] * (not inside))
        refused += not inside
    assert refused > 5


def test_a_blinding_may_be_as_long_as_a_prime_that_is_shorter_than_the_order():
    knobs = {"operation": "ecdsa-sign", "blinding": 8, "random_z": True}
    assert hx.evaluate(curve=tiny_group("long-8"), **knobs).verified
