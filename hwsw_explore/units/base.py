"""The interface of an arithmetic unit: its operations, timing, model and generator."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from pyrtl import WireVector

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.algebra.residues import Residues
from hwsw_explore.ir.graph import Kind, Operation
from hwsw_explore.ir.semantics import compute


@dataclass(frozen=True)
class Latching:
    """Which of a unit's ports are registered: its inputs, its output, both or neither.

    With `inputs`, each operand is loaded in some cycle before the first compute cycle; without,
    all arrive in that cycle. With `output`, the result is there from the cycle after the last
    compute cycle up to and including the cycle of the next load; without, only in the last
    compute cycle.
    """

    inputs: bool
    output: bool


class Spares(NamedTuple):
    """The registers of a unit that only some operations need, and that are storage otherwise.

    An operation that they are `reclaimed_by` has them from its first load until its result is read.
    """

    registers: int = 0
    reclaimed_by: tuple[Kind, ...] = ()


NO_SPARES = Spares()


class SparePort(NamedTuple):
    """The storage's access to a spare register. The unit drives `value` from the register."""

    write: WireVector
    data: WireVector
    value: WireVector


@dataclass(frozen=True)
class Controls:
    """The wires that drive a unit through one operation.

    `operands[i]` is valid only while `loads[i]` is high, or for a unit that `reads_in_place`, from
    then to the last compute cycle. Each load is high for one cycle of every operation. They come in
    any order, except that a unit without compute cycles gets its operands first to last, and a
    chained product gets all at once. An operand that the operation lacks is loaded with the last
    one that it has, and its value is arbitrary. A unit that `streams_operands` has its own rules.

    `run` is high in the compute cycles, which are consecutive, and `last` in the final one. `modes`
    has a wire for each operation that the unit is built for; exactly one is high from the first
    load to the last compute cycle.
    """

    operands: Sequence[WireVector]
    loads: Sequence[WireVector]
    run: WireVector
    last: WireVector
    modes: Mapping[Operation, WireVector]
    #: Each load or `run`, where a pipelined core has that ready in a register.
    enables: Sequence[WireVector] = ()
    #: A port for each of the unit's `spares`, if the storage uses them.
    spares: Sequence[SparePort] = ()

    def enable(self, operand: int) -> WireVector:
        """High while the operand is loaded, and in the compute cycles."""
        return self.enables[operand] if self.enables else self.loads[operand] | self.run


@dataclass(frozen=True)
class Unit(ABC):
    """An arithmetic unit, as a record of its parameters. Equal records build equal hardware.

    `model` says what it computes, and `build` generates the logic. `hwsw check` compares the two.
    """

    field: Field

    #: The fields that it can be built for.
    field_type: ClassVar[type[Field]] = BinaryField

    @property
    def representation(self) -> Field:
        """The field in the form in which its operands and results are held."""
        return Residues(self.field) if isinstance(self.field, PrimeField) else self.field

    @property
    def operand_bits(self) -> int:
        return self.representation.register_bits

    @property
    @abstractmethod
    def operations(self) -> tuple[Kind, ...]:
        """The operations that the unit can be built for."""

    @property
    def pipeline_cycles(self) -> int:
        """The extra latency of each result, during which the unit takes its next operation."""
        return 0

    @property
    def is_pipeline(self) -> bool:
        """Whether it has registers of its own at both ends, and so needs no latches at a RAM."""
        return False

    @property
    def reads_in_place(self) -> bool:
        """Whether it keeps no copy of its operands, and so reads them until its last compute cycle.

        They then stay in their registers for that long, and the storage cannot be a RAM.
        """
        return False

    @property
    def streams_operands(self) -> bool:
        """Whether it takes its operands from a RAM's one port as it needs them, first to last.

        All come over the first operand's wire. A product's second factor stays there until the
        last compute cycle, and its addend is loaded after that.
        """
        return False

    @property
    def spares(self) -> Spares:
        """The registers that it lends to a RAM."""
        return NO_SPARES

    def cells(self, kinds: Collection[Operation]) -> int:
        """A rough size when built for `kinds`, in the AND-XOR cells of a multiplier's array."""
        return self.field.bits

    def model(self, kind: Operation, operands: Sequence[int]) -> int:
        """The result that the hardware must give, computed on plain integers.

        It is the field's own operation, and owes nothing to `build`. Inverting zero raises
        `ZeroDivisionError`: there the hardware may give any value. A lazy multiplier's result
        may differ by the prime.
        """
        return compute(self.representation, kind, operands)

    @abstractmethod
    def compute_cycles(self, kind: Kind) -> int:
        """The cycles that an operation computes, without load and unload. 0 if combinational.

        Such logic is built with both latches, and then has no compute cycle, or with neither,
        and then its result follows its operands in the same cycle.
        """

    @abstractmethod
    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        """Add the unit to the working block, for the operations in `controls.modes` only.

        There are as many operands as the widest of these takes. Registers are named after `name`
        and have no reset. Returns the result's wire.
        """
