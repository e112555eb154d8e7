"""An export's formulas.txt gives the same design as the user's formulae."""

import random
import re
from dataclasses import replace

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import hwsw_explore as hx
from hwsw_explore.algorithms.catalog import builtin_names, load_formulas
from hwsw_explore.algorithms.formula_file import parse_formulas
from hwsw_explore.algorithms.formula_set import Role
from hwsw_explore.algorithms.formula_text import formulas_to_text
from hwsw_explore.design.design import Design
from hwsw_explore.design.resolve import resolve
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.evaluate import Options, evaluate_resolved
from hwsw_explore.exporter.portable import make_portable
from hwsw_explore.ir.graph import Origin
from hwsw_explore.ir.passes.fusion import fuse_divisions, fuse_multiply_adds
from tests.exporter.exports import contents
from tests.support.designs import design_knobs

STEPS = """extends: montgomery-ladder
ladder_step (X1, Z1), (X2, Z2), (x, y) -> (A, B), (C, D)
    T1 = X1*Z2;  T2 = X2*Z1;  XX = X2^2;  ZZ = Z2^2
    ---
    B = (T1 + T2)^2;  D = XX*ZZ
    ---
    A = x*B + T1*T2;  C = XX^2 + b*ZZ^2
"""


def test_a_written_schedule_with_multiply_adds_exports(tmp_path):
    (tmp_path / "steps.txt").write_text(STEPS)
    knobs = {"curve": "B-163", "scheduler": "written", "multipliers": 3, "mac": True}
    hx.export(knobs, tmp_path / "out", formulas=tmp_path / "steps.txt")
    mine = hx.evaluate(knobs, formulas=tmp_path / "steps.txt")
    exported = hx.evaluate(tmp_path / "out/design.toml")
    assert (exported.cycles, exported.area) == (mine.cycles, mine.area)
    hx.export(tmp_path / "out/design.toml", tmp_path / "again")
    assert contents(tmp_path / "again") == contents(tmp_path / "out")


def with_random_lines(formulas, seed):
    """Runs of operations share a line, and lines recur, as a Python helper's or a loop's do."""
    rng, line = random.Random(seed), 0
    changed = []
    for formula in formulas.formulas:
        ops = []
        for op in formula.block.ops:
            line = rng.choice([line, line, line, rng.randrange(len(ops) // 4 + 2)])
            ops.append(replace(op, origin=Origin("mine.py", line, f"{formula.role}{op.step}")))
        changed.append(replace(formula, block=replace(formula.block, ops=tuple(ops))))
    return replace(formulas, name="mine", formulas=tuple(changed))


def fused(formula):
    block = fuse_multiply_adds(fuse_divisions(formula.block, True), True)
    return [(op.kind, op.operands, op.step) for op in block.ops], block.outputs


def read_back(formulas):
    return parse_formulas(formulas_to_text(formulas), "copy.txt", load_formulas)


@pytest.mark.parametrize("name", builtin_names())
def test_the_text_fuses_as_the_set_does(name):
    usual = load_formulas(name)
    for formulas in (usual, *(with_random_lines(usual, seed) for seed in range(5))):
        assert [*map(fused, read_back(formulas).formulas)] == [*map(fused, formulas.formulas)]


def test_a_loop_too_long_and_too_deep_for_one_line_reads_back():
    def double(x, y):
        total = x
        for _ in range(1000):
            total = total * x + y
        return total, y

    formulas = hx.formulas(extends="ec-affine", double=double)
    assert fused(read_back(formulas).by_role[Role.DOUBLE]) == fused(formulas.by_role[Role.DOUBLE])


def outcome(resolved):
    """The figures, and each operation's cycle and registers."""
    try:
        schedule = str(build(resolved).system.schedule)
    except InfeasibleError as error:
        return str(error)
    row = evaluate_resolved(resolved, Options(), simulate=False).row()
    return row | {"curve": None, "formulas": None}, re.sub(r" +\S+ \(\S+:\d+\)", "", schedule)


@pytest.mark.slow
@settings(max_examples=40, phases=[Phase.generate])  # shrinking takes minutes
@given(
    design_knobs(("full", "group", "field")),
    st.sampled_from(["written", "written", "written", "list", "exact"]),
    st.integers(0, 999),
)
def test_the_copy_gives_the_same_design(knobs, scheduler, seed):
    if knobs["curve"].genus > 1 and scheduler == "exact":
        scheduler = "written"  # the solver would take seconds for each block
    formulas = with_random_lines(load_formulas(knobs["formulas"]), seed)
    mine = resolve(Design(**knobs | {"formulas": formulas, "scheduler": scheduler}))
    assert outcome(make_portable(mine).resolved) == outcome(mine)
