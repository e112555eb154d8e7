"""The regular signed window method, after Joye and Tunstall 2009."""

from dataclasses import dataclass, replace

from hwsw_explore.algebra.curve import Curve
from hwsw_explore.algorithms.formula_set import FormulaSet, Point, Role
from hwsw_explore.algorithms.methods.arithmetic import NEGATION, Arithmetic, assign, read
from hwsw_explore.algorithms.methods.base import Output
from hwsw_explore.algorithms.methods.complete_ending import complete_ending, needs_complete_ending
from hwsw_explore.algorithms.methods.multiples import odd_multiples
from hwsw_explore.algorithms.methods.recipe import Recipe, accumulating
from hwsw_explore.algorithms.methods.regular import RegularMethod
from hwsw_explore.algorithms.methods.table import EntryForm
from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.ir.builder import Builder, select
from hwsw_explore.ir.flow import Digit, DigitLoop, NextDigit, repeated
from hwsw_explore.ir.graph import ONE


@dataclass(frozen=True, kw_only=True)
class SignedWindow(RegularMethod):
    """Each group of w bits doubles Q w times, and adds an odd multiple of P or subtracts it.

    A one counts as 1 and a zero as -1, so no digit is 0. The lowest bit is left to the epilogue.
    From Q = P the loop gives (k | 1)P, and the epilogue subtracts P if k is even. A leading group
    of zeros gives P again, so no formula meets the identity however short the scalar is.
    """

    window_bits: int = 1
    curve: Curve
    formulas: FormulaSet
    output: str

    @property
    def recoding(self) -> str:
        width, groups = self.window_bits, self._groups
        entry = """Its entry is the number in its other bits, each inverted if that bit is set."""
        short = f"""Drop leading groups of zeros, but keep {"one group and " * self._completes}the
            last bit."""
        unused = ", whose entry is not used" * (width > 1)
        return f"""Cut the scalar above its lowest bit into {groups} groups of {width}, with zeros
            at the top. {short * (not self.fixed_length)} Each group, from the most significant
            down, gives a digit of row 0, whose select bit is its highest bit. {entry * (width > 1)}
            The lowest bit is the select bit of one more digit{unused}."""

    def recoder(self) -> Recoder:
        width, ahead = self.window_bits, int(not self.fixed_length)

        def step(started: bool, seen: int, ends: bool) -> tuple[Digit | None, bool]:
            # The scalar 1 needs a last group of zeros, if the epilogue takes that.
            if not (started or seen >> ahead or (ends and self._completes and seen)):
                return None, False
            sign, rest = divmod(seen >> ahead, 1 << width - 1)
            return Digit(0, sign, rest ^ sign * ((1 << width - 1) - 1)), True

        top = self._groups * width
        return Recoder.tabulated(
            step,
            self.scalar_bits,
            steps=self._groups + 1,
            taps=range(top + 1 - width - ahead, top + 1),
            stride=width,
            closing=1 + self._completes,
            start=self.fixed_length,
        )

    @property
    def _groups(self) -> int:
        return max(-(-(self.scalar_bits - 1) // self.window_bits), self._completes)

    @property
    def _completes(self) -> bool:
        return self.output != Output.PROJECTIVE and needs_complete_ending(self.formulas, self.curve)

    def _recipe(self, arithmetic: Arithmetic, projective: bool) -> Recipe:
        total, double = arithmetic.point("Q"), self._doubling(arithmetic)
        rising, start, flow, blocks = odd_multiples(arithmetic, 1 << self.window_bits - 1)
        # From the largest down, so that only the scalar 0 has digits that are all zeros.
        table, (base, *_) = replace(rising, entries=rising.entries[::-1]), rising.entries
        assert base is not None
        first = arithmetic.block(
            "restart" if flow else "start", Role.FROM_AFFINE, total, arithmetic.base
        )
        start, flow = (start, (*flow, first.name)) if flow else (first, flow)

        add = Builder(NEGATION)
        result = table.form.add(add, read(total), table.signed_entry(add, when=0))
        blocks += first, double, add.finish("add", assign(total, result))
        doublings = repeated(self.window_bits, double.name)
        flow += (DigitLoop(((*doublings, "add"),)),)
        if not self._completes:
            last = Builder(NEGATION)
            corrected = assign(total, less_base_if_even(last, table.form, base))
            return accumulating(
                arithmetic, projective, start, flow, blocks, last.finish("last", corrected)
            )

        last_add, finish = complete_ending(table)
        flow += (*doublings, last_add.name, NextDigit())
        recipe = accumulating(arithmetic, projective, start, flow, (*blocks, last_add))
        return replace(recipe, program=replace(recipe.program, epilogue=finish))


def less_base_if_even(builder: Builder, form: EntryForm, base: Point) -> Point:
    """Emit Q - P if the select bit is clear, else Q. It always subtracts."""
    total, first = read(form.arithmetic.point("Q")), len(builder.ops)
    less = form.add(builder, total, form.signed(builder, base))
    # A difference that is thrown away, such as P - P for the scalar 1, must not trip a guard.
    builder.ops[first:] = [
        replace(op, operands=(select(op.operands[0], ONE),)) if op.guard else op
        for op in builder.ops[first:]
    ]
    return tuple(map(select, less, total))
