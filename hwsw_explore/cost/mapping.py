"""Technology mapping: gates become look-up tables or standard cells, with a size and delays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import exp2, inf, log2

from hwsw_explore.cost.target import Cells, Target
from hwsw_explore.netlist.gates import HIGH, MUX, XOR, Node, Signal

#: The nodes that feed each table or cell, by the node that it computes, inputs before their users.
Cover = dict[int, tuple[int, ...]]

NO_PATH = -inf


class Mapped:
    """The logic that `roots` depend on. `size` is in look-up tables or gate equivalents."""

    def __init__(self, nodes: Sequence[Node], roots: Sequence[Signal], target: Target) -> None:
        technology, delays = target.technology, target.delays
        root_nodes = [signal >> 1 for signal in roots]
        self._roots = set(root_nodes)
        self._lut_inputs = 0 if isinstance(technology, Cells) else technology.lut_inputs
        self._cover = _live_gates(nodes, root_nodes)
        self._delays = [0.0] * len(nodes)
        self.size = 0.0
        if isinstance(technology, Cells):
            for number in self._cover:
                size, levels = _cell(nodes[number], technology)
                self.size += size
                self._delays[number] = levels * delays.level
        else:
            self._cover, count = _split_multiplexers(self._cover, nodes)
            self._delays = [0.0] * count
            _pack_trees(self._cover, self._fanouts(root_nodes), technology.lut_inputs)
            _absorb_shared(self._cover, self._roots, technology.lut_inputs)
            self.size = len(self._cover)
            for number in self._cover:
                self._delays[number] = delays.level
        self._doubling_ns = delays.fanout_doubling

    def longest_paths(self, ends: Iterable[Signal], *starts: Iterable[Signal]) -> list[float]:
        """Nanoseconds to `ends` from each group of `starts`, or NO_PATH.

        A signal reaches its users through a binary tree that serves the most urgent first. Two
        equally urgent branches cost one doubling, and one with time to spare costs nearly nothing.
        """
        doubling = self._doubling_ns
        remaining = [NO_PATH] * len(self._delays)

        def branch(numbers: Iterable[int], ns: float) -> None:
            for number in numbers:
                other = remaining[number]
                if other == NO_PATH:
                    remaining[number] = ns
                elif other > ns:
                    remaining[number] = other + doubling * log2(1 + exp2((ns - other) / doubling))
                else:
                    remaining[number] = ns + doubling * log2(1 + exp2((other - ns) / doubling))

        branch((signal >> 1 for signal in ends), 0.0)
        for number, inputs in reversed(self._cover.items()):
            if remaining[number] != NO_PATH:
                branch(inputs, remaining[number] + self._delays[number])
        return [max((remaining[each >> 1] for each in group), default=NO_PATH) for group in starts]

    def spare_inputs(self, signals: Iterable[Signal]) -> list[int]:
        """For each signal that only look-up tables use, the fewest inputs that any has to spare."""
        wanted = {signal >> 1 for signal in signals} - self._roots
        widest: dict[int, int] = {}
        for inputs in self._cover.values():
            for number in wanted.intersection(inputs):
                widest[number] = max(widest.get(number, 0), len(inputs))
        return [max(0, self._lut_inputs - used) for used in widest.values()]

    def inputs_of(self, signal: Signal) -> int:
        return len(self._cover.get(signal >> 1, ()))

    def _fanouts(self, roots: Sequence[int]) -> list[int]:
        fanouts = [0] * len(self._delays)
        for inputs in (roots, *self._cover.values()):
            for number in inputs:
                fanouts[number] += 1
        return fanouts


def _live_gates(nodes: Sequence[Node], roots: Sequence[int]) -> Cover:
    live = set(roots)
    backwards = []
    for number in range(len(nodes) - 1, 0, -1):
        gate, a, b, c = nodes[number]
        if gate and number in live:
            live.remove(number)
            inputs = tuple({a >> 1, b >> 1, c >> 1} - {0})
            live.update(inputs)
            backwards.append((number, inputs))
    return dict(reversed(backwards))


def _cell(node: Node, cells: Cells) -> tuple[float, float]:
    """A gate's size and its delay in levels. A multiplexer with a constant input is an AND."""
    gate, _, if_set, if_clear = node
    if gate == XOR:
        return cells.xor_ge, cells.xor_levels
    if gate == MUX and min(if_set, if_clear) > HIGH:
        return cells.mux_ge, cells.mux_levels
    return cells.and_ge, 1.0


def _split_multiplexers(cover: Cover, nodes: Sequence[Node]) -> tuple[Cover, int]:
    """Two ANDs and an OR for each, since an AND may fill a spare input of the table before it."""
    split: Cover = {}
    count = len(nodes)
    for number, inputs in cover.items():
        if len(inputs) == 3:
            select, if_set, if_clear = (signal >> 1 for signal in nodes[number][1:])
            split[count], split[count + 1] = (select, if_set), (select, if_clear)
            inputs = (count, count + 1)
            count += 2
        split[number] = inputs
    return split, count


def _pack_trees(cover: Cover, fanouts: Sequence[int], lut_inputs: int) -> None:
    """Each two-input gate swallows the tables that feed only it: both, or else the smaller."""
    for number, inputs in list(cover.items()):
        private = [each for each in inputs if fanouts[each] == 1 and each in cover]
        if len(private) == 2 and len(cover[private[0]]) > len(cover[private[1]]):
            private.reverse()
        while private:
            leaves = set(inputs).difference(private).union(*map(cover.__getitem__, private))
            if len(leaves) <= lut_inputs:
                cover[number] = tuple(leaves)
                for each in private:
                    del cover[each]
                break
            private.pop()


def _absorb_shared(cover: Cover, roots: set[int], lut_inputs: int) -> None:
    """Drop each table that all of its users have room to repeat."""
    users: dict[int, list[int]] = defaultdict(list)
    for number, inputs in cover.items():
        for each in inputs:
            if each in cover and each not in roots:
                users[each].append(number)
    for number in [each for each in cover if each in users]:
        inputs = cover[number]
        if all(len({*cover[user], *inputs}) <= lut_inputs + 1 for user in users[number]):
            for user in users[number]:
                cover[user] = tuple({*cover[user], *inputs} - {number})
            del cover[number]
