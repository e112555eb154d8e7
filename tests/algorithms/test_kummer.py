"""The Kummer ladder against Cantor's algorithm, and the declarations that its file needs."""

import random
import re
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algebra.prime_field import is_prime
from hwsw_explore.algorithms.catalog import load_formulas
from hwsw_explore.algorithms.formula_check import random_family_member
from hwsw_explore.algorithms.formula_file import parse_formulas
from hwsw_explore.algorithms.formula_set import check_holds_for
from hwsw_explore.algorithms.formula_text import formulas_to_text
from hwsw_explore.algorithms.methods.ladder_identity import takes_identity
from hwsw_explore.evaluation.build import build
from tests.manual.pages import ROOT
from tests.support.cores import FLAGGED, Core
from tests.support.curves import next_field
from tests.support.designs import arithmetic_knobs, machine_knobs, with_host
from tests.test_pipeline import check_design

KUMMER = load_formulas("kummer")
CURVE = load_curve("g2-ordinary-83")


def tiny_curve(m, seed=0):
    return random_family_member(KUMMER, next_field(m), random.Random(seed))


def parsed(text):
    return parse_formulas(text, "mine.txt", load_formulas)


def meets_opposite(curve, p, q):
    """Whether a point of the divisor p has its opposite in q."""
    mul = curve.field.mul

    def points(u0, u1, v0, v1):
        roots = (x for x in range(curve.field.size) if mul(x, x ^ u1) == u0)
        return {(x, mul(v1, x) ^ v0) for x in roots}

    return q == curve.negate(p) or bool(points(*curve.negate(p)) & points(*q))


@pytest.mark.slow
@pytest.mark.parametrize("fixed_length", [True, False])
def test_every_scalar_is_right_but_for_the_documented_cases(fixed_length):
    curve = tiny_curve(5)
    core = Core(curve=curve, fixed_length=fixed_length, scalar_bits=11, digit=5)
    multiple, seen = (), Counter()
    for scalar in range(2**11):  # more than the group has elements
        exceptional = scalar and (len(multiple) < 4 or meets_opposite(curve, curve.base, multiple))
        assert core.multiply(scalar) == (FLAGGED if exceptional else multiple), scalar
        seen[bool(exceptional), len(multiple) // 2] += 1
        multiple = curve.add(multiple, curve.base)
    assert seen.keys() >= {(False, 2), (True, 0), (True, 1), (True, 2)}


@pytest.mark.slow
@pytest.mark.parametrize("output", ["affine", "projective"])
def test_every_base_is_right_or_flagged(output):
    curve = tiny_curve(4)
    core = Core(curve=curve, output=output, fixed_length=False, scalar_bits=4)
    bases = list(curve.seeded_elements(5000))
    right = 0
    for base in bases:
        for scalar in (1, 2, 11):
            result = core.multiply(scalar, base)
            assert result in (FLAGGED, curve.multiply(scalar, base))
            right += result != FLAGGED
    assert any(not base[0] for base in bases)
    assert right > 3 * len(bases) / 2


@pytest.mark.slow
@settings(max_examples=12)
@given(st.data())
def test_any_machine_and_partition(data):
    curve = tiny_curve(data.draw(st.integers(8, 11)))
    knobs = data.draw(arithmetic_knobs(curve).filter(lambda each: each["formulas"] == "kummer"))
    knobs |= data.draw(machine_knobs(curve.field.m, "lsd"))
    partitions = st.sampled_from(["full", "group", "field", "multiplier", "software"])
    check_design(data.draw(with_host(knobs | {"partition": data.draw(partitions)})), seed=0)


def test_the_curve_has_the_order_that_the_manual_says():
    # `test_order_annihilates_base` shows that the base has this order.
    assert is_prime(CURVE.order)
    assert (CURVE.order.bit_length(), CURVE.cofactor) == (165, 4)
    assert all(pow(2**83, degree, CURVE.order) != 1 for degree in range(1, 1001))


@pytest.mark.slow
def test_the_default_design_at_both_ends_of_the_scalars():
    core, n, base = Core(curve=CURVE.name), CURVE.order, CURVE.base
    design = core.built.resolved.design
    assert (design.formulas, design.fixed_length) == ("kummer", True)
    twice = CURVE.add(base, base)
    expected = {
        0: (),
        1: base,
        n - 2: CURVE.negate(twice),
        n - 1: FLAGGED,
        n: FLAGGED,
        n + 2: twice,
    }
    assert {scalar: core.multiply(scalar) for scalar in expected} == expected


def test_the_loop_has_the_operations_of_gaudry_and_lubicz():
    built = build(hx.Design(curve=tiny_curve(17), constants="loadable", scalar_bits=16))
    counts = {kind.value: n for kind, n in built.recipe.program.block("step").counts().items()}
    assert (counts["mul"], counts["sqr"], counts.get("inv", 0)) == (15 + 3, 9, 0)


@pytest.mark.parametrize("curve", ["g2-f3f0-83", "B-163", "P-256"])
def test_another_curve_is_refused_with_the_conditions_and_one_that_works(curve):
    with pytest.raises(hx.InfeasibleError, match=r"h1 = h2, f2 = .*curve=g2-ordinary-83 works"):
        hx.evaluate(curve=curve, formulas="kummer")


def test_a_relation_that_fails_is_named():
    curve = replace(CURVE, h=(0, 3, 5), base=(), order=None, cofactor=None)
    with pytest.raises(
        hx.InfeasibleError, match="h1 = h2, which is 0x5, but the curve has h1 = 0x3"
    ):
        check_holds_for(KUMMER, curve)


@pytest.mark.parametrize(
    ("parent", "relation"), [("ec-affine", "a2 = b^2 + 1"), ("prime-affine", "a = 1 - 2*b")]
)
def test_relations_hold_on_random_elliptic_curves(parent, relation):
    formulas = parsed(f"extends: {parent}\nrequires: {relation}")
    field = load_curve("B-163" if parent == "ec-affine" else "P-192").field
    drawn = random_family_member(formulas, field, random.Random(0)).coefficients
    a, b = drawn["a"], drawn["b"]
    assert a == (field.sqr(b) ^ 1 if parent == "ec-affine" else (1 - 2 * b) % field.size)
    assert parsed(formulas_to_text(formulas)).relations == formulas.relations


def test_the_fixed_length_needs_the_right_identity():
    curve = tiny_curve(17)
    assert takes_identity(parsed(formulas_to_text(KUMMER)), curve)
    assert not takes_identity(replace(KUMMER, identity=()), curve)
    assert not takes_identity(hx.formulas(extends="kummer", identity="0, 1, 0, 0"), curve)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("identity: 1, 0", "a 0 or a 1 for each of X, Y, Z, T"),
        ("identity: 1, 0, 0, 2", "a 0 or a 1 for each"),
        ("requires: h1 = h2 + 1", "h1 is already required to be h2"),
        ("requires: f4 = ky", "unknown curve coefficient 'ky'"),
        ("requires: f4 = h1", "follows from other coefficients"),
    ],
)
def test_a_wrong_declaration_is_refused(line, message):
    with pytest.raises(hx.FormulaError, match=f"mine.txt:2:.*{message}"):
        parsed(f"extends: kummer\n{line}")


