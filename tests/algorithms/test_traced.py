import pickle
import re
from pathlib import Path

import pytest

from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algorithms.catalog import load_formulas
from hwsw_explore.algorithms.formula_check import validate
from hwsw_explore.algorithms.formula_file import parse_formulas
from hwsw_explore.algorithms.formula_set import Role
from hwsw_explore.algorithms.formula_text import fingerprint, formulas_to_text
from hwsw_explore.algorithms.traced import formulas
from hwsw_explore.errors import FormulaError

B163 = load_curve("B-163")


def double(X, Y, Z, a, b):
    XX, ZZ = X**2, Z**2
    Z3 = XX * ZZ
    T = b * ZZ**2
    X3 = XX**2 - T
    return X3, T * Z3 + X3 * (a * Z3 + Y**2 + T), Z3


def test_a_function_gives_the_operations_of_the_same_formula_in_a_file():
    mine = formulas(extends="lopez-dahab", double=double)
    validate(mine, B163)
    block = mine.by_role[Role.DOUBLE].block
    written = load_formulas("lopez-dahab").by_role[Role.DOUBLE].block
    assert [op.kind for op in block.ops] == [op.kind for op in written.ops]
    origin = block.ops[2].origin
    assert Path(origin.file).read_text().splitlines()[origin.line - 1].strip() == "Z3 = XX * ZZ"


def test_the_default_name_follows_the_content():
    first = formulas(extends="lopez-dahab", double=double)
    same = formulas(extends="lopez-dahab", double=lambda X, Y, Z, a, b: double(X, Y, Z, a, b))
    other = formulas(extends="lopez-dahab", double=lambda X, Y, Z, b: double(X, Y, Z, 1, b))
    assert re.fullmatch("traced-[0-9a-f]{10}", first.name)
    assert first.name == same.name != other.name
    assert formulas(extends=first, name="mine").name == "mine"
    assert pickle.loads(pickle.dumps(same)) == same


def test_a_whole_set_from_functions():
    def chord(x1, y1, x2, slope):
        x3 = slope**2 + slope + x1 + x2 + 1
        return x3, slope * (x1 + x3) + x3 + y1

    mine = formulas(
        genus=1,
        requires={"a": 1},
        double=lambda x, y: chord(x, y, x, x + y * x**-1),
        add=lambda x1, y1, x2, y2, /: chord(x1, y1, x2, -(y1 - y2) / (x1 - x2)),
    )
    validate(mine, B163)
    assert mine.is_affine
    assert mine.requires == (("a", 1),)


def test_own_coordinates_and_constants_survive_as_text():
    def step(X1, Z1, X2, Z2, x, y, *, c):
        A, B = X1 * Z2, X2 * Z1
        Z = (A + B) ** 2
        return (x * Z + A * B, Z), ((X2**2 + c * Z2**2) ** 2, (X2 * Z2) ** 2)

    def recover(X1, Z1, X2, Z2, x, y):
        xq = X1 / Z1
        return xq, (xq + x) * ((xq + x) * (X2 / Z2 + x) + x**2 + y) * (1 / x) + y

    mine = formulas(
        genus=1,
        coordinates=["X = x*Z", "Z"],
        constants="c = sqrt(b)",
        ladder_start=lambda x, y, b: (x, 1, x**4 + b, x**2),
        ladder_step=step,
        ladder_recover=recover,
    )
    again = parse_formulas(formulas_to_text(mine), "f.txt", load_formulas)
    validate(again, B163)
    assert fingerprint(again) == fingerprint(mine)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda X, Y, Z: (X, Y, Z) if Z else (Y, X, Z), r"test_traced.py:\d+: .* cannot branch"),
        (lambda X, Y, Z: (X == 0, Y, Z), "cannot compare"),
        (lambda X, Y, Z: max(X, Y), "cannot compare"),
        (lambda X, Y, Z: (X ^ 2, Y, Z), r"write x\*\*2"),
        (lambda X, Y, Z: (2 * X, Y, Z), "2 is not a field element"),
        (lambda X, Y, Z: (X**0.5, Y, Z), "an exponent is an int"),
        (lambda X, Y, Z: (X % Y, Y, Z), "in double: TypeError"),
        (lambda X, Y, Z: sum([X] * 6000), "at most 5000 operations"),
        (lambda X, Y, Z: (X, Y), r"must return 3 values, \(X, Y, Z\), but .* returns 2"),
        (lambda X, Y, Z: None, "returns 0"),
        (lambda X, Y, a: (X, Y, a), r"takes 3 coordinates, .* has 2: \(X, Y\)"),
        (lambda *point: point, "must name each"),
        ("X = Y", "must be a Python function"),
    ],
)
def test_what_a_function_cannot_do(function, message):
    with pytest.raises(FormulaError, match=message):
        formulas(extends="lopez-dahab", double=function)


def test_a_value_of_another_formula_is_refused():
    kept = []

    def leaky(X, Y, Z):
        kept.append(X * Y)
        return kept[0], Y, Z

    formulas(extends="lopez-dahab", double=leaky)
    with pytest.raises(FormulaError, match="belongs to another formula"):
        formulas(extends="lopez-dahab", double=leaky)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"double": double}, "the genus is missing"),
        ({"extends": "lopez-dahab", "doubel": double}, "Did you mean 'double'"),
        ({"extends": "lopez-dahab", "name": "Lopez_Dahab"}, "name of a built-in set"),
        ({"genus": 1, "coordinates": ("X", "Y", "Z")}, "say what the coordinates mean"),
        ({"genus": 1, "requires": {"a": "1"}}, "as an int"),
        ({"genus": 1, "constants": 5}, "constants must be text"),
    ],
)
def test_bad_keywords(keywords, message):
    with pytest.raises(FormulaError, match=message):
        formulas(**keywords)
