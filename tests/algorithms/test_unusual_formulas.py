"""Valid formulae that look nothing like the built-in ones, all the way to hardware."""

import pytest

import hwsw_explore as hx

pytestmark = pytest.mark.slow

KNOBS = {"curve": "sect113r1", "inverters": 1, "scalar": 0b1011011}

AFFINE_LADDER = """
genus: 1
coordinates: x
ladder_start (x, y) -> (p), (q)
    p = x;  q = x^2 + b/x^2
ladder_step (x1), (x2), (x, y) -> (p), (q)
    t = x1/(x1 + x2)
    p = x + t^2 + t
    q = x2^2 + b/x2^2
ladder_recover (x1), (x2), (x, y) -> (p, q)
    p = x1
    q = (x1 + x)*((x1 + x)*(x2 + x) + x^2 + y)/x + y
"""


def with_a_square(name, order):
    """Affine formulae that also keep y^2, under this name and in this place."""

    def point(suffix):
        return f"({', '.join(letter + suffix for letter in order)})"

    declared = ", ".join(f"{name} = y^2" if letter == "s" else letter for letter in order)
    return f"""
genus: 1
coordinates: {declared}
from_affine (x, y) -> {point("")}
    s = y^2
to_affine {point("")} -> (x, y)
double {point("1")} -> {point("3")}
    t = y1/x1 + x1;  x3 = s1/x1^2 + x1^2 + t + a
    y3 = (x1 + x3)*t + x3 + y1;  s3 = y3^2
add {point("1")}, {point("2")} -> {point("3")}
    t = (y1 + y2)/(x1 + x2);  x3 = (s1 + s2)/(x1 + x2)^2 + t + x1 + x2 + a
    y3 = (x1 + x3)*t + x3 + y1;  s3 = y3^2
"""


@pytest.mark.parametrize("method", ["binary", "naf", "binary-rl"])
@pytest.mark.parametrize(("name", "order"), [("s", "sxy"), ("y_flip", "xys"), ("Q_x", "ysx")])
def test_coordinates_in_any_order_and_under_any_name(name, order, method, tmp_path):
    (tmp_path / "mine.txt").write_text(with_a_square(name, order))
    assert hx.evaluate(**KNOBS, formulas=tmp_path / "mine.txt", method=method).verified


def test_each_half_of_a_ladder_step_is_charged_its_own_inversion(tmp_path):
    (tmp_path / "mine.txt").write_text(AFFINE_LADDER)
    result = hx.evaluate(**KNOBS, formulas=tmp_path / "mine.txt", digit=113)
    assert result.verified
    assert 113 < result.double_cycles < 2 * 113
    assert 113 < result.add_cycles < 2 * 113


def test_an_unused_inversion_costs_nothing():
    def double(X, Y, Z, a, b):
        Z3, T = X**2 * Z**2, b * Z**4
        X3 = X**4 + T
        return X3, T * Z3 + X3 * (a * Z3 + Y**2 + T), Z3

    def wasteful(X, Y, Z, a, b):
        _ = 1 / Y
        return double(X, Y, Z, a, b)

    lean, padded = (
        hx.evaluate(**KNOBS, formulas=hx.formulas(extends="lopez-dahab", double=function))
        for function in (double, wasteful)
    )
    assert (padded.cycles, padded.verified) == (lean.cycles, True)
