"""What a check of a design's units and its method found."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["proved", "tested", "failed"]


@dataclass(frozen=True, repr=False)
class Counterexample:
    """Operands for which a unit's result differs from its model's."""

    operands: tuple[int, ...]
    expected: int
    actual: int

    def __repr__(self) -> str:
        operands = ", ".join(f"{operand:#x}" for operand in self.operands)
        return f"operands {operands}; expected {self.expected:#x}; actual {self.actual:#x}"


@dataclass(frozen=True)
class OperationCheck:
    """The verdict on one operation of one unit.

    Attributes:
        unit: The unit's name in the design, such as "multiplier0".
        operation: As the schedule prints it, such as "mul".
        verdict: "proved" for all operands, only "tested", or "failed".
        vectors: The number of sets of operands that were simulated.
        note: Why there is no proof, or whether simulation or the proof found the fault.
        counterexample: None unless it failed.
    """

    unit: str
    operation: str
    verdict: Verdict
    vectors: int
    note: str = ""
    counterexample: Counterexample | None = None


@dataclass(frozen=True, repr=False)
class WrongMultiple:
    """A scalar for which a method's point differs from the group law's. The identity is empty.

    If the recoding is at fault, its signed `digits` are `worth` another number.
    """

    scalar: int
    expected: tuple[int, ...]
    actual: tuple[int, ...]
    digits: tuple[int, ...] | None = None
    worth: int | None = None

    def __repr__(self) -> str:
        if self.digits is not None:
            digits = " ".join(map(str, self.digits or [0]))
            return f"scalar {self.scalar:#x} gives the digits {digits}, worth {self.worth:#x}"
        expected, actual = (
            ", ".join(f"{each:#x}" for each in point) or "the identity"
            for point in (self.expected, self.actual)
        )
        return f"scalar {self.scalar:#x}; expected {expected}; actual {actual}"


@dataclass(frozen=True)
class MethodCheck:
    """The verdict on a scalar method, in the shape of a unit's. `vectors` counts scalars."""

    operation: str
    verdict: Verdict
    vectors: int
    note: str = ""
    counterexample: WrongMultiple | None = None
    unit: str = "method"


@dataclass(frozen=True, repr=False)
class CheckReport:
    """The verdicts on a design: one for each operation of each unit, and one on the method."""

    checks: tuple[OperationCheck, ...]
    method: MethodCheck | None = None

    @property
    def verdicts(self) -> tuple[OperationCheck | MethodCheck, ...]:
        return (*self.checks, self.method) if self.method else self.checks

    @property
    def failures(self) -> tuple[OperationCheck | MethodCheck, ...]:
        return tuple(check for check in self.verdicts if check.verdict == "failed")

    @property
    def passed(self) -> bool:
        """Whether nothing failed."""
        return not self.failures

    def __repr__(self) -> str:
        return "\n".join(
            f"{check.unit} {check.operation}: {check.verdict}"
            + (f" ({check.note})" if check.note else "")
            + (f": {check.counterexample}" if check.counterexample else "")
            for check in self.verdicts
        )
