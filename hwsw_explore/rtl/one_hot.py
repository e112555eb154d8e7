"""The multiplexer of a pipelined datapath, whose choice is decoded a cycle ahead."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from pyrtl import Const, WireVector, concat_list

from hwsw_explore.netlist.kept import KeptRegister
from hwsw_explore.rtl.component import Component, Composition, Driver, Outputs, Widths
from hwsw_explore.rtl.logic import any_of
from hwsw_explore.rtl.primitives import Decoder
from hwsw_explore.units.wires import delayed, gate, zeros

#: The most bits that one copy of a select line serves. A longer line sets the routed clock.
LANE_BITS = 28


class Lane(NamedTuple):
    """The bits from `low` up to `end`, and the numbers of the options that are not zero there."""

    low: int
    end: int
    options: list[int]


@dataclass(frozen=True)
class OneHotMultiplexer(Component):
    """The option whose line was high in the last cycle, or zero if none was.

    Each of the `options` is a constant, or None for the next of `wires`. The word is cut into
    lanes, each with its own register for the lines. `cost.shapes` prices it by one bit's slice.
    """

    bits: int
    options: tuple[int | None, ...]

    def lanes(self) -> list[Lane]:
        count = -(-self.bits // LANE_BITS)
        edges = pairwise(self.bits * edge // count for edge in range(count + 1))
        options = list(enumerate(self.options))
        return [
            Lane(low, end, [n for n, each in options if each is None or _bits(each, low, end)])
            for low, end in edges
        ]

    def inputs(self) -> Widths:
        return {"lines": [1] * len(self.options), "wires": [self.bits] * self.options.count(None)}

    def build(self, name: str, lines: list[WireVector], wires: list[WireVector]) -> Outputs:
        waiting, pieces = iter(wires), []
        words = [next(waiting) if option is None else option for option in self.options]
        for number, (low, end, options) in enumerate(self.lanes()):
            terms = [zeros(end - low)]
            if options:
                copy = KeptRegister(len(options), f"{name}_lane{number}")
                copy.next <<= concat_list([lines[n] for n in options])
                terms = [gate(copy[at], _cut(words[n], low, end)) for at, n in enumerate(options)]
            pieces.append(any_of(terms))
        return {"out": concat_list(pieces)}


@dataclass(frozen=True)
class StagedDecoder(Decoder):
    """A decoder whose lines come so many `stages` later."""

    stages: int = 1
    reset_value: int | None = None

    def build(self, name: str, enable: WireVector, index: WireVector) -> Outputs:
        return {
            line: delayed(f"{name}_line{line}", value, self.stages, self.reset_value)
            for line, value in super().build(name, enable, index).items()
        }


def _bits(constant: int, low: int, end: int) -> int:
    return constant >> low & (1 << end - low) - 1


def _cut(word: WireVector | int, low: int, end: int) -> WireVector:
    return Const(_bits(word, low, end), end - low) if isinstance(word, int) else word[low:end]


def select_ahead(
    core: Composition, line: str, name: str, bits: int, choices: Sequence[tuple[Driver, Driver]]
) -> Driver:
    """A `OneHotMultiplexer` of pairs of a line and an option. A lone option takes no hardware."""
    if len(choices) < 2:
        return choices[0][1] if choices else 0
    lines, options = zip(*(choice for choice in choices if choice[1] != 0), strict=True)
    constants = tuple([each if isinstance(each, int) else None for each in options])
    wires = [each for each in options if not isinstance(each, int)]
    multiplexer = OneHotMultiplexer(bits, constants)
    return core.add(line, multiplexer, name, lines=list(lines), wires=wires)["out"]
