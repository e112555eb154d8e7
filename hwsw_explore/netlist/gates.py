"""Logic as single-bit gates, with constants folded and equal gates merged."""

from collections.abc import Callable, Sequence

#: A signal is twice its node's number, plus one if it is inverted. Node 0 is the constant.
Signal = int
LOW, HIGH = 0, 1

# Plain numbers, since an Enum in every node would keep the garbage collector busy.
SOURCE, AND, XOR, MUX = range(4)
#: The kinds from `CARRY` on are an FPGA's own: the two outputs of a place in a carry chain, a DSP
#: block, and the wiring that gathers a block's inputs or stands for one of its outputs.
CARRY, SUM, DSP, PINS = range(4, 8)

#: A gate and its three inputs, of which those that it lacks are LOW. A multiplexer's are the
#: select, the choice if that is set, and the choice if it is clear.
Node = tuple[int, Signal, Signal, Signal]


class Gates:
    """A network in which every node comes after its inputs."""

    def __init__(self) -> None:
        self.nodes: list[Node] = [(SOURCE, LOW, LOW, LOW)]
        self._known: dict[Node, Signal] = {}

    def sources(self, count: int) -> list[Signal]:
        return self.copies(self.nodes[0], count)

    def copies(self, node: Node, count: int) -> list[Signal]:
        """So many different signals, whose nodes look alike."""
        first = len(self.nodes)
        self.nodes += [node] * count
        return list(range(2 * first, 2 * len(self.nodes), 2))

    def both(self, a: Signal, b: Signal) -> Signal:
        if a > b:
            a, b = b, a
        if a == LOW or a ^ b == 1:
            return LOW
        return b if a in (HIGH, b) else self.node((AND, a, b, LOW))

    def either(self, a: Signal, b: Signal) -> Signal:
        return self.both(a ^ 1, b ^ 1) ^ 1

    def differ(self, a: Signal, b: Signal) -> Signal:
        if a > b:
            a, b = b, a
        if a <= HIGH or a ^ b <= 1:
            return a ^ b
        return self.node((XOR, a & ~1, b & ~1, LOW)) ^ (a ^ b) & 1

    def choose(self, select: Signal, if_set: Signal, if_clear: Signal) -> Signal:
        """A multiplexer. One with a constant input stays one: a flip-flop's reset may absorb it."""
        if select & 1:
            select, if_set, if_clear = select ^ 1, if_clear, if_set
        if select == LOW or if_set == if_clear:
            return if_clear
        if if_set <= HIGH and if_clear <= HIGH:
            return select ^ if_clear
        return self.node((MUX, select, if_set, if_clear))

    def all_of(self, signals: Sequence[Signal]) -> Signal:
        return _tree(self.both, signals) if signals else HIGH

    def pick(self, index: Sequence[Signal], options: Sequence[Signal]) -> Signal:
        """A tree of multiplexers, with the index's lowest bit next to the options."""
        for bit in index:
            pairs = (options[first : first + 2] for first in range(0, len(options), 2))
            options = [self.choose(bit, pair[-1], pair[0]) for pair in pairs]
        return options[0]

    def add(self, a: Sequence[Signal], b: Sequence[Signal], carry: Signal) -> list[Signal]:
        """The sum's bits from the lowest up, and then the carry."""
        differs = list(map(self.differ, a, b))
        passes, carries = [LOW, *differs], [carry, *map(self.both, a, b)]
        # A Brent-Kung tree, as synthesis would build: up in doubling strides, and down again.
        strides = [1 << level for level in range(len(a).bit_length())]
        sweeps = [(stride, 2 * stride - 1) for stride in strides]
        sweeps += [(stride, 3 * stride - 1) for stride in reversed(strides)]
        for stride, first in sweeps:
            for place in range(first, len(carries), 2 * stride):
                passed = self.both(passes[place], carries[place - stride])
                carries[place] = self.either(carries[place], passed)
                passes[place] = self.both(passes[place], passes[place - stride])
        return [*map(self.differ, differs, carries), carries[-1]]

    def finish(self) -> list[Node]:
        """The nodes. Forgetting how to merge gates frees half of a large network's memory."""
        self._known = {}
        return self.nodes

    def node(self, node: Node) -> Signal:
        """The node's signal. It is added as it is, unless an equal one is there."""
        fresh = 2 * len(self.nodes)
        signal = self._known.setdefault(node, fresh)
        if signal == fresh:
            self.nodes.append(node)
        return signal


def _tree(join: Callable[[Signal, Signal], Signal], signals: Sequence[Signal]) -> Signal:
    while len(signals) > 1:
        pairs = [join(*pair) for pair in zip(signals[::2], signals[1::2], strict=False)]
        signals = [*pairs, *signals[2 * len(pairs) :]]
    return signals[0]
