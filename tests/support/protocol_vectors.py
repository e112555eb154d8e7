"""NIST's and the RFCs' vectors for ECDH and ECDSA, as inputs and the answers that a core owes."""

import hashlib
import re
from functools import cache
from typing import NamedTuple

import cryptography_vectors

from hwsw_explore.ir.graph import INVALID
from hwsw_explore.protocols.ecdsa import WRONG_SIGNATURE
from tests.support.efd import EFD

#: It is in no package of a reasonable size, so it is kept beside the checkout.
CDH_FILE = EFD.parent / "KAS_ECC_CDH_PrimitiveTest-prime.txt"
#: An answer is a tuple of outputs or a set of causes. This one stands for any causes.
REFUSED = None


class Vector(NamedTuple):
    """`kind` tells the vectors of one file apart by what they are meant to show."""

    kind: str
    inputs: dict
    expected: tuple | set | None

    def holds(self, core):
        answer = core.answer(**self.inputs)
        return isinstance(answer, set) if self.expected is REFUSED else answer == self.expected


@cache
def _text(path):
    with cryptography_vectors.open_vector_file(f"asymmetric/{path}", "r") as file:
        return file.read()


def _records(text):
    """Each paragraph's values by name, with the bracketed `heading` above it."""
    heading = ""
    for paragraph in re.split(r"\n\s*\n", text):
        heading = [heading, *re.findall(r"^\[(.*)\]", paragraph, re.MULTILINE)][-1]
        if values := dict(re.findall(r"^(\w+) ?= ?(.*?)\s*$", paragraph, re.MULTILINE)):
            yield values | {"heading": heading}


def _fips(file, curve):
    for record in _records(_text(f"ECDSA/FIPS_186-3/{file}")):
        name, _, function = record["heading"].partition(",")
        if name == curve:
            if function:
                message = bytes.fromhex(record["Msg"])
                record["digest"] = hashlib.new(function.replace("-", ""), message).digest()
            yield record | {"hash": function}


def _numbers(record, *names):
    return tuple(int(record[name], 16) for name in names)


def signature_generation(curve):
    for each in _fips("SigGen.txt", curve):
        key, nonce = _numbers(each, "d", "k")
        inputs = {"scalar": key, "digest": each["digest"], "nonce": nonce}
        yield Vector(each["hash"], inputs, _numbers(each, "R", "S"))


def signature_verification(curve):
    for each in _fips("SigVer.rsp", curve):
        inputs = {"point": _numbers(each, "Qx", "Qy"), "signature": _numbers(each, "R", "S")}
        expected = (1,) if each["Result"].startswith("P") else REFUSED
        yield Vector(each["Result"], inputs | {"digest": each["digest"]}, expected)


def public_key_validation(curve):
    """The signature is wrong under every key, so the cause tells whether the key was valid."""
    for each in _fips("PKV.rsp", curve):
        inputs = {"point": _numbers(each, "Qx", "Qy"), "signature": (1, 1)}
        cause = WRONG_SIGNATURE if each["Result"].startswith("P") else INVALID
        yield Vector(each["Result"], inputs, {cause})


def key_agreement(curve):
    """Those of the validity test whose Z is right. Each side's public key is spoilt in some."""
    for role in ("init", "resp"):
        text = _text(f"ECDH/KASValidityTest_ECCStaticUnified_NOKC_ZZOnly_{role}.fax")
        curves = dict(re.findall(r"\[(E\w)\]\s+\[Curve selected: +(\S+)\]", text))
        for each in _records(text):
            if curves.get(each["heading"][:2]) != curve or "Z changed" in each["Result"]:
                continue
            own, other = ("CAVS", "IUT") if "IUT's" in each["Result"] else ("IUT", "CAVS")
            key, *point = _numbers(each, f"ds{own}", f"Qs{other}x", f"Qs{other}y")
            expected = {INVALID} if "fails PKV" in each["Result"] else _numbers(each, "Z")
            yield Vector(each["Result"], {"scalar": key, "point": point}, expected)


def cofactor_primitive(curve):
    for each in _records(CDH_FILE.read_text() if CDH_FILE.exists() else ""):
        if each["heading"] == curve:
            key, *point = _numbers(each, "dIUT", "QCAVSx", "QCAVSy")
            yield Vector("", {"scalar": key, "point": point}, _numbers(each, "ZIUT"))


def deterministic_signatures(curve):
    """Those of RFC 6979. They have no nonce, so they test the default one."""
    from asn1crypto.algos import DSASignature

    text = _text("ECDSA/RFC6979/evppkey_ecdsa_rfc6979.txt")
    keys = dict(re.findall(r"PrivateKey=(\S+)\s+(-----BEGIN.*?END PRIVATE KEY-----)", text, re.S))
    for each in _records(text):
        if "DigestSign" in each and each["Key"] == f"{curve}_PRIV":
            digest = hashlib.new(each["DigestSign"], each["Input"].strip('"').encode()).digest()
            signature = DSASignature.load(bytes.fromhex(each["Output"])).native.values()
            inputs = {"scalar": keys[each["Key"]], "digest": digest}
            yield Vector(each["DigestSign"], inputs, tuple(signature))


def x25519(curve):
    """Section 5.2 of RFC 7748. The second u is on the twist, and has its top bit set."""
    for each in _records(_text("X25519/rfc7748.txt")) if curve == "Curve25519" else ():
        shared = int.from_bytes(bytes.fromhex(each["OUTPUT_U"]), "little")
        inputs = {"scalar": each["INPUT_SCALAR"], "point": each["INPUT_U"]}
        yield Vector(each["COUNT"], inputs, (shared,))


SUITES = {
    "ecdh": (key_agreement, cofactor_primitive, x25519),
    "ecdsa-sign": (signature_generation, deterministic_signatures),
    "ecdsa-verify": (signature_verification, public_key_validation),
}
#: X25519 on its own results, so many times, as section 5.2 of RFC 7748 gives it.
ITERATED = {
    1: "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079",
    1000: "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51",
}


def iterated_x25519(core, count):
    key = u = (9).to_bytes(32, "little")
    for _ in range(count):
        key, u = core.answer(scalar=key, point=u)[0].to_bytes(32, "little"), key
    return key.hex()


def quick_knobs(curve, operation):
    """A core that is quick to simulate, and otherwise the default one."""
    knobs = {"curve": curve, "operation": operation, "digit": 64}
    return knobs | ({"order_digit": 32} if operation.startswith("ecdsa") else {})
