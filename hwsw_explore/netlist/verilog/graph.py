"""A PyRTL block as the graph of signals that its Verilog spells out.

Unnamed slices and concatenations dissolve into the operands that use them, constants are folded,
clock enables are split off, and signals that no output depends on are left out. Every order
follows from the ports' names and the structure, never from PyRTL's sets or its counters.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, TypeVar

import pyrtl

from hwsw_explore.netlist.arithmetic import CarryChain
from hwsw_explore.netlist.kept import KeptRegister
from hwsw_explore.netlist.order import Netlist, read_netlist
from hwsw_explore.netlist.tags import TaggedBlock
from hwsw_explore.netlist.tristate import TristateWire

# The kinds of signal beside PyRTL's own operators, which keep their letters.
INPUT, REGISTER, MEMORY, WIRE, READ, SELECT = "input", "r", "memory", "w", "m", "x"
TRISTATE = "tristate"
#: A wire of the top module that a submodule drives.
NET = "net"
#: Wires through which synthesis must not merge logic.
BOUNDARY = "boundary"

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
    """A node of the graph: a port, a named wire, an operator's result, a register or a memory.

    Operands list their lowest bit first. Except in comparisons and reads, and for a condition, they
    are exactly as wide as the signal, so Verilog never has to extend anything. Those of a tri-state
    bus are each driver's enable and value in turn.
    """

    kind: str
    width: int
    name: str | None = None
    operands: tuple[Bits, ...] = ()
    updates: list[Update] = field(default_factory=list)
    reset_value: int | None = None
    kept: bool = False  # a register that synthesis must not merge with its copies
    is_chain: bool = False  # a sum that is a `CarryChain`
    memory: "Signal | None" = None  # what a read reads
    source: Any = None  # a memory's `MemBlock`
    component: str | None = None  # the tag of the net that computes or writes it, or reads a ROM
    low: int = 0  # the number of its lowest bit in the text
    is_labelled: bool = False  # whether its name is only a label, which gives way to a wire's name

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

    def rewire(self, moved: Mapping[Bit, Bit]) -> None:
        """Read each bit that has moved from its new place."""

        def new(bits: Bits) -> Bits:
            return tuple(map(moved.get, bits, bits))

        self.operands = tuple(map(new, self.operands))
        self.updates = [
            Update(new(each.enable), new(each.value), each.low, new(each.address))
            for each in self.updates
        ]

    def name_of_part(self, positions: Sequence[int], is_alone: bool) -> tuple[str | None, int]:
        """The `name` and `low` of neighbouring bits. Beside other parts, the name has their range.

        >>> word = Signal(WIRE, 8, "word")
        >>> [word.name_of_part(*each) for each in (([2, 3], True), ([2, 3], False), ([5], True))]
        [('word', 2), ('word_bits3_2', 2), ('word_bit5', 0)]
        """
        low, high = self.low + positions[0], self.low + positions[-1]
        if not self.name or self.width == 1:
            return self.name, 0
        if low == high:
            return f"{self.name}_bit{low}", 0
        return self.name if is_alone else f"{self.name}_bits{high}_{low}", low


@dataclass(frozen=True)
class SignalGraph:
    """A module's ports, and all the signals that its outputs depend on, in `dependencies` order."""

    inputs: list[Signal]
    outputs: list[Signal]
    signals: list[Signal]


def read_graph(block: pyrtl.Block) -> SignalGraph:
    """Build the signal graph of a block. Raises `CheckError` if the block is not a circuit."""
    netlist = read_netlist(block)
    reader = _Reader(netlist)
    inputs, outputs = reader.ports(netlist.inputs), reader.ports(netlist.outputs)
    return SignalGraph(inputs, outputs, dependencies(outputs))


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
    """Depth-first traversal, children first, of what is not yet in `seen`. It does not recurse."""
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


def stretches(positions: Iterable[int]) -> list[list[int]]:
    """Numbers in groups of consecutive ones.

    >>> stretches({5, 1, 0})
    [[0, 1], [5]]
    """
    groups = groupby(enumerate(sorted(positions)), key=lambda pair: pair[1] - pair[0])
    return [[position for _, position in group] for _, group in groups]


def component_of(bit: Bit) -> str | None:
    """The component of the operator or register that drives a bit, through any named wires."""
    signal, position = bit
    while signal is not None and signal.kind == WIRE:
        signal, position = signal.operands[0][position]
    return signal.component if signal else None


def constant(value: int, width: int) -> Bits:
    return tuple(ONE if value >> position & 1 else ZERO for position in range(width))


def constant_value(bits: Bits) -> int | None:
    if any(signal is not None for signal, _ in bits):
        return None
    return sum(value << position for position, (_, value) in enumerate(bits))


