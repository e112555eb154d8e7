import contextlib
import json
import random
import re
import shutil
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.algorithms.catalog import load_formulas
from hwsw_explore.algorithms.efd import adopt_assumptions, start_draft
from hwsw_explore.algorithms.efd_files import read_formula, read_system
from hwsw_explore.algorithms.formula_check import (
    FormulaChecker,
    random_family_member,
    validate_family,
)
from hwsw_explore.algorithms.formula_file import parse_formulas
from hwsw_explore.algorithms.formula_set import FormulaSet, Role
from hwsw_explore.algorithms.formula_text import fingerprint, formulas_to_text
from hwsw_explore.algorithms.summary import operation_counts
from hwsw_explore.errors import FormulaError
from hwsw_explore.ir.expression import evaluate
from hwsw_explore.ir.interpreter import run_block
from tests.support.curves import next_field
from tests.support.efd import EFD, PRIME, SHORTW, needs_database

FIELD = next_field(163)

DOUBLING = """\
compute A = X1^2
compute B = Z1^ 2
compute T = {}
compute Z3 = A B
compute X3 = A^2 - T
compute Y3 = T Z3 + X3({} Y1^2 + T)
"""
FILES = {
    "coordinates": "satisfying y^2 + x y = x^3 + a2 x^2 + a6\n",
    "ld/variables": "name test coordinates\nvariable X\nvariable Y\nvariable Z\n"
    "satisfying x = X/Z\nsatisfying y = Y/Z^2\n",
    "ld/doubling/slow": DOUBLING.format("a6 B B", "a2 Z3 +"),
    "ld/doubling/root": "source Müller #1\nparameter r\nassume a6 = r^4\n\n"
    + DOUBLING.format("(r Z1)^4", "a2 Z3 +"),
    "ld/doubling/special": "assume a2 = 0\n" + DOUBLING.format("a6 B^2", ""),
    "ld/doubling/mdbl": "assume Z1=1\n" + DOUBLING.format("a6", "a2 Z3 +"),
    "ld/addition/madd": """\
assume Z2 = 1
compute A = Y2 Z1^2 + Y1
compute B = X2 Z1 + X1
compute C = Z1 B
compute Z3 = C^2
compute X3 = A^2 + B^2(C + a2 Z1^2) + A C
compute Y3 = A C(X3 + X2 Z3) + Z3(X3 + Y2 Z3)
""",
    "xz/variables": "variable X\nvariable Z\nsatisfying x = X/Z\n",
    "xz/doubling/dbl": "compute X3 = X1^4 + a6 Z1^4\ncompute Z3 = (X1 Z1)^2\n",
    "xz/diffadd/dadd": "compute E = (X2 Z3 + X3 Z2)^2\n"
    "compute X5 = X1 E + Z1 X2 Z3 X3 Z2\ncompute Z5 = Z1 E\n",
}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def field_for(form):
    return FIELD if form == "binary" else PrimeField(2**61 - 1)


def checked(spec, folder=Path()):
    formulas = load_formulas(spec, folder)
    validate_family(formulas, field_for(formulas.form))
    again = parse_formulas(formulas_to_text(formulas), "f.txt", load_formulas)
    assert fingerprint(again) == fingerprint(formulas)
    return formulas


def test_the_default_is_the_cheapest_formula_for_every_curve_of_the_system(folder):
    formulas = checked("efd:ld", folder)
    assert (formulas.name, formulas.requires) == ("efd:ld", ())
    assert formulas.source.endswith("test coordinates: root, madd")
    assert str(operation_counts(formulas.by_role[Role.TO_AFFINE].block)) == "1I + 2M + 1S"


def test_a_picked_formula_brings_its_condition(folder):
    assert checked("efd:ld:special+madd", folder).requires == (("a", 0),)


def test_a_ladder_step_from_a_differential_addition_and_a_doubling(folder):
    step = checked("efd:xz", folder).by_role[Role.LADDER_STEP]
    assert str(operation_counts(step.block)) == "8M + 6S + 3A"  # without the two products by Z1


def test_a_file_can_extend_a_folder(folder):
    (folder / "mine.txt").write_text("extends: efd:ld:slow")
    assert fingerprint(load_formulas(folder / "mine.txt")) == fingerprint(
        load_formulas(f"efd:{folder}/ld:slow")
    )


@pytest.mark.parametrize(
    ("spec", "change", "message"),
    [
        ("efd:.", {}, "no file 'variables'"),
        ("efd:ld:slo", {}, "Did you mean 'slow'"),
        ("efd:ld:slow+root", {}, "either slow or root"),
        ("efd:ld:mdbl", {}, "needs Z = 1 in a running point"),
        ("efd:ld", {"coordinates": "satisfying x^3+y^3+1=3 d x y"}, "not supported"),
        ("efd:ld", {"ld/doubling/slow": "compute X3 = X1 +"}, "slow:1:18: expected a name"),
        ("efd:ld", {"ld/doubling/slow": "compute X3 = X1"}, "never computes Y3, Z3"),
        ("efd:ld", {"ld/doubling/slow": "compte X3 = X1"}, "Did you mean 'compute'"),
        ("efd:ld", {"ld/doubling/slow": "assume a2 = a6"}, "only curve conditions supported"),
        ("efd:ld", {"ld/doubling/slow": "parameter c\nassume c^3 = a6"}, "2:8: cannot solve"),
        ("efd:xz", {"xz/variables": "variable X\nvariable Z\nsatisfying x = X/Z^2"}, "only x ="),
    ],
)
def test_refusals(folder, spec, change, message):
    for name, text in change.items():
        (folder / name).write_text(text)
    with pytest.raises(FormulaError, match=message):
        load_formulas(spec, folder)


