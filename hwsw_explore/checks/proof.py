"""Proving a unit by symbolic simulation: one operation, for all operands at once.

The unit's gates are unrolled over the operation's cycles, with the controls as constants. The
operands are variables, and so is all garbage: the registers at the start, each input while it is
not valid, and the controls of a next operation that overlaps. In the cycle that stores the result,
its algebraic normal form must be that of the specification.
"""

from collections.abc import Sequence
from typing import NamedTuple

import pyrtl

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.checks.anf import (
    ProofLimitError,
    WorkLimit,
    count_readers,
    normal_forms,
    value_at,
    variables,
)
from hwsw_explore.checks.bench import RESULT, Arrival, BenchCycle, UnitBench
from hwsw_explore.checks.report import Counterexample
from hwsw_explore.checks.specification import SymbolicField, general_operands
from hwsw_explore.ir.graph import Operation
from hwsw_explore.ir.semantics import compute
from hwsw_explore.netlist.expand import Circuit, expand
from hwsw_explore.netlist.gates import AND, LOW, MUX, SOURCE, XOR, Gates, Signal

#: The most gates times cycles that a proof may unroll.
MAX_UNROLLED = 6_000_000

_STATE = "state "  # no wire of a unit has a space in its name


class TransitionLogic(NamedTuple):
    """One cycle of a unit as gates, without the registers.

    The circuit's outputs are the result's bits, and then the next value of each bit of `state`.
    """

    circuit: Circuit
    state: Sequence[Signal]


def transition_logic(bench: UnitBench) -> TransitionLogic:
    """Expand a unit to gates. Logic that has none, such as a ROM, raises `CheckError`."""
    # The registers are cut first, since `expand` would drop those that synthesis makes constant.
    block = bench.block()
    clocked = sorted(block.logic_subset("r"), key=lambda net: net.dests[0].name)
    port = block.wirevector_by_name[RESULT]
    (driver,) = (net for net in block.logic if net.dests and net.dests[0] is port)
    with pyrtl.set_working_block(block, no_sanity_check=True):
        state = {
            net.dests[0]: pyrtl.Input(len(net.dests[0]), _STATE + net.dests[0].name)
            for net in clocked
        }
        outputs = pyrtl.Output(name="result and next state")
        outputs <<= pyrtl.concat_list([n.args[0][: len(n.dests[0])] for n in (driver, *clocked)])
    block.logic = {
        pyrtl.LogicNet(net.op, net.op_param, tuple(state.get(a, a) for a in net.args), net.dests)
        for net in block.logic - {driver, *clocked}
    }
    for wire in (port, *state):
        block.remove_wirevector(wire)
    circuit = expand(block, control_pins=False)
    bits = [signal for wire in state.values() for signal in circuit.inputs[wire.name]]
    return TransitionLogic(circuit, bits)


def prove(
    bench: UnitBench, logic: TransitionLogic, kind: Operation, arrival: Arrival
) -> Counterexample | None:
    """None if the result is right for all operands and all garbage, else a counterexample.

    Raises:
        ProofLimitError: If the proof is too large.
    """
    field, cycles = bench.unit.field, bench.until_stored(kind, arrival)
    assert isinstance(field, BinaryField)
    if len(logic.circuit.nodes) * len(cycles) > MAX_UNROLLED:
        raise ProofLimitError
    gates = Gates()
    inputs = [gates.sources(field.bits) for _ in range(kind.arity)]
    result = _unroll(gates, logic, cycles, inputs)
    nodes = gates.finish()

    readers = count_readers(nodes, result)
    others = range(1 + kind.arity * field.bits, len(nodes))
    garbage = [2 * number for number in others if readers[number] and nodes[number][0] == SOURCE]
    fresh = ({variable} for variable in variables(kind.arity * field.bits + len(garbage)))
    limit = WorkLimit()
    symbolic = SymbolicField(field, limit)
    operands = general_operands(symbolic, kind, [[next(fresh) for _ in bits] for bits in inputs])
    sources = dict(zip(garbage, fresh, strict=True))
    for bits, operand in zip(inputs, operands, strict=True):
        sources.update(zip(bits, operand, strict=True))

    expected = compute(symbolic, kind, operands)
    actual = normal_forms(nodes, result, sources, limit)
    for wanted, found in zip(expected, actual, strict=True):
        if wanted != found:
            # No other monomial divides the least, so where just its variables are 1 it alone is 1.
            point = min(wanted ^ found)
            values = tuple(value_at(operand, point) for operand in operands)
            return Counterexample(values, value_at(expected, point), value_at(actual, point))
    return None


def _unroll(
    gates: Gates,
    logic: TransitionLogic,
    cycles: Sequence[BenchCycle],
    operands: Sequence[Sequence[Signal]],
) -> list[Signal]:
    """Add a copy of the logic to `gates` for each cycle. Returns the result in the last one."""
    circuit = logic.circuit
    ports = {name: bits for name, bits in circuit.inputs.items() if not name.startswith(_STATE)}
    width = len(circuit.outputs) - len(logic.state)
    state = gates.sources(len(logic.state))
    copies = [LOW] * len(circuit.nodes)
    outputs: list[Signal] = []
    for controls, valid, _ in cycles:
        driven = list(zip(logic.state, state, strict=True))
        for name, bits in ports.items():
            if name in controls:
                driven.append((bits[0], controls[name]))
            else:
                given = operands[valid[name][1]] if name in valid else gates.sources(len(bits))
                driven += zip(bits, given, strict=True)
        for source, signal in driven:
            copies[source >> 1] = signal
        for number, (gate, a, b, c) in enumerate(circuit.nodes):
            first, second = copies[a >> 1] ^ a & 1, copies[b >> 1] ^ b & 1
            if gate == XOR:
                copies[number] = gates.differ(first, second)
            elif gate == MUX:
                copies[number] = gates.choose(first, second, copies[c >> 1] ^ c & 1)
            elif gate == AND:
                copies[number] = gates.both(first, second)
        outputs = [copies[signal >> 1] ^ signal & 1 for signal in circuit.outputs]
        state = outputs[width:]
    return outputs[:width]
