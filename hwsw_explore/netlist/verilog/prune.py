"""Dead-code elimination on a signal graph, bit by bit, and the merging of mere second names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from hwsw_explore.netlist.verilog.graph import (
    INPUT,
    REGISTER,
    SELECT,
    TRISTATE,
    WIRE,
    Bit,
    Bits,
    Signal,
    SignalGraph,
    Update,
    dependencies,
    stretches,
)

# Bit n of these depends only on bit n of the operands, and on conditions.
_BITWISE = frozenset(("&", "|", "^", "~", SELECT, WIRE, TRISTATE, REGISTER))
# Bit n of these depends on the bits up to n.
_ARITHMETIC = frozenset("+-*")


def pruned(graph: SignalGraph) -> SignalGraph:
    """The graph without the bits that no output depends on. Its signals are changed in place.

    Unread bits remain only in inputs, in a memory's words, and at the low end of a sum or product.
    """
    moved: dict[Bit, Bit] = {}
    for signal, live in _live_bits(graph.outputs).items():
        if len(live) < signal.width and signal.kind in _BITWISE | _ARITHMETIC:
            # A name keeps its bits' numbers, so a gap cuts it in two.
            groups = stretches(live) if signal.name else [sorted(live)]
            for positions in groups:
                part = _part(signal, positions)
                part.name, part.low = signal.name_of_part(positions, is_alone=len(groups) == 1)
                moved.update(zip(((signal, n) for n in positions), part.bits, strict=True))
    parts = dict.fromkeys(part for part, _ in moved.values() if part)
    for signal in (*graph.signals, *parts):
        signal.rewire(moved)
    outputs = _merge_aliases(dependencies(graph.outputs), graph.outputs)
    return SignalGraph(graph.inputs, outputs, dependencies(outputs))


def _live_bits(outputs: Sequence[Signal]) -> dict[Signal, set[int]]:
    live: dict[Signal, set[int]] = defaultdict(set)
    pending = [bit for signal in outputs for bit in signal.bits]
    while pending:
        signal, position = pending.pop()
        if signal is None or position in live[signal]:
            continue
        if signal.kind in _BITWISE:
            pending += _inputs_of_bit(signal, position)
        elif signal.kind in _ARITHMETIC:
            pending += (bits[position] for bits in signal.operands)
            pending.append((signal, max(position - 1, 0)))
        elif not live[signal]:
            pending += (bit for bits in signal.uses() for bit in bits)
            pending.append((signal.memory, 0))
        live[signal].add(position)
    return live


def _inputs_of_bit(signal: Signal, position: int) -> Iterator[Bit]:
    for number, bits in enumerate(signal.operands):
        yield bits[0 if _is_condition(signal, number) else position]
    if signal.updates:
        enable, value = _update_of_bit(signal, position)
        yield from (*enable, value)


def _is_condition(signal: Signal, operand: int) -> bool:
    return operand % 2 == 0 if signal.kind == TRISTATE else (signal.kind, operand) == (SELECT, 0)


def _update_of_bit(register: Signal, position: int) -> tuple[Bits, Bit]:
    update = next(each for each in reversed(register.updates) if each.low <= position)
    return update.enable, update.value[position - update.low]


def _part(signal: Signal, positions: Sequence[int]) -> Signal:
    """A signal that computes only these bits of another."""
    operands = tuple(
        bits if _is_condition(signal, number) else tuple(bits[n] for n in positions)
        for number, bits in enumerate(signal.operands)
    )
    part = replace(signal, width=len(positions), operands=operands, updates=[])
    if signal.updates:
        low = 0
        for enable, group in groupby(
            (_update_of_bit(signal, n) for n in positions), lambda u: u[0]
        ):
            part.updates.append(Update(enable, tuple(bit for _, bit in group), low))
            low += len(part.updates[-1].value)
    if (value := signal.reset_value) is not None:
        part.reset_value = sum((value >> old & 1) << new for new, old in enumerate(positions))
    return part


def _merge_aliases(signals: Sequence[Signal], outputs: Sequence[Signal]) -> list[Signal]:
    """Where a wire repeats a whole signal, keep the better of their names. Returns the outputs."""
    moved: dict[Bit, Bit] = {}
    merged: dict[Signal, Signal] = {}
    for alias in (signal for signal in signals if signal.kind == WIRE):
        alias.rewire(moved)
        original = alias.operands[0][0][0]
        if original is None or original.bits != alias.operands[0]:
            continue
        is_nameless = original.kind != INPUT and (not original.name or original.is_labelled)
        if is_nameless and not (original.name and alias.is_labelled):
            original.name, original.low = alias.name, alias.low
            original.is_labelled = alias.is_labelled
        elif not alias.is_labelled or original.kind == INPUT:
            continue
        merged[alias] = original
        moved.update(zip(alias.bits, original.bits, strict=True))
    for signal in signals:
        signal.rewire(moved)
    return [merged.get(signal, signal) for signal in outputs]
