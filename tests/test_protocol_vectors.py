"""ECDH and ECDSA on a simulated core, against NIST, the RFCs and OpenSSL.

Of each kind of vector one is drawn. `tests.benchmarks.protocol_vectors` runs them all.
"""

import hashlib
import random
from dataclasses import replace
from functools import cache

import pytest
from asn1crypto.algos import DSASignature

from hwsw_explore.compile.host_program import SendScalar
from hwsw_explore.ir.graph import INVALID
from hwsw_explore.protocols.ecdsa import WRONG_SIGNATURE
from tests.support import protocol_vectors as outside
from tests.support.cores import Core
from tests.support.openssl import new_key, openssl, openssl_bytes

pytestmark = pytest.mark.slow

OPENSSL_NAMES = {"P-256": "prime256v1", "K-233": "sect233k1", "B-163": "sect163r2"}
#: The Koblitz curve has a cofactor of 4, and an order that is shorter than its field.
each_curve = pytest.mark.parametrize("curve", OPENSSL_NAMES)
PRIME = 2**255 - 19


@cache
def core_for(curve, operation):
    protected = {} if operation == "ecdsa-verify" else {"blinding": 32, "random_z": True}
    return Core(**outside.quick_knobs(curve, operation) | (protected if curve != "B-163" else {}))


def check_sample(core, vectors, kinds):
    vectors = list(vectors)
    random.Random(0).shuffle(vectors)
    sample = {vector.kind: vector for vector in vectors}
    assert len(sample) == kinds
    assert [kind for kind, vector in sample.items() if not vector.holds(core)] == []


@each_curve
def test_signing(curve, tmp_path):
    core = core_for(curve, "ecdsa-sign")
    check_sample(core, outside.signature_generation(curve), kinds=5)
    check_sample(core, outside.deterministic_signatures(curve), kinds=5)

    (key := tmp_path / "key.pem").write_text(new_key(OPENSSL_NAMES[curve]))
    digest = bytes(2) + hashlib.sha384(b"zeros in front count").digest()[2:]
    r, s = core.answer(scalar=key, digest=digest)
    (file := tmp_path / "signature").write_bytes(DSASignature({"r": r, "s": s}).dump())
    assert b"Success" in openssl_bytes(f"pkeyutl -verify -inkey {key} -sigfile {file}", digest)


@each_curve
def test_verification(curve, tmp_path):
    core = core_for(curve, "ecdsa-verify")
    check_sample(core, outside.signature_verification(curve), kinds=5)
    check_sample(core, outside.public_key_validation(curve), kinds=3)

    (key := tmp_path / "key.pem").write_text(new_key(OPENSSL_NAMES[curve]))
    openssl(f"dgst -sha256 -sign {key} -out {tmp_path / 'signature'}", "a message")
    given = {"point": openssl(f"pkey -in {key} -pubout"), "signature": tmp_path / "signature"}
    assert core.answer(**given, digest=hashlib.sha256(b"a message").digest()) == (1,)
    assert core.answer(**given, digest=hashlib.sha256(b"another").digest()) == {WRONG_SIGNATURE}


def openssl_agreement(folder, first, second, options=""):
    """The inputs for the first key's side, and the secret that OpenSSL derives from them."""
    (own := folder / "own.pem").write_text(first)
    (peer := folder / "peer.pem").write_text(openssl("pkey -pubout", second))
    shared = openssl_bytes(f"pkeyutl -derive -inkey {own} -peerkey {peer} {options}")
    return {"scalar": own, "point": peer}, shared


@each_curve
def test_key_agreement(curve, tmp_path):
    """NIST's files have only prime curves. Its invalid public keys serve for the others."""
    core, keys = core_for(curve, "ecdh"), [new_key(OPENSSL_NAMES[curve]) for _ in range(2)]
    if curve.startswith("P"):
        check_sample(core, outside.key_agreement(curve), kinds=7)
    for vector in outside.public_key_validation(curve):
        assert (core.answer(point=vector.inputs["point"]) == {INVALID}) == (vector.kind[0] == "F")
    given, shared = openssl_agreement(tmp_path, *keys, "-pkeyopt ecdh_cofactor_mode:1")
    assert core.answer(**given) == (int.from_bytes(shared),)


@pytest.mark.skipif(not outside.CDH_FILE.exists(), reason=f"needs a copy of {outside.CDH_FILE}")
def test_the_cofactor_primitive():
    check_sample(core_for("P-256", "ecdh"), outside.cofactor_primitive("P-256"), kinds=1)


def test_x25519(tmp_path):
    core = Core(**outside.quick_knobs("Curve25519", "ecdh"))
    check_sample(core, outside.x25519("Curve25519"), kinds=3)
    assert outside.iterated_x25519(core, 1) == outside.ITERATED[1]
    keys = [openssl("genpkey -algorithm X25519") for _ in range(2)]
    given, shared = openssl_agreement(tmp_path, *keys)
    assert core.answer(**given) == (int.from_bytes(shared, "little"),)
    assert core.answer(point=9 + PRIME) == core.answer(point=9)
    check_unusual_u(core)


def test_blinded_x25519_turns_down_the_twist_and_a_u_that_is_not_reduced():
    core = core_for("Curve25519", "ecdh")
    on_curve, on_twist, base = outside.x25519("Curve25519")
    assert on_curve.holds(core)
    assert base.holds(core)
    assert core.answer(**on_twist.inputs) == core.answer(point=9 + PRIME) == {INVALID}
    check_unusual_u(core)


def test_x25519_needs_its_key_anew():
    """Clamping would make a valid key of a cleared register, and everybody knows that key."""
    core = Core(**outside.quick_knobs("Curve25519", "ecdh"))
    assert isinstance(core.answer(), tuple)
    system = core.built.system
    steps = tuple(step for step in system.host.prologue if not isinstance(step, SendScalar))
    host = replace(system.host, prologue=steps)
    core.built = replace(core.built, system=replace(system, host=host))
    assert core.answer() == {INVALID}


def check_unusual_u(core):
    usual = core.answer(point=9)
    assert isinstance(usual, tuple)
    assert core.answer(point=9 + 2**255) == usual
    for of_small_order in (0, 1, PRIME - 1, PRIME, PRIME + 1):
        assert isinstance(core.answer(point=of_small_order), set)
