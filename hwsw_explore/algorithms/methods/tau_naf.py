"""The tau-adic non-adjacent form of Solinas 2000, in which the Frobenius map replaces doubling."""

from collections.abc import Iterator
from dataclasses import dataclass

from hwsw_explore.algebra.curve import Curve
from hwsw_explore.algebra.radix import Radix, frobenius_radix, window_digits
from hwsw_explore.algorithms.formula_set import CONVERSIONS, Point, Role
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic, assign, read
from hwsw_explore.algorithms.methods.base import SIGNED_DIGITS
from hwsw_explore.algorithms.methods.multiples import Precomputation, TableBuilder
from hwsw_explore.algorithms.methods.naf import Naf
from hwsw_explore.algorithms.recoding.rewriter import NafRewriter
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.graph import Block, Kind, Literal, Origin
from hwsw_explore.ir.program import Program
from hwsw_explore.knobs import Knobs

_FROBENIUS = Origin(target="frobenius")


@dataclass(frozen=True, kw_only=True)
class TauNaf(Naf):
    """The NAF in radix tau of the reduced scalar. Tau times a point has its coordinates squared."""

    curve: Curve

    needs = ((Role.TO_AFFINE,), (Role.MIXED_ADD, Role.ADD))
    wires_curve = True

    @property
    def recoding(self) -> str:
        width, m = self.window_bits, self.curve.field.bits
        return f"""Reduce the scalar modulo tau^{m} - 1, write it in tau-adic non-adjacent form of
            width {width}, and take its places from the leading one down. A place d stands for the
            number of least norm that is congruent to d modulo tau^{width}. {SIGNED_DIGITS}"""

    @classmethod
    def check(cls, knobs: Knobs) -> None:
        curve, formulas = knobs["curve"], knobs["formulas"]
        if frobenius_radix(curve) is None:
            raise InfeasibleError(
                f"method=tnaf needs a Koblitz curve, y^2 + xy = x^3 + ax^2 + 1 with a = 0 or 1,"
                f" and {curve.name} is not one. curve=K-163 works, and so does method=naf"
            )
        super().check(knobs)
        used = (atom for role in CONVERSIONS for atom in formulas.by_role[role].block.uses())
        if any(isinstance(atom, Literal) and atom.value > 1 for atom in used):
            raise InfeasibleError(
                f"method=tnaf squares each coordinate, and those of {formulas.name!r} involve a"
                " constant that squaring changes. formulas=lopez-dahab works"
            )

    @property
    def _in_place(self) -> bool:
        return False

    @property
    def _radix(self) -> Radix:
        radix = frobenius_radix(self.curve)
        assert radix is not None
        return radix

    def _rewriter(self) -> NafRewriter:
        return NafRewriter(self.scalar_bits, self.window_bits, self._radix, self.curve.field.bits)

    def _doubling(self, arithmetic: Arithmetic) -> Block:
        builder, total = Builder(_FROBENIUS), arithmetic.point("Q")
        return builder.finish("frobenius", assign(total, _frobenius(builder, read(total), 1)))

    def _operations(self, program: Program) -> tuple[Block, ...]:
        return program.block("frobenius"), program.block("add")

    def _multiples(self, arithmetic: Arithmetic) -> Precomputation:
        tables = TableBuilder(arithmetic, 1 << self.window_bits - 2)
        for u, power, v, w in _sums(self._radix, self.window_bits):
            builder = Builder(_FROBENIUS)
            first, second = (tables.point(abs(each) // 2) for each in (v, w))
            first, second = (
                tables.form.negated(builder, point) if each < 0 else point
                for each, point in ((v, _frobenius(builder, first, power)), (w, second))
            )
            tables.set_terms(f"terms{u}", builder, first, second)
            tables.add_entry(u // 2)
        return tables.finish()


def _frobenius(builder: Builder, point: Point, power: int) -> Point:
    for _ in range(power):
        point = tuple(builder.emit(Kind.SQR, coordinate) for coordinate in point)
    return point


def _sums(radix: Radix, width: int) -> Iterator[tuple[int, int, int, int]]:
    """For each digit u above 1, a power and earlier digits v and w with u = tau^power v + w."""
    digits, known = window_digits(radix, width), [1, -1]
    by_number = {number: u for u, number in digits.items() if u > 1}
    for v in known:  # it grows as digits are found
        number = digits[v]
        for power in range(1, width + 1):
            a, b = number = radix.times(number)
            for w in known[:]:
                more_a, more_b = digits[w]
                if u := by_number.pop((a + more_a, b + more_b), None):
                    known += [u, -u]
                    yield u, power, v, w
    assert not by_number
