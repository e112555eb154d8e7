"""The C of the protocols and of their protection: natively on strings of bytes, and on the CPUs."""

import ctypes
import hashlib
import random
import re
from dataclasses import replace

import pytest

import hwsw_explore as hx
from hwsw_explore.algorithms.recoding.expansion import Expansion
from hwsw_explore.evaluation.arguments import with_random_bits
from hwsw_explore.evaluation.inputs import interpret
from hwsw_explore.host.cpus.registry import CPUS
from hwsw_explore.host.firmware.randomness import random_bytes
from hwsw_explore.host.firmware.run import run_firmware
from hwsw_explore.host.profile import load_profile
from hwsw_explore.host.timeline import timeline
from hwsw_explore.protocols.base import Arguments
from tests.exporter.exports import run
from tests.support.c_libraries import connect, library_of, sources_of, transfers
from tests.support.curves import tiny_group
from tests.support.ecdsa import sign, verifies
from tests.support.hosts import built, require_cpu, simulator_for
from tests.support.integer_probes import expanded
from tests.support.openssl import new_key, openssl_bytes

pytestmark = pytest.mark.slow

INVALID, BUSY = 4, 1
PROTECTED = {"blinding": 11, "random_z": True}
# Its order has nine bits and its prime eight.
LONG = tiny_group("long-8")


class Library:
    """A design's portable C, wired to its simulated core or, if that is `dead`, to zeros."""

    def __init__(self, folder, dead=False, set_up=True, **knobs):
        self.design = design = built(host="arm7tdmi", **knobs)
        self.curve, self.rng, files = design.resolved.curve, random.Random(0), sources_of(design)
        self.arguments = design.arguments
        self.sizes = dict(re.findall(r"COPROCESSOR_(\w+)_BYTES (\d+)", files["coprocessor.h"]))
        # So that a test can look at every variable.
        for name in {"firmware.c", "field.c", "order.c"} & files.keys():
            files[name] = re.sub(r"^static (RAM \w+ \w+\[)", r"\1", files[name], flags=re.M)
        files["order.c"] = "#define total order_total\n" + files.get("order.c", "int no_order;")
        if design.coprocessor:
            files["transfers.c"] = transfers()
        if dead:
            files["transfers.c"] = re.sub(r"to_\w+\(w, c, (\d), data\);", _DEAD, transfers())
        self.c = library_of(files, folder)
        if design.coprocessor and not dead:
            connect(self.c, design.coprocessor, simulator_for(design.system))
        if set_up:
            self.c.coprocessor_setup()

    def bytes(self, kind, *numbers):
        return [each.to_bytes(int(self.sizes[kind])) for each in numbers]

    def digest(self, number):
        """A longer digest whose leftmost bits are the number."""
        spare = 40 - self.curve.order.bit_length()
        return (number << spare | self.rng.getrandbits(spare)).to_bytes(5), ctypes.c_size_t(5)

    def is_covered(self, scalar, point, **given):
        """Draw random bits, and say whether the formulae give a result. They often fail."""
        bits = self.design.system.scalars.random_bits
        self.arguments = with_random_bits(Arguments(**given), self.curve, bits, self.rng)
        try:
            return bool(interpret(replace(self.design, arguments=self.arguments), scalar, point))
        except hx.ExceptionalInputError:
            return False

    def call(self, function, kinds, *inputs, fresh=True):
        """The status and the outputs, which begin as ones."""
        if fresh and "RANDOM" in self.sizes:
            job = self.design.job(1, self.curve.base, self.arguments)
            self.c.coprocessor_set_random(random_bytes(self.design.system, job))
        sizes = [int(self.sizes[kind]) for kind in kinds]
        outputs = [ctypes.create_string_buffer(b"\xff" * size, size) for size in sizes]
        status = getattr(self.c, f"coprocessor_{function}")(*outputs, *inputs)
        numbers = tuple(int.from_bytes(each.raw) for each in outputs)
        assert not (status and any(numbers))
        return status, numbers

    def sign(self, key, digest, nonce, **options):
        key, nonce = self.bytes("ORDER", key, nonce)
        return self.call("sign", ["ORDER"] * 2, key, *self.digest(digest), nonce, **options)

    def verify(self, point, digest, signature, function="verify"):
        inputs = (
            *self.bytes("FIELD", *point),
            *self.digest(digest),
            *self.bytes("ORDER", *signature),
        )
        return self.call(function, [], *inputs)[0]

    def ecdh(self, key, point, **options):
        inputs = *self.bytes("KEY", key), *self.bytes("FIELD", *point)
        return self.call("ecdh", ["FIELD"], *inputs, **options)

    def variables(self, folder):
        """The bytes of each array of the library's."""
        listing = run(folder, "nm", "-S", "--defined-only", "library.so")
        found = re.findall(r"^\w+ (\w+) B (\w+)", listing, flags=re.M)
        arrays = {name: ctypes.c_char * int(size, 16) for size, name in found}
        return {name: kind.in_dll(self.c, name).raw for name, kind in arrays.items()}