def test_damaged_files_give_a_set_or_a_formula_error(folder):
    rng = random.Random(2)
    pieces = [*"\n=()^/ 01xyXZ", "assume ", "a2", "variable x\n", "satisfying x = y\n", ""]
    accepted = 0
    for _ in range(400):
        name = rng.choice([*FILES, "ld/variables", "xz/variables"])
        text, at = FILES[name], rng.randrange(len(FILES[name]))
        damaged = text[:at] + rng.choice(pieces) + text[at + rng.randrange(3) :]
        (folder / name).write_text(damaged, encoding="utf-8")
        with contextlib.suppress(FormulaError):
            load_formulas("efd:xz" if name.startswith("xz") else "efd:ld", folder)
            accepted += 1
        (folder / name).write_text(text, encoding="utf-8")
    assert 0 < accepted < 400


def published_counts(text):
    """I, M and S from a cost such as '1M + 1S + 2^4 + 1*a6', where 2^4 is two fourth powers."""
    meaning = {"I": "I", "M": "M", "S": "S", "*": "M", "^3": "MS", "^4": "SS"}
    terms = re.findall(r"(?:^|\+ )(\d+)([IMS*]|\^\d)", text)
    assert len(terms) == text.count("+") + 1
    letters = "".join(meaning[unit] * int(number) for number, unit in terms)
    return tuple(map(letters.count, "IMS"))


def check_group_law(system, formula):
    draft = start_draft(system)
    adopt_assumptions(draft, formula)
    parts = (draft.requires, {}, draft.constants, draft.definitions)
    bare = FormulaSet("", "", 1, draft.coordinates, *(tuple(part.items()) for part in parts))
    bare, field = replace(bare, form=system.form), field_for(system.form)
    denominators = [*bare.denominators, *bare.implicit]
    rng = random.Random(formula.name)
    curve = random_family_member(bare, field, rng)
    checker = FormulaChecker(bare, curve)
    p, q = curve.random_element(rng), curve.random_element(rng)
    total, twice, difference = curve.add(p, q), curve.add(p, p), curve.add(q, curve.negate(p))
    given, wanted = {
        "scaling": ([p], [p]),
        "doubling": ([p], [twice]),
        "tripling": ([p], [curve.add(twice, p)]),
        "addition": ([p, q], [total]),
        "diffadd": ([difference, p, q], [total]),
        "ladder": ([difference, p, q], [twice, total]),
    }[formula.kind]
    values = []
    for position, point in enumerate(given):
        z = 1 if position in formula.normalised else field.random(rng, nonzero=True)
        values += checker.coordinates(point, [z] * len(denominators))
    inputs = dict(zip(chain(*formula.arguments), values, strict=True))
    outputs = run_block(field, formula.block, inputs, checker.constants)
    for names, point in zip(formula.results, wanted, strict=True):
        found = {name[:-1]: outputs[name] for name in names}
        found |= {name: evaluate(field, each, found) for name, each in bare.implicit.items()}
        scale = [found[name] for name in denominators]
        assert all(scale)
        assert tuple(outputs[name] for name in names) == checker.coordinates(point, scale)


@needs_database
def test_all_67_formulae_obey_the_group_law_at_the_published_cost():
    costs = json.loads((EFD / "costs.json").read_text())
    paths = sorted(SHORTW.glob("*/*/*"))
    assert len(paths) == 67
    for path in paths:
        system = read_system(path.parents[1])
        formula = read_formula(system, path)
        check_group_law(system, formula)
        cost = costs[f"g12o/shortw/{path.relative_to(SHORTW).as_posix()}"]
        assert operation_counts(formula.block)[:3] == published_counts(cost), path


@needs_database
def test_all_ten_systems_make_sets_with_each_formula_that_a_method_can_use():
    systems = sorted(path.parent for path in SHORTW.glob("*/variables"))
    assert len(systems) == 10
    for system in systems:
        validate_family(checked(f"efd:{system}"), next_field(9))
        for path in system.glob("*/*"):
            if path.name.startswith(("mdbl", "mmadd", "scale", "copy")):
                with pytest.raises(FormulaError, match="no scalar multiplication method can use"):
                    load_formulas(f"efd:{system}:{path.name}")
            else:
                used = checked(f"efd:{system}:{path.name}").source.rpartition(": ")[2]
                assert path.name in used.split(", ")


def prime_paths(pattern):
    return sorted(chain(*((PRIME / shape).glob(pattern) for shape in ("shortw", "montgom"))))


