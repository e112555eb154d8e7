"""A coordinate system and its group formulae."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.graph import Block, Value

Point = tuple[Value, ...]


class Role(StrEnum):
    """What a formula computes. A point is in the set's coordinates unless it is called affine."""

    FROM_AFFINE = "from_affine"  # affine P -> P
    TO_AFFINE = "to_affine"  # P -> affine P
    DOUBLE = "double"  # P -> 2P
    ADD = "add"  # P, Q -> P + Q
    MIXED_ADD = "mixed_add"  # P, affine Q -> P + Q
    LADDER_START = "ladder_start"  # affine P -> P, 2P
    LADDER_STEP = "ladder_step"  # P, Q, affine Q - P -> P + Q, 2Q
    LADDER_RECOVER = "ladder_recover"  # P, Q, affine Q - P -> affine P


@dataclass(frozen=True)
class Formula:
    """A block, and the names under which it takes and returns each point's coordinates.

    Affine coordinates are (x, y), or (u0, .., v0, ..) for a divisor. `fails_when` says in words
    which inputs make the formula invert zero.
    """

    role: Role
    block: Block
    arguments: tuple[tuple[str, ...], ...]
    results: tuple[tuple[str, ...], ...]
    fails_when: str = ""

    def apply(self, builder: Builder, *points: Sequence[Value]) -> tuple[Point, ...]:
        """Copy the formula into `builder`, applied to `points`."""
        bound = dict(zip(chain(*self.arguments), chain(*points), strict=True))
        outputs = builder.inline(self.block, bound)
        return tuple(tuple(outputs[name] for name in names) for names in self.results)


@dataclass(frozen=True)
class FormulaSet:
    """Formulae that share one coordinate system.

    `requires` holds the curve coefficients that the formulae take for granted. Every set that
    has `double` also has `from_affine` and `to_affine`, even where they only rename.
    """

    name: str
    source: str
    genus: int
    coordinates: tuple[str, ...]
    requires: tuple[tuple[str, int], ...]
    formulas: tuple[Formula, ...]

    @property
    def by_role(self) -> Mapping[Role, Formula]:
        return {formula.role: formula for formula in self.formulas}


def affine_names(genus: int) -> tuple[str, ...]:
    """The names of a point's or a divisor's affine coordinates, in their order."""
    if genus == 1:
        return ("x", "y")
    return tuple(f"{letter}{index}" for letter in "uv" for index in range(genus))
