"""Curves over a prime: their group law against counting and NIST, and their files and points."""

import re
import time
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algebra.keys import parse_point
from tests.support.cli import hwsw
from tests.support.curves import (
    MEDIUM_PRIME_CURVES,
    TINY_PRIME_CURVES,
    all_points,
    prime_curve,
    write_prime_curve,
)

NIST_ECDH = Path(__file__).parents[3] / "shared/public/KAS_ECC_CDH_PrimitiveTest-prime.txt"
# The example of Paar and Pelzl's textbook, with 19 points.
TEXTBOOK = {"prime": 17, "a": 2, "b": 2}
CURVE25519 = {"prime": '"2^255 - 19"', "form": '"montgomery"', "a": 486662}


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load(keys):
    Path("mine").write_text("".join(f"{key} = {value}\n" for key, value in keys.items()))
    return load_curve("mine")


@pytest.mark.parametrize("equation", [(23, "weierstrass", 1, 0), (19, "montgomery", 5, 2)])
def test_all_points_form_a_group(equation):
    curve = hx.curve(**dict(zip(("prime", "form", "a", "b"), equation, strict=True)))
    points = all_points(*equation)
    assert [p for p in product(range(equation[0]), repeat=2) if curve.contains(p)] == points
    group = [(), *points]
    for p in group:
        assert sorted(curve.add(p, q) for q in group) == group
        assert curve.add(p, curve.negate(p)) == curve.multiply(len(group), p) == ()
    for p, q, r in product(group, repeat=3):
        assert curve.add(curve.add(p, q), r) == curve.add(p, curve.add(q, r))


@pytest.mark.skipif(not NIST_ECDH.exists(), reason=f"needs NIST's vectors in {NIST_ECDH}")
@pytest.mark.slow
@pytest.mark.parametrize("name", ["P-192", "P-224", "P-256", "P-384", "P-521"])
def test_nist_shared_secrets(name):
    curve, section = load_curve(name), NIST_ECDH.read_text().split(f"[{name}]")[1].split("[")[0]
    cases = section.split("COUNT")[1:]
    assert len(cases) == 25
    for case in cases:
        x, y, private, _, _, secret = re.findall(r"\w = (\w+)", case)
        assert curve.multiply(int(private, 16), parse_point(curve, [x, y]))[0] == int(secret, 16)


@pytest.mark.parametrize("name", [*TINY_PRIME_CURVES, *MEDIUM_PRIME_CURVES])
def test_a_written_curve_loads_again(name, tmp_path):
    assert replace(load_curve(write_prime_curve(tmp_path, name)), name=name) == prime_curve(name)


@pytest.mark.parametrize(
    "changes",
    [
        {"prime": '"2**255-19"'},
        {"prime": '"2²⁵⁵ \N{MINUS SIGN} 19"'},
        {"prime": '"2^{255} - 0x13"'},
        {"prime": '"32 * (2^250 - 1) + 13"'},
        {"prime": 2**255 - 19},
        {"prime": hex(2**255 - 19)},
        {"prime": f'"{2**255 - 19:X}"'},
        {"form": '"Montgomery"', "b": '"1"'},
        {"a": '"0x76d06"'},
        {"a": '"76d06"'},
        {"a": '"4 * 121665 + 2"'},
        {"order": '"8 * (2^252 + 27742317777372353535851937790883648493)"'},
    ],
)
def test_curve25519_as_people_write_it(changes):
    curve, known = load(CURVE25519 | changes), load_curve("Curve25519")
    assert (curve.field, curve.form, curve.a, curve.b) == (known.field, known.form, 486662, 1)


@pytest.mark.parametrize("a", [-13, '"-13"', '"- 0xd"', '"p - 13"', 84, '"0x54"'])
def test_a_negative_coefficient(a):
    assert load({"prime": 97, "a": a, "b": 1}).a == 84


