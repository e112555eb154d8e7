"""The regular signed window method, at a width of one bit."""

from dataclasses import replace

from hwsw_explore.algorithms.formula_set import Role
from hwsw_explore.algorithms.methods.addend import NEGATION, Addend, base_addend
from hwsw_explore.algorithms.methods.base import Arithmetic, Recipe, assign, double_and_add, read
from hwsw_explore.algorithms.methods.regular import RegularMethod
from hwsw_explore.ir.builder import Builder, select
from hwsw_explore.ir.graph import ONE, Block


class SignedWindow(RegularMethod):
    """A regular signed-digit method: each bit doubles Q, then adds P for a one or subtracts it.

    The lowest bit is left to the epilogue. From Q = P the loop gives (k | 1)P, and the epilogue
    subtracts P if k is even. A leading zero gives 2P - P, so no formula meets the identity however
    short the scalar is.
    """

    differential = False
    needs = ((Role.DOUBLE,), (Role.MIXED_ADD, Role.ADD))

    @property
    def recoding(self) -> str:
        written = "with all its leading zeros" if self.fixed_length else "from its leading one down"
        return f"""Write the scalar in binary {written}. Each bit, from the most significant down,
            is the select bit of a digit of row 0."""

    def _recipe(self, arithmetic: Arithmetic, projective: bool) -> Recipe:
        addend, total = base_addend(arithmetic, signed=True), arithmetic.point("Q")
        add = Builder(NEGATION)
        result = addend.add(arithmetic, add, addend.negated(arithmetic, add, when=0))
        double = arithmetic.block("double", Role.DOUBLE, total, total)
        rows = [[double, add.finish("add", assign(total, result))]]
        recipe = double_and_add(arithmetic, projective, addend.start, rows)

        finish = Builder()
        corrected = finish.inline(_subtraction_if_even(arithmetic, addend), {})
        outputs = corrected | finish.inline(recipe.program.epilogue, corrected)
        epilogue = finish.finish("finish", outputs).without_steps()
        return replace(recipe, program=replace(recipe.program, epilogue=epilogue))


def _subtraction_if_even(arithmetic: Arithmetic, addend: Addend) -> Block:
    """The block that gives Q - P if the select bit is clear, else Q. It always subtracts."""
    total, builder = arithmetic.point("Q"), Builder(NEGATION)
    less = addend.add(arithmetic, builder, addend.negated(arithmetic, builder))
    # A difference that is thrown away, such as P - P for the scalar 1, must not trip a guard.
    builder.ops = [
        replace(op, operands=(select(op.operands[0], ONE),)) if op.guard else op
        for op in builder.ops
    ]
    return builder.finish("correction", assign(total, tuple(map(select, less, read(total)))))
