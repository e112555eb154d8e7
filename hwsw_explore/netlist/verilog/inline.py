"""Which expressions are written where they are used, and how bits group into runs of text."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from hwsw_explore.netlist.verilog.graph import BOUNDARY, READ, WIRE, Bits, Signal, SignalGraph

# An expression with more operators and operands than this gets a wire of its own.
_LARGEST_INLINED = 7


class BitRun(NamedTuple):
    """Neighbouring bits of a signal from `start` up, or a constant whose value is `start`."""

    signal: Signal | None
    start: int
    width: int


def runs_of(bits: Bits) -> list[tuple[BitRun, int]]:
    """The runs, highest first, each with the number of times that it repeats."""
    runs = []
    signal, start, width = None, 0, 0
    for source, position in bits:
        if width and source is signal and (source is None or position == start + width):
            start |= 0 if source else position << width
            width += 1
        else:
            runs.append(BitRun(signal, start, width))
            signal, start, width = source, position, 1
    runs.append(BitRun(signal, start, width))
    return [(run, len(list(copies))) for run, copies in groupby(reversed(runs)) if run.width]


def choose_inlined(graph: SignalGraph) -> set[Signal]:
    """The small unnamed expressions that are used once, and whole: Verilog cannot slice them."""
    used = {
        signal: [run for bits in signal.uses() for run, _ in runs_of(bits)]
        for signal in graph.signals
    }
    uses = Counter(run.signal for runs in used.values() for run in runs)
    pinned = {
        run.signal
        for runs in used.values()
        for run in runs
        if run.signal and run.width < run.signal.width
    }
    pinned.update(signal for signal in graph.signals if signal.kind == BOUNDARY)
    for signal in graph.signals:
        # Tools disagree on the width in which to evaluate an index.
        addresses = signal.operands if signal.kind == READ else [u.address for u in signal.updates]
        pinned.update(source for bits in addresses for source, _ in bits if source)

    candidates = {s for s in graph.signals if s.operands and not s.name and uses[s] == 1} - pinned
    sizes: dict[Signal | None, int] = {}
    for signal in filter(candidates.__contains__, graph.signals):
        size = 1 + sum(sizes.get(run.signal, 1) for run in used[signal])
        if size <= _LARGEST_INLINED:
            sizes[signal] = size
    # The whole right-hand side of an assignment needs no second name, however large it is.
    assigned = [signal.operands[0] for signal in graph.signals if signal.kind in (WIRE, BOUNDARY)]
    assigned += [update.value for signal in graph.signals for update in signal.updates]
    whole = {bits[0][0] for bits in assigned if bits[0][0] is bits[-1][0]}
    return {signal for signal in candidates if signal in sizes or signal in whole}
