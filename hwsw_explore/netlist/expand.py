"""From a PyRTL block to single-bit gates and flip-flops."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import pyrtl

from hwsw_explore.errors import CheckError
from hwsw_explore.netlist.arithmetic import CarryChain
from hwsw_explore.netlist.gates import HIGH, LOW, MUX, Gates, Node, Signal
from hwsw_explore.netlist.hard import HardArithmetic
from hwsw_explore.netlist.order import read_netlist


class FlipFlop(NamedTuple):
    """One bit of a register. `pins` drive its enable, set and reset."""

    output: Signal
    data: Signal
    pins: tuple[Signal, ...]


@dataclass(frozen=True)
class Circuit:
    """A network of gates with its ports, and the flip-flops on which an output depends.

    `carried` has the results of the control's sums and comparisons, which are expanded to gates.
    """

    nodes: Sequence[Node]
    inputs: Mapping[str, Sequence[Signal]]
    output_ports: Mapping[str, Sequence[Signal]]
    flip_flops: Sequence[FlipFlop]
    carried: Sequence[Signal] = ()

    @property
    def outputs(self) -> list[Signal]:
        """The bits of all output ports, in the order of the ports' names."""
        return [*chain(*self.output_ports.values())]


def expand(
    block: pyrtl.Block, control_pins: bool, open_chains: bool = True, lut_inputs: int = 0
) -> Circuit:
    """A block as gates and flip-flops.

    With `control_pins`, flip-flops have an enable and a synchronous set or reset, as on an FPGA.
    Products and `CarryChain`s are then `HardArithmetic`, which also explains `open_chains`.
    Beside such chains, an equality is the tree of tables that the Verilog has for `lut_inputs`.
    """
    netlist, gates = read_netlist(block), Gates()
    hard = HardArithmetic(gates, open_chains)
    bits = {id(wire): gates.sources(len(wire)) for wire in netlist.inputs + netlist.registers}
    for constant in netlist.constants:
        bits[id(constant)] = [constant.val >> place & 1 for place in range(len(constant))]
    flip_flops, carried = [], []
    has_chains = any(type(net.dests[0]) is CarryChain for net in netlist.nets if net.op == "+")
    for net in netlist.nets:
        operands = [bits[id(wire)] for wire in net.args]
        if net.op == "r":
            flip_flops += [
                FlipFlop(output, data, ())
                for output, data in zip(bits[id(net.dests[0])], operands[0], strict=False)
                if not _only_takes_a_constant(gates.nodes, output, data)
            ]
        elif control_pins and (net.op == "*" or isinstance(net.dests[0], CarryChain)):
            signals = hard.multiply(*operands) if net.op == "*" else hard.add(*operands)
            bits[id(net.dests[0])] = signals[: len(net.dests[0])]
        elif net.op == "=" and has_chains and lut_inputs:
            bits[id(net.dests[0])] = [_equality_in_tables(gates, operands, lut_inputs)]
        else:
            signals = _expand_net(gates, net, operands)
            bits[id(net.dests[0])] = signals[: len(net.dests[0])]
            if net.op in "+-<>":
                carried += signals

    inputs = {wire.name: bits[id(wire)] for wire in netlist.inputs}
    outputs = {wire.name: bits[id(wire)] for wire in netlist.outputs}
    flip_flops = _observable(gates.nodes, [*chain(*outputs.values())], flip_flops)
    if control_pins and flip_flops:
        flip_flops = with_pins(gates, flip_flops)
    return Circuit(gates.finish(), inputs, outputs, flip_flops, carried)


