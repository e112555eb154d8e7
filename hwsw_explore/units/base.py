"""What every kind of arithmetic unit offers to the machine, the generator and the cost model."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from pyrtl import WireVector

from hwsw_explore.algebra.field import Field
from hwsw_explore.ir.graph import Kind, Operation


@dataclass(frozen=True)
class Latching:
    """Whether a unit's own registers stand between it and the storage.

    With `inputs`, each operand is loaded in some cycle before the first compute cycle; without,
    all arrive in that cycle. With `output`, the result is there from the cycle after the last
    compute cycle up to and including the cycle of the next load; without, only in the last
    compute cycle.
    """

    inputs: bool
    output: bool


@dataclass(frozen=True)
class Controls:
    """The wires that drive a unit through one operation.

    `operands[i]` is valid only while `loads[i]` is high. Each load is high for one cycle of every
    operation, in any order; an operand that the operation lacks is loaded with the last one
    that it has, and its value is arbitrary. `run` is high in the compute cycles, which are
    consecutive, and `last` in the final one. `modes` has a wire for each operation that the unit
    is built for; exactly one is high from the first load to the last compute cycle.
    """

    operands: Sequence[WireVector]
    loads: Sequence[WireVector]
    run: WireVector
    last: WireVector
    modes: Mapping[Operation, WireVector]


@dataclass(frozen=True)
class Unit(ABC):
    """The parameters of one unit. Equal records build equal hardware."""

    field: Field

    @property
    @abstractmethod
    def operations(self) -> tuple[Kind, ...]:
        """Everything that the unit can be built to do."""

    @property
    def pipeline_cycles(self) -> int:
        """The cycles by which each result comes later, while the unit goes on to the next."""
        return 0

    def cells(self, kinds: Collection[Operation]) -> int:
        """A rough size when built for `kinds`, in the AND-XOR cells of a multiplier's array."""
        return self.field.m

    @abstractmethod
    def compute_cycles(self, kind: Kind) -> int:
        """Cycles of computation, loading and unloading aside. 0 for plain combinational logic.

        Such logic is built with both latches, and then has no compute cycle, or with neither,
        and then its result follows its operands in the same cycle.
        """

    @abstractmethod
    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        """Add the unit to the working block, for the operations in `controls.modes` only.

        There are as many operands as the widest of these takes. Registers are named after `name`
        and have no reset. Returns the result's wire.
        """
