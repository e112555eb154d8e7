"""The multiplier for primes of special form (Solinas 1999)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, count

from pyrtl import Const, WireVector, concat

from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.algebra.signed_digits import fewest_powers
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.graph import SCALE_BITS, Kind
from hwsw_explore.netlist.arithmetic import carry_chain
from hwsw_explore.units.base import Controls
from hwsw_explore.units.iterative import cycles_for, in_mode
from hwsw_explore.units.prime.heap import BitHeap
from hwsw_explore.units.prime.multiplier import ModularMultiplier
from hwsw_explore.units.prime.products import Accumulator
from hwsw_explore.units.prime.stages import CHAIN, Stager
from hwsw_explore.units.prime.sums import bring_below
from hwsw_explore.units.wires import choose, resize, shift_left

#: The most terms that a bit of a product's upper half may fold into, on average.
MOST_TERMS = 10
# The last fold also adds up this many columns below 2^n, so that what is left is little over 2^n.
_GUARD_BITS = 2


@dataclass(frozen=True)
class SolinasMultiplier(ModularMultiplier):
    """A multiplier for a prime near 2^n, modulo which each higher bit is a few lower ones.

    It takes the highest digit first. Each row shifts the sum up by a digit, and folds what leaves
    its n bits back in, by wiring alone. A short constant factor takes only its own digits.
    """

    lazy_bits = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if not has_special_form(self.field):
            raise InfeasibleError(
                "multiplier_kind=solinas needs a prime of special form, such as 2^255 - 19."
                " multiplier_kind=montgomery works"
            )

    @property
    def operations(self) -> tuple[Kind, ...]:
        return (Kind.MUL, Kind.MAC, *[Kind.SCALE] * (self._rows(Kind.SCALE) < self.digits))

    def compute_cycles(self, kind: Kind) -> int:
        return self._rows(kind) * self.limbs

    def first_digits(self, factor: WireVector, controls: Controls) -> WireVector:
        if Kind.SCALE not in controls.modes:
            return factor
        short = self._rows(Kind.SCALE) * self.digit
        top = choose(in_mode(controls, Kind.SCALE), factor[:short], factor[-short:])
        return concat(top, factor[:-short])

    def next_digit(self, digits: WireVector) -> tuple[WireVector, WireVector]:
        return digits[-self.digit :], shift_left(digits, self.digit)

    def sum_rows(self, stager: Stager, row: BitHeap, addend: Callable[[], BitHeap]) -> WireVector:
        bits = self.representation.register_bits + self.digit_bits
        # Three rows spare a layer of half adders, but a product's whole upper half folds dearly.
        stager.compress(row, bits, height=3 if self.digits > 1 else 2)
        total = self._folded(row)
        if self.digits > 1:
            total = self._accumulated(stager, total)
        total.merge(addend())
        total.constant %= self.field.prime
        return self._reduced(stager, *stager.two_rows(total, total.largest.bit_length()))

    def _rows(self, kind: Kind) -> int:
        short = cycles_for(SCALE_BITS, self.digit)
        return min(short, self.digits) if kind is Kind.SCALE else self.digits

    def _folded(self, heap: BitHeap, shift: int = 0) -> BitHeap:
        """A heap of about n columns that is congruent to this one times 2^`shift`."""
        folded = BitHeap()
        folded.constant = heap.constant << shift
        for column, bits in enumerate(heap.columns, shift):
            for exponent, sign in _residue_terms(self.field.prime, column):
                for bit in bits:
                    folded.put(bit, exponent, sign)
        return folded

    def _accumulated(self, stager: Stager, row: BitHeap) -> BitHeap:
        """The sum of the rows by Horner's rule. It starts from what cancels their constants."""
        constant = row.take_constant()
        stager.compress(row, row.largest.bit_length(), height=3)
        bits = next(n for n in count(self.field.bits) if not self._largest_sum(row, n) >> n)
        accumulator, start = Accumulator(stager, bits, "row_ends", "first_row"), WireVector(bits)
        row.merge(self._folded(accumulator.so_far(start), self.digit))
        constant += row.take_constant()

        def cancelling(kind: Kind) -> WireVector:
            weights = (
                pow(2, -self.digit * (1 + n), self.field.prime) for n in range(self._rows(kind))
            )
            return Const(constant * sum(weights) % self.field.prime, bits)

        start <<= choose(stager.strobe("scales"), cancelling(Kind.SCALE), cancelling(Kind.MUL))
        accumulator.take(row)
        return BitHeap(*accumulator.rows)

    def _largest_sum(self, row: BitHeap, bits: int) -> int:
        """The most that a step can make of an accumulator of so many bits."""
        columns = range(self.digit, self.digit + bits)
        terms = (term for column in columns for term in _residue_terms(self.field.prime, column))
        return row.largest + sum(2 << exponent for exponent, _ in terms)

    def _reduced(self, stager: Stager, x: WireVector, y: WireVector) -> WireVector:
        """The result, from two rows that are a few bits longer than the prime."""
        n = self.field.bits
        low, excess = max(n - _GUARD_BITS, 1), (1 << n) - self.field.prime
        top = carry_chain(x[low:], y[low:])
        x, y, top = stager.end_layer(CHAIN, x[:low], y[:low], top)
        heap, above = BitHeap(x, y), resize(top[n - low :], len(top) - n + low)
        heap.add(top[: n - low], low)
        largest = heap.largest + ((1 << len(above)) - 1) * excess
        for exponent, sign in fewest_powers(excess):
            heap.add(above, exponent, sign)
        return bring_below(stager, heap, largest, self.representation.bound)


@lru_cache(maxsize=64)
def has_special_form(field: PrimeField) -> bool:
    """Whether the upper half of a product folds into few terms.

    >>> has_special_form(PrimeField(2**255 - 19)), has_special_form(PrimeField(3**80 + 20))
    (True, False)
    """
    terms = (len(_residue_terms(field.prime, field.bits + n)) for n in range(field.bits))
    # A digit folds only the first of them, so the average must hold from the start.
    return all(total <= MOST_TERMS * bits for bits, total in enumerate(accumulate(terms), 1))


@lru_cache(maxsize=8192)
def _residue_terms(prime: int, exponent: int) -> list[tuple[int, int]]:
    """The fewest signed powers of two, up to 2^n, whose sum is congruent to 2^`exponent`."""
    if exponent < prime.bit_length():
        return [(exponent, 1)]
    residue = pow(2, exponent, prime)
    return min(fewest_powers(residue), fewest_powers(residue - prime), key=len)
