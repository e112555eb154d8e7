import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algebra.notation import parse_element, parse_hex, parse_polynomial
from hwsw_explore.errors import DesignError
from tests.support import vectors

TINY = vectors.non_generic("ec_m7").curve
GENUS_2 = vectors.non_generic("g2_f1f0_m7")

# A throwaway key: openssl ecparam -name sect163r2 -genkey -noout | openssl ec -text -noout
OPENSSL_KEY = """\
priv:
    01:69:cc:bc:8d:66:9e:68:ee:eb:9e:e9:b4:f4:77:
    94:0d:ef:79:6f:8a
pub:
    04:06:0d:53:a3:23:07:ac:3c:91:d9:70:e5:ba:5e:
    47:83:9b:b6:0b:66:ad:03:e1:87:9d:2b:4f:c9:4c:
    b5:b4:e1:2a:9f:3a:82:8b:ff:cb:5c:c0:76
"""


@pytest.mark.parametrize(
    "text", ["1abc", "0x1ABC", "0X001abc", " 1a bc\r\n", "00:1a:\n\tbc", "1a\xa0bc", "priv:\n1a:bc"]
)
def test_hex(text):
    assert parse_hex(text, "scalar") == 0x1ABC


@pytest.mark.parametrize("text", ["", "0x", "-1", "1.5", "12g", "1,2", "0x1 0x2", "1:2", "\u0663"])
def test_bad_hex(text):
    with pytest.raises(DesignError, match=r"^scalar must"):
        parse_hex(text, "scalar")


@pytest.mark.parametrize("text", ["0b1011", " 0B1\n", "0b00", "0b1011 0110"])
def test_what_is_both_binary_and_hex_is_refused(text):
    for parse in (
        lambda: parse_hex(text, "scalar"),
        lambda: parse_element(TINY, f"4,{text}"),
        lambda: parse_polynomial(text),
    ):
        with pytest.raises(DesignError, match=r"both binary and hex.*put 0x in front.*is 0xb$"):
            parse()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0b", 0xB),
        ("0b3f", 0xB3F),
        ("0b:10:11", 0xB1011),
        ("0b 10 11", 0xB1011),
        ("0x0b1011", 0xB1011),
        ("b1011", 0xB1011),
        ("priv:\n    0b:01", 0xB01),
    ],
)
def test_hex_that_only_starts_like_binary(text, value):
    assert parse_hex(text, "scalar") == value


@pytest.mark.parametrize(
    "value",
    [
        [163, 7, 6, 3, 0],
        (0, 3, 6, 7, 163),
        "[163, 7, 6, 3, 0]",
        2**163 + 0xC9,
        f"{2**163 + 0xC9} ({2**163 + 0xC9:#x})",
        "0x0800000000000000000000000000000000000000C9",
        "x^163 + x^7 + x^6 + x^3 + 1",
        "1+Z**3+Z**6+Z**7+Z**163",
        "x^{163} + x^7 + x^6 + x^3 + x^0",
        "x¹⁶³ + x⁷ + x⁶ + x³ + 1",
    ],
)
def test_polynomials(value):
    assert parse_polynomial(value) == (163, 7, 6, 3, 0)


@pytest.mark.parametrize(
    "value",
    [[], [7, 1, 1, 0], [7, -1], [7.0, 1, 0], [7, True, 0], -283, True, None, "", "0", "f" * 600],
)
def test_bad_polynomials(value):
    with pytest.raises(DesignError, match=r"^polynomial "):
        parse_polynomial(value)


@pytest.mark.parametrize("text", ["x^7 + y + 1", "x^7 + 2x + 1", "x^7 + x +", "x^7 + x + x + 1"])
def test_bad_sums(text):
    with pytest.raises(DesignError, match=r"^polynomial "):
        parse_polynomial(text)


@pytest.mark.parametrize(
    "value", [(4, 9), ["0x04", 9], (np.int64(4), np.int64(9)), "4,9", "(4, 9)", "040409", "40409"]
)
def test_points(value):
    point = parse_element(TINY, value)
    assert point == (4, 9)
    assert {type(coordinate) for coordinate in point} == {int}


