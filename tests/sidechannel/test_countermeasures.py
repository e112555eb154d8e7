"""What blinding and random Z do to the leakage, and that a leak beside them is still found."""

from dataclasses import replace

import pyrtl
import pytest

import hwsw_explore as hx
from hwsw_explore.evaluation.build import build
from hwsw_explore.rtl.top import generate
from hwsw_explore.sidechannel import assessment, traces
from hwsw_explore.sidechannel.phases import loop_cycles
from tests.support.cli import hwsw
from tests.support.curves import koblitz_curve, next_field, prime_curve

_KOBLITZ = koblitz_curve(next_field(23), 1)
CURVE = replace(
    _KOBLITZ, base=_KOBLITZ.multiply(2, _KOBLITZ.base), order=4196903, cofactor=2, free_base=False
)
PROTECTED = {"curve": CURVE, "blinding": 23, "random_z": True}


def leaking(found):
    assert found.control_passed
    return {each.component for each in found.components if each.leaks}


@pytest.mark.slow
def test_with_full_blinding_and_random_z_only_the_key_and_the_result_show():
    found = hx.leakage(**PROTECTED)
    assert (found.traces, found.leaks, leaking(found)) == (2000, False, set())
    assert found.verdict == "No leak was found in the scalar loop with 2,000 traces"
    assert found.phases["key"].leaks
    assert found.phases["result"].leaks


@pytest.mark.parametrize("changed", [{"blinding": 0}, {"blinding": 4}])
def test_random_z_leaves_the_bits_of_the_key_that_are_not_blinded(changed):
    assert "squarer0 control" in leaking(hx.leakage(**PROTECTED | changed, traces=400))


def test_blinding_alone_leaves_no_mean_that_depends_on_the_key():
    assert not leaking(hx.leakage(**PROTECTED | {"random_z": False}, traces=400))


def test_a_host_that_repeats_its_random_bits_has_no_protection(monkeypatch):
    monkeypatch.setattr(traces, "with_random_bits", lambda arguments, *_: arguments)
    assert {"multiplier0", "scalar loop"} <= leaking(hx.leakage(**PROTECTED, traces=200))


@pytest.mark.parametrize("cycle", [0, -1], ids=["first", "last"])
def test_one_bit_of_the_key_in_one_cycle_of_a_protected_loop_is_found(cycle, monkeypatch):

    def with_spy(coprocessor):
        block = generate(coprocessor)
        wire = block.wirevector_by_name
        with pyrtl.set_working_block(block, no_sanity_check=True), block.component("spy"):
            kept, age, shown = pyrtl.Register(1), pyrtl.Register(16), pyrtl.Register(1)
            kept.next <<= pyrtl.select(wire["start"], wire["scalar"][7], kept)
            age.next <<= pyrtl.select(wire["busy"], age + 1, 0)
            shown.next <<= shown ^ (kept & (age == loop[cycle] - 1))
        return block

    built = build(hx.Design(**PROTECTED))
    loop = loop_cycles(built.system, built.slowest_digits())
    monkeypatch.setattr(assessment, "generate", with_spy)
    found = hx.leakage(**PROTECTED, traces=300)
    assert leaking(found) == {"spy"}
    assert found.verdict == "The scalar loop leaks, most in spy"
    assert (found.components[0].cycle, found.components[0].leaking_cycles) == (found.loop[cycle], 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "knobs",
    [
        {"operation": "ecdh", "curve": prime_curve("montgomery-13"), "blinding": 13},
        {"operation": "ecdsa-sign"},
        # The key and the nonce stay in the storage, where an idle port or unit must not see them.
        {"operation": "ecdsa-sign", "storage": "ram"},
        {"operation": "ecdsa-sign", "issue": "blocking"},
    ],
)
def test_protected_protocols_do_not_leak(knobs):
    assert not leaking(hx.leakage(**PROTECTED | knobs, traces=400))


def test_plain_signing_leaks_its_nonce():
    assert "scalar loop" in leaking(hx.leakage(curve=CURVE, operation="ecdsa-sign", traces=300))


def test_verification_has_no_secret(tmp_path):
    ran = hwsw("leakage", "curve=sect113r1", "operation=ecdsa-verify", "--out", tmp_path)
    assert (ran.status, ran.out) == (2, "")
    assert ran.err.startswith("hwsw: operation=ecdsa-verify has no secret")
