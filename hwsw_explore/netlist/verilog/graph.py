"""A PyRTL block as the graph of signals that its Verilog spells out.

Unnamed slices and concatenations dissolve into the operands that use them, constants are folded,
clock enables are split off, and what no output depends on is left out. Every order follows from
the ports' names and the structure, never from PyRTL's sets or the values of its counters.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, TypeVar

import pyrtl

from hwsw_explore.errors import CheckError

# The kinds of signal beside PyRTL's own operators, which keep their letters.
INPUT, REGISTER, MEMORY, WIRE, READ, SELECT = "input", "r", "memory", "w", "m", "x"

# A signal and a position in it, or None and a constant 0 or 1.
Bit = tuple["Signal | None", int]
Bits = tuple[Bit, ...]
ZERO: Bit = (None, 0)
ONE: Bit = (None, 1)

_Item = TypeVar("_Item")
_MADE_UP_NAME = re.compile(r"(.*/)?(tmp\d+(_\w*_line\d+)?|const_\d+_.*)")


@dataclass(frozen=True)
class Update:
    """A clocked assignment to a register's bits from `low` on, or to a memory's word."""

    enable: Bits
    value: Bits
    low: int = 0
    address: Bits = ()


@dataclass(eq=False, repr=False)
class Signal:
    """Operands list their lowest bit first. Except in comparisons and reads, and for a select's
    condition, they are exactly as wide as the signal, so Verilog never has to extend anything.
    """

    kind: str
    width: int
    name: str | None = None
    operands: tuple[Bits, ...] = ()
    updates: list[Update] = field(default_factory=list)
    reset_value: int | None = None
    memory: "Signal | None" = None  # what a read reads
    source: Any = None  # a memory's `MemBlock`

    @cached_property
    def bits(self) -> Bits:
        return tuple((self, position) for position in range(self.width))

    @property
    def is_state(self) -> bool:
        return self.kind in (REGISTER, MEMORY)

    def uses(self) -> Iterator[Bits]:
        yield from self.operands
        for update in self.updates:
            yield from (update.enable, update.address, update.value)

    def sources(self) -> list["Signal"]:
        found = dict.fromkeys(signal for bits in self.uses() for signal, _ in bits)
        return [signal for signal in (self.memory, *found) if signal is not None]


@dataclass(frozen=True)
class Graph:
    """`signals` has all that the outputs depend on, in an order given by `dependencies`."""

    inputs: list[Signal]
    outputs: list[Signal]
    signals: list[Signal]


def read_graph(block: pyrtl.Block) -> Graph:
    """Raises `CheckError` if what the outputs depend on is not a circuit."""
    reader = _Reader(block)
    inputs, outputs = reader.ports(pyrtl.Input), reader.ports(pyrtl.Output)
    reader.connect_state()
    _drop_unused_high_bits(dependencies(outputs))
    return Graph(inputs, outputs, dependencies(outputs))


def dependencies(roots: Iterable[Signal]) -> list[Signal]:
    """The roots and all that they depend on. Only state comes before its sources."""
    order: list[Signal] = []
    done: set[Signal] = set()
    pending = list(roots)
    for root in pending:
        starts = root.sources() if root.is_state else []
        for start in (*starts, root):
            for signal in post_order(start, lambda s: [] if s.is_state else s.sources(), done):
                order.append(signal)
                if signal.is_state:
                    pending.append(signal)
    return order


def post_order(
    root: _Item, children: Callable[[_Item], Iterable[_Item]], seen: set[_Item]
) -> Iterator[_Item]:
    """What is not yet in `seen`, children first. It keeps its own stack: chains can be long."""
    if root in seen:
        return
    seen.add(root)
    stack = [(root, iter(children(root)))]
    while stack:
        for child in stack[-1][1]:
            if child not in seen:
                seen.add(child)
                stack.append((child, iter(children(child))))
                break
        else:
            yield stack.pop()[0]


def natural_order(name: str) -> tuple[list[str], str]:
    """A sorting key by which r2 precedes r10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)], name


def constant(value: int, width: int) -> Bits:
    return tuple(ONE if value >> position & 1 else ZERO for position in range(width))


def constant_value(bits: Bits) -> int | None:
    if any(signal is not None for signal, _ in bits):
        return None
    return sum(value << position for position, (_, value) in enumerate(bits))


