import contextlib
import os
import pickle
import random
import subprocess
import sys

import pytest

from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algorithms.catalog import builtin_names, is_builtin, load_formulas
from hwsw_explore.algorithms.formula_check import validate
from hwsw_explore.algorithms.formula_file import parse_formulas
from hwsw_explore.algorithms.formula_set import Role, constant_values
from hwsw_explore.algorithms.formula_text import fingerprint, formulas_to_text
from hwsw_explore.errors import FormulaError, InfeasibleError
from hwsw_explore.files.text import DATA
from hwsw_explore.ir.graph import Input, Origin

DOUBLING = """\
source: López and Dahab  # a comment
extends: lopez-dahab
requires: a = 1
constants: c = sqrt(b)

double (X1, Y1, Z1) -> (X3, Y3, Z3)
    fails when pigs fly
    A = X1^2; B = Z1^2
    C = (c*B)^2
    Z3 = A*B
    X3 = A^2 + C
    Y3 = C*Z3 + X3*(Z3 + Y1^2 + C)
"""
STEPPED = """\
extends: montgomery-ladder
ladder_step (X1, Z1), (X2, Z2), (x, y) -> (X1, Z1), (X2, Z2):
    T1 = X1*Z2; T2 = X2*Z1
    ---
    ------
    Z1 = (T1 + T2)^2
    --- next iteration
    X1 = x*Z1 + T1*T2
"""


def parse(text):
    return parse_formulas(text, "f.txt", load_formulas)


def shape(formulas):
    return [
        (
            (f.role, f.arguments, f.results, f.fails_when, f.block.outputs, f.block.restart_step),
            [(op.kind, op.operands, op.step) for op in f.block.ops],
        )
        for f in formulas.formulas
    ]


def test_a_new_doubling_inherits_the_rest():
    mine, parent = parse(DOUBLING), load_formulas("lopez-dahab")
    assert (mine.source, mine.requires) == ("López and Dahab", (("a", 1),))
    assert mine.by_role[Role.MIXED_ADD] == parent.by_role[Role.MIXED_ADD]
    double = mine.by_role[Role.DOUBLE]
    assert double.fails_when == "pigs fly"
    assert double.block.ops[1].origin == Origin("f.txt", 8, "B")
    curve = load_curve("B-163")
    validate(mine, curve)
    assert curve.field.sqr(constant_values(mine, curve)["c"]) == curve.coefficients["b"]


def test_a_new_addition_is_not_hidden_by_an_inherited_mixed_one():
    text = formulas_to_text(load_formulas("g2-f1f0-projective-general"))
    mine = parse("extends: g2-f1f0-projective" + text[text.index("\nadd ") :])
    assert Role.ADD in mine.by_role
    assert Role.MIXED_ADD not in mine.by_role


def test_a_constant_that_divides_by_zero_makes_the_curve_infeasible():
    with pytest.raises(InfeasibleError, match="c = 1 / a, which divides by zero"):
        constant_values(parse("extends: ec-affine\nconstants: c = 1/a"), load_curve("K-233"))


def test_marks_count_steps():
    block = parse(STEPPED).by_role[Role.LADDER_STEP].block
    assert [op.step for op in block.ops] == [0, 0, 2, 2, 3, 3, 3]
    assert block.restart_step == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_editors_make_no_difference(tmp_path, encoding):
    path = tmp_path / "mine.txt"
    path.write_bytes(DOUBLING.replace("    ", "\t").replace("\n", " \r\n").encode(encoding))
    assert formulas_to_text(load_formulas(path)) == formulas_to_text(parse(DOUBLING))


def test_extends_is_relative_to_the_file(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "base.txt").write_text(DOUBLING, encoding="utf-8")
    (tmp_path / "sub/mine.txt").write_text("extends: ../base.txt\nrequires: b = 0x1F")
    mine = load_formulas("sub/mine.txt", tmp_path)
    assert (mine.name, mine.requires) == ("sub/mine.txt", (("a", 1), ("b", 31)))
    assert not is_builtin(mine)


def test_cycles_and_long_chains_of_extends_are_refused(tmp_path):
    for index in range(20):
        (tmp_path / f"{index}.txt").write_text(f"extends: {min(index + 1, 19)}.txt")
    (tmp_path / "19.txt").write_text("extends: 18.txt")
    with pytest.raises(FormulaError, match=r"cycle: 18.txt -> 19.txt -> 18.txt"):
        load_formulas(tmp_path / "17.txt")
    with pytest.raises(FormulaError, match="at most 16 files deep"):
        load_formulas(tmp_path / "0.txt")


