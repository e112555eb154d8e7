from dataclasses import replace
from textwrap import dedent

import pytest

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.errors import CheckError, ExceptionalInputError
from hwsw_explore.ir.builder import Builder, select
from hwsw_explore.ir.graph import ONE, Block, Input, Kind, Op, Origin, Parameter, Temp
from hwsw_explore.ir.interpreter import run_block
from hwsw_explore.ir.passes.common_subexpressions import share_subexpressions
from hwsw_explore.ir.passes.dead_code import remove_dead_code
from hwsw_explore.ir.passes.fold import fold_constants
from hwsw_explore.ir.passes.fusion import fuse_divisions, fuse_multiply_adds
from hwsw_explore.ir.passes.guards import guard_inversions

AES = BinaryField((8, 4, 3, 1, 0))
X, Y, A, B = Input("x"), Input("y"), Parameter("a"), Parameter("b")
ADD, MUL, SQR, INV = Kind.ADD, Kind.MUL, Kind.SQR, Kind.INV


def block(*ops):
    """A block whose output is its last operation's result."""
    builder = Builder()
    for line, (kind, *operands) in enumerate(ops, 1):
        builder.origin = Origin("test.txt", line, "t")
        builder.emit(kind, *(Temp(each) if isinstance(each, int) else each for each in operands))
    return builder.finish("test", {"out": Temp(len(ops) - 1)})


def listing(text):
    return "test:\n" + "\n".join(f"  {line}" for line in dedent(text).strip().splitlines())


def test_folding_zero_one_and_constant_expressions():
    before = block(
        (MUL, A, X),
        (MUL, B, Y),
        (ADD, 0, 1),
        (ADD, B, ONE),
        (SQR, Parameter("c")),
        (MUL, 2, 4),
        (ADD, 5, 3),
    )
    folded = fold_constants(before, AES, {"a": 0, "b": 1, "c": 3})
    assert str(folded) == listing("%0 = mul y, 0x5\nout <- %0")
    assert folded.ops[0].origin.line == 6


def test_loadable_constants_are_not_folded():
    before = block((MUL, A, X))
    assert fold_constants(before, AES, {"b": 1}) == before


def test_common_subexpressions_in_either_order():
    shared = share_subexpressions(block((MUL, X, Y), (MUL, Y, X), (SQR, 0), (SQR, 1), (MUL, 2, 3)))
    assert str(shared) == listing("%0 = mul x, y\n%1 = sqr %0\n%2 = mul %1, %1\nout <- %2")


def test_dead_code_goes_but_a_guard_stays():
    before = guard_inversions(block((SQR, X), (SQR, 0), (INV, Y), (ADD, X, Y)), "y is zero")
    assert str(remove_dead_code(before)) == listing("%0 = inv y [guard]\n%1 = add x, y\nout <- %1")


def test_only_a_product_with_one_use_is_fused():
    fused = fuse_multiply_adds(block((MUL, X, Y), (MUL, X, 0), (ADD, 0, 1)))
    assert str(fused) == listing("%0 = mul x, y\n%1 = mac x, %0, %0\nout <- %1")


def test_a_division_keeps_its_guard():
    fused = fuse_divisions(guard_inversions(block((INV, X), (MUL, Y, 0)), "x is zero"))
    assert str(fused) == listing("%0 = div x, y [guard]\nout <- %0")
    # FIPS 197 gives 57 * 83 = c1.
    assert run_block(AES, fused, {"x": 0x83, "y": 0xC1}, {}) == {"out": 0x57}
    with pytest.raises(ExceptionalInputError, match="x is zero"):
        run_block(AES, fused, {"x": 0, "y": 1}, {})


def test_fusion_stays_within_a_time_step():
    before = block((MUL, X, Y), (ADD, 0, X))
    stepped = replace(before, ops=(before.ops[0], replace(before.ops[1], step=1)))
    assert fuse_multiply_adds(stepped) == stepped


def test_a_select_follows_the_digit():
    chooses = block((SQR, select(X, Y)))
    assert [run_block(AES, chooses, {"x": 2, "y": 3}, {}, bit)["out"] for bit in (0, 1)] == [4, 5]


@pytest.mark.parametrize(
    ("ops", "outputs", "message"),
    [
        ((Op(ADD, (X,)),), (), "needs 2 operands"),
        ((Op(SQR, (Temp(0),)),), (), "too early"),
        ((Op(SQR, (X,), step=1), Op(SQR, (Temp(0),))), (), "too early"),
        ((), (("out", Temp(0)),), "never computed"),
        ((), (("out", X), ("out", Y)), "assigned twice"),
    ],
)
def test_malformed_blocks_are_caught(ops, outputs, message):
    with pytest.raises(CheckError, match=message):
        Block("test", ops, outputs).check()
