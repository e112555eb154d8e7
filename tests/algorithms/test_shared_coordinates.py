"""Coordinates that the two points of a ladder share, in files and in Python functions."""

import pytest

import hwsw_explore as hx

CURVE = hx.curve(polynomial=[13, 4, 3, 1, 0], a=1, b=0x1A2B)
# The sum and the double over their own denominators, and then over the product of the two.
STEP = """
ladder_step (X1, Z), (X2, Z), (x, y) -> (A, W), (C, W)
    S = (X1 + X2)^2;  D = (X2*Z)^2
    A = (x*S + X1*X2)*D
    C = (X2^4 + b*Z^4)*S
    W = S*D
"""
OWN = "extends: common-z-ladder" + STEP


def evaluate(tmp_path, text, **knobs):
    (tmp_path / "mine.txt").write_text(text)
    return hx.evaluate(curve=CURVE, formulas=tmp_path / "mine.txt", scalar=1234, **knobs)


@pytest.mark.parametrize(("output", "size"), [("affine", 2), ("projective", 2), ("x", 1)])
def test_a_users_step_multiplies_and_claims_no_constant_time(tmp_path, output, size):
    result = evaluate(tmp_path, OWN, output=output)
    assert (result.verified, result.fixed_length, result.constant_time) == (True, False, False)
    assert result.result == CURVE.multiply(1234, CURVE.base)[:size]


def test_a_fixed_length_is_refused(tmp_path):
    with pytest.raises(hx.InfeasibleError, match="cannot take the point at infinity"):
        evaluate(tmp_path, OWN, fixed_length=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (OWN.replace("*S\n", "\n"), "disagrees with the group law in C"),
        (OWN.replace("(X2, Z)", "(X2, Z2)"), "this coordinate is shared, so write Z"),
        (OWN.replace("(C, W)", "(A, W)"), "A is listed twice"),
        ("extends: montgomery-ladder" + STEP, "Z is listed twice"),
        ("extends: montgomery-ladder\nshared: Z" + STEP, "lacks ladder_start, ladder_recover"),
        ("extends: montgomery-ladder\nshared: X", "X differs between two points"),
        ("extends: montgomery-ladder\nshared: T", "coordinate 'T'"),
        ("extends: lopez-dahab\nshared: Z", "a shared coordinate needs the blocks"),
    ],
)
def test_a_wrong_file_is_refused(tmp_path, text, message):
    with pytest.raises(hx.FormulaError, match=message):
        evaluate(tmp_path, text)


def test_a_function_takes_and_returns_a_shared_coordinate_once():
    def start(x, y, b):
        return x**3, x**2, x**4 + b

    def step(x1, z, x2, x, y, b):
        s, d = (x1 + x2) ** 2, (x2 * z) ** 2
        return (x * s + x1 * x2) * d, s * d, (x2**4 + b * z**4) * s

    def recover(x1, z, x2, x, y):
        d = x1 / z + x
        return x1 / z, d * (d * (x2 / z + x) + x**2 + y) / x + y

    blocks = {"ladder_start": start, "ladder_step": step, "ladder_recover": recover}
    mine = hx.formulas(genus=1, coordinates="X = x*Z, Z", shared="Z", **blocks)
    result = hx.evaluate(curve=CURVE, formulas=mine, scalar=1234)
    assert result.verified
    assert result.result == CURVE.multiply(1234, CURVE.base)