@pytest.mark.parametrize(
    "value",
    [
        "z^2, z^3 + 1",
        "(g^2, g^63)",
        "g^129, 1 + g³",
        "a^2, a**3 + 1",
        "\N{GREEK SMALL LETTER ALPHA}^2, \\alpha^{3} + 1",
        "z7^2, F.1^3 + 1",
        "4 (0x4), 9 (0x9)",
        "263177 (0x40409)",
    ],
)
def test_other_notations_of_a_point(value):
    assert parse_element(TINY, value) == (4, 9)


def test_a_key_as_openssl_prints_it():
    curve = load_curve("sect163r2")
    private, public = re.split("(?=pub:)", OPENSSL_KEY)
    assert curve.multiply(parse_hex(private, "scalar"), curve.base) == parse_element(curve, public)


def test_all_that_openssl_prints_may_be_pasted():
    curve = load_curve("sect163r2")
    whole = f"Private-Key: (163 bit)\n{OPENSSL_KEY}ASN1 OID: sect163r2\nNIST CURVE: B-163\n"
    public = parse_element(curve, whole)
    assert curve.multiply(parse_hex(whole, "scalar"), curve.base) == public
    assert parse_element(TINY, "B: 35\nGenerator (uncompressed):\n  04:04:09\nOrder: 118") == (4, 9)


@pytest.mark.parametrize(
    "text", [OPENSSL_KEY * 2, OPENSSL_KEY.replace("94:0d", "94 zd"), "pub:\n    04:04:09"]
)
def test_an_unclear_key_is_refused(text):
    with pytest.raises(DesignError, match=r"^scalar must"):
        parse_hex(text, "scalar")


def test_divisors_of_every_weight():
    divisors = {addition.left for addition in GENUS_2.additions} - {()}
    assert {len(divisor) for divisor in divisors} == {2, 4}
    for divisor in divisors:
        assert parse_element(GENUS_2.curve, ",".join(f"{c:x}" for c in divisor)) == divisor


@pytest.mark.parametrize(
    ("curve", "value", "message"),
    [
        (TINY, (4, 8), "point is not on the curve ec_m7"),
        (TINY, (4, 9, 1), "point must have 2 coordinates (x, y), not 3"),
        (TINY, (), "point must have 2 coordinates (x, y), not 0"),
        (TINY, (4, 0x89), "coordinate 2 of point has 8 bits"),
        (TINY, (-4, 9), "coordinate 1 of point must be a hex string or an integer from 0 up"),
        (TINY, (-(10**5000), 9), "coordinate 1 of point must be"),
        (TINY, "4,", "coordinate 2 of point must be a hex number"),
        (TINY, "03:01", "point is compressed, and no point of the curve has its x"),
        (TINY, "4,13", "read as hex, but it fits as decimal. For that, write 4,d"),
        (TINY, "z^2,z^3+y", "coordinate 2 of point must be a hex number, or a sum of powers"),
        (TINY, "z^2,z+z", "coordinate 2 of point has the same power more than once"),
        (TINY, "z^2,z^4097+1", "above the limit of 4,096"),
        (TINY, "a,a^3+1", 'Write "a^1" for the variable, or "0xa" for the digit'),
        (TINY, "04:04:09:00", "04 followed by x and y in 2 hex digits each"),
        (TINY, {4, 9}, "point must be a list of coordinates"),
        (TINY, b"\x04\x09", "point must be a list of coordinates"),
        (GENUS_2.curve, "1,2,3", "point must have 4 coordinates (u0, u1, v0, v1), not 3"),
    ],
)
def test_bad_points(curve, value, message):
    with pytest.raises(DesignError, match=re.escape(message)):
        parse_element(curve, value)


@settings(deadline=None, derandomize=True)
@given(st.text("0149afxX^*+:,()[]{}²- \n", max_size=12))
def test_any_text_gives_a_result_or_a_message_that_names_the_input(text):
    def outcome(parse, *arguments):
        try:
            return parse(*arguments)
        except DesignError as error:
            return str(error)

    number = outcome(parse_hex, text, "scalar")
    assert isinstance(number, int) or "scalar" in number
    exponents = outcome(parse_polynomial, text)
    assert isinstance(exponents, tuple) or "polynomial" in exponents
    point = outcome(parse_element, TINY, text)
    assert TINY.contains(point) if isinstance(point, tuple) else "point" in point
