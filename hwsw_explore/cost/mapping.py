"""Technology mapping: gates become look-up tables or standard cells, with a size and delays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import filterfalse
from math import exp2, inf, log2

from hwsw_explore.cost.target import Cells, Target
from hwsw_explore.netlist.gates import HIGH, MUX, XOR, Node, Signal

#: The nodes that feed each table or cell, by the node that it computes, inputs before their users.
Cover = dict[int, set[int]]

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
        live, fanouts = _live_gates(nodes, roots)
        self._cover: Cover = {}
        self.size: float = 0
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
            self._cover = _pack_trees(nodes, live, fanouts, technology.lut_inputs)
            _absorb_shared(self._cover, self._roots | chained, technology.lut_inputs)
            self.size = len(self._cover)
            self._delays = dict.fromkeys(self._cover, delays.level)
            self._delays |= dict.fromkeys(chained, delays.level + technology.carry_ns)
        self._doubling_ns = delays.fanout_doubling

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
                ns = delays[number] + (times[0] if len(times) == 1 else remaining(times))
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


def _live_gates(nodes: Sequence[Node], roots: Sequence[Signal]) -> tuple[list[int], list[int]]:
    """The gates on which the roots depend, and the number of each node's users among them."""
    fanouts, live = [0] * len(nodes), []
    for signal in roots:
        fanouts[signal >> 1] += 1
    for number in range(len(nodes) - 1, 0, -1):
        if fanouts[number]:
            gate, a, b, c = nodes[number]
            if gate:
                live.append(number)
                fanouts[a >> 1] += 1
                fanouts[b >> 1] += 1
                fanouts[c >> 1] += 1
    return live[::-1], fanouts


def _cell(node: Node, cells: Cells) -> tuple[float, float]:
    """A gate's size and its delay in levels. A multiplexer with a constant input is an AND."""
    gate, _, if_set, if_clear = node
    if gate == XOR:
        return cells.xor_ge, cells.xor_levels
    if gate == MUX and min(if_set, if_clear) > HIGH:
        return cells.mux_ge, cells.mux_levels
    return cells.and_ge, 1.0


def _pack_trees(
    nodes: Sequence[Node], live: Sequence[int], fanouts: list[int], lut_inputs: int
) -> Cover:
    """Look-up tables, in which each gate takes in those that feed only it: both, or the smaller."""
    cover: Cover = {}

    def pack(number: int, a: int, b: int) -> None:
        left = cover.get(a) if fanouts[a] == 1 else None
        right = cover.get(b) if fanouts[b] == 1 else None
        if left and right:
            if len(leaves := left | right) <= lut_inputs:
                del cover[a], cover[b]
                cover[number] = leaves
                return
            if len(right) < len(left):
                left, a, b = right, b, a
        elif right:
            left, a, b = right, b, a
        if left and (len(left) < lut_inputs or b in left):
            left.add(b)
            cover[number] = cover.pop(a)
        else:
            cover[number] = {a, b}

    for number in live:
        _, a, b, c = nodes[number]
        if b > HIGH and c > HIGH:
            # A multiplexer is two ANDs and an OR, since an AND may fit into the table before it.
            first = len(fanouts)
            fanouts += 1, 1
            fanouts[a >> 1] += 1
            pack(first, a >> 1, b >> 1)
            pack(first + 1, a >> 1, c >> 1)
            pack(number, first, first + 1)
        else:
            pack(number, a >> 1, b >> 1 or c >> 1)
    return cover


def _absorb_shared(cover: Cover, roots: set[int], lut_inputs: int) -> None:
    """Drop each table with an input to spare that all of its users have room to repeat."""
    users: dict[int, list[set[int]]] = {
        number: []
        for number, inputs in cover.items()
        if len(inputs) < lut_inputs and number not in roots
    }
    candidates = set(users)
    for inputs in filterfalse(candidates.isdisjoint, cover.values()):
        for each in inputs & candidates:
            users[each].append(inputs)
    for number, tables in users.items():
        inputs = cover[number]
        for table in tables:
            if len(table | inputs) > lut_inputs + 1:
                break
        else:
            for table in tables:
                table |= inputs
                table.remove(number)
            del cover[number]
