"""Liveness analysis of a program's state, between its blocks."""

from collections.abc import Iterable, Mapping
from functools import cache

from hwsw_explore.ir.flow import Call, DigitLoop, Flow, Repeat
from hwsw_explore.ir.graph import Block

_Names = frozenset[str]


def live_after_blocks(
    flow: Flow, blocks: Mapping[str, Block], outputs: Iterable[str]
) -> dict[str, _Names]:
    """For each block, the state that may be read after it, wherever in the flow it runs."""
    found: dict[str, _Names] = dict.fromkeys(blocks, frozenset())

    @cache
    def effect(name: str) -> tuple[set[str], set[str]]:
        return blocks[name].reads(), blocks[name].writes()

    def before(sequence: Flow, live: _Names) -> _Names:
        for node in reversed(sequence):
            if isinstance(node, str):
                found[node] |= live
                reads, writes = effect(node)
                live = live - writes | reads
            elif isinstance(node, Call):
                live = before(node.body, live)
            elif isinstance(node, Repeat):
                live = before(node.body, live | before(node.body, live))
            elif isinstance(node, DigitLoop):
                # The first pass finds what a round reads, and the second keeps that for the next.
                for _ in range(2):
                    live = live.union(*(before(row, live) for row in node.rows))
        return live

    before(flow, frozenset(outputs))
    return found