def _expand_net(gates: Gates, net: pyrtl.LogicNet, args: list[list[Signal]]) -> list[Signal]:
    a, b = args[0], args[-1]
    match net.op:
        case "w":
            return a
        case "s":
            return [a[place] for place in net.op_param]
        case "c":
            return [signal for part in reversed(args) for signal in part]
        case "~":
            return _inverted(a)
        case "&":
            return list(map(gates.both, a, b))
        case "n":
            return _inverted(list(map(gates.both, a, b)))
        case "|":
            return list(map(gates.either, a, b))
        case "^":
            # Words are often padded with zeros, and those bits need no gate.
            return [gates.differ(x, y) if x and y else x | y for x, y in zip(a, b, strict=True)]
        case "x":
            return list(map(gates.choose, a * len(b), b, args[1]))
        case "=":
            return [gates.all_of(_inverted(list(map(gates.differ, a, b))))]
        case "+":
            return gates.add(a, b, LOW)
        case "-":
            *difference, carry = gates.add(a, _inverted(b), HIGH)
            return [*difference, carry ^ 1]
        case "<":
            return [gates.add(b, _inverted(a), LOW)[-1]]
        case ">":
            return [gates.add(a, _inverted(b), LOW)[-1]]
    raise CheckError(f"the estimator has no gates for the PyRTL operation {net.op!r}")


def _equality_in_tables(gates: Gates, operands: list[list[Signal]], lut_inputs: int) -> Signal:
    word = _inverted(list(map(gates.differ, *operands)))
    ways = lut_inputs if min(map(max, operands)) <= HIGH else lut_inputs // 2
    while len(word) > 1:
        width = -(-len(word) // ways)
        word, ways = [gates.all_of(word[low::width]) for low in range(width)], lut_inputs
    return word[0]


def _inverted(signals: Sequence[Signal]) -> list[Signal]:
    return [signal ^ 1 for signal in signals]


def _only_takes_a_constant(nodes: Sequence[Node], output: Signal, data: Signal) -> bool:
    """Whether a flip-flop can only keep its value or take a constant. Synthesis removes it."""
    gate, _, *choices = nodes[data >> 1]
    return (
        data <= HIGH
        or data == output
        or (gate == MUX and output in choices and min(choices) <= HIGH)
    )


def _observable(
    nodes: Sequence[Node], outputs: Sequence[Signal], flip_flops: Sequence[FlipFlop]
) -> list[FlipFlop]:
    """The flip-flops on which an output depends, however many cycles later."""
    data = {each.output >> 1: each.data >> 1 for each in flip_flops}
    reached = bytearray(len(nodes))
    pending = [signal >> 1 for signal in outputs]
    while pending and data:
        number = pending.pop()
        while not reached[number]:
            reached[number] = True
            gate, a, b, c = nodes[number]
            if not gate:
                number = data.pop(number, 0)
                continue
            number = b >> 1
            pending += (a >> 1, c >> 1) if c else (a >> 1,)
    return [each for each in flip_flops if each.output >> 1 not in data]


def with_pins(gates: Gates, flip_flops: Sequence[FlipFlop]) -> list[FlipFlop]:
    """Move the multiplexers that hold or clear a flip-flop, and serve nothing else, to its pins."""
    # The kinds of gate are counted along with the signals, but no multiplexer has so low a number.
    readers = Counter(chain([each.data for each in flip_flops], *gates.nodes))

    def private_multiplexer(signal: Signal) -> bool:
        is_multiplexer = not signal & 1 and gates.nodes[signal >> 1][0] == MUX
        return is_multiplexer and readers[signal] + readers[signal + 1] < 2

    def without_feedback(signal: Signal, output: Signal, pins: list[Signal]) -> Signal:
        if not private_multiplexer(signal):
            return signal
        _, select, *choices = gates.nodes[signal >> 1]
        if_set, if_clear = (without_feedback(choice, output, pins) for choice in choices)
        if output not in (if_set, if_clear):
            return gates.choose(select, if_set, if_clear)
        pins.append(select)
        return if_clear if if_set == output else if_set

    improved = []
    for output, data, _ in flip_flops:
        pins: list[Signal] = []
        data = without_feedback(data, output, pins)
        forced = None
        while private_multiplexer(data):
            _, select, *choices = gates.nodes[data >> 1]
            if min(choices) > HIGH or forced not in (None, min(choices)):
                break
            forced, data = sorted(choices)
            pins.append(select)
        improved.append(FlipFlop(output, data, tuple(pins)))
    return improved
