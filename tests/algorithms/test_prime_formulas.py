import random
import re
from itertools import chain

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.algorithms.catalog import builtin_formulas, default_formulas, load_formulas
from hwsw_explore.algorithms.formula_check import validate, validate_family
from hwsw_explore.algorithms.formula_file import parse_formulas
from hwsw_explore.algorithms.formula_set import Role, constant_values
from hwsw_explore.algorithms.formula_text import fingerprint, formulas_to_text
from hwsw_explore.algorithms.summary import operation_counts
from hwsw_explore.design.resolve import resolve
from hwsw_explore.errors import FormulaError, InfeasibleError
from hwsw_explore.files.text import DATA
from hwsw_explore.ir.equations import solve
from hwsw_explore.ir.expression import evaluate
from hwsw_explore.ir.graph import Input, Kind, Parameter
from hwsw_explore.ir.interpreter import run_block
from hwsw_explore.ir.lexer import Cursor, Line
from hwsw_explore.ir.parser import Scope, parse_expression
from hwsw_explore.ir.passes.fold import fold_constants
from tests.support.curves import TINY_PRIME_CURVES, all_points, prime_curve

P = 2**61 - 1
FIELD = PrimeField(P)
NAMES = [each.name for each in builtin_formulas() if each.form != "binary"]
DOUBLING = """\
extends: prime-affine
double (x, y) -> (x3, y3)
    s = (3 x² + a)/y/2
    x3 = -2x + s^2
    y3 = s*-(x3 - x) - y
"""


def parsed(text):
    return parse_formulas(text, "f.txt", load_formulas)


def expression(text):
    return parse_expression(Cursor(Line("f.txt", 1, text)), signed=True)


def apply(formulas, role, curve, *points):
    formula = formulas.by_role[role]
    inputs = dict(zip(chain(*formula.arguments), chain(*points), strict=True))
    outputs = run_block(curve.field, formula.block, inputs, constant_values(formulas, curve))
    return [outputs[name] for name in chain(*formula.results)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x - y - 3", 7 - 5 - 3),
        ("x - (y - 3)", 5),
        ("-x^2 + y", -44),
        ("(-x)^3", -343),
        ("- -x", 7),
        ("x * -y^2", -175),
        ("x \N{MINUS SIGN} 2y", -3),
        ("0x10 x + 010", 122),
        ("(x + 2)/4", 9 * pow(4, -1, P)),
        (f"{P + 2}", 2),
    ],
)
def test_signs_and_numbers_mean_what_they_do_for_integers(text, value):
    values = {"x": 7, "y": 5}
    tree = expression(text)
    assert evaluate(FIELD, tree, values) == value % P
    assert expression(str(tree)) == tree
    scope = Scope({name: Input(name) for name in values}, signed=True)
    scope.assign(Line("f.txt", 1, f"r = {text}"))
    block = fold_constants(scope.builder.finish("", {"r": scope.values["r"]}), FIELD, {})
    assert run_block(FIELD, block, values, {}) == {"r": value % P}
    assert not block.counts()[Kind.INV]


@pytest.mark.parametrize("left", ["u + y", "y - u", "u - y - 2", "-u", "4 u", "3 - y/(1 - u)"])
def test_an_equation_is_solved_with_its_signs(left):
    values = {"x": 7, "y": 5}
    solution = solve(expression(left), expression("x"), "u", signed=True)
    assert evaluate(FIELD, expression(left), values | {"u": evaluate(FIELD, solution, values)}) == 7


@pytest.mark.parametrize(
    ("name", "curve_name"),
    [("complete", "general-7"), ("complete-a3", "a3-5"), ("complete-a0", "a0-8")],
)
def test_the_complete_formulae_have_no_exception_in_a_group_of_prime_order(name, curve_name):
    formulas, curve, rng = load_formulas(name), prime_curve(curve_name), random.Random(0)
    p, points = curve.field.size, all_points(*TINY_PRIME_CURVES[curve_name])

    def scaled(point):
        z = rng.randrange(1, p)
        return [each * z % p for each in ((*point, 1) if point else (0, 1, 0))]

    def result(role, *given):
        x, y, z = apply(formulas, role, curve, *given)
        assert z or (y and not x)
        return (x * pow(z, -1, p) % p, y * pow(z, -1, p) % p) if z else ()

    for first in [(), *points]:
        assert result(Role.DOUBLE, scaled(first)) == curve.add(first, first)
        for second in [(), first, curve.negate(first), *rng.sample(points, 4)]:
            total = curve.add(first, second)
            assert result(Role.ADD, scaled(first), scaled(second)) == total
            assert not second or result(Role.MIXED_ADD, scaled(first), second) == total


