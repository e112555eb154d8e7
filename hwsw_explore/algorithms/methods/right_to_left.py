"""Double-and-add from the least significant bit, whose two operations are independent."""

from hwsw_explore.algorithms.formula_set import Role
from hwsw_explore.algorithms.methods.base import (
    Arithmetic,
    Method,
    Recipe,
    assign,
    double_and_add,
    read,
)
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.program import Digit

ZERO_BIT, ONE_BIT, FIRST_ONE = Digit(0), Digit(1), Digit(2)


class RightToLeft(Method):
    """Right-to-left double-and-add: P doubles at every bit, and a one adds it to Q.

    No formula can add to the identity, so the lowest one copies P instead.
    """

    needs = ((Role.DOUBLE,), (Role.ADD,))
    recoding = """Each bit, from the least significant up to the leading one, gives a digit: row 0
        for a zero, row 2 for the lowest one, and row 1 for every other one. Append one more digit
        of row 0. No select bit is set."""

    def _recipe(self, arithmetic: Arithmetic, projective: bool) -> Recipe:
        total = arithmetic.point("Q")
        power = arithmetic.lifted_base[: len(total)]
        start = arithmetic.block("start", Role.FROM_AFFINE, power, arithmetic.base)
        double = arithmetic.block("double", Role.DOUBLE, power, power)
        add = arithmetic.block("add", Role.ADD, total, total, power)
        copy = Builder().finish("copy", assign(total, read(power)))
        rows = [[double], [add, double], [copy, double]]
        return double_and_add(arithmetic, projective, start, rows)

    def recode(self, scalar: int) -> tuple[Digit, ...]:
        if not scalar:
            return ()
        digits = [ONE_BIT if bit == "1" else ZERO_BIT for bit in reversed(f"{scalar:b}")]
        digits[digits.index(ONE_BIT)] = FIRST_ONE
        return (*digits, Digit())
