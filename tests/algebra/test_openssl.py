"""Curves and keys in OpenSSL's files. The key pairs that it makes are the expected answers."""

import base64
import os
import re
from dataclasses import replace
from functools import cache, reduce
from pathlib import Path

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algebra.keys import parse_point, parse_scalar
from tests.support.cli import hwsw
from tests.support.openssl import digits, key_pair, new_key, openssl, openssl_bytes, printed

EXPLICIT = "-param_enc explicit"
CURVE_FORMS = [
    f"{encoding} {form}"
    for encoding in ("", EXPLICIT, f"{EXPLICIT} -conv_form compressed")
    for form in ("", "-outform DER", "-text", "-text -noout", "-genkey", "-genkey -outform DER")
] + [f"{EXPLICIT} -conv_form hybrid"]
PRIVATE_FORMS = [
    "ec",
    "ec -outform DER",
    "ec -no_public",
    "ec -text -noout",
    f"ec {EXPLICIT}",
    f"ec {EXPLICIT} -text",
    f"ec {EXPLICIT} -no_public -conv_form compressed -outform DER",
    "pkey",
    "pkcs8 -topk8 -nocrypt -outform DER",
]
PUBLIC_FORMS = [
    "ec -pubout",
    "ec -pubout -outform DER",
    "ec -pubout -conv_form compressed",
    f"ec -pubout {EXPLICIT} -conv_form hybrid",
    f"ec -pubout {EXPLICIT} -conv_form compressed | pkey -pubin -text_pub -noout",
    "pkey -text_pub -noout",
]
key_on = cache(new_key)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(contents, name="file"):
    Path(name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return name


def parameters(name, form=""):
    return openssl_bytes(f"ecparam -name {name} {form}")


def unnamed(curve):
    return replace(curve, name="", aliases=(), vetted=False)


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "count"), [("binary", 42), ("prime", 40)])
def test_every_curve_of_openssl_gives_its_point(kind, count):
    listed = openssl("ecparam -list_curves")
    names = re.findall(rf"^  (\S+?) *:\s+.*{kind} field", listed, re.MULTILINE)
    assert len(names) >= count
    for name in names:
        private, public = key_pair(key := new_key(name))
        curve = load_curve(saved(parameters(name, f"{EXPLICIT} -outform DER")))
        assert curve.multiply(private, curve.base) == public, name
        for form in ("", f"{EXPLICIT} -text -noout"):
            assert load_curve(saved(parameters(name, form))) in (curve, replace(curve, vetted=True))
        file = saved(key)
        assert (parse_scalar(curve, file), parse_point(curve, file)) == (private, public)


@pytest.mark.parametrize("form", CURVE_FORMS)
@pytest.mark.parametrize("name", ["sect113r1", "secp160k1", "brainpoolP256r1"])
def test_every_form_of_a_curve(name, form):
    curve = load_curve(saved(parameters(name, form)))
    assert unnamed(curve) == unnamed(load_curve(name))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", ["", f"{EXPLICIT} -text -noout"])
def test_files_saved_on_windows(form, encoding):
    def untidy(text):
        return saved(f"My curve, Müller\n\n{text}\n".replace("\n", " \r\n").encode(encoding))

    curve, key = load_curve("K-163"), key_on("sect163k1")
    assert unnamed(load_curve(untidy(parameters("sect163k1", form).decode()))) == unnamed(curve)
    file = untidy(openssl(f"ec {form}", key))
    assert (parse_scalar(curve, file), parse_point(curve, file)) == key_pair(key)


@pytest.mark.parametrize("form", PRIVATE_FORMS + PUBLIC_FORMS)
@pytest.mark.parametrize(("name", "other"), [("K-163", "B-163"), ("P-256", "secp256k1")])
def test_every_form_of_a_key(name, other, form):
    curve, key = load_curve(name), key_on(name)
    private, public = key_pair(key)
    file = saved(
        reduce(lambda given, step: openssl_bytes(step, given), form.split("|"), key.encode())
    )
    assert parse_point(curve, file) == public
    if form in PRIVATE_FORMS:
        assert parse_scalar(curve, Path(file)) == private
    for parse in (parse_scalar, parse_point):
        with pytest.raises(
            hx.DesignError, match=f"^file: .*on .*{name}.*the design is for {other}"
        ):
            parse(load_curve(other), file)


def test_a_key_file_in_a_run():
    key = key_on("sect113r1")
    file = saved(key, "key.pem")
    run = hwsw("run", f"curve={file}", "digit=57", "--scalar", file)
    assert "{:x},{:x}".format(*key_pair(key)[1]) in run.out


def test_pem_may_be_pasted():
    key = key_on("sect163k1")
    assert parse_scalar(load_curve("K-163"), " ".join(key.split())) == key_pair(key)[0]


@pytest.mark.parametrize("name", ["sect113r1", "c2pnb176v1", "P-224", "P-521"])
def test_compressed_points(name):
    curve, prefixes = load_curve(name), set()
    while len(prefixes) < 2:
        key = new_key(name)
        octets = digits("pub", printed(key, "-conv_form compressed"))
        prefixes.add(octets[:2])
        assert parse_point(curve, octets) == key_pair(key)[1]


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs /dev/fd")
@pytest.mark.parametrize("kind", ["PEM", "TOML"])
def test_a_pipe_is_read_once(kind):
    toml = b'polynomial = [163, 7, 6, 3, 0]\na = "1"\nb = "1"'
    source, sink = os.pipe()
    os.write(sink, toml if kind == "TOML" else parameters("sect163k1"))
    os.close(sink)
    assert load_curve(f"/dev/fd/{source}").f == (1, 0, 1, 1)
    os.close(source)


