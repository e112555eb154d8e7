"""An FPGA's carry chains and DSP blocks, as nodes in a network of gates."""

from collections.abc import Sequence

from hwsw_explore.netlist.gates import CARRY, DSP, LOW, PINS, SOURCE, SUM, Gates, Node, Signal


class HardArithmetic:
    """Adds such nodes to `gates`. No look-up table reaches into or through them.

    With `open_chains`, as at Xilinx, a place of a chain takes the XOR of its two terms from an
    ordinary table, into which earlier logic may merge, and one of the terms as it is. Otherwise,
    as on the ECP5, the chain has tables of its own and takes both terms.
    """

    def __init__(self, gates: Gates, open_chains: bool) -> None:
        self._gates, self._open_chains = gates, open_chains
        self._products: dict[frozenset[tuple[Signal, ...]], list[Signal]] = {}

    def add(self, a: Sequence[Signal], b: Sequence[Signal]) -> list[Signal]:
        """The sum's bits from the lowest up, and then the carry."""
        gates, width = self._gates, len(a)
        if plain_term(gates.nodes, a, b):
            a, b = b, a
        places = max(len(_significant(a)), len(_significant(b)))
        total, carry = [], LOW
        for x, y in zip(a[:places], b, strict=False):
            if carry == LOW and LOW in (x, y):  # the chain starts where a carry can arise
                total.append(x | y)
                continue
            first, second = (gates.differ(x, y), x) if self._open_chains else (x, y)
            total.append(gates.node((SUM, first, carry, LOW if self._open_chains else second)))
            carry = gates.node((CARRY, first, second, carry))
        total.append(carry and gates.node((SUM, LOW, carry, LOW)))
        return total + [LOW] * (width - places)

    def multiply(self, a: Sequence[Signal], b: Sequence[Signal]) -> list[Signal]:
        """The product's bits from the lowest up. Equal products share a block."""
        gates, width = self._gates, len(a) + len(b)
        a, b = _significant(a), _significant(b)
        if not a or not b:
            return [LOW] * width
        if (key := frozenset((a, b))) not in self._products:
            pins = LOW
            for signal in (*a, *b):
                pins = gates.node((PINS, signal, pins, LOW))
            block = gates.node((DSP, pins, LOW, LOW))
            self._products[key] = gates.copies((PINS, block, LOW, LOW), len(a) + len(b))
        return (self._products[key] + [LOW] * width)[:width]


def plain_term(nodes: Sequence[Node], a: Sequence[Signal], b: Sequence[Signal]) -> int:
    """Which term, 0 or 1, an open chain takes as it is: the one that needs fewer tables."""
    return int(logic_bits(nodes, b) < logic_bits(nodes, a))


def logic_bits(nodes: Sequence[Node], word: Sequence[Signal]) -> int:
    return sum(is_logic(nodes, signal >> 1) for signal in word)


def is_hard(nodes: Sequence[Node], number: int) -> bool:
    """Whether a member of a cover is part of a carry chain or a DSP block, and so not a table."""
    return number < len(nodes) and nodes[number][0] >= CARRY


def is_logic(nodes: Sequence[Node], number: int) -> bool:
    return SOURCE < nodes[number][0] < CARRY


def _significant(word: Sequence[Signal]) -> tuple[Signal, ...]:
    """The word without its leading zeros."""
    width = len(word)
    while width and word[width - 1] == LOW:
        width -= 1
    return tuple(word[:width])
