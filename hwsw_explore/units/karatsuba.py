"""The full-width, pipelined multiplier (Karatsuba and Ofman 1962)."""

from collections.abc import Collection
from dataclasses import dataclass

from pyrtl import WireVector

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.ir.graph import Kind, Operation
from hwsw_explore.units.base import Controls, Latching, Unit
from hwsw_explore.units.iterative import in_mode
from hwsw_explore.units.wires import (
    Term,
    delayed,
    gate,
    hold,
    partial_products,
    reduce,
    resize,
    sum_terms,
)

#: Below this width, halving again costs more look-up tables than it saves.
SCHOOLBOOK_BITS = 24


@dataclass(frozen=True)
class KaratsubaMultiplier(Unit):
    """A full-width Karatsuba multiplier with an initiation interval of 1 and `stages` stages.

    Its layers are the halving of the factors, the schoolbook products of the pieces, one layer of
    sums for each halving, and the reduction. Registers go between those where they help most.
    """

    field: BinaryField
    stages: int

    operations = (Kind.MUL, Kind.MAC)

    @property
    def pipeline_cycles(self) -> int:
        return self.stages - 1

    def cells(self, kinds: Collection[Operation]) -> int:
        pieces, bits = 1, self.field.m
        while bits > SCHOOLBOOK_BITS:
            pieces, bits = 3 * pieces, (bits + 1) // 2
        return pieces * bits**2

    def compute_cycles(self, kind: Kind) -> int:
        return 1

    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        operands = list(controls.operands)
        if Kind.MAC in controls.modes:
            operands[2] = gate(in_mode(controls, Kind.MAC), operands[2])
        if latching.inputs:
            loads = zip("abc", controls.loads, operands, strict=False)
            operands = [hold(f"{name}_{letter}", load, value) for letter, load, value in loads]

        halves = []
        pieces = [(operands[0], operands[1])]
        while len(pieces[0][0]) > SCHOOLBOOK_BITS:
            halves.append((len(pieces[0][0]) + 1) // 2)
            pieces = [
                pair
                for a, b in pieces
                for pair in zip(_split(a, halves[-1]), _split(b, halves[-1]), strict=True)
            ]
        registers = self._registers_after_layers(len(halves))

        def layer(number: int, values: list[WireVector]) -> list[WireVector]:
            return [
                delayed(f"{name}_layer{number}_{index}", value, registers[number])
                for index, value in enumerate(values)
            ]

        factors = layer(0, [piece for pair in pieces for piece in pair])
        pairs = zip(factors[::2], factors[1::2], strict=True)
        products = layer(1, [sum_terms(partial_products(a, b)) for a, b in pairs])
        for number, half in enumerate(reversed(halves), 2):
            triples = zip(products[::3], products[1::3], products[2::3], strict=True)
            products = layer(number, [_join(*triple, half) for triple in triples])

        result = reduce(self.field, resize(products[0], 2 * self.field.m - 1))
        if Kind.MAC in controls.modes:
            result = result ^ delayed(f"{name}_addend", operands[2], self.pipeline_cycles)
        if not latching.output:
            return result
        arrives = delayed(f"{name}_arrives", controls.last, self.pipeline_cycles)
        return hold(f"{name}_product", arrives, result)

    def _registers_after_layers(self, halvings: int) -> list[int]:
        """The number of pipeline registers after each layer.

        The first goes after the schoolbook products, the deepest layer, and the second before them.
        Further ones fill the layers from the last backwards.
        """
        layers = halvings + 2
        order = list(dict.fromkeys([1, 0, *reversed(range(layers))]))
        registers = [0] * layers
        for stage in range(self.pipeline_cycles):
            registers[order[stage] if stage < layers else -1] += 1
        return registers


def _split(value: WireVector, half: int) -> tuple[WireVector, ...]:
    low, high = value[:half], resize(value[half:], half)
    return low, low ^ high, high


def _join(low: WireVector, crossed: WireVector, high: WireVector, half: int) -> WireVector:
    low, crossed, high = (resize(each, 2 * half - 1) for each in (low, crossed, high))
    return sum_terms([Term(low), Term(high, 2 * half), Term(low ^ high ^ crossed, half)])
