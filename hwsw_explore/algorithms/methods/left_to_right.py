"""Double-and-add from the most significant digit, in binary and in non-adjacent form."""

from hwsw_explore.algorithms.formula_set import Point, Role
from hwsw_explore.algorithms.methods.base import (
    Arithmetic,
    Method,
    Names,
    Recipe,
    assign,
    double_and_add,
    read,
)
from hwsw_explore.ir.builder import Builder, select
from hwsw_explore.ir.graph import ZERO, Block, Input, Kind, Origin, Parameter, Temp, Value
from hwsw_explore.ir.program import Digit


class Binary(Method):
    """The leading one copies the base point; each later bit doubles, and a one then adds."""

    needs = ((Role.DOUBLE,), (Role.MIXED_ADD, Role.ADD))
    recoding = """Drop the scalar's leading one. Each further bit, from the most significant down,
        gives a digit whose row is that bit. Append one more digit of row 0. No select bit is
        set."""

    def _recipe(self, arithmetic: Arithmetic, projective: bool) -> Recipe:
        mixed = Role.MIXED_ADD in arithmetic.formulas.by_role
        addend = arithmetic.base if mixed else arithmetic.lifted_base
        total = arithmetic.point("Q")

        start = Builder()
        (lifted,) = arithmetic.apply(start, Role.FROM_AFFINE, read(arithmetic.base))
        initial = assign(total, lifted) | ({} if mixed else assign(addend, lifted))

        add = Builder(Origin(target="negate"))
        changed: dict[str, Value] = {}
        for name, difference in self._sign_differences(arithmetic, addend, mixed, start).items():
            if isinstance(difference, Temp):
                initial[f"flip_{name}"] = difference
                difference = Input(f"flip_{name}")
            changed[name] = add.emit(Kind.ADD, Input(name), select(ZERO, difference))
        signed = [changed.get(name, Input(name)) for name in addend]
        role = Role.MIXED_ADD if mixed else Role.ADD
        (result,) = arithmetic.apply(add, role, read(total), signed)

        double = arithmetic.block("double", Role.DOUBLE, total, total)
        rows = [[double], [double, add.finish("add", assign(total, result) | changed)]]
        return double_and_add(arithmetic, projective, start.finish("start", initial), rows)

    def _sign_differences(
        self, arithmetic: Arithmetic, addend: Names, mixed: bool, start: Builder
    ) -> dict[str, Value]:
        return {}

    def recode(self, scalar: int) -> tuple[Digit, ...]:
        return (*(Digit(int(bit)) for bit in f"{scalar:b}"[1:]), Digit()) if scalar else ()


class Naf(Binary):
    """Signed digits. The base point is negated in place, which needs no register for -P.

    So the select bit says that this digit's sign differs from the last one's.
    """

    recoding = """Write the scalar in non-adjacent form and drop its leading 1. Each further place,
        from the most significant down, gives a digit: row 0 for 0, and row 1 for 1 or -1. The
        select bit is set if the place is not 0 and its sign differs from that of the last such
        place, the leading 1 included. Append one more digit of row 0, with select bit 0."""

    def _sign_differences(
        self, arithmetic: Arithmetic, addend: Names, mixed: bool, start: Builder
    ) -> dict[str, Value]:
        """What negation adds to each coordinate of the addend; `start` computes what it must."""
        affine = read(arithmetic.base)
        start.origin = Origin(target="negate")
        offsets = start.inline(arithmetic.simplify(_negation_offsets(arithmetic)), {})
        differences = {name: value for name, value in offsets.items() if value != ZERO}
        if mixed:
            return differences
        (lifted,) = arithmetic.apply(start, Role.FROM_AFFINE, affine)
        if lifted[: len(affine)] == affine and not any(map(_varies, lifted[len(affine) :])):
            return differences
        negated: Point = tuple(
            start.emit(Kind.ADD, Input(name), offsets.get(name, ZERO)) for name in arithmetic.base
        )
        (opposite,) = arithmetic.apply(start, Role.FROM_AFFINE, negated)
        return {
            name: start.emit(Kind.ADD, ours, theirs)
            for name, ours, theirs in zip(addend, lifted, opposite, strict=False)
            if _varies(ours) and not _same_u(arithmetic, name, ours)
        }

    def signed_digits(self, scalar: int) -> list[int]:
        """Digits from -1, 0 and 1, starting with the most significant 1."""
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
    """Digits from -1, 0 and 1, no two neighbours non-zero, the most significant first."""
    digits = []
    while scalar:
        digits.append(2 - scalar % 4 if scalar % 2 else 0)
        scalar = (scalar - digits[-1]) // 2
    return digits[::-1]


def _negation_offsets(arithmetic: Arithmetic) -> Block:
    """-(u, v) is (u, v + h mod u). For an elliptic curve, h mod u is x."""
    genus = arithmetic.formulas.genus
    builder = Builder(Origin(target="negate"))
    offsets: dict[str, Value] = {}
    for index, (u, v) in enumerate(zip(arithmetic.base, arithmetic.base[genus:], strict=False)):
        scaled = builder.emit(Kind.MUL, Parameter(f"h{genus}"), Input(u))
        offsets[v] = builder.emit(Kind.ADD, scaled, Parameter(f"h{index}"))
    return builder.finish("negation", offsets)


def _varies(value: Value) -> bool:
    return isinstance(value, Input | Temp)


def _same_u(arithmetic: Arithmetic, name: str, value: Value) -> bool:
    return value == Input(name) and name in arithmetic.base[: arithmetic.formulas.genus]
