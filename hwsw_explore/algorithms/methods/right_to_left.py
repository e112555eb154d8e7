"""Double-and-add from the least significant bit, whose two operations are independent."""

from dataclasses import replace

from hwsw_explore.algorithms.formula_set import Role
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic, assign, read
from hwsw_explore.algorithms.methods.base import Method
from hwsw_explore.algorithms.methods.recipe import Recipe, accumulating
from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.flow import Digit, DigitLoop

ZERO_BIT, ONE_BIT, FIRST_ONE = Digit(0), Digit(1), Digit(2)


class RightToLeft(Method):
    """Right-to-left double-and-add: P doubles at every bit, and a one adds it to Q.

    No formula can add to the identity, so the lowest one copies P instead.
    """

    needs = ((Role.DOUBLE,), (Role.ADD,))
    recoding = """Each bit, from the least significant up to the leading one, gives a digit: row 0
        for a zero, row 2 for the lowest one, and row 1 for every other one. Append one more digit
        of row 0. No select bit is set."""

    def recoder(self) -> Recoder:
        def step(started: int, bit: int, _: bool) -> tuple[Digit, int]:
            return (ONE_BIT if started else FIRST_ONE) if bit else ZERO_BIT, started | bit

        return Recoder.tabulated(step, self.scalar_bits, self.scalar_bits + 1, [0], stride=-1)

    def _recipe(self, arithmetic: Arithmetic, projective: bool) -> Recipe:
        total = arithmetic.point("Q")
        power = arithmetic.lifted_base[: len(total)]
        start = arithmetic.block("start", Role.FROM_AFFINE, power, arithmetic.base)
        blocks = (
            arithmetic.block("double", Role.DOUBLE, power, power),
            arithmetic.block("add", Role.ADD, total, total, power),
            Builder().finish("copy", assign(total, read(power))),
        )
        loop = DigitLoop((("double",), ("add", "double"), ("copy", "double")))
        recipe = accumulating(arithmetic, projective, start, (loop,), blocks)
        return replace(recipe, running=(power,))