class _Reader:
    """Lowers each net to bits of signals. Wires go by `id`, because `==` on them builds logic."""

    def __init__(self, netlist: Netlist) -> None:
        block = netlist.block
        self.tags = block.component_of if isinstance(block, TaggedBlock) else {}
        self.labels = block.labels if isinstance(block, TaggedBlock) else {}
        self.wires = block.wirevector_by_name
        self.values: dict[int, Bits] = {}
        self.products: dict[tuple[str | None, frozenset[Bits]], Bits] = {}
        for wire in netlist.constants:
            self.define(wire, constant(wire.val, len(wire)))
        for wire in netlist.inputs:
            self.values[id(wire)] = Signal(INPUT, len(wire), _given_name(wire)).bits
        for wire in netlist.registers:
            register = Signal(REGISTER, len(wire), _given_name(wire), reset_value=wire.reset_value)
            register.kept = isinstance(wire, KeptRegister)
            self.values[id(wire)] = register.bits
        self.memories = {
            each.id: Signal(MEMORY, each.bitwidth, _given_name(each), source=each)
            for each in netlist.memories
        }
        for net in netlist.nets:
            self.add(net)

    def signal_of(self, wire: pyrtl.WireVector) -> Signal:
        """The signal of a port or a register."""
        signal, _ = self.values[id(wire)][0]
        assert signal is not None
        return signal

    def ports(self, wires: Iterable[pyrtl.WireVector]) -> list[Signal]:
        named_first = sorted(wires, key=lambda wire: _given_name(wire) is None)
        return [self.signal_of(wire) for wire in named_first]

    def add(self, net: pyrtl.LogicNet) -> None:
        operands = [self.values[id(argument)] for argument in net.args]
        component = self.tags.get(net)
        if net.op == "@":
            memory, (address, value, enable) = self.memories[net.op_param[0]], operands
            memory.component = component
            if enable != (ZERO,):
                memory.updates.append(Update(enable, value, address=address))
            return
        (wire,) = net.dests
        if net.op == REGISTER:
            register = self.signal_of(wire)
            register.component = component
            register.updates = list(_register_updates(register, operands[0]))
            return
        bits = self.lower(net, operands, len(wire))
        result = bits[0][0]
        # A net that folds away yields one of its operands, which another component may have built.
        if result and net.op not in "wsc" and all(result is not each[0][0] for each in operands):
            result.component, result.is_chain = component, isinstance(wire, CarryChain)
            if result.memory and not result.memory.component:
                result.memory.component = component
        self.define(wire, bits, component)

    def define(self, wire: pyrtl.WireVector, bits: Bits, component: str | None = None) -> None:
        name = _given_name(wire)
        if isinstance(wire, TristateWire):
            operands = (self.values[id(self.wires[n])] for pair in wire.drivers for n in pair)
            bus = Signal(TRISTATE, len(wire), name, tuple(operands), component=component)
            bits = bus.bits
        elif isinstance(wire, pyrtl.Output):
            bits = Signal(WIRE, len(wire), name or "out", (bits,), component=component).bits
        elif label := name or self.labels.get(wire.name):
            alias = Signal(WIRE, len(wire), label, (bits,), component=component)
            alias.is_labelled = not name
            # Constants at either end go round the wire, and so reach into other modules.
            if varying := [position for position, (signal, _) in enumerate(bits) if signal]:
                low, end = varying[0], varying[-1] + 1
                bits = bits[:low] + alias.bits[low:end] + bits[end:]
        self.values[id(wire)] = bits

    def lower(self, net: pyrtl.LogicNet, operands: list[Bits], width: int) -> Bits:
        match net.op:
            case "w":
                return operands[0][:width]
            case "s":
                return tuple(operands[0][position] for position in net.op_param[:width])
            case "c":
                return tuple(bit for part in reversed(operands) for bit in part)[:width]
            case "m":
                memory = self.memories[net.op_param[0]]
                return Signal(READ, width, operands=(operands[0],), memory=memory).bits
            case "=" | "<" | ">":
                return _comparison(net.op, *operands)
            case "x":
                return _select(operands[0], operands[2][:width], operands[1][:width])
        fitted = [(operand + (ZERO,) * width)[:width] for operand in operands]
        if net.op == "*":
            # Synthesis cannot merge equal products once each is cut to the bits that are read.
            key = self.tags.get(net), frozenset(fitted)
            return self.products.setdefault(key, _binary(net.op, *fitted))
        if net.op == "n":
            return _invert(_binary("&", *fitted))
        return _invert(*fitted) if net.op == "~" else _binary(net.op, *fitted)


def _given_name(item: pyrtl.WireVector | pyrtl.MemBlock) -> str | None:
    return None if _MADE_UP_NAME.fullmatch(item.name) else str(item.name)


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
    """A comparison, or a constant if the operands' ranges settle it: linters object to those."""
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