_DEAD = r"(void)w; (void)c; if (!\1) *(uint32_t *)data = 0;"
DESIGNS = [
    ("long-8", "full", PROTECTED),
    ("long-8", "multiplier", PROTECTED | {"bus_width": 8}),
    ("long-8", "group", {"bus_width": 8, "method": "window"}),
    ("even-7", "field", PROTECTED),
    ("koblitz-1-7", "software", PROTECTED),
    ("koblitz-0-7", "software", {"method": "tnaf"}),
]


@pytest.mark.parametrize(("name", "partition", "knobs"), DESIGNS)
def test_signing_gives_the_standard_s_signature_or_zeros(name, partition, knobs, tmp_path):
    curve = tiny_group(name)
    library = Library(tmp_path, curve=curve, operation="ecdsa-sign", partition=partition, **knobs)
    n, rng, signed = curve.order, random.Random(1), 0
    for _ in range(8):
        key, nonce, digest = rng.randrange(1, n), rng.randrange(1, n), rng.randrange(n) + 1
        is_covered = library.is_covered(key, curve.base, digest=digest, nonce=nonce)
        status, signature = library.sign(key, digest, nonce)
        assert is_covered == (status == 0)
        assert status or signature == sign(curve, key, digest, nonce)
        signed += not status
    assert signed >= 3
    longest = 256 ** int(library.sizes["ORDER"]) - 1
    for bad in (0, n, longest):
        assert library.sign(bad, 3, 2)[0] == library.sign(2, 3, bad)[0] == INVALID
    r, _ = sign(curve, 2, 1, 3) or sign(curve, 2, 2, 3)
    assert library.sign(2, -2 * r % n, 3)[0] > INVALID  # s is 0


@pytest.mark.parametrize(("name", "partition", "knobs"), DESIGNS)
def test_verification_accepts_what_the_standard_does(name, partition, knobs, tmp_path):
    curve = tiny_group(name)
    library = Library(tmp_path, curve=curve, operation="ecdsa-verify", partition=partition, **knobs)
    n, rng, public = curve.order, random.Random(1), curve.multiply(5, curve.base)
    accepted = []
    for digest in (0, n, *(rng.randrange(n) for _ in range(2))):
        right = sign(curve, 5, digest, rng.randrange(1, n)) or (1, 1)
        for signature in (right, (right[0], rng.randrange(1, n))):
            is_covered = library.is_covered(1, public, digest=digest, signature=signature)
            assert is_covered == (library.verify(public, digest, signature) == 0)
            if is_covered:
                assert verifies(curve, public, digest, signature)
                accepted.append((digest, signature))
    assert accepted
    (x, y), (digest, (r, s)), top = public, accepted[0], 1 << n.bit_length()
    for signature in ((0, s), (r, 0), (r + n, s), (r, s + top)):
        assert library.verify(public, digest, signature) == INVALID
    off_curve = next((x, y ^ bits) for bits in (1, 2) if not curve.contains((x, y ^ bits)))
    assert library.verify(off_curve, digest, (r, s)) == INVALID
    if curve.field.bits % 8:
        assert library.verify((x + (1 << curve.field.bits), y), digest, (r, s)) == INVALID


