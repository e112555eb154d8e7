"""Users' ladders at a fixed length: right or flagged for every scalar, whatever the formulae."""

from contextlib import suppress

import pytest

import hwsw_explore as hx
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.inputs import interpret
from tests.support import vectors

CURVE = vectors.non_generic("ec_m7").curve  # of order 2 * 59
BASE = CURVE.multiply(2, CURVE.base)


def step(sum_factor="1", double_factor="1"):
    return f"""
        ladder_step (X1, Z1), (X2, Z2), (x, y) -> (A, B), (C, D)
            S = (X1*Z2 + X2*Z1)^2
            A = (x*S + X1*Z2*X2*Z1)*({sum_factor})
            B = S*({sum_factor})
            C = (X2^4 + b*Z2^4)*({double_factor})
            D = (X2*Z2)^2*({double_factor})
    """


MULTIPLICATIVE = """
    ladder_step (X1, Z1), (X2, Z2), (x, y) -> (A, B), (C, D)
        A = (X1*X2)^2 + b*(Z1*Z2)^2
        B = x*(X1*Z2 + X2*Z1)^2
        C = X2^4 + b*Z2^4
        D = (X2*Z2)^2
"""
ODD_START = """
    ladder_start (x, y) -> (X1, Z1), (X2, Z2)
        X1 = x*(x + b)
        Z1 = x + b
        Z2 = x^2
        X2 = Z2^2 + b
"""
ODD_DENOMINATOR = """
    ladder_recover (X1, Z1), (X2, Z2), (x, y) -> (xq, yq)
        xq = X1*(Z1 + X2)/(Z1*(Z1 + X2))
        yq = (xq + x)*((xq + x)*(X2/Z2 + x) + x^2 + y)/x + y
"""


def design(tmp_path, text, **knobs):
    lines = (line[4:] if line.startswith("    ") else line for line in text.splitlines())
    (tmp_path / "mine.txt").write_text("\n".join(["extends: montgomery-ladder", *lines]))
    return hx.Design(curve=CURVE, formulas=tmp_path / "mine.txt", scalar_bits=7, **knobs)


@pytest.mark.parametrize(
    ("text", "complete"),
    [
        (step(), True),
        (step("b*x^2", "x"), True),
        (MULTIPLICATIVE, False),
        (step(sum_factor="X1 + X2 + b*x"), False),
        (step(double_factor="X2 + Z2"), False),
        (ODD_START, False),
        (ODD_DENOMINATOR, False),
    ],
    ids=["same", "scaled", "multiplicative", "sum", "double", "start", "recovery"],
)
def test_every_scalar_is_right_or_flagged(tmp_path, text, complete):
    built = build(design(tmp_path, text))
    assert built.resolved.design.fixed_length
    right = 0
    for point in (CURVE.multiply(n, BASE) for n in (1, 2, 3)):
        expected = ()
        for scalar in range(120):
            with suppress(hx.ExceptionalInputError):
                assert interpret(built, scalar, point) == expected, scalar
                right += 1
            expected = CURVE.add(expected, point)
    assert right > 200
    assert (right == 360) == complete


def test_a_ladder_that_cannot_take_the_identity_says_so(tmp_path):
    with pytest.raises(hx.InfeasibleError, match=r"point at infinity\. fixed_length=false works"):
        build(design(tmp_path, step(double_factor="Z2"), fixed_length=True))
    result = hx.evaluate(design(tmp_path, step(double_factor="Z2")))
    assert (result.verified, result.fixed_length, result.constant_time) == (True, False, False)