def test_a_normal_basis_is_refused_by_name():
    trinomial = bytes.fromhex("2a8648ce3d01020302")
    der = parameters("sect113r1", f"{EXPLICIT} -outform DER")
    text = parameters("sect113r1", f"{EXPLICIT} -text -noout")
    for contents, name in [
        (der.replace(trinomial, trinomial[:-1] + b"\x01"), "the curve"),
        (text.replace(b"tpBasis", b"onBasis"), "line 3: the curve"),
        (bytes.fromhex("06082a8648ce3d030008"), "c2onb191v4"),
    ]:
        with pytest.raises(hx.DesignError, match=f"^file: {name} is given in a normal basis"):
            load_curve(saved(contents))


@pytest.mark.parametrize(
    ("form", "old", "new", "message"),
    [
        ("", r"-----END.*", "", "line 1: the EC PARAMETERS that begins here has no END line"),
        ("", r"AAEEKwQ|Av4Tw", "A?", "line 4: the EC PARAMETERS has a character that is not"),
        ("", r"\nAv4T.*?\n", "\n", "line 1: the DER is cut short or damaged"),
        ("", "EC PARAMETERS", "CERTIFICATE", "line 1: this is a CERTIFICATE"),
        ("", r"\A.*\Z", r"\g<0>\g<0>", "it holds 2 keys or curves"),
        ("", r"\Z", " " * 100_000, "it is larger than the limit of 100,000 bytes"),
        ("-text -noout", r"Order.*", "", "line 12: the text ends without Order"),
        ("-text -noout", "fe:13", "fe:14", "line 9: base is not on the curve"),
        ("-text -noout", "4e:6d", "4e:6g", "line 9: base must be"),
        ("-text -noout", "cc:0d", "cc:0e", "line 13: order times base is not the identity"),
        ("-text -noout", r"B:    1", "B: 2", "line 8: b is given in decimal and in hex"),
        ("-text -noout", r"2 \(0x2\)", "4", "line 16: order times cofactor must be"),
    ],
)
def test_a_wrong_file_gets_its_name_line_and_cause(form, old, new, message):
    text = re.sub(old, new, parameters("sect163k1", f"{EXPLICIT} {form}").decode(), flags=re.DOTALL)
    with pytest.raises(hx.DesignError, match=f"^file: {message}"):
        load_curve(saved(text))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("ec -aes128 -passout pass:secret", "the key is encrypted"),
        ("pkcs8 -topk8 -passout pass:secret", "the key is encrypted"),
        ("pkcs8 -topk8 -passout pass:secret -outform DER", "the key is encrypted"),
        ("ec -pubout", "scalar must be a private key, and this is only a public key"),
        ("genpkey -algorithm ed25519", "it is a key for ED25519"),
        ("ecparam -name prime256v1 -genkey", "on prime256v1 .P-256., and the design is for K-163"),
    ],
)
def test_keys_that_will_not_do(command, message):
    file = saved(openssl_bytes(command, key_on("sect163k1").encode()))
    with pytest.raises(hx.DesignError, match=f"^file: .*{message}"):
        parse_scalar(load_curve("K-163"), file)


def test_a_printout_that_is_cut_short_gives_no_shorter_key():
    text = printed(key_on("sect163k1"))
    with pytest.raises(hx.DesignError, match=r"^file: line 3: the key is cut short"):
        parse_scalar(load_curve("K-163"), saved(text[: text.index("priv:") + 15]))


@pytest.mark.parametrize(("text", "message"), [("\n", " is empty"), ("---", ": it names no curve")])
def test_next_to_nothing_is_not_taken_for_toml(text, message):
    with pytest.raises(hx.DesignError, match=rf"^a\.pem{message}"):
        load_curve(saved(text, "a.pem"))


def test_a_missing_key_file_is_not_taken_for_hex():
    with pytest.raises(hx.DesignError, match=r"cannot read key\.pem"):
        parse_scalar(load_curve("K-163"), "key.pem")


@pytest.mark.parametrize("form", ["pkey", f"ec {EXPLICIT}"])
def test_no_damage_to_a_key_gives_a_traceback_or_shows_it(form):
    curve, key = load_curve("sect113r1"), key_on("sect113r1")
    private = key_pair(key)[0]
    der = base64.b64decode("".join(openssl(form, key).splitlines()[1:-1]))
    messages = []
    for at in range(len(der)):
        for damaged in (der[:at], der[:at] + bytes([der[at] ^ 0x21]) + der[at + 1 :]):
            try:
                parse_scalar(curve, saved(damaged))
            except hx.DesignError as error:
                messages.append(str(error))
    assert len(messages) > len(der)
    assert all(message.startswith("file: ") for message in messages)
    secrets = (f"{private:x}"[4:12], str(private)[4:12], repr(private.to_bytes(15)[4:8])[2:-1])
    assert not [message for message in messages for secret in secrets if secret in message]