@pytest.mark.parametrize(("name", "partition", "knobs"), [DESIGNS[n] for n in (0, 3, 4, 5)])
def test_a_shared_secret_needs_new_random_bits(name, partition, knobs, tmp_path):
    curve = tiny_group(name)
    library = Library(tmp_path, curve=curve, operation="ecdh", partition=partition, **knobs)
    points = (each for each in curve.seeded_elements(12) if library.is_covered(7, each))
    for point in (next(points) for _ in range(3)):
        assert library.ecdh(7, point) == (0, curve.multiply(7 * curve.cofactor, point)[:1])
        assert library.ecdh(7, point, fresh=False)[0] == INVALID * ("blinding" in knobs)
    assert library.ecdh(0, point)[0]


@pytest.mark.parametrize("partition", ["full", "group"])
def test_a_dead_core_accepts_nothing(partition, tmp_path):
    library = Library(
        tmp_path, dead=True, curve=LONG, operation="ecdsa-verify", partition=partition
    )
    assert library.verify(LONG.multiply(5, LONG.base), 3, sign(LONG, 5, 3, 2))


@pytest.mark.parametrize("partition", ["full", "group"])
def test_a_dead_core_gives_no_secret(partition, tmp_path):
    library = Library(tmp_path, dead=True, curve=LONG, operation="ecdh", partition=partition)
    assert library.ecdh(7, LONG.base)[0] == INVALID


def test_a_verdict_goes_only_to_the_input_that_it_is_for(tmp_path):
    library = Library(tmp_path, set_up=False, curve=LONG, operation="ecdsa-verify")
    right = LONG.multiply(5, LONG.base), 3, sign(LONG, 5, 3, 2)
    finish = library.c.coprocessor_verify_finish
    assert library.verify(*right) == finish() == INVALID
    library.c.coprocessor_setup()
    assert finish() == INVALID
    assert (library.verify(*right, "verify_start"), finish(), finish()) == (0, 0, INVALID)
    for signature, refusal in (((1, 1), BUSY), ((1 << 15, 1), INVALID)):
        assert library.verify(*right) == library.verify(*right, "verify_start") == 0
        assert library.verify(*right[:2], signature, "verify_start") == refusal
        assert finish() == INVALID


def test_a_short_digest_is_taken_whole(tmp_path):
    library = Library(tmp_path, curve=LONG, operation="ecdsa-sign", partition="software")
    key, nonce = library.bytes("ORDER", 5, 2)
    for digest, number in ((b"", 0), (b"\xab", 0xAB), (b"\xab\xcd", 0xABCD >> 7)):
        found = library.call(
            "sign", ["ORDER"] * 2, key, digest, ctypes.c_size_t(len(digest)), nonce
        )
        assert found == (0, sign(LONG, 5, number, 2))


@pytest.mark.parametrize(
    ("name", "partition", "knobs", "operation"),
    [(*DESIGNS[0], "ecdh"), (*DESIGNS[1], "ecdsa-sign"), (*DESIGNS[4], "ecdsa-sign")],
)
def test_no_array_keeps_anything_of_a_run(name, partition, knobs, operation, tmp_path):
    curve = tiny_group(name)
    library = Library(tmp_path, curve=curve, operation=operation, partition=partition, **knobs)
    before = library.variables(tmp_path)
    status, _ = library.ecdh(7, curve.base) if operation == "ecdh" else library.sign(7, 3, 5)
    assert status == 0
    assert {"coprocessor_element", "value_of_blinding"} <= before.keys()
    assert library.variables(tmp_path) == before


