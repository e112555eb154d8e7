"""A module's signal graph as single-bit gates, which is how the estimate sees its logic."""

from collections.abc import Mapping

from hwsw_explore.netlist.gates import Gates
from hwsw_explore.netlist.hard import HardArithmetic
from hwsw_explore.netlist.verilog.graph import (
    BOUNDARY,
    SELECT,
    TRISTATE,
    WIRE,
    Bits,
    Signal,
    SignalGraph,
)

#: Each bit of each signal, in a network of gates.
Values = Mapping[Signal, list[int]]

_LOGIC = frozenset(("&", "|", "^", "~", "=", SELECT, TRISTATE, WIRE, BOUNDARY))


def expanded(graph: SignalGraph, gates: Gates) -> Values:
    """The logic as gates. Inputs, state, memories' words, products and counters are sources."""
    hard = HardArithmetic(gates, open_chains=True)
    opaque = [*graph.inputs, *filter(is_opaque, graph.signals)]
    values = {signal: gates.sources(signal.width) for signal in opaque}
    for signal in graph.signals:
        if signal not in values:
            operands = [values_of(bits, values) for bits in signal.operands]
            if signal.is_chain:
                values[signal] = hard.add(*operands)[: signal.width]
            else:
                values[signal] = _operation(signal.kind, operands, gates)
    return values


def is_opaque(signal: Signal) -> bool:
    return signal.kind not in _LOGIC and not signal.is_chain


def _operation(kind: str, operands: list[list[int]], gates: Gates) -> list[int]:
    first, last = operands[0], operands[-1]
    if kind in (WIRE, BOUNDARY):
        return first
    if kind == "~":
        return [value ^ 1 for value in first]
    if kind == "=":
        return [gates.all_of([value ^ 1 for value in map(gates.differ, first, last)])]
    if kind == SELECT:
        return list(map(gates.choose, first * len(last), operands[1], last))
    if kind == TRISTATE:
        bus = [0] * len(last)
        for enable, word in zip(operands[::2], operands[1::2], strict=True):
            bus = list(map(gates.either, bus, map(gates.both, enable * len(word), word)))
        return bus
    return list(map({"&": gates.both, "|": gates.either, "^": gates.differ}[kind], first, last))


def values_of(bits: Bits, values: Values) -> list[int]:
    return [values[signal][position] if signal else position for signal, position in bits]
