"""The knobs that size a multiplier, and the base class of the digit-serial ones over GF(2^m)."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar

from pyrtl import WireVector

from hwsw_explore.algebra.prime_field import MAX_PRIME_BITS
from hwsw_explore.ir.graph import Kind, Operation
from hwsw_explore.knobs import Count, Derived, Hardware, Knobs, Redoes, declare
from hwsw_explore.units.base import Controls
from hwsw_explore.units.iterative import IterativeUnit, check_range, cycles_for, in_mode
from hwsw_explore.units.wires import gate, zeros


def by_field(binary: int, prime: int) -> Derived:
    """A default that depends on the kind of field alone."""
    return Derived(
        f"{binary}, or {prime} in a prime field",
        ("curve",),
        lambda knobs: binary if knobs["curve"].field.characteristic == 2 else prime,
        pinned=True,
    )


def _narrowest_digits(knobs: Knobs) -> list[int]:
    """The narrowest digit for each number of cycles that a product can take."""
    m = knobs["curve"].field.bits
    return sorted({cycles_for(m, cycles) for cycles in range(1, m + 1)})


declare(
    "digit",
    "Bits that a multiplier takes per cycle, up to an element's",
    Count(1, 2048),
    Derived(
        "16, or all", ("curve",), lambda knobs: min(16, knobs["curve"].field.bits), pinned=True
    ),
    after="multipliers",
    part=Hardware.UNITS,
    redoes=Redoes.UNIT,
    title="digit (bits)",
    worth_trying=_narrowest_digits,
    steps=lambda knobs: cycles_for(knobs["curve"].field.bits, knobs["digit"]),
)
declare(
    "limb",
    "Bits of the other factor in each cycle, in a prime field",
    Count(1, MAX_PRIME_BITS),
    Derived(
        "all of them", ("curve",), lambda knobs: min(knobs["curve"].field.bits, MAX_PRIME_BITS)
    ),
    after="digit",
    part=Hardware.UNITS,
    redoes=Redoes.UNIT,
    title="limb (bits)",
    worth_trying=_narrowest_digits,
    steps=lambda knobs: cycles_for(knobs["curve"].field.bits, knobs["limb"]),
)
declare(
    "stages",
    "Pipeline depth of a karatsuba, montgomery or solinas multiplier",
    Count(1, 16),
    by_field(binary=1, prime=4),
    after="latch_overlap",
    part=Hardware.UNITS,
    redoes=Redoes.UNIT,
)


@dataclass(frozen=True)
class DigitSerialMultiplier(IterativeUnit):
    """A multiplier that takes `digit` bits of one factor in each cycle."""

    digit: int

    operations: ClassVar[tuple[Kind, ...]] = (Kind.MUL, Kind.MAC)

    def __post_init__(self) -> None:
        check_range("digit", self.digit, self.field.bits, self.field)

    @property
    def digits(self) -> int:
        """The number of digits in a field element, which is the cycles of a product."""
        return cycles_for(self.field.bits, self.digit)

    def cells(self, kinds: Collection[Operation]) -> int:
        return self.field.bits * self.digit

    def compute_cycles(self, kind: Kind) -> int:
        return self.digits

    def addend(self, controls: Controls) -> tuple[WireVector, int]:
        """The addend, which is 0 for a plain product, and the position of its operand."""
        if Kind.MAC not in controls.modes:
            return zeros(self.field.bits), 0
        return gate(in_mode(controls, Kind.MAC), controls.operands[2]), 2