def test_x25519_gives_the_secret_of_rfc_7748(tmp_path):
    """The second vector of section 5.2, whose u has its top bit set."""
    key, u, secret = map(
        bytes.fromhex,
        (
            "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
            "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
            "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
        ),
    )
    library = Library(tmp_path, curve="Curve25519", operation="ecdh", partition="software")
    unclamped = bytes([key[0] ^ 7, *key[1:-1], key[-1] ^ 0xC0])
    for each in (key, unclamped):
        assert library.call("x25519", ["FIELD"], each, u) == (0, (int.from_bytes(secret),))
    assert library.call("x25519", ["FIELD"], key, bytes(32))[0]


@pytest.mark.parametrize("cpu", CPUS)
def test_a_cpu_signs_in_the_same_cycles_for_any_secrets(cpu):
    require_cpu(cpu)
    design = built(curve=LONG, operation="ecdsa-sign", host=cpu, partition="software", **PROTECTED)
    profile, cycles = design.resolved.profile, set()
    for seed, (key, nonce) in enumerate(((1, 2), (LONG.order - 1, LONG.order - 7))):
        arguments = with_random_bits(Arguments(3, nonce), LONG, 11, random.Random(seed))
        job = design.job(key, LONG.base, replace(arguments, blinding=seed * 2047))
        outcome = run_firmware(design.system, profile, job, None)
        assert outcome.outputs == sign(LONG, key, 3, nonce)
        cycles.add(outcome.cycles)
    assert len(cycles) == 1


@pytest.mark.parametrize("cpu", ["avr", "arm7tdmi"])
def test_an_expansion_carries_to_its_last_word(cpu):
    require_cpu(cpu)
    for expansion in (Expansion(96, 0xFF06, 9, 251), Expansion(32, 4, 64, 2**32 - 1)):
        key, bits = (1 << expansion.bits) - 1, (1 << expansion.random_bits) - 1
        found, _ = expanded(load_profile(cpu), expansion, key, bits)
        assert found == expansion.cofactor * (key + bits * expansion.modulus)


def test_openssl_verifies_what_firmware_signs_and_the_profile_has_its_cycles(tmp_path):
    """The order of secp160r1 needs a word more than its prime."""
    require_cpu("arm7tdmi")
    (key := tmp_path / "key.pem").write_text(new_key("secp160r1"))
    knobs = {"curve": "secp160r1", "operation": "ecdsa-sign", "host": "arm7tdmi"}
    knobs |= {"partition": "software", "blinding": 64, "random_z": True}
    digest = hashlib.sha256(b"a message").digest()
    result = hx.evaluate(scalar=key, digest=digest, firmware=True, **knobs)
    parts = [each.to_bytes(each.bit_length() // 8 + 1) for each in result.result]
    body = b"".join(bytes([2, len(each)]) + each for each in parts)
    (signature := tmp_path / "signature").write_bytes(bytes([0x30, len(body)]) + body)
    verdict = openssl_bytes(f"pkeyutl -verify -inkey {key} -sigfile {signature}", digest)
    assert b"Verified Successfully" in verdict
    design = built(**knobs)
    spent = timeline(design.system, design.resolved.profile, design.system.field, design.digits(1))
    assert spent.total == pytest.approx(result.cycles, rel=0.05)


def test_a_profile_without_the_costs_of_integers_still_charges_them():
    def cycles(**knobs):
        design = built(curve="B-163", host="pontow2004", partition="group", **knobs)
        return design.resolved.profile, design.system, design.digits(1)

    profile, system, digits = cycles(operation="ecdsa-sign", blinding=64)
    assert timeline(system, profile, system.field, digits).host > 162 * profile.costs.mul.fixed
    free = replace(profile, costs=replace(profile.costs, expand=profile.costs.block))
    assert profile.entry_cycles(system, digits) > free.entry_cycles(system, digits)
