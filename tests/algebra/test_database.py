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
@pytest.mark.parametrize("file", ["secg.json", "x962.json", "other.json"])
def test_every_curve_is_that_of_openssl_or_is_refused_by_name(file):
    for entry in json.loads((DATABASE / file).read_text())["curves"]:
        name, field = entry["name"], entry["field"]
        if field.get("basis") == "poly":
            curve = load_curve(f"{DATABASE / file}:{name}")
            theirs = openssl_bytes(f"ecparam -name {name.replace('176w1', '176v1')}")
            Path("openssl.pem").write_bytes(theirs)
            assert replace(curve, name="openssl.pem", vetted=True) == load_curve("openssl.pem")
        else:
            cause = "normal basis" if field["type"] == "Binary" else "Accepted: binary fields"
            with pytest.raises(DesignError, match=rf"line \d+: .* is .*{cause}"):
                load_curve(f"{DATABASE / file}:{name}")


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
        ("Binary", "Prime", "line 2: tiny is over a prime field. Accepted: binary fields"),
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