@needs_database
@pytest.mark.slow
def test_all_prime_formulae_obey_the_group_law_at_the_published_cost():
    costs = json.loads((EFD / "costs.json").read_text())
    paths = prime_paths("*/*/*")
    assert len(paths) == 178
    for path in paths:
        system = read_system(path.parents[1])
        formula = read_formula(system, path)
        check_group_law(system, formula)
        cost = costs[f"g1p/{path.relative_to(PRIME).as_posix()}"]
        if "/2" not in path.read_text():  # these have more products than the EFD lists
            assert operation_counts(formula.block)[:3] == published_counts(cost), path


@needs_database
@pytest.mark.slow
@pytest.mark.parametrize(
    "system",
    [path.parent for path in prime_paths("*/variables")],
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_a_prime_system_makes_a_set_with_each_formula_that_a_method_can_use(system):
    validate_family(checked(system), PrimeField(251))
    for path in system.glob("*/*"):
        if path.name.startswith(("mdbl", "mmadd", "z", "scale", "tpl")):
            with pytest.raises(FormulaError, match="no scalar multiplication method can use"):
                load_formulas(f"{system}:{path.name}")
        else:
            used = checked(f"{system}:{path.name}").source.rpartition(": ")[2]
            assert path.name in used.split(", ")


@needs_database
def test_xyzz_coordinates_convert_with_one_inversion():
    to_affine = load_formulas(PRIME / "shortw/xyzz").by_role[Role.TO_AFFINE]
    assert str(operation_counts(to_affine.block)) == "1I + 3M + 1S"  # as the EFD's own scaling


@needs_database
def test_a_prime_folder_that_was_copied_alone_is_told_what_it_lacks(tmp_path):
    for name in ("jacobian", "jacobian-3"):
        with pytest.raises(FormulaError, match="keep the EFD's file 'coordinates' beside"):
            load_formulas(shutil.copytree(PRIME / "shortw" / name, tmp_path / name))


@needs_database
def test_three_operand_code_can_be_pasted_and_costs_what_the_built_in_set_does():
    heading = "extends: complete-a3\nadd (X1, Y1, Z1), (X2, Y2, Z2) -> (X3, Y3, Z3)\n"
    code = (EFD / "addenda/add-2015-rcb.op3").read_text()
    pasted = parse_formulas(heading + code, "f.txt", load_formulas)
    validate_family(pasted, field_for(pasted.form))
    theirs, ours = (each.by_role[Role.ADD].block for each in (pasted, load_formulas("complete-a3")))
    assert operation_counts(theirs) == operation_counts(ours)


@needs_database
def test_a_picked_addition_is_not_hidden_by_a_mixed_one():
    assert Role.MIXED_ADD not in load_formulas(f"efd:{SHORTW}/jacobian:add-2005-dl").by_role


@needs_database
@pytest.mark.parametrize(
    "system",
    [
        "g12o/data/edwards/xyz",
        "g12o/data/hessian/standard",
        "g1p/data/edwards/projective",
        "g1p/data/twisted/extended",
    ],
)
def test_other_shapes_are_refused(system):
    with pytest.raises(FormulaError, match="only short Weierstrass and Montgomery"):
        load_formulas(f"efd:{EFD / system}")


@pytest.mark.parametrize("spec", ["ld", "./ld/", "ld:slow", "xz"])
def test_a_plain_path_is_read_as_with_the_prefix(folder, spec):
    assert fingerprint(checked(spec, folder)) == fingerprint(checked(f"efd:{spec}", folder))


@pytest.mark.slow
def test_a_plain_path_starts_at_the_design_file_in_sweeps_and_exports(folder, tmp_path_factory):
    design = folder / "design.toml"
    design.write_text('curve = "sect113r1"\nformulas = "ld"\nscalar_bits = 8\n', encoding="utf-8")
    out = tmp_path_factory.mktemp("export")
    hx.export(design, out=out)
    cycles = hx.evaluate(curve="sect113r1", formulas=folder / "ld", scalar_bits=8).cycles
    assert hx.evaluate(out / "design.toml").cycles == cycles
    assert list(hx.sweep(design, out=out / "sweep").cycles) == [cycles]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("ld/addition/madd", "assume Z2 = 1\ncompute X3 = X1\n", "madd never computes.* line 2"),
        ("ld/variables", "variable X\n", "variables does not say what x is.* line 1"),
        ("ld/variables", "variable X\n" + FILES["ld/variables"], "variables: the coordinates are"),
        (
            "ld/addition/madd",
            "assume Z1 = 1\n" + FILES["ld/addition/madd"],
            "addition has no formula that a method can use",
        ),
        (
            "ld/addition/madd",
            FILES["ld/addition/madd"].replace("A^2", "A"),
            "madd:2: mixed_add .* disagrees with the group law",
        ),
    ],
)
def test_a_damaged_folder_is_refused_with_the_file(folder, name, text, message):
    (folder / name).write_text(text, encoding="utf-8")
    with pytest.raises(FormulaError, match=message):
        checked("ld", folder)
