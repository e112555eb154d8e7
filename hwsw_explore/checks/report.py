"""What a check of a design's units found."""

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
class CheckReport:
    """The verdicts on a design's units, one for each operation that a unit is built for."""

    checks: tuple[OperationCheck, ...]

    @property
    def failures(self) -> tuple[OperationCheck, ...]:
        return tuple(check for check in self.checks if check.verdict == "failed")

    @property
    def passed(self) -> bool:
        """Whether no operation failed."""
        return not self.failures

    def __repr__(self) -> str:
        return "\n".join(
            f"{check.unit} {check.operation}: {check.verdict}"
            + (f" ({check.note})" if check.note else "")
            + (f": {check.counterexample}" if check.counterexample else "")
            for check in self.checks
        )
