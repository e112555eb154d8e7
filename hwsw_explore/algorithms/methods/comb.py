"""The signed comb of Hamburg 2012, for the curve's base point. Its table is a ROM."""

from contextlib import suppress
from dataclasses import dataclass

from hwsw_explore.algebra.curve import Element
from hwsw_explore.algorithms.formula_set import Point
from hwsw_explore.algorithms.methods.arithmetic import NEGATION, Arithmetic, assign, read
from hwsw_explore.algorithms.methods.recipe import Recipe, accumulating
from hwsw_explore.algorithms.methods.regular import RegularMethod
from hwsw_explore.algorithms.methods.table import EntryForm, Table
from hwsw_explore.algorithms.methods.window import less_base_if_even
from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.errors import ExceptionalInputError
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.flow import Digit, DigitLoop, NextDigit
from hwsw_explore.ir.graph import ONE, ZERO, Literal
from hwsw_explore.ir.interpreter import run_block

_HOLE = "the comb needs a multiple of the base that the formulae cannot take, such as the identity"


@dataclass(frozen=True, kw_only=True)
class Comb(RegularMethod):
    """The scalar above its lowest bit is cut into `window_bits` rows, and each column is a digit.

    As in `window`, a one counts as 1 and a zero as -1, and P is subtracted if k is even. That comes
    before the last column is added, so that the scalar n - 1 does not meet the identity.
    """

    window_bits: int = 4

    fixed_base = wires_curve = True

    @property
    def recoding(self) -> str:
        return f"""Cut the scalar above its lowest bit into {self.window_bits} rows of
            {self._columns} bits, with zeros at the top. Each column, from the most significant
            down, gives a digit of row 0, whose select bit is its bit in the lowest row. Its bits in
            the other rows, each XORed with that one, are those of its entry. The scalar's lowest
            bit is the select bit of one more digit, whose entry is not used."""

    def recoder(self) -> Recoder:
        teeth, columns = self.window_bits, self._columns

        def step(state: int, seen: int, _: bool) -> tuple[Digit, int]:
            rest, sign = divmod(seen, 2)
            return Digit(0, sign, rest ^ sign * ((1 << teeth - 1) - 1)), state

        taps = range(columns, teeth * columns + 1, columns)
        return Recoder.tabulated(step, self.scalar_bits, columns + 1, taps)

    @property
    def _columns(self) -> int:
        return max(1, -(-(self.scalar_bits - 1) // self.window_bits))

    def _recipe(self, arithmetic: Arithmetic, projective: bool) -> Recipe:
        curve, total = arithmetic.curve, arithmetic.point("Q")
        form = EntryForm(arithmetic, prepared=True)
        rows = [curve.base]
        for _ in range(self.window_bits - 1):
            rows.append(curve.multiply(1 << self._columns, rows[-1]))
        sums = rows[:1]
        for row in rows[1:]:
            sums = [curve.add(each, term) for term in (row, curve.negate(row)) for each in sums]
        table = Table(form, tuple(_constant_entry(form, each) for each in sums), _HOLE)

        start, add, hold, last = (Builder(NEGATION) for _ in range(4))
        # Doubled at each column, the top row's point makes up for the zeros that count as -1.
        base, first = (_constant_entry(form, each) for each in (rows[0], rows[-1]))
        if base is None or first is None:
            start.test(ZERO, _HOLE)
            base = first = (ONE,) * len(form.columns)
        result = form.add(add, read(total), table.signed_entry(add, when=0))
        entry = table.signed_entry(hold, when=0)
        held = tuple(f"E_{column}" for column in form.columns[: len(entry)])
        ending = form.add(last, less_base_if_even(last, form, base), read(held))
        blocks = (
            self._doubling(arithmetic),
            add.finish("add", assign(total, result)),
            hold.finish("last_entry", assign(held, entry)),
        )
        return accumulating(
            arithmetic,
            projective,
            start.finish("start", assign(total, form.lifted(start, first))),
            (DigitLoop((("double", "add"),)), "double", "last_entry", NextDigit()),
            blocks,
            last.finish("last", assign(total, ending)),
        )


def _constant_entry(form: EntryForm, point: Element) -> Point | None:
    """The entry that holds a known point, or None if the formulae cannot take the point."""
    arithmetic, builder = form.arithmetic, Builder()
    if len(point) < len(form.coordinates):
        return None
    entry = form.entry(builder, tuple(map(Literal, point)))
    block = builder.finish("entry", assign(form.columns, entry))
    with suppress(ExceptionalInputError):
        values = run_block(arithmetic.curve.field, block, {}, dict(arithmetic.fixed))
        return tuple(map(Literal, values.values()))
    return None
