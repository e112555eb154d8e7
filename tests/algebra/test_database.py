"""The std-curves database. It is other people's work, so it is kept beside the checkout."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.errors import DesignError
from tests.support import samples
from tests.support.openssl import openssl_bytes

DATABASE = Path(__file__).parents[3] / "shared/public/curves"
needs_database = pytest.mark.skipif(
    not DATABASE.is_dir(), reason=f"needs a copy of the std-curves database in {DATABASE}"
)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load(text, name=":tiny", encoding="utf-8"):
    Path("db.json").write_bytes(text.encode(encoding))
    return load_curve(f"db.json{name}")


@needs_database
@pytest.mark.slow
@pytest.mark.parametrize("file", ["secg.json", "x962.json", "nist.json", "brainpool.json"])
def test_every_curve_is_that_of_openssl_or_is_refused_by_name(file):
    for entry in json.loads((DATABASE / file).read_text())["curves"]:
        name, field = entry["name"], entry["field"]
        if field.get("basis") != "normal":
            curve = load_curve(f"{DATABASE / file}:{name}")
            theirs = openssl_bytes(f"ecparam -name {name.replace('176w1', '176v1')}")
            Path("openssl.pem").write_bytes(theirs)
            assert replace(curve, name="openssl.pem", vetted=True) == load_curve("openssl.pem")
        else:
            with pytest.raises(DesignError, match=r"line \d+: .* is .*normal basis"):
                load_curve(f"{DATABASE / file}:{name}")


@needs_database
@pytest.mark.slow
def test_other_curves_load_or_are_refused_for_their_field_or_form():
    file = DATABASE / "other.json"
    for entry in json.loads(file.read_text())["curves"]:
        given = f"{file}:{entry['name']}"
        if entry["name"] == "ssc-192":  # its a is -3 modulo the prime of brainpoolP192r1
            with pytest.raises(DesignError, match="order times base is not the identity"):
                load_curve(given)
        elif entry["field"]["type"] == "Prime" and entry["form"] in ("Weierstrass", "Montgomery"):
            assert load_curve(given).form == entry["form"].lower()
        else:
            with pytest.raises(DesignError, match=r"line \d+: .*(extension field|form).* Accepted"):
                load_curve(given)
    theirs = load_curve(f"{file}:Curve25519")
    assert replace(theirs, name="Curve25519", aliases=("X25519",), vetted=True) == load_curve(
        "X25519"
    )


@pytest.mark.parametrize(
    ("form", "a", "b", "y"), [("Weierstrass", "-0x0f", "19", 1), ("Montgomery", "0x3", "1", 1)]
)
def test_a_prime_curve(form, a, b, y):
    entry = {
        "name": "tiny",
        "field": {"type": "Prime", "p": "0x11"},
        "form": form,
        "params": {"a": {"raw": a}, "b": {"raw": b}},
        "generator": {"x": {"raw": "0x05"}, "y": {"raw": y}},
    }
    curve = load(json.dumps(entry))
    assert (curve.form, curve.a, curve.base) == (form.lower(), int(a, 16) % 17, (5, y))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", [":tiny", ":TINY", ":toys/t-7", ":t7", ""])
def test_a_curve_by_name_or_alias_from_any_editor(name, encoding):
    curve = load(samples.DATABASE.replace("\n", "\r\n"), name, encoding)
    assert (curve.name, curve.field.exponents) == (f"db.json{name}", (7, 1, 0))
    assert (curve.f, curve.base, curve.order, curve.cofactor) == ((0x35, 0, 1, 1), (4, 9), 118, 1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"tiny"', '"tina"', "db.json: unknown curve 'tiny'. Did you mean 'tina'?"),
        ("\n]}", "", "db.json: line 12: this is not valid JSON"),
        ('"curves"', '"curve"', "db.json: unknown curve 'tiny'"),
        ('"params"', '"param"', "db.json: line 2: in tiny, params is missing"),
        ("0x35", "0x3g", "db.json: line 2: in tiny, params.b.raw cannot be '0x3g'"),
        ("0x35", "0x36", "db.json:tiny: line 2: base is not on the curve"),
        ('"basis": "poly"', '"basis": "normal"', "line 2: tiny is given in a normal basis"),
        ("Binary", "Prime", "line 2: in tiny, field.p is missing"),
        ("Weierstrass", "Edwards", "line 2: tiny has the form 'Edwards'"),
        ('"power": 3', '"power": 9999999999', "line 2: a power must be 0 to 2048"),
        pytest.param('"0x35"', "[" * 99_999, "db.json: it is nested too deeply", id="deep"),
        pytest.param('"0x35"', " " * 4_000_000, "limit of 4,000,000 bytes", id="large"),
    ],
)
def test_a_wrong_file_gets_its_name_line_and_cause(old, new, message):
    with pytest.raises(DesignError) as refusal:
        load(samples.DATABASE.replace(old, new))
    assert message in str(refusal.value)
