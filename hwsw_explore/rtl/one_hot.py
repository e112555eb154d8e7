"""The multiplexer of a pipelined datapath, whose choice is decoded a cycle ahead."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyrtl import Const, WireVector, concat_list

from hwsw_explore.netlist.kept import KeptRegister
from hwsw_explore.rtl.component import Component, Composition, Driver, Outputs, Widths
from hwsw_explore.rtl.logic import any_of
from hwsw_explore.rtl.primitives import Decoder
from hwsw_explore.units.wires import delayed, gate

#: The most bits that one copy of a select line serves. A longer line sets the routed clock.
LANE_BITS = 28


@dataclass(frozen=True)
class OneHotMultiplexer(Component):
    """The option whose line was high in the last cycle, or zero if none was.

    Each of the `options` is a constant, or None for the next of `wires`. The word is cut into
    lanes, each with its own register for the lines. `cost.shapes` prices it by one bit's slice.
    """

    bits: int
    options: tuple[int | None, ...]

    @property
    def lanes(self) -> int:
        return -(-self.bits // LANE_BITS)

    def inputs(self) -> Widths:
        return {"lines": [1] * len(self.options), "wires": [self.bits] * self.options.count(None)}

    def build(self, name: str, lines: list[WireVector], wires: list[WireVector]) -> Outputs:
        waiting, ahead, pieces = iter(wires), concat_list(lines), []
        words = [next(waiting) if option is None else option for option in self.options]
        for lane in range(self.lanes):
            low, end = (self.bits * edge // self.lanes for edge in (lane, lane + 1))
            copy = KeptRegister(len(lines), f"{name}_lane{lane}")
            copy.next <<= ahead
            pieces.append(any_of(gate(copy[n], _cut(w, low, end)) for n, w in enumerate(words)))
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


def _cut(word: WireVector | int, low: int, end: int) -> WireVector:
    if isinstance(word, int):
        return Const(word >> low & (1 << end - low) - 1, end - low)
    return word[low:end]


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
