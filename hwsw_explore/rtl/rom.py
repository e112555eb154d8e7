"""The program ROM. It differs in every design, so `cost.memory` prices it by its contents."""

from dataclasses import dataclass
from functools import cached_property

from pyrtl import Const, RomBlock, WireVector

from hwsw_explore.rtl.component import Component, Outputs, Widths
from hwsw_explore.rtl.logic import choose, index_bits
from hwsw_explore.rtl.ram import MICROCODE
from hwsw_explore.units.wires import hold


@dataclass(frozen=True)
class Rom(Component):
    """A ROM, or if `hardwired` a tree of multiplexers, and the register behind it."""

    words: tuple[int, ...]
    bits: int
    hardwired: bool

    @property
    def address_bits(self) -> int:
        return max(1, index_bits(len(self.words)))

    @cached_property
    def columns(self) -> list[int | None]:
        """The truth table of each bit of the word, from bit 0 up, or None if it is a constant."""
        rows = [f"{word:0{self.bits}b}" for word in self.words]
        while len(rows) < 1 << self.address_bits:
            # A ROM ends in zeros. A tree of multiplexers repeats its last branch instead.
            last_branch = len(rows) & -len(rows)
            rows += rows[-last_branch:] if self.hardwired else ["0" * self.bits] * last_branch
        text, ones = "".join(rows)[::-1], (1 << len(rows)) - 1
        columns = (int(text[place :: self.bits], 2) for place in range(self.bits))
        return [column if 0 < column < ones else None for column in columns]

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
