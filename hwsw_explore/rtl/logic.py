"""Small pieces of control logic, for use within a component's `build`."""

from collections.abc import Iterable, Sequence

from pyrtl import Const, Output, Register, WireVector, concat_list, select

from hwsw_explore.units.wires import resize


def index_bits(options: int) -> int:
    """The width of an index that chooses among so many options."""
    return max(options - 1, 0).bit_length()


def any_of(wires: Iterable[WireVector]) -> WireVector:
    """A balanced tree of ORs."""
    level = list(wires) or [Const(0, 1)]
    while len(level) > 1:
        pairs = [a | b for a, b in zip(level[::2], level[1::2], strict=False)]
        level = pairs + level[2 * len(pairs) :]
    return level[0]


def equals(wire: WireVector | None, value: int) -> WireVector:
    """A comparison with a number. None stands for a field without bits, which is always 0."""
    if wire is None or value >> len(wire):
        return Const(int(wire is None and value == 0), 1)
    return wire == Const(value, len(wire))


def choose(index: WireVector | None, options: Sequence[WireVector]) -> WireVector:
    """A multiplexer tree. An index beyond the options gives one of them."""
    level = list(options)
    for place in range(index_bits(len(options))):
        assert index is not None
        bit = index[place] if len(index) > 1 else index
        pairs = (level[first : first + 2] for first in range(0, len(level), 2))
        level = [
            pair[0] if pair[0] is pair[-1] else select(bit, pair[1], pair[0]) for pair in pairs
        ]
    return level[0]


def encode(lines: Sequence[WireVector], first: int = 0) -> WireVector | None:
    """The number of the one line that is high, counted from `first`. None if there is no choice."""
    bits = [
        any_of(on for number, on in enumerate(lines, first) if number >> place & 1)
        for place in range(index_bits(first + len(lines)))
    ]
    return concat_list(bits) if bits else None


def flag(name: str, sets: WireVector, clears: WireVector) -> Register:
    """A flip-flop that is high from when it is set until it is cleared or reset."""
    register = Register(1, name, reset_value=0)
    register.next <<= sets | register & ~clears
    return register


def named(name: str, value: WireVector) -> WireVector:
    """The same value under a name, for readers of the Verilog and of waveforms."""
    wire = WireVector(len(value), name)
    wire <<= value
    return wire


def output(name: str, value: WireVector) -> None:
    """Drive a pin of the core."""
    port = Output(len(value), name)
    port <<= value


def plus(wire: WireVector, amount: int) -> WireVector:
    """A counter's next value. It wraps around."""
    return resize(wire + Const(amount % (1 << len(wire)), len(wire)), len(wire))
