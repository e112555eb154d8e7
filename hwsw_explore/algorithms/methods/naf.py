"""Double-and-add on the signed digits of a non-adjacent form (NAF) of any width."""

from dataclasses import dataclass

from hwsw_explore.algorithms.methods.arithmetic import Arithmetic
from hwsw_explore.algorithms.methods.base import SIGNED_DIGITS, Method
from hwsw_explore.algorithms.methods.left_to_right import double_and_add
from hwsw_explore.algorithms.methods.recipe import Recipe
from hwsw_explore.algorithms.recoding.recoder import Recoder, signed_digit
from hwsw_explore.algorithms.recoding.rewriter import NafRewriter
from hwsw_explore.ir.flow import Digit

#: The recoder's state: the last digit's sign, 0 before the first, and the places of a code to pass.
_State = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class Naf(Method):
    """Of any `window_bits` places in a row at most one is not 0. It is odd, and below half of 2^w.

    At a width of 2 there is no table. The base point is negated in place, which needs no register
    for -P, and so the select bit says that this digit's sign differs from the last one's.
    """

    window_bits: int = 2

    @property
    def recoding(self) -> str:
        if not self._in_place:
            return f"""Write the scalar in non-adjacent form of width {self.window_bits}, and take
                its places from the leading one down. {SIGNED_DIGITS}"""
        return """Write the scalar in non-adjacent form and drop its leading 1. Each further place,
            from the most significant down, gives a digit: row 0 for 0, and row 1 for 1 or -1. The
            select bit is set if the place is not 0 and its sign differs from that of the last such
            place, the leading 1 included. Append one more digit of row 0, with select bit 0."""

    def recoder(self) -> Recoder:
        rewriter, width = self._rewriter(), self.window_bits

        def step(state: _State, seen: int, _: bool) -> tuple[Digit | None, _State]:
            sign, passing = state
            marker, code = divmod(seen, 1 << width - 1)
            if passing or not marker:
                return Digit() if sign else None, (sign, max(passing - 1, 0))
            value = rewriter.values[code]
            if not self._in_place:
                return signed_digit(value), (1, width - 1)
            return Digit(1, int(value != sign)) if sign else None, (value, width - 1)

        taps = range(rewriter.length - width, rewriter.length)
        steps = rewriter.length - width + 1
        return Recoder.tabulated(
            step, self.scalar_bits, steps, taps, start=(0, 0), rewriter=rewriter
        )

    @property
    def _in_place(self) -> bool:
        return self.window_bits == 2

    def _rewriter(self) -> NafRewriter:
        return NafRewriter(self.scalar_bits, self.window_bits)

    def _recipe(self, arithmetic: Arithmetic, projective: bool) -> Recipe:
        if self._in_place:
            return double_and_add(arithmetic, projective, signed=True)
        return super()._recipe(arithmetic, projective)
