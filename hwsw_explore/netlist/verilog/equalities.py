"""Wide tests for equality, spelled out as layers of look-up tables so that each has a signal."""

from hwsw_explore.netlist.verilog.graph import (
    ONE,
    WIRE,
    ZERO,
    Bits,
    Signal,
    SignalGraph,
    constant_value,
)


def split_equalities(graph: SignalGraph, lut_inputs: int) -> None:
    """Rewrite each `==` that one table cannot hold as a tree of ANDs. The graph is changed."""
    signals: list[Signal] = []
    for signal in graph.signals:
        if signal.kind == "=":
            varying = sum(source is not None for bits in signal.operands for source, _ in bits)
            if varying > lut_inputs:
                signals += _tree(signal, lut_inputs)
                signal.kind, signal.operands = WIRE, (signals[-1].bits,)
        signals.append(signal)
    graph.signals[:] = signals


def _tree(equality: Signal, lut_inputs: int) -> list[Signal]:
    """The signals that compute an equality, of which the last is the answer."""
    signals: list[Signal] = []

    def operation(kind: str, *operands: Bits) -> Bits:
        signals.append(Signal(kind, len(operands[0]), None, operands, component=equality.component))
        return signals[-1].bits

    word, other = equality.operands
    ways = lut_inputs // 2 if constant_value(other) is None else lut_inputs
    if set(other) != {ONE}:
        word = operation("~", word if set(other) == {ZERO} else operation("^", word, other))
    while len(word) > 1:
        width = -(-len(word) // ways)
        word, *parts = (word[low : low + width] for low in range(0, len(word), width))
        for part in parts:
            word = operation("&", word, part + (ONE,) * (width - len(part)))
        ways = lut_inputs
    return signals
