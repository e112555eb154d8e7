import re
from pathlib import Path

import pytest

from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.errors import DesignError

TINY = {"polynomial": "[7, 1, 0]", "a": '"1"', "b": '"35"', "base": '["4", "9"]', "order": '"76"'}
GENUS_2 = {"a": None, "b": None, "base": None, "order": None, "h": '["0", "1"]'}


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def text_of(changes):
    return "".join(f"{key} = {value}\n" for key, value in (TINY | changes).items() if value)


def load(text):
    Path("mine.toml").write_bytes(text.encode())
    return load_curve("mine.toml")


def test_an_elliptic_curve():
    curve = load(text_of({}))
    assert (curve.name, curve.field.exponents, curve.vetted) == ("mine.toml", (7, 1, 0), False)
    assert (curve.h, curve.f, curve.base, curve.order) == ((0, 1), (0x35, 0, 1, 1), (4, 9), 0x76)


@pytest.mark.parametrize(
    "changes",
    [
        {"polynomial": '"x^7 + x + 1"'},
        {"polynomial": '"0x83"'},
        {"polynomial": "0x83"},
        {"polynomial": "131"},
        {"a": '"1 (0x1)"', "b": '"53 (0x35)"', "order": '"118 (0x76)"'},
        {"b": '"z^5 + z^4 + z^2 + 1"', "base": '["z^2", "z^3 + 1"]'},
        {"base": '"""\nGenerator (uncompressed):\n  04:04:09\nOrder: 118\n-----BEGIN"""'},
        {"a": "1", "b": "0x35", "order": "118"},
        {"b": None, "B": '"0X00:35"'},
        {"base": '"04:04:09"'},
        {"base": '"4, 9"'},
        {"a": None, "b": None, "h": '["0", "1"]', "f": '["35", "0", "1", "1"]'},
    ],
    ids=str,
)
def test_other_ways_to_write_it(changes):
    assert load(text_of(changes)) == load(text_of({}))


def test_a_file_saved_on_windows():
    saved = "\ufeff# Müller's curve\r\n" + text_of({}).replace("\n", "\t \r\n")
    assert load(saved) == load(text_of({}))


def test_an_edited_file_is_read_again():
    assert load(text_of({"order": None})).order is None
    assert load(text_of({})).order == 0x76


def test_a_curve_without_a_base_gets_one():
    curve = load(text_of(GENUS_2 | {"f": '["35", "1b", "0", "0", "0", "1"]', "order": '"4040"'}))
    assert len(curve.base) == 4
    assert curve.contains(curve.base)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"oder": "1"}, "unknown key 'oder'. Did you mean 'order'?"),
        ({"A": "1"}, "a is given twice"),
        ({"polynomial": None}, "polynomial is missing"),
        ({"polynomial": "[7, 2, 0]"}, "the polynomial x^7 + x^2 + 1 is reducible"),
        ({"polynomial": "283"}, "polynomial must be a list of exponents"),
        ({"b": None}, "a curve needs either a and b, or h and f; the file has a"),
        ({"h": '["1"]'}, "a curve needs either a and b, or h and f; the file has a, b, h"),
        ({"b": '"0"'}, "the curve is singular"),
        ({"b": '"135"'}, "b has 9 bits, but an element of GF(2^7) has 7 at most"),
        ({"b": "1.5"}, "b must be a hex string"),
        ({"a": "true"}, "a must be a hex string"),
        ({"base": '["4", "8"]'}, "base is not on the curve"),
        ({"base": "[]"}, "base must have 2 coordinates"),
        ({"base": '{x = "4", y = "9"}'}, "base must be a list of coordinates"),
        ({"order": '"77"'}, "order times base is not the identity"),
        ({"order": '"118"'}, "read as hex, but it fits as decimal. For that, write order = 118"),
        ({"order": "76"}, 'read as decimal, but it fits as hex. For that, write order = "76"'),
        ({"b": '"53"', "order": '"118"'}, "For that, write b = 53, order = 118"),
        ({"polynomial": "83"}, 'For that, write polynomial = "83"'),
        ({"polynomial": "283", "base": None, "order": None}, "283 may be a degree, or the bits"),
        ({"cofactor": "2"}, "line 6: order times cofactor must be the order of the whole group"),
        ({"cofactor": "0", "order": None}, "line 5: cofactor must be from 1"),
        ({"a": '"z^2 + l"'}, "line 2: a must be a hex number, or a sum of powers of one letter"),
        ({"order": "0"}, "order must be positive"),
        ({"order": '"76000"'}, "order must be positive and at most 9 bits"),
        ({"order": "59", "base": None}, "Without a base, order must be that of the whole group"),
        ({"vetted": '"no"'}, "vetted must be true or false"),
        (GENUS_2 | {"f": '"x^5 + 1"'}, "f must be a list of hex strings"),
        (GENUS_2 | {"f": '["1", "1g", "0", "0", "0", "1"]'}, "f1 must be a hex number, not '1g'"),
        (GENUS_2 | {"f": '["1", "1"]', "base": "[1, 2]"}, "f must have degree 2g + 1"),
    ],
)
def test_refusals_name_the_file_and_the_cause(changes, message):
    with pytest.raises(DesignError, match=rf"^mine\.toml: .*{re.escape(message)}"):
        load(text_of(changes))


