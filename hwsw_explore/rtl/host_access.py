"""A bus transfer as the inside of the coprocessor sees it, whatever the protocol."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pyrtl import Const, Register, WireVector, concat_list, select

from hwsw_explore.compile.address_map import AddressMap
from hwsw_explore.rtl.logic import any_of, choose, equals
from hwsw_explore.units.wires import resize


@dataclass(frozen=True)
class HostAccess:
    """`write` is high in a write's last cycle. The other wires are steady a cycle before that."""

    address_map: AddressMap
    window: WireVector
    chunk: WireVector
    data: WireVector
    write: WireVector
    _chunk_decoders: dict[int, WireVector] = field(default_factory=dict)

    def addresses(self, name: str) -> WireVector:
        return equals(self.window, self.address_map.number(name))

    def writes(self, name: str) -> WireVector:
        return self.write & self.addresses(name)

    def completes(self, name: str) -> WireVector:
        """High when the window's last chunk is written."""
        return self.writes_chunk(name, self.address_map.chunks(name) - 1)

    def writes_chunk(self, name: str, number: int) -> WireVector:
        return self.writes(name) & self._at_chunk(number)

    def within(self, name: str) -> WireVector:
        """High if the address is that of one of the window's chunks, and not beyond the last."""
        chunks = self.address_map.chunks(name)
        inside = Const(1, 1) if chunks >> len(self.chunk) else self.chunk < chunks
        return self.addresses(name) & inside

    def overflows(self, name: str) -> WireVector:
        """High if the data, as the window's last chunk, has ones beyond the window's end."""
        used = self.address_map.window(name).bits % len(self.data)
        return ~equals(self.data[used:], 0) if used else Const(0, 1)

    def spread(self, bits: int) -> WireVector:
        """The data, repeated so that it lies under every chunk."""
        return resize(concat_list([self.data] * -(-bits // len(self.data))), bits)

    def patch(self, old: WireVector) -> WireVector:
        """`old` with the addressed chunk replaced by the data."""
        return concat_list(
            [
                select(self._at_chunk(number), resize(self.data, len(piece)), piece)
                for number, piece in enumerate(self._pieces(old))
            ]
        )

    def update(
        self, names: Sequence[str], old: WireVector, enable: WireVector, new: WireVector
    ) -> WireVector:
        """The next value behind windows: `new` in the chunk being written, or in all if enabled.

        The caller puts `spread` into `new` for the host's writes, so that the host costs one
        multiplexer input and the rest is clock enables.
        """
        writes = any_of(map(self.writes, names))
        return concat_list(
            [
                select(enable | writes & self._at_chunk(number), fresh, stale)
                for number, (stale, fresh) in enumerate(
                    zip(self._pieces(old), self._pieces(new), strict=True)
                )
            ]
        )

    def shared(self, name: str, old: WireVector, enable: WireVector, new: WireVector) -> WireVector:
        """The next value of a register that takes `new` when enabled and is also a window."""
        return self.update([name], old, enable, select(enable, new, self.spread(len(old))))

    def register(self, name: str) -> Register:
        """A new register that only the host writes, through the window of this name."""
        register = Register(self.address_map.window(name).bits, name)
        register.next <<= self.update([name], register, Const(0, 1), self.spread(len(register)))
        return register

    def read(self, value: WireVector) -> WireVector:
        """The addressed chunk of `value`."""
        return choose(self.chunk, [resize(piece, len(self.data)) for piece in self._pieces(value)])

    def _pieces(self, value: WireVector) -> list[WireVector]:
        width = len(self.data)
        return [value[first : first + width] for first in range(0, len(value), width)]

    def _at_chunk(self, number: int) -> WireVector:
        if number not in self._chunk_decoders:
            self._chunk_decoders[number] = equals(self.chunk, number)
        return self._chunk_decoders[number]
