"""X25519 keys. The expected answers are OpenSSL's, and those of RFC 7748."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import cryptography_vectors
import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algebra.keys import parse_point, parse_scalar
from tests.support.openssl import digits, new_key, openssl, openssl_bytes

CURVE = load_curve("Curve25519")
PRIVATE_FORMS = ["", "-outform DER", "-text", "-text -noout", "-text_pub"]
PUBLIC_FORMS = ["-pubout", "-pubout -outform DER", "-pubout -text", "-text_pub -noout"]


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@cache
def key_of(_owner, algorithm="X25519"):
    return openssl(f"genpkey -algorithm {algorithm}")


def saved(key, form="", name="file"):
    Path(name).write_bytes(openssl_bytes(f"pkey {form}", key.encode()))
    return name


def printed(label, octets):
    return f"{label}:\n    {octets.hex(':')}\n"


def little_endian(x):
    return x.to_bytes(32, "little")


@pytest.mark.parametrize("form", PRIVATE_FORMS + PUBLIC_FORMS)
def test_every_form_of_a_key(form):
    key = key_of("alice")
    file, public = saved(key, form), digits("pub", openssl("pkey -text", key))
    x, y = parse_point(CURVE, file)
    assert (little_endian(x).hex(), y % 2) == (public, 0)
    assert load_curve(file) == replace(CURVE, name=file, aliases=())
    if form in PRIVATE_FORMS:
        assert CURVE.multiply(parse_scalar(load_curve(file), file), CURVE.base)[0] == x
    else:
        with pytest.raises(hx.DesignError, match="this is only a public key"):
            parse_scalar(CURVE, file)
    for parse in (parse_scalar, parse_point):
        with pytest.raises(hx.DesignError, match=r"on X25519 .*, and the design is for P-256"):
            parse(load_curve("P-256"), file)


def test_the_shared_secret_of_openssl():
    mine, theirs = saved(key_of("alice")), saved(key_of("bob"), "-pubout", "peer")
    secret, _ = CURVE.multiply(parse_scalar(CURVE, mine), parse_point(CURVE, theirs))
    assert little_endian(secret) == openssl_bytes(
        f"pkeyutl -derive -inkey {mine} -peerkey {theirs}"
    )


def test_the_vectors_of_the_rfc_as_parts_of_a_printout():
    with cryptography_vectors.open_vector_file("asymmetric/X25519/rfc7748.txt", "r") as file:
        values = [bytes.fromhex(each) for each in re.findall(r"\b\w{64}\b", file.read())]
    first, on_the_twist, third = zip(values[::3], values[1::3], values[2::3], strict=True)
    for private, public, secret in (first, third):
        scalar = parse_scalar(CURVE, printed("priv", private))
        point = parse_point(CURVE, printed("pub", public))
        assert little_endian(CURVE.multiply(scalar, point)[0]) == secret
    with pytest.raises(hx.DesignError, match="this x is on its twist"):
        parse_point(CURVE, printed("pub", on_the_twist[1]))


@pytest.mark.parametrize("u", [9 + 2**255, 9 + 2**255 - 19])
def test_a_public_key_is_masked_and_reduced(u):
    assert parse_point(CURVE, printed("pub", little_endian(u)))[0] == 9


def test_plain_digits_are_a_big_endian_number():
    assert parse_scalar(CURVE, "00" * 31 + "07") == 7


def test_a_printout_that_is_cut_short_gives_no_other_key():
    text = openssl("pkey -text -noout", key_of("alice"))
    for parse, label, end in [
        (parse_scalar, "priv:", text.index("pub:")),
        (parse_point, "pub:", len(text)),
    ]:
        for cut in range(text.index(label) + len(label), end - 1):
            with pytest.raises(hx.DesignError, match=r"cut short.* 32 bytes"):
                parse(CURVE, text[:cut])


@pytest.mark.parametrize("form", ["", "-text -noout", "-pubout -outform DER"])
@pytest.mark.parametrize("algorithm", ["ED25519", "X448", "ED448"])
def test_keys_of_the_related_algorithms_are_refused(algorithm, form):
    file = saved(key_of("alice", algorithm), form)
    mine = replace(CURVE, name="mine.toml")
    for read in (
        lambda: load_curve(file),
        lambda: parse_scalar(mine, file),
        lambda: parse_point(mine, file),
    ):
        with pytest.raises(hx.DesignError, match=f"key for {algorithm}. Accepted: EC and X25519"):
            read()


@pytest.mark.parametrize("form", ["", "-text -noout"])
def test_a_key_on_a_weierstrass_curve_is_refused(form):
    with pytest.raises(hx.DesignError, match=r"P-256.*, and the design is for Curve25519"):
        parse_scalar(CURVE, saved(new_key("P-256"), form))