@pytest.mark.slow
def test_the_register_page_says_how_to_load_another_curve(tmp_path):
    hx.export(curve=tiny_curve(17), constants="loadable", out=tmp_path)
    page = " ".join((tmp_path / "registers.md").read_text().split())
    assert "`h1 = h2`" in page
    assert "`dy = h2 / sqrt(ky)`" in page


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "registers"), [("umi1", 22), ("umi2-d4", 19)])
def test_the_manuals_comparison_with_fan(preset, registers):
    ladder = {"curve": CURVE.name, "formulas": "kummer", "method": "ladder"}
    ladder |= {"scheduler": "list", "max_registers": registers}
    regular = {"scheduler": "list", "method": "window", "fixed_length": True, "max_registers": 15}
    designs = ({}, {"scheduler": "list"}, regular, ladder, ladder | {"fixed_length": True})
    results = [hx.evaluate(preset=f"fan2011/{preset}", **knobs) for knobs in designs]
    rows = re.findall(rf"^\| `{preset}` \|.*", (ROOT / "docs/formulas.md").read_text("utf-8"), re.M)
    for row, each in zip(rows, results, strict=True):
        constant, *figures = (cell.strip() for cell in row.split("|")[3:-1])
        measured = each.cycles, each.cycles_max, each.registers, each.area, each.time_us
        assert [int(cell.replace(",", "")) for cell in figures] == pytest.approx(measured, rel=0.02)
        assert (each.verified, each.constant_time) == (True, constant == "yes")

    fan, _, window, _, kummer = results
    assert 0.9 < kummer.cycles / fan.cycles < 1
    assert 0.9 < kummer.time_us / fan.time_us < 1.1
    assert window.time_us > 1.3 * kummer.time_us
    assert kummer.area < 1.1 * fan.area if preset == "umi1" else kummer.area > 4 / 3 * fan.area
