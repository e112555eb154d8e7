"""Bit heaps: a sum of many terms as columns of bits, which full adders bring down to two rows."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pyrtl import Const, WireVector, concat_list

from hwsw_explore.units.wires import zeros


class Bit(NamedTuple):
    """One bit of a wire, or without a wire a zero. Either may be `inverted`."""

    wire: WireVector | None = None
    place: int = 0
    inverted: bool = False


_ZERO, _ONE = Bit(), Bit(inverted=True)


class BitHeap:
    """The sum of `constant` and of bits, each of which weighs 2 to the power of its column."""

    def __init__(self, *rows: WireVector) -> None:
        self.columns: list[list[Bit]] = []
        self.constant = 0
        for row in rows:
            self.add(row)

    @property
    def height(self) -> int:
        return max(map(len, self.columns), default=0)

    @property
    def largest(self) -> int:
        """The sum if every bit is set."""
        return self.constant + sum(len(bits) << column for column, bits in enumerate(self.columns))

    def add(self, wire: WireVector, shift: int = 0, sign: int = 1) -> None:
        for place in range(len(wire)):
            self.put(Bit(wire, place), shift + place, sign)

    def put(self, bit: Bit, column: int, sign: int = 1) -> None:
        """Add one bit. Minus a bit is its complement, less one."""
        if sign < 0:
            bit = bit._replace(inverted=not bit.inverted)
            self.constant -= 1 << column
        self.columns += ([] for _ in range(column + 1 - len(self.columns)))
        self.columns[column].append(bit)

    def merge(self, other: "BitHeap", shift: int = 0) -> None:
        self.constant += other.constant << shift
        for column, bits in enumerate(other.columns, shift):
            for bit in bits:
                self.put(bit, column)

    def take_constant(self) -> int:
        """Remove the constant, for a caller that has a cheaper place to add it."""
        constant, self.constant = self.constant, 0
        return constant

    def pass_through(self, register: Callable[[WireVector], WireVector]) -> None:
        """Replace the bits by what `register` makes of one word that has each of them once."""
        used: dict[int, dict[int, Bit]] = defaultdict(dict)
        for bit in (bit for bits in self.columns for bit in bits if bit.wire is not None):
            used[id(bit.wire)][bit.place] = bit._replace(inverted=False)
        order = [bits[place] for bits in used.values() for place in sorted(bits)]
        word = register(_gather(order))
        places = {(id(bit.wire), bit.place): place for place, bit in enumerate(order)}
        for bits in self.columns:
            bits[:] = [
                bit
                if bit.wire is None
                else Bit(word, places[id(bit.wire), bit.place], bit.inverted)
                for bit in bits
            ]

    def compress(self, width: int, height: int = 2) -> Iterator[None]:
        """Bring the heap down to `height` rows modulo 2^`width`, and pause after each layer.

        Dadda's order takes the fewest adders: each layer does only what the next ones cannot.
        """
        constant = self.take_constant() % (1 << width)
        for column in range(constant.bit_length()):
            if constant >> column & 1:
                self.put(_ONE, column)
        del self.columns[width:]
        while self.height > height:
            target = height
            while target * 3 // 2 < self.height:
                target = target * 3 // 2
            self._add_layer(width, target)
            yield

    def rows(self, width: int) -> tuple[WireVector, WireVector]:
        """The two rows of a compressed heap."""
        assert self.height <= 2
        assert not self.constant
        columns = [*self.columns, *[[]] * width][:width]
        first, second = zip(*([*bits, _ZERO, _ZERO][:2] for bits in columns), strict=True)
        return _gather(first), _gather(second)

    def _add_layer(self, width: int, target: int) -> None:
        """Add one layer of adders, as three words, so that the netlist stays small."""
        adders: list[tuple[int, int, Sequence[Bit]]] = []
        carries = 0
        for column, bits in enumerate(self.columns):
            excess, carries = len(bits) + carries - target, 0
            while excess > 0:
                taken = 3 if excess > 1 else 2
                adders.append((carries, column, [*bits[:taken], _ZERO][:3]))
                del bits[:taken]
                excess, carries = excess - 2, carries + 1
        adders.sort(key=lambda adder: adder[:2])
        a, b, c = map(_gather, zip(*(inputs for _, _, inputs in adders), strict=True))
        for word, shift in zip(full_adders(a, b, c), (0, 1), strict=True):
            for place, (_, column, _) in enumerate(adders):
                if column + shift < width:
                    self.put(Bit(word, place), column + shift)


def full_adders(a: WireVector, b: WireVector, c: WireVector) -> tuple[WireVector, WireVector]:
    """The sum and the carry of each place."""
    differs = a ^ b
    return differs ^ c, (a & b) | (differs & c)


def _gather(bits: Sequence[Bit]) -> WireVector:
    """The bits as a word, lowest first. Neighbours in a wire stay one slice."""

    def source(numbered: tuple[int, Bit]) -> tuple[int, int]:
        position, (wire, place, _) = numbered
        return id(wire), 0 if wire is None else place - position

    pieces = []
    for _, run in groupby(enumerate(bits), source):
        (wire, first, _), *others = (bit for _, bit in run)
        count = 1 + len(others)
        if wire is None:
            pieces.append(zeros(count))
        else:
            pieces.append(wire if count == len(wire) else wire[first : first + count])
    word = concat_list(pieces) if len(pieces) > 1 else pieces[0]
    mask = sum(bit.inverted << position for position, bit in enumerate(bits))
    return word ^ Const(mask, len(bits)) if mask else word
