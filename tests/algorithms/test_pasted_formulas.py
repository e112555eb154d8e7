"""Formulae as they come from the EFD, a Magma script or a paper."""

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algorithms.catalog import load_formulas
from hwsw_explore.algorithms.formula_check import validate
from hwsw_explore.algorithms.formula_file import parse_formulas
from hwsw_explore.algorithms.formula_set import constant_values
from hwsw_explore.algorithms.formula_text import fingerprint, formulas_to_text
from hwsw_explore.errors import FormulaError
from hwsw_explore.ir.interpreter import run_block

HEAD = "extends: lopez-dahab\ndouble (X1, Y1, Z1) -> (X3, Y3, Z3)\n"
BODY = """A = X1^2; W = Z1^2; Z3 = A*W
T = b*W^2; X3 = A^2 + T
Y3 = T*Z3 + X3*(a*Z3 + Y1^2 + T)
"""
GENUS_2 = """extends: g2-hx-affine

double {}
    sq = u0^2;  k = u1^2 + f3;  w = sq/(v0^2 + f0);  z = k*w;  t = w + k
    U1 = w^2;  U0 = (z + u1)^2 + w
    V1 = w*(z + t^2) + v1^2 + f2;  V0 = t*U0 + sq + f1
"""


def parsed(text):
    return parse_formulas(text, "f.txt", load_formulas)


def checked(formulas, curve="sect113r1"):
    validate(formulas, load_curve(curve))
    assert fingerprint(parsed(formulas_to_text(formulas))) == fingerprint(formulas)
    return formulas


def doubled(formulas):
    curve, block = load_curve("sect113r1"), formulas.by_role["double"].block
    point = {"X1": 3, "Y1": 5, "Z1": 7}
    return run_block(curve.field, block, point, constant_values(formulas, curve))


@pytest.mark.parametrize(
    ("a", "b"),
    [("a2", "a6"), ("(a21 + 1)", "sqrta6^2"), ("a", "roota6^4"), ("a", "(a226 + a2^2)")],
)
def test_the_efds_names_for_constants(a, b):
    formulas = checked(parsed(HEAD + BODY.replace("b*", f"{b}*").replace("a*", f"{a}*")))
    assert doubled(formulas) == doubled(load_formulas("lopez-dahab"))


def test_the_efds_names_in_declarations():
    theirs = parsed("requires: a2 = 1\nconstants: c = sqrt(a6)\n" + HEAD + BODY)
    ours = parsed("requires: a = 1\nconstants: c = sqrt(b)\n" + HEAD + BODY)
    assert fingerprint(theirs) == fingerprint(ours)


@pytest.mark.parametrize(
    "text",
    [
        HEAD + BODY.replace("W", "a2").replace("T", "sqrta6"),
        (HEAD + BODY).replace("X1", "a6"),
        "constants: a2 = b\n" + HEAD + BODY.replace("b*", "a2*"),
    ],
)
def test_a_name_of_ones_own_comes_before_the_efds(text):
    assert "sqrta6" not in dict(checked(parsed(text)).constants)


def test_the_efds_names_in_a_function():
    def double(x, y, z, a2, a6):
        z3, t = (x * z) ** 2, a6 * z**4
        return x**4 + t, t * z3 + (x**4 + t) * (a2 * z3 + y**2 + t), z3

    formulas = checked(hx.formulas(extends="lopez-dahab", double=double))
    assert formulas.by_role["double"].arguments == (("x", "y", "z"),)


def test_comments_of_magma_and_c():
    text = """/* A doubling,
   no. #1: extends: nothing */
extends: lopez-dahab // the rest
double (X1, Y1, Z1) /* in */ -> (X3, Y3, Z3)  # opens no /* comment
// squares first, and no /* comment
A := X1^2; /**/ W := Z1^2; Z3 := A/*times*/*W;
T := b*W^2; X3 := A^2 + T; /* X3 := 0;
// */ Y3 := T*Z3 + X3*(a*Z3 + Y1^2 + T);// done
"""
    assert fingerprint(parsed(text)) == fingerprint(parsed(HEAD + BODY))


@pytest.mark.parametrize("source", ["https://example.org/a//b", "notes/*.m", "see /* 3"])
def test_free_text_keeps_its_slashes(source):
    assert parsed(f"source: {source}\n{HEAD}{BODY}").source == source


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("/* one\r\ntwo */ A = /* three */ Q", r"f\.txt:4:24: unknown name 'Q'"),
        ("A = X1\n  /* cut short\nB = A", r"f\.txt:4:3: this comment is never closed"),
        (BODY.replace("a*Z3", "Z3"), r"f\.txt:2: double .* disagrees with the group law in Y3"),
        (BODY + "mixed_add (x, y), (X, Y, Z) -> (X, Y, Z)", r"f\.txt:6:11: .* in this order"),
    ],
)
def test_errors_give_the_place(body, message):
    with pytest.raises(FormulaError, match=message):
        checked(parsed(HEAD + body))


def test_a_file_that_is_cut_short_says_where_it_ends():
    with pytest.raises(FormulaError, match=r"f\.txt: the set lacks add.* ends at line 3"):
        parsed("genus: 1\ndouble (x, y) -> (x, y)\n x = y\n\n")


@pytest.mark.parametrize(
    "heading",
    [
        "(u1, u0, v1, v0) -> (U1, U0, V1, V0)",
        "(u0, u1, v0, v1) -> (U1, U0, V1, V0)",
        "(v0, u1, u0, v1) -> (U0, V0, U1, V1)",
    ],
)
def test_a_heading_in_another_order_is_refused_with_the_right_one(heading):
    with pytest.raises(FormulaError, match=r"f\.txt:3: double .* in another order") as refusal:
        checked(parsed(GENUS_2.format(heading)), "g2-f3f0-83")
    assert str(refusal.value).endswith("double (u0, u1, v0, v1) -> (U0, U1, V0, V1)")


def test_points_in_another_order_are_refused_as_that():
    text = """extends: montgomery-ladder
ladder_step (X1, Z1), (X2, Z2), (x, y) -> (C, D), (A, B)
    B = (X1*Z2 + X2*Z1)^2;  A = x*B + X1*Z2*X2*Z1;  C = X2^4 + b*Z2^4;  D = (X2*Z2)^2
"""
    with pytest.raises(FormulaError, match=r"(?s)another order.*-> \(A, B\), \(C, D\)"):
        checked(parsed(text))


def test_misleading_names_in_the_right_places_stay_accepted():
    swapped = (HEAD + BODY).translate(str.maketrans("XZ", "ZX"))
    assert checked(parsed(swapped)).by_role["double"].arguments == (("Z1", "Y1", "X1"),)


@pytest.mark.parametrize("later", ["# */", "// */", "/* note */", "/* two\nlines */"])
def test_free_text_does_not_borrow_the_end_of_another_comment(later):
    assert parsed(f"source: a /* b\n{HEAD}{BODY}\n{later}\n").source == "a /* b"


@pytest.mark.parametrize("comment", ["/* b */", "/* b\nc */"])
def test_a_comment_after_free_text(comment):
    assert parsed(f"source: a {comment}\n{HEAD}{BODY}").source == "a"