LD = "extends: lopez-dahab\n"
HEAD = "double (X, Y, Z) -> (X, Y, Z)\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "f.txt: declare the genus"),
        ("genus: two", "1:8: the genus is a whole number"),
        ("genus: 1", "lacks double, add or mixed_add"),
        ("genus: 1\ngenus: 1", "2:1: genus is declared twice"),
        ("extend: lopez-dahab", "Did you mean 'extends'"),
        ("extends: lopez-dahap", "1:10: unknown formulas .* Did you mean 'lopez-dahab'"),
        ("extends: missing.txt", "1:10: cannot read missing.txt"),
        ("genus: 1\ncoordinates: X, Y, Z", "2:14: say what the coordinates mean"),
        ("genus: 1\ncoordinates: X = x*W, Z", "unknown name 'W'"),
        ("genus: 1\ncoordinates: X = Y, Y = X", "defined by itself"),
        ("genus: 1\ncoordinates: x = x*Z, Z", "x already has a meaning"),
        ("genus: 1\nto_affine (x, y) -> (x, y)", "affine coordinates take no to_affine"),
        (LD + "genus: 2", "'lopez-dahab' has 1"),
        (LD + "coordinates: X = x*Z, Y = y*Z, Z", "keeps its coordinates"),
        (LD + "requires: a4 = 0", "2:11: unknown curve coefficient 'a4'"),
        (LD + "requires: a = 10", "in hex, with 0x"),
        (LD + "requires: a = 1, a = 0", "already required to be 1"),
        (LD + "constants: a = b", "a already has a meaning"),
        (LD + "constants: c = d", "unknown curve constant 'd'"),
        (LD + "X = Y", "2:1: expected a declaration"),
        (LD + "double:", "a heading names its points"),
        (LD + "doubel (X, Y, Z) -> (X, Y, Z)", "Did you mean 'double'"),
        (LD + "double (X, Y) -> (X, Y, Z)", r"2:8: double takes \(X, Y, Z\)"),
        (LD + "double (X, Y, Z) -> (X, X, Z)", "2:25: X is listed twice"),
        (LD + "double (X, Y, Z) -> (X, Y, W)", "2:28: the result W is never assigned"),
        (LD + HEAD + HEAD, "3:1: double is given twice"),
        (LD + HEAD + "requires: a = 1", "come before the first block"),
        (LD + HEAD + "--- step", "a mark is"),
        (LD + HEAD + "--- next iteration", "once, in ladder_step"),
        (STEPPED + "--- next iteration", "once, in ladder_step"),
        ("extends: montgomery-ladder\ndouble (X, Z) -> (X, Z)", "lacks add or mixed_add, from_"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(FormulaError, match=message):
        parse(text)


def test_damaged_files_give_a_set_or_a_formula_error():
    rng = random.Random(1)
    samples = [DOUBLING, STEPPED, (DATA / "formulas/lopez-dahab.txt").read_text()]
    pieces = [*"\n\0:=(),;#^²'/. é9", "---", "->", "sqrt", "genus: 2\n", "extends: ", "\ud800"]
    accepted = 0
    for _ in range(1000):
        text = rng.choice(samples)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(pieces) + text[at + rng.randrange(4) :]
        with contextlib.suppress(FormulaError):
            parse(text)
            accepted += 1
    assert 0 < accepted < 1000


SWAPPING = LD + "double (X, Y, t1) -> (Y, X, b)\n T = X; X = Y; Y = T; b = b*t1 + a"


@pytest.mark.parametrize("spec", [*builtin_names(), DOUBLING, STEPPED, SWAPPING], ids=len)
def test_a_set_reads_back_from_its_text(spec):
    formulas = parse(spec) if "\n" in spec else load_formulas(spec)
    text = formulas_to_text(formulas)
    again = parse(text)
    assert "extends" not in text
    assert shape(again) == shape(formulas)
    for field in ("source", "genus", "coordinates", "definitions", "requires", "constants"):
        assert getattr(again, field) == getattr(formulas, field)


def test_results_may_exchange_the_arguments():
    outputs = dict(parse(SWAPPING).by_role[Role.DOUBLE].block.outputs)
    assert (outputs["X"], outputs["Y"]) == (Input("Y"), Input("X"))


def test_the_fingerprint_follows_the_formulae_alone():
    mine = fingerprint(parse(DOUBLING))
    assert fingerprint(parse("\n" + DOUBLING.replace("López", "Someone"))) == mine
    assert fingerprint(parse(DOUBLING.replace("A*B", "B*A"))) != mine


def test_a_pickled_set_is_the_same_key_in_another_process():
    formulas = load_formulas("g2-fan")
    hash(formulas)
    code = (
        "import pickle, sys; from hwsw_explore.algorithms.catalog import load_formulas;"
        "print(pickle.load(sys.stdin.buffer) in {load_formulas('g2-fan')})"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", code],
        input=pickle.dumps(formulas),
        env=os.environ | {"PYTHONHASHSEED": "123"},
    )
    assert output.strip() == b"True"