class _Reader:
    """Wires go by `id`, because `==` on them builds logic."""

    def __init__(self, block: pyrtl.Block) -> None:
        self.wires = {id(wire): wire for wire in block.wirevector_set}
        self.drivers: dict[int, list[pyrtl.LogicNet]] = {key: [] for key in self.wires}
        self.writes: dict[int, list[pyrtl.LogicNet]] = {}
        for net in block.logic:
            if net.op == "@":
                self.writes.setdefault(net.op_param[0], []).append(net)
            else:
                self.drivers[id(net.dests[0])].append(net)
        self.seen: set[int] = set()
        self.values: dict[int, Bits] = {}
        self.memories: dict[int, Signal] = {}
        self.state: list[tuple[Signal, Any]] = []

    def ports(self, kind: type[pyrtl.WireVector]) -> list[Signal]:
        wires = [wire for wire in self.wires.values() if isinstance(wire, kind)]
        wires.sort(key=lambda wire: (_given_name(wire) is None, natural_order(wire.name)))
        for name, group in groupby(wire.name for wire in wires):
            if len(list(group)) > 1:
                raise CheckError(f"two ports are named {name!r}")
        return [signal for wire in wires for signal, _ in self.value(wire)[:1] if signal]

    def connect_state(self) -> None:
        for signal, origin in self.state:  # which grows as more is found
            if signal.kind == REGISTER:
                following = self.value(self.driver(origin).args[0])[: signal.width]
                signal.updates = list(_register_updates(signal, following))
                continue
            for net in sorted(self.writes.get(origin, []), key=_write_order):
                address, value, enable = map(self.value, net.args)
                if enable != (ZERO,):
                    signal.updates.append(Update(enable, value, address=address))

    def value(self, wire: pyrtl.WireVector) -> Bits:
        for key in post_order(id(wire), self.arguments, self.seen):
            self.values[key] = self.lower(self.wires[key])
        return self.values[id(wire)]

    def arguments(self, key: int) -> list[int]:
        wire = self.wires[key]
        if isinstance(wire, pyrtl.Input | pyrtl.Const | pyrtl.Register):
            return []
        return [id(argument) for argument in self.driver(wire).args]

    def driver(self, wire: pyrtl.WireVector) -> pyrtl.LogicNet:
        nets = self.drivers[id(wire)]
        if len(nets) != 1:
            fault = "has more than one driver" if nets else "is never driven"
            raise CheckError(f"wire {wire.name!r} {fault}")
        return nets[0]

    def lower(self, wire: pyrtl.WireVector) -> Bits:
        name, width = _given_name(wire), len(wire)
        if isinstance(wire, pyrtl.Input):
            return Signal(INPUT, width, name).bits
        if isinstance(wire, pyrtl.Register):
            register = Signal(REGISTER, width, name, reset_value=wire.reset_value)
            self.state.append((register, wire))
            return register.bits
        if isinstance(wire, pyrtl.Const):
            bits = constant(wire.val, width)
        else:
            bits = self.lower_net(self.driver(wire), width)
        if isinstance(wire, pyrtl.Output):
            return Signal(WIRE, width, name or "out", (bits,)).bits
        return Signal(WIRE, width, name, (bits,)).bits if name else bits

    def lower_net(self, net: pyrtl.LogicNet, width: int) -> Bits:
        for argument in net.args:
            if id(argument) not in self.values:
                raise CheckError(f"wire {argument.name!r} is on a combinational loop")
        operands = [self.values[id(argument)] for argument in net.args]
        match net.op:
            case "w":
                return operands[0][:width]
            case "s":
                return tuple(operands[0][position] for position in net.op_param[:width])
            case "c":
                return tuple(bit for part in reversed(operands) for bit in part)[:width]
            case "m":
                memory = self.memory(*net.op_param)
                return Signal(READ, width, operands=(operands[0],), memory=memory).bits
            case "=" | "<" | ">":
                return _comparison(net.op, *operands)
            case "x":
                return _select(operands[0], operands[2][:width], operands[1][:width])
        fitted = [(operand + (ZERO,) * width)[:width] for operand in operands]
        if net.op == "n":
            return _invert(_binary("&", *fitted))
        return _invert(*fitted) if net.op == "~" else _binary(net.op, *fitted)

    def memory(self, key: int, source: pyrtl.MemBlock) -> Signal:
        if key not in self.memories:
            self.memories[key] = Signal(MEMORY, source.bitwidth, _given_name(source), source=source)
            self.state.append((self.memories[key], key))
        return self.memories[key]


