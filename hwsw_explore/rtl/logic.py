"""Small pieces of control logic."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from functools import reduce
from operator import or_

from pyrtl import Const, WireVector, concat_list, select, working_block

from hwsw_explore.units.wires import resize


def component(name: str) -> AbstractContextManager[None]:
    """The nets that are built meanwhile belong to this line of the breakdown."""
    tagging: AbstractContextManager[None] = working_block().component(name)
    return tagging


def any_of(wires: Iterable[WireVector]) -> WireVector:
    listed = list(wires)
    return reduce(or_, listed) if listed else Const(0, 1)


def equals(wire: WireVector | None, value: int) -> WireVector:
    """A comparison with a number. None stands for a field without bits, which is always 0."""
    if wire is None or value >> len(wire):
        return Const(int(wire is None and value == 0), 1)
    return wire == Const(value, len(wire))


def choose(index: WireVector | None, options: Sequence[WireVector]) -> WireVector:
    """A multiplexer tree. An index beyond the options gives one of them."""
    level = list(options)
    for place in range((len(options) - 1).bit_length()):
        assert index is not None
        bit = index[place]
        pairs = (level[first : first + 2] for first in range(0, len(level), 2))
        level = [
            pair[0] if pair[0] is pair[-1] else select(bit, pair[1], pair[0]) for pair in pairs
        ]
    return level[0]


def encode(lines: Sequence[WireVector]) -> WireVector | None:
    """The number of the one line that is high, or None if there is no choice."""
    places = range((len(lines) - 1).bit_length())
    bits = [any_of(on for n, on in enumerate(lines) if n >> place & 1) for place in places]
    return concat_list(bits) if bits else None


def choose_active(options: Sequence[tuple[WireVector, WireVector]]) -> WireVector:
    """The value whose condition holds, of which there is at most one."""
    return choose(encode([on for on, _ in options]), [value for _, value in options])


def named(name: str, value: WireVector) -> WireVector:
    """The same value under a name, for readers of the Verilog and of waveforms."""
    wire = WireVector(len(value), name)
    wire <<= value
    return wire


def plus(wire: WireVector, amount: int) -> WireVector:
    """A counter's next value. It wraps around."""
    return resize(wire + Const(amount % (1 << len(wire)), len(wire)), len(wire))
