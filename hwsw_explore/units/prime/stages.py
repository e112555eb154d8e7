"""Pipelining: a unit is built as layers of logic, and its registers go where they even out delays.

The unit is built twice. The first time it has no such registers, and only reports its layers.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from pyrtl import WireVector

from hwsw_explore.units.prime.heap import BitHeap
from hwsw_explore.units.wires import delayed, hold

#: Rough delays, in look-up tables: of one, of a carry chain, and of a DSP block with its wires.
GATE, CHAIN, DSP = 1, 3, 6
# The multiplexers that the storage has before and behind a unit.
_OUTSIDE = 2


class LogicLayer(NamedTuple):
    """The delay of a layer of logic, and whether the unit's structure has a register behind it."""

    delay: int
    registered: bool = False


class Stager:
    """The builder of one unit's pipeline. What is being built is `time` cycles behind its controls.

    Args:
        name: What the registers are named after.
        strobes: The unit's controls by name. `last` marks an operation's last cycle.
        registers: The number of registers behind each layer.
        spacing: The fewest cycles from one operation's end to the next one's.
    """

    def __init__(
        self,
        name: str,
        strobes: Mapping[str, WireVector],
        registers: Sequence[int] = (),
        spacing: int = 1,
    ) -> None:
        self.name, self.registers, self.spacing = name, registers, spacing
        self.time = 0
        self.layers: list[LogicLayer] = []
        self._strobes = {key: [wire] for key, wire in strobes.items()}
        self._numbers = count()

    def strobe(self, key: str) -> WireVector:
        """A control, delayed to meet the data."""
        line = self._strobes[key]
        while len(line) <= self.time:
            line.append(delayed(f"{self.name}_{key}{len(line)}", line[-1], 1))
        return line[self.time]

    def fresh_name(self, word: str) -> str:
        return f"{self.name}_{word}{next(self._numbers)}"

    def end_layer(self, delay: int, *values: WireVector) -> list[WireVector]:
        """The values that leave a layer of logic, behind its registers if it has any."""
        cycles = self._end_layer(delay)
        return [delayed(self.fresh_name("stage"), value, cycles) for value in values]

    def end_heap_layer(self, delay: int, heap: BitHeap) -> None:
        if cycles := self._end_layer(delay):
            heap.pass_through(lambda word: delayed(self.fresh_name("stage"), word, cycles))

    def pass_register(self, delay: int, cycles: int = 1) -> None:
        """Note logic that ends in the unit's own register, such as an accumulator."""
        self.layers.append(LogicLayer(delay, registered=True))
        self.time += cycles

    def compress(self, heap: BitHeap, width: int, height: int = 2) -> None:
        for _ in heap.compress(width, height):
            self.end_heap_layer(GATE, heap)

    def two_rows(self, heap: BitHeap, width: int) -> tuple[WireVector, WireVector]:
        """Two words whose sum is the heap's, modulo 2^`width`."""
        self.compress(heap, width)
        return heap.rows(width)

    def keep(self, heap: BitHeap) -> Callable[[], BitHeap]:
        """Set aside what an operation's last cycle has now. The function gives it when it is due.

        One register holds it for `spacing` cycles, until the next operation ends.
        """
        kept_at = self.time

        def fetch() -> BitHeap:
            self.strobe("last")
            for time in range(kept_at, self.time, self.spacing):
                heap.pass_through(lambda word, time=time: self._hold(word, time))  # type: ignore[misc]
            return heap

        return fetch

    def _hold(self, word: WireVector, time: int) -> WireVector:
        name = self.fresh_name("kept")
        if self.spacing == 1:
            return delayed(name, word, 1)
        return hold(name, self._strobes["last"][time], word)

    def _end_layer(self, delay: int) -> int:
        cycles = self.registers[len(self.layers)] if self.registers else 0
        self.layers.append(LogicLayer(delay))
        self.time += cycles
        return cycles


def place_registers(layers: Sequence[LogicLayer], budget: int) -> list[int]:
    """The registers behind each layer that make the stages most even. Spare ones go last.

    >>> place_registers([LogicLayer(6), LogicLayer(1), LogicLayer(3), LogicLayer(3)], 1)
    [1, 0, 0, 0]
    """

    @cache
    def best(first: int, left: int) -> tuple[int, tuple[int, ...]]:
        """The least sum of the stages' cubed delays from a layer on, and the layers to cut."""
        options, delay = [], 0 if first else _OUTSIDE
        for number, layer in enumerate(layers[first:], first):
            delay += layer.delay
            if layer.registered or left:
                cost, cuts = best(number + 1, left - (not layer.registered))
                options.append((delay**3 + cost, cuts if layer.registered else (number, *cuts)))
            if layer.registered:
                return min(options)
        return min([*options, ((delay + _OUTSIDE) ** 3, ())])

    cuts = best(0, budget)[1]
    registers = [int(number in cuts) for number in range(len(layers))]
    registers[-1] += budget - len(cuts)
    return registers
