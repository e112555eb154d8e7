"""From a PyRTL block to single-bit gates and flip-flops."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pyrtl

from hwsw_explore.errors import CheckError
from hwsw_explore.netlist.gates import HIGH, LOW, MUX, Gates, Node, Signal


class FlipFlop(NamedTuple):
    """`pins` drive its enable, set and reset."""

    output: Signal
    data: Signal
    pins: tuple[Signal, ...]


@dataclass(frozen=True)
class Circuit:
    """Only the flip-flops on which an output depends are listed."""

    nodes: Sequence[Node]
    inputs: Mapping[str, Sequence[Signal]]
    outputs: Sequence[Signal]
    flip_flops: Sequence[FlipFlop]


def expand(block: pyrtl.Block, control_pins: bool) -> Circuit:
    """With `control_pins`, flip-flops have an enable and a synchronous set or reset for free."""
    gates = Gates()
    ports = sorted(block.wirevector_subset((pyrtl.Input, pyrtl.Register)), key=_name)
    bits = {wire.name: gates.sources(len(wire)) for wire in ports}
    for constant in block.wirevector_subset(pyrtl.Const):
        bits[constant.name] = [constant.val >> place & 1 for place in range(len(constant))]

    drivers = {net.dests[0].name: net for net in block.logic}
    registers = [wire.name for wire in ports if isinstance(wire, pyrtl.Register)]
    outputs = [wire.name for wire in sorted(block.wirevector_subset(pyrtl.Output), key=_name)]
    following = [drivers[name].args[0].name for name in registers]
    # Depth first from named wires, since the order of a block's own nets changes from run to run.
    pending = [*outputs, *following]
    while pending:
        name = pending.pop()
        if name in bits:
            continue
        net = drivers[name]
        if missing := [wire.name for wire in net.args if wire.name not in bits]:
            pending += [name, *missing]
        else:
            operands = [bits[wire.name] for wire in net.args]
            bits[name] = _expand_net(gates, net, operands)[: len(net.dests[0])]

    flip_flops = [
        FlipFlop(output, data, ())
        for register, data_name in zip(registers, following, strict=True)
        for output, data in zip(bits[register], bits[data_name], strict=True)
        if not _only_takes_a_constant(gates.nodes, output, data)
    ]
    results = [signal for name in outputs for signal in bits[name]]
    flip_flops = _observable(gates.nodes, results, flip_flops)
    if control_pins:
        flip_flops = _with_pins(gates, flip_flops)
    inputs = {wire.name: bits[wire.name] for wire in ports if isinstance(wire, pyrtl.Input)}
    return Circuit(gates.finish(), inputs, results, flip_flops)


def _name(wire: pyrtl.WireVector) -> str:
    return str(wire.name)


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
            return list(map(gates.differ, a, b))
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


def _inverted(signals: Sequence[Signal]) -> list[Signal]:
    return [signal ^ 1 for signal in signals]


def _only_takes_a_constant(nodes: Sequence[Node], output: Signal, data: Signal) -> bool:
    """Without a reset, synthesis replaces such a flip-flop by the constant."""
    gate, _, *choices = nodes[data >> 1]
    return data <= HIGH or (gate == MUX and output in choices and min(choices) <= HIGH)


def _observable(
    nodes: Sequence[Node], outputs: Sequence[Signal], flip_flops: Sequence[FlipFlop]
) -> list[FlipFlop]:
    data = {each.output >> 1: each.data for each in flip_flops}
    reached = bytearray(len(nodes))
    pending = list(outputs)
    while pending:
        number = pending.pop() >> 1
        if not reached[number]:
            reached[number] = True
            pending += (data[number],) if number in data else nodes[number][1:]
    return [each for each in flip_flops if reached[each.output >> 1]]


def _with_pins(gates: Gates, flip_flops: Sequence[FlipFlop]) -> list[FlipFlop]:
    """Move the multiplexers that hold or clear a flip-flop, and serve nothing else, to its pins."""
    readers = Counter(each.data >> 1 for each in flip_flops)
    readers.update(signal >> 1 for node in gates.nodes for signal in node[1:])

    def private_multiplexer(signal: Signal) -> bool:
        return not signal & 1 and gates.nodes[signal >> 1][0] == MUX and readers[signal >> 1] < 2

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
