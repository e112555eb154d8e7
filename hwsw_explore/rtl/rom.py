"""The program ROM. It differs in every design, so `cost.memory` prices it by its contents."""

from dataclasses import dataclass
from functools import lru_cache

from pyrtl import Const, RomBlock, WireVector

from hwsw_explore.rtl.component import Component, Outputs, Widths
from hwsw_explore.rtl.logic import any_of, choose, equals, index_bits
from hwsw_explore.rtl.ram import MICROCODE
from hwsw_explore.units.wires import gate, hold


@dataclass(frozen=True)
class Rom(Component):
    """A ROM, or if `hardwired` a tree of multiplexers, and the register behind it."""

    words: tuple[int, ...]
    bits: int
    hardwired: bool

    @property
    def address_bits(self) -> int:
        return max(1, index_bits(len(self.words)))

    def inputs(self) -> Widths:
        return {"address": self.address_bits, "enable": 1}

    def build(self, name: str, address: WireVector, enable: WireVector) -> Outputs:
        if self.hardwired:
            word = choose(address, [Const(word, self.bits) for word in self.words])
        else:
            word = RomBlock(
                self.bits,
                len(address),
                self.words,
                MICROCODE,
                asynchronous=True,
                pad_with_zeros=True,
            )[address]
        return {"out": hold(name, enable, word)}


@dataclass(frozen=True)
class RomBank(Rom):
    """A few words of a ROM as logic: the OR of each word with its address's line.

    From a tree of multiplexers Yosys makes a synchronous set or reset for each bit, which is slow.
    """

    hardwired: bool = False

    def build(self, name: str, address: WireVector, enable: WireVector) -> Outputs:
        terms = (gate(equals(address, n), Const(w, self.bits)) for n, w in enumerate(self.words))
        return {"out": hold(name, enable, any_of(terms))}


@lru_cache(maxsize=64)
def rom_columns(rom: Rom) -> tuple[int | None, ...]:
    """The truth table of each bit of the word, from bit 0 up, or None if it is a constant.

    >>> rom_columns(Rom((0b001, 0b011, 0b001), bits=3, hardwired=True))
    (None, 2, None)
    """
    rows = [bin(word)[2:].zfill(rom.bits) for word in rom.words]
    while len(rows) < 1 << rom.address_bits:
        # A ROM ends in zeros. A tree of multiplexers repeats its last branch instead.
        last_branch = len(rows) & -len(rows)
        rows += rows[-last_branch:] if rom.hardwired else ["0" * rom.bits] * last_branch
    text, ones = "".join(rows)[::-1], (1 << len(rows)) - 1
    columns = [int(text[place :: rom.bits], 2) for place in range(rom.bits)]
    return tuple(column if 0 < column < ones else None for column in columns)
