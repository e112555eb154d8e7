"""Technology mapping: gates become look-up tables or standard cells, with a size and delays."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import exp2, inf, log2

from hwsw_explore.cost.target import Cells, Fabric, Target
from hwsw_explore.netlist.gates import (
    CARRY,
    DSP,
    HIGH,
    LOW,
    MUX,
    PINS,
    SUM,
    XOR,
    Node,
    Signal,
)
from hwsw_explore.netlist.hard import is_logic
from hwsw_explore.netlist.lut_cover import Cover, cover_with_luts, live_gates

NO_PATH = -inf


class Mapped:
    """The logic that `roots` depend on. `size` is in look-up tables or gate equivalents.

    The `carried` signals leave a carry chain, if the target gives those a delay.
    """

    def __init__(
        self,
        nodes: Sequence[Node],
        roots: Sequence[Signal],
        target: Target,
        carried: Sequence[Signal] = (),
    ) -> None:
        technology, delays = target.technology, target.delays
        self._roots = {signal >> 1 for signal in roots}
        live, fanouts = live_gates(nodes, roots)
        self._cover: Cover = {}
        self.size: float = 0
        self.dsps = 0
        self._dedicated: set[int] = set()  # the nodes whose wires have no fan-out to buffer
        if isinstance(technology, Cells):
            self._lut_inputs, self._delays = 0, {}
            for number in live:
                _, a, b, c = node = nodes[number]
                self._cover[number] = {a >> 1, b >> 1, c >> 1} - {0}
                size, levels = _cell(node, technology)
                self.size += size
                self._delays[number] = levels * delays.level
        else:
            self._lut_inputs = technology.lut_inputs
            chained = {each >> 1 for each in carried if technology.carry_ns and fanouts[each >> 1]}
            for number in chained:  # no table reaches into a chain
                fanouts[number] += 1
            kept = self._roots | chained
            self._cover = cover_with_luts(nodes, live, fanouts, kept, technology.lut_inputs)
            self.size = len(self._cover)
            self._delays = dict.fromkeys(self._cover, delays.level)
            self._delays |= dict.fromkeys(chained, delays.level + technology.carry_ns)
            if hard := {number: nodes[number] for number in live if nodes[number][0] >= CARRY}:
                self._add_hard_arithmetic(nodes, hard, target)
        self._doubling_ns = delays.fanout_doubling

    def _add_hard_arithmetic(
        self, nodes: Sequence[Node], hard: Mapping[int, Node], target: Target
    ) -> None:
        """Give the nodes of carry chains and DSP blocks their own sizes and delays."""
        fabric, level_ns = target.technology, target.delays.level
        assert isinstance(fabric, Fabric)
        pins = {signal for node in hard.values() for signal in node[1:] if signal > HIGH}
        self._roots |= {signal >> 1 for signal in pins}
        self._dedicated = {number for number, node in hard.items() if node[0] in (CARRY, DSP)}
        self.dsps = sum(node[0] == DSP for node in hard.values())
        self.size -= len(hard)
        if not target.has_open_chains:
            # A table for each place and for the last carry, in pairs.
            carries_in = [node[3] for node in hard.values() if node[0] == CARRY]
            self.size += len(carries_in) + 1.5 * carries_in.count(LOW)
        if not fabric.has_default_flow:  # where an inverter counts as a table
            self.size += sum(signal & 1 and not is_logic(nodes, signal >> 1) for signal in pins)
        # All of a component's delays will be stretched with its wires, but these do not grow.
        stretch = fabric.wire_stretch(self.size)
        ns = {
            CARRY: fabric.chain_bit_levels * level_ns / stretch,
            SUM: fabric.chain_levels * level_ns,
            DSP: fabric.dsp.ns / stretch if fabric.dsp else 0.0,
            PINS: 0.0,
        }
        self._delays |= {number: ns[node[0]] for number, node in hard.items()}

    @property
    def has_hard_arithmetic(self) -> bool:
        return bool(self._dedicated)

    def longest_paths(self, ends: Iterable[Signal], *starts: Iterable[Signal]) -> list[float]:
        """Nanoseconds to `ends` from each group of `starts`, or NO_PATH.

        A signal reaches its users through a binary tree that serves the most urgent first. Two
        equally urgent branches cost one doubling, and one with time to spare costs nearly nothing.
        """
        doubling, delays = self._doubling_ns, self._delays
        # For each node, the time that its signal still needs on each of its branches.
        branches: dict[int, list[float]] = defaultdict(list)

        def remaining(times: list[float]) -> float:
            worst = max(times)
            if min(times) == worst or not doubling:
                return worst + doubling * log2(len(times))
            return worst + doubling * log2(sum([exp2((ns - worst) / doubling) for ns in times]))

        for signal in ends:
            branches[signal >> 1].append(0.0)
        for number, inputs in reversed(self._cover.items()):
            if number in branches:
                times = branches[number]
                unbuffered = len(times) == 1 or number in self._dedicated
                ns = delays[number] + (max(times) if unbuffered else remaining(times))
                for each in inputs:
                    branches[each].append(ns)
        return [
            max([remaining(branches[s >> 1]) for s in group if s >> 1 in branches], default=NO_PATH)
            for group in starts
        ]

    def spare_inputs(self, signals: Iterable[Signal]) -> dict[Signal, int]:
        """For each signal that only look-up tables use, the fewest inputs that any has to spare."""
        wanted, spare = {signal >> 1 for signal in signals} - self._roots, {}
        users = [inputs for inputs in self._cover.values() if not wanted.isdisjoint(inputs)]
        for inputs in sorted(users, key=len):
            for number in inputs & wanted:
                spare[2 * number] = self._lut_inputs - len(inputs)
        return spare

    def inputs_of(self, signal: Signal) -> int:
        return len(self._cover.get(signal >> 1, ()))


def _cell(node: Node, cells: Cells) -> tuple[float, float]:
    """A gate's size and its delay in levels. A multiplexer with a constant input is an AND."""
    gate, _, if_set, if_clear = node
    if gate == XOR:
        return cells.xor_ge, cells.xor_levels
    if gate == MUX and min(if_set, if_clear) > HIGH:
        return cells.mux_ge, cells.mux_levels
    return cells.and_ge, 1.0
