"""A cover of a network of gates with look-up tables, for area."""

from collections.abc import Sequence
from itertools import filterfalse

from hwsw_explore.netlist.gates import CARRY, HIGH, Node, Signal

#: The nodes that feed each table or cell, by the node that it computes, inputs before their users.
Cover = dict[int, set[int]]


def live_gates(nodes: Sequence[Node], roots: Sequence[Signal]) -> tuple[list[int], list[int]]:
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


def cover_with_luts(
    nodes: Sequence[Node], live: Sequence[int], fanouts: list[int], roots: set[int], lut_inputs: int
) -> Cover:
    """The tables for what `live_gates` has found. Each node among the `roots` keeps its own.

    The nodes of carry chains and DSP blocks are in the cover too, each with just its own inputs.
    """
    hard = [number for number in live if nodes[number][0] >= CARRY]
    pinned = {signal >> 1 for number in hard for signal in nodes[number][1:]}.union(hard)
    for number in pinned:
        fanouts[number] += 1
    roots = roots | pinned
    cover = _pack_trees(nodes, live, fanouts, lut_inputs)
    _absorb_shared(cover, roots, lut_inputs)
    if hard:
        # A full adder has room for the logic before it only once its own shared XOR has gone.
        _absorb_shared(cover, roots, lut_inputs)
    return cover


def nearest_gate(nodes: Sequence[Node], table: int) -> int:
    """A table's own node. If it ends at an AND within a multiplexer, that AND's data input."""
    if table < len(nodes):
        return table
    multiplexer, side = divmod(table - len(nodes), 2)
    return nodes[multiplexer][2 + side] >> 1


def _pack_trees(
    nodes: Sequence[Node], live: Sequence[int], fanouts: list[int], lut_inputs: int
) -> Cover:
    """Look-up tables, in which each gate takes in those that feed only it: both, or the smaller."""
    cover: Cover = {}
    fanouts = fanouts + [1] * (2 * len(nodes))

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
        gate, a, b, c = nodes[number]
        if gate >= CARRY:
            cover[number] = {a >> 1, b >> 1, c >> 1} - {0}
        elif b > HIGH and c > HIGH:
            # A multiplexer is two ANDs and an OR, since an AND may fit into the table before it.
            first = len(nodes) + 2 * number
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
