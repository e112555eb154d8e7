"""Keys as OpenSSL prints them. The public point that it prints is the expected answer."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algebra.keys import parse_point, parse_scalar
from tests.support.cli import hwsw
from tests.support.openssl import digits, new_key, openssl, printed, public_point

FORMS = [
    "",
    "-param_enc explicit",
    "-conv_form compressed",
    "-param_enc explicit -conv_form compressed",
    "-param_enc explicit -no_public",
]


@pytest.fixture
def x962(tmp_path):
    """c2pnb163v1 as a curve file."""
    text = openssl("ecparam -name c2pnb163v1 -param_enc explicit -text -noout")
    labels = {"polynomial": "Polynomial", "a": "A", "b": "B", "base": r"\(uncompressed\)"}
    lines = (f'{key} = "{digits(label, text)}"\n' for key, label in labels.items())
    (tmp_path / "x962.toml").write_text("".join(lines))
    return load_curve(tmp_path / "x962.toml")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("parse", [parse_scalar, parse_point])
def test_a_key_on_another_curve_is_refused_with_both_names(parse, form):
    with pytest.raises(hx.DesignError, match=r"a key on .*K-163.*, and the design is for B-163"):
        parse(load_curve("B-163"), printed(new_key("sect163k1"), form))


@pytest.mark.parametrize("form", ["", "-conv_form compressed"])
@pytest.mark.parametrize("name", ["prime256v1", "c2pnb163v2", "sect163r2"])
def test_a_curve_need_not_be_built_in_to_be_another(x962, name, form):
    text = printed(new_key(name), form)
    for curve in (x962, load_curve("K-163"), load_curve("g2-f3f0-83")):
        with pytest.raises(hx.DesignError, match=f"on {name}.* for {re.escape(curve.name)}"):
            parse_scalar(curve, text)


def test_a_key_of_another_kind_is_refused():
    with pytest.raises(hx.DesignError, match=r"on X25519 .*, and the design is for B-283"):
        parse_scalar(load_curve("B-283"), openssl("genpkey -algorithm x25519 -text"))


@pytest.mark.parametrize("form", FORMS)
def test_a_key_on_the_same_curve_works_under_any_name(x962, form):
    koblitz = load_curve("K-163")
    for name, curve in [
        ("sect163k1", koblitz),
        ("wap-wsg-idm-ecid-wtls3", koblitz),
        ("sect163k1", replace(koblitz, name="mine.toml", aliases=())),
        ("c2pnb163v1", x962),
    ]:
        key = new_key(name)
        scalar = parse_scalar(curve, printed(key, form))
        assert curve.multiply(scalar, curve.base) == public_point(key)
        assert parse_point(curve, printed(key)) == public_point(key)


@pytest.mark.parametrize("option", ["scalar", "point"])
def test_every_way_in_refuses(option, tmp_path):
    text = printed(new_key("sect163k1"))
    run = hwsw("run", "curve=B-163", f"--{option}", text)
    assert (run.status, "sect163k1" in run.err, "B-163" in run.err) == (2, True, True)
    with pytest.raises(hx.DesignError, match=r"sect163k1.*B-163"):
        hx.evaluate(curve="B-163", **{option: text})
    with pytest.raises(hx.DesignError, match=r"sect163k1.*B-163"):
        hx.export(curve="B-163", out=tmp_path, **{option: text})


def test_no_message_shows_a_private_key():
    key = new_key("sect163r2")
    text = printed(key)
    secret = digits("priv", text)
    block = text[text.index("priv:") : text.index("pub:")]
    number = int(secret, 16)
    mistakes = [
        key[:-30],
        key * 2,
        key.splitlines()[1],
        text * 2,
        block + "?",
        secret + "g",
        f"{secret}:1",
        f"0b{number:b}",
    ]
    messages = []
    for value in [*mistakes, -number, bytes.fromhex(secret), [secret]]:
        for parse in (parse_scalar, parse_point):
            with pytest.raises(hx.DesignError) as refusal:
                parse(load_curve("B-163"), value)
            messages.append(str(refusal.value))
    for arguments in (["--scalar", *block.split()], [secret], ["--point", block]):
        run = hwsw("run", "curve=B-163", *arguments)
        assert run.status == 2
        messages.append(run.err)
    shown = re.sub(r"[\s:]", "", "".join(messages))
    for form in (
        secret,
        str(number),
        f"{number:b}",
        key.splitlines()[1],
        repr(bytes.fromhex(secret)),
    ):
        assert not any(form[at : at + 10] in shown for at in range(len(form) - 9))


def test_text_that_is_cut_short_never_gives_a_shorter_key():
    curve, text = load_curve("sect113r1"), printed(new_key("sect113r1"))
    private, public = parse_scalar(curve, text), text.index("pub:")
    for end in range(text.index("priv:"), len(text)):
        with suppress(hx.DesignError):
            assert parse_scalar(curve, text[:end]) == private
    for end in (50, public + 20):
        with pytest.raises(hx.DesignError, match=r"^scalar: line \d: the key is cut short"):
            parse_scalar(curve, text[:end])
    for part in (text[:public], text[text.index("priv:") : public], text[: text.index("ASN1")]):
        assert parse_scalar(curve, part) == private


@pytest.mark.parametrize("parse", [parse_scalar, parse_point])
def test_what_is_no_key_is_called_what_it_is(parse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("key").write_text(new_key("sect113r1"))
    openssl("req -new -x509 -key key -subj /CN=test -outform DER -out certificate")
    Path("named").write_text(openssl("ecparam -name sect113r1 -text -noout"))
    Path("mine").write_text("polynomial = [7, 1, 0]\na = 1\nb = 1")
    for given, message in {
        "certificate": "this is a certificate",
        "named": "this is only a curve",
        "mine": "this is a curve file",
        "keys/mine": "nor the path of a file that exists$",
        "key.pme": "nor the path of a file that exists$",
    }.items():
        with pytest.raises(hx.DesignError, match=message):
            parse(load_curve("sect113r1"), given)
