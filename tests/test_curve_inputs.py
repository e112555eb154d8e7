"""Curves, scalars and points as users have them, through whole commands."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algebra.keys import parse_point
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.inputs import choose_point, choose_scalar, interpret
from tests.support import samples
from tests.support.cli import hwsw
from tests.support.curves import next_field, random_curve
from tests.support.openssl import openssl

TINY = {"polynomial": [7, 1, 0], "a": 1, "b": 0x35, "base": (4, 9), "order": 118}
CLASSROOM = 'polynomial = "x^5+x^2+1"\nh = [0, 1, 1]\nf = [1, 0, 0, 1, 0, 1]\n'
TWO_POINTS = "polynomial = [2, 1, 0]\na = 2\nb = 1\n"
K_163 = 'polynomial = [163, 7, 6, 3, 0]\na = "1"\nb = "1"\n'
ORDER_2 = K_163 + "base = [0, 1]"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(text, *arguments):
    Path("mine").write_text(text)
    return hwsw("run", "curve=mine", "--json", *arguments)


@pytest.mark.parametrize(
    ("text", "scalar", "point"),
    [
        ('polynomial = "z^4 + z + 1"\na = "z^3"\nb = "z^3 + 1"\nbase = ["z^3", "1"]', "5", "b,2"),
        ("polynomial = 0x11b\na = 0x20\nb = 0x57\nbase = [0x07, 0xf2]", "1d", "17,45"),
    ],
)
def test_textbook_curves(text, scalar, point):
    assert json.loads(run(text, "--scalar", scalar).out)["result"] == point.split(",")


def test_a_pem_curve():
    pem = openssl("ecparam -name c2pnb163v1 -param_enc explicit")
    assert json.loads(run(pem, "scalar_bits=6", "--scalar", "2b").out)["result"] == [
        "2189bcaa912dcdac13e5c4d97a81f978f462053e1",
        "21050485625951edcd418fe8ab6ee8bd5d553228a",
    ]


@pytest.mark.parametrize(
    ("digits", "message"),
    [
        (
            "4301720665499695732554489292073956098753129515272",
            "It looks decimal, and that number is 2f17fd374c6a538777734555b13149408597e8908 in hex",
        ),
        ("9" * 60, "It looks decimal, but that number too has 200 bits"),
    ],
)
def test_a_decimal_scalar_is_not_told_to_grow_the_design(digits, message):
    status, _, err = hwsw("run", "curve=B-163", "--scalar", digits)
    assert (status, "read as hex" in err, message in err, "works" in err) == (2, True, True, False)


def test_a_database_curve_in_a_design_file_a_sweep_and_an_export():
    Path("mine").mkdir()
    Path("mine/db.json").write_text(samples.DATABASE)
    Path("mine/design.toml").write_text('curve = "db.json:toys/t-7"')
    rows = hx.sweep("mine/design.toml", jobs=1, store="store")
    assert (rows.curve[0], rows.verified[0]) == (str(Path("mine/db.json:toys/t-7")), True)
    assert hx.evaluate(rows, scalar=1).result == (4, 9)
    hx.export(rows, out="export")
    assert load_curve("export/curve.toml").cofactor == 1

    other = samples.DATABASE.replace('"118", "cofactor": "0x1"', '"236"')
    Path("mine/db.json").write_text(other)
    assert hx.sweep("mine/design.toml", jobs=1, store="store").scalar_bits[0] == 8


def test_curves_from_python_in_a_sweep_and_an_export():
    curves = [hx.curve(**TINY), hx.curve(polynomial=0x83, a=1, b="z^5 + z", name="other")]
    rows = hx.sweep(curve=curves, jobs=1, store="store")
    assert (list(rows.curve), rows.verified.all()) == ([curves[0].name, "other"], True)
    with pytest.raises(hx.DesignError, match=r"was made by hx\.curve\. Give it again"):
        hx.evaluate(rows.iloc[0])
    assert hx.evaluate(rows.iloc[0], curve=curves[0], scalar=1).result == (4, 9)
    hx.export(curve=curves[1], out="export")
    assert hx.evaluate("export/design.toml").result == hx.evaluate(curve=curves[1]).result


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"b": 0x36}, "hx.curve: base is not on the curve"), ({"name": "b163"}, "no built-in curve")],
)
def test_wrong_curves_from_python(changes, message):
    with pytest.raises(hx.DesignError, match=message):
        hx.curve(**TINY | changes)


@pytest.mark.slow
def test_curves_from_galois():
    import galois

    def field(modulus):
        return galois.GF(2**7, irreducible_poly=modulus, compile="python-calculate")

    gf, tiny = field("x^7 + x + 1"), hx.curve(**TINY)
    elements = {"a": gf(1), "b": gf(0x35), "base": gf([4, 9]), "order": 118}
    for polynomial in (None, gf, gf.irreducible_poly):
        assert hx.curve(polynomial=polynomial, **elements) == tiny
    assert hx.curve(**TINY | {"b": galois.Poly.Int(0x35)}) == hx.curve(**TINY)
    with pytest.raises(hx.DesignError, match=r"polynomial over GF\(2\^7\) is not an element"):
        hx.curve(**TINY | {"b": galois.Poly([1, 2], field=gf)})
    h, f = galois.Poly([1, 0]), galois.Poly([1, 1, 0, 0x35], field=gf)
    assert hx.curve(h=h, f=f, base=(gf(4), gf(9)), order=118) == tiny
    assert hx.evaluate(curve=tiny, scalar=1, point=gf([4, 13])).result == (4, 13)
    assert hx.curve(polynomial=gf, a=0, b="g^100").f[0] == int(gf(2) ** 100)
    with pytest.raises(hx.DesignError, match="modulo 0x89, and the curve's polynomial is 0x83"):
        hx.curve(polynomial=gf, a=1, b=field("x^7 + x^3 + 1")(0x35))
    with pytest.raises(hx.DesignError, match=r"is a prime field\. Give it as prime="):
        hx.curve(polynomial=galois.GF(7, compile="python-calculate"), a=1, b=1)


@pytest.mark.slow
def test_prime_curves_from_galois():
    import galois

    gf, other, square = (galois.GF(q, compile="python-calculate") for q in (17, 19, 9))
    plain = hx.curve(prime=17, a=2, b=2, base=(5, 1))
    for prime in (None, 17, "2^4 + 1", gf):
        assert hx.curve(prime=prime, a=gf(2), b=gf(2), base=gf([5, 1])) == plain
    assert parse_point(plain, gf([6, 3])) == (6, 3)
    with pytest.raises(hx.DesignError, match="modulo 19, and the curve's prime is 17"):
        hx.curve(prime=gf, a=2, b=other(2))
    with pytest.raises(hx.DesignError, match="modulo 19, and the curve's prime is 17"):
        parse_point(plain, other([6, 3]))
    with pytest.raises(hx.DesignError, match=r"GF\(3\^2\) is not accepted"):
        hx.curve(prime=square, a=1, b=1)


@pytest.mark.parametrize("method", ["window", "naf"])
def test_a_classroom_curve_runs_without_a_base(method):
    assert json.loads(run(CLASSROOM, f"method={method}").out)["verified"]


@pytest.mark.parametrize("method", [None, "naf"])
@pytest.mark.parametrize(("family", "m"), [("ec", 4), ("g2-general", 4), ("g3-general", 4)])
def test_a_base_that_we_choose_can_be_multiplied(family, m, method):
    rng = random.Random(family)
    for _ in range(4):
        curve = random_curve(family, next_field(m), rng)
        built = build(hx.Design(curve=curve, method=method, partition="software", host="avr"))
        base = choose_point(built, None)
        scalar = choose_scalar(built, None, base)
        assert interpret(built, scalar, base) == curve.multiply(scalar, base)


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        (ORDER_2, ["method=window"], "cannot multiply the base of mine, which has order 2: "),
        (K_163, ["method=window", "--point", "0,1"], "multiply this point, which has order 2: "),
        (
            ORDER_2,
            ["method=window", "--scalar", "3"],
            "this scalar is an exceptional case with the",
        ),
        (
            K_163,
            ["method=window", "--scalar", "3", "--point", "0,1"],
            "this scalar and point are an",
        ),
        (CLASSROOM + "base = [0, 1]", [], "the base of mine has weight 1, and the formulae take"),
        (CLASSROOM, ["--point", "0,1"], "the point has weight 1, and the formulae take only"),
        (TWO_POINTS, ["method=window"], "the group of mine is too small for these formulae"),
    ],
)
def test_an_exceptional_case_names_only_what_was_given(text, arguments, message):
    status, _, err = run(text, "scalar_bits=8", *arguments)
    assert (status, message in err) == (3, True), err
    assert ("this scalar" in err) == ("--scalar" in arguments)


@pytest.mark.parametrize("scalar", [[], ["--scalar", "3"]])
@pytest.mark.parametrize(
    ("point", "subject"), [([], "the base of mine"), (["--point", "0,1"], "this point")]
)
def test_the_ladder_blames_only_a_point_of_order_2(scalar, point, subject):
    status, _, err = run(ORDER_2, "scalar_bits=8", *scalar, *point)
    assert status == 3
    assert err == f"hwsw: the formulae cannot multiply {subject}: the point has order 2\n"


def test_a_degree_in_python_is_advised_as_exponents():
    with pytest.raises(hx.DesignError, match=r"list of exponents: \[163, \.\.\., 0\]$"):
        hx.curve(polynomial=163, a=1, b=1)


def test_numpy_arrays_stand_for_lists():
    lists = {"polynomial": [7, 1, 0], "h": [0, 1], "f": [0x35, 0, 1, 1], "base": [4, 9]}
    assert hx.curve(**{key: np.array(each) for key, each in lists.items()}) == hx.curve(**lists)