def _given_name(item: pyrtl.WireVector | pyrtl.MemBlock) -> str | None:
    return None if _MADE_UP_NAME.fullmatch(item.name) else str(item.name)


def _write_order(net: pyrtl.LogicNet) -> tuple[int, list[tuple[list[str], str]]]:
    # PyRTL's passes replace nets, and then only the wires' names are left to go by.
    built = net.op_param[1].writeport_nets
    port = next((number for number, other in enumerate(built) if other is net), -1)
    return port, [natural_order(wire.name) for wire in net.args]


def _invert(bits: Bits) -> Bits:
    value = constant_value(bits)
    if value is not None:
        return constant(~value, len(bits))
    return Signal("~", len(bits), operands=(bits,)).bits


def _binary(kind: str, left: Bits, right: Bits) -> Bits:
    zeros, ones = (ZERO,) * len(left), (ONE,) * len(left)
    neutral = {"&": ones, "|": zeros, "^": zeros, "+": zeros}.get(kind)
    dominant = {"&": zeros, "|": ones, "*": zeros}.get(kind)
    for one, other in ((left, right), (right, left)):
        if one == neutral or other == dominant:
            return other
    return Signal(kind, len(left), operands=(left, right)).bits


def _comparison(kind: str, left: Bits, right: Bits) -> Bits:
    """Decided here if the operands' ranges settle it, since linters object to such comparisons."""
    low, high = (right, left) if kind == ">" else (left, right)
    always_less, never_less = _most(low) < _least(high), _least(low) >= _most(high)
    if kind != "=" and (always_less or never_less):
        return (ONE if always_less else ZERO,)
    if kind == "=" and constant_value(left) is not None:
        left, right = right, left
    if kind == "=" and len(left) == 1 and constant_value(right) is not None:
        return left if right == (ONE,) else _invert(left)
    return Signal(kind, 1, operands=(left, right)).bits


def _least(bits: Bits) -> int:
    return sum(1 << position for position, bit in enumerate(bits) if bit == ONE)


def _most(bits: Bits) -> int:
    return sum(1 << position for position, bit in enumerate(bits) if bit != ZERO)


def _select(condition: Bits, if_set: Bits, if_clear: Bits) -> Bits:
    if condition == (ONE,) or if_set == if_clear:
        return if_set
    if condition == (ZERO,):
        return if_clear
    return Signal(SELECT, len(if_set), operands=(condition, if_set, if_clear)).bits


def _register_updates(register: Signal, following: Bits) -> Iterator[Update]:
    """One update for each stretch of bits that share a clock enable."""
    inverses: dict[Bits, Bits] = {}

    def split(position: int) -> tuple[Bits, Bit]:
        own, bit = register.bits[position], following[position]
        signal, place = bit
        if signal is not None and signal.kind == SELECT:
            condition, if_set, if_clear = signal.operands
            if if_clear[place] == own:
                return condition, if_set[place]
            if if_set[place] == own:
                return inverses.setdefault(condition, _invert(condition)), if_clear[place]
        return (ONE,), bit

    low = 0
    for enable, group in groupby(map(split, range(register.width)), key=lambda pair: pair[0]):
        value = tuple(bit for _, bit in group)
        yield Update(enable, value, low)
        low += len(value)


def _drop_unused_high_bits(signals: list[Signal]) -> None:
    """Narrow operators to what is read of them: a counter that wraps needs no carry out."""
    needed: dict[Signal | None, int] = {}
    state = [signal for signal in signals if signal.is_state]
    for signal in (*state, *(signal for signal in reversed(signals) if not signal.is_state)):
        if signal.kind in ("&", "|", "^", "~", "+", "-", "*", SELECT):
            signal.width = needed.get(signal, 0)
            signal.operands = tuple(bits[: signal.width] for bits in signal.operands)
        for bits in signal.uses():
            for source, position in bits:
                if position >= needed.get(source, 0):
                    needed[source] = position + 1
