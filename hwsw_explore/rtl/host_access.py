"""How the host's transfers reach registers that are wider than the bus.

A value crosses the bus in chunks. The slave gives each window a wire of `strobes`, whose bit n is
high in the cycle in which chunk n is written.
"""

from dataclasses import dataclass

from pyrtl import Register, WireVector, concat_list, select

from hwsw_explore.rtl.component import Component, Outputs, Widths
from hwsw_explore.rtl.logic import choose
from hwsw_explore.units.wires import resize


def chunks(bits: int, bus_width: int) -> int:
    return -(-bits // bus_width)


def spread(data: WireVector, bits: int) -> WireVector:
    """The bus's data, repeated so that it lies under every chunk."""
    return resize(concat_list([data] * chunks(bits, len(data))), bits)


def update(
    old: WireVector, new: WireVector, enable: WireVector | None, strobes: WireVector, width: int
) -> WireVector:
    """A register's next value: `new` in each chunk that has its strobe, or in all if enabled."""
    pairs = zip(_pieces(old, width), _pieces(new, width), strict=True)
    return concat_list(
        [
            select(strobes[number] if enable is None else enable | strobes[number], fresh, stale)
            for number, (stale, fresh) in enumerate(pairs)
        ]
    )


def shared(
    old: WireVector, enable: WireVector, new: WireVector, strobes: WireVector, data: WireVector
) -> WireVector:
    """The next value of a register that takes `new` when enabled, and that the host also writes.

    The host costs one multiplexer input, and the rest is clock enables.
    """
    return update(old, select(enable, new, spread(data, len(old))), enable, strobes, len(data))


def read_chunk(value: WireVector, chunk: WireVector, width: int) -> WireVector:
    return choose(chunk, [resize(piece, width) for piece in _pieces(value, width)])


def _pieces(value: WireVector, width: int) -> list[WireVector]:
    return [value[first : first + width] for first in range(0, len(value), width)]


@dataclass(frozen=True)
class ChunkedComponent(Component):
    """A component for a value of so many `bits`, which the host reaches chunk by chunk."""

    bits: int
    bus_width: int

    @property
    def chunks(self) -> int:
        return chunks(self.bits, self.bus_width)


@dataclass(frozen=True)
class HostRegister(ChunkedComponent):
    """A register that only the host writes."""

    def inputs(self) -> Widths:
        return {"strobes": self.chunks, "data": self.bus_width}

    def build(self, name: str, strobes: WireVector, data: WireVector) -> Outputs:
        register = Register(self.bits, name)
        register.next <<= update(register, spread(data, self.bits), None, strobes, self.bus_width)
        return {"out": register}


@dataclass(frozen=True)
class Spread(ChunkedComponent):
    """Wiring that puts the bus's data under every chunk."""

    def inputs(self) -> Widths:
        return {"data": self.bus_width}

    def build(self, name: str, data: WireVector) -> Outputs:
        return {"out": spread(data, self.bits)}


@dataclass(frozen=True)
class Patch(ChunkedComponent):
    """The `old` value with one chunk replaced by the bus's data. `lines` has a bit for each."""

    def inputs(self) -> Widths:
        return {"old": self.bits, "lines": self.chunks, "data": self.bus_width}

    def build(self, name: str, old: WireVector, lines: WireVector, data: WireVector) -> Outputs:
        return {"out": update(old, spread(data, self.bits), None, lines, self.bus_width)}