def test_a_base_that_fits_only_hex_settles_the_radix():
    assert load({"prime": '"11"', "a": 2, "b": 2, "base": '["5", "10"]'}).base == (5, 16)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            TEXTBOOK | {"prime": 25},
            "line 1: the modulus '25' is composite, so it defines no field$",
        ),
        (TEXTBOOK | {"prime": '"2^255 - 21"'}, r"line 1: the modulus '2\^255 - 21' is composite"),
        (
            TEXTBOOK | {"prime": '"21"'},
            "line 1: .* '33' is composite.* quoted number is read as hex",
        ),
        (TEXTBOOK | {"prime": 2}, "line 1: prime must be odd"),
        (TEXTBOOK | {"prime": -17}, "line 1: prime must be odd"),
        (TEXTBOOK | {"prime": 17.0}, "line 1: prime must be an integer or a string"),
        (TEXTBOOK | {"prime": '"2^1279 - 1"'}, "line 1: .* 1,024 bits, not a number of 1,279 bits"),
        (TEXTBOOK | {"prime": '"2^-1"'}, "line 1: prime must be a number, or an expression"),
        (TEXTBOOK | {"prime": '"2^255 - 1f"'}, "line 1: prime must be a number, or an expression"),
        (TEXTBOOK | {"prime": '"p - 1"'}, "line 1: prime must be a number, or an expression"),
        (TEXTBOOK | {"a": '"1/2"'}, "line 2: a must be a number, or an expression"),
        (TEXTBOOK | {"a": 17}, "line 2: a must be below the prime, 17$"),
        (TEXTBOOK | {"a": -3}, r"line 3: the curve is singular.*4 a\^3 \+ 27 b\^2 = 0$"),
        (CURVE25519 | {"a": -2}, "line 3: the curve is singular"),
        (CURVE25519 | {"b": 0}, "line 4: the curve is singular"),
        (TEXTBOOK | {"base": [5, 2]}, "line 4: base is not on the curve$"),
        (TEXTBOOK | {"base": [5, 18]}, "line 4: coordinate 2 of base must be below the prime"),
        (TEXTBOOK | {"base": [5, 1], "order": 18}, "line 5: order times base is not the identity"),
        (TEXTBOOK | {"order": 19, "cofactor": 2}, "line 5: order times cofactor must be"),
        (TEXTBOOK | {"polynomial": [7, 1, 0]}, "line 1: a curve has either a prime.* not both"),
        (TEXTBOOK | {"form": '"edwards"'}, "line 4: unknown form 'edwards'.*montgomery"),
        (TEXTBOOK | {"form": 1}, "line 4: form must be weierstrass or montgomery, not 1"),
        (TEXTBOOK | {"h": [1]}, "a curve over a prime needs just a and b; the file has a, b, h"),
        ({"prime": 17, "a": 2}, "a curve over a prime needs just a and b; the file has a$"),
        ({"polynomial": [7, 1, 0], "form": '"montgomery"'}, "line 2: form goes with prime"),
        # 0x17 is a prime too, and 0x486662 gives a curve too.
        (TEXTBOOK | {"prime": '"17"'}, 'line 1: .* decimal or hex.* prime = 17.* prime = "0x17"$'),
        (CURVE25519 | {"a": '"486662"'}, "line 3: .* decimal or hex.* a = 486662"),
        (TEXTBOOK | {"prime": '"17"', "b": 1, "base": [0, 1]}, "line 1: .* decimal or hex"),
        (CURVE25519 | {"prime": f'"{2**255 - 19}"'}, "line 1: .* but it fits as decimal"),
        (TEXTBOOK | {"base": '"(5 : 16 : 1)"'}, r"line 4: .* as decimal.* base = \[5, 16\]"),
        (TEXTBOOK | {"order": '"19"'}, "line 4: .* fits as decimal. For that, write order = 19"),
    ],
)
def test_a_wrong_file_gets_its_line_and_cause(keys, message):
    with pytest.raises(hx.DesignError, match=f"^mine: {message}") as refusal:
        load(keys)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    "prime",
    [
        "2^99999999999 - 1",
        "9^9^9^9",
        "(2^8000)^8000",
        "2^8000*" * 200 + "1",
        "-" * 1999 + "1",
        "(" * 900 + "-1" + ")" * 900,
        "1+" * 999 + "1",
    ],
    ids=lambda text: text[:14],
)
def test_a_huge_expression_is_refused_at_once(prime):
    start = time.process_time()
    with pytest.raises(hx.DesignError, match=r"prime (is far above|must be)|is composite"):
        hx.curve(prime=prime, a=1, b=1)
    assert time.process_time() - start < 1


@pytest.mark.parametrize("name", ["general-7", "montgomery-8"])
def test_every_point_in_every_encoding(name):
    curve, points = prime_curve(name), all_points(*TINY_PRIME_CURVES[name])
    for x, y in points:
        odd = y & 1
        for text in (
            f"{x:x},{y:x}",
            f"04{x:02x}{y:02x}",
            f"0{2 + odd}{x:02x}",
            f"0{6 + odd}{x:02x}{y:02x}",
        ):
            assert parse_point(curve, text) == (x, y)
        with pytest.raises(hx.DesignError, match="does not agree with its y"):
            parse_point(curve, f"0{7 - odd}{x:02x}{y:02x}")
    even = {x: y for x, y in points if not y & 1}
    for x in range(curve.field.size):
        if x in even:
            assert parse_point(curve, hex(x), x_alone=True) == (x, even[x])
        else:
            with pytest.raises(hx.DesignError, match="this x is on its twist"):
                parse_point(curve, hex(x), x_alone=True)


@pytest.mark.parametrize("text", ["16,1", "5,12", "041601", "0316", "16"])
def test_a_coordinate_is_not_reduced(text):
    with pytest.raises(hx.DesignError, match="of point must be below the prime, 17"):
        parse_point(load(TEXTBOOK), text, x_alone=True)


def test_the_list_of_curves_has_their_forms():
    listed = hwsw("list", "curves").out
    assert re.search(r"P-256 +prime256v1, secp256r1, nistp256 +weierstrass +1 +256", listed)
    assert re.search(r"Curve25519 +X25519 +montgomery +1 +255", listed)