@pytest.mark.parametrize(
    ("name", "role", "published"),
    [  # Renes, Costello and Batina 2016 and RFC 7748, with products by constants as M
        ("complete", Role.ADD, "17M + 23A"),
        ("complete", Role.MIXED_ADD, "16M + 17A"),
        ("complete", Role.DOUBLE, "13M + 3S + 15A"),
        ("complete-a3", Role.ADD, "14M + 29A"),
        ("complete-a3", Role.MIXED_ADD, "13M + 23A"),
        ("complete-a3", Role.DOUBLE, "10M + 3S + 21A"),
        ("complete-a0", Role.ADD, "14M + 19A"),
        ("complete-a0", Role.MIXED_ADD, "13M + 13A"),
        ("complete-a0", Role.DOUBLE, "7M + 2S + 9A"),
        ("xz-ladder", Role.LADDER_STEP, "6M + 4S + 8A"),
    ],
)
def test_counts_equal_the_published_ones(name, role, published):
    assert str(operation_counts(load_formulas(name).by_role[role].block)) == published


def test_the_ladder_step_needs_only_x_and_the_constant_of_rfc_7748():
    ladder = load_formulas("xz-ladder")
    step = ladder.by_role[Role.LADDER_STEP].block
    assert "y" not in step.reads()
    assert {each.name for each in step.uses() if isinstance(each, Parameter)} == {"a24"}
    assert constant_values(ladder, load_curve("Curve25519"))["a24"] == 121665


@pytest.mark.parametrize("name", NAMES)
def test_every_flipped_sign_is_caught(name):
    text = (DATA / "formulas" / f"{name}.txt").read_text()
    validate_family(parsed(text), FIELD)
    signs = list(re.compile(r" [+-] ").finditer(text, text.index("\n\n")))
    in_formulae = [m for m in signs if "fails when" not in text[: m.start()].splitlines()[-1]]
    assert in_formulae
    for sign in in_formulae:
        flipped = text[: sign.start()] + (" - " if "+" in sign[0] else " + ") + text[sign.end() :]
        with pytest.raises(FormulaError, match=r"f.txt:\d+: .* (disagrees with|has no result)"):
            validate_family(parsed(flipped), FIELD)


def test_an_undeclared_condition_passes_on_its_curve_but_not_on_the_family():
    text = (DATA / "formulas" / "complete-a3.txt").read_text().replace("requires: a = -3", "")
    validate(parsed(text), prime_curve("mersenne-61"))
    with pytest.raises(FormulaError, match="a random curve"):
        validate_family(parsed(text), FIELD)


def test_python_functions_keep_signs_and_ints_and_read_back():
    def double(x, y, a):
        s = (3 * x**2 + a) / y / 2
        x3 = -2 * x + s**2
        return x3, -(y + (x - x3) * s * -1) + (1 - x) + (x - 1)

    def add(x1, y1, x2, y2):
        s = (y2 - y1) / (x2 - x1)
        x3 = s**2 - x1 - x2
        return x3, s * (x1 - x3) - y1

    traced = hx.formulas(form="Weierstrass", double=double, add=add, requires={"a": -3})
    for formulas in (traced, parsed(DOUBLING)):
        again = parsed(formulas_to_text(formulas))
        assert fingerprint(again) == fingerprint(formulas)
        validate_family(formulas, FIELD)
        validate_family(again, FIELD)
    with pytest.raises(FormulaError, match=r"3 is not a field element.* give form="):
        hx.formulas(genus=1, double=double, add=add)
    with pytest.raises(FormulaError, match=r"0\.5 is not a field element"):
        hx.formulas(extends="prime-affine", double=lambda x, y: (x * 0.5, y))
    with pytest.raises(FormulaError, match="Did you mean 'weierstrass'"):
        hx.formulas(form="weierstras", double=double, add=add)


