"""Layered drawing of a directed acyclic graph, after Sugiyama, Tagawa and Toda 1981."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import numpy as np

_SWEEPS = 12
#: The relative width of a dummy node, which stands for an edge in a layer that it crosses.
_DUMMY_WIDTH = 0.25


@dataclass(frozen=True)
class GraphLayout:
    """The (x, layer) of each node, and of the points along each edge. Nodes are 1 or more apart."""

    places: list[tuple[float, int]]
    routes: list[list[tuple[float, int]]]


def lay_out(count: int, edges: Sequence[tuple[int, int]]) -> GraphLayout:
    """Place `count` nodes in layers. Every edge must lead to a node with a higher number.

    >>> [layer for _, layer in lay_out(3, [(0, 2), (1, 2)]).places]
    [0, 0, 1]
    """
    layer = _layers(count, edges)
    # The edges from one node share their dummy nodes, which keeps a much-used value one line.
    dummies: dict[tuple[int, int], int] = {}
    chains = []
    for source, target in edges:
        for level in range(layer[source] + 1, layer[target]):
            if dummies.setdefault((source, level), len(layer)) == len(layer):
                layer.append(level)
        between = (dummies[source, level] for level in range(layer[source] + 1, layer[target]))
        chains.append([source, *between, target])
    links = list(dict.fromkeys(link for chain in chains for link in pairwise(chain)))
    widths = [1.0] * count + [_DUMMY_WIDTH] * len(dummies)
    x = _arrange(layer, links, widths)
    places = list(zip(x, layer, strict=True))
    return GraphLayout(places[:count], [[places[node] for node in chain] for chain in chains])


def _layers(count: int, edges: Sequence[tuple[int, int]]) -> list[int]:
    """Each node's layer: the earliest possible, or just above its first successor if it has one."""
    layer, readers = [0] * count, defaultdict(list)
    for source, target in sorted(edges):
        layer[target] = max(layer[target], layer[source] + 1)
        readers[source].append(target)
    for node in sorted(readers, reverse=True):
        layer[node] = min(layer[reader] for reader in readers[node]) - 1
    return layer


def _arrange(layer: list[int], links: list[tuple[int, int]], widths: list[float]) -> list[float]:
    """Each node's x, by the barycentre method: sweeps move it to the mean of its neighbours."""
    rows: list[list[int]] = [[] for _ in range(max(layer) + 1)]
    for node, level in enumerate(layer):
        rows[level].append(node)
    above, below = defaultdict(list), defaultdict(list)
    for source, target in links:
        above[target].append(source)
        below[source].append(target)
    x = [0.0] * len(layer)
    sides = [[above], [below]] * _SWEEPS + [[above, below]] * _SWEEPS
    for sweep, side in enumerate(sides):
        for row in rows[:: -1 if sweep % 2 else 1]:
            near = {node: [x[other] for each in side for other in each[node]] for node in row}
            wanted = {node: fmean(near[node] or [x[node]]) for node in row}
            row.sort(key=wanted.__getitem__)
            places = _without_overlap(
                [wanted[node] for node in row], [widths[node] for node in row]
            )
            for node, place in zip(row, places, strict=True):
                x[node] = place
    return x


def _without_overlap(wanted: list[float], widths: list[float]) -> list[float]:
    """The nearest places, in this order, at which nothing overlaps: isotonic regression."""
    offsets = np.cumsum(widths) - np.array(widths) / 2
    pools: list[list[float]] = []
    for value in np.array(wanted) - offsets:
        pools.append([float(value)])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return list(offsets + [fmean(pool) for pool in pools for _ in pool])
