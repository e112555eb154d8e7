"""What the ports of a protocol's core show of a key, a nonce or the random bits, in Icarus."""

import random
from itertools import product

import pytest
from pyrtl import Register

import hwsw_explore as hx
from hwsw_explore.compile import address_map as names
from hwsw_explore.evaluation.build import build
from hwsw_explore.ir.graph import INVALID
from hwsw_explore.protocols.base import Arguments
from hwsw_explore.protocols.ecdsa import ZERO_SIGNATURE
from tests.support.curves import tiny_group
from tests.support.ecdsa import sign
from tests.support.scripts import Script

pytestmark = pytest.mark.slow

PROTECTED = {"blinding": 3, "random_z": True, "bus_width": 8}
SIGNING = PROTECTED | {"operation": "ecdsa-sign", "order_digit": 64}
RAM = {"storage": "ram", "access_cycles": 2}
VARIANTS = {
    "sign": SIGNING | {"curve": "general-7"},
    "sign-ram": SIGNING | RAM | {"curve": "koblitz-0-7", "bus": "axi-lite", "bus_width": 32},
    "sign-pipelined": SIGNING | {"curve": "koblitz-0-7", "pipeline": 3, "forwarding": True},
    "ecdh": PROTECTED | {"operation": "ecdh", "curve": "koblitz-0-7", "bus": "ports"},
}
#: Two keys, each with its own nonce and random bits.
SECRETS = (
    (0x15, Arguments(digest=3, nonce=0x0B, blinding=0x5, random_z=0x1D)),
    (0x0A, Arguments(digest=3, nonce=0x16, blinding=0x2, random_z=0x62)),
)


@pytest.fixture(scope="module", params=VARIANTS)
def built(request):
    knobs = VARIANTS[request.param]
    return build(hx.Design(**knobs | {"curve": tiny_group(knobs["curve"])}))


def writes(built, key, arguments, point=None):
    """What the host writes before a start, by window."""
    job = built.job(key, point or built.resolved.curve.base, arguments)
    scalar = built.coprocessor.digits.contents(job.scalar, job.digits, job.blinding)
    return dict(zip(built.recipe.program.inputs, job.inputs, strict=True)) | scalar


def start(script, values):
    """Returns the cycles of the run, which are the same for all values."""
    for window, value in values.items():
        script.master.write(window, value)
    script.master.write(names.START, 1)
    return script.built.system.run_cycles(script.built.slowest_digits())


def result(built, key, arguments):
    curve = built.resolved.curve
    if built.resolved.design.operation == "ecdh":
        return {"Q_x": curve.multiply(key * curve.cofactor, curve.base)[0]}
    return dict(zip("rs", sign(curve, key, arguments.digest, arguments.nonce), strict=True))


def failures(built, key, arguments):
    """Runs that have the secrets and must fail, each with its cause."""
    curve, values = built.resolved.curve, writes(built, key, arguments)
    if built.resolved.design.operation == "ecdh":
        return [(values | {"P_y": values["P_y"] ^ 1}, INVALID)]
    r = result(built, key, arguments)["r"]
    spoilt = [values | {name: bad} for name in ("key", "nonce") for bad in (0, curve.order)]
    zero_s = values | {"digest": -r * key % curve.order}
    return [*((each, INVALID) for each in spoilt), (zero_s, ZERO_SIGNATURE)]


def test_two_keys_and_nonces_give_the_same_reads_but_for_the_result(built):
    """The bus reads at random all through each run: one that ends, some that fail, some reset."""
    seen = []
    for key, arguments in SECRETS:
        script, rng, values = Script(built), random.Random(0), writes(built, key, arguments)
        during = []

        def run(values, share=1.0, script=script, rng=rng, during=during):
            cycles = int(start(script, values) * share) - 2
            script.meddle(rng, cycles, writing=False)
            during += range(len(script.cycles) - cycles, len(script.cycles))
            if share == 1:
                script.settle()
                script.step(2)

        script.set_up()
        run(values)
        script.read_everything("done")
        for number, (spoilt, _) in enumerate(failures(built, key, arguments)):
            run(spoilt)
            script.read_everything(number)
            script.master.write(names.STATUS, 0)
            script.read_everything((number, "cleared"))
        shares = (0.02, 0.3, 0.7, 0.99)
        for share in shares:
            run(values, share)
            script.reset()
            script.read_everything(share)
            script.set_up()
        for window, value in values.items():
            script.master.write(window, value)
        script.read_everything("written")

        trace = script.trace()
        assert script.found(trace, "done") == result(built, key, arguments)
        for number, (_, cause) in enumerate(failures(built, key, arguments)):
            bit = names.status_bit(built.recipe.program.causes(), cause)
            assert script.found(trace, number) == {names.STATUS: 1 << bit}
            assert script.found(trace, (number, "cleared")).keys() <= {names.STATUS}
        assert [script.found(trace, label) for label in (*shares, "written")] == [{}] * 5
        seen.append([trace[cycle] for cycle in during])
    assert seen[0] == seen[1]


def test_a_start_needs_every_input_anew(built):
    """A nonce that served twice would give the key away."""
    script, values = Script(built), writes(built, *SECRETS[0])
    script.set_up()
    for missing, reset in product(values, (False, True)):
        cycles = start(script, values)
        script.step(cycles // 8 if reset else cycles)
        if reset:
            script.reset()
            script.set_up()
        script.step(start(script, {name: x for name, x in values.items() if name != missing}))
        script.read_everything((missing, reset))
    script.step(start(script, values))
    script.read_everything("all")
    trace = script.trace()
    for label in product(values, (False, True)):
        # A scalar's register is cleared, and 0 gives the identity.
        bit = names.IDENTITY_BIT if label[0] == names.SCALAR else names.INVALID_BIT
        assert script.found(trace, label) == {names.STATUS: 1 << bit}, label
    assert script.found(trace, "all") == result(built, *SECRETS[0])


def test_the_blinding_and_the_scalar_are_cleared_at_done_and_at_reset(built):
    script, values = Script(built), writes(built, *SECRETS[0])
    registers = (each.name for each in script.block.wirevector_subset(Register))
    watched = sorted(x for x in registers if x in ("scalar", "blinding") or "blinding_sum" in x)
    script.set_up()
    ends = []
    for run in (values, failures(built, *SECRETS[0])[0][0]):
        script.step(start(script, run) + 1)
        ends.append(len(script.cycles) - 1)
    cycles = start(script, values)
    started = len(script.cycles) - 1
    for elapsed in (1, cycles // 8, cycles // 2):
        script.step(elapsed)
        script.reset()
        script.step()
        ends.append(len(script.cycles) - 1)
        script.set_up()
        start(script, values)
    trace = script.trace(watched)
    assert int(trace[started]["blinding"], 16) == SECRETS[0][1].blinding
    assert [{name for name in watched if trace[end][name] != "0"} for end in ends] == [set()] * 5
