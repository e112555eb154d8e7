"""Double-and-add from the most significant digit, in binary and in non-adjacent form."""

from hwsw_explore.algorithms.formula_set import Role
from hwsw_explore.algorithms.methods.addend import NEGATION, base_addend
from hwsw_explore.algorithms.methods.base import Arithmetic, Method, Recipe, assign, double_and_add
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.program import Digit


class Binary(Method):
    """Left-to-right double-and-add. Each bit after the leading one doubles, and a one also adds."""

    needs = ((Role.DOUBLE,), (Role.MIXED_ADD, Role.ADD))
    signed = False
    recoding = """Drop the scalar's leading one. Each further bit, from the most significant down,
        gives a digit whose row is that bit. Append one more digit of row 0. No select bit is
        set."""

    def _recipe(self, arithmetic: Arithmetic, projective: bool) -> Recipe:
        addend, total = base_addend(arithmetic, self.signed), arithmetic.point("Q")
        add = Builder(NEGATION)
        changed = addend.negated(arithmetic, add, when=1)
        result = addend.add(arithmetic, add, changed)
        double = arithmetic.block("double", Role.DOUBLE, total, total)
        rows = [[double], [double, add.finish("add", assign(total, result) | changed)]]
        return double_and_add(arithmetic, projective, addend.start, rows)

    def recode(self, scalar: int) -> tuple[Digit, ...]:
        return (*(Digit(int(bit)) for bit in f"{scalar:b}"[1:]), Digit()) if scalar else ()


class Naf(Binary):
    """Double-and-add on the signed digits of the non-adjacent form (NAF).

    The base point is negated in place, which needs no register for -P. So the select bit says that
    this digit's sign differs from the last one's.
    """

    signed = True
    recoding = """Write the scalar in non-adjacent form and drop its leading 1. Each further place,
        from the most significant down, gives a digit: row 0 for 0, and row 1 for 1 or -1. The
        select bit is set if the place is not 0 and its sign differs from that of the last such
        place, the leading 1 included. Append one more digit of row 0, with select bit 0."""

    def signed_digits(self, scalar: int) -> list[int]:
        """The scalar in the digits -1, 0 and 1, starting with the most significant 1."""
        return non_adjacent_form(scalar)

    def recode(self, scalar: int) -> tuple[Digit, ...]:
        digits = []
        sign = 1
        for value in self.signed_digits(scalar)[1:]:
            digits.append(Digit(1, int(value != sign)) if value else Digit())
            sign = value or sign
        return (*digits, Digit()) if scalar else ()

    def slowest_scalar(self, bits: int) -> int:
        return (1 << bits) - sum(1 << place for place in range(bits - 2, -1, -2)) if bits > 1 else 1


def non_adjacent_form(scalar: int) -> list[int]:
    """The signed binary digits of which no two neighbours are non-zero, most significant first.

    >>> non_adjacent_form(7)
    [1, 0, 0, -1]
    """
    digits = []
    while scalar:
        digits.append(2 - scalar % 4 if scalar % 2 else 0)
        scalar = (scalar - digits[-1]) // 2
    return digits[::-1]
