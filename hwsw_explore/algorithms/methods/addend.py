"""The addend of methods that have no table: the base point, which is negated in place."""

from collections.abc import Mapping
from dataclasses import dataclass

from hwsw_explore.algorithms.formula_set import Point, Role
from hwsw_explore.algorithms.methods.arithmetic import NEGATION, Arithmetic, Names, assign, read
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.graph import Block, Input, Kind, Temp, Value


@dataclass(frozen=True)
class Addend:
    """The state that holds the base point, and the formula that adds it.

    `start` is the prologue, which also sets the running total Q to the base point. For each
    coordinate that negation changes, `sums` has the sum of its values in P and in -P.
    """

    names: Names
    role: Role
    start: Block
    sums: Mapping[str, Value]

    def negated(self, arithmetic: Arithmetic, builder: Builder) -> dict[str, Value]:
        """Emit the coordinates that differ in -P, or those of P if the select bit is clear."""
        return {
            name: arithmetic.reflect(builder, Input(name), total, when=1)
            for name, total in self.sums.items()
        }

    def add(self, arithmetic: Arithmetic, builder: Builder, changed: Mapping[str, Value]) -> Point:
        """Emit Q plus the addend, with the `changed` coordinates in place of its own."""
        operand = [changed.get(name, Input(name)) for name in self.names]
        (result,) = arithmetic.apply(builder, self.role, read(arithmetic.point("Q")), operand)
        return result


def base_addend(arithmetic: Arithmetic, signed: bool) -> Addend:
    """The base point as an addend: affine if the set has a mixed addition, else converted."""
    mixed = Role.MIXED_ADD in arithmetic.formulas.by_role
    names = arithmetic.base if mixed else arithmetic.lifted_base
    start = Builder()
    (lifted,) = arithmetic.apply(start, Role.FROM_AFFINE, read(arithmetic.base))
    initial = assign(arithmetic.point("Q"), lifted) | ({} if mixed else assign(names, lifted))
    sums = _sign_sums(arithmetic, names, mixed, start) if signed else {}
    for name, total in sums.items():
        if isinstance(total, Temp):
            initial[f"flip_{name}"] = total
            sums[name] = Input(f"flip_{name}")
    role = Role.MIXED_ADD if mixed else Role.ADD
    return Addend(names, role, start.finish("start", initial), sums)


def _sign_sums(
    arithmetic: Arithmetic, addend: Names, mixed: bool, start: Builder
) -> dict[str, Value]:
    """The sum of P and -P in each coordinate of the addend in which they may differ.

    Operations that compute one are added to `start`.
    """
    affine = read(arithmetic.base)
    start.origin = NEGATION
    sums = {arithmetic.base[n]: total for n, total in arithmetic.sign_sums(start, affine).items()}
    if mixed:
        return sums
    (lifted,) = arithmetic.apply(start, Role.FROM_AFFINE, affine)
    if lifted[: len(affine)] == affine and not any(map(_varies, lifted[len(affine) :])):
        return sums
    negated: Point = tuple(
        arithmetic.reflect(start, Input(name), sums[name]) if name in sums else Input(name)
        for name in arithmetic.base
    )
    (opposite,) = arithmetic.apply(start, Role.FROM_AFFINE, negated)
    return {
        name: start.emit(Kind.ADD, ours, theirs)
        for name, ours, theirs in zip(addend, lifted, opposite, strict=False)
        if _varies(ours) and not _same_u(arithmetic, name, ours)
    }


def _varies(value: Value) -> bool:
    return isinstance(value, Input | Temp)


def _same_u(arithmetic: Arithmetic, name: str, value: Value) -> bool:
    return value == Input(name) and name in arithmetic.base[: arithmetic.formulas.genus]
