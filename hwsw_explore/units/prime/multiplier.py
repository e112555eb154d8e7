"""The base class of the modular multipliers: their operands, and the order of their digits."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import ClassVar

from pyrtl import Register, WireVector, select

from hwsw_explore.ir.graph import Kind, Operation
from hwsw_explore.units.base import Controls
from hwsw_explore.units.iterative import check_range, cycles_for, in_mode
from hwsw_explore.units.prime.base import PrimeUnit
from hwsw_explore.units.prime.heap import BitHeap
from hwsw_explore.units.prime.products import (
    SERIAL_CYCLES,
    DspBits,
    limb_index,
    product,
    serial_product,
)
from hwsw_explore.units.prime.stages import Stager
from hwsw_explore.units.wires import gate, hold, resize

# A full adder for each bit of the partial product is about three AND-XOR cells.
_CELLS_PER_BIT = 3
_BITS_PER_CELL_IN_DSP = 3


@dataclass(frozen=True)
class ModularMultiplier(PrimeUnit):
    """A multiplier that takes `digit` bits of one factor and `limb` bits of the other in a cycle.

    A row is one digit times all limbs. The next product may start after the last row, and the
    result comes `pipeline_cycles` later. `stages` - 1 of those are registers that only shorten
    paths, and the others are the structure's.
    """

    digit: int
    limb: int
    stages: int
    dsp: DspBits = None

    #: The products that it forms at once.
    arrays: ClassVar[int] = 1
    #: The bits beyond the prime's length that the digits must cover if it is `lazy`.
    lazy_bits: ClassVar[int]

    def __post_init__(self) -> None:
        check_range("digit", self.digit, self.field.bits, self.field)
        check_range("limb", self.limb, self.field.bits, self.field)

    @classmethod
    def digits_of(cls, bits: int, digit: int, lazy: bool) -> int:
        """The rows of a product. A digit as long as the prime takes a lazy factor whole too."""
        return 1 if digit >= bits else cycles_for(bits + lazy * cls.lazy_bits, digit)

    @property
    def digits(self) -> int:
        return self.digits_of(self.field.bits, self.digit, self.lazy)

    @property
    def digit_bits(self) -> int:
        return self.digit if self.digits > 1 else self.field.bits + self.lazy * self.lazy_bits

    @property
    def limbs(self) -> int:
        """The cycles of a row. The last limb takes a lazy factor's extra bit."""
        return cycles_for(self.field.bits, self.limb)

    @property
    def pipeline_cycles(self) -> int:
        takes_operands = self.digits * self.limbs > 1
        first_product = SERIAL_CYCLES * (self.limbs > 1) + (self.digits > 1)
        return takes_operands + first_product + self.reduction_cycles + self.stages - 1

    @property
    def reduction_cycles(self) -> int:
        """The registers that the structure has between the integer product and the result."""
        return 0

    def compute_cycles(self, kind: Kind) -> int:
        return self.digits * self.limbs

    def cells(self, kinds: Collection[Operation]) -> int:
        bits = self.arrays * self.digit * self.limb
        return bits // _BITS_PER_CELL_IN_DSP if self.dsp else bits * _CELLS_PER_BIT

    @abstractmethod
    def first_digits(self, factor: WireVector, controls: Controls) -> WireVector:
        """What the register of digits starts with."""

    @abstractmethod
    def next_digit(self, digits: WireVector) -> tuple[WireVector, WireVector]:
        """The digit that is due, and the register's value for the next row."""

    @abstractmethod
    def sum_rows(self, stager: Stager, row: BitHeap, addend: Callable[[], BitHeap]) -> WireVector:
        """The result, from each row in turn. `addend` gives the third operand when it is due."""

    def row(self, stager: Stager, factor: WireVector, digit: WireVector) -> BitHeap:
        """The product of a whole factor and one digit, which is there at the row's end."""
        if self.limbs == 1:
            return product(stager, factor, digit, self.dsp, len(factor) + len(digit))
        limb = max(self.limb, cycles_for(len(factor) - 1, self.limbs))
        factor = resize(factor, max(len(factor), limb * self.limbs))
        lows = range(0, limb * self.limbs, limb)
        limbs = [*(factor[low : low + limb] for low in lows[:-1]), factor[lows[-1] :]]
        return serial_product(stager, limbs, limb, digit, self.dsp)

    def datapath(
        self, controls: Controls, latched: bool, name: str, registers: Sequence[int]
    ) -> tuple[WireVector, Stager]:
        spacing = min(self.compute_cycles(kind.core) for kind in controls.modes)
        stager = Stager(name, self._strobes(controls, latched, name), registers, spacing)
        a, b, *addends = controls.operands
        b = self.first_digits(resize(b, self.digits * self.digit_bits), controls)
        addends = [gate(in_mode(controls, Kind.MAC), each) for each in addends]
        if latched or self.digits * self.limbs > 1:
            stager.pass_register(0, cycles=int(not latched))
            a = hold(f"{name}_a", controls.loads[0], a)
            addends = [hold(f"{name}_c", controls.loads[2], each) for each in addends]
            b = self._digit_register(f"{name}_b", controls.loads[1], b, stager.strobe("row_ends"))
        else:
            a, b, *addends = stager.end_layer(0, a, b, *addends)
        addend = stager.keep(BitHeap(*addends)) if addends else BitHeap
        return self.sum_rows(stager, self.row(stager, a, b), addend), stager

    def _digit_register(
        self, name: str, load: WireVector, first: WireVector, shifts: WireVector
    ) -> WireVector:
        """Returns the digit that is due."""
        if self.digits == 1:
            return hold(name, load, first)
        digits = Register(len(first), name)
        digit, rest = self.next_digit(digits)
        digits.next <<= select(load | shifts, select(load, first, rest), digits)
        return digit

    def _strobes(self, controls: Controls, latched: bool, name: str) -> dict[str, WireVector]:
        """The controls, with those that mark the first row and each row's first and last cycle."""
        run, starts = controls.run, controls.loads[0]
        if latched:
            loaded = Register(1, f"{name}_loaded")
            loaded.next <<= starts | loaded & ~run
            starts = run & loaded
        row_starts, row_ends, first_row = run, run, starts
        if self.limbs > 1:
            ended, still_first = Register(1, f"{name}_ended"), Register(1, f"{name}_still_first")
            row_starts, first_row = starts | ended, starts | still_first & ~ended
            row_ends = run & (limb_index(f"{name}_limb", row_starts, self.limbs) == self.limbs - 1)
            ended.next <<= row_ends
            still_first.next <<= first_row
        rows = {"row_starts": row_starts, "row_ends": row_ends, "first_row": first_row}
        return {"run": run, "last": controls.last, "scales": in_mode(controls, Kind.SCALE), **rows}