def test_a_letter_that_is_the_polynomials_variable_is_not_taken_for_hex():
    text = 'polynomial = "a^4+a+1"\na = "1"\nb = "{}"'
    with pytest.raises(DesignError, match=r'of the polynomial. Write "a\^1" .* or "0xa"'):
        load(text.format("a"))
    assert [load(text.format(b)).f[0] for b in ("a^1", "0xa", "b")] == [2, 0xA, 0xB]
    assert load('polynomial = "b"\na = 1\nb = "b^2"').f[0] == 4


@pytest.mark.parametrize(("value", "degree"), [("163", 163), ("409", 409), ('"283"', 283)])
def test_what_may_be_a_degree_is_not_advised_as_another_field(value, degree):
    with pytest.raises(DesignError, match=rf"list of exponents: \[{degree}, \.\.\., 0\]$"):
        load(f"polynomial = {value}\na = 1\nb = 1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("polynomial: [7,1,0]\na: 1\nb: 1", "a key is followed by =. Write polynomial = [7,1,0]"),
        ("K.<z> = GF(2^4)\nE = EllipticCurve(K, [1,1,0,0,z])", "keys polynomial, a and b"),
        ("F<z> := GF(2^4);", "keys polynomial, a and b"),
        ("# over GF(2^4)\na = 1\nb = 1", "polynomial is missing"),
        ('polynomial = "10011"\na = 8\nb = 9', "binary. For that, write polynomial = 0b10011"),
        ('polynomial = [4,1,0]\na = "1000"\nb = "1001"', "write a = 0b1000, b = 0b1001"),
        ('{"name": "cut', "Unterminated string starting at column 10"),
        (text_of({"base": '"(0 : 1 : 0)"'}), "base is the identity"),
        (text_of({"base": '"(a : a^3 + 1 : 1)"'}), '"a" is both a hex digit and the variable'),
        (text_of({"base": '"(a : 1 : 1)"'}), '"a" is both a hex digit and the variable'),
    ],
)
def test_another_notation_gets_its_true_cause(text, message):
    with pytest.raises(DesignError, match=re.escape(message)):
        load(text)


@pytest.mark.parametrize("base", ["(z7^2 : z7^3 + 1 : 1)", "(F.1^2 : F.1^3 + 1 : 1)", "(04:04:09)"])
def test_a_point_as_sage_and_magma_print_it(base):
    assert load(text_of({"base": f'"{base}"'})).base == (4, 9)
