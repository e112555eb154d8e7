"""The multiplier for any odd prime (Montgomery 1985)."""

from collections.abc import Callable
from dataclasses import dataclass

from pyrtl import Const, Register, WireVector, select

from hwsw_explore.algebra.residues import Residues
from hwsw_explore.algebra.signed_digits import fewest_powers
from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Controls
from hwsw_explore.units.prime.heap import BitHeap
from hwsw_explore.units.prime.multiplier import ModularMultiplier
from hwsw_explore.units.prime.products import SERIAL_CYCLES, add_rows, held_for_row, product
from hwsw_explore.units.prime.stages import CHAIN, GATE, Stager
from hwsw_explore.units.prime.sums import bring_below, long_sum
from hwsw_explore.units.wires import shift_right, zeros

# A constant with a term for fewer than every so many bits is cheaper in adders than in an array.
_BITS_PER_TERM = 32


@dataclass(frozen=True)
class MontgomeryMultiplier(ModularMultiplier):
    """Three products in a row: T = ab, then q = -T/p modulo R, and then (T + qp)/R.

    Each takes the digits of the one before as they come, lowest first. So no quotient digit waits
    for a sum that depends on it, and any of the logic can be pipelined. A constant with few signed
    powers of two, such as the prime of P-256, is multiplied by in adders alone.
    """

    operations = (Kind.MUL, Kind.MAC)
    arrays = 3
    # With R > 4p, a product of factors below 2p is below 2p (Walter 1999).
    lazy_bits = 2

    @property
    def representation(self) -> Residues:
        return Residues(self.field, self.digits * self.digit_bits, self.lazy)

    @property
    def largest_factor(self) -> int:
        """The largest second factor."""
        return self.representation.bound - 1

    @property
    def reduction_cycles(self) -> int:
        serial = sum(map(self._is_serial, (self._quotient_factor, self.field.prime)))
        return 2 * (self.digits > 1) + serial * (self.limbs + SERIAL_CYCLES)

    def first_digits(self, factor: WireVector, controls: Controls) -> WireVector:
        return factor

    def next_digit(self, digits: WireVector) -> tuple[WireVector, WireVector]:
        return digits[: self.digit], shift_right(digits, self.digit)

    def sum_rows(self, stager: Stager, row: BitHeap, addend: Callable[[], BitHeap]) -> WireVector:
        prime, residues = self.field.prime, self.representation
        radix, most = 1 << residues.radix_bits, residues.bound - 1
        total = self._by_digits(stager, row) if self.digits > 1 else self._at_once(stager, row)
        total.merge(third := addend())
        largest = (most * self.largest_factor + (radix - 1) * prime) // radix + most * third.height
        return bring_below(stager, total, largest, residues.bound)

    def _by_digits(self, stager: Stager, row: BitHeap) -> BitHeap:
        """The sum (T + qp)/R, from the rows of T."""
        prime = self.field.prime
        digit, upper = self._add_rows(stager, row, (1 << self.representation.register_bits) - 1)
        kept = stager.keep(upper)
        for constant in (self._quotient_factor, prime):
            (digit,) = stager.end_layer(CHAIN, digit)
            digit, upper = self._add_rows(stager, self._times(stager, constant, digit), constant)
        # The lower halves of T and qp add up to R, unless both are 0.
        so_far = Register(1, stager.fresh_name("nonzero"))
        nonzero = (digit != zeros(len(digit))) | so_far & ~stager.strobe("first_row")
        so_far.next <<= select(stager.strobe("row_ends"), nonzero, so_far)
        upper.add(nonzero)
        stager.end_heap_layer(CHAIN + 2 * GATE, upper)
        upper.merge(kept())
        return upper

    def _at_once(self, stager: Stager, whole: BitHeap) -> BitHeap:
        """The sum (T + qp)/R, from all of T."""
        low = self.digit_bits
        bits = low + self.field.bits + 3  # what `bring_below` may ask for, with an addend
        x, y = stager.two_rows(whole, 2 * self.representation.register_bits)
        kept = stager.keep(BitHeap(x, y))
        row = self._times(stager, self._quotient_factor, long_sum(stager, x[:low], y[:low]), low)
        total = self._times(stager, self.field.prime, long_sum(stager, *stager.two_rows(row, low)))
        total.merge(kept())
        x, y = stager.two_rows(total, bits)
        # Their lower halves add up to R, unless both are 0. So one of their top bits is set.
        return BitHeap(x[low:], y[low:], x[low - 1] | y[low - 1])

    def _add_rows(self, stager: Stager, row: BitHeap, factor: int) -> tuple[WireVector, BitHeap]:
        constant = row.take_constant()
        stager.compress(row, row.largest.bit_length(), height=3)
        row.constant = constant
        return add_rows(stager, row, self.digit, factor, "row_ends", "first_row")

    def _times(self, stager: Stager, constant: int, digit: WireVector, bits: int = 0) -> BitHeap:
        """A row of a product by a constant, of which only so many `bits` may be needed."""
        if self._is_serial(constant):
            return self.row(stager, Const(constant), held_for_row(stager, digit, self.limbs))
        dsp = None if self._is_sparse(constant) else self.dsp
        return product(stager, constant, digit, dsp, bits or constant.bit_length() + len(digit))

    @property
    def _quotient_factor(self) -> int:
        """The constant -1/p modulo R."""
        radix = 1 << self.representation.radix_bits
        return -pow(self.field.prime, -1, radix) % radix

    def _is_sparse(self, constant: int) -> bool:
        return len(fewest_powers(constant)) <= 2 + self.field.bits // _BITS_PER_TERM

    def _is_serial(self, constant: int) -> bool:
        return self.limbs > 1 and not self._is_sparse(constant)