def test_a_denominator_that_is_not_kept_must_still_exist():
    text = """form: weierstrass
        coordinates: X = x*ZZ, Y = y*ZZZ, ZZ = Z^2, ZZZ = Z^3
        from_affine (x, y) -> (X, Y, ZZ, ZZZ)
            X = 4x; Y = 8y; ZZ = 4; ZZZ = 8
        to_affine (X, Y, ZZ, ZZZ) -> (x, y)
            x = X/ZZ; y = Y/ZZZ
        double (X, Y, ZZ, ZZZ) -> (X3, Y3, ZZ3, ZZZ3)
            V = (2Y)^2; W = 2Y V; M = 3X^2 + a ZZ^2
            X3 = M^2 - 2X V; Y3 = M (X V - X3) - W Y; ZZ3 = V ZZ; ZZZ3 = W ZZZ
        mixed_add (X, Y, ZZ, ZZZ), (x, y) -> (X3, Y3, ZZ3, ZZZ3)
            H = x ZZ - X; R = y ZZZ - Y
            X3 = R^2 - H^3 - 2X H^2; Y3 = R (X H^2 - X3) - Y H^3; ZZ3 = ZZ H^2; ZZZ3 = ZZZ H^3
    """
    validate_family(parsed(text), FIELD)
    validate_family(parsed(text), PrimeField(7))  # where 8 is not reduced
    with pytest.raises(FormulaError, match=r"from_affine .* disagrees"):
        validate_family(parsed(text.replace("8", "9")), FIELD)
    with pytest.raises(FormulaError, match="unknown name 'Z'"):
        parsed(text.replace("Z^3", "Z^4"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("form: edwards", "1:7: unknown form 'edwards'.* weierstrass, montgomery"),
        ("form: montgomery\ngenus: 2", "2:8: Montgomery curves over a prime field have genus 1"),
        ("form: weierstrass\nextends: jacobian", r"but 'jacobian' is for curves over GF\(2\^m\)"),
        ("extends: complete\nrequires: h0 = 1", "unknown curve coefficient 'h0'.* a, b"),
        ("extends: complete-a3\nrequires: a = 0", "a is already required to be -3"),
        ("extends: complete\nconstants: c = a6", "unknown curve constant 'a6'"),
        ("genus: 1\nconstants: b3 = 3*b", "2:17: .* declare 'form: weierstrass'"),
        ("genus: 1\nrequires: a = -3", "2:15: .* declare 'form: weierstrass'"),
        ("double (x, y) -> (x, y)", "declare 'form: weierstrass'"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(FormulaError, match=message):
        parsed(text)


def test_a_constant_without_a_root_makes_the_set_infeasible():
    curve = prime_curve("mersenne-61")  # -1 is no square modulo a prime of the form 4k + 3
    assert constant_values(parsed("extends: complete\nconstants: c = sqrt(9)"), curve)["c"] == 3
    with pytest.raises(InfeasibleError, match=r"need c = sqrt\(0 - 1\), but .* no such root"):
        constant_values(parsed("extends: complete\nconstants: c = sqrt(-1)"), curve)


@pytest.mark.parametrize(
    ("knobs", "name"),
    [
        ({"curve": "P-256"}, "complete-a3"),
        ({"curve": "secp256k1"}, "complete-a0"),
        ({"curve": "Curve25519"}, "xz-ladder"),
        ({"curve": "Curve25519", "method": "naf"}, "montgomery-affine"),
        ({"curve": "P-256", "method": "ladder"}, "weierstrass-ladder"),
        ({"curve": "P-256", "formulas": "jacobian"}, "prime-jacobian-a3"),
        ({"curve": "P-256", "formulas": "prime-jacobian"}, "prime-jacobian"),
        ({"curve": "secp256k1", "formulas": "jacobian"}, "prime-jacobian"),
        ({"curve": "Curve25519", "formulas": "montgomery-ladder"}, "xz-ladder"),
        ({"curve": "B-163", "formulas": "jacobian"}, "jacobian"),
    ],
)
def test_a_design_names_the_set_that_it_got(knobs, name):
    resolved = resolve(hx.Design(**knobs))
    assert (resolved.design.formulas, resolved.formulas.name) == (name, name)
    assert resolved.conflict is None
    assert resolve(hx.Design(**knobs | {"formulas": name})) == resolved


def test_a_curve_without_a_special_a_gets_the_general_complete_set():
    assert default_formulas(prime_curve("general-10")).name == "complete"


@pytest.mark.parametrize(
    ("curve", "formulas", "message"),
    [
        ("P-256", "lopez-dahab", r"over GF\(2\^m\), but P-256 .* Accepted: complete, complete-a3,"),
        ("Curve25519", "jacobian", "Accepted: montgomery-affine, xz-ladder$"),
        ("P-256", "xz-ladder", "for Montgomery curves .* one of the Weierstrass curves"),
        ("B-163", "complete", "for Weierstrass curves over a prime field, but B-163"),
        ("P-256", "complete-a0", "need a = 0, but the curve has a = -3$"),
        ("secp256k1", "complete-a3", "need a = -3, but the curve has a = 0$"),
        ("P-256", parsed("extends: jacobian"), "must declare 'form: weierstrass'$"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_set_for_other_curves_gets_one_line(curve, formulas, message):
    conflict = resolve(hx.Design(curve=curve, formulas=formulas)).conflict
    assert re.search(message, conflict)
    assert "\n" not in conflict
