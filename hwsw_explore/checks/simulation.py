"""Testing a unit by simulation, with garbage wherever its contract allows any value."""

import random
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import pyrtl

from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.residues import Residues
from hwsw_explore.checks.bench import RESULT, Arrival, Stimulus, UnitBench
from hwsw_explore.checks.report import Counterexample
from hwsw_explore.ir.graph import SCALE_BITS, ChainedProduct, Kind, Operation
from hwsw_explore.sim.select import make_simulator
from hwsw_explore.units.base import Unit

EDGE_VECTORS = RANDOM_VECTORS = 36


class Vector(NamedTuple):
    """A test vector: one operation and its operands."""

    kind: Operation
    operands: tuple[int, ...]


def vectors_for(unit: Unit, kind: Operation, rng: random.Random) -> list[Vector]:
    """Combinations of edge values, and random operands. No divisor is zero."""
    field = unit.representation
    bounds = operand_bounds(field, kind, unit.operand_bits)
    combinations = list(product(*(edge_values(field, bound) for bound in bounds)))
    operands = rng.sample(combinations, min(len(combinations), EDGE_VECTORS))
    operands += [tuple(map(rng.randrange, bounds)) for _ in range(RANDOM_VECTORS)]
    return [Vector(kind, each) for each in operands if each[0] or kind not in (Kind.INV, Kind.DIV)]


def operand_bounds(field: Field, kind: Operation, port_bits: int = 0) -> list[int]:
    """What each operand of a unit is below, in this representation. Integers may fill a port."""
    if kind in (Kind.ORDER_MUL, Kind.ORDER_MAC):
        return [field.size, 1 << port_bits, field.size][: kind.arity]
    if kind.on_integers:
        return [1 << port_bits] * kind.arity
    bound = field.bound if isinstance(field, Residues) else field.size
    if kind is Kind.REDUCE:  # it also takes a host's input as it is
        return [max(bound, 1 << field.bits)]
    return [bound, min(bound, 1 << SCALE_BITS)] if kind is Kind.SCALE else [bound] * kind.arity


def edge_values(field: Field, bound: int) -> list[int]:
    """The numbers below `bound` at which carries and reductions are most likely to go wrong."""
    ones = (1 << field.bits) - 1
    edges = (0, 1, 2, 1 << (field.bits - 1), ones // 3, ones, bound - 1, field.size - 1, field.size)
    return [each for each in dict.fromkeys(edges) if each < bound]


def _is_right(field: Field, kind: Operation, expected: int, actual: int) -> bool:
    """Whether a result is the model's. A product may be any congruent number within the bound."""
    if isinstance(field, Residues) and not (kind.is_additive or kind.on_integers):
        return actual < field.bound and field.reduce(actual) == field.reduce(expected)
    return actual == expected


def simulate(
    bench: UnitBench,
    vectors: Sequence[Vector],
    rng: random.Random,
    arrivals: Mapping[Operation, Sequence[Arrival]] | None = None,
) -> dict[Operation, Counterexample]:
    """Run `vectors` in turn, and return the first wrong result of each operation.

    Half of them follow the one before without a gap. Their operands arrive at random times, or
    for half of them as in one of `arrivals`.
    """
    stimuli = []
    for kind, _ in vectors:
        usual = arrivals and rng.random() < 0.5 and rng.choice(arrivals[kind])
        stimuli.append(Stimulus(kind, usual or _random_arrival(bench, kind, rng), _gap(rng)))
    cycles = bench.waveform(stimuli)
    expected = [bench.unit.model(*vector) for vector in vectors]

    block = bench.block()
    for register in _by_name(block, pyrtl.Register):
        register.reset_value = rng.getrandbits(len(register))  # garbage at power-up
    widths = {port.name: len(port) for port in _by_name(block, pyrtl.Input)}
    wrong: dict[Operation, Counterexample] = {}
    with make_simulator(block, expected_cycles=len(cycles)) as simulator:
        for controls, valid, due in cycles:
            given = controls | {name: vectors[n].operands[i] for name, (n, i) in valid.items()}
            garbage = {name: rng.getrandbits(widths[name]) for name in widths if name not in given}
            simulator.drive(**given, **garbage)
            simulator.step()
            if due is None:
                continue
            (kind, operands), actual = vectors[due], simulator.read(RESULT)
            if not _is_right(bench.unit.representation, kind, expected[due], actual):
                wrong.setdefault(kind, Counterexample(operands, expected[due], actual))
    return wrong


def _random_arrival(bench: UnitBench, kind: Operation, rng: random.Random) -> Arrival:
    if not bench.latching.inputs:
        return Arrival((0,) * kind.arity, 0)
    if bench.unit.streams_operands:
        early = (0, 1 + _gap(rng))[: kind.arity]
        start = early[-1] + 1 + _gap(rng)
        addend = start + bench.unit.compute_cycles(kind.core) + _gap(rng)
        return Arrival((*early, addend)[: kind.arity], start)
    # Chained logic stands before the latches, so it needs all its operands at once.
    times = [0 if isinstance(kind, ChainedProduct) else _gap(rng) for _ in range(kind.arity)]
    loads = tuple(time - min(times) for time in times)
    if not bench.unit.compute_cycles(kind.core):
        return Arrival(tuple(sorted(loads)), max(loads) + 1)
    return Arrival(loads, max(loads) + 1 + _gap(rng))


def _gap(rng: random.Random) -> int:
    return rng.choice((0, 0, 1, 2))


def _by_name(block: pyrtl.Block, cls: type) -> list[pyrtl.WireVector]:
    # Length first, since the numbers in PyRTL's own names run on from block to block.
    return sorted(block.wirevector_subset(cls), key=lambda wire: (len(wire.name), wire.name))
