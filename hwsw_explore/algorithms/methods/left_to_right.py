"""Double-and-add from the most significant bit."""

from hwsw_explore.algorithms.formula_set import Role
from hwsw_explore.algorithms.methods.addend import base_addend
from hwsw_explore.algorithms.methods.arithmetic import NEGATION, Arithmetic, assign
from hwsw_explore.algorithms.methods.base import Method
from hwsw_explore.algorithms.methods.recipe import Recipe, accumulating
from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.flow import Digit, DigitLoop


class Binary(Method):
    """Left-to-right double-and-add. Each bit after the leading one doubles, and a one also adds."""

    recoding = """Drop the scalar's leading one. Each further bit, from the most significant down,
        gives a digit whose row is that bit. Append one more digit of row 0. No select bit is
        set."""

    def recoder(self) -> Recoder:
        def step(started: int, bit: int, _: bool) -> tuple[Digit | None, int]:
            return Digit(bit) if started else None, started | bit

        bits = self.scalar_bits
        return Recoder.tabulated(step, bits, bits + 1, [bits - 1])

    def _recipe(self, arithmetic: Arithmetic, projective: bool) -> Recipe:
        return double_and_add(arithmetic, projective, signed=False)


def double_and_add(arithmetic: Arithmetic, projective: bool, signed: bool) -> Recipe:
    """The loop that starts from Q = P. If `signed`, a select bit negates P in place."""
    addend, total = base_addend(arithmetic, signed), arithmetic.point("Q")
    add = Builder(NEGATION)
    changed = addend.negated(arithmetic, add)
    result = addend.add(arithmetic, add, changed)
    blocks = (
        arithmetic.block("double", Role.DOUBLE, total, total),
        add.finish("add", assign(total, result) | changed),
    )
    loop = DigitLoop((("double",), ("double", "add")))
    return accumulating(arithmetic, projective, addend.start, (loop,), blocks)
