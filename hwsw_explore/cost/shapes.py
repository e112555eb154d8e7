"""The price of small regular logic. Each shape is mapped once, by the mapper that prices units."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import log2
from typing import NamedTuple

from hwsw_explore.cost.mapping import Mapped
from hwsw_explore.cost.target import Cells, Target
from hwsw_explore.netlist.gates import HIGH, LOW, Gates, Signal


class Logic(NamedTuple):
    """Look-up tables or gate equivalents, and the longest path's nanoseconds.

    `last_inputs` are those of the table that gives the output.
    """

    size: float
    ns: float
    last_inputs: int = 0


NOTHING = Logic(0.0, 0.0)


def index_bits(options: int) -> int:
    return max(options - 1, 0).bit_length()


class Shapes:
    """One target's prices, all for a width of one bit unless they take a width."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.multiplexer = cache(self._multiplexer)
        self.gated_multiplexer = cache(self._gated_multiplexer)
        self.gate = cache(self._gate)
        self.comparator = cache(self._comparator)
        self.counter = cache(self._counter)
        # An FPGA's flip-flop has an enable. A standard cell needs a multiplexer for it.
        self.enable = self.multiplexer(2) if isinstance(target.technology, Cells) else NOTHING
        # The same goes for a synchronous reset, and a gate.
        self.reset = self.gate(2) if isinstance(target.technology, Cells) else NOTHING

    def fanout_ns(self, loads: float) -> float:
        technology, doubling = self.target.technology, self.target.delays.fanout_doubling
        if isinstance(technology, Cells):
            doubling = technology.buffered_doubling
        return doubling * log2(max(loads, 1))

    def _multiplexer(self, wires: int, constants: tuple[int, ...] = ()) -> Logic:
        """A choice among `wires` signals and then some constant bits."""
        if not wires or wires + len(constants) < 2:
            return NOTHING
        gates = Gates()
        index, options = gates.sources(index_bits(wires + len(constants))), gates.sources(wires)
        return self._price(gates, options, [gates.pick(index, [*options, *constants])])

    def _gated_multiplexer(self, wires: int, zeros: int) -> Logic:
        """A choice among `wires` signals and then zeros, behind which comes an AND."""
        gates = Gates()
        enable, *index = gates.sources(1 + index_bits(wires + zeros))
        options = gates.sources(wires)
        return self._price(
            gates, options, [gates.both(enable, gates.pick(index, [*options, *[LOW] * zeros]))]
        )

    def _gate(self, inputs: int) -> Logic:
        """An AND or an OR, and so also a comparison with a constant."""
        if inputs < 2:
            return NOTHING
        gates = Gates()
        signals = gates.sources(inputs)
        return self._price(gates, signals, [gates.all_of(signals)])

    def _comparator(self, bits: int) -> Logic:
        gates = Gates()
        a, b = gates.sources(bits), gates.sources(bits)
        return self._price(gates, a, [gates.all_of(list(map(gates.differ, a, b)))])

    def _counter(self, bits: int) -> Logic:
        """An incrementer. On an FPGA the carry chain does all but the lowest bit."""
        if not isinstance(self.target.technology, Cells):
            return Logic(min(bits, 2), self.target.delays.level)
        gates = Gates()
        value = gates.sources(bits)
        return self._price(gates, value, gates.add(value, [LOW] * bits, HIGH)[:bits])

    def _price(self, gates: Gates, starts: Sequence[Signal], ends: Sequence[Signal]) -> Logic:
        mapped = Mapped(gates.finish(), ends, self.target)
        ns = max(0.0, *mapped.longest_paths(ends, starts))
        return Logic(mapped.size, ns, mapped.inputs_of(ends[0]) if ends else 0)


@lru_cache(maxsize=16)
def shapes_for(target: Target) -> Shapes:
    return Shapes(target)
