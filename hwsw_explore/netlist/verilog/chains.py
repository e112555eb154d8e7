"""Sums in the form from which Yosys builds the smaller carry chain at Xilinx.

Such a chain takes one term as it is, and the other only through the table that XORs the two. So
logic in the first needs tables of its own, and logic in the second does not. Yosys orders the terms
of a sum by a hash, but leaves those of a difference alone. This module therefore writes a + b as
the upper bits of {a, 0} - {~b, 1}, which is 2(a + b) + 1.
"""

from hwsw_explore.netlist.gates import Gates
from hwsw_explore.netlist.hard import logic_bits, plain_term
from hwsw_explore.netlist.verilog.graph import ONE, WIRE, ZERO, Signal, SignalGraph
from hwsw_explore.netlist.verilog.logic import expanded, values_of


def fix_order_of_terms(graph: SignalGraph) -> None:
    """Rewrite each `CarryChain` that has logic in a term. The graph is changed."""
    if not any(signal.is_chain for signal in graph.signals):
        return
    gates = Gates()
    values, signals = expanded(graph, gates), list[Signal]()
    for signal in graph.signals:
        terms = [values_of(bits, values) for bits in signal.operands if signal.is_chain]
        if any(logic_bits(gates.nodes, term) for term in terms):
            plain = plain_term(gates.nodes, *terms)
            first, second = signal.operands[plain], signal.operands[1 - plain]
            inverse = Signal("~", signal.width, operands=(second,), component=signal.component)
            operands = (ZERO, *first), (ONE, *inverse.bits)
            difference = Signal("-", signal.width + 1, None, operands, component=signal.component)
            signal.kind, signal.operands = WIRE, (difference.bits[1:],)
            signals += inverse, difference
        signals.append(signal)
    graph.signals[:] = signals
